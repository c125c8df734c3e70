"""Finding, running and choosing proof files."""

import sys

import pytest


def test_a_folder_shares_its_title_and_its_helpers(write, audit, tmp_path):
    write("paper/__init__.py", "PAPER = 'A Title'")
    write("paper/_shared.py", "TWO = 2")
    write("paper/lemma_9.py", "from ._shared import TWO\nfirst = xd.claim(f'1 < {TWO}')")
    write("paper/lemma_10.py", "from .lemma_9 import first\nxd.claim('1 < 3', using=first)")
    write("paper/lemma_1.py", "import _shared\nfrom . import lemma_10\nxd.claim('0 < 1')")
    write("paper/.hidden/broken.py", "1/0")
    path = list(sys.path)
    rows = audit("paper", "paper/lemma_9.py", "--json").rows
    assert list(rows) == ["lemma_1.1", "lemma_9.first", "lemma_10.1"]
    assert {row["paper"] for row in rows.values()} == {"A Title"}
    assert list(audit("paper/lemma_10.py", "--json").rows) == ["lemma_10.1"]
    assert sys.path == path and "_shared" not in sys.modules
    assert not list(tmp_path.rglob("__pycache__"))


def test_filters(write, audit):
    write("all/one/__init__.py", "PAPER = 'First Paper'")
    write("all/one/a.py", "xd.claim('1 < 2', step='thm-1')\nxd.claim('1 < 2', id='other')")
    write("all/two/a.py", "xd.claim('1 < 2')")
    assert list(audit("all", "--json").rows) == ["one/a.1", "other", "two/a.1"]
    assert list(audit("all", "--json", "--paper", "first").rows) == ["one/a.1", "other"]
    assert list(audit("all", "--json", "--id", "thm-1", "--id", "two").rows) == [
        "one/a.1",
        "two/a.1",
    ]
    missing = audit("all", "--id", "othre")
    assert missing.code == 2 and "try other" in missing.err


def test_what_a_file_prints_stays_out_of_the_json(write, audit):
    result = audit(write("a.py", "print('hi')\nxd.claim(lambda: print('ho') or '1 < 2')"), "--json")
    assert (list(result.rows), result.err) == (["a.1"], "hi\nho\n")


def test_files_as_editors_save_them(write, audit, tmp_path):
    text = "import exactdp as xd\r\nxd.claim('ε ≥ 0', {'ε': '{0, 1}'})\r\n"
    (tmp_path / "my lemma v1.2.py").write_bytes(text.encode("utf-8-sig"))
    assert audit("my lemma v1.2.py").code == 0
    (tmp_path / "wide.py").write_bytes(text.encode("utf-16"))
    result = audit("wide.py")
    assert result.code == 2 and "wide.py" in result.err and "UTF-8" in result.err


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("x = (", "a.py:2: SyntaxError"),
        ("pass\nmissing", "a.py:3: NameError"),
        ("import sys\nxd.claim('2 < 1')\nsys.exit(0)", "a.py:4: SystemExit"),
        ("xd.check('1 < 2')", "records no claim"),
        ("xd.claim('x < 1')", "a.py:2: x has no range"),
        ("xd.claim(1 < 2)", "a.py:2: got True"),
        ("xd.claim(None)", "unchecked"),
        ("xd.claim(lambda: None)", "a.py:2: cannot read a NoneType"),
        ("xd.claim('1 < 2', role='main')", "role must be one of"),
        ("xd.claim('1 < 2', expected='unknown')", "expected must be one of"),
        ("xd.claim('2 < 1', fault='typo')", "fault must be one of"),
        ("xd.claim('1 < 2', cite=3)", "cite must be text"),
        ("xd.claim('x < 1', {'x': '[0, 2]'}, at={'x': 1})", "expected proved"),
        ("xd.claim('x < 1', {'x': '[0, 2]'}, fault='misprint', at={'x': 3})", "outside"),
        ("xd.claim('x < 1', {'x': '[0, 2]'}, fault='misprint', at={})", "each variable"),
        ("xd.claim('1 < 2', using=xd.claim('2 < 1', fault='misprint'))", "expected to be proved"),
        ("xd.claim('x < 1', {'x': '{0, 1}'}, 'x > 2')", "a.py:2: no point"),
        ("xd.claim(lambda: xd.check('1 < 2'), {'x': '[0, 1]'})", "its own domain"),
        ("xd.claim('1 < 2', id='a')\nxd.claim('1 < 2', id='a')", "a.py:3: the id 'a' is taken"),
        ("xd.unchecked('a step', note='')", "the reason"),
    ],
)
def test_a_broken_file_is_named_with_its_line(write, audit, body, words):
    result = audit(write("a.py", body))
    assert (result.code, result.out) == (2, "")
    assert words in result.err and "Traceback" not in result.err


def test_a_claim_in_a_helper_is_not_passed_over(write, audit):
    write("_shared.py", "xd.claim('2 < 1')")
    result = audit(write("a.py", "from . import _shared\nxd.claim('1 < 2')"))
    assert result.code == 2 and "_shared.py:2" in result.err


def test_an_error_in_a_helper_is_reported_there(write, audit):
    write("_shared.py", "def broken():\n    return 1 / 0")
    result = audit(write("a.py", "from ._shared import broken\nbroken()"))
    assert result.err.startswith("exactdp: _shared.py:3: ZeroDivisionError")


@pytest.mark.parametrize(
    ("path", "words"),
    [("nowhere", "not a file"), (".", "holds no proof file"), ("paper.tex", "exactdp check")],
)
def test_a_path_without_proofs_is_refused(write, audit, path, words):
    write("paper.tex", "")
    result = audit(path)
    assert result.code == 2 and words in result.err
