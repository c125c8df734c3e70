"""Conditions on one expression: its sign, that it is an integer, or only that it is defined."""

from typing import NamedTuple

from .expr import Expr, difference

SIGNS_ALLOWED = {
    "<": {-1},
    "<=": {-1, 0},
    ">": {1},
    ">=": {0, 1},
    "==": {0},
    "!=": {-1, 1},
    "defined": {-1, 0, 1},
}
NEGATION = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "==": "!=", "!=": "=="}
MIRROR = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "==", "!=": "!="}


class Condition(NamedTuple):
    """`expr` is defined, and stands in `relation` to 0 (or is "integer", or merely "defined")."""

    expr: Expr
    relation: str

    def negated(self) -> "Condition":
        return Condition(self.expr, NEGATION[self.relation])


def condition_of(test: Expr) -> Condition:
    """What a node such as `a <= b` or `integer(a)` says."""
    return Condition(test.args[0] if test.op == "integer" else difference(*test.args), test.op)


class Unproved(Exception):
    """A step needs a condition that is not evident. Proving it as a lemma lets the step go on."""

    def __init__(self, condition: Condition) -> None:
        super().__init__(condition)
        self.condition = condition


class Inapplicable(Exception):
    """A rule or method does not fit the goal."""
