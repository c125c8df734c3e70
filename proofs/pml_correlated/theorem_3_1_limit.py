"""Theorem 3.1: the limit, and how large n must be.

The paper shows that some n will do. With rho = (1 + e^-eps)/2, the leakage falls short of
log(1/alpha) by less than 2 rho^n/(alpha eta), so every n above log(2/(alpha eta delta))/log(1/rho)
will do.
"""

import exactdp as xd

from ._correlated import CITE, alpha, eps, eta, everywhere, leak, lower_bound, n, numerator, q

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

u, v, z = xd.symbols("u v z")
mixed = -xd.log(alpha + (1 - alpha) * u * v * z)
shortfall = xd.claim(
    mixed > most - z / alpha,
    over=everywhere("alpha") | {u: "(0, 1]", v: "(0, 1]", z: "(0, oo)"},
    cite=CITE,
    says="if P(y | 1)/P(y | 0) is at most z, the leakage is within z/alpha of log(1/alpha)",
    note="A lemma for the next row.",
    neighbour=mixed > most - z / (4 * alpha),
)

# Up to their common factor, P(y | 1) <= (1 + q)^n and P(y | 0) >= 2^n eta/2.
rho = (1 + q) / 2
given1 = (2**n * eta - 1) * q ** (n + 1) + (1 - eta) * q * (1 + q) ** n
shares = {u: given1 / (1 + q) ** n, v: eta * 2**n / 2 / numerator, z: 2 * rho**n / eta}
rate = xd.claim(
    leak > most - 2 * rho**n / (alpha * eta),
    over=everywhere("n alpha eta eps y"),
    cite=CITE,
    says="the theorem, with a rate: the leakage is within 2 rho^n/(alpha eta) of log(1/alpha)",
    note="The rate is not in the paper.",
    using=(shortfall, shares),
    neighbour=leak > most - 2 * rho ** (2 * n) / (alpha * eta),
)

delta, more = xd.symbols("delta t")
large = xd.log(2 / (alpha * eta * delta)) / xd.log(1 / rho) + more
enough = xd.claim(
    2 * rho**large / (alpha * eta) <= delta,
    over=everywhere("alpha eta eps") | {delta: "(0, oo)", more: "[0, oo)"},
    cite=CITE,
    says="the rate is at most delta from n = log(2/(alpha eta delta))/log(1/rho) on",
    neighbour={more: "[-1, oo)"},
)

size = xd.unchecked(
    "the last sentence speaks of a database of size n",
    cite=CITE,
    note="The database constructed has n + 1 entries. Nothing depends on this.",
)
