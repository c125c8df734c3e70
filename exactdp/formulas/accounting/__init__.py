"""Mechanisms, conversions and composition."""

from ...kernel.formula import Formula
from ...kernel.primitives import Primitive

FORMULAS: list[Formula] = []
TRUSTED: list[Primitive] = []
