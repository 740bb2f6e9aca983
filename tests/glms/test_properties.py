"""Ways of saying the same thing must give the same answer."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import special, stats

import likeli as lk

RESPONSES = {
    "gaussian": ("identity", lambda rng, eta: rng.normal(eta)),
    "binomial": ("probit", lambda rng, eta: rng.binomial(1, special.ndtr(eta - 0.5))),
    "poisson": ("log", lambda rng, eta: rng.poisson(np.exp(eta + 1))),
    "quasipoisson": ("sqrt", lambda rng, eta: rng.poisson((eta + 4) ** 2)),
    "negative_binomial": ("log", lambda rng, eta: rng.poisson(rng.gamma(1, np.exp(eta + 2)))),
    "gamma": ("log", lambda rng, eta: rng.gamma(5, np.exp(eta))),
    "inverse_gaussian": ("log", lambda rng, eta: rng.wald(np.exp(eta), 30)),
}
seeds, families = st.integers(0, 10**6), st.sampled_from(sorted(RESPONSES))


def sample(family, seed, n=90):
    rng = np.random.default_rng(seed)
    d = pd.DataFrame(
        {"x": rng.uniform(size=n), "g": np.resize(list("abc"), n), "k": rng.integers(0, 4, n)}
    )
    return d.assign(y=RESPONSES[family][1](rng, 0.7 * d["x"] + 0.2 * (d["g"] == "b")))


def fitted(family, data, formula="y ~ scale(x) + g", **options):
    return lk.glm(formula, data, family, link=RESPONSES[family][0], **options)


def assert_same(
    a, b, facts=("params", "se", "deviance", "null_deviance", "loglik", "bic", "df_resid")
):
    for fact in facts:
        assert_allclose(getattr(a, fact), getattr(b, fact), rtol=1e-6, atol=1e-9, err_msg=fact)
    assert_allclose(lk.drop1(a)["statistic"], lk.drop1(b)["statistic"], rtol=1e-6, atol=1e-8)


@given(families, seeds)
def test_row_order(family, seed):
    d = sample(family, seed)
    a, b = fitted(family, d), fitted(family, d.sample(frac=1, random_state=seed))
    assert_same(a, b)
    assert_allclose(lk.influence(b).loc[d.index], lk.influence(a), atol=1e-6)


@given(families, seeds, st.floats(-9, 9), st.sampled_from([0, 2000, -1e6]))
def test_rescaling_and_moving_a_covariate(family, seed, power, origin):
    d, unit = sample(family, seed), 10.0**power
    a, b = (fitted(family, each, "y ~ x * g") for each in (d, d.assign(x=unit * (d["x"] + origin))))
    assert_same(a, b, ("deviance", "loglik", "fitted"))
    assert_allclose(
        lk.coef_table(b).loc["x"] * [unit, unit, 1, 1],
        lk.coef_table(a).loc["x"],
        rtol=1e-6,
        atol=1e-8,
    )


@given(families, seeds)
def test_freq_is_repeated_rows(family, seed):
    d = sample(family, seed)
    a, b = fitted(family, d, freq="k"), fitted(family, d.loc[d.index.repeat(d["k"])])
    assert_same(a, b)
    for verb in (lk.influence, lk.robust, lambda fit: lk.residuals(fit, "partial")):
        one, other = verb(a), verb(b)
        assert_allclose(
            *((one.se, other.se) if verb is lk.robust else (one.loc[other.index], other)), atol=1e-6
        )
    if not family.startswith("quasi"):
        assert lk.simulate(a, seed=1).shape == lk.simulate(b, seed=1).shape


@given(families, seeds)
def test_weight_zero_is_leaving_the_row_out(family, seed):
    d = sample(family, seed)
    assert_same(fitted(family, d, weights=d["k"] > 0), fitted(family, d[d["k"] > 0]))


@given(seeds, st.sampled_from(["logit", "probit", "cloglog", "cauchit"]))
def test_grouped_and_ungrouped_binomial(seed, link):
    d = sample("binomial", seed, 300).assign(x=lambda d: d["x"].round(1))
    groups = d.groupby(["x", "g"], as_index=False)["y"].agg(s="sum", n="size")
    single = lk.glm("y ~ x + g", d, "binomial", link=link)
    counts = lk.glm("cbind(s, n - s) ~ x + g", groups, "binomial", link=link)
    assert_same(single, counts, ("params", "se"))
    assert_same(counts, lk.glm("s / n ~ x + g", groups, "binomial", link=link, weights="n"))
    assert_allclose(lk.calibration(single, 4), lk.calibration(counts, 4), rtol=1e-6)
    ways = np.log(special.comb(groups["n"], groups["s"])).sum()
    assert counts.loglik == pytest.approx(single.loglik + ways)


DENSITIES = {
    "binomial": lambda y, eta: stats.bernoulli.logpmf(y, special.ndtr(eta)),
    "poisson": lambda y, eta: stats.poisson.logpmf(y, np.exp(eta)),
    "negative_binomial": lambda y, eta, k: stats.nbinom.logpmf(y, k, k / (k + np.exp(eta))),
    "gaussian": lambda y, eta, k: stats.norm.logpdf(y, eta, k),
    "gamma": lambda y, eta, k: stats.gamma.logpdf(y, k, scale=np.exp(eta) / k),
    "inverse_gaussian": lambda y, eta, k: stats.invgauss.logpdf(y, np.exp(eta) / k, scale=k),
}


@given(st.sampled_from(sorted(DENSITIES)), seeds)
def test_glm_is_mle_of_the_same_likelihood(family, seed):
    d = sample(family, seed)
    x, y = d["x"].to_numpy(), d["y"].to_numpy()
    extra = {} if family in ("binomial", "poisson") else {"k": 1}
    own = lk.mle(
        lambda y, a, b, **k: DENSITIES[family](y, a + b * x, **k), y, start={"a": 0, "b": 0} | extra
    )
    fit = fitted(family, d, "y ~ x")
    assert_allclose(fit.params, own.params[:2], atol=1e-6)
    assert_allclose([fit.loglik, fit.aic, fit.bic], [own.loglik, own.aic, own.bic], rtol=1e-9)
    if fit.dispersion == 1:
        assert_allclose(lk.information(fit), lk.information(own).iloc[:2, :2], rtol=1e-5)
        assert_allclose(lk.confint(fit), lk.confint(own)[:2], atol=1e-6)


@given(seeds)
def test_negative_binomial_weights_are_precisions(seed):
    """The mean of k such counts, times k, is negative binomial with k times the mean and theta."""
    d = sample("negative_binomial", seed).assign(k=lambda d: d["k"] + 1)
    fit = lk.glm("y / k ~ x", d, "negative_binomial", weights="k")

    def loglik(d, a, b, theta):
        return stats.nbinom.logpmf(d["y"], d["k"] * theta, theta / (theta + np.exp(a + b * d["x"])))

    own = lk.mle(
        loglik, {name: d[name].to_numpy() for name in "xyk"}, start={"a": 1, "b": 0, "theta": 1}
    )
    assert_allclose([*fit.params, fit.theta, fit.loglik], [*own.params, own.loglik], atol=1e-6)


@given(families, seeds)
def test_a_factor_stored_compactly_gives_the_fit_of_its_dummy_columns(family, seed):
    d = sample(family, seed % 3, 6000).assign(h=np.random.default_rng(seed).integers(0, 20, 6000))
    formula = "y ~ C(h) * x + g" if seed % 2 else "y ~ C(h, contr.sum) + g:x"
    fit, columns = fitted(family, d, formula), lk.design_matrix(formula, d).iloc[:, 1:]
    assert fit.model.design.indicators
    plain = fitted(
        family,
        columns.set_axis([f"v{j}" for j in range(columns.shape[1])], axis=1).assign(y=d["y"]),
        "y ~ .",
    )
    assert_allclose(lk.coef_table(fit), lk.coef_table(plain), rtol=1e-6, atol=1e-9)
    assert_allclose(lk.predict(fit, d[:5]), lk.predict(plain)[:5], rtol=1e-6)


@pytest.mark.parametrize("link", ["logit", "probit"])
@pytest.mark.parametrize("rare", [0, 6])
def test_a_large_fit_started_from_a_sample_loses_no_accuracy(link, rare):
    d = sample("binomial", 1, 60_000).assign(x=lambda d: d["x"].round(1))
    unsampled = (d.index > 0) & (d.index <= rare)  # a level that the sample of rows will miss
    d = d.assign(g=d["g"].mask(unsampled, "rare"), y=d["y"].mask(unsampled, d.index % 2))
    groups = d.groupby(["x", "g"], as_index=False)["y"].agg(s="sum", n="size")
    single = lk.glm("y ~ x + g", d, "binomial", link=link)
    counts = lk.glm("cbind(s, n - s) ~ x + g", groups, "binomial", link=link)
    assert_same(single, counts, ("params", "se"))
    assert_allclose(lk.confint(single), lk.confint(counts), rtol=1e-6, atol=1e-8)
