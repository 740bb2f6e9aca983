"""What the calibration plot draws, against pandas and SciPy."""

import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.figure import Figure
from numpy.testing import assert_allclose
from scipy import special, stats

import likeli as lk

BEETLES = lk.load("beetles")
KILLED = "cbind(killed, exposed - killed) ~ log_dose"


def drawn(fit, groups=10):
    """The axes, the points, the ends of their intervals and the histogram."""
    ax = Figure().subplots()
    assert lk.plot_calibration(fit, groups, ax=ax) is ax
    ax.figure.savefig(io.BytesIO(), dpi=30)
    ends = np.array([segment[:, 1] for segment in ax.collections[0].get_segments() if len(segment)])
    return ax, ax.lines[1].get_xydata(), ends, ax.patches[0].get_data()


@given(st.lists(st.integers(1, 29), min_size=2, max_size=5, unique=True))
def test_a_saturated_fit_lies_on_the_diagonal_with_wilson_intervals(events):
    data = {"events": events, "group": list("abcde")[: len(events)]}
    fit = lk.glm("cbind(events, 30 - events) ~ group", data, "binomial")
    _, points, ends, _ = drawn(fit, np.r_[0, (np.arange(30) + 0.5) / 30, 1])
    assert_allclose(points.T, [np.sort(events) / 30] * 2, atol=1e-8)
    wilson = [stats.binomtest(k, 30).proportion_ci(method="wilson") for k in sorted(events)]
    assert_allclose(ends, wilson)


def test_points_are_the_means_within_quantile_groups():
    titanic = lk.load("titanic")
    fit = lk.glm("survived ~ sex + age + fare", titanic, "binomial")
    rows = pd.DataFrame({"p": fit.fitted, "y": titanic["survived"]})
    assert_allclose(drawn(fit, 7)[1], rows.groupby(pd.qcut(rows["p"], 7, labels=False)).mean())


def test_frequencies_draw_the_same_picture_as_grouped_counts():
    long = pd.concat(
        [
            BEETLES.assign(dead=1, count=BEETLES["killed"]),
            BEETLES.assign(dead=0, count=BEETLES["exposed"] - BEETLES["killed"]),
        ],
        ignore_index=True,
    )
    _, points, ends, bars = drawn(lk.glm("dead ~ log_dose", long, "binomial", freq="count"))
    _, *grouped, grouped_bars = drawn(lk.glm(KILLED, BEETLES, "binomial"))
    assert_allclose([points, ends], grouped, atol=1e-7)
    assert_allclose(bars.values, grouped_bars.values)
    assert_allclose(np.sort(bars.values)[-1] / 63, bars.values.sum() / 481)


def test_the_ends_of_a_quasi_interval_solve_the_scaled_score_equation():
    fit = lk.glm(KILLED, BEETLES, "quasibinomial")
    _, points, ends, _ = drawn(fit, [0, 0.5, 1])
    trials, dispersion = np.array([[181], [300]]), 10.026818 / 6  # R's Pearson statistic
    score = trials * (points[:, 1:] - ends) ** 2 / (dispersion * ends * (1 - ends))
    assert_allclose(score, stats.chi2.ppf(0.95, 1), rtol=1e-6)


def test_a_separated_fit_has_a_point_in_each_corner():
    with pytest.warns(lk.LikeliWarning, match="separation"):
        fit = lk.glm("setosa ~ petal_length", lk.load("iris"), "binomial")
    assert_allclose(drawn(fit)[1], [[0, 0], [1, 1]])


def test_a_quasi_fit_with_no_dispersion_has_points_but_no_intervals():
    with pytest.warns(lk.LikeliWarning, match="nothing is left"):
        fit = lk.glm(KILLED, BEETLES.iloc[:2], "quasibinomial")
    _, points, ends, _ = drawn(fit)
    assert_allclose(points[:, 1], [6 / 59, 13 / 60])
    assert not ends.size


def test_a_rare_event_in_many_rows_fills_the_axes_with_few_artists():
    rng = np.random.default_rng(1)
    x = rng.uniform(-1, 1, 100_000)
    fit = lk.glm("y ~ x", {"x": x, "y": rng.random(x.size) < special.expit(x - 5)}, "binomial")
    ax, points, _, bars = drawn(fit)
    assert (len(points), len(bars.values)) == (10, 50)
    assert ax.get_xlim()[1] < 0.03 and min(ax.get_yticks()) >= 0


def test_other_fits_and_bad_groups_are_refused():
    with pytest.raises(lk.LikeliError, match="binomial"):
        lk.plot_calibration(lk.lm("distance ~ speed", lk.load("cars")))
    with pytest.raises(lk.LikeliError, match="break points"):
        lk.plot_calibration(lk.glm(KILLED, BEETLES, "binomial"), [0.2, 0.6])
