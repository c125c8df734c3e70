"""Output reads as an author would set it, reads back with equal values, and compiles."""

import json

import pytest
from flint import fmpq
from hypothesis import given, settings
from hypothesis import strategies as st

import exactdp as xd
from exactdp.cli import main
from exactdp.formulas import FORMULAS
from exactdp.kernel.errors import PrecisionError, UndefinedError
from exactdp.kernel.expr import PI, RELATIONS, E, cases, node, num, var
from exactdp.kernel.formula import ARITY, expand
from exactdp.kernel.numbers import ball
from exactdp.kernel.point import Evaluator, Undecided
from exactdp.kernel.statement import Claim

NAMES = "x i l n f O e pi E eps lam Phi Gamma gamma ell varphi x1 x_1 x_i x_i_j x_max eps0 n' x_1'"
NAMES += " p_hat p_1_bar c_star c_star' rate rate_2 a__b b_ log k2p sigma_eps d star x_hat_hat"
POINT = {name: num(fmpq(place + 3, 17)) for place, name in enumerate(NAMES.split())}

numbers = st.sampled_from([0, 1, 2, 3, 10, -2, 3000000, "1/2", "-1/3", "1/100000", "1234567/100"])
leaves = st.one_of(
    st.sampled_from(["x", "i"]).map(var),
    st.sampled_from(NAMES.split()).map(var),
    numbers.map(lambda text: num(fmpq(text))),
    st.sampled_from([PI, E]),
)


def larger(trees):
    def applied(name, least, most):
        return st.lists(trees, min_size=least, max_size=most).map(lambda args: node(name, *args))

    functions = [applied(name, least, min(most, 3)) for name, (least, most) in ARITY.items()]
    tests = st.builds(node, st.sampled_from(RELATIONS), trees, trees)
    return st.one_of(
        applied("mul", 2, 3),
        applied("mul", 2, 2),
        applied("add", 2, 3),
        applied("div", 2, 2),
        applied("pow", 2, 2),
        applied("neg", 1, 1),
        st.one_of(functions).map(lambda tree: tree),  # mapped, so that they count as one choice
        st.builds(cases, tests, trees, trees),
        st.builds(
            lambda body, i: node("sum", body, num(1), num(2), value=i), trees, st.sampled_from("ie")
        ),
        st.builds(lambda a, b: FORMULAS["k_functional"](node("list", a), b), trees, trees),
    )


trees = st.recursive(leaves, larger, max_leaves=9)


def value_of(tree):
    try:
        return ball(Evaluator(POINT)(expand(tree)))
    except UndefinedError:
        return "undefined"
    except (Undecided, PrecisionError, xd.ExactDPError):
        return None


def assert_same(tree, again):
    assert again.free == tree.free
    one, other = value_of(tree), value_of(again)
    if one is not None and other is not None:
        assert one == other if str in (type(one), type(other)) else one.overlaps(other)


@settings(max_examples=700)
@given(trees)
def test_expressions_read_back(tree):
    assert_same(tree, xd.from_latex(xd.latex(tree))._tree)


@settings(max_examples=60)
@given(st.lists(trees, min_size=2, max_size=3), st.sampled_from(RELATIONS), st.booleans())
def test_claims_read_back(sides, relation, align):
    claim = Claim(tuple(sides), (relation,) * (len(sides) - 1))
    again = xd.from_latex(xd.latex(claim, align=align))._claim
    assert again.relations == claim.relations
    for side, read in zip(claim.sides, again.sides, strict=True):
        assert_same(side, read)


def test_every_name_reads_back_and_compiles(compiles):
    for name in NAMES.split():
        assert xd.from_latex(xd.latex(var(name) ** 2))._tree is var(name) ** 2
    compiles("\n".join(f"${xd.latex(var(name) ** 2)}$" for name in NAMES.split()))


def test_random_expressions_compile(compiles):
    printed = []
    settings(max_examples=150)(given(trees)(lambda tree: printed.append(xd.latex(tree))))()
    compiles("\n".join(rf"\[ {text} \]" for text in printed))


def test_every_formula_reads_back_and_compiles(compiles):
    printed = []
    for formula in FORMULAS.values():
        args = [node("list", var("a"), var("b")) if name in formula.lists else var(name)
                for name in formula.parameters]  # fmt: skip
        assert xd.from_latex(xd.latex(formula(*args)))._tree is formula(*args)
        try:
            printed.append(xd.latex(formula(*args), expand=True))
        except xd.ExactDPError:  # some need a number for a parameter before they have a form
            continue
    assert len(printed) > 0.9 * len(FORMULAS)
    compiles("\n\n".join(f"${text}$" for text in printed))


@pytest.mark.parametrize(
    ("text", "latex"),
    [
        ("log(1+x) <= x", r"\ln(1 + x) \le x"),
        ("sqrt(2*log(1.25/delta))/eps", r"\frac{\sqrt{2\ln(1.25/\delta)}}{\varepsilon}"),
        ("x^2 + 1 + x", "x^{2} + 1 + x"),
        ("((a*b))*(c) + (x)", "a b c + x"),
        ("a - (b - c) - (-x)", "a - (b - c) - (-x)"),
        ("exp(-x^2/2)/sqrt(2*pi)", r"\frac{e^{-x^{2}/2}}{\sqrt{2\pi}}"),
        ("-x/2 + 3*(1/x)", r"-\frac{x}{2} + 3 \cdot \frac{1}{x}"),
        ("(1 + 1/n)^n", r"\left(1 + \frac{1}{n}\right)^{n}"),
        ("log(n)^2 + log(n)*k + log(x, 3)", r"\ln^{2} n + \ln(n)k + \log_{3} x"),
        ("7.12e-218 < 1e-5", r"7.12 \times 10^{-218} < 10^{-5}"),
        ("d/(d*x) + d/(d*rate)", r"\frac{d}{d \cdot x} + \frac{d}{d \cdot \mathit{rate}}"),
        ("Phi(1/(2*s)) + exp(1/(2*s))", r"\Phi\left(\frac{1}{2s}\right) + e^{1/(2s)}"),
        ("1e-217147240959", "10^{-217147240959}"),
        ("n*2^n*f*(1 - p)", r"n \cdot 2^{n}f \cdot (1 - p)"),
        ("sum(binomial(n, i), i, 0, n)", r"\sum_{i=0}^{n} \binom{n}{i}"),
        ("gaussian_delta(eps, sigma)", r"\operatorname{gaussian\_delta}(\varepsilon, \sigma)"),
    ],
)
def test_style(text, latex):
    assert xd.latex(text) == latex


def test_domains(compiles):
    over = {"n": "int [1, oo)", "p": "(0, 1/2]", "q": "{1/3, 1}", "x": "(-oo, oo)", "t": "3"}
    text = xd.latex("p <= n", over, ["q <= p"])
    assert text == (
        r"p \le n \quad \text{for } n \in \{1, 2, \ldots\},\ p \in (0, 0.5],\ q \in \{1/3, 1\},\ "
        r"x \in \mathbb{R},\ t = 3 \text{ with } q \le p"
    )
    chain = xd.latex("0 <= x < 2", {"x": "grid(0, 1, 11)"}, align=True)
    assert chain.splitlines()[:3] == [r"\begin{align*}", r"0 &\le x \\", "  &< 2"]
    compiles(f"${text}$\n{chain}")


def test_an_expanded_formula_has_the_same_value():
    text, at = "correlated_pml(n, 1/4, 1/2, eps, y)", {"n": 5, "eps": "1/10", "y": "1/3"}
    expanded = xd.latex(text, expand=True)
    assert "correlated" not in expanded
    assert str(xd.evaluate(xd.from_latex(expanded), at)) == str(xd.evaluate(text, at))


def test_renaming():
    assert xd.latex("eps^2 + s^2", names={"epsilon": r"\epsilon", "s": r"\sigma^*"}) == (
        r"\epsilon^{2} + {\sigma^*}^{2}"
    )
    for symbol in ("y", "{", "50%", "", 3, r"\input{x}", "}a{"):
        with pytest.raises(xd.ExactDPError):
            xd.latex("x + y", names={"x": symbol})


def test_a_renamed_variable_keeps_its_place_in_a_product():
    assert xd.latex("2*x^2", names={"x": "a+b"}) == "2(a+b)^{2}"


def test_values_round_to_the_side_asked_for(tmp_path, compiles):
    assert xd.latex(xd.evaluate("exp(-500)", digits=3)) == r"7.12 \times 10^{-218}"
    assert xd.latex(xd.evaluate("exp(-500)", digits=3, rounding="up")) == r"7.13 \times 10^{-218}"
    below = xd.evaluate("2/3", digits=2, rounding="down")
    text = xd.latex_macros({"third": "1/3", "below": below}, tmp_path / "c.tex", rounding="up")
    assert (tmp_path / "c.tex").read_text() == text
    assert r"\newcommand{\third}{\ensuremath{0.333334}}" in text
    assert r"\newcommand{\below}{\ensuremath{0.66}}" in text
    compiles(r"\input{c} \third{} and $\below$")
    with pytest.raises(xd.ExactDPError, match="letters only"):
        xd.latex_macros({"a}{\\input": "1"})


def test_command(capsys, tmp_path):
    assert main(["latex", "-log(p) >= 0", "--over", "p in (0, 1]", "--name", r"p=\pi_0"]) == 0
    assert capsys.readouterr().out == "-\\ln \\pi_0 \\ge 0 \\quad \\text{for } \\pi_0 \\in (0, 1]\n"
    assert main(["latex", "pi", "--digits", "3", "--round", "up", "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == {"latex": "3.15"}
    assert main(["latex", "--macro", "two=2", "-o", str(tmp_path / "m.tex")]) == 0
    assert r"\newcommand{\two}" in (tmp_path / "m.tex").read_text()
    assert main(["latex", "x +"]) == main(["latex", "--proof", str(tmp_path / "none")]) == 2
