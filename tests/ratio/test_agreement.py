"""Profiles, intervals and tests tell one story, and use the right reference distribution."""

import warnings

import joblib
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import stats

import likeli as lk

quiet = pytest.mark.filterwarnings("ignore::likeli.LikeliWarning")
Y = np.array([2.1, 4.4, 3.0, 2.6, 3.9, 4.8, 2.3, 3.3])
HALF = stats.chi2.ppf(0.95, [2, 4]) / 2


def student(d, a, b, s):
    return -3 * np.log1p(((d["amount"] - a - b * d["x"]) / s) ** 2 / 5) - np.log(s)


MODELS = {
    "gamma": lambda d: lk.mle("gamma", d["amount"]),
    "negative binomial": lambda d: lk.mle("negative_binomial", d["count"]),
    "logistic sample": lambda d: lk.mle(stats.logistic, d["amount"]),
    "own": lambda d: lk.mle(student, d, start={"a": 0, "b": 0, "s": 1}),
    "probit": lambda d: lk.glm("I(count > 2) ~ x", d, "binomial", link="probit"),
    "cauchit": lambda d: lk.glm("I(count > 2) ~ x", d, "binomial", link="cauchit"),
    "gamma GLM": lambda d: lk.glm("amount ~ x", d, "gamma", link="identity"),
    "theta": lambda d: lk.glm("count ~ x", d, "negative_binomial"),
    "distreg": lambda d: lk.distreg("amount ~ x", d, "weibull"),
}


@quiet
@pytest.mark.parametrize("model", MODELS)
@settings(max_examples=3)
@given(seed=st.integers(0, 10**6))
def test_each_limit_is_where_the_test_and_the_profile_reach_the_cut_off(model, seed):
    rng = np.random.default_rng(seed)
    mean = np.exp(1 + 0.5 * (x := rng.uniform(-1, 1, 25)))
    data = {"x": x, "amount": rng.gamma(3, mean / 3), "count": rng.poisson(rng.gamma(2, mean / 2))}
    fit = MODELS[model](data)
    limits = lk.confint(fit).stack()
    assert np.isfinite(limits).sum() >= len(fit.params)
    for (name, _), limit in limits[np.isfinite(limits)].items():
        test = lk.lr_test(fit, {name: limit})
        assert test.pvalue == pytest.approx(0.05, abs=1e-6)
        assert lk.profile(fit, name, [limit])["statistic"].item() == pytest.approx(test.statistic)


@quiet
@pytest.mark.parametrize("own", [False, True])
def test_the_end_of_a_uniform_gets_its_exact_test_and_interval(own):
    def loglik(y, upper):
        return np.where(y <= upper, -np.log(upper), -np.inf)

    fit = lk.mle(loglik, Y, start={"upper": 9}) if own else lk.mle("uniform", Y)
    exact = [4.8, 4.8 / 0.05 ** (1 / 8)]
    assert lk.lr_test(fit, {"upper": 6}).pvalue == pytest.approx((4.8 / 6) ** 8)
    assert_allclose(lk.confint(fit).loc["upper"], exact)
    mean = lk.estimate(fit, lambda p: p["upper"] / 2)
    assert_allclose([mean.lower, mean.upper], np.divide(exact, 2), rtol=1e-6)


@quiet
def test_the_uniforms_interval_covers_as_often_as_it_claims():
    table = lk.coverage(lk.mle("uniform", Y), n_sim=1500, seed=1)
    assert table.loc[("upper", "profile"), "coverage"] == pytest.approx(0.95, abs=0.017)


@quiet
def test_a_threshold_has_two_degrees_of_freedom_and_a_width_four():
    n, width, excess = len(Y), np.ptp(Y), Y.mean() - Y.min()
    shifted = lk.mle(stats.expon, Y)
    assert lk.confint(shifted).loc["loc", "lower"] == pytest.approx(
        Y.mean() - excess * np.exp(HALF[0] / n)
    )
    assert [lk.lr_test(shifted, null).df for null in ({"scale": 1}, {"loc": 2, "scale": 1})] == [
        1,
        3,
    ]
    limits = lk.confint(lk.mle(stats.uniform, Y))
    wanted = [Y.max() - width * np.exp(HALF[0] / n), width * np.exp(HALF[1] / n)]
    assert_allclose([limits.loc["loc", "lower"], limits.loc["scale", "upper"]], wanted, rtol=1e-5)


def test_a_score_test_says_which_information_it_used():
    own = lk.mle(lambda y, rate: np.log(rate) - rate * y, Y, start={"rate": 1})
    assert "observed information at the null" in repr(lk.score_test(own, {"rate": 0.4}))
    assert "expected information" in repr(lk.score_test(lk.mle("exponential", Y), {"rate": 0.4}))


@pytest.mark.parametrize("g", [lambda p: 2.0, lambda p: Y.mean()])
@pytest.mark.parametrize("verb", [lk.estimate, lk.bootstrap])
def test_a_function_that_ignores_the_parameters_is_refused(verb, g):
    with pytest.raises(lk.LikeliError, match="does not use the parameters"):
        verb(lk.mle("normal", Y), g)


def test_power_shows_what_it_took_from_the_fit():
    frame = pd.DataFrame({"g": list("abababab"), "y": Y})
    sigma = np.sqrt(frame.groupby("g")["y"].var().mean())
    table = lk.power(lk.lm("y ~ g", frame), {"g[T.b]": 0}, {"g[T.b]": 1}, n_sim=20, seed=1)
    wanted = {"Intercept": Y[::2].mean(), "g[T.b]": 1, "sigma": sigma}
    assert table.attrs["truth"] == pytest.approx(wanted)
    for shown in (repr(table.round(2)), table._repr_html_()):
        assert f"sigma = {sigma:.5g}" in shown
    counts = lk.glm("days ~ sex", lk.load("school_absence"), "negative_binomial")
    assert "theta = " in repr(lk.power(counts, {"Intercept": 3}, "fitted", n_sim=2, seed=1))


def test_simulating_on_threads_leaves_the_warnings_on():
    fit = lk.mle("poisson", [2, 3, 7])
    with warnings.catch_warnings(action="always"), joblib.parallel_config(backend="threading"):
        before = list(warnings.filters)
        for _ in range(3):
            lk.power(fit, {"rate": 4}, {"rate": 5}, n_sim=40_000, seed=1, n_jobs=2)
        assert warnings.filters == before
    with pytest.warns(lk.LikeliWarning):
        lk.mle("poisson", [0, 0])


@pytest.mark.filterwarnings("ignore::likeli.LikeliWarning")
@pytest.mark.parametrize("width", [3.1, 4, 30])
def test_the_width_of_a_uniform_with_both_ends_unknown(width):
    y = np.random.default_rng(0).uniform(2, 5, 15)
    test = lk.lr_test(lk.mle(stats.uniform, y), {"scale": width})
    assert test.statistic == pytest.approx(30 * np.log(width / np.ptp(y)), abs=1e-5)
    assert test.df == 4
