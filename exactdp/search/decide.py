from ..kernel.statement import Finding
from ..sweep import sweep


def decide(statement, guidance=None, effort=1, workers=None, executor=None):
    if statement.count is not None:
        return sweep(statement, workers, executor)
    return Finding(statement, "unknown", reason="the prover is not there yet")
