"""Checks a claim at every point of a finite domain."""

from concurrent.futures import Executor
from itertools import product

from ..kernel.every_point import first_fault
from ..kernel.statement import EmptyDomainError, Finding, Statement


def sweep(
    statement: Statement, workers: int | None = None, executor: Executor | None = None
) -> Finding:
    """The first failing point in index order, or "proved" with a point of the domain."""
    fault = first_fault(statement)
    if fault is not None:
        return fault
    for indices in product(*(range(axis.count or 0) for _, axis in statement.axes)):
        point = {n: a.at(i) for (n, a), i in zip(statement.axes, indices, strict=True)}
        if statement.judge(point).kind == "holds":
            return Finding(statement, "proved", point)
    raise EmptyDomainError
