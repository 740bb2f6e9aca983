"""Ratios and tests of independence, against their definitions."""

import itertools
import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import optimize, special, stats

import likeli as lk

quiet = pytest.mark.filterwarnings("ignore::likeli.LikeliWarning")
TRIAL = lk.load("streptomycin")


def tables(shape, most, least=0):
    drawn = arrays(int, shape, elements=st.integers(least, most), fill=st.nothing())
    return drawn.filter(lambda y: y.sum(axis=0).all() and y.sum(axis=1).all())


def deviance_at_odds_ratio(y, psi):
    """The fit under the null has the data's margins and this odds ratio."""

    def fitted(d):
        return y + d * np.array([[1, -1], [-1, 1]])

    def gap(d):
        (a, b), (c, e) = fitted(d)
        return a * e - psi * b * c

    d = optimize.brentq(gap, -y.diagonal().min(), y[::-1].diagonal().min(), xtol=1e-14)
    return 2 * special.kl_div(y, fitted(d)).sum()


@quiet
@given(tables((2, 2), 40), st.sampled_from([0.8, 0.95, 0.999]))
def test_profile_limits_are_where_the_ratio_test_just_rejects(y, level):
    result = lk.odds_ratio(y, level)
    assert (result.lower == 0) == (y.diagonal().min() == 0) == (result.estimate == 0)
    assert (result.upper == np.inf) == (y[::-1].diagonal().min() == 0)
    for end in {result.lower, result.upper} - {0, np.inf}:
        assert deviance_at_odds_ratio(y, end) == pytest.approx(stats.chi2.ppf(level, 1), rel=1e-5)


@quiet
@given(tables((2, 2), 30))
def test_relative_risk_limits_are_where_the_ratio_test_just_rejects(y):
    def loglik(risks):
        return stats.binom.logpmf(y[:, 0], y.sum(axis=1), risks).sum()

    result, best = lk.relative_risk(y), loglik(y[:, 0] / y.sum(axis=1))
    for end in {result.lower, result.upper} - {0, np.inf}:
        shape = np.array([end, 1]) / max(end, 1)
        found = optimize.minimize_scalar(
            lambda p, shape=shape: -loglik(p * shape), bounds=(0, 1), options={"xatol": 1e-12}
        )
        assert 2 * (best + found.fun) == pytest.approx(3.841459, rel=1e-4)


@quiet
@given(tables((2, 2), 300))
def test_exact_methods_agree_with_scipy(y):
    result, wanted = lk.odds_ratio(y, method="exact"), stats.contingency.odds_ratio(y)
    got = [result.estimate, result.lower, result.upper]
    assert got == pytest.approx([wanted.statistic, *wanted.confidence_interval()], rel=1e-5)
    pvalue = lk.independence_test(y, "fisher").pvalue
    assert pvalue == pytest.approx(stats.fisher_exact(y).pvalue, rel=1e-8, abs=0)


def test_exact_interval_of_a_large_table():
    result = lk.odds_ratio([[300_000, 200_000], [200_000, 200_000]], method="exact")
    scipys = [1.4999993181, 1.4874508142, 1.5126547749]
    assert [result.estimate, result.lower, result.upper] == pytest.approx(scipys, rel=1e-7)


def test_wald_intervals_and_the_scale_of_the_standard_error():
    odds = lk.odds_ratio(TRIAL, method="wald")
    se = math.sqrt(1 / 35 + 2 / 17 + 1 / 38)
    assert (odds.se, odds.upper) == pytest.approx((se, 35 * 38 / 17**2 * math.exp(1.959964 * se)))
    risk = lk.relative_risk(TRIAL, method="wald", event="yes", reference="control")
    wanted = stats.contingency.relative_risk(38, 55, 17, 52)
    assert risk.estimate == pytest.approx(wanted.relative_risk)
    assert (risk.lower, risk.upper) == pytest.approx(tuple(wanted.confidence_interval()))


def test_display_says_which_odds_are_over_which():
    result = lk.odds_ratio(TRIAL, event="yes")
    assert result.estimate == pytest.approx(17**2 / (35 * 38))
    assert "odds of improved = yes, for arm = control over arm = streptomycin" in repr(result)
    assert "standard error of its log" in result._repr_html_()
    assert isinstance(result, lk.Estimate)


@pytest.mark.parametrize("function", [lk.odds_ratio, lk.relative_risk])
def test_a_zero_cell_is_not_padded(function):
    with pytest.warns(lk.LikeliWarning, match="zero cell"):
        result, wald = function([[3, 4], [0, 9]]), function([[3, 4], [0, 9]], method="wald")
    assert result.estimate == result.upper == wald.estimate == np.inf
    assert 1 < result.lower < np.inf
    assert np.isnan([result.se, wald.lower, wald.upper]).all()


def test_relative_risk_when_everyone_has_the_event():
    with pytest.warns(lk.LikeliWarning, match="zero cell"):
        result = lk.relative_risk([[5, 0], [7, 0]])
    wanted = np.exp([0, -3.841459 / 10, 3.841459 / 14])
    assert [result.estimate, result.lower, result.upper] == pytest.approx(wanted)


def by_listing(y):
    """Fisher's p-value in exact arithmetic, from every table with these margins."""

    def weight(rows):
        return Fraction(1, math.prod(math.factorial(x) for row in rows for x in row))

    def rows_adding_to(total):
        every = itertools.product(*(range(k + 1) for k in y.sum(axis=0)))
        return [row for row in every if sum(row) == total]

    weights = []
    for rows in itertools.product(*map(rows_adding_to, y.sum(axis=1)[:-1])):
        if (last := y.sum(axis=0) - np.sum(rows, axis=0)).min() >= 0:
            weights.append(weight([*rows, last]))
    own = weight(y)
    return float(own / sum(weights)), float(sum(w for w in weights if w <= own) / sum(weights))


@quiet
@given(st.sampled_from([(2, 3), (2, 5), (3, 3), (3, 4), (4, 2)]).flatmap(lambda s: tables(s, 3)))
def test_fisher_is_the_sum_over_all_tables(y):
    result = lk.independence_test(y, "fisher")
    assert (result.statistic, result.pvalue) == pytest.approx(by_listing(y), rel=1e-10)


def test_tiny_pvalues_keep_their_logarithm():
    two = lk.independence_test(2000 * np.eye(2), "fisher")
    assert two.log_pvalue == pytest.approx(math.log(2) - math.log(math.comb(4000, 2000)))
    assert "e-1203" in repr(two)
    three = lk.independence_test([[600, 0, 0], [0, 600, 1]], "fisher")
    assert three.log_pvalue < -800 and three.pvalue == 0
    large = lk.independence_test(10_000 * np.eye(3))
    assert large.log_pvalue == pytest.approx(-30_000 + math.log(30_001))


def test_fisher_with_a_rare_event_in_huge_groups():
    """In the limit the first cell is binomial(13, 1/2), and 10 is just less probable than 3."""
    result = lk.independence_test([[3, 10**9], [10, 10**9]], "fisher")
    assert result.pvalue == pytest.approx(2 * stats.binom.cdf(3, 13, 0.5))


def test_g_is_accurate_for_huge_counts():
    y = 10**11 + np.array([[10**4, 0], [0, 10**4]])
    assert lk.independence_test(y, "g").statistic == pytest.approx(1e-3, rel=1e-5)


@pytest.mark.parametrize("kind", ["pearson", "g", "fisher"])
def test_simulated_pvalue_is_seeded_and_near_the_exact_one(kind):
    y = [[8, 2], [2, 8]]  # symmetric, so every statistic puts the tables in one order
    first, second = (lk.independence_test(y, kind, n_sim=20_000, seed=3) for _ in range(2))
    assert first.pvalue == second.pvalue == pytest.approx(stats.fisher_exact(y).pvalue, abs=0.004)
    assert "Monte Carlo se" in repr(first)


@quiet
@given(tables((2, 2), 60, least=10), st.sampled_from(["pearson", "g"]))
def test_one_sided_tests_follow_the_odds_ratio(y, kind):
    assume((cross := y[0, 0] * y[1, 1] - y[0, 1] * y[1, 0]) != 0)
    side = "greater" if cross > 0 else "less"
    both = lk.independence_test(y, kind).pvalue
    assert lk.independence_test(y, kind, alternative=side).pvalue == pytest.approx(both / 2)


@pytest.mark.parametrize("kind", ["pearson", "g", "fisher"])
def test_empty_rows_and_columns_are_dropped_with_a_note(kind):
    result = lk.independence_test([[20, 0, 9], [0, 0, 0], [7, 0, 30]], kind)
    assert (result.df, result.pvalue) == (1, lk.independence_test([[20, 9], [7, 30]], kind).pvalue)
    assert result.expected.index.tolist() == [0, 2]
    assert "Empty levels of 'row' are dropped" in repr(result)


def test_small_expected_counts_are_warned_of():
    with pytest.warns(lk.LikeliWarning, match="expected counts are small"):
        lk.independence_test([[3, 1], [1, 3]])


def test_g_is_not_trusted_with_many_cells_of_moderate_size():
    y = np.random.default_rng(1).poisson(9, (200, 200))
    assert lk.independence_test(y).pvalue > 0.01
    with pytest.warns(lk.LikeliWarning, match="expected counts are small"):
        lk.independence_test(y, "g")


@pytest.mark.parametrize(
    ("function", "table", "options", "cause"),
    [
        (lk.odds_ratio, [[5, 0], [7, 0]], {}, "needs two levels"),
        (lk.odds_ratio, np.ones((2, 3)), {}, "two rows and two columns"),
        (lk.odds_ratio, TRIAL, {"level": 95}, "write 0.95"),
        (lk.odds_ratio, TRIAL, {"method": "fisher"}, "no method"),
        (lk.odds_ratio, TRIAL, {"event": "Yes"}, "Did you mean 'yes'"),
        (lk.odds_ratio, np.full((2, 2), 1e6), {"method": "exact"}, "limit"),
        (lk.relative_risk, [[0, 5], [0, 7]], {}, "nobody has the event"),
        (lk.relative_risk, [[0, 0], [3, 7]], {}, "row is empty"),
        (lk.independence_test, [[1, 2, 4]], {}, "needs two levels"),
        (lk.independence_test, TRIAL, {"kind": "chi"}, "no kind"),
        (lk.independence_test, TRIAL, {"correct": "no"}, "True or False"),
        (lk.independence_test, TRIAL, {"kind": "g", "correct": True}, "only for"),
        (lk.independence_test, TRIAL, {"n_sim": 0}, "n_sim"),
        (lk.independence_test, TRIAL, {"n_sim": 99, "alternative": "less"}, "two-sided"),
        (lk.independence_test, np.ones((2, 3)), {"alternative": "less"}, "2 by 2"),
        (lk.independence_test, np.full((2, 3), 1e6), {"n_sim": 99}, "limit"),
        (lk.independence_test, lk.load("caithness_eye_hair"), {"kind": "fisher"}, "n_sim="),
    ],
)
def test_refusals(function, table, options, cause):
    with pytest.raises(lk.LikeliError, match=cause):
        function(table, **options)
