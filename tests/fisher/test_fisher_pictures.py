"""The explorers' curves and live numbers are the quantities that they claim to be."""

import itertools

import numpy as np
import pytest
from matplotlib.figure import Figure
from pytest import approx
from scipy import stats

import likeli as lk
from likeli.fisher import fisher_pictures

# For each model: its log density in SciPy, and the information in one observation at theta = 3.
MODELS = {
    "Poisson, mean θ": (stats.poisson.logpmf, 1 / 3),
    "exponential, mean θ": (lambda y, theta: stats.expon.logpdf(y, scale=theta), 1 / 9),
    "normal, mean θ, σ = 2": (lambda y, theta: stats.norm.logpdf(y, theta, 2), 1 / 4),
    "Cauchy, centre θ": (stats.cauchy.logpdf, 1 / 2),
}


def draw(explorer, **values):
    axes = Figure().subplots(1, explorer.panels)
    numbers = explorer.draw(*axes, **explorer.settings(**values))
    lines = {line.get_label(): line.get_xydata().T for ax in axes for line in ax.lines}
    return axes, lines, numbers


def test_the_first_control_of_curvature_is_the_sample_size():
    assert next(iter(lk.explore.curvature.controls)) == "n"


@pytest.mark.parametrize(("model", "n"), list(itertools.product(MODELS, [3, 7, 160])))
def test_curvature_draws_the_log_likelihood_of_its_data(model, n):
    _, lines, numbers = draw(lk.explore.curvature, model=model, n=n, theta=3)
    y, (lower, upper) = lines["data"][0], lines["95% interval"][0]
    mle, se = (lower + upper) / 2, (upper - lower) / 2 / stats.norm.ppf(0.975)

    def drop(theta):
        return np.sum(MODELS[model][0](y[:, None], theta) - MODELS[model][0](y[:, None], mle), 0)

    grid, heights = lines["log-likelihood"]
    assert len(y) == n and heights.max() == approx(0, abs=1e-9)
    assert heights == approx(np.maximum(drop(grid), -50), abs=1e-8)
    observed = -drop(mle + np.array([-1e-3, 1e-3])).sum() / 1e-6
    assert se == approx(observed**-0.5, rel=1e-4)
    assert lines["parabola"][1] == approx(-observed * (lines["parabola"][0] - mle) ** 2 / 2, 1e-4)
    assert 10 ** lines["observed information"][1] == approx(observed, rel=1e-4)
    assert float(numbers["expected information at the truth"]) == approx(n * MODELS[model][1], 5e-3)


def test_raising_n_adds_to_the_same_sample():
    small, large = (draw(lk.explore.curvature, n=n)[1]["data"] for n in (10, 40))
    assert np.array_equal(small, large[:, :10])


def test_counts_that_are_all_zero_have_no_parabola(monkeypatch):
    seed = next(s for s in range(1000) if np.random.default_rng(s).random(3).max() < np.exp(-1))
    monkeypatch.setattr(fisher_pictures, "SEED", seed)
    _, lines, numbers = draw(lk.explore.curvature, n=3, theta=1)
    assert "parabola" not in lines and "boundary" in numbers["standard error"]


@pytest.mark.parametrize(("model", "n"), list(itertools.product(MODELS, [1, 32])))
def test_scores_at_the_truth_obey_both_identities(model, n):
    (_, right), _, numbers = draw(lk.explore.score_distribution, model=model, n=n, theta=3)
    information = n * MODELS[model][1]
    assert float(numbers["mean of the scores"]) == approx(0, abs=0.05 * np.sqrt(information))
    assert float(numbers["their variance"]) == approx(information, rel=0.1)
    x, heights = right.patches[0].get_xy().T
    assert np.trapezoid(heights, x) == approx(1, abs=2e-3)


def test_a_score_away_from_the_truth_points_towards_it():
    *_, numbers = draw(lk.explore.score_distribution, n=32, theta=4)
    assert float(numbers["mean of the scores"]) == approx(32 * (3 / 4 - 1), abs=0.1)


@pytest.mark.parametrize("shift", [-20, 0, 6])
def test_the_ellipse_has_the_shadow_slice_and_tilt_of_the_regression(shift):
    _, lines, numbers = draw(lk.explore.orthogonality, shift=shift, years=106)
    x, y = lk.load("australia_rain_soi")[["soi", "east_rain"]].to_numpy().T
    known, stretch = 1.959964 * 100 / np.sqrt(106), np.hypot(1, shift / x.std())
    assert lines["slice: slope known"][0] == approx([-known, known])
    assert lines["shadow: 95% interval"][0] == approx([-known * stretch, known * stretch])
    assert lines["drop of 1.92"][0].max() == approx(known * stretch)
    tilt = shift / x.std() / stretch
    assert float(numbers["correlation of the estimates"]) == approx(tilt, abs=5e-3)
    assert numbers["slope (se)"].startswith(f"{stats.linregress(x, y).slope:.2f}")
