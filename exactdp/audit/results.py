"""What came of a row."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from .rows import Row

FORMAT_VERSION = 1
SCOPES = {"range": "on a range", "grid": "on a grid", "point": "at a point"}


@dataclass(frozen=True)
class Unfinished:
    """Stands for a verdict where time ran out before the claim was even computed."""

    reason: str
    status = "unknown"

    def to_json(self) -> dict[str, Any]:
        return {"reason": self.reason}

    def __str__(self) -> str:
        return f"unknown\n  {self.reason}"


@dataclass(frozen=True)
class Result:
    """A row with its verdict; `verdict` is None for an unchecked step."""

    row: Row
    verdict: Any = None
    seconds: float = 0

    @property
    def status(self) -> str:
        return "unchecked" if self.verdict is None else str(self.verdict.status)

    @property
    def as_recorded(self) -> bool:
        return self.status == self.row.expected

    @property
    def details(self) -> list[str]:
        """The witness with the values of both sides, or why the verdict is unknown."""
        lines = [line.strip() for line in str(self.verdict).splitlines()[1:]]
        return [line for line in lines if self.status == "unknown" or not line.startswith("next:")]

    @cached_property
    def _found(self) -> dict[str, Any]:
        return {} if self.verdict is None else dict(self.verdict.to_json())

    def to_json(self) -> dict[str, Any]:
        row, found = self.row, self._found
        return {
            "id": row.id,
            "paper": row.paper,
            "step": row.step,
            "cite": row.cite,
            "role": row.role,
            "claim": found.get("claim", row.says),
            "domain": found.get("domain", ""),
            "scope": found.get("scope"),
            "status": self.status,
            "expected": row.expected,
            "witness": found.get("witness"),
            "fault": row.fault,
            "note": row.note,
            "says": row.says,
            "survives": row.survives,
            "neighbour_of": None if row.neighbour_of is None else row.neighbour_of.id,
            "reason": found.get("reason", ""),
            "file": "/".join(Path(row.file).parts[-2:]),
            "line": row.line,
        }


def exit_code(results: Sequence[Result]) -> int:
    """0 if all is as recorded, 3 if the only surprises are unknown rows, and 1 otherwise."""
    surprises = {result.status for result in results if not result.as_recorded}
    return 0 if not surprises else 3 if surprises == {"unknown"} else 1


def tally(results: Sequence[Result]) -> str:
    """Counts the verdicts in one sentence."""
    rows = [result for result in results if result.row.role != "neighbour"]
    statuses = Counter(result.status for result in rows)
    scopes = Counter(result.to_json()["scope"] for result in rows if result.status == "proved")
    spread = ", ".join(
        f"{scopes[scope]} {words}" for scope, words in SCOPES.items() if scopes[scope]
    )
    parts = [
        f"{statuses[status]} {status}" + (f" ({spread})" if status == "proved" else "")
        for status in ("proved", "refuted", "undefined", "unknown", "unchecked")
        if statuses[status]
    ]
    if neighbours := [result for result in results if result.row.role == "neighbour"]:
        refuted = sum(result.status == "refuted" for result in neighbours)
        parts.append(f"{refuted} of {len(neighbours)} false neighbours refuted")
    return "; ".join(parts) + "."


def erratum_words(row: Row) -> str:
    """The kind of an erratum and what it does to the theorem; empty for any other row."""
    outcome = {True: "; the theorem survives", False: "; the theorem fails as stated", None: ""}
    return f"{row.fault}{outcome[row.survives]}" if row.fault else ""
