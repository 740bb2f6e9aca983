import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import likeli as lk

CENTRED = lk.mle("normal", [-1, 0, 1])


@pytest.mark.parametrize(
    ("g", "cause"),
    [
        (lambda p: p.sd, "no parameter called 'sd'"),
        (lambda mu, sigma: mu / sigma, "as one argument"),
    ],
)
def test_slips_in_g_are_named(g, cause):
    with pytest.raises(lk.LikeliError, match=cause):
        lk.estimate(CENTRED, g, method="delta")


@pytest.mark.parametrize(
    ("g", "error"),
    [(lambda p: np.logarithm(p.mu), AttributeError), (lambda p: len(p.mu), TypeError)],
)
def test_other_faults_in_g_keep_their_own_error(g, error):
    with pytest.raises(error):
        lk.estimate(CENTRED, g, method="delta")


@pytest.mark.parametrize("g", [lambda p: p.mu**2, lambda p: abs(p.mu), lambda p: np.cos(p.mu)])
def test_a_turning_point_has_no_standard_error(g):
    result = lk.estimate(CENTRED, g, method="delta")
    assert np.isnan([result.se, result.lower, result.upper]).all()
    assert "flat" in repr(result)


def test_a_turning_point_still_has_a_profile_interval():
    result = lk.estimate(CENTRED, lambda p: p.mu**2)
    assert (result.lower, result.upper) == approx((0, 2 / 3 * np.expm1(3.841459 / 3)), abs=1e-4)


def test_a_constant_is_known_exactly():
    result = lk.estimate(CENTRED, lambda p: 2 + 0 * p.iloc[0], method="delta")
    assert (result.se, result.lower, result.upper, result.notes) == (0, 2, 2, ())


@given(st.floats(0.1, 3), st.floats(-6, 6))
def test_a_power_multiplies_the_relative_error_in_any_units(power, digits):
    fit = lk.mle("exponential", lk.load("engine_failures")["hours"] * 10**digits)
    result = lk.estimate(fit, lambda p: p.rate**power, method="delta")
    assert result.se / result.estimate == approx(power / np.sqrt(10), rel=1e-6)


def test_the_mean_of_a_gamma_has_the_error_of_a_sample_mean():
    rain = lk.load("australia_rain_soi")["east_rain"]
    fit = lk.mle("gamma", rain)
    result = lk.estimate(fit, lambda p: p["shape"] / p["rate"], 0.9, "delta")
    assert result.se == approx(rain.mean() / np.sqrt(len(rain) * fit.params["shape"]))
