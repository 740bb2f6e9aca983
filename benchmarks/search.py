"""Count how often `mle` misses the highest of several maxima, on fresh data.

Each problem gives a fit to try, and the highest log-likelihood found in some other way.
"""

import warnings
from collections.abc import Callable
from functools import partial
from typing import Any, TypeAlias

import numpy as np
from scipy import optimize, stats

import likeli as lk

Problem: TypeAlias = tuple[Callable[[], Any], float]
MISS = 1e-5  # in log-likelihood: well above what a converged climb leaves


def normal(residual: np.ndarray, sigma: float) -> np.ndarray:
    return -np.log(sigma * np.sqrt(2 * np.pi)) - (residual / sigma) ** 2 / 2


def least_squares_loglik(y: np.ndarray, *columns: np.ndarray) -> float:
    rss = np.linalg.lstsq(np.column_stack(columns), y)[1][0]
    return -len(y) / 2 * (np.log(2 * np.pi * rss / len(y)) + 1)


def cauchy(rng: np.random.Generator) -> Problem:
    y = rng.standard_cauchy(5) * rng.choice([1, 5, 50])
    grid = (y[:, None] + np.linspace(-3, 3, 3001)).reshape(-1, 1)
    highest = -np.log(np.pi * (1 + (y - grid) ** 2)).sum(axis=1).min()
    return partial(lk.mle, stats.cauchy, y, fixed={"scale": 1}), highest


def change_point(rng: np.random.Generator) -> Problem:
    x = np.arange(n := rng.choice([30, 50, 200]))
    y = rng.normal(size=n) + rng.choice([0.5, 1, 2]) * (x > rng.uniform(3, n - 3))

    def loglik(y: np.ndarray, before: float, jump: float, at: float, sigma: float) -> np.ndarray:
        return normal(y - before - jump * (x > at), sigma)

    start = {"before": 0, "jump": 1, "at": n / 2 + 0.5, "sigma": 1}
    bounds = {"at": (1, n - 1.5), "sigma": (0, None)}
    highest = max(least_squares_loglik(y, np.ones(n), x > at) for at in x[1:-1])
    return partial(lk.mle, loglik, y, start=start, bounds=bounds), highest


def sine(rng: np.random.Generator) -> Problem:
    x = rng.uniform(0, rng.choice([50, 100]), 60)
    y = rng.normal(rng.choice([1, 2]) * np.sin(rng.uniform(0.35, 1.9) * x + rng.uniform(0, 6)))

    def loglik(y: np.ndarray, size: float, rate: float, phase: float, sigma: float) -> np.ndarray:
        return normal(y - size * np.sin(rate * x + phase), sigma)

    start = {"size": 1, "rate": 1, "phase": 0, "sigma": 1}
    bounds = {"rate": (0.3, 2), "sigma": (0, None)}
    rates = np.linspace(0.3, 2, 1500)
    highest = max(least_squares_loglik(y, np.sin(rate * x), np.cos(rate * x)) for rate in rates)
    return partial(lk.mle, loglik, y, start=start, bounds=bounds), highest


def mixture(rng: np.random.Generator) -> Problem:
    second_mean = rng.choice([1.5, 2.5, 4])
    y = np.r_[rng.normal(0, 1, 60), rng.normal(second_mean, 1.5, 40)]

    def loglik(y: np.ndarray, p: float, a: float, b: float, s: float, t: float) -> np.ndarray:
        return np.log(p * np.exp(normal(y - a, s)) + (1 - p) * np.exp(normal(y - b, t)))

    from_the_truth = optimize.minimize(
        lambda values: -loglik(y, *values).sum(),
        [0.6, 0, second_mean, 1, 1.5],
        bounds=[(0.01, 0.99), (None, None), (None, None), (0.1, 9), (0.1, 9)],
    )
    start = {"p": 0.5, "a": -1, "b": 3, "s": 1, "t": 1}
    bounds = {"p": (0, 1), "s": (0, None), "t": (0, None)}
    return partial(lk.mle, loglik, y, start=start, bounds=bounds), -from_the_truth.fun


def main() -> None:
    warnings.simplefilter("ignore", lk.LikeliWarning)
    rng = np.random.default_rng()
    for problem, count in {cauchy: 1000, change_point: 100, sine: 100, mixture: 100}.items():
        missed = refused = 0
        for _ in range(count):
            fit, highest = problem(rng)
            try:
                missed += fit().loglik < highest - MISS
            except lk.LikeliError:
                refused += 1
        print(f"{problem.__name__}: of {count}, {missed} missed and {refused} refused", flush=True)


if __name__ == "__main__":
    main()
