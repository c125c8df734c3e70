"""The next step after a refutation."""

from ..kernel.statement import Finding


def best_command(finding: Finding) -> str:
    if finding.statement.scope == "point":
        return ""
    return "next: exactdp best finds the least constant, or the largest range, for which it holds"
