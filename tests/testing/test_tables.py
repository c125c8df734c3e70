import csv
import json
import math

import mpmath
import pytest

import exactdp as xd
from exactdp.testing import reference_table


def test_bounds_hold_at_the_doubles_that_a_reader_parses(tmp_path):
    table = reference_table("-exp(x)/n", {"x": "{-1000, 0.1, 1/3, 1000}", "n": "{1, 3}"}, digits=25)
    table.write(tmp_path / "t.csv")
    table.write(tmp_path / "t.JSON")
    rows = list(csv.DictReader((tmp_path / "t.csv").read_text().splitlines()))
    data = json.loads((tmp_path / "t.JSON").read_text())
    assert (data["format"], data["version"]) == ("exactdp-reference-table", 1)
    assert len(rows) == 8
    for row, same in zip(rows, data["rows"], strict=True):
        assert (same.pop("inputs") | same | {"version": "1"}).items() <= row.items()
        with mpmath.workdps(60):
            true = -mpmath.exp(float(row["x"])) / int(row["n"])
            lower, upper = mpmath.mpf(row["lower"]), mpmath.mpf(row["upper"])
            assert lower < true < upper < lower + abs(true) * 1.1e-24
            assert float(row["float_lower"]) < true < float(row["float_upper"])
        assert math.nextafter(float(row["float_lower"]), math.inf) == float(row["float_upper"])
    assert rows[-1]["float_lower"] == "-Infinity"


def test_an_exact_value_is_both_bounds():
    (row,) = reference_table("x/4", {"x": "{1, 2}"}, ["x < 2"]).rows
    assert list(row.values()) == [{"x": "1"}, "0.25", "0.25", "0.25", "0.25"]


def test_a_value_too_close_to_a_double_gets_wider_bounds():
    (row,) = reference_table("zcdp_delta(rho, 1)", {"rho": "1e6"}).rows
    assert float(row["float_lower"]) < 1 <= float(row["float_upper"]) < 1 + 1e-15


@pytest.mark.parametrize("text", ["-exp(x) + 1", "1/2", "min(x, 2)"])
def test_the_expression_stays_text_and_keeps_its_meaning(text):
    (row,) = csv.DictReader(reference_table(text, {"x": "1"}).to_csv().splitlines())
    assert row["expression"][0] not in "=+-@0123456789"
    assert xd.check(f"{row['expression']} == {text}", {"x": "1"}).status == "proved"


def test_bad_input_leaves_no_file(tmp_path):
    for make, words in [
        (lambda: reference_table("x", {"x": "[0, 1]"}), "use a set"),
        (lambda: reference_table("1/x", {"x": "{0, 1}"}), "at x = 0"),
        (lambda: reference_table("x", {"x": "{1}"}, ["x < 0"]), "no point"),
        (lambda: reference_table("lower", {"lower": "{1}"}), "names a column"),
    ]:
        with pytest.raises(xd.ExactDPError, match=words):
            make().write(tmp_path / "t.csv")
    with pytest.raises(xd.ExactDPError, match="end its name"):
        reference_table("x", {"x": "{1}"}).write(tmp_path / "t.xlsx")
    assert not list(tmp_path.iterdir())
