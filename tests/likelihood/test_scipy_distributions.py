import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import likeli as lk

Y = np.random.default_rng(1).gamma(3, 2, 41)

FLOODS = [
    2575, 3998, 4355, 2329, 2655, 3216, 2451, 3133, 2873, 2830, 2090, 2240, 3104, 3104, 2871,
    5075, 3048, 2101, 2330, 2720, 2784, 2120, 2648, 2127, 1782, 4117, 3531, 2438, 3502, 2992,
]  # fmt: skip


def test_gev_in_the_thousands_reaches_the_maximum_that_scipy_finds_on_standardised_data():
    c, loc, scale = stats.genextreme.fit((np.array(FLOODS) - 2500) / 500, 0.0)
    fit = lk.mle(stats.genextreme, FLOODS)
    assert_allclose(fit.params, [c, 2500 + 500 * loc, 500 * scale], rtol=2e-3)
    assert fit.loglik >= stats.genextreme.logpdf(FLOODS, c, 2500 + 500 * loc, 500 * scale).sum()


def test_lognormal_with_its_location_fixed_is_normal_on_the_log_scale():
    fit = lk.mle(stats.lognorm, Y, fixed={"loc": 0})
    s, scale = np.log(Y).std(), np.exp(np.log(Y).mean())
    assert_allclose(fit.params, [s, scale], rtol=1e-7)
    expected = np.diag([2 / s**2, 1 / (s * scale) ** 2]) * len(Y)
    assert_allclose(lk.information(fit, "expected"), expected, rtol=1e-6, atol=1e-6)


def test_discrete_distributions():
    assert lk.mle(stats.poisson, [1, 4, 2]).params.to_dict() == {"mu": pytest.approx(7 / 3)}
    fit = lk.mle(stats.binom, [1, 4, 2], fixed={"n": 5})
    assert lk.information(fit, "expected").iloc[0, 0] == pytest.approx(15 / (7 / 15 * 8 / 15))


@pytest.mark.parametrize(
    ("law", "answer"),
    [
        (stats.laplace, [np.median(Y), np.abs(Y - np.median(Y)).mean()]),
        (stats.expon, [Y.min(), Y.mean() - Y.min()]),
        (stats.uniform, [Y.min(), np.ptp(Y)]),
    ],
)
def test_corners_and_edges(law, answer):
    with pytest.warns(lk.LikeliWarning, match="corner"):
        fit = lk.mle(law, Y)
    assert_allclose(fit.params, answer, rtol=1e-6)
    assert np.isnan(fit.se["loc"])


def test_light_tails_send_the_t_distribution_to_the_normal():
    y = np.linspace(0, 1, 40)
    with pytest.warns(lk.LikeliWarning, match="'df' is infinite"):
        fit = lk.mle(stats.t, y)
    assert_allclose(fit.params, [np.inf, 0.5, y.std()], rtol=1e-5)


def test_a_density_with_a_pole_at_a_free_threshold_is_unbounded():
    with pytest.raises(lk.LikeliError, match="unbounded"):
        lk.mle(stats.gamma, stats.gamma.ppf(np.linspace(0.02, 0.98, 40), 0.4))
