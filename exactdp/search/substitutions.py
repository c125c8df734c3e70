"""Tactics that bring in a new variable."""

from collections.abc import Iterator

from ..kernel.axes import Range
from ..kernel.expr import Expr, num, replace, subtrees, var
from ..kernel.numbers import precision
from ..kernel.proof import Region
from ..kernel.ring import raised, total
from .forms import free_subtrees, rational_ends, roots
from .plans import Plan, Situation, change


def range_of(s: Situation, tree: Expr) -> Range:
    with precision(128):
        extent = s.enclosure(tree)
    lo, hi = rational_ends(extent)
    lo_open = lo is None or extent.lo_open or (extent.lo is not None and lo < extent.lo)
    hi_open = hi is None or extent.hi_open or (extent.hi is not None and hi > extent.hi)
    return Range(None if lo is None else num(lo), None if hi is None else num(hi), lo_open, hi_open)


def _generalised(s: Situation, part: Expr, general: Expr, name: str, cost: int) -> Iterator[Plan]:
    extent = range_of(s, part)
    if extent.count == 1:
        return
    kept = tuple(c for c in s.region.assumptions if c.expr.free <= general.free)
    axes = tuple(pair for pair in s.region.axes if pair[0] in general.free)
    region = Region(axes, kept).with_axis(name, extent)
    if s.prover.batch(region).is_defined(general, like=s.batch(s.f)):
        yield Plan(
            "instance", {"region": region, "general": general, "inverse": {name: part}}, cost=cost
        )


def merged(s: Situation) -> Iterator[Plan]:
    """A subtree that holds every use of a variable may as well be the variable."""
    name = s.fresh("u")
    kinds = ("log", "exp", "sqrt", "mul", "div", "Phi", "atan", "pow", "gamma_upper", "beta_lower")
    for part in reversed(free_subtrees(s.f, *kinds)):
        general = replace(s.f, {part: var(name)})
        lost = len(s.f.free - general.free)
        simpler = lost > 1 or part.op not in ("mul", "div", "pow", "exp", "sqrt")
        if lost and simpler and part is not s.f and s.evident(part, "defined"):
            yield from _generalised(s, part, general, name, cost=0)
            return


def frozen(s: Situation) -> Iterator[Plan]:
    """Let one generator take any value in its range."""
    p, name = s.polynomial, s.fresh("u")
    if p is None or len(p.degrees) < 2:
        return
    for generator, _ in reversed(p.degrees):
        tree = p.power_tree(generator, 1)
        if generator.base.op != "var" and s.evident(tree, "defined"):
            parts = p.parts(generator).items()
            general = total(
                [p.factored(c) * raised(var(name), k) if k else p.factored(c) for k, c in parts]
            )
            yield from _generalised(
                s, tree, general, name, cost=0 if generator.base.op in ("sin", "cos") else 1
            )


def argument(s: Situation) -> Iterator[Plan]:
    """Make a variable of a function's argument that mixes several."""
    u = s.fresh("u")
    calls = [
        p
        for p in subtrees(s.f)
        if p.op in ("exp", "log", "sqrt", "Phi", "atan", "sinh", "cosh", "sin", "cos")
    ]
    mixed = [p.args[0] for p in calls if len(p.free) > 1 and p.free <= s.region.by_name.keys()]
    for inner in list(dict.fromkeys(mixed))[:3]:
        if not s.evident(inner, "defined"):
            continue
        wider = s.region.with_axis(u, range_of(s, inner))
        for name in sorted(inner.free.intersection(s.sweeping)):
            for value in roots(inner - var(u), name, wider)[:1]:
                region = wider.fixing(name, value)
                if s.prover.batch(region).is_defined(
                    replace(s.f, {var(name): value}), like=s.batch(s.f)
                ):
                    yield change(region, {name: value}, {u: inner}, cost=1)
