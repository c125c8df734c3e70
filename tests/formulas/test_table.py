"""The table as a whole: preconditions, the command that lists it, and its page."""

import json
from pathlib import Path

import pytest
from formulas.oracles import status

import exactdp as xd
from exactdp.cli import main
from exactdp.formulas import FORMULAS, TOPICS
from exactdp.kernel.formula import ARITY

PAGE = Path(__file__).parents[2] / "docs" / "formulas.md"


@pytest.mark.parametrize(
    "expression, cause",
    [
        ("correlated_pml(5/2, 1/4, 1/2, 1/10, 0)", "an integer n >= 1"),
        ("correlated_pml(0, 1/4, 1/2, 1/10, 1/2)", "an integer n >= 1"),
        ("correlated_pml(3, 1, 1/2, 1/10, 1/2)", "0 < alpha < 1"),
        ("correlated_pml(3, 1/4, 1/2, 1/10, log(0))", "log"),
        ("gaussian_delta(1, 0)", "sigma > 0"),
        ("binomial_tail(3, 2, -1)", "0 <= p <= 1"),
        ("binomial_quantile(3, 1/2, 0)", "0 < level <= 1"),
        ("chi2_tail(0, -1)", "k > 0"),
        ("rademacher_tail([1, 1/0], -1)", "divides by 0"),
        ("rademacher_tail(1, 1)", "must be a list"),
        ("k_functional([1, 2], -1)", "t >= 0"),
        ("k_functional([1, sqrt(-1)], 0)", "sqrt"),
        ("k_split([1, 2], 1, 3)", "length of y"),
        ("entropy([1/2, 1/3])", "sum to 1"),
        ("entropy([])", "sum to 1"),
        ("entropy([-1, 2, 0, 0, 0, 0, 0, 0, 0])", ">= 0"),
        ("entropy([1], 1)", "base > 1"),
        ("max_divergence([], [])", "sum to 1"),
        ("kl_divergence([1], [1/2, 1/2])", "1 and 2 entries"),
        ("kl_divergence([1/2, 1/2], [1, 0])", "infinite"),
        ("mutual_information([1/2, 1/4, 1/4], 2)", "divide"),
        ("mutual_information([1], 0)", "columns >= 1"),
        ("iterated_log(5, 11)", "r <= 10"),
    ],
)
@pytest.mark.parametrize("door", [xd.evaluate, xd.exact])
def test_bad_arguments_name_their_fault(door, expression, cause):
    with pytest.raises(xd.ExactDPError, match=cause):
        door(expression)


def test_a_bad_call_matters_only_where_it_is_reached():
    claim = "cases(x > 0, 1, k_functional([log(0), 1], 1) + rademacher_tail([1], 1/0)) > 0"
    assert status(claim, x="{1, 2}") == "proved"
    assert status(claim, x="{1, 0}") == "undefined"


def test_names_are_not_shared():
    assert sum(map(len, TOPICS.values())) == len(FORMULAS)
    assert not set(FORMULAS) & {*ARITY, *xd.__all__}


def test_json_describes_every_formula(capsys):
    assert main(["formulas", "--json"]) == 0
    entries = {entry["name"]: entry for entry in json.loads(capsys.readouterr().out)["formulas"]}
    assert list(entries) == list(FORMULAS)
    assert all(entry["summary"] and entry["source"] for entry in entries.values())
    assert entries["gaussian_sigma"]["trusted"] and not entries["gaussian_delta"]["trusted"]
    assert entries["entropy"]["signature"] == "entropy([p], base=e)"


def test_the_list_marks_what_is_trusted(capsys):
    assert main(["formulas"]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert "  binomial_quantile(n, p, level)  [trusted]" in lines
    assert "  binomial_tail(n, p, k)" in lines


def test_one_formula_and_a_misspelt_one(capsys):
    assert main(["formulas", "chi2_tail"]) == 0
    assert "k > 0" in capsys.readouterr().out
    assert main(["formulas", "chi_tail"]) == 2
    assert "did you mean chi2_tail" in capsys.readouterr().err


def test_the_page_is_current(capsys):
    main(["formulas", "--markdown"])
    is_current = PAGE.read_text("utf-8") == capsys.readouterr().out
    assert is_current, "run: exactdp formulas --markdown > docs/formulas.md"
