"""Theorem 3.1: the same inequalities, point by point.

These rows take another route through the program than the proofs above: the grid is
swept in interval arithmetic, and no proof is searched for.
"""

import exactdp as xd

from ._correlated import (
    CITE,
    SCALE,
    alpha,
    eps,
    eta,
    given0,
    given1,
    leak,
    lower_bound,
    marginal,
    marginal_lines,
    n,
    y,
)

GRID = {
    n: "int [1, 20]",
    alpha: "grid(0.05, 0.45, 5)",
    eta: "grid(0.01, 0.99, 8)",
    eps: "{0.01, 0.1, 0.5, 1}",
    y: "{-1, 0}",
}
_, _, first, second = marginal_lines(SCALE)

for name, says, smaller, larger in (
    ("ordered", "P(y | 1) < P(y | 0)", given1, given0),
    ("first_estimate", "the first upper bound on P(y)", marginal, first),
    ("second_estimate", "the second upper bound on P(y)", first, second),
    ("bound", "the leakage is above the printed lower bound", lower_bound, leak),
    ("most", "the leakage is below log(1/alpha)", leak, xd.log(1 / alpha)),
):
    xd.claim(
        smaller < larger,
        over=GRID,
        id=f"theorem_3_1_on_a_grid.{name}",
        cite=CITE,
        says=says,
        neighbour=smaller + abs(smaller) / 100 < larger,
    )
