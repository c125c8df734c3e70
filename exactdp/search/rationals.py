"""Simple rationals, for cuts and witnesses that a reader can take in."""

from flint import arb, fmpq, fmpz

from ..kernel.numbers import Number, rational


def near(x: Number) -> fmpq | None:
    return rational(x.mid()) if isinstance(x, arb) else x


def simplest_between(lo: fmpq, hi: fmpq) -> fmpq:
    """The fraction with the least denominator in [lo, hi], by continued fractions."""
    if lo <= 0 <= hi:
        return fmpq(0)
    if hi < 0:
        return -simplest_between(-hi, -lo)
    digits = []
    while lo.ceil() > hi:
        digits.append(lo.floor())
        lo, hi = 1 / (hi - digits[-1]), 1 / (lo - digits[-1])
    value = fmpq(lo.ceil())
    for digit in reversed(digits):
        value = digit + 1 / value
    return value


def magnitude(x: fmpq) -> int:
    """About log2 of the size of x, which is not 0."""
    return int(x.p.bit_length() - x.q.bit_length())


def decimal_unit(x: fmpq) -> fmpq:
    """The largest power of 10 that is at most abs(x)."""
    unit = fmpq(10) ** (magnitude(x) * 30103 // 100000 - 1)
    while unit * 10 <= abs(x):
        unit *= 10
    return unit


def roundest_between(lo: fmpq, hi: fmpq) -> fmpq:
    """A decimal with few digits in [lo, hi], for lo < hi."""
    if lo <= 0 <= hi:
        return fmpq(0)
    unit = 10 * decimal_unit(hi - lo)
    for step in (unit, unit / 2, unit / 10):
        candidate = ((lo + hi) / 2 / step + fmpq(1, 2)).floor() * step
        if lo <= candidate <= hi:
            break
    return candidate


def complexity(x: fmpq) -> int:
    """About how many characters it takes to write x."""

    def length(n: fmpz) -> int:
        digits = str(abs(n))
        zeros = len(digits) - len(digits.rstrip("0"))
        return len(digits) if zeros < 3 else len(digits) - zeros + len(str(zeros)) + 1

    as_fraction = length(x.p) + (0 if x.q == 1 else length(x.q) + 1)
    return 2 * as_fraction + (x < 0)
