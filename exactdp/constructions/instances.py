"""Reads the exact numbers, vectors and matrices of a small instance, and bounds its size."""

import numbers
import re
from collections.abc import Iterable, Mapping, Set
from itertools import islice
from typing import Any, TypeAlias

from flint import fmpq, fmpz

from ..kernel.errors import ExactDPError, LimitError

Vector: TypeAlias = tuple[fmpq, ...]
Matrix: TypeAlias = tuple[Vector, ...]
Point: TypeAlias = tuple[int, ...]

MAX_CASES = 200_000  # points, subsets or entries held or visited one by one
MAX_OPERATIONS = 20_000_000  # on exact numbers
MAX_ENTRY_BITS = 4096

_TEXT = re.compile(r"([-+]?)([0-9]+)(?:\.([0-9]+)|/(0*[1-9][0-9]*))?")


def within(count: int, what: str, limit: int = MAX_CASES) -> None:
    if count > limit:
        raise LimitError(f"{what} would pass the limit of {limit:,}; use a smaller instance")


def subset_count(n: int, k: int, what: str) -> int:
    """binomial(n, k), refused as soon as it passes the limit."""
    count = int(0 <= k <= n)
    for i in range(min(k, n - k)):
        count = count * (n - i) // (i + 1)
        within(count, what)
    return count


def to_rational(given: object, name: str) -> fmpq:
    if isinstance(given, str) and (match := _TEXT.fullmatch(given.strip())):
        sign, whole, decimals, below = match.groups("")
        within(len(given), f"the digits of {name}", MAX_ENTRY_BITS)
        value = fmpq(fmpz(whole + decimals), fmpz(below or 10 ** len(decimals)))
        value = -value if sign == "-" else value
    elif isinstance(given, fmpq | fmpz):
        value = fmpq(given)
    elif isinstance(given, numbers.Rational):
        value = fmpq(int(given.numerator), int(given.denominator))
    else:
        raise ExactDPError(
            f"{name} must be exact, not {repr(given)[:40]}; "
            "give an integer, a rational, or text such as '1/3' or '0.25'"
        )
    within(value.height_bits(), f"the bits of {name}", MAX_ENTRY_BITS)
    return value


def to_bounded(given: object, name: str, least: int, most: int | None = None) -> fmpq:
    value = to_rational(given, name)
    if value < least or (most is not None and value > most):
        allowed = f"at least {least}" if most is None else f"between {least} and {most}"
        raise ExactDPError(f"{name} must be {allowed}, but is {value}")
    return value


def to_whole(given: object, name: str, least: int = 1, most: int | None = None) -> int:
    value = to_bounded(given, name, least, most)
    if value.q != 1:
        raise ExactDPError(f"{name} must be an integer, but is {value}")
    return int(value.p)


def _items(given: Any, name: str) -> list[Any]:
    ordered = isinstance(given, Iterable) and not isinstance(given, str | bytes | Mapping | Set)
    is_scalar = getattr(given, "ndim", None) == 0  # such an array cannot be iterated
    items = list(islice(given, MAX_CASES + 1)) if ordered and not is_scalar else []
    if not items:
        raise ExactDPError(f"{name} must be a list with at least one entry")
    within(len(items), f"the entries of {name}")
    return items


def to_vector(given: object, name: str, length: int | None = None) -> Vector:
    items = _items(given, name)
    if length not in (None, len(items)):
        raise ExactDPError(f"{name} needs {length} entries, but has {len(items)}")
    return tuple(to_rational(item, f"an entry of {name}") for item in items)


def to_matrix(given: object, name: str) -> Matrix:
    rows = _items(given, name)
    first = to_vector(rows[0], f"a row of {name}")
    within(len(rows) * len(first), f"the entries of {name}")
    return (first, *(to_vector(row, f"a row of {name}", len(first)) for row in rows[1:]))


def to_points(given: object, name: str, most: int | None = None) -> tuple[Point, ...]:
    """Rows of integers from 0 to `most`."""
    return tuple(
        tuple(to_whole(entry, f"an entry of {name}", 0, most) for entry in row)
        for row in to_matrix(given, name)
    )


def total(terms: Iterable[fmpq]) -> fmpq:
    return sum(terms, fmpq(0))


def dot(row: Vector, vector: Iterable[fmpq | int]) -> fmpq:
    return total(a * b for a, b in zip(row, vector, strict=True))
