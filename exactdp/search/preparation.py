"""Tactics that remove what calculus cannot handle: ends, pieces, integers, floors and gammas."""

from collections.abc import Iterator
from dataclasses import replace as changed

from flint import fmpq

from ..kernel.axes import Range, interval
from ..kernel.conditions import Condition, condition_of
from ..kernel.enclosure import binomial_by_gamma
from ..kernel.expr import Expr, difference, num, rebuilt, replace, subtrees
from ..kernel.numbers import precision
from ..kernel.proof import Region
from ..kernel.ring import total
from .cutting import along
from .forms import free_subtrees, simplify
from .plans import Plan, Situation, change, rewrite, split
from .rationals import near
from .samples import ends_of

FEW_VALUES = 8
MANY_VALUES = 3000
MAX_JUMPS = 40
_PIECEWISE = ("abs", "min", "max", "cases")


def plain_form(s: Situation) -> Iterator[Plan]:
    """Drop preconditions once they are shown, and write short sums out."""
    done: dict[Expr, Expr] = {}
    for part in subtrees(s.f):
        args = [done[arg] for arg in part.args]
        done[part] = args[1] if part.op == "require" else rebuilt(part, args)
    outermost = _first_piece(s.f)
    if done[s.f] is not s.f and outermost is None and s.relation != "defined":
        yield rewrite(done[s.f])
        return
    for part in free_subtrees(s.f, "sum") if s.relation != "defined" else ():
        with precision(128):
            terms = s.enclosure.terms(part)
        if terms is not None:
            yield rewrite(replace(s.f, {part: total(terms)}))
            return


def finite_axes(s: Situation) -> Iterator[Plan]:
    used = s.f.free.union(*(c.expr.free for c in s.region.assumptions))
    counts = {name: axis.count for name, axis in s.region.axes if name in used}
    for name, count in counts.items():
        axis = s.region.by_name[name]
        if count is None or (isinstance(axis, Range) and count > FEW_VALUES):
            continue
        if count > FEW_VALUES:
            lo, hi = ends_of(axis)
            slack = (
                0 if all(axis.at(i).op == "num" for i in (0, count - 1)) else (hi or 0) - (lo or 0)
            )
            if lo is not None and hi is not None and not slack:
                yield change(
                    s.region.with_axis(name, interval(num(lo), num(hi), False, False, axis.integer))
                )
        if count <= MANY_VALUES:
            yield Plan("each", {"variable": name})
        return


def faces(s: Situation) -> Iterator[Plan]:
    """On an open box, zeros of roots and of bases no longer get in the way."""
    if s.relation == "==" and s.factored is not None and s.factored.constant == 0:
        yield rewrite(num(0))
        return
    for name, axis in s.ranges.items():
        for end, is_open in ((axis.lo, axis.lo_open), (axis.hi, axis.hi_open)):
            if end is not None and not is_open and not axis.integer:
                yield split(name, end)
                return


def _first_piece(tree: Expr) -> Expr | None:
    """The outermost choice whose own test has none."""
    available = set(free_subtrees(tree, *_PIECEWISE))
    for part in reversed(list(subtrees(tree))):
        if part in available:
            tested = part.args[:1] if part.op == "cases" else part.args
            inner = next(filter(None, map(_first_piece, tested)), None)
            return part if inner is None or part.op == "cases" else inner
    return None


def pieces(s: Situation) -> Iterator[Plan]:
    part = _first_piece(s.f)
    if part is None:
        return
    if part.op == "cases":
        test, branches = condition_of(part.args[0]), part.args[1:]
    elif part.op == "abs":
        test, branches = Condition(part.args[0], ">="), (part.args[0], -part.args[0])
    else:
        test = Condition(difference(*part.args), ">=")
        branches = part.args if part.op == "max" else part.args[::-1]
    if test.relation == "integer":
        return
    otherwise = test.negated() if part.op == "cases" else Condition(test.expr, "<=")
    options = list(zip((test, otherwise), branches, strict=True))
    for condition, branch in options:
        if s.evident(*condition):
            yield rewrite(replace(s.f, {part: branch}))
            return
    for condition, branch in options:
        if s.likely(*condition):
            yield rewrite(replace(s.f, {part: branch}), None, condition)
    yield from along(s, test.expr, test.relation)


def _relaxed(region: Region, names: list[str]) -> Region:
    for name in names:
        region = region.with_axis(name, changed(region.range_of(name), integer=False))
    return region


def integers(s: Situation) -> Iterator[Plan]:
    """Let integers be real, if need be after setting the first few apart."""
    names = [name for name, axis in s.ranges.items() if axis.integer]
    if not names:
        return
    size = s.region.by_name[names[0]].count
    if len(s.region.axes) == 1 and size is not None and size <= MANY_VALUES:
        yield Plan("points")
    yield change(_relaxed(s.region, names))
    for name in names:
        axis = s.ranges[name]
        if axis.lo is None:
            yield split(
                name, num(min(0, axis.hi.value - 4) if axis.hi else 0), cost=axis.hi is not None
            )
            continue
        for count in (
            (1, 4, 16, 128, MANY_VALUES) if len(s.region.axes) == 1 else (1, 4, FEW_VALUES)
        ):
            last = axis.lo.value + count - 1
            if axis.hi is None or last + 1 < axis.hi.value:
                rest = changed(axis, lo=num(last + 1), integer=False)
                if s.likely(s.f, s.relation, s.region.with_axis(name, rest)):
                    plan = split(name, num(last + fmpq(1, 2)))
                    yield changed(plan, then=change(s.region.with_axis(name, rest)))
        if axis.count is not None and axis.count <= 200:
            yield Plan("each", {"variable": name})


def jumps(s: Situation) -> Iterator[Plan]:
    """A floor is its argument less a share, or is constant between two jumps."""
    for part in free_subtrees(s.f, "floor", "ceil")[:1]:
        if part not in subtrees(simpler := simplify(part, s.region)) and not free_subtrees(
            simpler, "floor"
        ):
            yield rewrite(replace(s.f, {part: simpler}))
            return
        yield Plan("remainder", {"term": part, "variable": s.fresh("theta")})
        with precision(128):
            extent = s.enclosure(part.args[0])
        start = None if extent.lo is None else near(extent.lo)
        if start is not None and len(part.free) == 1 and start < MAX_JUMPS:
            yield from along(s, part.args[0] - ((start + fmpq(1, 10**9)).floor() + 1))


def stirling(s: Situation) -> Iterator[Plan]:
    for part in [p for p in free_subtrees(s.f, "binomial") if p.free][:1]:
        form = binomial_by_gamma(*part.args)
        arguments = [gamma.args[0] for gamma in free_subtrees(form, "gamma")]
        yield rewrite(replace(s.f, {part: form}), None, *(Condition(x, ">") for x in arguments))
        return
    for part in [p for p in free_subtrees(s.f, "gamma") if p.free][:1]:
        shifted = s.likely(part.args[0] - 1, ">") and num(1) in part.args[0].args
        for order in range(3):
            params = {
                "term": part,
                "variable": s.fresh("theta"),
                "order": order,
                "shifted": shifted,
            }
            yield Plan("remainder", params)
