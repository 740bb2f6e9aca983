"""Log-linear fits: their statements, their zeros, their shapes, and the verbs that work on them."""

import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose
from scipy import stats

import likeli as lk

quiet = pytest.mark.filterwarnings("ignore::likeli.LikeliWarning")
BERKELEY, FLORIDA = lk.load("ucb_admissions"), lk.load("death_penalty")
FAIR = "department*gender + department*admit"


def lettered(ndim):
    index = pd.MultiIndex.from_product([[1, 2]] * ndim, names=list("ABCD")[:ndim])
    return pd.Series(np.arange(2**ndim) + 5, index)


@pytest.mark.parametrize(
    ("ndim", "formula", "wanted"),
    [
        (2, None, ["A and B are independent"]),
        (2, "A:B", []),
        (2, "A", ["A and B are independent", "the levels of B are equally likely"]),
        (3, ".", ["A, B and C are mutually independent"]),
        (3, "count ~ A*B + C", ["(A, B) and C are independent"]),
        (3, "~ A:C + C:B", ["A and B are independent given C"]),
        (3, ".^2", ["any two of A, B and C have the same odds ratios at every level of the third"]),
        (4, "A*B*C + B*C*D", ["A and D are independent given B and C"]),
        (4, ".^3", ["there is no 4-way interaction of A, B, C and D"]),
        (
            4,
            "A*B + B*C + D",
            ["(A, B, C) and D are independent", "A and C are independent given B"],
        ),
    ],
)
def test_says_what_the_model_asserts(ndim, formula, wanted):
    fit = lk.loglinear(lettered(ndim), formula)
    assert fit.independences == wanted
    shown = " ".join(repr(fit).split())
    assert all(claim in shown for claim in wanted or ["saturated"])


def test_margins_and_formulas_give_one_model():
    for model in (FAIR, [["department", "gender"], ("admit", "department")], [[0, 1], [0, 2]]):
        assert lk.loglinear(BERKELEY, model).deviance == pytest.approx(21.735507)


def test_fitted_table_has_the_form_of_the_input():
    shuffled = BERKELEY.sample(frac=1, random_state=2)

    def total(*names):
        return shuffled.groupby(list(names))["count"].transform("sum")

    by_formula = total("department", "gender") * total("department", "admit") / total("department")
    wanted = shuffled.assign(count=by_formula)
    pd.testing.assert_frame_equal(lk.loglinear(shuffled, FAIR).fitted_table, wanted)
    for side, top in [(["department", "gender"], "admit"), ("department", ["gender", "admit"])]:
        grid = BERKELEY.pivot_table("count", side, top, aggfunc="sum", margins=True)
        got = lk.loglinear(grid, FAIR).fitted_table
        pd.testing.assert_frame_equal(got, wanted.pivot_table("count", side, top))
    labels = ["department", "gender", "admit"]
    got = lk.loglinear(shuffled.set_index(labels)["count"], FAIR).fitted_table
    pd.testing.assert_series_equal(got, wanted.set_index(labels)["count"])
    got = lk.loglinear(shuffled.set_index(labels), FAIR).fitted_table
    pd.testing.assert_frame_equal(got, wanted.set_index(labels))


def test_an_empty_level_is_dropped_and_fitted_as_zero():
    fit = lk.loglinear([[0, 0], [10, 20], [30, 40]])
    assert_allclose(fit.fitted_table, [[0, 0], [12, 18], [28, 42]])
    assert fit.df_resid == 1 and np.isfinite(fit.params).all()
    assert "Empty levels" in repr(fit)


@quiet
@given(arrays(int, (3, 3, 3), elements=st.sampled_from([0, 0, 0, 1, 4, 9]), fill=st.nothing()))
def test_conditional_independence_with_zeros_is_the_sum_of_its_strata(y):
    y = y + np.eye(27, dtype=int)[[0, 26]].sum(axis=0).reshape(y.shape)
    parts = [t[t.any(axis=1)][:, t.any(axis=0)] for t in y if t.any()]
    tests = [stats.chi2_contingency(t, correction=False, lambda_=0) for t in parts]
    fit = lk.loglinear(y, [[0, 1], [0, 2]])
    assert fit.deviance == pytest.approx(sum(test.statistic for test in tests), abs=1e-7)
    assert fit.df_resid == sum(test.dof for test in tests)
    if fit.df_resid:
        pearson = sum(stats.chi2_contingency(t, correction=False).statistic for t in parts)
        result = lk.goodness_of_fit(fit, "pearson")
        assert (result.statistic, result.df) == pytest.approx((pearson, fit.df_resid), abs=1e-6)


def test_zeros_in_opposite_corners_are_fitted_exactly():
    y = np.array([0, 3, 4, 5, 6, 7, 8, 0]).reshape(2, 2, 2)
    with pytest.warns(lk.LikeliWarning, match="separation") as caught:
        fit = lk.loglinear(y, ".^2")
    assert len(caught) == 1 and fit.df_resid == 0
    assert_allclose(fit.fitted_table, y)


def test_the_regression_verbs_work():
    fit = lk.loglinear(FLORIDA, ".^2")
    plain = lk.glm("count ~ (defendant + victim + death_penalty)^2", FLORIDA, "poisson")
    for verb in (lk.anova, lk.drop1, lk.confint, lk.coef_table):
        assert_allclose(verb(fit), verb(plain), rtol=1e-6)
    assert_allclose(lk.predict(fit, FLORIDA), lk.predict(plain, FLORIDA), rtol=1e-6)
    assert_allclose(lk.best_subsets(fit)["aic"], lk.best_subsets(plain)["aic"])
    cell = ("white", "black", "yes")
    assert lk.residuals(fit)[cell] == pytest.approx(lk.residuals(plain)[5])
    assert_allclose(lk.influence(fit).loc[cell], lk.influence(plain).loc[5], rtol=1e-6)
    assert lk.simulate(fit, 3, seed=1).shape == (8, 3)
    assert pickle.loads(pickle.dumps(fit)).independences == fit.independences


def test_a_chosen_model_is_log_linear_too():
    start = lk.loglinear(FLORIDA)
    chosen = lk.step(start, scope="defendant*victim*death_penalty")
    assert chosen.independences == ["defendant and death_penalty are independent given victim"]
    assert chosen.fitted_table["count"][5] == pytest.approx(9 * 6 / 112)
    assert lk.lr_test(chosen, start).df == lk.anova(start, chosen)["df"].item() == 2


def test_awkward_names_and_labels():
    index = pd.MultiIndex.from_product(
        [pd.cut([1, 5], [0, 2, 9]), [True, False], ["1", "2"]], names=["age (y)", "count", "class"]
    )
    table = pd.Series([5, 9, 2, 7, 4, 4, 8, 1], index)
    fit = lk.loglinear(table, "`age (y)` * count + class")
    assert fit.independences == ["(age (y), count) and class are independent"]
    assert fit.deviance == pytest.approx(
        stats.chi2_contingency(table.to_numpy().reshape(4, 2), lambda_=0).statistic
    )
    assert lk.step(fit).formula.startswith("count_ ~")


@pytest.mark.parametrize(
    ("table", "formula", "cause"),
    [
        (BERKELEY, "admit ~ gender", "cannot be its response"),
        (BERKELEY, "gender * admitt", "Did you mean 'admit'"),
        (BERKELEY, [["gender", "dept"]], "no variable called 'dept'"),
        (BERKELEY, "C(gender, Sum)", "lk.glm"),
        (BERKELEY, "0 + gender", "intercept"),
        (BERKELEY, 3, "Give the model"),
        (FAIR, BERKELEY, "table comes first"),
        (np.ones((400, 400)), None, "limits"),
        (np.ones((50, 50)), "row*column", "2,500 coefficients"),
    ],
)
def test_refusals(table, formula, cause):
    with pytest.raises(lk.LikeliError, match=cause):
        lk.loglinear(table, formula)
