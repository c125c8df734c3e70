"""Verdicts, proofs and audit reports compile, and text in them stays text."""

import json
import shutil
import subprocess

import pytest

import exactdp as xd
from exactdp.cli import main
from exactdp.report.explain import proof_lines
from exactdp.report.typeset import escaped

AWKWARD = r"100% of a_b & \input{gone} #1 $x^2$ ~ ^^5cend{document} }{ <= Rényi ε 漢"
ROWS = f'''
r"""{AWKWARD}

{AWKWARD} `{AWKWARD}`
"""
import exactdp as xd

PAPER = text = r"{AWKWARD}"
over = {{"x": "[0, 2]"}}
printed = xd.claim("exp(x) <= 1 + x + x^2", over, cite=text, says=text, note=text,
                   fault="wrong constant", survives=True)
repair = xd.claim("exp(x) <= 1 + x + 2*x^2", over, cite="Mended", role="repair",
                  neighbour="exp(x) <= 98765*x")
xd.unchecked(text, note=text, cite=text)
'''


def test_verdicts_values_and_expressions_render(compiles):
    x = xd.symbols("x")
    things = [
        xd.check("log(1 + x) <= x", {"x": "{0, 1}"}),
        xd.check("0 <= x < exp(-500)", {"x": "{0, 1/3}"}),
        xd.check("1 + exp(-500) <= 1"),
        xd.check("gaussian_delta(1, x_1) < 1", {"x_1": "{0}"}),
        xd.check("log(1 + x) <= x", {"x": "(-1, oo)"}, effort=1e-9),
        xd.evaluate("exp(-500)", digits=3),
        x**2,
        x <= 1,
    ]
    rendered = [thing._repr_latex_() for thing in things]
    assert [verdict.status for verdict in things[2:5]] == ["refuted", "undefined", "unknown"]
    assert r"\text{at } x = 1/3\text{: }" in rendered[1]
    assert r"\text{right } 7.12457\ldots \times 10^{-218}" in rendered[1]
    assert r"\text{difference } 7.12457\ldots \times 10^{-218}" in rendered[2]
    assert rendered[5:] == [r"$7.12 \times 10^{-218}$", "$x^{2}$", r"$x \le 1$"]
    compiles("\n\n".join(rendered))


def test_whole_proofs_compile(compiles, tmp_path, capsys):
    verdicts = [
        xd.check("log(1 + x) <= x", {"x": "(-1, oo)"}),
        xd.check("q*log(q/p) <= 0", {"p": "(0, 1)", "q": "(0, 1)"}, "q <= p"),
        xd.check("n < n^2", {"n": "int [1, 9]"}),
    ]
    assert [verdict.status for verdict in verdicts] == ["proved", "proved", "refuted"]
    proofs = [xd.latex(verdict, proof=True) for verdict in verdicts]
    assert proofs[0].count(r"\hangindent") == len(proof_lines(verdicts[0]._finding)) > 1
    (tmp_path / "proof.json").write_text(json.dumps(verdicts[0].certificate))
    assert main(["latex", "--proof", str(tmp_path / "proof.json")]) == 0
    assert capsys.readouterr().out == proofs[0] + "\n"
    compiles("\n".join(proofs))


def test_a_forged_certificate_is_not_typeset(tmp_path):
    certificate = json.dumps(xd.check("x < 2", {"x": "[0, 1]"}).certificate)
    assert '"<"' in certificate
    (tmp_path / "forged.json").write_text(certificate.replace('"<"', '">"'))
    assert main(["latex", "--proof", str(tmp_path / "forged.json")]) == 2


def test_every_character_stays_text(compiles):
    compiles(escaped("".join(map(chr, range(0x2300)))).replace("{]}", "{]} "))


def test_audit_report(tmp_path, compiles):
    (tmp_path / "rows.py").write_text(ROWS, "utf-8")
    report = tmp_path / "report.tex"
    assert main(["audit", str(tmp_path / "rows.py"), "--workers", "1", "--latex", str(report)]) == 0
    text = report.read_text()
    errata = text.split(r"\subsection")[1]
    assert "wrong constant; the theorem survives" in errata
    assert errata.index(r"\begin{picture}") < errata.index("Mended (repair)")
    assert "98765" not in text
    compiles(text)
    compiles(text)  # the second run reads the table of contents
    if shutil.which("pdftotext") is None:
        pytest.skip("needs pdftotext")
    printed = subprocess.run(["pdftotext", tmp_path / "compiled.pdf", "-"], capture_output=True)
    assert r"& \input{gone} #1" in printed.stdout.decode()


def test_a_report_has_no_markdown_link_and_no_figure_of_an_identity(tmp_path):
    rows, report = tmp_path / "rows.py", tmp_path / "report.tex"
    source = "import exactdp as xd\nxd.claim('x + x == 2*x', over={'x': '[0, 1]'}, cite='L', "
    source += "note='See [the page](../page.md).')"
    for relation, is_drawn in (("==", False), ("<=", True)):
        rows.write_text(source.replace("==", relation))
        assert main(["audit", str(rows), "--workers", "1", "--latex", str(report)]) == 0
        assert "See the page." in report.read_text()
        assert (r"\begin{picture}" in report.read_text()) == is_drawn
