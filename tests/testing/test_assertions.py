import math

import mpmath
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import exactdp as xd
from exactdp import testing
from exactdp.testing import assert_close, assert_lower_bound, assert_upper_bound

ULP = 2.0**-52


def test_only_the_verdict_asked_for_passes():
    over = {"x": "{0, 1, 2}"}
    assert testing.assert_proved("x <= 2", over).status == "proved"
    assert testing.assert_refuted("x < 2", over).witness == {"x": 2}
    testing.assert_proved("x < 2", over, assume=["x != 2"])
    with pytest.raises(AssertionError, match=r"(?s)expected proved.*refuted.*x = 2"):
        testing.assert_proved("x < 2", over)
    with pytest.raises(AssertionError, match="expected refuted"):
        testing.assert_refuted("x <= 2", over)


@pytest.mark.parametrize("assertion", [testing.assert_proved, testing.assert_refuted])
def test_unknown_and_undefined_fail(assertion):
    with pytest.raises(AssertionError, match="undefined"):
        assertion("log(x) < 5", {"x": "{0, 1}"})
    with pytest.raises(AssertionError, match="unknown"):
        assertion("erfinv(erf(x)) == x", {"x": "[0, 1]"}, timeout=1e-9)


def test_a_float_means_its_binary_value_as_a_result_an_input_and_a_reference():
    assert_upper_bound(0.1, "1/10")
    with pytest.raises(AssertionError, match="too high"):
        assert_lower_bound(0.1, "1/10")
    assert_close(1 / 3, "x", {"x": 1 / 3}, ulps=0)
    assert_close(0.1, 0.1, ulps=0)
    with pytest.raises(AssertionError):
        assert_close(0.1, "x", {"x": "0.1"}, ulps=0)


@given(st.floats(-700, 700).filter(lambda x: abs(x) > 1e-30))
def test_neighbouring_floats_against_mpmath(x):
    with mpmath.workdps(80):
        true = mpmath.exp(x)
        below = float(true) if float(true) < true else math.nextafter(float(true), 0)
    above = math.nextafter(below, math.inf)
    assert_lower_bound(below, "exp(x)", {"x": x})
    assert_upper_bound(above, "exp(x)", {"x": x})
    assert_close(float(true), "exp(x)", {"x": x}, ulps=0.5)
    for assertion, value in ((assert_upper_bound, below), (assert_lower_bound, above)):
        with pytest.raises(AssertionError):
            assertion(value, "exp(x)", {"x": x})
    with pytest.raises(AssertionError):
        assert_close(math.nextafter(above, math.inf), "exp(x)", {"x": x}, ulps=1)


@pytest.mark.parametrize(
    ("value", "exact", "tolerance", "limit"),
    [
        (1 + 3 * ULP, "1", "ulps", 3),
        (1 - ULP, "log(3)/log(3)", "ulps", 1),
        (1 + ULP, "1 - 2^-200", "ulps", "2 + 2^-147"),
        (1 + ULP, "1 + exp(-300)", "ulps", "1 - 2^52*exp(-300)"),
        (-2 - 4 * ULP, "-2", "ulps", 2),
        (3 * 5e-324, "0", "ulps", 3),
        (np.float32(1 + 2.0**-22), "1", "ulps", 2),
        (1.5, "2", "rel", 0.25),
        (0.0, "exp(-1e9)", "rel", 1),
        (11, "10", "rel", "1/10"),
    ],
)
def test_a_tolerance_is_met_exactly_at_its_limit(value, exact, tolerance, limit):
    assert_close(value, exact, **{tolerance: limit})
    with pytest.raises(AssertionError, match="is not within"):
        assert_close(value, exact, **{tolerance: f"{limit} - 1e-200"})


def test_underflow_is_close_in_ulps_but_no_upper_bound():
    assert_close(0.0, "Phi(-1e6)", ulps=1, rel=1e-9)
    with pytest.raises(AssertionError, match="too low"):
        assert_upper_bound(0.0, "Phi(-1e6)")
    assert_upper_bound(1.0, "Phi(1e6)")


def test_a_side_that_cannot_be_told_fails_both_ways():
    tie = "erfinv(erf(1/2))"
    for assertion in (assert_upper_bound, assert_lower_bound):
        with pytest.raises(AssertionError, match="cannot be shown"):
            assertion(0.5, tie)
    assert_close(0.5, tie, ulps=1)


@pytest.mark.parametrize("value", [math.nan, math.inf, -math.inf, np.float32("nan")])
def test_nan_and_infinities_always_fail(value):
    for assertion in (assert_upper_bound, assert_lower_bound):
        with pytest.raises(AssertionError, match="not a real number"):
            assertion(value, "1")
    with pytest.raises(AssertionError, match="not a real number"):
        assert_close(value, "1", rel=1e300)


def test_arrays_of_one_number_and_symbols_are_taken():
    eps = xd.symbols("eps")
    assert_close(np.array([6.0]), 2 * eps, {"epsilon": np.array(3.0), "unused": 1}, ulps=0)
    assert_close(np.int64(6), 2 * eps, {eps: np.float32(3)}, ulps=0)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: assert_upper_bound("exp(1)", 2.8), "before the exact expression"),
        (lambda: assert_upper_bound(True, "1"), "bool"),
        (lambda: assert_upper_bound(np.ones(2), "1"), "one float"),
        (lambda: assert_upper_bound(1.0, "x"), "x has no value"),
        (lambda: assert_upper_bound(1.0, "x", {"x": math.nan}), "must be finite"),
        (lambda: assert_upper_bound(math.nan, "log(x)", {"x": 0.0}), "no real value at x = 0.0"),
        (lambda: assert_close(1.0, "1"), "give a tolerance"),
        (lambda: assert_close(1.0, "1", rel=-1), "0 or more"),
        (lambda: assert_close(1.0, "1", ulps=math.inf), "finite"),
    ],
)
def test_bad_input_is_an_error_and_not_a_failure(call, words):
    with pytest.raises(xd.ExactDPError, match=words):
        call()


def test_a_point_that_takes_too_long_is_named(monkeypatch):
    monkeypatch.setattr("exactdp.testing.accuracy.SECONDS_A_POINT", -1)
    with pytest.raises(xd.ExactDPError, match="limit of -1 s at x = 2"):
        assert_upper_bound(8.0, "exp(x)", {"x": 2})
