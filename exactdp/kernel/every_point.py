"""Replays a proof by exhaustion: the claim at every point of a finite domain, in Arb."""

from itertools import product

from .statement import Finding, Statement


def first_fault(statement: Statement) -> Finding | None:
    """The first point that is not shown to hold or to lie outside the assumptions."""
    names = [name for name, _ in statement.axes]
    for indices in product(*(range(axis.count or 0) for _, axis in statement.axes)):
        point = {n: a.at(i) for n, (_, a), i in zip(names, statement.axes, indices, strict=True)}
        kind, link, reason = statement.judge(point)
        if kind != "holds" and kind != "outside":
            return Finding(statement, kind, point, link, reason)
    return None
