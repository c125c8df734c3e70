"""Checks rows."""

import time
from collections.abc import Sequence
from typing import Any

from ..api import check
from ..kernel.statement import Finding
from ..report.verdict import Verdict
from .collect import blaming
from .results import Result
from .rows import Row


def run_rows(rows: Sequence[Row], timeout: float | None = None) -> list[Result]:
    done: dict[Row, Result] = {}

    def result(row: Row) -> Result:
        if row not in done:
            lemmas = [(result(lemma).verdict, at) for lemma, at in row.using]
            start = time.process_time()
            with blaming(row.file, row.line):
                verdict = _verdict(row, lemmas, timeout)
            done[row] = Result(row, verdict, time.process_time() - start)
        return done[row]

    return [result(row) for row in rows]


def _verdict(row: Row, lemmas: list[Any], timeout: float | None) -> Any:
    source = row.source() if callable(row.source) else row.source
    if row.source is None or hasattr(source, "status"):
        return source
    statement = row.statement(source)
    if row.at is not None:
        outcome = statement.judge(row.at) if statement.contains(row.at) else None
        if outcome is not None and outcome.kind in ("refuted", "undefined"):
            status: Any = outcome.kind
            return Verdict(Finding(statement, status, row.at, outcome.link, outcome.reason))
        return Verdict(Finding(statement, "unknown", reason="at is no witness"))
    if any(lemma.status != "proved" for lemma, _ in lemmas):
        return Verdict(Finding(statement, "unknown", reason="a lemma is not proved"))
    return check(
        source, row.over, row.assume, timeout, using=lemmas, hints=row.hints, effort=row.effort
    )
