"""The diagnostic and effect plots draw the right numbers, legibly, for any regression."""

import itertools
import warnings

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import likeli as lk
from likeli.linear.regression_pictures import _smooth

CARS, TREES, SHIPS = lk.load("cars"), lk.load("trees"), lk.load("ships")
READING, BIRTHS = lk.load("reading_experiment"), lk.load("birth_weight")


def quietly(function, *args, **kwargs):
    with warnings.catch_warnings(action="ignore", category=lk.LikeliWarning):
        return function(*args, **kwargs)


def points(ax):
    return next(line for line in ax.lines if line.get_marker() == "o").get_xydata()


def curves(ax):
    return [line for line in ax.lines if line.get_marker() != "|"]


def names(ax):
    return [text.get_text() for text in ax.texts]


def test_a_linear_model_shows_its_standardised_residuals():
    x, y = np.c_[np.ones(50), CARS["speed"]], CARS["distance"].to_numpy()
    hat = x @ np.linalg.pinv(x)
    e, h = y - hat @ y, np.diag(hat)
    r = e / np.sqrt(e @ e / 48 * (1 - h))
    axes = lk.plot_diagnostics(lk.lm("distance ~ speed", CARS))
    assert points(axes[0]) == pytest.approx(np.c_[hat @ y, r])
    quantiles = stats.norm.ppf((np.arange(50) + 0.5) / 50)
    assert points(axes[1]) == pytest.approx(np.c_[quantiles, np.sort(r)])
    assert points(axes[2])[:, 1] == pytest.approx(np.abs(r) ** 0.5)
    assert points(axes[3]) == pytest.approx(np.c_[h, r])
    assert axes[0].get_ylabel() == "standardised residual"
    # R's plot.lm names the same rows, counting from 1.
    assert (names(axes[0]), names(axes[3])) == (["48", "22", "34"], ["48", "22", "38"])


def test_contours_are_at_the_stated_cooks_distance():
    ax = lk.plot_diagnostics(lk.lm("volume ~ girth + height", TREES))[3]
    h, r = next(x for x in ax.lines if x.get_label() == "Cook's distance 0.5").get_data()
    assert (r**2 * h / (3 * (1 - h)))[~np.isnan(h)] == pytest.approx(0.5)


def test_counts_get_quantile_residuals_within_their_own_step():
    fit = lk.glm("incidents ~ type + offset(log(months))", SHIPS, "poisson")
    ax = lk.plot_diagnostics(fit, seed=4)[0]
    (eta, r), y = points(ax).T, SHIPS["incidents"]
    assert (ax.get_xlabel(), ax.get_ylabel()) == (
        "linear predictor",
        "randomised quantile residual",
    )
    assert np.all(stats.poisson.cdf(y - 1, np.exp(eta)) <= stats.norm.cdf(r))
    assert np.all(stats.norm.cdf(r) <= stats.poisson.cdf(y, np.exp(eta)))
    assert np.array_equal(r, points(lk.plot_diagnostics(fit, seed=4)[0])[:, 1])


@pytest.mark.parametrize("family", ["quasipoisson", "gamma"])
def test_other_families_get_deviance_residuals(family):
    axes = lk.plot_diagnostics(lk.glm("distance ~ speed", CARS, family, link="log"))
    assert axes[0].get_ylabel() == "standardised deviance residual"
    assert axes[3].get_ylabel() == "standardised Pearson residual"


def test_a_frequency_counts_as_repeated_rows():
    data = CARS.assign(k=np.arange(50) % 3 + 1)
    short = lk.plot_diagnostics(lk.lm("distance ~ speed", data, freq="k"))
    long = lk.plot_diagnostics(lk.lm("distance ~ speed", data.loc[data.index.repeat(data["k"])]))
    assert points(short[1]) == pytest.approx(points(long[1]))
    assert len(set(names(short[0]))) == 3


def test_labels_stay_inside_their_panel_and_apart():
    data = BIRTHS.set_axis([f"${k}$ baby" for k in range(189)])
    axes = lk.plot_diagnostics(lk.lm("birth_weight ~ race", data), label=10)
    axes[0].figure.canvas.draw()
    for ax in axes:
        boxes = [text.get_window_extent() for text in ax.texts]
        assert len(boxes) == 10 and all(name.startswith(r"\$") for name in names(ax))
        assert all(ax.bbox.count_contains(box.corners()) == 4 for box in boxes)
        assert not any(a.overlaps(b) for a, b in itertools.combinations(boxes, 2))


def test_thinning_keeps_the_outlier():
    rng = np.random.default_rng(1)
    data = pd.DataFrame(rng.normal(size=(200_000, 2)), columns=["x", "y"])
    data.loc[1234, "y"] = 9
    ax = lk.plot_diagnostics(lk.lm("y ~ x", data))[0]
    assert len(points(ax)) < 9000 and points(ax)[:, 1].max() > 8.9 and names(ax)[0] == "1234"


@pytest.mark.parametrize(
    ("formula", "data", "family", "note"),
    [
        ("I(2 * girth) ~ girth", TREES, "gaussian", "fits exactly"),
        ("volume ~ girth + I(girth > 20)", TREES, "gaussian", "(leverage 1), not shown: 1."),
        ("high_grade ~ .", lk.load("endometrial"), "binomial", "(separation), not shown: 13."),
        ("I(girth > 12) ~ girth", TREES, "binomial", "(separation), not shown: 31."),
    ],
)
def test_rows_that_are_left_out_are_counted(formula, data, family, note):
    axes = lk.plot_diagnostics(quietly(lk.glm, formula, data, family))
    assert note in axes[0].figure.get_suptitle()


@pytest.mark.parametrize("right", ["1", "0", "girth + I(2 * girth)"])
def test_bare_and_aliased_models_are_drawn(right):
    axes = lk.plot_diagnostics(quietly(lk.lm, f"volume ~ {right}", TREES, weights="height"))
    assert [len(points(ax)) for ax in axes] == [31] * 4


@given(st.integers(0, 1000), st.integers(2, 400))
def test_the_smooth_reproduces_a_straight_line(seed, n):
    x = np.random.default_rng(seed).lognormal(size=n)
    across, height = _smooth(x, 3 - 2 * x)
    assert height == pytest.approx(3 - 2 * across, abs=1e-8)


def test_an_effect_is_the_fitted_curve_with_its_t_band():
    ax = lk.plot_effects(lk.lm("volume ~ log(girth) + height", TREES), "girth", level=0.9)
    x = np.c_[np.ones(31), np.log(TREES["girth"]), TREES["height"]]
    beta, (rss,), *_ = np.linalg.lstsq(x, TREES["volume"])
    girth, mean = curves(ax)[0].get_data()
    new = np.c_[np.ones(len(girth)), np.log(girth), np.full(len(girth), 76)]
    assert mean == pytest.approx(new @ beta) and (girth[0], girth[-1]) == (8.3, 20.6)
    se = np.sqrt(rss / 28 * new[-1] @ np.linalg.inv(x.T @ x) @ new[-1])
    top = ax.collections[0].get_paths()[0].vertices[:, 1].max()
    assert top == pytest.approx(mean[-1] + stats.t.ppf(0.95, 28) * se)
    assert ax.get_title() == "90% confidence band, at height = 76"
    assert len(ax.collections) == 1, "the responses are not comparable with this curve"


def test_a_factor_shows_its_group_means_and_the_data():
    ax = lk.plot_effects(lk.lm("post_test_1 ~ group", READING), "group")
    assert points(ax)[:, 1] == pytest.approx(READING.groupby("group")["post_test_1"].mean())
    assert [tick.get_text() for tick in ax.get_xticklabels()] == ["Basal", "DRTA", "Strat"]
    assert np.array_equal(ax.collections[0].get_offsets()[:, 1], READING["post_test_1"])


def test_by_gives_each_group_its_own_line():
    fit = lk.lm("post_test_1 ~ group * pretest_1", READING)
    lines = curves(lk.plot_effects(fit, "pretest_1", by="group"))
    for line, (name, part) in zip(lines, READING.groupby("group"), strict=True):
        own = np.polyfit(part["pretest_1"], part["post_test_1"], 1)
        assert line.get_label() == f"group = {name}"
        assert line.get_ydata() == pytest.approx(np.polyval(own, line.get_xdata()))


def rugs(ax):
    return [line.get_xdata().tolist() for line in ax.lines if line.get_marker() == "|"]


@pytest.mark.parametrize("race", ["white", "black", "other"])
def test_the_rug_has_only_the_rows_at_a_chosen_level(race):
    fit = lk.lm("birth_weight ~ age + race + smoke + mother_weight", BIRTHS)
    ax = lk.plot_effects(fit, "age", by="smoke", at={"race": race, "mother_weight": 120})
    groups = BIRTHS[BIRTHS["race"] == race].groupby("smoke")["age"]
    assert rugs(ax) == [ages.tolist() for _, ages in groups]


def test_a_chosen_level_shows_its_responses_if_nothing_else_is_held():
    fit = lk.lm("post_test_1 ~ group + pretest_1", READING)
    ax = lk.plot_effects(fit, "pretest_1", at={"group": "DRTA"})
    own = READING.loc[READING["group"] == "DRTA", ["pretest_1", "post_test_1"]]
    assert np.array_equal(ax.collections[0].get_offsets(), own) and not rugs(ax)


@pytest.mark.parametrize("at", [None, {"smoke": 0.5}])
def test_the_rug_is_whole_if_no_level_is_chosen(at):
    ax = lk.plot_effects(lk.lm("birth_weight ~ age + smoke", BIRTHS), "age", at=at)
    assert rugs(ax) == [BIRTHS["age"].tolist()]


def test_chosen_levels_that_no_row_shares_leave_the_curve_alone():
    data = BIRTHS.query("race != 'black' or smoke == 0")
    fit = lk.lm("birth_weight ~ age + race + smoke", data)
    ax = lk.plot_effects(fit, "age", at={"race": "black", "smoke": 1})
    assert len(ax.collections[0].get_offsets()) == 0 and len(curves(ax)) == 1


def test_the_legend_can_be_switched_off():
    fit = lk.lm("post_test_1 ~ group * pretest_1", READING)
    assert len(lk.plot_effects(fit, "pretest_1", by="group").get_legend().texts) == 3
    assert lk.plot_effects(fit, "pretest_1", by="group", legend=False).get_legend() is None


def test_an_offset_is_held_however_it_was_given():
    totals = SHIPS.groupby("type")[["incidents", "months"]].sum()
    data = SHIPS.assign(exposure=np.log(SHIPS["months"]))
    ways = [
        ("+ offset(log(months))", None, {"months": 1000}),
        ("", "exposure", {"exposure": np.log(1000)}),
        ("", data["exposure"].to_numpy(), {"offset": np.log(1000)}),
    ]
    for term, offset, at in ways:
        fit = lk.glm(f"incidents ~ type {term}", data, "poisson", offset=offset)
        drawn = points(lk.plot_effects(fit, "type", at=at))[:, 1]
        assert drawn == pytest.approx(1000 * totals["incidents"] / totals["months"])


def test_typical_values_suit_the_kind_of_column():
    fit = lk.lm("birth_weight ~ age + race + smoke + C(physician_visits) + mother_weight", BIRTHS)
    title = " ".join(lk.plot_effects(fit, "age").get_title().split())
    assert title.endswith("race = white, smoke = 0, physician_visits = 0, mother_weight = 121")


def test_a_separated_group_has_its_limit_and_no_band():
    fit = quietly(lk.glm, "high_grade ~ .", lk.load("endometrial"), "binomial")
    ax = lk.plot_effects(fit, "pulsatility_index", by="neovasculization")
    assert curves(ax)[1].get_ydata() == pytest.approx(1) and "limit" in ax.get_title()


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"variable": "log(girth)"}, "Did you mean 'girth'"),
        ({"variable": "girth", "by": "girth"}, "different column"),
        ({"variable": "girth", "at": {"hieght": 70}}, "Did you mean 'height'"),
        ({"variable": "girth", "at": {"height": [70, 80]}}, "only variable and by"),
        ({"variable": "girth", "at": 70}, "must be a dict"),
        ({"variable": "girth", "by": "height", "at": {"height": range(70, 80)}}, "room for 8"),
        ({"variable": "girth", "level": 95}, "between 0 and 1"),
        ({"variable": "girth", "scale": "log"}, "no scale"),
    ],
)
def test_bad_requests_are_refused(options, words):
    with pytest.raises(lk.LikeliError, match=words):
        lk.plot_effects(lk.lm("volume ~ log(girth) + height", TREES), **options)


def test_an_aliased_column_has_no_effect_of_its_own():
    fit = quietly(lk.lm, "volume ~ girth + radius", TREES.assign(radius=TREES["girth"] / 2))
    with pytest.raises(lk.LikeliError, match="aliased"):
        lk.plot_effects(fit, "girth")


def test_only_regressions_are_drawn():
    with pytest.raises(lk.LikeliError, match="lk.lm or lk.glm"):
        lk.plot_diagnostics(lk.mle("normal", CARS["speed"]))
