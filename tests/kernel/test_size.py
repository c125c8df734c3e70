import re
from pathlib import Path

ROOT = Path(__file__).parent.parent.parent


def test_the_docs_give_the_kernels_size_to_within_a_twentieth():
    sources = [path.read_text("utf-8") for path in (ROOT / "exactdp" / "kernel").glob("*.py")]
    code = re.sub(r'(?s)""".*?"""', "", "\n".join(sources))
    lines = [line for line in code.splitlines() if line.strip() and line.strip()[0] != "#"]
    stated = re.search(
        r"about ([\d,]+) lines of code", (ROOT / "docs" / "trust.md").read_text("utf-8")
    )
    assert abs(int(stated[1].replace(",", "")) - len(lines)) < len(lines) / 20
