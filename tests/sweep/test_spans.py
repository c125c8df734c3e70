"""Float intervals hold the true value and are tight. mpmath is the oracle."""

import math
from operator import add, mul, sub

import mpmath as mp
import numpy as np
import pytest
from flint import arb, fmpq
from hypothesis import given, settings
from hypothesis import strategies as st

from exactdp.sweep import elementary
from exactdp.sweep.elementary import FUNCTIONS
from exactdp.sweep.spans import Span, around, exactly, hardware_is_standard

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")
U = 2.0**-53


def within(function, most=1e4):
    """Far beyond the range of floats a function has long passed its last float, or its limit."""
    return lambda x: function(max(min(x, most), -most))


def real(value):
    return None if isinstance(value, mp.mpc) or not mp.isfinite(value) else value


def power(x, y):
    if x == 0:
        return None if y < 0 else mp.mpf(y == 0)
    if x < 0 and y != mp.floor(y):
        return None
    sign = -1 if x < 0 and y % 2 else 1
    size = y * mp.log(abs(x))
    return sign * (abs(x) ** y if abs(size) < 1e4 else within(mp.exp)(size))


# The oracle, and the greatest relative width at a point, in units of 2**-53.
UNARY = {
    "sqrt": (lambda x: real(mp.sqrt(x)), 8),
    "exp": (within(mp.exp), 36),
    "log": (lambda x: real(mp.log(x)), 132),
    "log1p": (lambda x: real(mp.log1p(x)), 132),
    "expm1": (within(mp.expm1), 132),
    "sinh": (within(mp.sinh), 160),
    "cosh": (within(mp.cosh), 60),
    "tanh": (within(mp.tanh), 400),
    "erf": (within(mp.erf, 100), 160),
    "erfc": (within(mp.erfc, 100), 70),
    "Phi": (within(mp.ncdf, 100), 20_000),  # its argument is rounded, at a cost of x**2
    "abs": (abs, 0),
    "floor": (mp.floor, 0),
    "ceil": (mp.ceil, 0),
}
BINARY = {
    "add": (add, add, 8),
    "sub": (sub, sub, 8),
    "mul": (mul, mul, 8),
    "div": (FUNCTIONS["div"], lambda x, y: x / y if y else None, 16),
    "min": (FUNCTIONS["min"], min, 0),
    "max": (FUNCTIONS["max"], max, 0),
    "pow": (FUNCTIONS["pow"], power, 110_000),  # the exponent of exp may be near 700
}
EDGES = [0.0, 5e-324, 2.0**-1022, 2.0**-53, 2.0**-9, 0.5, 0.707, 1.0, 1.414, 2.0, 26.0, 50.0,
         708.0, 709.0, 709.78, 745.0, 2.0**53, 1.7976931348623157e308]  # fmt: skip
NEAR_EDGES = [
    sign * x
    for edge in EDGES
    for x in (edge, math.nextafter(edge, 0), math.nextafter(edge, 1.79e308))
    for sign in (1, -1)
]
floats = st.one_of(
    st.floats(allow_nan=False, allow_infinity=False),
    st.floats(-3, 3),
    st.floats(-800, 800),
    st.sampled_from(NEAR_EDGES),
)
triples = st.lists(floats, min_size=3, max_size=3).map(sorted)


def span(lo, hi=None, whole=False):
    return Span(
        np.array(lo, float, ndmin=1), np.array(lo if hi is None else hi, float, ndmin=1), whole
    )


def assert_holds(found, oracle, *args, width=None):
    """Each element encloses the oracle's value, and says nothing where there is none."""
    with mp.workprec(200):
        for lo, hi, *point in zip(
            *(np.ravel(x).tolist() for x in (found.lo, found.hi, *args)), strict=True
        ):
            value = oracle(*map(mp.mpf, point))
            if not (math.isnan(lo) or math.isnan(hi)):
                assert value is not None and lo <= value <= hi, point
            usual = all(abs(x) < 1e300 for x in point)
            if width is not None and usual and value is not None and 1e-290 < abs(value) < 1e290:
                assert hi - lo <= width * U * abs(value), point


@pytest.mark.parametrize("name", UNARY)
def test_points_are_enclosed_tightly(name):
    rng = np.random.default_rng(1)
    signs = rng.choice([-1, 1], 200)
    xs = np.concatenate([
        NEAR_EDGES, rng.uniform(-2, 2, 200), rng.uniform(-40, 40, 100), rng.uniform(-750, 750, 50),
        signs * 10 ** rng.uniform(-320, 308, 200),
        signs + 10 ** rng.uniform(-16, -1, 200) * signs[::-1],
    ])  # fmt: skip
    oracle, width = UNARY[name]
    assert_holds(FUNCTIONS[name](span(xs)), oracle, xs, width=width)


@pytest.mark.parametrize("name", UNARY)
@settings(max_examples=60)
@given(ends=triples, share=st.sampled_from([1, 1e-6, 1e-10, 1e-14]))
def test_intervals_hold_their_images(name, ends, share):
    lo, inside, hi = ends
    if share < 1:
        hi = min(hi, lo + abs(lo) * share)
    found = FUNCTIONS[name](span(lo, hi))
    for x in (lo, min(inside, hi), hi):
        assert_holds(found, UNARY[name][0], x)


@pytest.mark.parametrize("name", BINARY)
@settings(max_examples=100)
@given(left=triples, right=triples)
def test_arithmetic(name, left, right):
    ours, oracle, width = BINARY[name]
    found = ours(span(left[0], left[2]), span(right[0], right[2]))
    for x in left + [0.0] * (left[0] < 0 < left[2]):
        for y in right + [0.0] * (right[0] < 0 < right[2]):
            assert_holds(found, oracle, x, y)
    x, y = left[1], right[1]
    tight = name != "pow" or x > 1e-300
    assert_holds(
        ours(span(x), span(y)), oracle, x, y, width=width if tight and abs(y) > 1e-300 else None
    )


@given(base=triples, exponents=st.lists(st.integers(-9, 9), min_size=2, max_size=2).map(sorted))
def test_integer_powers_allow_any_base(base, exponents):
    first, last = exponents
    x = span(base[0], base[2])
    varying = elementary.power(x, span(first, last, whole=True))
    for n in range(first, last + 1):
        for found in (
            varying,
            elementary.power(x, exactly(n)),
            elementary.power(x, span(n, n, True)),
        ):
            for value in base + [0.0] * (base[0] < 0 < base[2]):
                assert_holds(found, power, value, n)


@pytest.mark.parametrize(
    ("approximation", "oracle", "xs", "bound"),
    [
        (elementary._exp, mp.exp, np.linspace(-708, 709, 3001) * (1 - 1e-7), 7.1),
        (elementary._log, mp.log, np.linspace(0.3, 3, 3000), 17),
        (elementary._log1p, mp.log1p, np.geomspace(1e-18, 1e18, 2000), 40),
        (elementary._erfc, mp.erfc, np.linspace(0, 26, 1400), 16),
    ],
    ids=["exp", "log", "log1p", "erfc"],
)
def test_errors_stay_below_their_proven_bounds(approximation, oracle, xs, bound):
    with mp.workprec(100):
        pairs = zip(approximation(xs).tolist(), xs.tolist(), strict=True)
        assert max(abs(ours / oracle(x) - 1) for ours, x in pairs) < bound * U


@pytest.mark.parametrize("broken", [span(math.nan, 2), span(1, math.nan)], ids=["lo", "hi"])
def test_no_operation_forgets_a_nan(broken):
    results = [FUNCTIONS[name](broken) for name in UNARY] + [broken**n for n in range(-3, 4)]
    for other in (exactly(0), exactly(1), span(0), span(1, 2), span(-2, -1), span(-1, 1, True)):
        for ours, _, _ in BINARY.values():
            results += [ours(broken, other), ours(other, broken)]
    assert not any(result.defined.any() for result in results)


def test_overflow_is_never_a_bound():
    huge = span(1e300) * span(1e300)
    assert not huge.defined.any()
    grown = elementary.exp(span(800))
    assert grown.lo > 1e300 and grown.hi == math.inf
    assert ((grown - grown).lo, (grown - grown).hi) == (-math.inf, math.inf)


def test_integers_and_zero_stay_exact():
    n = span(7, whole=True)
    odd = n * n * exactly(2) + exactly(1)
    assert odd.lo == odd.hi == 99
    assert (exactly(0) * span(-3.3, 1e300)).constant() == 0
    beyond = span(2.0**53, whole=True) + exactly(1)
    assert int(beyond.lo[0]) <= 2**53 + 1 <= int(beyond.hi[0])


@pytest.mark.parametrize("exponent", [-400, -320, -1, 0, 300, 400])
def test_exact_numbers_round_outwards(exponent):
    found = around(fmpq(10) ** exponent / 3)
    with mp.workprec(200):
        assert float(found.lo) < mp.mpf(10) ** exponent / 3 < float(found.hi)


def test_balls_with_huge_exponents_convert():
    assert (around(arb(10**12).exp()).hi, around(arb(-(10**12)).exp()).lo) == (math.inf, 0)


def test_this_machine_rounds_as_the_proofs_assume():
    assert hardware_is_standard()


def test_a_base_from_zero_to_just_below_one():
    below = math.nextafter(1, 0)
    assert_holds(elementary.power(span(0, below), span(2.0**62)), power, below, 2.0**62)
