"""Exact tails of sums of fair signs."""

from bisect import bisect_left, bisect_right
from collections import Counter
from functools import reduce
from itertools import accumulate
from math import prod

from flint import fmpq, fmpz, fmpz_poly

from ..kernel.errors import LimitError
from ..kernel.expr import HALF, ONE, ZERO, Expr, call, node, num
from ..kernel.limits import spend
from ..kernel.ring import total
from .building import choose, decided, first_where, rational_value, times
from .declare import formula, integer_from, vector
from .sources import RADEMACHER
from .tails import binomial_tail

MAX_TABLE_BITS = 1 << 28
MAX_SPARSE_STEPS = 1 << 19
MAX_STEPS_IN_THETA = 20_000
MAX_PATTERNS = 1 << 12

_WEIGHTS = (
    "Exact. theta is any real number. Rational weights are counted by dynamic programming: any 36 "
    "of them, and thousands if they are small multiples of one unit. Irrational and symbolic "
    f"weights are enumerated, up to {MAX_PATTERNS} patterns: 12 different weights, or more that "
    f"repeat. For a symbolic theta the sum may take up to {MAX_STEPS_IN_THETA} sizes."
)
_TOO_MANY = "use fewer or coarser weights, or sign_sum_tail for equal ones"


def _product(factors: list[fmpz_poly]) -> fmpz_poly:
    spend()
    if len(factors) < 2:
        return factors[0] if factors else fmpz_poly([1])
    return _product(factors[::2]) * _product(factors[1::2])


def _sums(weights: list[int]) -> dict[int, int]:
    """How many subsets of the positive weights have each sum."""
    if sum(weights) < min(MAX_TABLE_BITS // (len(weights) + 256), 1 << len(weights)):
        powers = [(fmpz_poly([1, 1]) ** m).inflate(w) for w, m in Counter(weights).items()]
        return {s: int(ways) for s, ways in enumerate(_product(powers).coeffs()) if ways}
    ways, steps = {0: 1}, 0
    for weight in weights:
        steps += len(ways) * (1 + (len(weights) + weights[-1].bit_length()) // 256)
        if steps > MAX_SPARSE_STEPS:
            raise LimitError(f"the weights have too many different sums to count; {_TOO_MANY}")
        spend(1 + len(ways) // 16)
        for reached, number in list(ways.items()):
            ways[reached + weight] = ways.get(reached + weight, 0) + number
    return ways


def _in_units(weights: list[fmpq]) -> tuple[fmpq, list[int]]:
    unit = reduce(fmpq.gcd, weights) if weights else fmpq(1)
    return unit, sorted(int((weight / unit).p) for weight in weights)


def _signed_sums(weights: list[fmpq]) -> dict[fmpq, int]:
    """How many patterns of signs give each sum."""
    unit, multiples = _in_units(weights)
    span = sum(multiples)
    return {unit * (2 * s - span): ways for s, ways in _sums(multiples).items()}


def _constant_tail(weights: list[fmpq], theta: Expr, relation: str) -> Expr | None:
    """For theta that 0 does not pass. Counts each half of the weights, and joins the two."""
    unit, multiples = _in_units(weights)
    span = sum(multiples)
    if decided(node(relation, num(unit * span), theta)) is False:
        return ZERO
    middle = (theta / unit + span) / 2
    least = rational_value(call("floor", middle) + 1 if relation == ">" else call("ceil", middle))
    if least is None:
        return None
    cut = len(multiples) // 2
    left, right = _sums(multiples[:cut]), sorted(_sums(multiples[cut:]).items())
    sums, below = [s for s, _ in right], [0, *accumulate(ways for _, ways in right)]
    passing, needed = fmpz(0), int(least.p)
    for s, ways in left.items():
        spend()
        passing += fmpz(ways) * (below[-1] - below[bisect_left(sums, needed - s)])
    return num(fmpq(2 * passing, fmpz(2) ** len(weights)))


def _staircase(weights: list[fmpq], theta: Expr, relation: str) -> Expr:
    """The tail as a step function of theta."""
    counts = _signed_sums(weights)
    sizes = sorted(counts)
    sizes = sizes[bisect_right(sizes, 0) - (fmpq(0) in counts) :]
    if len(sizes) > MAX_STEPS_IN_THETA:
        raise LimitError(
            f"the sum takes over {MAX_STEPS_IN_THETA} sizes; give theta a value, or {_TOO_MANY}"
        )
    smaller = [0, *accumulate(counts[size] * (2 if size else 1) for size in sizes)]
    return first_where(
        lambda j: node(relation, num(sizes[j]), theta),
        lambda j: num(1 - fmpq(smaller[j], smaller[-1])),
        0,
        len(sizes),
    )


def _enumerated(weights: list[fmpq], others: Counter[Expr], theta: Expr, relation: str) -> Expr:
    """One term for each pattern of signs. Equal weights, and all rational ones, are pooled."""
    fixed = _signed_sums(weights)
    if len(fixed) * prod(m + 1 for m in others.values()) > MAX_PATTERNS:
        raise LimitError(
            f"irrational or symbolic weights give over {MAX_PATTERNS} patterns of signs; "
            "make the weights rational, as by scaling theta instead"
        )
    patterns = [([num(s)] if s else [], fmpz(ways)) for s, ways in sorted(fixed.items())]
    for weight, m in others.items():
        patterns = [
            (terms + [times(num(2 * i - m), weight)] * (2 * i != m), ways * fmpz.bin_uiui(m, i))
            for terms, ways in patterns
            for i in range(m + 1)
        ]
    # The list read backwards has the opposite sums, so its second half is enough.
    shares, everything = [], 2 ** (len(weights) + others.total())
    for position, (terms, ways) in list(enumerate(patterns))[len(patterns) // 2 :]:
        spend()
        share = fmpq(ways * (1 if 2 * position + 1 == len(patterns) else 2), everything)
        shares.append(choose(node(relation, call("abs", total(terms)), theta), share, 0))
    return total(shares)


def _tail(a: Expr, theta: Expr, relation: str) -> Expr:
    values = [(weight, rational_value(weight)) for weight in a.args]
    weights = [abs(value) for _, value in values if value]
    others = Counter(w.args[0] if w.op == "neg" else w for w, value in values if value is None)
    zero_passes = decided(node(relation, ZERO, theta))
    if zero_passes:
        return ONE
    if others:
        return _enumerated(weights, others, theta, relation)
    constant = None if zero_passes is None else _constant_tail(weights, theta, relation)
    return _staircase(weights, theta, relation) if constant is None else constant


@formula(RADEMACHER, _WEIGHTS, a=vector)
def rademacher_tail(a: Expr, theta: Expr) -> Expr:
    """P[abs(sum of a_i r_i) > theta], for independent fair signs r_i."""
    return _tail(a, theta, ">")


@formula(RADEMACHER, "Exact, with the limits of rademacher_tail.", a=vector)
def rademacher_tail_weak(a: Expr, theta: Expr) -> Expr:
    """P[abs(sum of a_i r_i) >= theta], for independent fair signs r_i."""
    return _tail(a, theta, ">=")


@formula(RADEMACHER, "Exact. m may be symbolic, and theta is any real number.", m=integer_from(0))
def sign_sum_tail(m: Expr, theta: Expr) -> Expr:
    """P[abs(sum of m fair signs) > theta]."""
    return choose(theta >= 0, 2 * binomial_tail(m, HALF, call("floor", (m + theta) / 2) + 1), 1)


@formula(RADEMACHER, "Exact. m may be symbolic, and theta is any real number.", m=integer_from(0))
def sign_sum_tail_weak(m: Expr, theta: Expr) -> Expr:
    """P[abs(sum of m fair signs) >= theta]."""
    return choose(theta > 0, 2 * binomial_tail(m, HALF, (m + theta) / 2), 1)


FORMULAS = [rademacher_tail, rademacher_tail_weak, sign_sum_tail, sign_sum_tail_weak]
