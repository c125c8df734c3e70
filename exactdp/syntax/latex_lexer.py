"""Groups TeX's tokens into the numbers, names and operators of the grammar."""

import re
from collections.abc import Collection
from typing import NamedTuple

from ..kernel.errors import LimitError
from ..kernel.limits import MAX_NESTING
from .latex_layout import RELATIONS, ROW, TEXTS, commands
from .latex_names import ACCENTS, COMMAND_OF, NAME_OF
from .latex_tokens import BLANK, THIN, TOUCHING, Stream, Token, spelled
from .names import variable_name


class Lexeme(NamedTuple):
    """`kind` is a terminal of the grammar, and `written` is how to quote it."""

    kind: str
    meaning: str
    written: str
    token: Token
    letters: frozenset[str] = frozenset()  # the variables that a name's subscript shows


_KINDS = {
    "+": "SIGN", "-": "SIGN", "/": "SLASH", r"\cdot": "TIMES", r"\times": "TIMES", "*": "TIMES",
    "!": "BANG", ",": "COMMA", "(": "OPEN", "[": "OPEN", r"\{": "OPEN", ")": "CLOSE", "]": "CLOSE",
    r"\}": "CLOSE", r"\lvert": "OPEN", r"\lfloor": "OPEN", r"\lceil": "OPEN", r"\rvert": "CLOSE",
    r"\rfloor": "CLOSE", r"\rceil": "CLOSE", "|": "BAR", r"\over": "OVER", r"\choose": "OVER",
    r"\sum": "SUM", r"\begin": "BEGIN", r"\end": "END", "&": "COLUMN", ROW: "ROW",
    **dict.fromkeys(RELATIONS, "RELATION"),
}  # fmt: skip
_OPERATORS = commands("log ln exp sin cos tan sinh cosh tanh arctan min max cot sec csc coth")
_FONTS = TEXTS | commands("mathrm mathit mathsf mathtt operatorname")
_WORDS = {"if": "IF", "for": "IF", "when": "IF", "otherwise": "ELSE", "else": "ELSE"}
_UNESCAPED = re.compile(
    "|".join(["log", "exp", "sqrt", "sin", "cos", "tan", "min", "max", "erf", "abs", "ln$"])
    + "".join(f"|^{name}$" for name in [*COMMAND_OF, "epsilon", "lambda"] if len(name) > 2)
)
_ADVICE = {
    text: advice
    for texts, advice in {
        r"\pm \mp ±": "has two values; write one claim for each sign",
        r"\ldots": r"leaves terms unsaid; write them out, or use \sum",
        r"\approx \sim \simeq \asymp \lesssim \gtrsim \ll \gg \propto \cong \to \rightarrow ≈":
            "states no exact comparison; write an inequality with explicit constants",
        r"\infty": "is not a number; it may only end a range",
        r"\int \prod \lim \sup \inf \limsup \liminf \partial \nabla \Pr":
            "is not evaluated; write its closed form",
        r"\mathbb \mathcal \mathbf \boldsymbol \bm \vec \mathfrak \mathscr":
            "marks a set, a vector or an operator, which has no value here; use a plain letter",
        r"\| \lVert \rVert \Vert \langle": r"is for vectors; write |x| for an absolute value",
        r": \coloneqq \triangleq \equiv": "defines rather than compares; write = to check it",
        r"\forall \in \exists": "belongs to the domain; give ranges separately",
        r"\lg": r"means base 2 to some and base 10 to others; write \log_2 or \log_{10}",
        r"\%": "is not read; write 5/100 for 5%",
        "'": "is read only on a letter, as part of its name",
        "}": "closes nothing; remove it, or add its {",
    }.items()
    for text in texts.split()
}  # fmt: skip


def _is_digit(token: Token) -> bool:
    return len(token.text) == 1 and "0" <= token.text <= "9"


def _is_letter(token: Token) -> bool:
    return len(token.text) == 1 and token.text.isascii() and token.text.isalpha()


class _Lexer:
    def __init__(self, tokens: list[Token], functions: Collection[str]) -> None:
        self.stream, self.functions = Stream(tokens, tokens[-1]), functions
        self.found: list[Lexeme] = []
        self.spellings: dict[str, str] = {}
        self.depth = 0

    def emit(self, kind: str, token: Token, written: str = "", meaning: str = "") -> None:
        self.found.append(Lexeme(kind, meaning or token.text, written or token.text, token))

    def one(self, alone: bool = False) -> None:
        """The next lexeme, with its arguments. An argument without braces stands `alone`."""
        self.depth += 1
        if self.depth > MAX_NESTING + 1:
            raise LimitError(f"the formula nests deeper than the limit of {MAX_NESTING}")
        stream = self.stream
        token = stream.pop()
        text = token.text
        if text == "{":
            self.group(token)
        elif _is_digit(token) or (text == "." and _is_digit(stream.peek()) and not alone):
            self.number(token, alone)
        elif _is_letter(token) or text in NAME_OF or text in _FONTS or text[1:] in ACCENTS:
            self.name(token, alone)
        elif text in ("^", "_"):
            self.script(token)
        elif text in (r"\frac", r"\binom"):
            self.emit("FRAC", token)
            self.argument()
            self.argument()
        elif text == r"\sqrt":
            self.emit("SQRT", token)
            if (degree := stream.optional()) is not None:
                stream.push([token.becomes("{"), *degree, token.becomes("}")])
                self.emit("DEGREE", token, " ")
                self.argument()
            self.argument()
        elif text in _OPERATORS:
            self.emit("FUNCTION", token, meaning=text[1:])
        elif text == "!" and token.gap and stream.peek()[::3] == ("=", TOUCHING):
            raise token.error(r"this could be a factorial or 'not equal'; write n! = or \ne")
        elif text in (",", ".", ";") and self.ends_cell():
            pass
        elif text in _KINDS:
            self.emit(_KINDS[text], token)
        elif text in _ADVICE:
            raise token.error(f"{text} {_ADVICE[text]}")
        elif text.startswith("\\"):
            raise token.error(rf"unknown command {token.shown}; write it out, or \newcommand it")
        else:
            raise token.error(f"{token.shown} has no meaning in a formula; remove it")
        self.depth -= 1

    def ends_cell(self) -> bool:
        return self.stream.peek().text in ("&", ROW, r"\end")

    def group(self, opening: Token) -> None:
        stream = self.stream
        first = stream.peek()
        if first.text == "}":
            stream.pop()
            if stream.peek().text in ("^", "_"):
                raise opening.error("this script belongs to nothing; remove the {} before it")
            stream.push([stream.pop().spaced(max(opening.gap, BLANK))])
        elif stream.peek(1).text == "}" and not _is_digit(first) and first.text not in ",.{":
            stream.pop(), stream.pop()
            stream.push([first.spaced(max(opening.gap, BLANK))])
        elif first.text in (r"\rm", r"\it"):
            stream.pop()
            stream.push([opening.becomes(r"\math" + first.text[1:]), opening])
        else:
            self.braces(opening)

    def braces(self, opening: Token) -> None:
        self.emit("LBRACE", opening)
        while self.stream.peek().text != "}":
            if not self.stream.peek().text:
                raise opening.error("this { is never closed; add its }")
            self.one()
        self.emit("RBRACE", self.stream.pop())

    def argument(self) -> None:
        """TeX takes one token where there are no braces: \\frac12, x^2y, \\sqrt n."""
        command, token = self.stream.last, self.stream.peek()
        if token.text == "{":
            self.braces(self.stream.pop())
            return
        if token.text in ("", "}", "^", "_", *_KINDS):
            raise command.error("the argument after this is missing or needs braces, as in 10^{-5}")
        self.emit("LBRACE", token.becomes("{"))
        self.one(alone=True)
        self.emit("RBRACE", token.becomes("}"))

    def script(self, token: Token) -> None:
        stream = self.stream
        ahead = spelled(map(stream.peek, range(3)))
        if ahead.startswith(("+", "{+}")):
            stream.argument()
            self.emit("POSITIVE", token, token.text + "{+}")
            return
        self.emit("RAISED" if token.text == "^" else "LOWERED", token)
        self.argument()
        self.check_cut_number()

    def check_cut_number(self) -> None:
        last, after = self.stream.last, self.stream.peek()
        goes_on = _is_digit(after) or (after.text == "." and _is_digit(self.stream.peek(1)))
        if _is_digit(last) and goes_on and after.gap == TOUCHING:
            raise last.error("without braces TeX takes one digit only; write {...} around them all")

    def digits(self) -> str:
        found = []
        while _is_digit(self.stream.peek()) and self.stream.peek().gap == TOUCHING:
            found.append(self.stream.pop().text)
        return "".join(found)

    def number(self, token: Token, alone: bool) -> None:
        stream = self.stream
        if alone:
            self.emit("NUMBER", token)
            return
        if self.found and self.found[-1].kind == "RBRACE" and token.gap == TOUCHING:
            if self.found[-1].token.start == self.found[-2].token.start:
                raise token.error("without braces TeX takes one digit only; write {...} around all")
        text = token.text + self.digits()
        groups = [text]
        while True:
            after = stream.peek()
            if after.text == "." and _is_digit(stream.peek(1)) and "." not in "".join(groups):
                groups[-1] += stream.pop().text + self.digits()
            elif spelled(map(stream.peek, range(3))) == "{,}":
                stream.argument()
                groups.append(self.digits())
            elif _is_digit(after) and after.gap == THIN:
                groups.append(stream.pop().text + self.digits())
            else:
                break
        text = "".join(groups)
        grouped = r"([1-9]\d{0,2}( \d{3})+|\d*)(\.(\d+|(\d{3} )+\d{1,3}))?"
        if not re.fullmatch(grouped, " ".join(groups)) or re.match(r"0\d", text):
            raise token.error("write a number as 0.5, 10000 or 10{,}000, and a product with \\cdot")
        ahead = [stream.peek(offset) for offset in range(3)]
        if re.match(r"[eE][-+]?[0-9]", spelled(ahead)) and not any(t.gap for t in ahead[:2]):
            raise token.error(
                rf"{text[:20]}{spelled(ahead)} is ambiguous: write {text[:20]} \times 10^{{...}} "
                rf"for a power of ten, or {text[:20]}\,{ahead[0].text} ... for a product"
            )
        self.emit("NUMBER", token, text, text)

    def word(self, font: Token) -> str:
        self.stream.take("*")
        inside = [t for t in self.stream.argument() if t.text not in _FONTS | {"{", "}"}]
        blank = any(token.gap for token in inside[1:])
        word = spelled(inside).replace(r"\_", "_").rstrip(".,")
        if blank or not re.fullmatch("[A-Za-z0-9_]+", word):
            raise font.error("this text is not mathematics; give conditions and remarks separately")
        return word

    def letter(self, token: Token) -> tuple[str, str]:
        """The name of a letter or a word, and how it is set."""
        if token.text in _FONTS:
            word = self.word(token)
            return word, f"{token.text}{{{word}}}"
        if _is_letter(token) or token.text in NAME_OF:
            return NAME_OF.get(token.text, token.text), token.text
        raise token.error("an accent is read only on a single letter, as part of its name")

    def name(self, token: Token, alone: bool) -> None:
        stream = self.stream
        marks = []
        if token.text[1:] in ACCENTS:
            inside = stream.argument()
            if len(inside) != 1 and not re.fullmatch(r"\\mathit\{\w+\}", spelled(inside)):
                raise token.error("an accent is read only on a single letter, as part of its name")
            stream.push(inside)
            stem, written = self.letter(stream.pop())
            marks, written = [token.text[1:]], f"{token.text}{{{written}}}"
        else:
            stem, written = self.letter(token)
            if token.text in _FONTS - {r"\mathit"} and self.upright(token, stem, written):
                return
            if _is_letter(token) and not alone:
                self.check_unescaped(token)
        if alone:
            self.named(token, stem + "".join("_" + mark for mark in marks), written, written)
        else:
            self.decorated(token, stem, marks, written)

    def upright(self, token: Token, word: str, written: str) -> bool:
        """Whether the word is other than a variable."""
        if word in _WORDS:
            self.emit(_WORDS[word], token, written)
        elif word in self.functions or token.text == r"\operatorname":
            self.emit("FUNCTION", token, written, word)
        elif word == "e":
            self.emit("EULER", token, written)
        elif word == "d" or token.text in TEXTS:
            raise token.error(rf"{written} has no value; set a variable's name in \mathit")
        else:
            return False
        return True

    def check_unescaped(self, token: Token) -> None:
        run = token.text
        while (
            len(run) < 8 and _is_letter(after := self.stream.peek(len(run) - 1)) and not after.gap
        ):
            run += after.text
        if match := _UNESCAPED.match(run):
            raise token.error(
                f"{match[0]} is set as a product of letters; write \\{match[0]}, "
                "or part the letters with spaces"
            )

    def decorated(self, token: Token, stem: str, marks: list[str], written: str) -> None:
        """Subscripts, primes and stars belong to the name, on either side of a power."""
        stream = self.stream
        spelling, subscript, primes, letters = written, "", "", frozenset[str]()
        power: list[Token] = []
        while True:
            fused = spelled(map(stream.peek, range(3))) == "{}_"
            if fused:
                stream.argument()
            if stream.take("'"):
                primes, written = primes + "'", written + "'"
            elif not subscript and stream.take("_"):
                inside = stream.argument()
                self.check_cut_number()
                subscript, letters = self.subscript(token, inside)
                subscript = subscript if fused else "_" + subscript
                written += "_{" + " ".join(each.text for each in inside) + "}"
            elif not power and (hat := stream.take("^")):
                if stream.peek().text not in ("{", "*", r"\prime") and stream.peek(1).text != "_":
                    power = [hat]
                    break
                inside = stream.argument()
                while inside and inside[0].text in ("*", r"\prime"):
                    if inside.pop(0).text == "*":
                        marks, written, spelling = [*marks, "star"], written + "^*", spelling + "^*"
                    else:
                        primes, written = primes + "'", written + "'"
                if inside or not (primes or "star" in marks):
                    power = [hat, hat.becomes("{"), *inside, hat.becomes("}")]
            else:
                break
        name = stem + subscript + "".join("_" + mark for mark in marks) + primes
        self.named(token, name, written, spelling, letters)
        stream.pushed -= len(power) if len(power) < 50 else 0
        if power:
            stream.push(power)

    def subscript(self, owner: Token, inside: list[Token]) -> tuple[str, frozenset[str]]:
        stream, text, letters = Stream(inside, owner), "", set()
        while (token := stream.pop()).text:
            if _is_letter(token) or token.text in NAME_OF:
                letters.add(NAME_OF.get(token.text, token.text))
                text += NAME_OF.get(token.text, token.text)
            elif token.text in _OPERATORS:
                text += token.text[1:]
            elif _is_digit(token) or token.text == ",":
                text += token.text.replace(",", "_")
            elif token.text in _FONTS | {r"\rm", "{", "}"}:
                if token.text in _FONTS:
                    text += spelled(t for t in stream.argument() if t.text not in "{}")
            else:
                text += "?"
        if not re.fullmatch("[A-Za-z0-9]+(_[A-Za-z0-9]+)*", text):
            raise owner.error("a subscript is part of a name, so it holds letters and digits only")
        return text, frozenset(letters)

    def named(
        self, token: Token, name: str, written: str, spelling: str, letters: Collection[str] = ()
    ) -> None:
        if not re.match("[A-Za-z]", name):
            raise token.error("a name starts with a letter; take a number out of its font")
        name = variable_name(name)
        is_plain = spelling in ("e", r"\pi") and name in ("e", "pi")
        if not is_plain and self.spellings.setdefault(name, spelling) != spelling:
            raise token.error(
                f"{self.spellings[name]} and {spelling} would both be read as {name}; "
                "write one of them throughout, or rename one if they differ"
            )
        kind = "CONSTANT" if is_plain else "NAME"
        self.found.append(Lexeme(kind, name, written, token, frozenset(letters)))


def lex(tokens: list[Token], functions: Collection[str]) -> list[Lexeme]:
    """`functions` are the words that name a function when they are set upright."""
    lexer = _Lexer(tokens, functions)
    while lexer.stream.peek().text:
        lexer.one()
    return lexer.found
