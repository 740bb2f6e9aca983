"""What glm and distreg accept as a response, a family and a link."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import likeli as lk
from likeli.likelihood.mle import DISTRIBUTIONS

X = {"x": [1, 2, 3, 4]}
VENICE = lk.load("venice_sea_level")


@pytest.mark.parametrize(
    "y",
    [
        [0, 1, 1, 1],
        [False, True, True, True],
        ["no", "yes", "yes", "yes"],
        pd.Categorical(["low", "high", "high", "high"], ["none", "low", "high"]),
        pd.array([False, True, True, True], "boolean"),
    ],
)
def test_ways_to_write_a_binary_response(y):
    assert lk.glm("y ~ 1", {"y": y}, "binomial").params.item() == pytest.approx(np.log(3))


def test_a_poisson_rate_with_weights_is_a_count_with_an_offset():
    ships = lk.load("ships")
    rate = lk.glm("incidents / months ~ type", ships, "poisson", weights="months")
    assert rate.loglik == pytest.approx(
        stats.poisson.logpmf(ships["incidents"], rate.fitted * ships["months"]).sum()
    )


def test_a_group_with_no_trials_is_left_out():
    fit = lk.glm("cbind(s, f) ~ 1", {"s": [1, 0, 2], "f": [3, 0, 3]}, "binomial")
    assert (fit.nobs, fit.df_resid, fit.params.item()) == (2, 1, pytest.approx(np.log(1 / 2)))


@pytest.mark.parametrize(
    ("y", "family", "cause"),
    [
        ([1, 2, 2, 1], "binomial", "y is 2 in row 1"),
        ([0.2, 0.5, 0.4, 1], "binomial", "trials as weights"),
        (list("abca"), "binomial", "two levels"),
        (["yes", "no", "Yes", "no"], "binomial", "case or spaces"),
        ([1, -1, 2, 3], "poisson", "-1 in row 1"),
        ([1, 1.5, 2, 3], "poisson", "quasipoisson"),
        ([1, 1.5, 2, 3], "negative_binomial", "whole"),
        ([1, 0, 2, 3], "gamma", "0 in row 1"),
        ([1, 0, 2, 3], "inverse_gaussian", "0 in row 1"),
        ([1, np.inf, 2, 3], "gaussian", "infinite"),
        ([1, 1, 2, 3], "poison", "Did you mean 'poisson'"),
    ],
)
def test_responses_that_the_family_cannot_have(y, family, cause):
    with pytest.raises(lk.LikeliError, match=cause):
        lk.glm("y ~ x", X | {"y": y}, family)


def test_fit_tests_refuse_binary_data_and_estimated_dispersions():
    with pytest.raises(lk.LikeliError, match="Hosmer-Lemeshow"):
        lk.goodness_of_fit(lk.glm("survived ~ age", lk.load("titanic"), "binomial"), "pearson")
    with pytest.raises(lk.LikeliError, match="dispersion"):
        lk.goodness_of_fit(lk.lm("max_sea_level ~ year", VENICE))
    counts = lk.load("cyclones")["cyclones"] * 10
    test = lk.goodness_of_fit(lk.glm("cyclones ~ 1", counts.to_frame(), "poisson"), "pearson")
    assert_allclose([test.statistic, test.pvalue], stats.chisquare(counts))


def test_your_own_family_and_link_work_with_every_verb():
    family = lk.Family(
        "mine",
        lambda mu: mu**2,
        lambda y, mu: 2 * (y / mu - 1 - np.log(y / mu)),
        means=(0, np.inf),
        law=lambda mu, k: stats.gamma(k, scale=mu / k),
    )
    cube = lk.Link(
        "cube root", np.cbrt, lambda eta: eta**3, lambda eta: 3 * eta**2, means=(0, np.inf)
    )
    fit = lk.glm("volume ~ girth + height", lk.load("trees"), family, link=cube)
    assert_allclose(
        fit.params, [-0.0929353566, 0.1514996072, 0.0145999495], rtol=1e-6
    )  # R, power(1/3)
    built_in = lk.glm("volume ~ girth + height", lk.load("trees"), "gamma", link=cube)
    for verb in (lk.confint, lk.drop1, lk.influence, lambda fit: lk.residuals(fit, "quantile")):
        assert_allclose(verb(fit), verb(built_in), rtol=1e-6)


def test_distreg_is_mle_of_the_same_likelihood():
    t = (VENICE["year"].to_numpy() - 1956) / 25

    def loglik(y, a, b, c, d):
        return stats.gumbel_r.logpdf(y, a + b * t, np.exp(c + d * t))

    own = lk.mle(loglik, VENICE["max_sea_level"], start={"a": 100, "b": 0, "c": 3, "d": 0})
    fit = lk.distreg("max_sea_level ~ year", VENICE, "gumbel", sigma="~ year")
    assert list(fit.params.index) == ["mu.Intercept", "mu.year", "sigma.Intercept", "sigma.year"]
    assert (fit.loglik, fit.aic) == pytest.approx((own.loglik, own.aic))
    for verb in (lambda fit: fit.params, lambda fit: fit.se, lk.confint):
        assert_allclose(verb(fit)[1::2] * 25, verb(own)[1::2], rtol=1e-5)
    constant = lk.distreg("max_sea_level ~ year", VENICE, "gumbel")
    assert lk.lr_test(constant, fit).statistic == pytest.approx(lk.lr_test(own, {"d": 0}).statistic)
    a, b, c, d = own.params
    assert_allclose(fit.parameters({"year": [1981]}).iloc[0], [a + b, np.exp(c + d)], rtol=1e-6)


def test_distreg_with_a_normal_response_is_least_squares():
    line = stats.linregress(VENICE["year"], VENICE["max_sea_level"])
    fit = lk.distreg("max_sea_level ~ year", VENICE, "normal")
    assert_allclose(
        lk.coef_table(fit).loc["mu.year"][:2], [line.slope, line.stderr * np.sqrt(49 / 51)]
    )
    assert_allclose(lk.information(fit, "expected"), lk.information(fit), atol=1e-6)
    assert lk.score_test(fit, {"mu.year": 0}).statistic == pytest.approx(51 * line.rvalue**2)


@pytest.mark.parametrize("family", ["gaussian", "poisson", "gamma"])
def test_a_link_that_cannot_reach_the_response_is_not_separation(family):
    with pytest.raises(lk.LikeliError, match="logit link keeps the mean"):
        lk.glm("y ~ x", X | {"y": [3, 5, 4, 9]}, family, link="logit")


def test_distreg_takes_a_distribution_that_has_no_derivatives(monkeypatch):
    monkeypatch.setattr(DISTRIBUTIONS["normal"], "derivatives", None)
    line, fit = (
        stats.linregress(VENICE["year"], VENICE["max_sea_level"]),
        lk.distreg("max_sea_level ~ year", VENICE, "normal"),
    )
    assert_allclose(
        lk.coef_table(fit).loc["mu.year"][:2],
        [line.slope, line.stderr * np.sqrt(49 / 51)],
        rtol=1e-6,
    )
