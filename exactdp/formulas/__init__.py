"""The closed forms, each with its preconditions and source."""

from ..kernel.formula import Formula
from ..kernel.primitives import Primitive

FORMULAS: dict[str, Formula] = {}
TRUSTED: dict[str, Primitive] = {}
