"""Whatever goes in, out comes a maximum or a LikeliError; tests and intervals are honest."""

import contextlib
import copy
import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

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


def assert_is_a_maximum(fit):
    """The score is zero, unless the fit itself says why it need not be."""
    best, said = fit.best, repr(fit)
    if best.pinned.any() or best.escape:
        assert "boundary" in said or "separation" in said
    elif "exactly" not in said and "as many coefficients" not in said:
        pull = lk.score(fit) * fit.se
        assert (pull.dropna().abs() < 1e-4).all() and pull.count() == len(fit.model.names)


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


def exercise(make, frame=None):
    try:
        fit = make()
    except lk.LikeliError:
        return
    assert_is_a_maximum(fit)
    for verb in verbs(fit, frame):
        with contextlib.suppress(lk.LikeliError):
            repr(verb())


@settings(max_examples=250)
@given(
    frames(),
    st.sampled_from(FORMULAS),
    st.sampled_from(["lm", *FAMILIES]),
    st.sampled_from([None] * 9 + list(LINKS)),
    st.sampled_from([None, None, "weights", "freq"]),
)
def test_any_regression(frame, terms, family, link, extra):
    options = {extra: "w"} if extra else {}
    if family == "lm":
        exercise(lambda: lk.lm(f"y ~ {terms}", frame, **options), frame)
    else:
        exercise(lambda: lk.glm(f"y ~ {terms}", frame, family, link=link, **options), frame)


@settings(max_examples=150)
@given(frames(), st.sampled_from(list(DISTRIBUTIONS)), st.sampled_from([None, None, "1", "x", "g"]))
def test_any_distribution(frame, name, terms):
    known = {"trials": 50} if name == "binomial" else {}
    if terms:
        exercise(lambda: lk.distreg(f"y ~ {terms}", frame, name, **known))
    else:
        exercise(lambda: lk.mle(name, frame["y"], fixed=known))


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
