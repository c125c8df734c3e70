import sympy

from .text_printer import to_text


def to_sympy(tree):
    if tree.op == "num":
        return sympy.Rational(int(tree.value.p), int(tree.value.q))
    raise NotImplementedError(to_text(tree))
