"""The Mantel-Haenszel method: special cases with known answers, and how the strata are found."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import likeli as lk

BERKELEY, FLORIDA = lk.load("ucb_admissions"), lk.load("death_penalty")
CUBE = BERKELEY["count"].to_numpy().reshape(6, 2, 2)


def numbers(result):
    return [result.statistic, result.estimate, result.lower, result.upper]


def test_one_stratum_gives_the_ordinary_answers():
    result = lk.mantel_haenszel([[[35, 17], [17, 38]]])
    pearson = 107 * (35 * 38 - 17**2) ** 2 / (52 * 55) ** 2
    assert result.statistic == pytest.approx(pearson * 106 / 107)
    assert result.se**2 == pytest.approx(1 / 35 + 2 / 17 + 1 / 38)
    assert result.homogeneity is None


def test_matched_pairs_give_mcnemars_test():
    pairs = [[[1, 0], [0, 1]]] * 30 + [[[0, 1], [1, 0]]] * 12 + [[[1, 0], [1, 0]]] * 20
    result = lk.mantel_haenszel(pairs)
    assert [result.statistic, result.estimate] == pytest.approx([18**2 / 42, 2.5])
    assert result.se**2 == pytest.approx(1 / 30 + 1 / 12)
    assert "homogeneity is unreliable" in repr(result)


def test_strata_with_an_empty_margin_contribute_nothing():
    idle = [[[0, 0], [0, 0]], [[1, 0], [0, 0]], [[4, 9], [0, 0]], [[0, 3], [0, 8]]]
    result, plain = lk.mantel_haenszel(CUBE.tolist() + idle), lk.mantel_haenszel(CUBE)
    assert numbers(result) == numbers(plain)
    assert result.homogeneity == plain.homogeneity
    assert "contribute nothing: 6, 7, 8, 9" in repr(result)


@pytest.mark.filterwarnings("ignore::likeli.LikeliWarning")
@given(arrays(int, (3, 2, 2), elements=st.integers(1, 10**9), fill=st.nothing()))
def test_turning_the_tables_over_inverts_the_estimate_and_changes_no_test(y):
    result, turned = lk.mantel_haenszel(y), lk.mantel_haenszel(y, event=1)
    assert result.lower * turned.upper == pytest.approx(1)
    assert result.statistic == pytest.approx(turned.statistic, 1e-6, 1e-6)
    assert result.homogeneity.statistic == pytest.approx(turned.homogeneity.statistic, 1e-6, 1e-6)


@pytest.mark.parametrize("psi", [1, 6])
def test_equal_odds_ratios_are_perfectly_homogeneous(psi):
    result = lk.mantel_haenszel([[[20 * psi, 10], [40, 20]], [[10 * psi, 90], [10, 90]]])
    assert [result.estimate, result.homogeneity.statistic] == pytest.approx([psi, 0])


def test_a_zero_in_every_stratum_gives_a_one_sided_interval():
    """Each of 20 pairs goes one way with probability psi / (1 + psi)."""
    with pytest.warns(lk.LikeliWarning, match="one-sided"):
        result = lk.mantel_haenszel([[[0, 1], [1, 0]]] * 20)
    assert numbers(result) == pytest.approx([20, 0, 0, 0.025 ** (-1 / 20) - 1])


def test_few_events_in_all_are_warned_of():
    with pytest.warns(lk.LikeliWarning, match="expected counts are small"):
        lk.mantel_haenszel([[[1, 50], [2, 50]], [[2, 50], [1, 50]]])


def test_strata_are_found_from_the_shape_or_the_layout():
    wanted = numbers(lk.mantel_haenszel(CUBE, strata=0))
    for table in (CUBE, CUBE.tolist(), CUBE.transpose(1, 2, 0)):
        assert numbers(lk.mantel_haenszel(table)) == wanted
    assert numbers(lk.mantel_haenszel(BERKELEY, reference="female")) == pytest.approx(wanted)
    wanted = numbers(lk.mantel_haenszel(FLORIDA, strata="victim"))
    for side, top in [
        (["victim", "defendant"], "death_penalty"),
        ("defendant", ["victim", "death_penalty"]),
    ]:
        grid = FLORIDA.pivot_table("count", side, top, aggfunc="sum", margins=True)
        assert numbers(lk.mantel_haenszel(grid)) == pytest.approx(wanted)


def test_several_variables_can_form_the_strata():
    halves = pd.concat([BERKELEY.assign(year=1), BERKELEY.assign(year=2)])
    result = lk.mantel_haenszel(halves, strata=["year", "department"], reference="female")
    assert result.statistic == pytest.approx(2 * lk.mantel_haenszel(CUBE).statistic)
    assert result.null.endswith("given year and department")


@pytest.mark.parametrize(
    ("table", "options", "cause"),
    [
        (FLORIDA, {}, "strata="),
        (np.ones((2, 2, 2)), {}, "strata="),
        (np.ones((2, 2, 3)).tolist(), {}, "strata="),
        (np.ones((2, 2)), {}, "strata="),
        (BERKELEY, {"strata": "gender"}, "two rows and two columns"),
        ([[[1, 2], [0, 0]]] * 3, {}, "Every stratum has an empty"),
    ],
)
def test_refusals(table, options, cause):
    with pytest.raises(lk.LikeliError, match=cause):
        lk.mantel_haenszel(table, **options)
