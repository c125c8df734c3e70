"""The audit of the two papers. No other test runs it."""

from pathlib import Path

import pytest

from exactdp.audit.collect import bundled_proofs, collect
from exactdp.audit.pages import pages
from exactdp.audit.run import run_rows

PAGES = Path(__file__).parents[2] / "docs" / "papers"


def test_every_row_is_as_recorded_and_the_pages_are_current():
    results = run_rows(collect([bundled_proofs()]))
    assert {r.row.id: r.status for r in results if not r.as_recorded} == {}
    stored = {path.name: path.read_text("utf-8") for path in PAGES.glob("*.md")}
    assert stored == pages(results), "run: exactdp audit --markdown docs/papers"


@pytest.fixture(scope="module")
def rows():
    return collect([bundled_proofs()])


def test_each_true_row_has_a_false_neighbour(rows):
    neighbours = [row for row in rows if row.role == "neighbour"]
    paired = {row.neighbour_of for row in neighbours}
    written_out = {(row.file, row.cite, row.step) for row in neighbours if row.neighbour_of is None}
    true = [row for row in rows if row.expected == "proved" and row not in paired]
    assert neighbours
    assert [row.id for row in true if (row.file, row.cite, row.step) not in written_out] == []


def test_each_row_cites_its_place(rows):
    assert rows and [row.id for row in rows if not row.cite] == []
