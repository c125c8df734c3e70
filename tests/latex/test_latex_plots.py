"""Pictures show the true values, and a map colours no cell wrongly."""

import math
import subprocess
import sys
from collections import Counter

import mpmath
import pytest

import exactdp as xd
from exactdp.cli import main
from exactdp.report.cells import cells_of
from exactdp.report.views import view_of

pytest.importorskip("matplotlib")


def lines_of(panel):
    return {line.get_label(): line.get_xydata() for line in panel.lines}


def test_curves_gap_and_witness(tmp_path):
    verdict = xd.check("exp(x) <= 1 + x + x^2", {"x": "[0, 2]"})
    above, below = map(lines_of, verdict.plot(tmp_path / "a.png").axes)
    assert all(y == pytest.approx(math.exp(x)) for x, y in above["$e^{x}$"])
    assert all(y == pytest.approx(1 + x + x * x - math.exp(x)) for x, y in below["right − left"])
    assert [x for x, y in below["right − left"] if y < 0] == [x for x, _ in below["fails"]] != []
    assert above["witness"][0, 0] == float(verdict.witness["x"])
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")


def test_a_gap_that_floats_would_cancel_is_drawn_right():
    verdict = xd.check("log(1 + x) <= x", {"x": "loggrid(1e-40, 1e-20, 21)"})
    _, below = verdict.plot(log_values=True).axes
    assert (below.get_xscale(), below.get_yscale()) == ("log", "log")
    assert all(y / x**2 == pytest.approx(0.5) for x, y in lines_of(below)["right − left"])


def test_nothing_is_drawn_where_there_is_no_value_or_an_assumption_fails():
    verdict = xd.check("sqrt(x) < 9", {"x": "int [-2, 3]"}, "x != 2")
    curve = lines_of(verdict.plot().axes[0])[r"$\sqrt{x}$"]
    assert [x for x, y in curve if not math.isnan(y)] == [0, 1, 3]


def test_an_unbounded_range_is_cut_beyond_the_witness_and_says_so():
    verdict = xd.check("n < 1000", {"n": "int [1, oo)"})
    above, below = verdict.plot().axes
    assert lines_of(above)["witness"][0, 0] == float(verdict.witness["n"])
    assert "part of its range" in below.get_xlabel()
    assert "not in the picture" in verdict.plot(window={"n": "[1, 9]"}).get_suptitle()


def test_further_variables_are_held_at_the_witness():
    verdict = xd.check("x + y + z < 3", dict.fromkeys("xyz", "{0, 1}"))
    assert "drawn at z = 1" in verdict.plot().get_suptitle()
    assert len(verdict.plot(at={"x": 0, "y": 0}).axes) == 2


@pytest.mark.parametrize(
    ("claim", "over", "assume", "truth"),
    [
        ("log(1 + y*expm1(x)) <= 2*y*x", {"x": "(0, 4]", "y": "(0, 1]"}, (),
         lambda x, y: mpmath.log1p(y * mpmath.expm1(x)) <= 2 * y * x),
        ("sin(9*x) < y", {"x": "[0, 1]", "y": "[-1, 1]"}, "x + y <= 1",
         lambda x, y: mpmath.sin(9 * x) < y if x + y <= 1 else None),
        ("0 < sqrt(x - y) < 1/2", {"x": "[0, 1]", "y": "[0, 1]"}, (),
         lambda x, y: 0 < x - y < 0.25),
    ],
)  # fmt: skip
def test_a_map_agrees_with_mpmath_on_each_cell(claim, over, assume, truth):
    finding = xd.check(claim, over, assume)._finding
    cells = cells_of(view_of(finding, {}, {}), proved=False, strips=32)
    allowed = {"proved": {True, None}, "failing": {False, None}, "outside": {None}}
    area = Counter()
    for (left, right), (bottom, top), kind in cells:
        area[kind] += (right - left) * (top - bottom)
        shares = [mpmath.mpf(share) for share in (0.001, 0.5, 0.999)]
        found = {truth(left + s * (right - left), bottom + t * (top - bottom))
                 for s in shares for t in shares}  # fmt: skip
        assert kind == "undecided" or found <= allowed[kind]
    assert min(area["proved"], area["failing"]) > area.total() / 10


def test_a_map_does_not_colour_over_a_narrow_failure():
    finding = xd.check("(x - 1/3)^2 + (y - 1/7)^2 > 0", dict.fromkeys("xy", "[0, 1]"))._finding
    cells = cells_of(view_of(finding, {}, {}), proved=False)
    (cell,) = (cell for cell in cells if cell.kind != "proved")
    assert cell.kind == "undecided"
    assert cell.x[0] < 1 / 3 < cell.x[1] and cell.y[0] < 1 / 7 < cell.y[1]


def test_a_map_of_few_points_judges_each():
    finding = xd.check("k^2 != n", {"n": "int [0, 9]", "k": "{3, 1, 2}"})._finding
    failing = [cell for cell in cells_of(view_of(finding, {}, {}), False) if cell.kind == "failing"]
    assert sorted((sum(x) / 2, sum(y) / 2) for x, y, _ in failing) == [(1, 1), (4, 2), (9, 3)]


@pytest.mark.parametrize(
    "options",
    [
        {"path": "a.txt"},
        {"path": "missing/a.png"},
        {"at": {"x": 1}},
        {"at": {"x": 5}},
        {"at": {"y": 1}},
        {"window": {"x": "[5, 6]"}},
        {"window": {"x": "[0, oo)"}},
        {"log": "x"},
    ],
)
def test_bad_options(options, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(xd.ExactDPError):
        xd.check("x < 3", {"x": "int [0, 2]"}).plot(**options)
    assert not list(tmp_path.iterdir())


def test_command(tmp_path):
    over = ["--over", "x in [0, 1]", "--over", "y in {0, 1}", "--title", r"50% of $\x$"]
    assert main(["plot", "x <= y", *over, "-o", str(tmp_path / "map.svg")]) == 0
    assert "<svg" in (tmp_path / "map.svg").read_text()


def test_without_matplotlib_the_message_names_the_extra():
    script = (
        "import sys; sys.modules['matplotlib'] = None; from exactdp.cli import main; "
        "sys.exit(main(['plot', 'x < 2', '--over', 'x in {0, 1}']))"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.returncode, "exactdp[plot]" in done.stderr) == (2, True)
