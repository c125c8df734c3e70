"""The tools of lower bounds: packings, codes and decoding."""

from ..kernel.expr import TWO, Expr, call
from ..kernel.primitives import log, sqrt
from .building import NATS, first_where, in_base, power_of
from .declare import (
    NONNEGATIVE,
    POSITIVE,
    Preconditions,
    above,
    at_least,
    formula,
    integer_from,
    positive_probability,
    probability,
)
from .information import binary_entropy
from .sources import LOWER_BOUNDS
from .tails import binomial_cdf

MAX_ITERATIONS = 10

_CODES = "MacWilliams and Sloane, The Theory of Error-Correcting Codes"
_PACKING = (
    "There are count databases, at most distance apart, whose answers lie in disjoint sets. "
    "eps is in nats; the source defines DP with 2^eps, which is base = 2."
)
_WORDS = (
    "A number of words, not rounded. The code has length n over q symbols, and its words differ in "
    "at least distance places."
)
_RATE = "In bits a symbol, for binary codes of relative distance delta, as the length grows."


@formula(
    f"{LOWER_BOUNDS}, the argument of Theorem 2.1",
    f"An upper bound, which randomized response attains. {_PACKING}",
    count=at_least(1),
    eps=NONNEGATIVE,
    distance=NONNEGATIVE,
    base=above(1),
)
def packing_bound(count: Expr, eps: Expr, distance: Expr, base: Expr = NATS) -> Expr:
    """The best probability with which an eps-DP mechanism answers right on each database."""
    return 1 / (1 + (count - 1) * power_of(base, -eps * distance))


@formula(
    f"{LOWER_BOUNDS}, Theorem 2.1",
    f"{_PACKING} With count = 2^s and base = 2 it is (s - 1)/eps.",
    count=at_least(2),
    eps=POSITIVE,
    base=above(1),
)
def packing_distance(count: Expr, eps: Expr, base: Expr = NATS) -> Expr:
    """A distance up to which packing_bound is at most 1/2."""
    return in_base(log(count / 2), base) / eps


def _ball_share(n: Expr, radius: Expr, q: Expr) -> Expr:
    return binomial_cdf(n, 1 - 1 / q, radius)


@formula(_CODES, "Exact. radius is any real number.", n=integer_from(0), q=integer_from(2))
def hamming_ball(n: Expr, radius: Expr, q: Expr = TWO) -> Expr:
    """How many words of length n over q symbols differ from one in at most radius places."""
    return q**n * _ball_share(n, radius, q)


@formula(_CODES, _WORDS, n=integer_from(1), distance=POSITIVE, q=integer_from(2))
def gilbert_varshamov(n: Expr, distance: Expr, q: Expr = TWO) -> Expr:
    """A lower bound on the size of the largest code: the greedy one has at least so many words."""
    return 1 / _ball_share(n, call("ceil", distance) - 1, q)


@formula(_CODES, _WORDS, n=integer_from(1), distance=POSITIVE, q=integer_from(2))
def sphere_packing(n: Expr, distance: Expr, q: Expr = TWO) -> Expr:
    """Hamming's upper bound on the size of a code."""
    return 1 / _ball_share(n, (call("ceil", distance) - 1) / 2, q)


def _up_to_half(name: str, x: Expr) -> Preconditions:
    return [(test, f"0 <= {name} <= 1/2") for test in (x >= 0, 2 * x <= 1)]


@formula(_CODES, _RATE, delta=_up_to_half)
def gilbert_varshamov_rate(delta: Expr) -> Expr:
    """A rate that codes attain: 1 - H(delta)."""
    return 1 - binary_entropy(delta, TWO)


@formula(_CODES, _RATE, delta=probability)
def sphere_packing_rate(delta: Expr) -> Expr:
    """A rate that codes cannot exceed: 1 - H(delta/2)."""
    return 1 - binary_entropy(delta / 2, TWO)


@formula(
    f"{LOWER_BOUNDS}, Definition 5.10",
    "Exact. Logarithms are to base 2.",
    lambda x, r: [(r <= MAX_ITERATIONS, f"r <= {MAX_ITERATIONS}")],
    x=POSITIVE,
    r=integer_from(1),
)
def iterated_log(x: Expr, r: Expr) -> Expr:
    """The map x -> max(log2(x), 1), applied r times."""
    iterates = [x]
    for _ in range(MAX_ITERATIONS):
        iterates.append(call("max", call("log2", iterates[-1]), 1))
    return first_where(lambda j: r <= j, iterates.__getitem__, 1, MAX_ITERATIONS)


@formula(
    f"{LOWER_BOUNDS}, proof of Theorem 5.3",
    "An upper bound, with the paper's constant. The k by d query matrix has least singular value "
    "sigma, and its range is a Euclidean section with constant delta. All but a fraction "
    "delta^2/8 of the answers are within alpha of the truth.",
    alpha=NONNEGATIVE,
    k=integer_from(1),
    d=integer_from(1),
    sigma=POSITIVE,
    delta=positive_probability,
)
def lp_decoding_error(alpha: Expr, k: Expr, d: Expr, sigma: Expr, delta: Expr) -> Expr:
    """A bound on the l1 error of a database that is decoded by linear programming."""
    return 8 * alpha * (1 - delta**2 / 8) * sqrt(k * d) / (delta * sigma)


FORMULAS = [
    packing_bound,
    packing_distance,
    hamming_ball,
    gilbert_varshamov,
    sphere_packing,
    gilbert_varshamov_rate,
    sphere_packing_rate,
    iterated_log,
    lp_decoding_error,
]
