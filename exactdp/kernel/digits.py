"""Decimal rounding in which every digit is right."""

from typing import Literal, NamedTuple, TypeAlias

from flint import arb, ctx, fmpq, fmpz

from .expr import Expr
from .numbers import Number, ball, precision, rational
from .point import Evaluator, Point, Undecided, settle

Rounding: TypeAlias = Literal["nearest", "up", "down"]


class Decimal(NamedTuple):
    """mantissa * 10**exponent. The mantissa has exactly the digits asked for, or is 0."""

    mantissa: fmpz
    exponent: fmpz

    def fraction(self) -> fmpq:
        """Only for exponents that are known to be modest."""
        return self.mantissa * fmpq(10) ** int(self.exponent)


def _to_integer(x: Number, rounding: Rounding) -> fmpz:
    if isinstance(x, arb):
        ends = [rational(x.lower()), rational(x.upper())]
        found = {None if end is None else int(_to_integer(end, rounding)) for end in ends}
        if len(found) > 1 or (only := found.pop()) is None:
            raise Undecided
        return fmpz(only)
    if rounding != "nearest":
        return x.ceil() if rounding == "up" else x.floor()
    nearest = (x + fmpq(1, 2)).floor()
    return nearest - 1 if nearest - x == fmpq(1, 2) and nearest % 2 else nearest


def round_exact(x: Number, digits: int, rounding: Rounding) -> Decimal:
    """Round a rational, or a ball of radius 0."""
    if x == 0:
        return Decimal(fmpz(0), fmpz(0))
    exact = rational(x)
    size = ball(x).mid().man_exp()[1].bit_length()
    with precision(size + 64):
        exponent = (abs(ball(x)).log() / arb(10).log()).lower().floor().fmpq().p - digits + 1
    least = fmpz(10) ** (digits - 1)
    with precision(ctx.prec + 4 * digits + size + 64):
        while True:  # the estimate is right, or one too low
            scaled = x * arb(10) ** arb(-exponent) if exact is None else _shifted(exact, exponent)
            mantissa = _to_integer(scaled, rounding)
            if abs(mantissa) < 10 * least:
                return Decimal(mantissa, exponent)
            if abs(mantissa) == 10 * least:
                return Decimal(mantissa // 10, exponent + 1)
            exponent += 1


def _shifted(x: fmpq, exponent: fmpz) -> fmpq:
    return x * fmpq(10) ** int(-exponent)


def round_number(x: Number, digits: int, rounding: Rounding) -> Decimal:
    """Raises Undecided unless every point of the ball rounds alike."""
    if isinstance(x, fmpq) or x.is_exact():
        return round_exact(x, digits, rounding)
    if not (x > 0 or x < 0):
        raise Undecided
    low, high = (round_exact(end, digits, rounding) for end in (x.lower(), x.upper()))
    if low != high:
        raise Undecided
    return low


def start_bits(digits: int) -> int:
    return digits * 10 // 3 + 40


def rounded(tree: Expr, point: Point, digits: int, rounding: Rounding = "nearest") -> Decimal:
    """The value of an expanded tree, to so many significant digits."""

    def question(evaluator: Evaluator) -> Decimal:
        try:
            return round_number(evaluator(tree), digits, rounding)
        except Undecided:
            return round_number(evaluator.sharpened(tree), digits, rounding)

    return settle(question, point, start_bits(digits))
