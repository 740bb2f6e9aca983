import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import special, stats

import likeli as lk

Y = lk.load("sim_gaussian")["y"]
N, MEAN, SD = len(Y), Y.mean(), Y.std(ddof=0)
FIT = lk.mle("normal", Y)


def test_normal_mean_with_a_nuisance_gives_three_functions_of_t():
    u = (MEAN - 2) ** 2 / SD**2
    tests = [test(FIT, {"mu": 2}) for test in (lk.wald_test, lk.score_test, lk.lr_test)]
    wanted = N * np.array([u, u / (1 + u), np.log1p(u)])
    assert_allclose([test.statistic for test in tests], wanted)
    assert_allclose([test.z for test in tests], np.sqrt(wanted))
    assert_allclose([test.pvalue for test in tests], stats.chi2.sf(wanted, 1))
    assert {(test.distribution, test.df) for test in tests} == {("chi-squared", 1)}


def test_a_null_for_the_whole_vector():
    null, ratio = {"sigma": 3, "mu": 2}, np.mean((Y - 2) ** 2) / 9
    wald, score = lk.wald_test(FIT, null), lk.score_test(FIT, null)
    assert wald.statistic == pytest.approx(N * ((MEAN - 2) ** 2 + 2 * (SD - 3) ** 2) / SD**2)
    assert score.statistic == pytest.approx(N * ((MEAN - 2) ** 2 / 9 + (ratio - 1) ** 2 / 2))
    assert wald.df == 2 and np.isnan(wald.z)


def test_the_information_may_be_taken_elsewhere():
    fit, null = lk.mle("poisson", [8] * 10 + [9] * 40), {"rate": 10}
    assert lk.score_test(fit, null).z == pytest.approx(-6 / np.sqrt(5))
    assert lk.score_test(fit, null, kind="observed").z == pytest.approx(-6 / np.sqrt(4.4))
    wald = lk.wald_test(fit, null, kind="expected", information_at="null")
    assert wald.z == pytest.approx(-1.2 * np.sqrt(5))


@pytest.mark.parametrize("test", [lk.wald_test, lk.score_test, lk.lr_test])
def test_a_nested_fit_in_either_order_is_the_same_as_its_values(test):
    hours = lk.load("engine_failures")["hours"]
    small = lk.mle("exponential", hours)
    for large in (lk.mle("gamma", hours), lk.mle("weibull", hours[::-1])):
        wanted = test(large, {"shape": 1}).statistic
        assert_allclose([test(large, small).statistic, test(small, large).statistic], wanted)


def test_a_p_value_below_the_smallest_float_keeps_its_logarithm():
    test = lk.wald_test(FIT, {"mu": 50})
    assert test.log_pvalue == pytest.approx(np.log(2) + special.log_ndtr(test.z), rel=1e-10)
    assert f"e{int(test.log_pvalue / np.log(10)) - 1}" in repr(test)
    assert "<1e-300" in repr(lk.coef_table(lk.mle("normal", Y + 50)))


def test_score_test_for_overdispersion_is_deans():
    y = np.array([2, 5, 3, 8, 1, 4, 6, 2, 9, 3, 5, 0, 4, 7, 3])
    z = np.sum((y - y.mean()) ** 2 - y) / np.sqrt(2 * len(y) * y.mean() ** 2)
    test = lk.score_test(lk.mle("negative_binomial", y), {"theta": np.inf})
    assert_allclose([test.statistic, test.pvalue], [z**2, stats.norm.sf(z)], rtol=1e-7)


def test_delta_method():
    ratio = lk.estimate(FIT, lambda p: p["mu"] / p["sigma"], 0.9, "delta")
    se = np.sqrt((1 + (MEAN / SD) ** 2 / 2) / N)
    wanted = [MEAN / SD, se, *stats.norm.interval(0.9, MEAN / SD, se)]
    assert_allclose([ratio.estimate, ratio.se, ratio.lower, ratio.upper], wanted, rtol=1e-8)


OWN = lk.mle(lambda y, m: stats.cauchy.logpdf(y - m), [-0.3, 0.1, 0.4], start={"m": 0})


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: lk.wald_test(FIT, {"mean": 0}), "no parameter called 'mean'"),
        (lambda: lk.wald_test(FIT, {}), "empty"),
        (lambda: lk.wald_test(FIT, 0), "by name"),
        (lambda: lk.wald_test(Y, {"mu": 0}), "Expected a fit"),
        (lambda: lk.score_test(FIT, {"sigma": -1}), "outside its range"),
        (lambda: lk.score_test(FIT, {"sigma": 0}), "does not exist"),
        (lambda: lk.wald_test(FIT, {"mu": 0, "sigma": 1}, alternative="less"), "one restriction"),
        (lambda: lk.wald_test(FIT, {"mu": 0}, alternative="lesser"), "Did you mean 'less'"),
        (lambda: lk.wald_test(FIT, FIT), "same model"),
        (lambda: lk.lr_test(FIT, lk.mle("gumbel", Y, fixed={"mu": 0})), "not nested"),
        (lambda: lk.lr_test(FIT, lk.mle("normal", Y[1:], fixed={"mu": 0})), "rows"),
        (lambda: lk.lr_test(FIT, lk.mle("normal", 2 * Y, fixed={"mu": 0})), "response"),
        (lambda: lk.information(OWN, "expected"), "no expected information"),
        (lambda: lk.score_test(OWN, {"m": 9}), "not positive definite"),
        (lambda: lk.score(FIT, {"sigma": 0}), "impossible"),
        (lambda: lk.estimate(FIT, lambda p: p["sd"]), "no parameter called 'sd'"),
        (lambda: lk.estimate(FIT, lambda p: p), "one number"),
        (lambda: lk.confint(FIT, 95), "write 0.95"),
    ],
)
def test_refusals(call, cause):
    with pytest.raises(lk.LikeliError, match=cause):
        call()


@pytest.mark.filterwarnings("ignore::likeli.LikeliWarning")
@pytest.mark.parametrize("kind", ["expected", "observed"])
@pytest.mark.parametrize(
    ("law", "null"),
    [(stats.laplace, {"loc": 1}), (stats.expon, {"loc": -3})],
    ids=["corner", "end"],
)
def test_no_information_is_made_up_for_a_density_that_is_not_smooth(law, null, kind):
    fit = lk.mle(law, law.rvs(size=41, random_state=0))
    assert lk.lr_test(fit, null).statistic > 10
    with pytest.raises(lk.LikeliError, match="does not exist"):
        lk.score_test(fit, null, kind=kind)


def test_the_expected_information_of_a_smooth_scipy_distribution():
    fit = lk.mle(stats.logistic, stats.logistic.rvs(size=45, random_state=0))
    wanted = 45 / 4 * np.diag([1 / 3, (3 + np.pi**2) / 9])
    assert_allclose(lk.information(fit, "expected", at={"scale": 2}), wanted, atol=1e-5)
