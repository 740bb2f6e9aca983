"""The search for the maximum of a function, on problems whose answers are known."""

import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import optimize, stats

import likeli as lk

Z = np.random.default_rng(1).normal(size=30)


def normal(y, mu, sigma):
    return -np.log(sigma) - (y - mu) ** 2 / (2 * sigma**2)


def logistic(data, a, b):
    x, y = data
    return y * (a + b * x) - np.logaddexp(0, a + b * x)


@given(st.floats(-10, 10), st.floats(-1e4, 1e4), st.booleans())
def test_parameters_of_any_size_need_no_tuning(power, shift, bounded):
    y = 10.0**power * (Z + shift)
    bounds = {"sigma": (0, None)} if bounded else None
    fit = lk.mle(normal, y, start={"mu": 0, "sigma": 1}, bounds=bounds)
    assert_allclose((fit.params - [y.mean(), y.std()]) / y.std(), 0, atol=1e-7)
    assert_allclose(fit.se, y.std() / np.sqrt([30, 60]), rtol=1e-6)


def test_a_trend_in_timestamps_is_a_narrow_ridge():
    t, y = 1.7e12 + 8.64e7 * np.arange(30), Z + 0.3 * np.arange(30)
    fit = lk.mle(lambda y, a, b, s: normal(y, a + b * t, s), y, start={"a": 0, "b": 0, "s": 1})
    line = stats.linregress(t, y)
    assert_allclose(fit.params[:2], [line.intercept, line.slope], rtol=1e-7)
    assert_allclose(fit.se["b"], line.stderr * np.sqrt(28 / 30), rtol=1e-6)


def test_a_pandas_sum_that_skips_nan_does_not_become_the_maximum():
    y = pd.Series(3 * Z)
    fit = lk.mle(lambda y, mu, sigma: normal(y, mu, sigma).sum(), y, start={"mu": 0, "sigma": 30})
    assert_allclose(fit.params, [y.mean(), y.std(ddof=0)], rtol=1e-7)
    assert np.isnan(fit.nobs)


def test_a_function_may_raise_outside_its_domain():
    fit = lk.mle(
        lambda y, rate: len(y) * math.log(rate) - rate * sum(y), [200, 300], start={"rate": 5}
    )
    assert fit.params["rate"] == pytest.approx(1 / 250)


@pytest.mark.parametrize("value", [0, 1])
@pytest.mark.parametrize("start", [0.3, 1e-9, 1 - 1e-9])
def test_a_maximum_on_a_bound_where_the_function_is_nan(value, start):
    with pytest.warns(lk.LikeliWarning, match="'p'.*boundary"):
        fit = lk.mle(
            lambda y, p: y * np.log(p) + (1 - y) * np.log(1 - p),
            np.full(18, value),
            start={"p": start},
            bounds={"p": (0, 1)},
        )
    assert fit.params["p"] == value and np.isnan(fit.se["p"])
    far = 1 - np.exp(-stats.chi2.ppf(0.95, 1) / 36)
    assert_allclose(lk.confint(fit).loc["p"], [1 - far, 1] if value else [0, far], rtol=1e-6)


def test_a_start_on_a_bound_moves_inside():
    fit = lk.mle(lambda y, mu: normal(y, mu, 1), Z + 5, start={"mu": 0}, bounds={"mu": (0, 10)})
    assert fit.params["mu"] == pytest.approx(Z.mean() + 5)


@pytest.mark.parametrize("model", [normal, "normal", stats.norm])
def test_the_other_parameters_are_refitted_at_a_bound(model):
    name = "loc" if model is stats.norm else "mu"
    start = {"mu": 3, "sigma": 1} if model is normal else None
    with pytest.warns(lk.LikeliWarning, match="boundary"):
        fit = lk.mle(model, Z, start=start, bounds={name: (2, None)})
    assert_allclose(fit.params, [2, np.sqrt(np.mean((Z - 2) ** 2))], rtol=1e-7)


def test_the_higher_of_two_hills_is_found():
    y, grid = np.array([-5, -5.2, 5, 5.1, 4.9]), np.linspace(-8, 8, 160_001)
    fit = lk.mle(lambda y, m: stats.cauchy.logpdf(y - m), y, start={"m": -5})
    highest = grid[stats.cauchy.logpdf(y - grid[:, None]).sum(axis=1).argmax()]
    assert fit.params["m"] == pytest.approx(highest, abs=1e-4)


def test_one_infinite_estimate_leaves_the_other_at_its_limit():
    data = np.repeat([0, 1], 6), np.array([1, 1, 0, 0, 0, 0] + [1] * 6)
    with pytest.warns(lk.LikeliWarning, match="'b' is infinite"):
        fit = lk.mle(logistic, data, start={"a": 0, "b": 0})
    assert_allclose(fit.params, [np.log(2 / 4), np.inf], rtol=1e-6)
    assert_allclose(fit.se, [np.sqrt(1 / 2 + 1 / 4), np.nan], rtol=1e-6)


@pytest.mark.parametrize(
    ("loglik", "data", "cause"),
    [
        (normal, np.full(5, 2.3), "unbounded"),
        (lambda y, a, b: -normal(y, a, b), Z, "unbounded.*sign"),
        (lambda y, a, b: normal(y, a + b, 1), Z, "apart"),
        (lambda y, a, b: normal(y + 2, a * b, 1), Z, "apart"),
        (lambda y, a, b: normal(y, a, 1), Z, "does not change with 'b'"),
        (logistic, (np.arange(12), np.arange(12) > 5), "infinite"),
    ],
)
def test_no_maximum_is_an_error(loglik, data, cause):
    start = {"mu": 1, "sigma": 3} if loglik is normal else {"a": 1, "b": 3}
    with pytest.raises(lk.LikeliError, match=cause):
        lk.mle(loglik, data, start=start)


def test_data_go_to_the_function_as_given_and_later_changes_do_not_reach_the_fit():
    frame = pd.DataFrame({"time": [5.0, 9, 12, 20], "failed": [1, 1, 0, 1]})
    fit = lk.mle(lambda d, rate: d.failed * np.log(rate) - rate * d.time, frame, start={"rate": 1})
    frame["time"] *= 100
    assert (fit.params["rate"], fit.nobs) == (pytest.approx(3 / 46), 4)
    assert lk.score(fit, {"rate": 1})["rate"] == pytest.approx(3 - 46)


def test_fixed_parameters_are_left_out():
    fit = lk.mle(normal, Z, start={"sigma": 1}, fixed={"mu": 1})
    assert fit.params.to_dict() == {"sigma": pytest.approx(np.sqrt(np.mean((Z - 1) ** 2)))}
    assert fit.aic == pytest.approx(2 - 2 * normal(Z, 1, fit.params["sigma"]).sum())


@pytest.mark.parametrize("seed", [16, 46, 84, 133, 135])
def test_the_first_step_does_not_leap_across_a_pole(seed):
    """At a negative k the curve has a pole, and poor local maxima lie beyond it."""
    rng = np.random.default_rng(seed)
    x = rng.uniform(0, 10, rng.choice([20, 200, 2000]))
    y = 5 * x / (2 + x) + 0.3 * rng.normal(size=len(x))

    def loglik(y, v, k, s):
        return -np.log(s) - ((y - v * x / (k + x)) / s) ** 2 / 2

    wanted, _ = optimize.curve_fit(lambda x, v, k: v * x / (k + x), x, y, [5, 2])
    assert_allclose(lk.mle(loglik, y, start={"v": 1, "k": 1, "s": 1}).params[:2], wanted, rtol=1e-4)


def test_a_level_ridge_is_not_followed_until_rounding_makes_a_spike_of_it():
    with pytest.raises(lk.LikeliError, match="apart"):
        lk.mle(lambda _, a, b: -((a + b - 1) ** 2), None, start={"a": 0, "b": 0})
