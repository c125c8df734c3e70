"""What came of a row."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .rows import Row

FORMAT_VERSION = 1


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

    def to_json(self) -> dict[str, Any]:
        row = self.row
        found = {} if self.verdict is None else self.verdict.to_json()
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
            "reason": found.get("reason", ""),
            "file": "/".join(Path(row.file).parts[-2:]),
            "line": row.line,
        }
