"""Regression verbs on the shipped data. Unless a formula is given, the values are R's."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import likeli as lk

TREES, SHIPS, BIRTHS = lk.load("trees"), lk.load("ships"), lk.load("birth_weight")
BOTH = lk.lm("volume ~ girth + height", TREES)
RATE = lk.glm("incidents ~ type + offset(log(months))", SHIPS, "poisson")


def test_a_polynomial_with_huge_terms_keeps_its_digits():
    x = np.arange(21.0)
    wobble = 1e4 * np.r_[1, -6, 15, -20, 15, -6, 1, np.zeros(14)]  # orthogonal to every quintic
    fit = lk.lm("y ~ poly(x, 5, raw=TRUE)", {"x": x, "y": np.polyval(np.ones(6), x) + wobble})
    assert_allclose(fit.params, 1, rtol=1e-9)


def test_r_squared_is_centred_whenever_the_columns_span_the_constant():
    d = lk.load("reading_experiment")
    means = d.groupby("group")["post_test_3"].transform("mean")
    cells = lk.lm("post_test_3 ~ 0 + group", d)
    assert cells.r_squared == pytest.approx(means.var() / d["post_test_3"].var())
    origin, (x, y) = lk.lm("volume ~ 0 + girth", TREES), TREES[["girth", "volume"]].T.to_numpy()
    assert origin.r_squared == pytest.approx((x @ y) ** 2 / (x @ x) / (y @ y))
    assert "uncentred" in repr(origin) and "uncentred" not in repr(cells)
    assert_allclose(
        [BOTH.sigma, BOTH.r_squared, BOTH.adj_r_squared], [3.881832, 0.94795, 0.9442322], rtol=1e-6
    )


@pytest.mark.parametrize(
    "smaller", ["I(girth + height)", "girth + offset(height / 2)", "0 + scale(girth)", "1"]
)
@pytest.mark.parametrize("test", [lk.wald_test, lk.score_test, lk.lr_test])
def test_nesting_is_judged_by_span_and_all_three_tests_are_the_f_test(test, smaller):
    small = lk.lm(f"volume ~ {smaller}", TREES[::-1])
    df = small.df_resid - 28
    f = (small.deviance - BOTH.deviance) / df / BOTH.dispersion
    for result in (test(BOTH, small), test(small, BOTH), lk.anova(BOTH, small).iloc[0]):
        assert_allclose(
            [result.statistic, result.df, result.pvalue], [f, df, stats.f.sf(f, df, 28)]
        )


@pytest.mark.parametrize("verb", [lk.anova, lk.lr_test, lk.wald_test, lk.compare])
@pytest.mark.parametrize(
    ("other", "cause"),
    [
        (lambda: lk.lm("volume ~ girth", TREES[1:]), "rows"),
        (lambda: lk.lm("log(volume) ~ girth", TREES), "response"),
        (lambda: lk.lm("volume ~ girth", TREES, weights="height"), "weights"),
    ],
)
def test_fits_to_different_data_are_not_compared(verb, other, cause):
    with pytest.raises(lk.LikeliError, match=cause):
        verb(BOTH, other())


def test_equal_numbers_of_different_rows_are_not_compared():
    a, b = (lk.glm(f"low ~ {x}", BIRTHS.drop(row), "binomial") for x, row in (("1", 1), ("age", 2)))
    with pytest.raises(lk.LikeliError, match="rows"):
        lk.anova(a, b)


def test_fits_that_are_not_nested_are_not_tested():
    for other in (lk.lm("volume ~ log(girth)", TREES), lk.glm("volume ~ girth", TREES, link="log")):
        with pytest.raises(lk.LikeliError, match="nested"):
            lk.anova(BOTH, other)


def test_selection_agrees_with_r():
    fit = lk.glm("low ~ . - birth_weight", BIRTHS, "binomial")
    chosen = lk.step(fit)
    assert chosen.path["change"].tolist() == ["start", "- physician_visits", "- age"]
    assert_allclose(chosen.path["aic"], [221.2848, 219.4270, 217.9856], rtol=1e-6)
    assert set(lk.step(fit, "forward").terms) == set(chosen.terms)
    assert lk.best_subsets(fit, "aic")["formula"][0] == chosen.formula
    assert (lk.drop1(lk.step(fit, criterion="lrt", alpha=0.1))["pvalue"] < 0.1).all()


def test_selection_respects_marginality_and_keeps_to_one_set_of_rows():
    d = BIRTHS.assign(age=BIRTHS["age"].mask(BIRTHS.index < 20))
    subsets = lk.best_subsets(lk.lm("birth_weight ~ age * race", d), "cp").set_index("formula")
    assert len(subsets) == 5 and subsets.loc[
        "birth_weight ~ age + race + age:race", "cp"
    ] == pytest.approx(6)
    assert lk.step(lk.lm("birth_weight ~ age + smoke", d), criterion="bic").nobs == 169
    with pytest.warns(lk.LikeliWarning, match="missing in 20"):
        table = lk.add1(lk.lm("birth_weight ~ 1", d), "age + smoke")
    groups = d[20:].groupby("smoke")["birth_weight"].apply(list)
    assert table.loc["smoke", "pvalue"] == pytest.approx(stats.f_oneway(*groups).pvalue)


def test_a_quasi_fit_has_no_likelihood_but_has_f_tests():
    fit = lk.glm("incidents ~ type + operation + offset(log(months))", SHIPS, "quasipoisson")
    assert np.isnan([fit.loglik, fit.aic, fit.bic]).all()
    assert lk.lr_test(fit, {"type[T.B]": 0}).distribution == "F"
    for verb in (lk.step, lk.best_subsets, lk.simulate, lambda fit: lk.residuals(fit, "quantile")):
        with pytest.raises(lk.LikeliError, match="quasi"):
            verb(fit)


def test_prediction_carries_offsets_and_the_state_of_transforms():
    totals = SHIPS.groupby("type")[["incidents", "months"]].sum().loc["B"]
    new, wanted = {"type": ["B"], "months": [1000]}, 1000 * totals["incidents"] / totals["months"]
    assert lk.predict(RATE, new)["estimate"].item() == pytest.approx(wanted)
    by_array = lk.glm("incidents ~ type", SHIPS, "poisson", offset=np.log(SHIPS["months"]))
    assert lk.predict(by_array, new, offset=np.log(1000))["estimate"].item() == pytest.approx(
        wanted
    )
    curve = np.polyval(np.polyfit(TREES["girth"], TREES["volume"], 2), [10, 30])
    for terms in ("poly(girth, 2)", "scale(girth) + I((girth - mean(girth))^2)"):
        assert_allclose(
            lk.predict(lk.lm(f"volume ~ {terms}", TREES), {"girth": [10, 30]})["estimate"], curve
        )
    for fit, rows, cause in [
        (by_array, new, "offset"),
        (RATE, {"type": ["B"]}, "months"),
        (RATE, new | {"type": ["F"]}, "type.*never saw: 'F'"),
        (lk.lm("volume ~ I(girth - girth.mean())", TREES), TREES[:3], "whole column"),
        (lk.lm("volume ~ I(girth.rank())", TREES), TREES[-1:], "whole column"),
    ]:
        with pytest.raises(lk.LikeliError, match=cause):
            lk.predict(fit, rows)


@pytest.mark.parametrize("family", ["poisson", "gamma"])
def test_a_glm_prediction_interval_is_a_pair_of_predictive_quantiles(family):
    rng, fit = (
        np.random.default_rng(1),
        lk.glm("distance ~ speed", lk.load("cars"), family, link="log"),
    )
    eta, se = lk.predict(fit, {"speed": [25]}, scale="link").iloc[0, :2]
    mu = np.exp(rng.normal(eta, se, 400_000))
    y = (
        rng.poisson(mu)
        if family == "poisson"
        else rng.gamma(1 / fit.dispersion, mu * fit.dispersion)
    )
    limits = lk.predict(fit, {"speed": [25]}, interval="prediction").iloc[0, 2:]
    assert_allclose(limits, np.quantile(y, [0.025, 0.975]), rtol=0.012)


def test_quantile_residuals_of_counts_lie_within_the_jump_of_the_distribution_function():
    u, y = stats.norm.cdf(lk.residuals(RATE, "quantile")), SHIPS["incidents"]
    assert (stats.poisson.cdf(y - 1, RATE.fitted) <= u + 1e-12).all() and (
        u - 1e-12 <= stats.poisson.cdf(y, RATE.fitted)
    ).all()


def test_vif_and_boxcox():
    fit = lk.lm("birth_weight ~ age + mother_weight + race + smoke", BIRTHS)
    assert_allclose(lk.vif(fit), [1.09401156, 1.14135097, 1.31657769, 1.15486893], rtol=1e-6)
    power = lk.boxcox(lk.lm("volume ~ 1", TREES))
    _, best, limits = stats.boxcox(TREES["volume"], alpha=0.05)
    assert_allclose([power.estimate, power.lower, power.upper], [best, *limits], rtol=1e-5)


def test_a_robust_fit_has_wald_inference_only():
    fit = lk.robust(RATE)
    pd.testing.assert_frame_equal(lk.confint(fit), lk.confint(fit, method="wald"))
    assert lk.wald_test(fit, {"type[T.B]": 0}).z == pytest.approx(
        fit.params.iloc[1] / fit.se.iloc[1]
    )
    for verb in (
        lk.anova,
        lk.drop1,
        lk.step,
        lk.compare,
        lambda fit: lk.lr_test(fit, {"type[T.B]": 0}),
    ):
        with pytest.raises(lk.LikeliError, match="robust"):
            verb(fit)


def test_names_stay_text_in_displays():
    fit = lk.glm(
        "`$y$` ~ `<b>`",
        {"$y$": list("abab") * 2 + ["a"], "<b>": ["<i>"] * 4 + ["<u>"] * 5},
        "binomial",
    )
    for shown in (fit, lk.coef_table(fit), lk.drop1(fit), lk.lr_test(fit, {"<b>[T.<u>]": 0})):
        assert "&lt;b&gt;" in shown._repr_html_() and "<b>" not in shown._repr_html_()
    assert "mathjax_ignore" in fit._repr_html_() and "b (not a)" in repr(fit)


def test_a_dot_in_a_scope_is_the_present_model_as_in_r():
    fit = lk.lm("birth_weight ~ race + smoke", BIRTHS)
    assert lk.add1(fit, "~ . + age").index.tolist() == ["age"]
    assert lk.add1(fit, "~ .^2").index.tolist() == ["race:smoke"]
