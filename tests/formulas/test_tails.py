"""Binomial, chi-square, Rademacher and Gaussian tails, against direct sums and integrals."""

from itertools import product

import mpmath
import pytest
import sympy
from formulas.oracles import matches, real, status, text
from hypothesis import given, settings
from hypothesis import strategies as st
from sympy import Rational

import exactdp as xd
from exactdp.kernel.errors import LimitError

CHANCE = st.integers(0, 6).map(lambda j: Rational(j, 6))
HALVES = st.integers(-3, 28).map(lambda j: Rational(j, 2))
WEIGHTS = st.lists(st.builds(Rational, st.integers(-6, 6), st.integers(1, 3)), max_size=7)


def binomial_mass(n, p, counts):
    return sum(sympy.binomial(n, j) * p**j * (1 - p) ** (n - j) for j in range(n + 1) if counts(j))


def share_of_signs(weights, counts):
    sums = [sum(map(lambda a, r: a * r, weights, signs))
            for signs in product((1, -1), repeat=len(weights))]  # fmt: skip
    return Rational(sum(bool(counts(abs(s))) for s in sums), len(sums))


@given(st.integers(0, 12), CHANCE, HALVES)
def test_binomial_tails_are_exact(n, p, k):
    assert xd.exact(text("binomial_tail", n, p, k)) == binomial_mass(n, p, lambda j: j >= k)
    assert xd.exact(text("binomial_cdf", n, p, k)) == binomial_mass(n, p, lambda j: j <= k)


@given(st.integers(0, 8), CHANCE, st.integers(1, 16).map(lambda j: Rational(j, 16)))
def test_the_quantile_is_the_least_count_that_reaches_the_level(n, p, level):
    least = next(k for k in range(n + 1) if binomial_mass(n, p, lambda j: j <= k) >= level)  # noqa: B023
    assert str(xd.evaluate(text("binomial_quantile", n, p, level))) == str(least)


@pytest.mark.parametrize("level", ["1e-300", "1/2", "1 - 1e-300"])
def test_quantiles_of_a_billion_trials(level):
    k = int(str(xd.evaluate(f"binomial_quantile(10^9, 1/3, {level})")))
    claim = f"binomial_cdf(10^9, 1/3, k - 1) < {level} <= binomial_cdf(10^9, 1/3, k)"
    assert status(claim, k=f"{{{k}}}") == "proved"
    assert status(claim, k=f"{{{k + 1}}}") == "refuted"


def test_ties_between_binomial_tails_are_decided():
    total = "binomial_tail(n, 1/3, n/3) + binomial_cdf(n, 1/3, n/3 - 1)"
    assert status(f"{total} == 1", n="{3, 300, 9000}") == "proved"
    assert status(f"{total} < 1", n="{9000}") == "refuted"
    assert status("binomial_tail(2*n + 1, 1/2, n + 1) == 1/2", n="{0, 10^12}") == "proved"


def test_tiny_tails():
    assert matches("binomial_cdf(10^9, 1/2, 1)", lambda: (10**9 + 1) / mpmath.mpf(2) ** 10**9)
    assert matches(
        "binomial_tail(1000, exp(-10^6), 2)", lambda: 499500 * mpmath.exp(-2 * 10**6), digits=100
    )
    assert matches("chi2_cdf(1000, 100)", lambda: mpmath.gammainc(500, 0, 50, regularized=True))
    assert matches(
        "chi2_cdf(10^6, 1000)", lambda: mpmath.gammainc(500000, 0, 500, regularized=True)
    )
    assert matches("chi2_tail(4, 1e12)", lambda: (1 + 5 * 10**11) * mpmath.exp(-5 * 10**11))


@pytest.mark.parametrize("k, x", [(1, "1/100"), (7, "3"), (2001, "1900"), (2001, "9000")])
def test_odd_degrees_to_hundreds_of_digits(k, x):
    def recurrence():
        half = real(x) / 2
        total, term = (
            mpmath.erfc(mpmath.sqrt(half)),
            mpmath.exp(-half) / mpmath.sqrt(mpmath.pi * half),
        )
        for j in range(1, k - 1, 2):
            term *= 2 * half / j
            total += term
        return total

    assert matches(text("chi2_tail", k, x), recurrence, digits=300)


def test_chi_square_left_of_zero():
    assert status("chi2_tail(3, x) == 1 + chi2_cdf(3, x) == 1", x="{-1, 0}") == "proved"
    assert status("chi2_tail(3, x) == 1", x="{1e-100}") == "refuted"


@pytest.mark.parametrize(
    "eps, sigma, shift", [("0", "1", "1"), ("1/2", "3", "2"), ("4", "1/3", "5")]
)
def test_gaussian_delta_is_the_excess_of_one_density(eps, sigma, shift):
    def excess():
        e, s, d = map(real, (eps, sigma, shift))
        return mpmath.quad(
            lambda y: mpmath.npdf(y, d, s) - mpmath.exp(e) * mpmath.npdf(y, 0, s),
            [e * s**2 / d + d / 2 + j * s for j in (0, 4, 8, 16, 40)],
        )

    assert matches(text("gaussian_delta", eps, sigma, shift), excess, digits=12)


@settings(max_examples=60)
@given(WEIGHTS, HALVES, st.booleans())
def test_rademacher_tails_against_every_pattern(weights, theta, weak):
    name = "rademacher_tail" + "_weak" * weak
    want = share_of_signs(weights, lambda size: size >= theta if weak else size > theta)
    assert xd.exact(text(name, weights, theta)) == want
    assert status(f"{text(name, weights, 'x')} == {want}", x=f"{{{theta}}}") == "proved"
    first = {f"a{i}": f"{{{a}}}" for i, a in enumerate(weights[:3])}
    symbolic = text(name, [*first, *weights[3:]], theta)
    assert status(f"{symbolic} == {want}", **first) == "proved"
    assert status(f"{symbolic} > {want}", **first) == "refuted"


@given(st.integers(0, 8), HALVES)
def test_sums_of_equal_signs(m, theta):
    ones = [1] * m
    assert xd.exact(text("sign_sum_tail", m, theta)) == share_of_signs(ones, lambda s: s > theta)
    weak = xd.exact(text("sign_sum_tail_weak", m, theta))
    assert weak == share_of_signs(ones, lambda s: s >= theta)


def test_irrational_weights_and_their_ties():
    weights = "[sqrt(2), -sqrt(2), sqrt(8), 0]"  # the sums are sqrt(2) times those of 1, 1, 2
    assert xd.exact(f"rademacher_tail({weights}, 0)") == Rational(3, 4)
    assert xd.exact(f"rademacher_tail({weights}, sqrt(8))") == Rational(1, 4)
    assert xd.exact(f"rademacher_tail_weak({weights}, sqrt(8))") == Rational(3, 4)
    assert xd.exact("rademacher_tail([1, 1, 1], log(8)/log(2))") == 0


@settings(max_examples=30)
@given(WEIGHTS, HALVES)
def test_a_shared_factor_and_sparse_sums(weights, theta):
    want = share_of_signs(weights, lambda size: size > theta)
    scaled = text("rademacher_tail", [f"({a})/sqrt(7)" for a in weights], f"{theta}/sqrt(7)")
    assert xd.exact(scaled) == want
    symbolic = text("rademacher_tail", [f"c*({a})" for a in weights], theta)
    assert (
        status(f"{symbolic} == cases(c == 0, {int(bool(theta < 0))}, {want})", c="{-1, 0}")
        == "proved"
    )
    sparse = [a + Rational(1, 10**9 + j) for j, a in enumerate(weights)]
    assert xd.exact(text("rademacher_tail", sparse, theta)) == share_of_signs(
        sparse, lambda size: size > theta
    )


def test_many_weights():
    # Powers of 2 give each odd sum once.
    powers = [2**j for j in range(30)]
    assert xd.exact(text("rademacher_tail", powers, 1000)) == 1 - Rational(1000, 2**30)
    equal = xd.exact(text("rademacher_tail", ["3/7"] * 1001, "sqrt(200)"))
    assert equal == xd.exact("sign_sum_tail(1001, sqrt(200)*7/3)")


@pytest.mark.parametrize(
    "weights, theta",
    [
        ([3**j + 10**40 for j in range(60)], 1),
        ([f"a{j}" for j in range(15)], 1),
        ([3**j for j in range(16)], "x"),
    ],
    ids=["sums", "patterns", "steps"],
)
def test_too_many_weights_are_refused(weights, theta):
    with pytest.raises(LimitError, match="weights"):
        xd.exact(text("rademacher_tail", weights, theta))
