"""Reads the digits of a number, which TeX sees one by one."""

import re

from .tokens import THIN, TOUCHING, Stream, Token, spelled

ONE_DIGIT_ONLY = "without braces TeX takes one digit only; write {...} around them all"
_GROUPED = re.compile(r"(?!0\d)([1-9]\d{0,2}( \d{3})+|\d*)(\.(\d+|(\d{3} )+\d{1,3}))?")
_E_NOTATION = re.compile(r"([eE]|\\[a-z]+\{e\})[-+]?[0-9]")


def is_digit(token: Token) -> bool:
    return len(token.text) == 1 and "0" <= token.text <= "9"


def check_not_cut(stream: Stream) -> None:
    """After an argument: x^23 prints as x^2 followed by 3."""
    after = stream.peek()
    goes_on = is_digit(after) or (after.text == "." and is_digit(stream.peek(1)))
    if is_digit(stream.last) and goes_on and after.gap == TOUCHING:
        raise stream.last.error(ONE_DIGIT_ONLY)


def _digits(stream: Stream) -> str:
    found = []
    while is_digit(stream.peek()) and stream.peek().gap == TOUCHING:
        found.append(stream.pop().text)
    return "".join(found)


def read_number(first: Token, stream: Stream) -> str:
    r"""The digits of 0.5, 10{,}000 or 10\,000."""
    groups, has_point = [first.text + _digits(stream)], first.text == "."
    while True:
        after = stream.peek()
        if after.text == "." and is_digit(stream.peek(1)) and not has_point:
            groups[-1], has_point = groups[-1] + stream.pop().text + _digits(stream), True
        elif stream.spells("{,}"):
            stream.argument()
            groups.append(_digits(stream))
        elif is_digit(after) and after.gap == THIN:
            groups.append(stream.pop().text + _digits(stream))
        else:
            break
    if not _GROUPED.fullmatch(" ".join(groups)):
        raise first.error(r"write a number as 0.5, 10000 or 10{,}000, and a product with \cdot")
    text, ahead = "".join(groups), [stream.peek(offset) for offset in range(6)]
    for length in (2, 3, 5, 6):
        run = spelled(ahead[:length])
        if _E_NOTATION.fullmatch(run) and not any(token.gap for token in ahead[:length]):
            raise first.error(
                rf"{text[:20]}{run} is ambiguous: write {text[:20]} \times 10^{{...}} "
                rf"for a power of ten, or {text[:20]}\,e ... for a product"
            )
    return text
