"""Reads a letter with its accent, subscript, primes and star as one name."""

import re
from dataclasses import dataclass, field

from ..latex_names import ACCENTS, COMMAND_OF, NAME_OF
from ..names import variable_name
from .layout import TEXTS, commands
from .numbers import check_not_cut, is_digit
from .tokens import Stream, Token, spelled

FONTS = TEXTS | commands("mathrm mathit mathsf mathtt operatorname")
_UNESCAPED = re.compile(
    "log|exp|sqrt|sin|cos|tan|min|max|erf|abs|ln$|"
    + "|".join(f"{name}$" for name in [*COMMAND_OF, "epsilon", "lambda"] if len(name) > 2)
)


@dataclass
class Variable:
    """`spelling` tells apart symbols that would share a name; `written` is for quoting it."""

    token: Token
    stem: str
    spelling: str
    written: str
    subscript: str = ""
    letters: set[str] = field(default_factory=set)  # the variables that its subscript shows
    marks: str = ""
    primes: str = ""

    @property
    def name(self) -> str:
        if not self.stem[0].isalpha():
            raise self.token.error("a name starts with a letter; take a number out of its font")
        return variable_name(self.stem + self.subscript + self.marks + self.primes)


def is_letter(token: Token) -> bool:
    return len(token.text) == 1 and token.text.isascii() and token.text.isalpha()


def starts_variable(token: Token) -> bool:
    text = token.text
    return is_letter(token) or text in NAME_OF or text in FONTS or text[1:] in ACCENTS


def _word(font: Token, stream: Stream) -> str:
    stream.take("*")
    inside = [token for token in stream.argument() if token.text not in FONTS | {"{", "}"}]
    word = spelled(inside).replace(r"\_", "_").rstrip(".,")
    if any(token.gap for token in inside[1:]) or not re.fullmatch("[A-Za-z0-9_]+", word):
        raise font.error("this text is not mathematics; give conditions and remarks separately")
    return word


def check_escaped(first: Token, stream: Stream) -> None:
    """`log(x)` without its backslash must not pass for l times o times g."""
    run = first.text
    while len(run) < 8 and is_letter(after := stream.peek(len(run) - 1)) and not after.gap:
        run += after.text
    if match := _UNESCAPED.match(run):
        raise first.error(
            f"{match[0]} is set as a product of letters; add a backslash, or part them with spaces"
        )


def read_base(token: Token, stream: Stream) -> Variable:
    """A letter, a word in a font, or either under an accent."""
    if token.text in FONTS:
        word = _word(token, stream)
        written = f"{token.text}{{{word}}}"
        return Variable(token, word, written, written)
    if token.text[1:] not in ACCENTS:
        return Variable(token, NAME_OF.get(token.text, token.text), token.text, token.text)
    under = Stream(stream.argument(), token)
    letter = under.pop()
    is_base = starts_variable(letter) and letter.text[1:] not in ACCENTS
    base = read_base(letter, under) if is_base else None
    is_indexed = base is not None and under.take("_") is not None  # as in \hat{p_n}
    index = _subscript(under) if is_indexed else []
    if base is None or under.peek().text:
        raise token.error("an accent is read only on a single letter, as part of its name")
    if is_indexed:
        stream.push([token.becomes("_"), token.becomes("{"), *index, token.becomes("}")])
    written = f"{token.text}{{{base.written}}}"
    return Variable(token, base.stem, written, written, marks="_" + token.text[1:])


def _subscript(stream: Stream) -> list[Token]:
    r"""A font needs no braces around it, as in x_\mathrm{max}."""
    if font := stream.take(*FONTS):
        return [font, font.becomes("{"), *stream.argument(), font.becomes("}")]
    inside = stream.argument()
    check_not_cut(stream)
    return inside


def _read_subscript(variable: Variable, inside: list[Token]) -> str:
    stream, text = Stream(inside, variable.token), ""
    while (token := stream.pop()).text:
        if is_letter(token) or token.text in NAME_OF:
            variable.letters.add(letter := NAME_OF.get(token.text, token.text))
            text += letter
        elif token.text in FONTS:
            text += _word(token, stream)
        elif is_digit(token) or token.text in (",", r"\min", r"\max"):
            text += token.text.replace(",", "_").lstrip("\\")
        elif token.text not in (r"\rm", "{", "}"):
            text += "?"
    if not re.fullmatch("[A-Za-z0-9]+(_[A-Za-z0-9]+)*", text):
        raise variable.token.error("a subscript is part of a name: use letters and digits only")
    variable.written += "_{" + " ".join(token.text for token in inside) + "}"
    return text


def _read_superscript(variable: Variable, inside: list[Token]) -> list[Token]:
    """Takes the primes and the star that open it, and gives the rest, which is a power."""
    for position, token in enumerate(inside):
        if token.text == "*":
            variable.marks += "_star"
            variable.spelling += "^*"
            variable.written += "^*"
        elif token.text == r"\prime":
            variable.primes += "'"
            variable.written += "'"
        else:
            return inside[position:]
    return []


def read_scripts(variable: Variable, stream: Stream) -> None:
    """They belong to the name on either side of a power, which is left in the stream."""
    power: list[Token] = []
    while True:
        fused = stream.spells("{}_")  # x{}_1 looks like x_1, and stands for the name x1
        if fused:
            stream.argument()
        if prime := stream.take("'"):
            _read_superscript(variable, [prime.becomes(r"\prime")])
        elif not variable.subscript and stream.take("_"):
            inside = _subscript(stream)
            variable.subscript = "_" * (not fused) + _read_subscript(variable, inside)
        elif not power and stream.peek().text == "^":
            if stream.peek(1).text not in ("{", "*", r"\prime") and stream.peek(2).text != "_":
                break
            hat, inside = stream.pop(), stream.argument()
            rest = _read_superscript(variable, inside)
            if rest or not inside:
                power = [hat, hat.becomes("{"), *rest, hat.becomes("}")]
        else:
            break
    if power:
        stream.push(power)
