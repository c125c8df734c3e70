import mpmath
import pytest
import sympy

import exactdp as xd

THIRD = sympy.Rational(1, 3)


def test_an_inner_minimum_without_a_closed_form():
    def f(x):
        return (1 + 2 * x - mpmath.log(2 + 2 * x)) / (2 * x * mpmath.log(2))

    found = xd.infimum("(1 + 2*x - log(2 + 2*x))/(2*x*log(2))", {"x": "(0, oo)"}, digits=21)
    assert (found.value, found.closed_form) == ("1.14955690850005484743", None)
    with mpmath.workdps(50):
        place = mpmath.findroot(lambda x: mpmath.diff(f, x), 1.5)
        low, high = (mpmath.mpf(end.p) / end.q for end in found.bounds)
        assert low < f(place) < high
        assert abs(float(found.at["x"]) - place) < 1e-9
    assert xd.verify(found.proved.certificate).status == "proved"


@pytest.mark.parametrize(
    ("find", "expression", "over", "value", "at", "verb"),
    [
        (xd.supremum, "x*exp(-x)", {"x": "[0, oo)"}, 1 / sympy.E, [1], "reached"),
        (xd.infimum, "1/x", {"x": "[1, oo)"}, 0, [sympy.oo], "approached"),
        (xd.infimum, "1/log(x)", {"x": "[2, oo)"}, 0, [sympy.oo], "approached"),
        (xd.supremum, "sin(x)/x", {"x": "(0, 3]"}, 1, [0], "approached"),
        (xd.supremum, "(1 + 1/n)^n", {"n": "int [1, oo)"}, sympy.E, [sympy.oo], "approached"),
        (xd.supremum, "n^3/2^n", {"n": "int [1, 1000]"}, 4, [4], "reached"),
        (
            xd.infimum,
            "(x - y)^2 + (3*x - 1)^2 + k",
            {"x": "[0, 1]", "y": "[0, 1]", "k": "{3, 2}"},
            2,
            [THIRD, THIRD, 2],
            "reached",
        ),
    ],
)
def test_sharp_extrema(find, expression, over, value, at, verb):
    found = find(expression, over, digits=6)
    assert (found.status, found.sharp, found.closed_form) == ("found", True, value)
    assert found.bounds[0] <= value <= found.bounds[1]
    assert (list(found.at.values()), found.where.split()[0]) == (at, verb)


def test_slow_growth_is_unbounded():
    found = xd.supremum("log(x)", {"x": "[1, oo)"})
    assert (found.status, found.at, found.bounds) == ("unbounded", {"x": sympy.oo}, (None, None))


def test_an_undefined_expression_has_no_bounds():
    found = xd.supremum("(exp(x) - 1)/x", {"x": "[0, 1]"})
    assert (found.status, found.at, found.value) == ("undefined", {"x": 0}, None)
