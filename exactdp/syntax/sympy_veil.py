"""Keeps from SymPy the numbers that it would judge by floating point, or expand for ever.

SymPy simplifies as it builds, and asks floats for the signs that it needs: it takes
log(1 + exp(-100)) - exp(-101) for negative. So such a part is replaced by a symbol while the
whole is built, and is put back at the end without any evaluation.
"""

from functools import cmp_to_key
from typing import Any

import sympy

from .sympy_forms import unevaluated

_CANONICAL = cmp_to_key(sympy.Basic.compare)
_ASSUMPTIONS = {1: {"positive": True}, -1: {"negative": True}, None: {"real": True}}


def is_tame(form: Any) -> bool:
    """Whether it is a product of numbers whose signs show in their form."""
    if form.is_Mul:
        return all(map(is_tame, form.args))
    if form.is_Pow:
        return bool(form.exp.is_Rational and (form.base.is_Rational or form.base is sympy.pi))
    if isinstance(form, sympy.exp):
        return bool(form.exp.is_Rational)
    return bool(form.is_Rational) or form in (sympy.pi, sympy.E)


class Veil:
    def __init__(self) -> None:
        self._symbols: dict[Any, Any] = {}
        self._shown: dict[Any, Any] = {}

    def hide(self, form: Any, sign: int | None = None) -> Any:
        """A real symbol that stands for the form."""
        shown = self.show(form)
        if shown not in self._symbols:
            self._symbols[shown] = symbol = sympy.Dummy(**_ASSUMPTIONS[sign])
            self._shown[symbol] = shown
        return self._symbols[shown]

    def hide_numbers(self, form: Any, sign: int | None = None) -> Any:
        """Hides the values of functions in a fresh form. `sign` is that of the whole."""
        if is_tame(form) or not form.is_number:
            return form
        coefficient, rest = form.as_coeff_Mul()
        if coefficient != 1:
            return coefficient * self.hide_numbers(
                rest, sign and (sign if coefficient > 0 else -sign)
            )
        if form.is_Add or form.is_Mul:
            return form.func(*map(self.hide_numbers, form.args))
        return self.hide(form, sign)

    def show(self, form: Any) -> Any:
        """The form with all that was hidden, in the order that SymPy itself would store it."""
        if form not in self._shown:
            args = [self.show(arg) for arg in form.args]
            if all(new == old for new, old in zip(args, form.args, strict=True)):
                shown = form
            elif form.is_Add or form.is_Mul:
                parts = [part for arg in args for part in form.func.make_args(arg)]
                parts.sort(key=lambda part: (not part.is_Rational, _CANONICAL(part)))
                shown = form.func(*parts, evaluate=False)
            else:
                shown = unevaluated(form.func, *args)
            self._shown[form] = self._shown[shown] = shown
        return self._shown[form]
