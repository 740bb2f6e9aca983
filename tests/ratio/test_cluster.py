import joblib
import pandas as pd
import pytest
from distributed import Client, LocalCluster

import likeli as lk


@pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore::ResourceWarning")
def test_a_dask_cluster_gives_the_result_of_one_process(tmp_path):
    fit = lk.glm("low ~ mother_weight + smoke", lk.load("birth_weight"), "binomial")

    def study(n_jobs):
        return lk.power(fit, {"smoke": 0}, {"smoke": 0.5}, n_sim=3000, seed=1, n_jobs=n_jobs)

    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "local_directory": tmp_path}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster,
        Client(cluster) as client,
        joblib.parallel_config(backend="dask"),
    ):
        spread = study(-1)
        assert any(client.run(lambda dask_worker: dask_worker.state.executed_count).values())
    pd.testing.assert_frame_equal(spread, study(1))
