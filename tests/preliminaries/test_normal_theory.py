"""The z interval, the z test, its power and its sample size."""

import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy import stats

import likeli as lk

samples = st.lists(st.floats(-100, 100), min_size=1, max_size=20)
sigmas = st.floats(0.1, 50)
alternatives = st.sampled_from(["two-sided", "less", "greater"])


def test_birth_weights_agree_with_r():
    weight = lk.load("birth_weight").query("smoke == 1")["birth_weight"]
    interval, test = lk.z_interval(weight, 700), lk.z_test(weight, 700, 3000)
    assert (interval.lower, interval.upper) == approx((2612.43008926092, 2931.40774857691))
    assert (test.z, test.pvalue) == approx((-2.80289663816883, 0.00506458978565346))
    assert (test.statistic, test.df) == (approx(2.80289663816883**2), 1)


@given(samples, sigmas, st.floats(0.01, 0.999))
def test_the_limits_of_the_interval_are_the_nulls_that_are_just_rejected(y, sigma, level):
    interval = lk.z_interval(y, sigma, level)
    assert lk.z_test(y, sigma, interval.lower).pvalue == approx(1 - level)
    assert lk.z_test(y, sigma, interval.lower, "greater").pvalue == approx((1 - level) / 2)
    assert lk.z_test(y, sigma, interval.upper, "less").pvalue == approx((1 - level) / 2)


def test_missing_values_are_left_out_and_counted():
    y = pd.Series([4, None, 5, 6, 9], dtype="Int8")
    interval, test = lk.z_interval(y, 2), lk.z_test(y, 2, 4)
    assert (interval.estimate, interval.se, test.z) == (6, 1, 2)
    assert "left out: 1" in repr(interval) and "left out: 1" in repr(test)


def test_the_null_is_shown_in_full():
    assert lk.z_test([1234567.0], 1, 1234567.25).null == "mean = 1234567.25"


@given(st.floats(-3, 3), sigmas, st.integers(1, 200), st.floats(0.001, 0.5))
def test_two_sided_power_is_a_noncentral_chi_squared_tail(effect, sigma, n, alpha):
    expected = stats.ncx2.sf(stats.chi2.isf(alpha, 1), 1, max(n * (effect / sigma) ** 2, 1e-12))
    assert lk.z_power(effect, sigma, n, alpha) == approx(expected)


@pytest.mark.parametrize("alternative", ["two-sided", "less", "greater"])
@pytest.mark.parametrize("alpha", [0.05, 1e-20])
def test_power_at_the_null_is_the_size(alternative, alpha):
    assert lk.z_power(0, 3, 10, alpha, alternative) == approx(alpha, rel=1e-9, abs=0)


@pytest.mark.parametrize("alternative", ["two-sided", "less", "greater"])
def test_power_is_how_often_the_test_rejects(alternative):
    studies = np.random.default_rng(1).normal(10.8, 2, size=(1500, 12))
    share = np.mean([lk.z_test(y, 2, 10, alternative).pvalue <= 0.1 for y in studies])
    power = lk.z_power(0.8, 2, 12, 0.1, alternative)
    assert abs(share - power) < 4 * math.sqrt(power * (1 - power) / 1500)


def test_power_broadcasts_and_gives_a_float_for_numbers():
    table = lk.z_power(pd.Series([0.0, 1.0, 2.0]), 2, np.c_[[4, 16]], alternative="greater")
    assert table == approx(stats.norm.sf(stats.norm.isf(0.05) - np.array([[0, 1, 2], [0, 2, 4]])))
    assert type(lk.z_power(1, 2, 4)) is float


@given(st.floats(0.001, 5), st.floats(0.01, 0.999), st.floats(0.001, 0.5), alternatives)
def test_sample_size_is_the_smallest_that_reaches_the_power(size, power, alpha, alternative):
    def reached(n):
        if alternative == "two-sided":
            return stats.ncx2.sf(stats.chi2.isf(alpha, 1), 1, n * size**2)
        return stats.norm.sf(stats.norm.isf(alpha) - size * math.sqrt(n))

    n = lk.sample_size(
        3 * (size if alternative == "greater" else -size), 3, power, alpha, alternative
    )
    assert type(n) is int and reached(n) >= power - 1e-12
    assert n == 1 or reached(n - 1) < power + 1e-12


def test_sample_size_counts_the_far_tail_that_the_usual_formula_drops():
    usual = (stats.norm.isf(0.1) + stats.norm.ppf(0.3)) ** 2 / 0.05**2
    sizes = np.arange(1, 300)
    exact = sizes[stats.ncx2.sf(stats.chi2.isf(0.2, 1), 1, sizes * 0.05**2) >= 0.3][0]
    assert lk.sample_size(0.05, 1, power=0.3, alpha=0.2) == exact < usual - 10


@pytest.mark.parametrize(
    ("function", "arguments", "message"),
    [
        ("z_interval", ([1, 2], 0), "sigma .* positive"),
        ("z_interval", ([1, 2], 1, 95), "write 0.95"),
        ("z_interval", ([], 1), "empty"),
        ("z_interval", ([1, np.inf], 1), "infinite"),
        ("z_test", (["1,5", "2"], 1, 0), "not numbers"),
        ("z_test", ([1, 2], -1, 0), "sigma .* positive"),
        ("z_test", ([1, 2], 1, np.nan), "null must be a number"),
        ("z_test", ([1, 2], 1, 0, "larger"), "alternative"),
        ("z_power", (1, 1, [10, 0]), "at least 1"),
        ("z_power", ([1, None], 1, 10), "effect must be finite"),
        ("z_power", ("big", 1, 10), "effect .* not numbers"),
        ("z_power", ([1, 2, 3], 1, [10, 20]), "do not match"),
        ("z_power", (1, 1, 10, 5), "write 0.05"),
        ("z_power", (1, 1, 10, 0.05, "both"), "alternative"),
        ("sample_size", (0, 1), "effect of 0"),
        ("sample_size", (1, 1, 80), "write 0.8"),
        ("sample_size", (1, 1, 0.8, 0.05, "less"), "points away"),
        ("sample_size", (-1, 1, 0.8, 0.05, "greater"), "points away"),
        ("sample_size", (1e-9, 1), "same units"),
    ],
)
def test_bad_input_is_refused_with_its_cause(function, arguments, message):
    with pytest.raises(lk.LikeliError, match=message):
        getattr(lk, function)(*arguments)
