"""Two LP attacks under wild noise. Their solutions are stored, so the audit needs no SciPy.

To store one again, write `lp_decode(attack.query, attack.answers).certificate` as JSON.
"""

import json
from functools import cached_property
from pathlib import Path

from exactdp import constructions as c


class Attack:
    """Every answer is off by at most 1/4, but for each `period`-th, which is off by a million."""

    def __init__(self, name, query, secret, period):
        self.name, self.query, self.secret = name, query, secret
        (small,) = c.random_query(1, len(query), seed=0, entries=["-1/4", "-1/8", 0, "1/8", "1/4"])
        self.noise = [10**6 if i % period == 0 else error for i, error in enumerate(small, 1)]
        self.answers = [y + e for y, e in zip(c.answer(query, secret), self.noise, strict=True)]

    @cached_property
    def decoding(self):
        """The stored solution and dual vector, checked against this query and these answers."""
        stored = json.loads(
            (Path(__file__).parent / "_decodings" / f"{self.name}.json").read_bytes()
        )
        return c.verify_decoding(stored | {"query": self.query, "answers": self.answers})

    def error(self, norm="l1"):
        return c.least_distance([self.decoding.solution, self.secret], norm)

    def wild_answers(self):
        return sum(4 * abs(error) > 1 for error in self.noise)


def on_signs():
    query = c.random_query(64, 3, seed=1)
    return Attack("signs", query, secret=[40, 15, 27], period=32)


def on_marginals():
    """The 3-way marginals of 8 people in which a secret ninth attribute is 1."""
    table = c.random_query(8, 8, seed=1, entries=[0, 1])
    query = list(c.marginal_query(table, 2).values())
    return Attack("marginals", query, secret=[1, 0, 0, 1, 1, 0, 1, 0], period=16)
