"""Each bound holds for the quantity that it bounds, and has its textbook value."""

from itertools import product

import mpmath
import pytest
from formulas.oracles import matches, status, text

import exactdp as xd

COINS = {"n": "{1, 7, 40}", "p": "{1/10, 1/2}", "t": "{0, 1/2, 3, 12}"}
SQUARES = {"k": "{1, 8, 301}", "x": "{1/10, 2, 30}"}
UPPER_TAIL = "binomial_tail(n, p, n*p + t)"


@pytest.mark.parametrize(
    "small, large, over",
    [
        (UPPER_TAIL, "chernoff_upper_tail(n, p, n*p + t)", COINS),
        ("binomial_cdf(n, p, n*p - t)", "chernoff_lower_tail(n, p, n*p - t)", COINS),
        ("chernoff_upper_tail(n, p, n*p + t)", "hoeffding_bound(n, t)", COINS),
        (UPPER_TAIL, "chernoff_multiplicative(n*p, t/(n*p))", COINS),
        (UPPER_TAIL, "bennett_bound(n*p*(1 - p), t, 1 - p)", COINS),
        ("bennett_bound(n*p, t, 2)", "bernstein_bound(n*p, t, 2)", COINS),
        ("sign_sum_tail_weak(n, t)", "2*hoeffding_bound(n, t, 2)", COINS),
        ("chi2_tail(k, laurent_massart_upper(k, x))", "exp(-x)", SQUARES),
        ("chi2_cdf(k, laurent_massart_lower(k, x))", "exp(-x)", SQUARES),
        ("gilbert_varshamov(n, d)", "sphere_packing(n, d)", {"n": "{9, 30}", "d": "int [1, 9]"}),
        ("gilbert_varshamov_rate(d)", "sphere_packing_rate(d)", {"d": "grid(0, 1/2, 6)"}),
        ("2^(n*gilbert_varshamov_rate(1/9))", "gilbert_varshamov(n, n/9)", {"n": "int [1, 60]"}),
    ],
)
def test_the_bound_holds_and_is_not_idle(small, large, over):
    assert status(f"{small} <= {large}", **over) == "proved"
    assert status(f"{small} <= ({large})/5", **over) == "refuted"


@pytest.mark.parametrize(
    "expression, value",
    [
        ("chernoff_upper_tail(10, 1/3, 10)", "1/3^10"),
        ("chernoff_lower_tail(4, 1/2, 1)", "16/27"),
        ("chernoff_multiplicative(3, 1)", "(e/4)^3"),
        ("hoeffding_bound(8, 6, 3)", "1/e"),
        ("bennett_bound(8, 4, 2)", "e^2/16"),
        ("bernstein_bound(2, 6, 2)", "exp(-3)"),
        ("laurent_massart_upper(9, 4)", "29"),
        ("laurent_massart_lower(9, 4)", "-3"),
        ("montgomery_smith_upper(2)", "exp(-2)"),
        ("montgomery_smith_lower(3/2)", "1/24^3"),
        ("packing_distance(2^11, 1/2, 2)", "20"),
        ("packing_bound(5, 1/2, 2)", "e/(e + 4)"),  # randomized response on 5 values
        ("packing_bound(1024, 3, packing_distance(1024, 3))", "512/1535"),
        ("sphere_packing(7, 3)", "16"),  # Hamming's code
        ("sphere_packing(11, 5, 3)", "3^6"),  # the ternary Golay code
        ("sphere_packing(19, 19/9)", "2^19/20"),
        ("gilbert_varshamov(7, 3)", "128/29"),
        ("iterated_log(65536, 1) + 10*iterated_log(65536, 3)", "36"),
        ("iterated_log(1/2, 1) + iterated_log(65536, 10)", "2"),
        ("lp_decoding_error(3, 8, 2, 4, 1)", "21"),
    ],
)
def test_known_values(expression, value):
    assert status(f"{expression} == {value}") == "proved"


@pytest.mark.parametrize("q", [2, 3])
def test_hamming_balls_count_words(q):
    weights = [sum(map(bool, word)) for word in product(range(q), repeat=5)]
    for radius in (-1, 0, 1.5, 4, 9):
        assert xd.exact(text("hamming_ball", 5, radius, q)) == sum(w <= radius for w in weights)


def test_rates_are_in_bits():
    def rate():
        return 1 + (mpmath.log(mpmath.mpf(1) / 9, 2) + 8 * mpmath.log(mpmath.mpf(8) / 9, 2)) / 9

    assert matches("gilbert_varshamov_rate(1/9)", rate)
    assert matches("sphere_packing_rate(2/9)", rate)
