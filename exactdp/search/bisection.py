"""Cuts a region into boxes until an enclosure settles each."""

import heapq
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from flint import fmpq

from ..kernel.axes import Range
from ..kernel.conditions import Condition, Inapplicable, Unproved
from ..kernel.enclosure import Enclosure
from ..kernel.interval import Empty, Interval, point
from ..kernel.numbers import ball, precision
from ..kernel.proof import Goal
from ..kernel.rules import halves, is_empty
from ..kernel.taylor import lower_bound
from .rationals import magnitude, near, roundest_between

Box = Mapping[str, Interval]
Outcome = int | dict[str, float]
SERIES_ORDER = 8
MAX_CUTS_PER_VARIABLE = 22
_NEAR_MISS = 3
_FAR = 2**70
_DEEPEST_SUSPECT = 120


class Stuck(Exception):
    """Cutting does not settle some box."""


def cut_point(extent: Interval, integer: bool) -> fmpq | None:
    """A round number well inside: at the geometric middle if the ends differ much in size."""
    lo = None if extent.lo is None else near(extent.lo)
    hi = None if extent.hi is None else near(extent.hi)
    if (lo is None, hi is None) != (extent.lo is None, extent.hi is None):
        return None  # an end is too large or too small to write down
    if lo is None or hi is None:
        if (lo is None or lo < 0) and (hi is None or hi > 0):
            return fmpq(0)
        start = abs(lo if lo is not None else hi or fmpq(0))
        far = fmpq(1) if start < fmpq(1, 2) else fmpq(2) ** (max(magnitude(start), 1) * 3 // 2 + 1)
        return None if start > _FAR**4 else far if hi is None else -far
    if lo >= hi:
        return None
    if lo > 0 and hi > 16 * lo:
        return fmpq(2) ** ((magnitude(lo) + magnitude(hi)) // 2)
    if hi < 0 and lo < 16 * hi:
        return -(fmpq(2) ** ((magnitude(lo) + magnitude(hi)) // 2))
    middle, slack = (lo + hi) / 2, (hi - lo) / 8
    return fmpq(middle.floor()) if integer else roundest_between(middle - slack, middle + slack)


def _size(change: Interval) -> float:
    if change.lo is None or change.hi is None:
        return float("inf")
    width = ball(change.hi - change.lo)
    return float(width.log()) if width > 0 else -float("inf")


def settle_box(enclosure: Enclosure, condition: Condition) -> Outcome:
    """The order of a form that settles the box; else how much each variable matters, if known."""
    try:
        if is_empty(enclosure) or enclosure.shows(condition):
            return 0
    except Empty:
        return 0
    except Unproved:
        return {}
    tree, relation = condition
    weights: dict[str, float] = {}
    for order in ((SERIES_ORDER, 1) if len(tree.free) == 1 else (1, 2)) * (relation in (">", ">=")):
        with suppress(Unproved, Inapplicable, Empty):
            above, changes, centre = lower_bound(tree, enclosure.box, order)
            if above.positive() or (relation == ">=" and above.nonnegative()):
                return order
            weights = {name: _size(change) for name, change in changes.items()}
            # The second order costs several times more, so it is kept for near misses.
            near_miss = (above + centre * point(fmpq(_NEAR_MISS))).positive()
            if order != 1 or not (near_miss and len(changes) > 1):
                break
    return weights


def bisect(
    goal: Goal, lemmas: tuple[Condition, ...], bits: int, deepest: int, memory: dict[str, Outcome]
) -> list[Any]:
    """The `cuts` of an enclose step, for an oriented goal. The caller's budget ends a long run.

    `memory` keeps each box's outcome, so that a later run goes on where this one stops.
    """
    with precision(bits):
        outer = goal.region.enclosure(lemmas)
        names = sorted(goal.expr.free.union(*(c.expr.free for c in goal.region.assumptions)))

        def explore(box: Box, counts: dict[str, int], path: str) -> list[Any]:
            if path not in memory:
                enclosure = Enclosure(box, outer.integers, outer.facts)
                memory[path] = settle_box(enclosure, goal.condition)
            found = memory[path]
            if isinstance(found, int):
                return [found]
            cuts = {name: cut_point(box[name], name in outer.integers) for name in names}
            name = _choose({n: counts[n] for n, cut in cuts.items() if cut is not None}, found, box)
            cut = cuts.get(name or "")
            if name is None or cut is None or counts[name] >= deepest:
                raise Stuck
            parts = halves(box[name], cut, name in outer.integers)
            deeper = {**counts, name: counts[name] + 1}
            # A box at an end of the range is the likeliest to be hopeless, so it goes first.
            first = int(box[name].hi is outer.box[name].hi or box[name].hi is None)
            done = {
                i: explore({**box, name: parts[i]}, deeper, path + str(i))
                for i in (first, 1 - first)
            }
            return [[name, str(cut)], *done[0], *done[1]]

        return explore(outer.box, dict.fromkeys(names, 0), "")


def _choose(counts: dict[str, int], weights: dict[str, float], box: Box) -> str | None:
    """The variable that moves the value most, unless another has been left uncut for long."""
    if not counts:
        return None
    idlest = min(counts, key=counts.__getitem__)
    weighed = [name for name in counts if name in weights]
    if not weighed:
        return idlest
    heaviest = max(weighed, key=lambda name: (weights[name], -counts[name]))
    unweighed = [n for n in counts if n not in weights and counts[n] + 1 < counts[heaviest]]
    unbounded = [n for n in counts if box[n].lo is None or box[n].hi is None]
    if unbounded and counts[unbounded[0]] <= counts[heaviest]:
        return unbounded[0]
    if unweighed and counts[heaviest] >= 2 * counts[unweighed[0]] + 3:
        return unweighed[0]
    return idlest if counts[heaviest] >= 2 * counts[idlest] + 8 else heaviest


def suspects(goal: Goal, boxes: int) -> list[dict[str, fmpq]]:
    """A place in each box that resists longest, when the worst box is always cut first."""
    with precision(192):
        outer = goal.region.enclosure()
        names = [
            name for name in sorted(goal.expr.free) if isinstance(goal.region.by_name[name], Range)
        ]
        start = dict.fromkeys(names, 0)
        heap: list[tuple[float, int, Box, dict[str, int], dict[str, float]]] = [
            (0, 0, outer.box, start, {})
        ]
        places: list[dict[str, fmpq]] = []
        while heap and len(places) < boxes:
            _, _, box, counts, weights = heapq.heappop(heap)
            cuts = {name: cut_point(box[name], name in outer.integers) for name in names}
            name = _choose(
                {n: counts[n] for n, cut in cuts.items() if cut is not None}, weights, box
            )
            if name is None or (cut := cuts[name]) is None or counts[name] > _DEEPEST_SUSPECT:
                continue
            place = {n: near(box[n].lo or fmpq(0)) if c is None else c for n, c in cuts.items()}
            places.append({n: x for n, x in place.items() if x is not None})
            for side, part in enumerate(halves(box[name], cut, name in outer.integers)):
                smaller = Enclosure({**box, name: part}, outer.integers, outer.facts)
                found = settle_box(smaller, goal.condition)
                if not isinstance(found, int):
                    order = -2 * len(places) - side
                    deeper = {**counts, name: counts[name] + 1}
                    heapq.heappush(heap, (_worst(smaller, goal), order, smaller.box, deeper, found))
        return places


def _worst(enclosure: Enclosure, goal: Goal) -> float:
    try:
        lo = enclosure(goal.expr).lo
    except (Unproved, Empty):
        return 0.0
    return 0.0 if lo is None else float(ball(lo))
