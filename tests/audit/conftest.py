import json
import textwrap
from types import SimpleNamespace

import pytest

from exactdp.cli import main


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Writes a proof file, whose first line imports exactdp, into the working folder."""
    monkeypatch.chdir(tmp_path)

    def write(name, body):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("import exactdp as xd\n" + textwrap.dedent(body).lstrip("\n"), "utf-8")
        return name

    return write


@pytest.fixture
def audit(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")

    def audit(*arguments):
        code = main(["audit", *arguments])
        out, err = capsys.readouterr()
        rows = json.loads(out)["results"] if out and "--json" in arguments else []
        return SimpleNamespace(code=code, out=out, err=err, rows={row["id"]: row for row in rows})

    return audit
