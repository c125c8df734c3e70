"""Lemma 1: a quadratic bound on the exponential."""

import exactdp as xd

PAPER = "My draft"
x = xd.symbols("x")

printed = xd.claim(
    xd.exp(x) <= 1 + x + x**2,
    over={x: "[0, 2]"},
    cite="Lemma 1",
    fault="false statement",
    survives=True,
    at={x: 2},
    note="The proof needs only x <= 1.",
)
repaired = xd.claim(
    xd.exp(x) <= 1 + x + x**2,
    over={x: "[0, 1]"},
    cite="Lemma 1",
    role="repair",
    neighbour=xd.exp(x) <= 1 + x + x**2 / 2,
)
xd.unchecked("the reduction to one coordinate", cite="Lemma 2", note="Nothing to compute.")
