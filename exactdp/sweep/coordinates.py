"""Spans around the points of an axis, made from their indices."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from ..kernel.axes import LOGGRID_DIGITS, Axis, Grid, Members
from ..kernel.primitives import log
from .arrays import constant_span
from .elementary import exp
from .spans import Array, Span, choose

# Encloses the points from one index to another, both included, for arrays of indices.
Coordinate: TypeAlias = Callable[[Array, Array], Span]

_ROUNDING = 10.0 ** (1 - LOGGRID_DIGITS)  # twice what rounding moves a loggrid's point by


def coordinate(axis: Axis) -> Coordinate:
    if isinstance(axis, Members):
        return _of_members(axis)
    steps = (axis.count or 0) - 1
    lo, hi = axis.at(0), axis.at(steps)
    least, most = constant_span(lo), constant_span(hi)
    logarithmic = isinstance(axis, Grid) and axis.logarithmic
    if logarithmic:
        lo, hi = log(lo), log(hi)
    start, step = constant_span(lo), constant_span((hi - lo) / max(steps, 1))

    def between(first: Array, last: Array) -> Span:
        found = start + step * Span(first.astype(float), last.astype(float), whole=True)
        if logarithmic:
            found = exp(found) * Span(np.float64(1 - _ROUNDING), np.float64(1 + _ROUNDING))
        # An end is often where a function's domain ends too, so it is kept as tight as can be.
        found = Span(np.maximum(found.lo, least.lo), np.minimum(found.hi, most.hi), found.whole)
        return choose(last == 0, least, choose(first == steps, most, found))

    return between


def _of_members(axis: Members) -> Coordinate:
    values = list(map(constant_span, axis.values))
    whole = all(value.whole for value in values)
    # Row k holds the hull of each run of 2**k members; two such runs cover any other.
    lows, highs = [np.array([x.lo for x in values])], [np.array([x.hi for x in values])]
    for level in range(axis.count.bit_length() - 1):
        lows.append(np.minimum(lows[-1], np.roll(lows[-1], -(1 << level))))
        highs.append(np.maximum(highs[-1], np.roll(highs[-1], -(1 << level))))
    low, high = np.array(lows), np.array(highs)

    def between(first: Array, last: Array) -> Span:
        level = np.frexp(last - first + 1)[1].astype(np.int64) - 1
        left, right = (
            Span(low[level, start], high[level, start], whole)
            for start in (first, last + 1 - (1 << level))
        )
        return left.hull(right)

    return between
