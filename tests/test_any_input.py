"""Whatever goes in, out comes a maximum or a LikeliError; tests and intervals are honest."""

import contextlib
import copy
import pickle
from collections import Counter
from functools import partial

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import optimize, special, stats

import likeli as lk
from likeli.glms.families import FAMILIES
from likeli.glms.links import LINKS
from likeli.likelihood.mle import DISTRIBUTIONS

pytestmark = pytest.mark.filterwarnings("ignore::likeli.LikeliWarning")

FORMULAS = [
    "1",
    "0",
    "x",
    "g",
    "x + g",
    "x * g",
    "0 + g + z",
    "x + z + I(x + z)",
    "poly(x, 2)",
    "log(z)",
    "g:x",
    "C(z)",
    "scale(x) + offset(z)",
    ".",
]
TYPES = [float, "float32", "Float64", object, "double[pyarrow]"]
VALUES = [
    [0, 1],
    [0, 1, 1, 1],
    [0],
    [0, 0, 1, 2, 7, 40],
    [0.2, 0.5, 1.3, 2.5, 9],
    [-2, -0.5, 0, 1, 3],
    [1, 2, None],
    [1e-6, 1, 1e6],
]

# The oracle: each model's log-likelihood, written out from the textbook or taken from SciPy.
INVERSE_LINKS = {
    "identity": lambda eta: eta,
    "log": np.exp,
    "inverse": lambda eta: np.where(eta > 0, 1 / eta, np.nan),
    "inverse_squared": lambda eta: eta**-0.5,
    "sqrt": lambda eta: np.where(eta >= 0, eta**2, np.nan),
    "logit": special.expit,
    "probit": special.ndtr,
    "cloglog": stats.gumbel_l.cdf,
    "cauchit": stats.cauchy.cdf,
}
KERNELS = {
    "lm": lambda y, mu, _: -((y - mu) ** 2) / 2,
    "gaussian": lambda y, mu, _: -((y - mu) ** 2) / 2,
    "binomial": lambda y, mu, _: y * np.log(mu) + (1 - y) * np.log1p(-mu),
    "poisson": lambda y, mu, _: y * np.log(mu) - mu,
    "gamma": lambda y, mu, _: -y / mu - np.log(mu),
    "inverse_gaussian": lambda y, mu, _: np.where(mu > 0, 1 / mu - y / (2 * mu**2), np.nan),
    "negative_binomial": lambda y, mu, k: y * np.log(mu) - (y + k) * np.log1p(mu / k),
}
DENSITIES = {
    "bernoulli": stats.bernoulli.logpmf,
    "binomial": lambda y, p: stats.binom.logpmf(y, 50, p),
    "geometric": stats.geom.logpmf,
    "poisson": stats.poisson.logpmf,
    "exponential": lambda y, rate: stats.expon.logpdf(y, scale=1 / rate),
    "normal": stats.norm.logpdf,
    "gamma": lambda y, shape, rate: stats.gamma.logpdf(y, shape, scale=1 / rate),
    "f": stats.f.logpdf,
    "beta": stats.beta.logpdf,
    "gumbel": stats.gumbel_r.logpdf,
    "weibull": lambda y, shape, scale: stats.weibull_min.logpdf(y, shape, scale=scale),
    "negative_binomial": lambda y, mu, k: stats.nbinom.logpmf(y, k, k / (k + mu)),
}


@st.composite
def frames(draw):
    rng, n = (
        np.random.default_rng(draw(st.integers(0, 10**6))),
        draw(st.sampled_from([1, 2, 3, 6, 12, 30])),
    )
    frame = pd.DataFrame(
        {
            name: pd.Series(rng.choice(draw(st.sampled_from(VALUES)), n), dtype=float)
            for name in "xyzw"
        }
    )
    frame["g"] = pd.Series(
        rng.choice(list("abc"), n), dtype=draw(st.sampled_from([object, "category", "string"]))
    )
    return frame.astype({"x": draw(st.sampled_from(TYPES)), "y": draw(st.sampled_from(TYPES))})


def verbs(fit, frame):
    null = dict.fromkeys(fit.params.index[-1:], 0.1)
    yield from (
        lambda test=test: test(fit, null) for test in (lk.wald_test, lk.score_test, lk.lr_test)
    )
    yield from (
        lambda verb=verb: verb(fit)
        for verb in (lk.confint, lk.information, lk.compare, lk.simulate)
    )
    yield lambda: lk.power(fit, null, "fitted", n_sim=4, seed=1)
    if frame is not None:
        regression = (
            lk.anova,
            lk.drop1,
            lk.step,
            lk.influence,
            lk.vif,
            lk.robust,
            lk.goodness_of_fit,
            lk.hosmer_lemeshow,
            lk.best_subsets,
        )
        yield from (lambda verb=verb: verb(fit) for verb in regression)
        yield from (
            lambda kind=kind: lk.residuals(fit, kind)
            for kind in ("quantile", "partial", "studentised")
        )
        yield from (
            lambda kind=kind: lk.predict(fit, frame, interval=kind)
            for kind in ("confidence", "prediction")
        )


def exercised(make, outcomes, frame=None):
    """The fit, once every function has been tried on it; or `None` if it is refused."""
    try:
        fit = make()
    except lk.LikeliError:
        outcomes["refused"] += 1
        return None
    outcomes["fitted"] += 1
    for verb in verbs(fit, frame):
        with contextlib.suppress(lk.LikeliError):
            repr(verb())
            outcomes["answered"] += 1
    return fit


def assert_none_higher(loglik, fit):
    """SciPy's simplex method, set off from the estimates, finds nothing better."""
    start = fit.params.dropna().to_numpy()
    with np.errstate(all="ignore"):
        height = loglik(start)
        lower = optimize.minimize(
            lambda x: np.nan_to_num(-loglik(x), nan=np.inf, posinf=np.inf),
            start,
            method="Nelder-Mead",
            options={"maxfev": 150},
        )
    assert np.isfinite(height) and -lower.fun <= height + 1e-6 * (1 + abs(height))
    return height


def is_ordinary(fit):
    return fit.se.count() == fit.params.count() > 0 and "exactly" not in repr(fit)


def test_any_regression():
    outcomes = Counter()

    @settings(max_examples=250)
    @given(
        frames(),
        st.sampled_from(FORMULAS),
        st.sampled_from(["lm", *FAMILIES]),
        st.sampled_from([None] * 9 + list(LINKS)),
        st.sampled_from([None, None, "weights", "freq"]),
    )
    def check(frame, terms, family, link, extra):
        model = lk.lm if family == "lm" else partial(lk.glm, family=family, link=link)
        options = {extra: "w"} if extra else {}
        fit = exercised(lambda: model(f"y ~ {terms}", frame, **options), outcomes, frame)
        if fit is None or not is_ordinary(fit):
            return
        rows = frame.loc[fit.fitted.index]
        x, y = fit.design[fit.params.dropna().index].to_numpy(), rows["y"].to_numpy(float)
        offset = rows["z"].to_numpy() if "offset" in terms else 0
        inverse = INVERSE_LINKS["identity" if family == "lm" else fit.link.name]
        kernel = KERNELS[family.removeprefix("quasi")]
        theta = min(fit.theta, 1e7) if family == "negative_binomial" else None
        weights = (rows["w"].to_numpy() if extra else 1) / (getattr(fit, "dispersion", 1) or 1)
        assert_none_higher(
            lambda b: np.sum(weights * kernel(y, inverse(offset + x @ b), theta)), fit
        )
        outcomes["confirmed"] += 1

    check()
    # Most of these frames are unfit for the model drawn, so many refusals are right.
    assert outcomes["fitted"] > 60 and outcomes["confirmed"] > 20, outcomes
    assert outcomes["answered"] > 10 * outcomes["fitted"], outcomes


def test_any_distribution():
    outcomes = Counter()

    @settings(max_examples=150)
    @given(
        frames(), st.sampled_from(list(DISTRIBUTIONS)), st.sampled_from([None, None, "1", "x", "g"])
    )
    def check(frame, name, terms):
        known = {"trials": 50} if name == "binomial" else {}
        if terms:
            fit = exercised(lambda: lk.distreg(f"y ~ {terms}", frame, name, **known), outcomes)
        else:
            fit = exercised(lambda: lk.mle(name, frame["y"], fixed=known), outcomes)
        if fit is not None and terms is None and is_ordinary(fit):
            y = frame["y"].dropna().to_numpy(float)
            height = assert_none_higher(lambda x: DENSITIES[name](y, *x).sum(), fit)
            assert fit.loglik == pytest.approx(height)
            outcomes["confirmed"] += 1

    check()
    assert outcomes["fitted"] > 40 and outcomes["confirmed"] > 8, outcomes
    assert outcomes["answered"] > 4 * outcomes["fitted"], outcomes


def ordinary_fits():
    rng = np.random.default_rng(1)
    d = pd.DataFrame({"x": rng.normal(size=300), "z": rng.normal(size=300)})
    d = d.assign(amount=rng.gamma(5, np.exp(d["z"] / 4)), count=rng.poisson(np.exp(1 + d["z"] / 4)))
    yield lk.lm("amount ~ x + z", d[:8])
    yield lk.glm("amount ~ x + z", d, "gamma", link="log")
    yield lk.glm("count ~ x + z", d[:60], "poisson")
    yield lk.glm("I(count > 2) ~ x + z", d, "binomial", link="probit")


@pytest.mark.parametrize("fit", list(ordinary_fits()), ids=lambda fit: fit.model.description)
def test_tests_hold_their_size_and_intervals_their_coverage(fit):
    """To within three Monte Carlo standard errors, which is 0.01."""
    assert_allclose(
        lk.power(fit, {"x": 0}, {"x": 0}, n_sim=4000, seed=1)["power"], 0.05, atol=0.0104
    )
    assert_allclose(lk.coverage(fit, n_sim=4000, seed=2)["coverage"], 0.95, atol=0.0104)


@pytest.mark.parametrize("fit", list(ordinary_fits()), ids=lambda fit: fit.model.description)
def test_fits_travel_to_workers_and_the_seed_alone_fixes_the_result(fit):
    sent = pickle.loads(pickle.dumps(copy.deepcopy(fit)))
    one, two = (
        lk.bootstrap(fit, n_sim=2500, seed=1),
        lk.bootstrap(sent, n_sim=2500, seed=1, n_jobs=2),
    )
    pd.testing.assert_frame_equal(one.draws, two.draws, rtol=1e-12)
