"""What the audit of De's paper stores, and what its notes state beyond its rows."""

import runpy
import sys
from math import comb
from pathlib import Path

import pytest

from exactdp import constructions as c

FOLDER = Path(__file__).parents[2] / "proofs" / "lower_bounds"


@pytest.mark.parametrize("name", ["signs", "marginals"])
def test_stored_decodings_replay_without_scipy_and_match_a_fresh_one(name, monkeypatch):
    attack = runpy.run_path(str(FOLDER / "_attacks.py"))[f"on_{name}"]()
    fresh = c.lp_decode(attack.query, attack.answers)
    monkeypatch.setitem(sys.modules, "scipy.optimize", None)
    stored = c.verify_decoding((FOLDER / "_decodings" / f"{name}.json").read_bytes())
    assert stored == attack.decoding
    assert stored.residual == fresh.residual


def test_equation_one_fails_on_just_these_runs():
    def falls_short(m):
        near = range(max(0, m // 2 - 3), min(m, m // 2 + 4) + 1)
        return sum(comb(m, j) for j in near if 100 * (2 * j - m) ** 2 < m)

    runs = [range(2, 63, 2), range(101, 254, 2), range(402, 569, 2), range(901, 1014, 2)]
    failing = [m for m in range(1, 1601) if 10 * falls_short(m) > 2**m]
    assert failing == [m for run in runs for m in run]


def test_the_count_of_databases_fails_only_when_small():
    for n in range(1, 40):
        for d in range(1, 40):
            assert (comb(n + d, d) > n**d) == (n == 1 or d == 1 or n + d <= 5)
