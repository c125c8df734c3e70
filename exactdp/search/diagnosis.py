"""Says which region an unsettled goal leaves, why, and what to try."""

from ..kernel.proof import Goal
from .prover import Prover


def why_open(goal: Goal, prover: Prover, cause: str) -> str:
    return cause
