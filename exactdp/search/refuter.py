"""The search for a point at which a claim is false or undefined."""

import random
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import islice, product

from flint import arb, fmpq

from ..kernel.axes import Axis, Range, constant
from ..kernel.conditions import Condition, Inapplicable, condition_of
from ..kernel.errors import ExactDPError
from ..kernel.expr import Expr, difference, num, substitute, subtrees
from ..kernel.interval import Empty
from ..kernel.limits import spend
from ..kernel.numbers import precision
from ..kernel.point import Point
from ..kernel.primitives import PRIMITIVES
from ..kernel.proof import Goal, Region
from ..kernel.rules import oriented
from ..kernel.statement import Finding, Statement
from .bisection import suspects
from .descent import Score, line_search, wide_scan
from .forms import roots, simplify
from .rationals import complexity, roundest_between, simplest_between
from .samples import Batch, Place, approximate, draw, ends_of, spread, terms_of, within
from .witness import simple_values, simplest

JUDGING_BITS = 6000
_SCAN_BITS = 600


class Refuter:
    def __init__(self, statement: Statement) -> None:
        self.statement = statement
        self.region = Region(statement.axes, statement.premises)
        self.member: Point | None = None  # a point where the claim holds
        self._judged: set[tuple[Expr, ...]] = set()
        self._finite = {
            name: {approximate(axis.at(i)): axis.at(i) for i in _indices(axis)}
            for name, axis in statement.axes
            if not isinstance(axis, Range)
        }

    def exact(self, place: Place) -> dict[str, Expr]:
        return {n: self._finite.get(n, {}).get(x) or num(x) for n, x in place.items()}

    def judge(self, point: Point) -> Finding | None:
        key = tuple(point[name] for name, _ in self.statement.axes)
        if key in self._judged:
            return None
        self._judged.add(key)
        spend(20)
        with suppress(ExactDPError):
            kind, link, reason = self.statement.judge(point, JUDGING_BITS)
            if kind in ("holds", "refuted", "undefined") and self.statement.contains(point):
                if kind == "refuted" or kind == "undefined":
                    return simplest(Finding(self.statement, kind, point, link, reason))
                self.member = self.member or point
        return None

    def _first(self, points: Iterator[Point]) -> Finding | None:
        return next(filter(None, map(self.judge, points)), None)

    def quickly(self) -> Finding | None:
        """Simple points, then samples, then the places where a part of the claim vanishes."""
        columns = [simple_values(axis)[:5] for _, axis in self.statement.axes]
        names = [name for name, _ in self.statement.axes]
        ranked = sorted(islice(product(*(range(len(c)) for c in columns)), 4000), key=sum)
        simple = (
            {n: c[i] for n, c, i in zip(names, columns, row, strict=True)} for row in ranked[:12]
        )
        return (
            self._first(simple)
            or self._among(draw(self.region, 60 * len(names)), 256)
            or self._first(islice(self._special_points(), 40))
        )

    def thoroughly(self, seed: int) -> Finding | None:
        """Every scale, descent from the closest calls, and boxes that enclosures cannot clear."""
        if seed == 0 and (found := self._among(self._scattered(), _SCAN_BITS)):
            return found
        for condition in self._targets:
            for relative in (True, False):
                if found := self._descend(condition, relative, seed):
                    return found
            boxes = suspects(Goal(condition, self.region), 150 * (seed + 1) ** 2)
            if found := self._among([{**self._anywhere, **place} for place in boxes], 256):
                return found
        return self._first(islice(self._special_points(), 400))

    def _among(self, places: list[Place], bits: int) -> Finding | None:
        """Judge those places at which loose values suggest a failure, a tie or no value."""
        batch = Batch(places, bits)
        inside = [True] * len(places)
        doubts = [0] * len(places)
        for position, condition in enumerate(
            (*self.statement.premises, *self.statement.claim.links)
        ):
            is_link = position >= len(self.statement.premises)
            signs = batch.signs(condition.expr)
            for i, truth in enumerate(batch.truths(condition)):
                if inside[i] and (truth is None or (is_link and not truth)):
                    doubts[i] = max(doubts[i], 2 if signs[i] else 1)
                inside[i] = inside[i] and (is_link or truth is not False)
        ranked = sorted(
            range(len(places)), key=lambda i: (-doubts[i], sum(map(complexity, places[i].values())))
        )
        chosen = [i for i in ranked if doubts[i]][:10]
        chosen += [i for i in ranked if inside[i] and not doubts[i]][: 3 * (self.member is None)]
        return self._first(self.exact(places[i]) for i in chosen)

    @cached_property
    def _scans(self) -> dict[str, list[fmpq]]:
        return {name: wide_scan(axis, far=True) for name, axis in self.statement.axes}

    @cached_property
    def _anywhere(self) -> Place:
        return {name: min(scan, key=complexity) for name, scan in self._scans.items() if scan}

    def _scattered(self) -> list[Place]:
        if not all(self._scans.values()):
            return []
        rng = random.Random(0)
        places = [{**self._anywhere, name: x} for name, scan in self._scans.items() for x in scan]
        for _ in range(300 * (len(self._scans) > 1)):
            place = {
                n: rng.choice(rng.choice([scan, spread(self.region.by_name[n])[::3] or scan]))
                for n, scan in self._scans.items()
            }
            first, second = rng.sample(sorted(place), 2)
            beside = place[second] * (1 + rng.choice([1, -1]) * fmpq(1, 10 ** rng.randint(1, 9)))
            axis = self.region.by_name[first]
            if rng.random() < 0.2 and isinstance(axis, Range) and within(axis, beside):
                place[first] = beside
            places.append(place)
        return places

    @cached_property
    def _targets(self) -> list[Condition]:
        """The links, then what being defined asks for, each as a value to drive below 0."""
        found = []
        for tree, relation in map(oriented, (*self.statement.claim.links, *self._obligations)):
            if relation in (">", ">="):
                found.append(Condition(tree, relation))
            elif relation == "!=":
                found.append(Condition(tree**2, ">"))
        links = len(self.statement.claim.links)
        enclosure = self.region.enclosure()
        doubtful = []
        for condition in found[links:]:
            with suppress(Exception), precision(128):
                if enclosure.shows(condition):
                    continue
            doubtful.append(condition)
        return [c for c in found[:links] + doubtful[:4] if c.expr.free]

    @cached_property
    def _obligations(self) -> list[Condition]:
        found: list[Condition] = []
        for link in (*self.statement.premises, *self.statement.claim.links):
            for part in subtrees(link.expr):
                if part.op == "div" or (part.op == "pow" and not _is_natural(part.args[1])):
                    found.append(Condition(part.args[part.op == "div"], "!="))
                elif part.op == "require":
                    found.append(condition_of(part.args[0]))
                elif part.op in PRIMITIVES:
                    found += PRIMITIVES[part.op].conditions(part.args)
        names = self.region.by_name.keys()
        return [c for c in dict.fromkeys(found) if c.expr.free and c.expr.free <= names]

    def _special_points(self) -> Iterator[Point]:
        """Where a link, an assumption, a denominator or the argument of a kink or a spike is 0."""
        conditions = (*self.statement.premises, *self._obligations, *self.statement.claim.links)
        trees = [
            c.expr
            for c in conditions
            if c not in self.statement.claim.links or c.relation in ("<", ">", "!=")
        ]
        for link in self.statement.claim.links:
            for part in subtrees(link.expr):
                if part.op in ("abs", "exp", "sqrt") or (
                    part.op == "pow" and part.args[0].op == "add"
                ):
                    trees.append(part.args[0])
                elif part.op in ("min", "max", "cases"):
                    trees.append(
                        difference(*(part.args[0].args if part.op == "cases" else part.args))
                    )
        box = Region(self.region.axes)
        for tree in list(dict.fromkeys(t for t in trees if t.free <= box.by_name.keys()))[:16]:
            for name in sorted(tree.free):
                for root in roots(tree, name, box):
                    yield from self._on_surface(name, root)

    def _on_surface(self, name: str, root: Expr) -> Iterator[Point]:
        others = [(n, axis) for n, axis in self.statement.axes if n != name]
        kept = 0
        for values in islice(product(*(simple_values(axis)[:7] for _, axis in others)), 60):
            point = {n: value for (n, _), value in zip(others, values, strict=True)}
            with suppress(ExactDPError, Inapplicable, Empty):
                value = constant(simplify(constant(substitute(root, point)), Region(())))
                if self.region.by_name[name].contains(value):
                    yield {**point, name: value}
                    kept += 1
            if kept >= 4:
                return

    def _score(self, condition: Condition, relative: bool) -> Score:
        def score(places: list[Place]) -> list[arb | None]:
            longest = max((x.height_bits() for place in places for x in place.values()), default=0)
            batch = Batch(places, min(256 + 4 * longest, 1200))
            values = batch(condition.expr)
            if relative:
                sizes = [
                    sum(map(abs, row), arb(0))
                    for row in zip(*map(batch, terms_of(condition.expr)), strict=True)
                ]
                with precision(256):
                    values = [x / size for x, size in zip(values, sizes, strict=True)]
            allowed = zip(
                *(batch.truths(premise) for premise in self.statement.premises), values, strict=True
            )
            return [x.mid() if all(ok) and (x > 0 or x < 0) else None for *ok, x in allowed]

        return score

    def _descend(self, condition: Condition, relative: bool, seed: int) -> Finding | None:
        score = self._score(condition, relative)
        names = [name for name in self.region.by_name if name in condition.expr.free]
        if len(names) == 1:
            starts = self._dips(score, names[0])
        else:
            places = draw(self.region, 100 * len(names), seed + 2)
            scored = [(x, p) for x, p in zip(score(places), places, strict=True) if x is not None]
            scored.sort(key=lambda pair: pair[0])
            starts = [
                p for _, p in scored[:2] + scored[len(scored) // 8 :: max(1, len(scored) // 3)][:2]
            ]
        for place in starts:
            brackets = {}
            for sweep in range(1 if len(names) == 1 else 4 + 4 * seed):
                for name in names:
                    axis, here = self.region.by_name[name], place[name]
                    scan = (
                        self._nearby(name, here)
                        if len(names) == 1
                        else self._around(axis, here, sweep)
                    )
                    rounds = 16 * (seed + 1) ** 2 if len(names) == 1 else 3 + sweep
                    place, value, brackets[name] = line_search(
                        score, place, name, axis, rounds, scan
                    )
                    if value is not None and value < 0 and (found := self.judge(self.exact(place))):
                        return found
            for digits in (3, 7):
                rounded = {
                    n: simplest_between(x - abs(x) / 10**digits, x + abs(x) / 10**digits)
                    if n in names and isinstance(self.region.by_name[n], Range)
                    else x
                    for n, x in place.items()
                }
                if condition.relation == ">" and (found := self.judge(self.exact(rounded))):
                    return found
        return None

    def _nearby(self, name: str, here: fmpq) -> list[fmpq]:
        scan = self._scans[name]
        index = scan.index(here)
        return scan[max(index - 1, 0) : index + 2]

    def _around(self, axis: Axis, here: fmpq, sweep: int) -> list[fmpq]:
        if not isinstance(axis, Range):
            return spread(axis)
        steps = [(abs(here) or fmpq(1)) / 10**k for k in (1, 2, 4, 7)]
        near = [here + way * step for step in steps for way in (1, -1)]
        near += [
            end + (here - end) / k for end in ends_of(axis) if end is not None for k in (3, 100)
        ]
        near = [
            fmpq(x.floor())
            if axis.integer
            else roundest_between(x, x + abs(x - here) / 50)
            if x != here
            else x
            for x in near
        ]
        return [x for x in near if within(axis, x)] + (spread(axis) if sweep == 0 else [])

    def _dips(self, score: Score, name: str) -> list[Place]:
        places = [{**self._anywhere, name: x} for x in self._scans[name] if x.height_bits() < 400]
        line = [(x, p) for x, p in zip(score(places), places, strict=True) if x is not None]
        dips = [
            pair
            for i, pair in enumerate(line)
            if all(pair[0] <= other for other, _ in line[max(i - 1, 0) : i + 2])
            and pair[1][name].height_bits() < (140 if 0 < i < len(line) - 1 else 64)
        ]
        return [place for _, place in sorted(dips, key=lambda pair: pair[0])[:8]]


def _indices(axis: Axis) -> list[int]:
    count = axis.count or 1
    return sorted({i * (count - 1) // 23 for i in range(24)})


def _is_natural(tree: Expr) -> bool:
    return tree.op == "num" and tree.value.q == 1 and tree.value >= 0
