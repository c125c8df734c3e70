"""The one spelling that each variable name has, however it was typed."""

import re
import unicodedata

from ..kernel.errors import ExactDPError

_ALIASES = {"epsilon": "eps", "varepsilon": "eps", "lambda": "lam", "lamda": "lam"}
NAME = re.compile(r"[A-Za-z][A-Za-z0-9_]*'*")
RESERVED = frozenset({"oo"})
MAX_NAME_LENGTH = 100


def _spelled_out(character: str) -> str:
    words = unicodedata.name(character, "").split()
    if words[:1] != ["GREEK"] or "WITH" in words:
        return character
    return words[-1].capitalize() if "CAPITAL" in words else words[-1].lower()


def canonical(name: str) -> str:
    """`ε`, `epsilon` and `eps` are one name, as are `δ₁` and `delta_1`."""
    name = re.sub("_?([₀-₉]+)", r"_\1", name).replace("′", "'")
    name = "".join(map(_spelled_out, unicodedata.normalize("NFKC", name)))
    return re.sub("^[A-Za-z]+", lambda stem: _ALIASES.get(stem[0], stem[0]), name)


def variable_name(name: str) -> str:
    """The canonical form of a name that a user declares."""
    found = canonical(name.strip())
    if not NAME.fullmatch(found) or found in RESERVED or len(found) > MAX_NAME_LENGTH:
        raise ExactDPError(
            f"{name[:40]!r} cannot name a variable; start with a letter, "
            "and go on with letters, digits or _"
        )
    return found
