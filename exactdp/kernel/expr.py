"""The expression tree. It keeps what the author wrote: nothing is simplified on construction.

Equal trees are the same object, so `is`, `==` and hashing are all cheap.

op                      args                     value
num                                              the rational
var                                              the name
pi, e
add, mul                two or more
neg, div, pow           one, two, two
sum                     body, first, last        the name of the index
cases                   condition, then, else
require                 condition, body          what to tell the user if it fails
<, <=, >, >=, ==, !=    left, right              (conditions)
integer                 one                      (a condition)
list                    any                      (an argument of a formula)
formula, trusted        any                      the Formula, or the Primitive
a function's name       its arguments
"""

from __future__ import annotations

import zlib
from collections.abc import Callable, Iterator, Mapping
from typing import Any, TypeAlias
from weakref import WeakValueDictionary

from flint import fmpq, fmpz

RELATIONS = ("<", "<=", ">", ">=", "==", "!=")

Operand: TypeAlias = "Expr | int | fmpz | fmpq"


class Expr:
    __slots__ = ("__weakref__", "args", "depth", "free", "op", "rank", "size", "value")

    op: str
    args: tuple[Expr, ...]
    value: Any
    free: frozenset[str]
    depth: int
    size: int
    rank: int  # orders trees alike in every process

    def __add__(self, other: Operand) -> Expr:
        return node("add", *(self.args if self.op == "add" else (self,)), lift(other))

    def __mul__(self, other: Operand) -> Expr:
        return node("mul", *(self.args if self.op == "mul" else (self,)), lift(other))

    def __sub__(self, other: Operand) -> Expr:
        return self + -lift(other)

    def __truediv__(self, other: Operand) -> Expr:
        return node("div", self, lift(other))

    def __pow__(self, other: Operand) -> Expr:
        return node("pow", self, lift(other))

    def __neg__(self) -> Expr:
        return node("neg", self)

    def __radd__(self, other: Operand) -> Expr:
        return lift(other) + self

    def __rsub__(self, other: Operand) -> Expr:
        return lift(other) - self

    def __rmul__(self, other: Operand) -> Expr:
        return lift(other) * self

    def __rtruediv__(self, other: Operand) -> Expr:
        return lift(other) / self

    def __rpow__(self, other: Operand) -> Expr:
        return lift(other) ** self

    def __lt__(self, other: Operand) -> Expr:
        return node("<", self, lift(other))

    def __le__(self, other: Operand) -> Expr:
        return node("<=", self, lift(other))

    def __gt__(self, other: Operand) -> Expr:
        return node(">", self, lift(other))

    def __ge__(self, other: Operand) -> Expr:
        return node(">=", self, lift(other))

    def __reduce__(self) -> tuple[Any, ...]:
        return _intern, (self.op, self.args, self.value)

    def __repr__(self) -> str:
        if self.op in ("num", "var"):
            return str(self.value)
        return f"{getattr(self.value, 'name', self.op)}({', '.join(map(repr, self.args))})"


_TREES: WeakValueDictionary[tuple[Any, ...], Expr] = WeakValueDictionary()
_NO_NAMES: frozenset[str] = frozenset()
_RANK_MODULUS = 2**61 - 1


def _intern(op: str, args: tuple[Expr, ...], value: Any) -> Expr:
    key = (op, int(value.p), int(value.q)) if op == "num" else (op, args, value)
    tree = _TREES.get(key)
    if tree is not None:
        return tree
    tree = Expr()
    tree.op, tree.args, tree.value = op, args, value
    free, depth, size = frozenset([value]) if op == "var" else _NO_NAMES, 0, 1
    if op == "num":
        rank = int((value.p * 31 + value.q) % _RANK_MODULUS)
    else:
        rank = zlib.crc32(f"{op} {getattr(value, 'name', value)}".encode(errors="replace"))
    for position, arg in enumerate(args):
        names = arg.free - {value} if op == "sum" and position == 0 else arg.free
        free = free if names <= free else free | names
        depth, size = max(depth, arg.depth), size + arg.size
        rank = (rank * 1_000_003 + arg.rank**2 + 1) % _RANK_MODULUS
    tree.free, tree.depth, tree.size, tree.rank = free, depth + 1, size, rank
    return _TREES.setdefault(key, tree)


def node(op: str, *args: Expr, value: Any = None) -> Expr:
    return _intern(op, args, value)


def num(value: int | fmpz | fmpq) -> Expr:
    return _intern("num", (), fmpq(value))


def var(name: str) -> Expr:
    return _intern("var", (), name)


def lift(x: Operand) -> Expr:
    return x if isinstance(x, Expr) else num(x)


def call(name: str, *args: Operand) -> Expr:
    """A built-in function, or a condition such as `==` or `integer`."""
    return node(name, *map(lift, args))


def cases(condition: Expr, then: Operand, otherwise: Operand) -> Expr:
    """Only the branch that is taken needs to be defined."""
    return node("cases", condition, lift(then), lift(otherwise))


def require(condition: Expr, body: Expr, message: str) -> Expr:
    """`body` where the condition holds, and undefined elsewhere."""
    return node("require", condition, body, value=message)


def summation(index: str, first: Operand, last: Operand, body: Callable[[Expr], Expr]) -> Expr:
    """The sum of body(i) over the integers first..last, or 0 if there are none.

    The index is renamed if `body` closes over a variable of the same name.
    """
    index = fresh_name(index, body(ZERO).free)
    return node("sum", body(var(index)), lift(first), lift(last), value=index)


ZERO, ONE, TWO, HALF = num(0), num(1), num(2), num(fmpq(1, 2))
PI, E = node("pi"), node("e")


def difference(left: Expr, right: Expr) -> Expr:
    return left if right is ZERO else node("add", left, -right)


def fresh_name(stem: str, taken: frozenset[str] | set[str] | Mapping[str, Any]) -> str:
    name, count = stem, 0
    while name in taken:
        count += 1
        name = f"{stem}{count}"
    return name


def rebuilt(tree: Expr, args: list[Expr]) -> Expr:
    return _intern(tree.op, tuple(args), tree.value)


def subtrees(tree: Expr) -> Iterator[Expr]:
    """Each distinct subtree once, children first. Includes the bodies of sums."""
    seen: set[Expr] = set()
    stack = [(tree, False)]
    while stack:
        current, visited = stack.pop()
        if visited:
            yield current
        elif current not in seen:
            seen.add(current)
            stack.append((current, True))
            stack.extend((arg, False) for arg in reversed(current.args))


def substitute(tree: Expr, values: Mapping[str, Expr]) -> Expr:
    """Put expressions for free variables, all at once."""
    return replace(tree, {var(name): value for name, value in values.items() if name in tree.free})


def replace(tree: Expr, swaps: Mapping[Expr, Expr]) -> Expr:
    """Swap whole subtrees. An index of summation never captures a name, nor is swapped."""
    done = dict(swaps)

    def visit(current: Expr) -> Expr:
        if current not in done:
            if current.op == "sum":
                body, first, last = current.args
                taken = current.free.union(*(a.free | b.free for a, b in swaps.items()))
                index = fresh_name(current.value, taken)
                body = replace(substitute(body, {current.value: var(index)}), swaps)
                done[current] = node("sum", body, visit(first), visit(last), value=index)
            elif current.args:
                done[current] = rebuilt(current, [visit(arg) for arg in current.args])
            else:
                return current
        return done[current]

    return visit(tree) if any(old is not new for old, new in swaps.items()) else tree
