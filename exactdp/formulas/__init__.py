"""The closed forms, each with its preconditions and source."""

from ..kernel.formula import Formula
from ..kernel.primitives import Primitive
from . import accounting

FORMULAS: dict[str, Formula] = {formula.name: formula for formula in accounting.FORMULAS}
TRUSTED: dict[str, Primitive] = {primitive.name: primitive for primitive in accounting.TRUSTED}
