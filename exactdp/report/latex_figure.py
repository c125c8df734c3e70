"""Curves in LaTeX's own picture environment, so that a report is one file and needs no extra."""

import math
from collections.abc import Callable, Iterator
from itertools import pairwise

from ..syntax.latex_printer import decimal_latex
from .curves import curves_of
from .typeset import printer_for
from .views import View, as_float

COLOURS = r"""\definecolor{curve0}{HTML}{0072B2}
\definecolor{curve1}{HTML}{D55E00}
\definecolor{curve2}{HTML}{009E73}
\definecolor{curve3}{HTML}{CC79A7}"""
_COLOUR_COUNT = 4
_WIDTH, _HEIGHT, _MARGIN = 160, 85, 52  # in points
_SAMPLES = 65


def _number(value: float) -> str:
    digits, _, power = f"{value:.3g}".partition("e")
    return rf"\scriptsize${decimal_latex(f'{digits}e{int(power)}' if power else digits)}$"


def _placing(lo: float, hi: float, size: int, logarithmic: bool) -> Callable[[float], float]:
    warp = math.log if logarithmic else float
    width = warp(hi) - warp(lo)
    return lambda value: round(size * ((warp(value) - warp(lo)) / width if width else 0.5), 1)


def _segment(a: tuple[float, float], b: tuple[float, float]) -> str:
    """LaTeX draws a line of any slope only as a row of dots."""
    middle = (round((a[0] + b[0]) / 2, 1), round((a[1] + b[1]) / 2, 1))
    points = "".join(f"({x},{y})" for x, y in (a, middle, b))
    return rf"\qbezier[{int(3 * math.dist(a, b)) + 1}]{points}"


def _panel(view: View, places: list[float], curves: list[list[float]], title: str) -> Iterator[str]:
    (scale,) = view.scales
    values = [y for curve in curves for y in curve if not math.isnan(y)] or [0.0]
    values += [0.0] * (title == "gap")
    lo, hi = min(values), max(values)
    across = _placing(places[0], places[-1], _WIDTH, scale.logarithmic)
    up = _placing(lo, hi, _HEIGHT, False)
    name = f"${printer_for(view.statement).name(scale.name)}$" + " (log scale)" * scale.logarithmic
    yield rf"\begin{{picture}}({_WIDTH + _MARGIN},{_HEIGHT + 28})({-_MARGIN},-14)"
    yield rf"\put(0,-3){{\color{{gray}}\framebox({_WIDTH},{_HEIGHT + 6}){{}}}}"
    labels = [
        (0, -6, "tl", _number(places[0])),
        (_WIDTH, -6, "tr", _number(places[-1])),
        (_WIDTH / 2, -6, "t", rf"\scriptsize {name}"),
        (_WIDTH / 2, _HEIGHT + 6, "b", rf"\scriptsize {title}"),
        *((-3, up(y), "r", _number(y)) for y in sorted({lo, hi})),
    ]
    if lo < 0 < hi:
        yield rf"\put(0,{up(0)}){{\color{{gray}}\line(1,0){{{_WIDTH}}}}}"
    for x, y, anchor, text in labels:
        yield rf"\put({x},{y}){{\makebox(0,0)[{anchor}]{{{text}}}}}"
    yield r"\linethickness{0.7pt}"
    for index, curve in enumerate(curves):
        yield rf"\color{{curve{index % _COLOUR_COUNT}}}"
        spots = [(across(x), up(y)) for x, y in zip(places, curve, strict=True)]
        yield from (_segment(a, b) for a, b in pairwise(spots) if not math.isnan(a[1] + b[1]))
    if view.witness is not None:
        spot = places.index(as_float(view.witness[scale.name]))
        for y in (curve[spot] for curve in curves if not math.isnan(curve[spot])):
            yield rf"\put({across(places[spot])},{up(y)}){{\color{{black}}\circle*{{4}}}}"
    yield r"\end{picture}"


def figure_latex(view: View) -> str:
    """The sides of a claim in one variable, beside their gap. Empty if there is too little."""
    curves = curves_of(view, _SAMPLES)
    if sum(not math.isnan(y) for y in curves.gaps[0]) < 3:
        return ""
    words = ["left", "right"] if len(curves.sides) == 2 else range(1, len(curves.sides) + 1)
    key = ", ".join(
        rf"\textcolor{{curve{index % _COLOUR_COUNT}}}{{{word}}}" for index, word in enumerate(words)
    )
    lines = [
        *_panel(view, curves.places, curves.sides, f"sides: {key}"),
        *_panel(view, curves.places, curves.gaps, "gap"),
    ]
    return "%\n".join(lines)
