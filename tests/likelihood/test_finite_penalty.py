"""A finite penalty for impossible parameters is not mistaken for an estimate."""

import numpy as np
import pytest

import likeli as lk

HOURS = lk.load("engine_failures")["hours"].to_numpy()


def penalised(y, rate, penalty):
    return penalty if rate <= 0 else np.sum(np.log(rate) - rate * y)


def test_a_penalty_above_the_true_maximum_is_an_error():
    with pytest.raises(lk.LikeliError, match="-10, by a jump.*penalty"):
        lk.mle(penalised, HOURS, start={"rate": 1}, fixed={"penalty": -10})


def test_bounds_keep_the_search_off_the_penalty():
    bounds = {"rate": (0, None)}
    fit = lk.mle(penalised, HOURS, start={"rate": 1}, fixed={"penalty": -10}, bounds=bounds)
    assert fit.params["rate"] == pytest.approx(10 / 1363)


@pytest.mark.parametrize("penalty", [-np.inf, -1e6])
def test_a_penalty_below_it_does_no_harm(penalty):
    fit = lk.mle(penalised, HOURS, start={"rate": 1}, fixed={"penalty": penalty})
    assert fit.params["rate"] == pytest.approx(10 / 1363)


@pytest.mark.parametrize("unit", [1e-6, 1, 1e6])
def test_a_gradual_rise_to_a_limit_is_still_an_infinite_estimate(unit):
    with pytest.warns(lk.LikeliWarning, match="infinite"):
        fit = lk.mle(lambda x, b: -np.logaddexp(0, -b * x), np.full(5, unit), start={"b": 0})
    assert fit.params["b"] == np.inf
