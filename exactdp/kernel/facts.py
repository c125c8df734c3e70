"""Classical facts that the kernel takes as given, each with an unknown share `theta`.

The limits that it takes as given are in `asymptotics._Expansion._continuous`.
"""

from flint import fmpq

from .axes import Range
from .conditions import Condition, Inapplicable
from .expr import HALF, ONE, PI, ZERO, Expr, num
from .primitives import exp, log
from .ring import total

# Stirling's series for log gamma. At real x > 0 the remainder has the sign of the first term left
# out, and is smaller (NIST Digital Library of Mathematical Functions, 5.11(ii)).
STIRLING_COEFFICIENTS = (fmpq(1, 12), fmpq(-1, 360), fmpq(1, 1260), fmpq(-1, 1680))


def with_remainder(
    term: Expr, theta: Expr, order: int, shifted: bool
) -> tuple[Expr, Range, Condition]:
    """A form that equals the term for some theta in the range, where the condition holds.

    For gamma(u), `order` terms of the series are exact, and it is in u - 1 if `shifted`, else in u.
    For floor(u) or ceil(u), an `order` above 1 is a denominator of u.
    """
    if term.op in ("floor", "ceil"):
        (u,) = term.args
        form = u - theta if term.op == "floor" else u + theta
        if order > 1:
            return form, Range(ZERO, num(1 - fmpq(1, order))), Condition(u * order, "integer")
        return form, Range(ZERO, ONE, False, True), Condition(u, "defined")
    if term.op != "gamma" or not 0 <= order < len(STIRLING_COEFFICIENTS):
        raise Inapplicable("no classical fact covers this term")
    x = term.args[0] - 1 if shifted else term.args[0]
    series = [c / x ** (2 * k + 1) for k, c in enumerate(STIRLING_COEFFICIENTS[: order + 1])]
    series[-1] *= theta
    leading = (x + HALF if shifted else x - HALF) * log(x) - x + log(2 * PI) / 2
    return exp(leading + total(series)), Range(ZERO, ONE, True, True), Condition(x, ">")
