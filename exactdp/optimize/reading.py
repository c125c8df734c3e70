"""Reads what the questions of this package have in common."""

from ..kernel.errors import ExactDPError
from ..search.best.checker import Checker

_INFINITIES = {
    sign + word: -1 if sign == "-" else 1
    for sign in ("", "+", "-")
    for word in ("oo", "inf", "infinity", "∞")
}


def checker_for(effort: object) -> Checker:
    if isinstance(effort, bool) or not isinstance(effort, int | float) or not 0 < effort <= 1e6:
        raise ExactDPError("effort must be a number above 0, and at most a million")
    return Checker(effort)


def infinity_sign(source: object) -> int:
    """1 or -1 for an infinity, be it text, a float or SymPy's, and otherwise 0."""
    if not isinstance(source, str | float) and not getattr(source, "is_infinite", False):
        return 0
    return _INFINITIES.get(str(source).replace(" ", "").replace("−", "-"), 0)
