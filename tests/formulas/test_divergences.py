"""Entropy and divergences, against SciPy and against their definitions by events."""

import math
from itertools import compress, product

import pytest
import scipy.stats
from formulas.oracles import status, text
from hypothesis import given, settings
from hypothesis import strategies as st
from sympy import Rational

import exactdp as xd


def distributions(length, least=0):
    counts = st.lists(st.integers(least, 5), min_size=length, max_size=length).filter(any)
    return counts.map(lambda c: [Rational(x, sum(c)) for x in c])


def near(expression, want):
    return float(xd.evaluate(expression)) == pytest.approx(want, abs=1e-12)


def floats(p):
    return [float(x) for x in p]


@settings(max_examples=40)
@given(distributions(4), distributions(4, least=1))
def test_entropy_and_kl_match_scipy(p, q):
    assert near(text("entropy", p), scipy.stats.entropy(floats(p)))
    assert near(text("entropy", p, 2), scipy.stats.entropy(floats(p), base=2))
    assert near(text("kl_divergence", p, q, 2), scipy.stats.entropy(floats(p), floats(q), base=2))
    coins = [floats([x, 1 - x]) for x in (p[0], q[0])]
    assert near(text("binary_entropy", p[0]), scipy.stats.entropy(coins[0]))
    assert near(text("binary_kl", p[0], q[0]), scipy.stats.entropy(*coins))


@settings(max_examples=30)
@given(distributions(6), st.sampled_from([1, 2, 3, 6]))
def test_mutual_information_is_a_difference_of_entropies(joint, columns):
    rows = [sum(joint[i : i + columns]) for i in range(0, 6, columns)]
    sums = [sum(joint[j::columns]) for j in range(columns)]
    row, column, both = (scipy.stats.entropy(floats(p), base=2) for p in (rows, sums, joint))
    assert near(text("mutual_information", joint, columns, 2), row + column - both)


@settings(max_examples=40)
@given(distributions(4), distributions(4), st.integers(-1, 2))
def test_distances_are_the_worst_over_events(p, q, eps):
    events = [[sum(compress(x, e)) for x in (p, q)] for e in product((0, 1), repeat=4)]
    assert xd.exact(text("total_variation", p, q)) == max(a - b for a, b in events)
    worst = max(a - Rational(2) ** eps * b for a, b in events)
    assert xd.exact(text("hockey_stick", p, q, eps, 2)) == worst
    assert xd.exact(text("hockey_stick", p, q, f"{eps}*log(2)")) == worst


@settings(max_examples=30)
@given(distributions(3), distributions(3, least=1), st.sampled_from([0, 0.5, 2, 7.5]))
def test_renyi_divergence(p, q, alpha):
    ratios = [(a / b, a) for a, b in zip(floats(p), floats(q), strict=True) if a]
    moment = sum(mass * ratio ** (alpha - 1) for ratio, mass in ratios)
    assert near(text("renyi_divergence", p, q, alpha), math.log(moment) / (alpha - 1))
    assert near(text("max_divergence", p, q, 2), math.log2(max(ratios)[0]))


def test_orders_one_and_infinity_are_the_limits():
    pair = "[1/2, 1/2, 0, 0], [1/4, 1/8, 5/8, 0]"
    gap = f"abs(renyi_divergence({pair}, a) - kl_divergence({pair}))"
    assert status(f"{gap} < 1e-20", a="{1 - 1e-20, 1, 1 + 1e-20}") == "proved"
    assert status(f"{gap} < 1e-20", a="{1 + 1e-18}") == "refuted"
    assert near(f"renyi_divergence({pair}, 1e20) - max_divergence({pair})", 0)


def test_an_infinite_divergence_is_undefined():
    claim = "renyi_divergence([1/2, 1/2], [1, 0], a) > 0"
    assert status(claim, a="{1/2, 0.999}") == "proved"
    assert status(claim, a="{1}") == status(claim, a="{2}") == "undefined"
    with pytest.raises(xd.ExactDPError, match="infinite"):
        xd.evaluate("renyi_divergence([0, 1], [1, 0], 1/2)")


def test_pinsker_with_symbolic_entries():
    pair, over = "[p, 1 - p], [q, 1 - q]", {"p": "grid(0, 1, 5)", "q": "{1/4, 1/2}"}
    claim = f"*total_variation({pair})^2 <= kl_divergence({pair})"
    assert status(f"2{claim}", **over) == "proved"
    assert status(f"2.1{claim}", **over) == "refuted"


def test_a_long_distribution():
    assert xd.exact(text("entropy", ["1/1024"] * 1024, 2)) == 10
