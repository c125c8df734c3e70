"""What is known of a sweep so far. Points are named by their place in index order."""

from __future__ import annotations

from dataclasses import dataclass, field

from ..kernel.errors import LimitError
from ..kernel.expr import Expr
from ..kernel.statement import Outcome, Statement

MAX_UNKNOWN_POINTS = 3  # each takes the full precision, which is slow
QUICK_BITS = 200


def indices_at(statement: Statement, place: int) -> list[int]:
    indices = []
    for _, axis in reversed(statement.axes):
        place, index = divmod(place, axis.count or 0)
        indices.append(index)
    return indices[::-1]


def point_at(statement: Statement, place: int) -> dict[str, Expr]:
    pairs = zip(statement.axes, indices_at(statement, place), strict=True)
    return {name: axis.at(index) for (name, axis), index in pairs}


@dataclass
class Tally:
    """Merging tallies in any order gives the same first fault and the same first unknown points.

    quick     look for failures only, at low precision
    settled   the number of points shown to hold, or to lie outside the assumptions
    faults    the first point found to fail, or to be past a limit; empty if there is none
    """

    total: int
    quick: bool = False
    settled: int = 0
    faults: dict[int, Outcome | LimitError] = field(default_factory=dict)
    unknown: dict[int, Outcome] = field(default_factory=dict)

    @property
    def horizon(self) -> int:
        """Points from this place on cannot change the result."""
        enough = [max(self.unknown)] if len(self.unknown) == MAX_UNKNOWN_POINTS else []
        return min([self.total, *self.faults, *enough])

    def branch(self) -> Tally:
        """A tally for another process, to be merged later."""
        return Tally(self.total, self.quick, 0, dict(self.faults), dict(self.unknown))

    def merge(self, other: Tally) -> None:
        self.settled += other.settled
        self.faults |= other.faults
        self.unknown |= other.unknown
        self._trim()

    def judge(self, statement: Statement, place: int) -> bool:
        """Whether the point holds or lies outside; if not, it is recorded. The caller counts it."""
        point = point_at(statement, place)
        try:
            outcome = statement.judge(point, QUICK_BITS) if self.quick else statement.judge(point)
        except LimitError as error:
            self.faults[place] = error
        else:
            if outcome.kind in ("holds", "outside"):
                return True
            if outcome.kind != "unknown":
                self.faults[place] = outcome
            elif not self.quick:
                self.unknown[place] = outcome
        self._trim()
        return False

    def _trim(self) -> None:
        self.faults = {place: self.faults[place] for place in sorted(self.faults)[:1]}
        kept = sorted(self.unknown)[:MAX_UNKNOWN_POINTS]
        self.unknown = {place: self.unknown[place] for place in kept}
