"""The K-functional, against its definition."""

from itertools import product

import mpmath
import pytest
from formulas.oracles import matches, real, status, text
from hypothesis import given, settings
from hypothesis import strategies as st
from sympy import Rational

import exactdp as xd
from exactdp.kernel.errors import LimitError

VECTORS = st.lists(st.builds(Rational, st.integers(-9, 9), st.integers(1, 2)), max_size=6)
SCALES = st.integers(1, 12).map(lambda j: Rational(j, 4))


def number(expression):
    return float(xd.evaluate(expression))


@settings(max_examples=50)
@given(VECTORS, SCALES)
def test_the_split_attains_it_and_the_dual_confirms_it(y, t):
    value, level = number(text("k_functional", y, t)), number(text("k_threshold", y, t))
    z = [number(text("k_split", y, t, i + 1)) for i in range(len(y))]
    cost = sum(abs(a - b) for a, b in zip(y, z, strict=True)) + t * mpmath.norm(z)
    assert float(cost) == pytest.approx(value, abs=1e-12)
    # Any u with max norm <= 1 and l2 norm <= t gives the lower bound y.u.
    u = [b / level if level else mpmath.sign(a) for a, b in zip(y, z, strict=True)]
    assert all(abs(x) <= 1 + 1e-12 for x in u) and mpmath.norm(u) <= float(t) + 1e-12
    assert float(mpmath.fdot(map(float, y), u)) == pytest.approx(value, abs=1e-12)


@settings(max_examples=40)
@given(VECTORS, SCALES, st.sampled_from(["k_functional", "holmstedt", "k_threshold"]))
def test_symbols_give_what_constants_give(y, t, name):
    first = {f"a{i}": f"{{{a}}}" for i, a in enumerate(y[:3])}
    gap = f"abs({text(name, [*first, *y[3:]], 't')} - {text(name, y, t)})"
    assert status(f"{gap} < 1e-20", t=f"{{{t}}}", **first) == "proved"
    assert status(f"{gap} > 1e-20", t=f"{{{t}}}", **first) == "refuted"
    assert status(f"{text(name, y, 't')} == {text(name, y, t)}", t=f"{{{t}}}") == "proved"


def test_irrational_entries():
    assert matches(
        "k_functional([1/e, -10*pi, sqrt(2), -sqrt(8)/2], 3/2)",
        lambda: 10 * mpmath.pi + mpmath.sqrt(real("5/4") * (4 + mpmath.exp(-2))),
    )


def test_a_long_vector():
    y = [f"1/{i}" for i in range(1, 501)]
    claim = f"{text('holmstedt', y, 't')}/sqrt(2) <= {text('k_functional', y, 't')}"
    assert status(claim, t="grid(0, 30, 7)") == "proved"


def test_holmstedt_is_sharp_on_both_sides():
    over = {"a": "{-2, 0, 1}", "b": "{1, 3}", "t": "grid(0, 2, 9)"}
    k, g = "k_functional([a, b, 0], t)", "holmstedt([a, b, 0], t)"
    assert status(f"{g}/sqrt(2) <= {k} <= {g}", **over) == "proved"
    assert status(f"{g}/1.414 <= {k}", **over) == "refuted"
    assert status(f"{k} <= 0.999*{g}", **over) == "refuted"


@settings(max_examples=40)
@given(VECTORS.filter(any), SCALES)
def test_montgomery_smith_bounds_hold_for_the_true_tail(y, t):
    k = number(text("k_functional", y, t))
    sums = [mpmath.fdot(map(float, y), signs) for signs in product((1, -1), repeat=len(y))]
    assert sum(s > k + 1e-9 for s in sums) / len(sums) <= number(f"montgomery_smith_upper({t})")
    assert sum(s > k / 2 + 1e-9 for s in sums) / len(sums) >= number(f"montgomery_smith_lower({t})")


def test_too_many_symbols_are_refused():
    with pytest.raises(LimitError, match="symbolic"):
        xd.exact(text("k_functional", [f"a{i}" for i in range(11)], 2))
