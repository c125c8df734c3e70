"""Evaluate, check and verify."""

from collections.abc import Mapping
from concurrent.futures import Executor
from typing import Any

from .expression import to_name, to_tree
from .formulas import FORMULAS, TRUSTED
from .inputs import as_list, by_name, front_door, to_constant, to_statement
from .kernel import replay
from .kernel.digits import Rounding
from .kernel.errors import ExactDPError
from .kernel.expr import substitute
from .kernel.limits import OutOfTime, budget
from .report.value import Value
from .report.verdict import Verdict


def checked_timeout(timeout: object) -> float | None:
    if timeout is None:
        return None
    if isinstance(timeout, bool) or not isinstance(timeout, int | float) or not timeout > 0:
        raise ExactDPError("timeout must be a number of seconds above 0, or None")
    return float(timeout)


@front_door
def evaluate(
    expression: object,
    at: Mapping[Any, Any] | None = None,
    digits: int = 20,
    *,
    rounding: Rounding = "nearest",
    timeout: float | None = 60,
) -> Value:
    """The value of an expression, to `digits` significant digits that are all right."""
    tree, point = to_constant(expression, at)
    try:
        with budget(seconds=checked_timeout(timeout)):
            return Value(substitute(tree, point), digits, rounding)
    except OutOfTime:
        raise ExactDPError(f"no value within {timeout} s; raise timeout or lower digits") from None


@front_door
def exact(expression: object, at: Mapping[Any, Any] | None = None) -> Any:
    """The expression as an exact SymPy form. Variables without a value stay symbols."""
    from .syntax.sympy_writer import to_sympy

    given = by_name(at, "at")
    tree = to_tree(expression, given)
    return to_sympy(substitute(tree, {k: to_tree(v) for k, v in given.items() if k in tree.free}))


@front_door
def check(
    claim: object,
    over: Mapping[Any, Any] | None = None,
    assume: Any = (),
    timeout: float | None = None,
    *,
    using: Any = (),
    hints: Any = (),
    effort: float = 1,
    workers: int | None = None,
    executor: Executor | None = None,
) -> Verdict:
    """Decide a claim at every point of a domain.

    over      a range, set or grid for each variable
    assume    claims that cut the domain down, from left to right
    timeout   seconds after which the verdict is unknown
    using     proved verdicts, as lemmas; `(verdict, {"x": "2*t"})` applies one at other arguments
    hints     text such as "split x = 1", "split p <= q" or "substitute x = exp(t)"
    effort    multiplies the budget of steps
    workers   processes for a large grid; `executor` spreads it over your own instead
    """
    from .search.decide import decide
    from .search.guidance import read_guidance

    statement = to_statement(claim, over, assume)
    if isinstance(effort, bool) or not isinstance(effort, int | float) or not effort > 0:
        raise ExactDPError("effort must be a number above 0")
    with budget(seconds=checked_timeout(timeout)):
        lemmas = [_lemma(each, statement.axes) for each in _lemma_list(using)]
        guidance = read_guidance(statement, as_list(hints), lemmas, FORMULAS)
        finding = decide(statement, guidance, effort, workers, executor)
    return Verdict(finding, {to_name(key): str(key) for key in over or {}})


def _lemma_list(using: Any) -> list[Any]:
    is_pair = isinstance(using, tuple) and len(using) == 2 and isinstance(using[1], Mapping)
    return [using] if is_pair else as_list(using)


def _lemma(given: Any, axes: tuple[tuple[str, Any], ...]) -> Any:
    verdict, at = given if isinstance(given, tuple) and len(given) == 2 else (given, None)
    if not isinstance(verdict, Verdict) or verdict.status != "proved":
        raise ExactDPError("using takes proved verdicts; check each lemma first")
    values = {name: to_tree(value, dict(axes)) for name, value in by_name(at, "a lemma").items()}
    return verdict._finding, values


@front_door
def verify(certificate: object, *, timeout: float | None = None) -> Verdict:
    """Replay a certificate, given as data or JSON text. Raises if it does not check."""
    try:
        with budget(seconds=checked_timeout(timeout)):
            return Verdict(replay.replay(certificate, FORMULAS, TRUSTED))
    except OutOfTime:
        raise ExactDPError(f"the replay did not finish in {timeout} s; raise timeout") from None
