"""Figures that course notes print for the shipped data, recomputed in R to full precision."""

from pathlib import Path

import pandas as pd
from numpy.testing import assert_allclose

FIGURES = pd.read_csv(Path(__file__).parent / "published" / "figures.csv", index_col="id")["value"]


def assert_published(prefix, got, rel=1e-6):
    """`got` holds every figure whose id starts with the prefix, and nothing else."""
    wanted = FIGURES[FIGURES.index.str.startswith(f"{prefix}.")]
    wanted = {name.removeprefix(f"{prefix}."): value for name, value in wanted.items()}
    assert wanted and got.keys() == wanted.keys(), got.keys() ^ wanted.keys()
    for name, value in wanted.items():
        assert_allclose(got[name], value, rtol=rel, err_msg=name)
