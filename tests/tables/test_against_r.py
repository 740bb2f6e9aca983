"""The shipped tables and some awkward ones, against the answers that answers.R wrote."""

import json
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

import likeli as lk

R = json.loads((Path(__file__).parent / "answers.json").read_bytes())
pytestmark = pytest.mark.filterwarnings("ignore::likeli.LikeliWarning")


def table(case):
    return np.reshape(case["counts"], case["shape"])


def same(got, wanted, rtol=1e-8, atol=0):
    assert_allclose(np.ravel(got), np.array(wanted, float), rtol=rtol, atol=atol)


def having(part, key):
    return pytest.mark.parametrize(
        "r", [pytest.param(case, id=name) for name, case in R[part].items() if key in case]
    )


@having("two_way", "pearson")
def test_chisq_test(r):
    result = lk.independence_test(table(r))
    same([result.statistic, result.df, result.pvalue], r["pearson"])
    same(lk.independence_test(table(r), correct=True).pvalue, r["corrected"])
    same(lk.independence_test(table(r), "g").statistic, r["g"], atol=1e-8)
    same(result.expected, r["expected"])
    same(result.residuals, r["residuals"], atol=1e-10)
    same(result.standardised_residuals, r["standardised"], atol=1e-8)


@having("two_way", "fisher")
def test_fisher_test(r):
    for y in (table(r), table(r).T):
        same(lk.independence_test(y, "fisher").pvalue, r["fisher"])


@having("two_way", "less")
def test_one_sided_fisher_test_and_its_interval(r):
    for side in ("less", "greater"):
        same(lk.independence_test(table(r), "fisher", alternative=side).pvalue, r[side])
    result = lk.odds_ratio(table(r), 0.9, "exact")
    got, wanted = [result.estimate, result.lower, result.upper], np.array(r["conditional"], float)
    # R solves for the ratio or its reciprocal, whichever is below 1, and only to about 0.0001.
    same(1 - 1 / (1 + np.array(got)), 1 - 1 / (1 + wanted), atol=1e-4)


@having("stratified", "test")
def test_mantelhaen_test(r):
    y = table(r)
    result = lk.mantel_haenszel(y, 0.9, strata=0)
    same([result.statistic, result.pvalue, result.estimate], r["test"])
    finite = np.isfinite(result.estimate)
    same([result.lower, result.upper], r["interval"], rtol=1e-8 if finite else 1e-3)
    same(lk.mantel_haenszel(y, strata=0, correct=True).pvalue, r["corrected"])
    same(lk.mantel_haenszel(y, strata=0, alternative="greater").pvalue, r["greater"])
    if finite:
        same(result.homogeneity.statistic, r["homogeneity"])
        assert result.homogeneity.df == len(y) - 1
    else:
        assert result.homogeneity is None


@pytest.mark.parametrize("r", R["loglinear"], ids=lambda r: f"{r['shape']}{r['margins']}")
def test_loglin(r):
    fit = lk.loglinear(table(r), r["margins"])
    same(fit.deviance, r["deviance"], atol=1e-8)
    same(fit.fitted_table, r["fitted"], rtol=1e-7)
    assert fit.nobs - len(fit.params) == r["df"]
    if min(r["fitted"]) > 0:  # R does not allow for cells that are fitted as zero
        assert fit.df_resid == r["df"]
