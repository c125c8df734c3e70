"""Theorem 3.1: the limit, and how large n must be.

The paper shows that some n will do. With rho = (1 + e^-eps)/2, the leakage falls short of
log(1/alpha) by less than 2 rho^n/(alpha eta), so every n above log(2/(alpha eta delta))/log(1/rho)
will do.
"""

import exactdp as xd

from ._correlated import CITE, alpha, eps, eta, everywhere, leak, lower_bound, n

most = xd.log(1 / alpha)

bases = xd.claim(
    xd.max(1 + xd.exp(-eps), 2 / xd.exp(eps)) < 2,
    over=everywhere("eps"),
    cite=CITE,
    says="both other bases are below 2",
    neighbour={eps: "[0, oo)"},
)


def tends_to(value):
    return lambda: xd.limit(lower_bound, n, "oo", equals=value, over=everywhere("alpha eta eps"))


limit = xd.claim(
    tends_to(most),
    cite=CITE,
    says="the lower bound tends to log(1/alpha) as n grows",
    neighbour=tends_to(xd.log(1 / (1 - alpha))),
)

rho = (1 + xd.exp(-eps)) / 2
rate = xd.claim(
    leak > most - 2 * rho**n / (alpha * eta),
    over=everywhere("n alpha eta eps y"),
    cite=CITE,
    says="the theorem, with a rate: the leakage is within 2 rho^n/(alpha eta) of log(1/alpha)",
    note="The rate is not in the paper.",
    neighbour=leak > most - 2 * rho ** (2 * n) / (alpha * eta),
)

delta = xd.symbols("delta")
enough = xd.claim(
    2 * rho**n / (alpha * eta) <= delta,
    over=everywhere("n alpha eta eps") | {delta: "(0, oo)"},
    assume=n >= xd.log(2 / (alpha * eta * delta)) / xd.log(1 / rho),
    cite=CITE,
    says="for each delta, this n brings the rate below delta",
    neighbour=2 * rho**n / (alpha * eta) <= delta / 2,
)

size = xd.unchecked(
    "the last sentence speaks of a database of size n",
    cite=CITE,
    note="The database constructed has n + 1 entries. Nothing depends on this.",
)
