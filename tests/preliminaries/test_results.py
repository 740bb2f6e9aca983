"""P-values and displays of the two result classes."""

import dataclasses
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy import stats

import likeli as lk


def signed(z, **options):
    return lk.TestResult("A test", "a = 0", z * z, df=1, z=z, **options)


@given(st.floats(-30, 30), st.sampled_from([math.inf, 1, 4, 73]))
def test_one_restriction_gives_normal_or_t_tails(z, df_resid):
    law = stats.norm() if math.isinf(df_resid) else stats.t(df_resid)
    tails = {"less": law.cdf(z), "greater": law.sf(z), "two-sided": 2 * law.sf(abs(z))}
    for alternative, tail in tails.items():
        found = signed(z, df_resid=df_resid, alternative=alternative).pvalue
        assert found == approx(tail, rel=1e-7, abs=0)


def test_chi_squared_on_two_degrees_of_freedom_has_an_exponential_tail():
    result = lk.TestResult("A test", "a = b = 0", 7.0, df=2)
    assert (result.distribution, result.log_pvalue) == ("chi-squared", approx(-3.5))


def test_f_agrees_with_r():
    result = lk.TestResult("A test", "a = b = c = 0", 3.2, df=3, df_resid=17)
    assert result.distribution == "F"
    assert result.pvalue == approx(0.0498580150448966)  # pf(3.2, 3, 17, lower.tail = FALSE)


def test_a_pvalue_below_the_smallest_float_keeps_its_logarithm_and_is_not_shown_as_zero():
    result = signed(-60.0, alternative="less")
    assert result.log_pvalue == approx(-1805.01356068057)  # pnorm(-60, log.p = TRUE)
    assert "1.24e-784" in repr(result)


@pytest.mark.parametrize(
    ("statistic", "df", "expected"),
    [
        (0.0, 1, 1.0),
        (2.0, 1, stats.norm.sf(math.sqrt(2))),
        (2.0, 2, stats.norm.sf(math.sqrt(2)) + math.exp(-1) / 2),
    ],
)
def test_a_null_on_the_boundary_mixes_two_distributions(statistic, df, expected):
    result = lk.TestResult("A test", "a = 0", statistic, df, on_boundary=True)
    assert result.pvalue == approx(expected)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"df": 1, "z": 2.0, "alternative": "two.sided"}, "Did you mean 'two-sided'"),
        ({"df": 2, "alternative": "less"}, "one restriction"),
        ({"df": 1, "alternative": "less"}, "signed root"),
    ],
)
def test_impossible_alternatives_are_refused(options, message):
    with pytest.raises(lk.LikeliError, match=message):
        lk.TestResult("A test", "a = 0", 4.0, **options)


def test_the_signed_root_is_called_t_when_the_scale_is_estimated():
    assert signed(2.0).summary().facts["z"] == 2
    assert signed(2.0, df_resid=9).summary().facts["t"] == 2


def test_an_estimate_shows_its_level_and_limits_and_is_frozen():
    result = lk.Estimate(1.5, 0.25, 1.0, 2.0, 0.9, "profile")
    for shown in (repr(result), result._repr_html_()):
        assert "90% profile interval" in shown and "1 to 2" in shown
    with pytest.raises(dataclasses.FrozenInstanceError):
        result.lower = 0
