"""Exact forms are readable, right where SymPy alone is wrong, and never expanded without end."""

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from sympy import E, Rational, erfc, exp, log, pi, sqrt

import exactdp as xd
from exactdp.kernel.errors import PrecisionError, UndefinedError
from exactdp.syntax.sympy_writer import sympy_text

x, p, n, i = sympy.symbols("x p n i", real=True)
GAP = "(log(1 + exp(-100)) - exp(-101))"  # positive, but SymPy takes it for negative


@pytest.mark.parametrize(
    "text, form",
    [
        ("binomial_tail(10, 1/2, 8)", Rational(7, 128)),
        ("chi2_tail(10, 30)", 22403 * exp(-15) / 8),
        ("chi2_tail(1, 4)", erfc(sqrt(2))),
        ("k_functional([5, -4, 3, -2, 1], 2)", 12 + sqrt(5)),
        ("Phi(-40)", erfc(20 * sqrt(2)) / 2),
        ("(1 + sqrt(5))/2", (1 + sqrt(5)) / 2),
        ("2*log(3)/(1 + e) - pi", 2 * log(3) / (1 + E) - pi),
        ("0.1 + 0.2", Rational(3, 10)),
        ("log2(8) + exp(log(2) + 1)", 3 + 2 * E),
        ("(-2)^(log(8)/log(2))", -8),
        ("(1/2)! + binomial(1/2, 3)", sqrt(pi) / 2 + Rational(1, 16)),
        ("sqrt(x^2) + n!", abs(x) + sympy.factorial(n)),
        ("binomial_tail(3, p, 2)", p**3 + 3 * p**2 * (1 - p)),
        ("sum(x^i, i, 0, 2)", 1 + x + x**2),
        ("max(x, 1, pi, 3)", sympy.Max(x, pi)),
        ("cases(x > 0, log(x), 0)", sympy.Piecewise((log(x), x > 0), (0, True))),
        ("cases(x > 0, 1, 1/0)", sympy.Piecewise((1, x > 0), (sympy.nan, True))),
        ("floor(erf(30))", 0),
        ("ceil(exp(exp(-300)))", 2),
        ("floor(log(10^200 - 1)/log(10))", 199),
        ("floor(log(1000)/log(10))", 3),
        ("min(log(1 + exp(-100)), exp(-101))", exp(-101)),
        (f"cases({GAP} > 0, 1, 2)", 1),
    ],
)
def test_forms(text, form):
    assert xd.exact(text) == form


@pytest.mark.parametrize(
    "template",
    ["abs(G)", "sqrt(G^2)", "(G^4)^(1/4)", "2*sqrt(G^2)", "log(G)", "sqrt(G)", "max(G, 0)",
     "abs(x*G)", "sqrt(x^2*G^2)", "abs(x^2 + G - 1)", "max(x^2*G, 0)", "cases(x^2*G > 0, 1, 2)",
     "ceil(x*G)", "log(x*G)", "abs(-G)^(1/3)", "sum(sqrt(G^2)*x, i, 1, x)"],
)  # fmt: skip
@pytest.mark.parametrize("gap", [GAP, "log(1 + 1e-50)", "(1 - erf(30))"])
def test_sympy_never_decides_a_sign(template, gap):
    text = template.replace("G", gap)
    assert float(xd.evaluate(xd.exact(text), {"x": 1})) == float(xd.evaluate(text, {"x": 1}))


@pytest.mark.parametrize(
    "text, printed",
    [
        ("9**9**9", "9**387420489"),
        ("2*factorial(10^8)", "2*factorial(100000000)"),
        ("chi2_tail(10000, 11000)", "uppergamma(5000, 5500)/gamma(5000)"),
        ("1e-217147240959", "10**(-217147240959)"),
        ("(2*x)^(10^9)", "(2*x)**1000000000"),
        ("exp(exp(exp(100)))", "exp(exp(exp(100)))"),
        ("sum(1/i^2, i, 1, 10^7)", "Sum(i**(-2), (i, 1, 10000000))"),
        ("binomial_tail(2*10^9, 1/2, 10^9)", "betainc_regularized(1000000000, 1000000001, 0, 1/2)"),
        ("1 + binomial_quantile(10, 1/2, 1/2)", "binomial_quantile(10, 1/2, 1/2) + 1"),
        ("gaussian_sigma(1, 1e-5)", "gaussian_sigma(1, 1/100000)"),
    ],
)
def test_what_stays_unevaluated(text, printed):
    assert sympy_text(xd.exact(text)) == printed


@pytest.mark.parametrize(
    "text",
    ["3e-217147240959", "chi2_tail(10001, 11000)", "binomial_tail(2*10^9, 1/2, 10^9)",
     "gaussian_delta(1, gaussian_sigma(1, 1e-5)/2)", "correlated_pml(10, 1/4, 1/2, 1/10, 3/10)",
     "correlated_pml(10^9, 1/4, 1/2, 1/10, 0)", "rademacher_tail([1, 2, x], x)",
     "k_functional([x, 1, -3], x)", "sum(1/i, i, 5, x)", "entropy([1/x, 1 - 1/x], 2)",
     "sqrt(10^5000 + 1)", "chi2_cdf(5, x)", "chi2_cdf(10^6, x)",
     "binomial_tail(x, 1/3, x - 1/2)"],
)  # fmt: skip
def test_forms_read_back_with_the_same_value(text):
    assert str(xd.evaluate(xd.exact(text), {"x": 2})) == str(xd.evaluate(text, {"x": 2}))


def test_a_backward_sum_is_zero():
    assert xd.exact("sum(i, i, 1, n)").subs(n, -3).doit() == 0
    assert xd.exact("sum(i, i, 1, n)").subs(n, 4).doit() == 10


@pytest.mark.parametrize(
    "text",
    ["1/0", "0*log(0)", "x + sqrt(-1)", "x/(1 - 1)", "log(x - x)", "(-8)^(1/3)", f"log(-{GAP})",
     "1/(log(6) - log(2) - log(3))", "gaussian_delta(x, -1)", "binomial_tail(n, 1/0, -1)",
     "gamma_upper(-1, x)", "tan(pi/2)", "sum(x, i, 1/2, 3)", "max(x, 1, log(0))"],
)  # fmt: skip
def test_undefined_constants_raise(text):
    with pytest.raises(UndefinedError):
        xd.exact(text)


UNARY = "abs sqrt exp log floor ceil sin atan erf erfc Phi tanh expm1 log1p gamma -"
BINARY = (
    "({})+({}) ({})-({}) ({})*({}) ({})/({}) abs({})^atan({}) ({})^2*({}) min({},{}) max({},{}) "
    "xlogy({},{}) cases({}<1,{},2)"
)


def grown(parts):
    unary, binary = st.sampled_from(UNARY.split()), st.sampled_from(BINARY.split())
    return st.builds("{}({})".format, unary, parts) | st.builds(str.format, binary, parts, parts)


@settings(max_examples=150)
@given(st.recursive(st.sampled_from(["x", "0", "2", "-1/3", "pi", "e", GAP]), grown, max_leaves=5))
def test_random_expressions_keep_their_value(text):
    at = {"x": "-3/7"}
    try:
        want = xd.evaluate(text, at, 10)
    except (UndefinedError, PrecisionError):
        return
    for form in (xd.exact(text), xd.exact(text, at)):
        assert xd.evaluate(form, at, 10).to_float() == want.to_float()
