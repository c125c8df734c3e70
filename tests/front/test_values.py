import decimal
import math
import random
from contextlib import suppress

import mpmath
import pytest
import second_opinion as opinion
from flint import fmpq
from hypothesis import given
from hypothesis import strategies as st

import exactdp as xd

MODES = {
    "nearest": decimal.ROUND_HALF_EVEN,
    "up": decimal.ROUND_CEILING,
    "down": decimal.ROUND_FLOOR,
}


@given(
    st.integers(-(10**7), 10**7),
    st.sampled_from([1, 3, 7, 8, 1000, 10**9]),
    st.integers(1, 9),
    st.sampled_from(list(MODES)),
)
def test_rationals_round_as_the_decimal_module_does(top, bottom, digits, rounding):
    expected = decimal.Context(digits, MODES[rounding]).divide(top, bottom)
    value = xd.evaluate(f"{top}/{bottom}", digits=digits, rounding=rounding)
    assert decimal.Decimal(str(value)) == expected


def test_random_expressions_agree_with_mpmath():
    compared = 0
    for seed in range(400):
        tree = opinion.random_tree(random.Random(seed), "x", 6)
        with mpmath.workdps(opinion.DIGITS), suppress(opinion.NoOpinion):
            try:
                true = opinion.value(tree, {"x": fmpq(5, 7)})
            except opinion.NoValue:
                with pytest.raises(xd.ExactDPError):
                    xd.evaluate(tree, {"x": "5/7"})
                continue
            value = xd.evaluate(tree, {"x": "5/7"}, digits=40)
            low, high = map(mpmath.mpf, value.bounds)
            assert low - 1e-100 <= true <= high + 1e-100
            assert abs(mpmath.mpf(str(value)) - true) <= abs(true) * 5.01e-40 + 1e-100
            compared += 1
    assert compared > 200


@pytest.mark.parametrize(
    ("text", "digits", "printed"),
    [
        ("sqrt(2)^2 - 2", 9, "0"),
        ("sqrt(3 + 2*sqrt(2)) - 1 - sqrt(2)", 3, "0"),
        ("sqrt(3 - 2*sqrt(2)) - 1 + sqrt(2)", 3, "0.828"),
        ("exp(1e-100000) - 1", 3, "1.00e-100000"),
        ("sqrt(2)^2/16", 2, "0.12"),
        ("3*log(8)/log(2)/24", 2, "0.38"),
        ("floor(log(1000)/log(10))", 3, "3.00"),
        ("floor(erf(30))", 3, "0"),
        ("ceil(exp(exp(-300)))", 3, "2.00"),
        ("log(1 + exp(-10^6))*exp(10^6)", 3, "1.00"),
        ("(1 - Phi(10^5))/Phi(-10^5)", 3, "1.00"),
        ("3e-217147240959/7", 3, "4.29e-217147240960"),
        ("9^9^9", 4, "4.281e369693099"),
        ("0.9996", 3, "1.00"),
        ("(-2)^3 + 0^0 + binomial(3, 5) + binomial(-2, 3)", 5, "-11"),
    ],
)
def test_hidden_ties_zeros_and_jumps(text, digits, printed):
    assert str(xd.evaluate(text, digits=digits)) == printed


def test_a_zero_that_the_algebra_misses_is_admitted_with_bounds():
    with pytest.raises(xd.ExactDPError, match="lies between"):
        xd.evaluate("atan(1/2) + atan(1/3) - pi/4")


@pytest.mark.parametrize(
    "text", ["tan(pi/2)", "0*sqrt(-1)", "(-8)^(1/3)", "0^-1", "max(1, log(0))"]
)
def test_no_value_is_an_error(text):
    with pytest.raises(xd.ExactDPError, match="no real value"):
        xd.evaluate(text)


@given(st.integers(-(10**20), 10**20), st.integers(1, 10**20), st.sampled_from([0, 0, 320, -280]))
def test_floats_are_correctly_rounded(top, bottom, shift):
    top, bottom = (top, bottom * 10**shift) if shift >= 0 else (top * 10**-shift, bottom)
    value = xd.evaluate(f"{top}/{bottom}")
    assert float(value) == top / bottom
    below, above = value.to_float("down"), value.to_float("up")
    assert fmpq(*below.as_integer_ratio()) <= fmpq(top, bottom) <= fmpq(*above.as_integer_ratio())
    assert above in (below, math.nextafter(below, math.inf))


def test_floats_beyond_the_range_stay_on_the_safe_side():
    assert xd.evaluate("exp(-10^9)").to_float("up") == 5e-324
    assert xd.evaluate("exp(10^9)").to_float("down") == 1.7976931348623157e308
    assert float(xd.evaluate("exp(10^9)")) == math.inf


def test_a_value_converts_to_mpmath_at_full_precision():
    converted = xd.evaluate("pi", digits=60).to_mpmath()
    with mpmath.workdps(80):
        assert abs(converted - mpmath.pi) < mpmath.mpf(10) ** -60


@pytest.mark.parametrize(
    ("claim", "shown"),
    [
        ("100 <= 1", "left 100, right 1"),
        ("pi <= 3.14159", "left 3.14159265358..., right 3.14159"),
        ("1 + exp(-500) <= 1", "left 1.00000..., right 1 (left - right is 7.12457...e-218)"),
    ],
)
def test_a_refutation_shows_enough_digits_to_tell_the_sides_apart(claim, shown):
    assert str(xd.check(claim)).endswith(shown)


def test_nested_powers_do_not_exhaust_the_algebra():
    tower = "(((pi^2000)^2000)^2000 - 1)/(pi - 1)"
    with pytest.raises(xd.ExactDPError, match="neither"):
        xd.evaluate(f"{tower} - {tower}")


def test_a_value_compares_exactly():
    assert xd.evaluate("sqrt(2)^2/4") == 0.5
    assert xd.evaluate("1/10") < 0.1  # the float lies above a tenth
    assert 1 < xd.evaluate("1 + exp(-500)", digits=3) <= xd.evaluate("1 + exp(-499)") < math.inf
    assert str(xd.evaluate("x", {"x": decimal.Decimal("-1.5E-3")})) == "-0.0015"


def test_a_side_that_is_slow_to_evaluate_is_shown_as_written(monkeypatch):
    verdict = xd.check("sum(1/i, i, 1, 50) <= 1")
    assert "left 4.49920..." in str(verdict)
    monkeypatch.setattr("exactdp.report.value._PREVIEW_STEPS", 10)
    assert "left sum(1/i, i, 1, 50)" in str(verdict)
