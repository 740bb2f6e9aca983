"""The jobs on which likeli is compared with its peers.

likeli always goes from the DataFrame to the standard errors, or beyond. Each call returns the
numbers to compare; a peer that computes fewer returns the first of them. The data are drawn afresh
on every run, so that nothing can be tuned to them.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from measure import InR
from scipy import special

import likeli as lk


@dataclass(frozen=True)
class Job:
    about: str
    target: float
    likeli: Callable[[], Any]
    peers: dict[str, Callable[[], Any]]
    tolerance: float = 1e-4  # relative to the largest number compared


JOBS: dict[str, Callable[[np.random.Generator, float], Job]] = {}


def job(make: Callable[[np.random.Generator, float], Job]) -> None:
    JOBS[make.__name__] = make


def regression_data(
    rng: np.random.Generator, rows: float, columns: int, binary: bool
) -> tuple[pd.DataFrame, str]:
    """Mildly correlated covariates, of which the first half matter."""
    x = rng.normal(size=(int(rows), columns)) + 0.5 * rng.normal(size=(int(rows), 1))
    eta = x[:, : columns // 2] @ rng.uniform(-0.5, 0.5, columns // 2) - 0.3
    frame = pd.DataFrame(x).add_prefix("x")
    formula = "y ~ " + " + ".join(frame.columns)
    return frame.assign(
        y=rng.binomial(1, special.expit(eta)) if binary else rng.normal(eta)
    ), formula


def estimates(fit: Any) -> np.ndarray:
    return np.r_[fit.params, fit.se]


def on_arrays(x: np.ndarray, y: np.ndarray, family: str) -> dict[str, Any]:
    """glum and scikit-learn, given ready arrays and asked for no standard errors."""

    def glum() -> np.ndarray:
        from glum import GeneralizedLinearRegressor

        fit = GeneralizedLinearRegressor(family=family, alpha=0).fit(x, y)
        return np.r_[fit.intercept_, fit.coef_]

    def scikit() -> np.ndarray:
        from sklearn.linear_model import GammaRegressor, LogisticRegression, PoissonRegressor

        kind, unpenalised = {
            "binomial": (LogisticRegression, {"C": 1e300}),
            "gamma": (GammaRegressor, {"alpha": 0}),
            "poisson": (PoissonRegressor, {"alpha": 0}),
        }[family]
        fit = kind(solver="newton-cholesky", **unpenalised).fit(x, y)
        return np.r_[fit.intercept_, fit.coef_.ravel()]

    return {"glum, arrays, no errors": glum, "scikit-learn, arrays, no errors": scikit}


@job
def logistic(rng: np.random.Generator, scale: float) -> Job:
    d, formula = regression_data(rng, 1e6 * scale, 20, binary=True)
    x, y = np.ascontiguousarray(d.drop(columns="y")), d["y"].to_numpy(float)
    peers = on_arrays(x, y, "binomial")
    return Job(
        f"{len(d):,} x 20", 2, lambda: estimates(lk.glm(formula, d, "binomial")), peers, 5e-3
    )


@job
def poisson(rng: np.random.Generator, scale: float) -> Job:
    levels = {"a": 200, "b": 50, "c": 12}
    codes = {name: rng.integers(size, size=int(5e5 * scale)) for name, size in levels.items()}
    eta = sum(rng.normal(0, 0.3, size)[codes[name]] for name, size in levels.items())
    x = pd.DataFrame(codes).astype("category")
    d = x.assign(y=rng.poisson(np.exp(eta)))

    def glum() -> np.ndarray:
        from glum import GeneralizedLinearRegressor

        fit = GeneralizedLinearRegressor(family="poisson", alpha=0, drop_first=True).fit(x, d["y"])
        vcov = fit.covariance_matrix(
            x, d["y"], dispersion=1, robust=False, expected_information=True
        )
        return np.r_[fit.intercept_, fit.coef_, np.sqrt(np.diag(vcov))]

    def ours() -> np.ndarray:
        return estimates(lk.glm("y ~ a + b + c", d, "poisson"))

    return Job(f"{len(d):,} rows, factors of 200, 50 and 12 levels", 2, ours, {"glum": glum}, 5e-3)


@job
def lm(rng: np.random.Generator, scale: float) -> Job:
    d, formula = regression_data(rng, 1e6 * scale, 20, binary=False)

    def pyfixest() -> np.ndarray:
        from pyfixest import feols

        fit = feols(formula, d, vcov="iid")
        return np.r_[fit.coef(), fit.se()]

    peers = {"pyfixest": pyfixest, "R": InR("coef(summary(lm(y ~ ., d)))[, 1:2]", d)}
    return Job(f"{len(d):,} x 20", 3, lambda: estimates(lk.lm(formula, d)), peers)


@job
def small_glm(rng: np.random.Generator, scale: float) -> Job:
    d = pd.DataFrame({"x": rng.uniform(1, 3, int(50 * scale))})
    d = d.assign(g=np.resize(list("abc"), len(d)), y=rng.poisson(3 * d["x"]))

    def statsmodels() -> np.ndarray:
        from statsmodels.api import families, formula

        fit = formula.glm("y ~ g + np.log(x)", d, family=families.Poisson()).fit()
        return np.r_[fit.params, fit.bse]

    def ours() -> np.ndarray:
        return estimates(lk.glm("y ~ g + np.log(x)", d, "poisson"))

    return Job(f"Poisson by formula, {len(d)} rows", 2, ours, {"statsmodels": statsmodels})


@job
def confint(rng: np.random.Generator, scale: float) -> Job:
    d, formula = regression_data(rng, 5000 * scale, 10, binary=True)
    peers = {"R": InR("t(confint(glm(y ~ ., binomial, d)))", d)}
    return Job(
        f"logistic fit and profile intervals, {len(d):,} x 10",
        7,
        lambda: lk.confint(lk.glm(formula, d, "binomial")),
        peers,
    )


def stepwise(rng: np.random.Generator, scale: float, binary: bool) -> Job:
    d, formula = regression_data(rng, 5000 * scale, 20, binary)

    def ours() -> pd.Series:
        fit = lk.glm(formula, d, "binomial") if binary else lk.lm(formula, d)
        return lk.step(fit, "backward").params

    model = "glm(y ~ ., binomial, d)" if binary else "lm(y ~ ., d)"
    peers = {"R": InR(f"coef(step({model}, direction = 'backward', trace = 0))", d)}
    return Job(f"fit and backward step, {len(d):,} x 20", 5, ours, peers)


@job
def step_logistic(rng: np.random.Generator, scale: float) -> Job:
    return stepwise(rng, scale, binary=True)


@job
def step_lm(rng: np.random.Generator, scale: float) -> Job:
    return stepwise(rng, scale, binary=False)


def influences(rng: np.random.Generator, scale: float, binary: bool) -> Job:
    d, formula = regression_data(rng, 1e5 * scale, 10, binary)

    def ours() -> pd.DataFrame:
        return lk.influence(lk.glm(formula, d, "binomial") if binary else lk.lm(formula, d))[:5]

    model = "glm(y ~ ., binomial, d)" if binary else "lm(y ~ ., d)"
    peers = {"R": InR(f"t(influence.measures({model})$infmat[1:5, c(15, 14, 12, 13, 1:11)])", d)}
    return Job(f"fit and influence, {len(d):,} x 10", 2, ours, peers)


@job
def influence_logistic(rng: np.random.Generator, scale: float) -> Job:
    return influences(rng, scale, binary=True)


@job
def influence_lm(rng: np.random.Generator, scale: float) -> Job:
    return influences(rng, scale, binary=False)


R_POWER = """
X <- cbind(1, d$x0, d$x1); p <- plogis(X %*% c(-0.3, 0.5, 0.4)); family <- binomial()
rowMeans(replicate(10000, {
  y <- rbinom(nrow(X), 1, p)
  full <- glm.fit(X, y, family = family); null <- glm.fit(X[, 1:2], y, family = family)
  u <- crossprod(X, y - null$fitted.values)
  c(full$coefficients[3]^2 / chol2inv(full$R)[3, 3],
    sum(u * solve(crossprod(X, X * null$weights), u)),
    null$deviance - full$deviance) > qchisq(0.95, 1)
}))"""


@job
def power(rng: np.random.Generator, scale: float) -> Job:
    d, formula = regression_data(rng, 100 * scale, 2, binary=True)

    def ours() -> pd.Series:
        truth = {"Intercept": -0.3, "x0": 0.5, "x1": 0.4}
        return lk.power(lk.glm(formula, d, "binomial"), {"x1": 0}, truth, n_sim=10_000)["power"]

    about = f"10,000 logistic samples of {len(d)}, three tests"
    return Job(
        about, 20, ours, {"R, a loop of glm.fit": InR(R_POWER, d)}, 0.08
    )  # Monte Carlo error


def with_minuit(about: str, loglik: Any, data: Any, start: dict[str, float], positive: str) -> Job:
    """Estimates, errors and profile intervals from a function. One parameter must be positive."""

    def ours() -> np.ndarray:
        fit = lk.mle(loglik, data, start=start, bounds={positive: (0, None)})
        return np.r_[estimates(fit), lk.confint(fit).to_numpy().ravel()]

    def cost(*values: float) -> float:
        return -loglik(data, **dict(zip(start, values, strict=True))).sum()

    def iminuit() -> np.ndarray:
        from iminuit import Minuit

        fit = Minuit(cost, *start.values(), name=list(start))
        fit.errordef, fit.limits[positive] = Minuit.LIKELIHOOD, (0, None)
        fit.migrad().hesse().minos(cl=0.95)
        limits = [
            fit.values[k] + np.array([fit.merrors[k].lower, fit.merrors[k].upper]) for k in start
        ]
        return np.r_[fit.values, fit.errors, np.ravel(limits)]

    return Job(about, 1 / 3, ours, {"iminuit": iminuit}, 1e-3)


@job
def own_likelihood(rng: np.random.Generator, scale: float) -> Job:
    x = rng.normal(size=int(20_000 * scale))
    life = np.exp(2 + 0.4 * x) * rng.weibull(1.5, len(x))
    data, start = (x, np.log(np.minimum(life, 15)), life < 15), {"a": 1, "b": 0, "shape": 1}

    def loglik(data: Any, a: float, b: float, shape: float) -> np.ndarray:
        x, log_time, failed = data
        z = shape * (log_time - a - b * x)
        return failed * (np.log(shape) + z - log_time) - np.exp(z)

    about = f"censored Weibull regression with profile intervals, n = {len(x):,}"
    return with_minuit(about, loglik, data, start, positive="shape")
