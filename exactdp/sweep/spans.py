"""Arrays of float64 intervals, rounded outwards.

An element with NaN at either end says nothing, not even that the value exists, and every operation
passes that on. Any other element encloses a real number. Call everything here with NumPy's
floating-point warnings off.
"""

from __future__ import annotations

import math
import sys
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from flint import arb

from ..kernel.interval import Interval
from ..kernel.numbers import Number, ball

Array: TypeAlias = Any  # a NumPy array or scalar

ULP = 2.0**-52  # |x| * ULP is at least the gap from a normal x to either neighbour
TINY = 2.0**-1022  # covers whatever underflow loses


def hardware_is_standard() -> bool:
    """Whether floats round to nearest and keep subnormals. A loaded library can change either."""
    ones = np.array([1.0, -1.0])
    return bool(
        (ones + ones * 2.0**-53 == ones).all()
        and (ones + ones * 0.75 * ULP != ones).all()
        and (ones * TINY / 4 * 4 == ones * TINY).all()
    )


def _gap(x: Array, relative: float = ULP) -> Array:
    gap = np.abs(x)
    gap *= relative
    return gap


def down(x: Array, relative: float = ULP, absolute: Array = TINY) -> Array:
    """Below every number that rounds to x. An overflow to +inf becomes NaN."""
    gap = _gap(x, -relative)
    gap -= absolute
    gap += x
    return gap


def up(x: Array, relative: float = ULP, absolute: Array = TINY) -> Array:
    gap = _gap(x, relative)
    gap += absolute
    gap += x
    return gap


class Span:
    """`whole` says that each value is an integer; the ends then are too."""

    __slots__ = ("hi", "lo", "whole")

    def __init__(self, lo: Array, hi: Array, whole: bool = False) -> None:
        self.lo, self.hi, self.whole = lo, hi, whole

    @property
    def defined(self) -> Array:
        return self.lo <= self.hi

    def constant(self) -> float | None:
        """The one value of a scalar span, if it is known exactly."""
        return float(self.lo) if self.lo.ndim == 0 and self.lo == self.hi else None

    def only(self, mask: Array) -> Span:
        """The same where the mask is set, and NaN elsewhere."""
        return self if np.all(mask) else choose(mask, self, NOTHING)

    def nonnegative(self) -> bool:
        """Whether every element that says anything is >= 0."""
        return bool(np.fmin.reduce(self.lo, axis=None) >= 0)

    def clipped(self, least: float, most: float) -> Span:
        """For values known to lie between the two."""
        return Span(np.maximum(self.lo, least), np.minimum(self.hi, most))

    def __neg__(self) -> Span:
        return Span(-self.hi, -self.lo, self.whole)

    def __abs__(self) -> Span:
        least = np.maximum(np.maximum(self.lo, -self.hi), 0.0)
        return Span(least, np.maximum(-self.lo, self.hi), self.whole)

    def __add__(self, other: Span) -> Span:
        # A sum that underflows is exact, so 1 - 1 stays 0.
        lo, hi = self.lo + other.lo, self.hi + other.hi
        lo -= _gap(lo)
        hi += _gap(hi)
        return _result(lo, hi, self.whole and other.whole)

    def __sub__(self, other: Span) -> Span:
        return self + -other

    def __mul__(self, other: Span) -> Span:
        if self.constant() == 0 or other.constant() == 0:
            return ZERO.only(self.defined & other.defined)
        whole = self.whole and other.whole
        a, d = self.lo * other.lo, self.hi * other.hi
        if self.nonnegative() and other.nonnegative():
            return _result(np.maximum(down(a), 0.0), up(d), whole)
        b, c = self.lo * other.hi, self.hi * other.lo
        lo = np.minimum(np.minimum(a, b), np.minimum(c, d))
        return _result(down(lo), up(np.maximum(np.maximum(a, b), np.maximum(c, d))), whole)

    def reciprocal(self) -> Span:
        return Span(down(1 / self.hi), up(1 / self.lo)).only((self.lo > 0) | (self.hi < 0))

    def __truediv__(self, other: Span) -> Span:
        return self * other.reciprocal()

    def __pow__(self, n: int) -> Span:
        if n < 0:
            return self.reciprocal() ** -n
        if n < 2:
            return self if n else ONE.only(self.defined)
        if n % 2 == 0:
            half = abs(self) ** (n // 2)
            return half * half
        if self.nonnegative():
            return self * self ** (n - 1)
        return self.through(lambda end: end * end ** (n - 1))

    def through(self, increasing: Callable[[Span], Span]) -> Span:
        """The image under an increasing function, from its enclosures at the two ends."""
        low = increasing(Span(self.lo, self.lo, self.whole))
        high = increasing(Span(self.hi, self.hi, self.whole))
        return Span(low.lo, high.hi, low.whole)

    def minimum(self, other: Span) -> Span:
        lo, hi = np.minimum(self.lo, other.lo), np.minimum(self.hi, other.hi)
        return Span(lo, hi, self.whole and other.whole)

    def hull(self, other: Span) -> Span:
        lo, hi = np.minimum(self.lo, other.lo), np.maximum(self.hi, other.hi)
        return Span(lo, hi, self.whole and other.whole)


def _result(lo: Array, hi: Array, whole: bool) -> Span:
    return Span(np.ceil(lo), np.floor(hi), True) if whole else Span(lo, hi)


def choose(mask: Array, then: Span, otherwise: Span) -> Span:
    lo, hi = np.where(mask, then.lo, otherwise.lo), np.where(mask, then.hi, otherwise.hi)
    return Span(lo, hi, then.whole and otherwise.whole)


def exactly(x: float) -> Span:
    return Span(np.float64(x), np.float64(x), float(x).is_integer())


NOTHING = Span(np.float64("nan"), np.float64("nan"), True)
ZERO, HALF, ONE, TWO = map(exactly, (0, 0.5, 1, 2))


def float_below(x: Number | None) -> float:
    """The greatest float that Arb shows to be <= x. None stands for an infinite end."""
    if x is not None and ball(x).is_finite():
        end = ball(x).lower()
        guess = max(-sys.float_info.max, min(float(end), sys.float_info.max))
        for candidate in (guess, math.nextafter(guess, -math.inf)):
            if arb(candidate) <= end:
                return candidate
    return -math.inf


def float_ends(x: Interval) -> tuple[float, float]:
    return float_below(x.lo), -float_below((-x).lo)


def around(x: Number) -> Span:
    lo, hi = float_below(x), -float_below(-x)
    return exactly(lo) if lo == hi else Span(np.float64(lo), np.float64(hi))
