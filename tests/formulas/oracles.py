"""What the tests of the formulas share."""

import mpmath
import sympy

import exactdp as xd

DIGITS = 25


def text(name, *args):
    """A call, with lists and rationals written out."""
    parts = [f"[{', '.join(map(str, x))}]" if isinstance(x, list) else str(x) for x in args]
    return f"{name}({', '.join(parts)})"


def real(x):
    x = sympy.Rational(x)
    return mpmath.mpf(x.p) / x.q


def matches(expression, reference, digits=DIGITS, at=None):
    """Whether our digits are those of the reference, which is computed with twice as many."""
    with mpmath.workdps(2 * digits + 30):
        got, want = mpmath.mpf(str(xd.evaluate(expression, at, digits))), reference()
        return abs(got - want) <= abs(want) * mpmath.mpf(10) ** (1 - digits) or (
            got == 0 and abs(want) < mpmath.mpf(10) ** (-2 * digits)
        )


def status(claim, assume=(), **over):
    return xd.check(claim, over, assume, workers=1).status
