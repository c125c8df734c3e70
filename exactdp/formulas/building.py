"""Pieces that the bodies of formulas share.

A body is built before its preconditions are checked, and perhaps in a branch that is never taken.
So a constant that is undefined, or hard to settle, is left in the tree for the kernel to judge.
"""

from collections.abc import Callable

from flint import fmpq

from ..kernel.conditions import condition_of
from ..kernel.errors import ExactDPError
from ..kernel.expr import ONE, Expr, Operand, cases, lift
from ..kernel.formula import expand
from ..kernel.point import settle
from ..kernel.primitives import exp, log

_EXTRA_BITS = 1000
NATS = exp(ONE)  # the default base, as the kernel expands e


def decided(test: Expr) -> bool | None:
    """The truth of a comparison of constants; None if it has a variable or stays open."""
    if test.free:
        return None
    condition = condition_of(expand(test))
    try:
        return settle(lambda evaluator: evaluator.holds(condition), {}, extra=_EXTRA_BITS)
    except ExactDPError:
        return None


def rational_value(tree: Expr) -> fmpq | None:
    """The value of a constant that evidently is rational."""
    if tree.free:
        return None
    try:
        value = tree.value if tree.op == "num" else settle(lambda e: e(expand(tree)), {}, extra=0)
    except ExactDPError:
        return None
    return value if isinstance(value, fmpq) else None


def choose(test: Expr, then: Operand, otherwise: Operand) -> Expr:
    """`cases`, or only the branch that is taken where that is already known."""
    truth = decided(test)
    return cases(test, then, otherwise) if truth is None else lift(then if truth else otherwise)


def first_where(
    test: Callable[[int], Expr], value: Callable[[int], Expr], first: int, last: int
) -> Expr:
    """value(j) at the least j < last that passes the test, else at `last`.

    A test that passes at j must pass at j + 1. The cases nest only logarithmically deep.
    """
    while first < last:
        middle = (first + last - 1) // 2
        condition = test(middle)
        truth = decided(condition)
        if truth is None:
            return cases(
                condition,
                first_where(test, value, first, middle),
                first_where(test, value, middle + 1, last),
            )
        first, last = (first, middle) if truth else (middle + 1, last)
    return value(first)


def in_base(nats: Expr, base: Expr) -> Expr:
    return nats if base is NATS else nats / log(base)


def power_of(base: Expr, exponent: Expr) -> Expr:
    return exp(exponent) if base is NATS else base**exponent


def times(factor: Expr, x: Expr) -> Expr:
    """Leaves out a factor that has its default value, 1."""
    return x if factor is ONE else factor * x


def over(x: Expr, divisor: Expr) -> Expr:
    return x if divisor is ONE else x / divisor
