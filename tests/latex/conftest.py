import shutil
import subprocess

import pytest


@pytest.fixture
def compiles(tmp_path):
    """Runs pdflatex on a document, or on the body of one, and gives its log."""

    def run(text):
        if shutil.which("pdflatex") is None:
            pytest.skip("needs pdflatex")
        if r"\documentclass" not in text:
            preamble = r"\documentclass{article}\usepackage{amsmath,amssymb}\begin{document}"
            text = f"{preamble}\n{text}\n\\end{{document}}\n"
        (tmp_path / "compiled.tex").write_text(text, "utf-8")
        command = ["pdflatex", "-no-shell-escape", "-halt-on-error", "-interaction=nonstopmode"]
        done = subprocess.run(
            [*command, "compiled.tex"], cwd=tmp_path, capture_output=True, timeout=120
        )
        log = done.stdout.decode(errors="replace")
        assert done.returncode == 0, log[-1500:]
        assert (tmp_path / "compiled.pdf").stat().st_size
        return log

    return run
