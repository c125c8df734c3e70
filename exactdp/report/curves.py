"""The sides of a claim along one variable. Values come from balls, so a gap never cancels away."""

import math
from contextlib import suppress
from typing import NamedTuple

from ..kernel.errors import LimitError, PrecisionError, UndefinedError
from ..kernel.expr import Expr
from ..kernel.formula import expand
from ..kernel.numbers import ball
from ..kernel.point import Evaluator, Point, Undecided, settle
from .views import View, as_float

_EXTRA_BITS = 1500  # enough to resolve whatever a float can show


class Curves(NamedTuple):
    """A value is NaN where there is none, or where an assumption fails.

    gaps      for each link, how far it is from failing; for == and !=, left - right
    failing   whether the claim is shown false or undefined at each place
    """

    places: list[float]
    sides: list[list[float]]
    gaps: list[list[float]]
    failing: list[bool]


def _value(tree: Expr, point: Point) -> float:
    def question(evaluator: Evaluator) -> float:
        value = ball(evaluator(tree))
        if not (value.rel_accuracy_bits() > 20 or abs(value) < 1e-310):
            raise Undecided
        return float(value)

    with suppress(UndefinedError, PrecisionError, LimitError):
        found = settle(question, point, extra=_EXTRA_BITS)
        return found if abs(found) < 1e300 else math.nan
    return math.nan


def curves_of(view: View, most: int) -> Curves:
    (scale,), statement = view.scales, view.statement
    values = scale.points(most)
    values = [x for x in values if x not in scale.ends or scale.axis.contains(x)]
    if view.witness is not None:
        values = sorted({*values, view.witness[scale.name]}, key=lambda x: (as_float(x), x.rank))
    claim = statement.claim
    sides = [expand(side) for side in claim.sides]
    gaps = [-link.expr if link.relation[0] == "<" else link.expr for link in claim.links]
    found = Curves([], [[] for _ in sides], [[] for _ in gaps], [])
    for value in values:
        point = {**view.fixed, scale.name: value}
        kind = statement.judge(point, _EXTRA_BITS).kind
        found.places.append(as_float(value))
        found.failing.append(kind in ("refuted", "undefined"))
        for tree, curve in zip([*sides, *gaps], [*found.sides, *found.gaps], strict=True):
            curve.append(math.nan if kind == "outside" else _value(tree, point))
    return found
