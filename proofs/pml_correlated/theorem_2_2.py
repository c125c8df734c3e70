"""Theorem 2.2: with independent entries, DP is a bound on the leakage of each entry.

An eps-DP mechanism leaks at most eps about an entry. Conversely, as the prior crowds on one
database, the leakage tends to the log ratio in the definition of DP, so no smaller bound holds.
"""

import exactdp as xd
from exactdp import leakage

from ._channels import BIT, OPEN, a, b, p

CITE = "Theorem 2.2"
q, eps = xd.symbols("q eps")

# The secrets can be numbered so that the outcome is at least as likely given 0 as given 1.
ordered = [[a, 1 - a], [a * xd.exp(-eps), 1 - a * xd.exp(-eps)]]
one_entry = xd.claim(
    leakage.pml(BIT, ordered, 0) <= eps,
    over={p: OPEN, a: OPEN, eps: "[0, oo)"},
    cite=CITE,
    says="only if: an outcome whose probabilities given a bit differ by a factor e^eps leaks at "
    "most eps, under every prior",
    neighbour=leakage.pml(BIT, ordered, 0) <= 0.99 * eps,
)

count = leakage.laplace(sum, scale=1 / eps)
two_entries = xd.claim(
    leakage.worst_pml(leakage.independent(BIT, [q, 1 - q]), count, about=0) <= eps,
    over={p: "grid(0.01, 0.99, 9)", q: "grid(0.01, 0.99, 9)", eps: "{0.01, 0.1, 1, 10}"},
    cite=CITE,
    says="only if: no outcome of an eps-DP count of two independent bits leaks more than eps "
    "about the first",
    neighbour=leakage.worst_pml(leakage.correlated_bits(1, p, q), count, about=0) <= eps,
)

# The outcome 0 has probability a on the database (0, 0), and b on its neighbour (1, 0).
c, d = xd.symbols("c d")
MECHANISM = {(0, 0): [a, 1 - a], (1, 0): [b, 1 - b], (0, 1): [c, 1 - c], (1, 1): [d, 1 - d]}
crowded = leakage.independent(BIT, [1 - p, p])  # on (1, 0), as p tends to 0


def crowded_limit(value):
    return lambda: xd.limit(
        leakage.pml(crowded, MECHANISM, 0, about=0),
        p,
        "0+",
        equals=value,
        over=dict.fromkeys((a, b, c, d), OPEN),
    )


converse = xd.claim(
    crowded_limit(xd.log(xd.max(a, b) / b)),
    cite=CITE,
    says="if: for any mechanism on two bits, product priors bring the leakage as close as one "
    "likes to the log ratio of two neighbours",
    neighbour=crowded_limit(xd.log(xd.max(a, c) / c)),
)
