"""The explorers' shaded areas and live numbers are the quantities that they claim to be."""

import numpy as np
import pytest
from matplotlib.figure import Figure
from pytest import approx
from scipy import stats

import likeli as lk


def draw(explorer, **values):
    axes = Figure().subplots(1, explorer.panels, squeeze=False)[0]
    return axes, explorer.draw(*axes, **explorer.settings(**values))


def area(ax, label):
    x, y = next(p for p in ax.patches if p.get_label().startswith(label)).get_xy().T
    return np.trapezoid(y, x)


@pytest.mark.parametrize(
    ("test", "alpha", "kept"),
    [
        ("two-sided, α = 0.01", 0.01, (-2.5758, 2.5758)),
        ("two-sided, α = 0.20", 0.20, (-1.2816, 1.2816)),
        ("one-sided (greater), α = 0.05", 0.05, (-np.inf, 1.6449)),
    ],
)
def test_shaded_areas_are_the_two_error_probabilities(test, alpha, kept):
    (left, _), numbers = draw(lk.explore.power, effect=0.5, n=16, test=test)
    beta = np.diff(stats.norm(2).cdf(kept))[0]
    assert (area(left, "α"), area(left, "β")) == approx((alpha, beta), abs=1e-3)
    assert (float(numbers["β"]), float(numbers["power"])) == approx((beta, 1 - beta), abs=1e-3)


@pytest.mark.parametrize(
    ("effect", "test"), [(0, "two-sided, α = 0.05"), (-0.3, "one-sided (greater), α = 0.05")]
)
def test_a_true_null_has_no_type_two_error(effect, test):
    (left, _), numbers = draw(lk.explore.power, effect=effect, test=test)
    assert area(left, "β") == 0 and "null is true" in numbers["β"]


@pytest.mark.parametrize(
    ("method", "coverage"),
    [
        ("σ known, normal quantile", "95.0%"),
        ("s for σ, normal quantile", f"{1 - 2 * stats.t(4).sf(1.96):.1%}"),
        ("s for σ, t quantile", "95.0%"),
    ],
)
def test_intervals_are_sorted_by_whether_they_cover(method, coverage):
    (ax,), numbers = draw(lk.explore.intervals, n=5, level=0.95, method=method)
    covers, misses = (line.get_ydata().reshape(-1, 3)[:, :2].prod(axis=1) for line in ax.lines[:2])
    assert (covers <= 0).all() and (misses > 0).all()
    assert numbers["cover, of these 100"] == len(covers) == 100 - len(misses)
    assert numbers["cover in the long run"] == coverage


@pytest.mark.parametrize("population", ["normal", "uniform", "exponential", "two humps"])
def test_means_of_sixteen_have_a_quarter_of_the_spread(population):
    (left, _), numbers = draw(lk.explore.sampling_distribution, population=population, n=16)
    assert float(numbers["standard deviation of the means"]) == approx(0.25, rel=0.03)
    assert area(left, "10,000") == approx(1)


@pytest.mark.parametrize("n", [1, 64])
def test_cauchy_means_are_cauchy(n):
    (left, _), _ = draw(lk.explore.sampling_distribution, population="Cauchy", n=n)
    assert area(left, "10,000") == approx(2 * np.arctan(3) / np.pi, abs=0.015)
