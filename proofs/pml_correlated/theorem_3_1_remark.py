"""The remark after Theorem 3.1: correlations that fade polynomially.

For eta = 1/n^2, alpha = 1/4 and eps = 1/10, the leakage first comes within delta = 1/100 of
log 4 at n = 356. The paper's lower bound shows it from n = 359.
"""

import exactdp as xd

from ._correlated import alpha, eps, everywhere, n

CITE = "Remark after Theorem 3.1"
r, c = xd.symbols("r c")


def printed_bound(eta):
    """The lower bound as the paper prints it, which has no precondition on eta."""
    rest = (1 + xd.exp(-eps)) ** n * (1 - eta)
    likely = 2**n * eta * (alpha + (1 - alpha) * xd.exp(-eps * n - eps))
    return xd.log((2**n * eta + rest - 1) / (likely + rest))


def tends_to(eta, value):
    over = everywhere("alpha eps") | {r: "[1, oo)", c: "(0, oo)"}
    return lambda: xd.limit(printed_bound(eta), n, "oo", equals=value, over=over)


polynomial = xd.claim(
    tends_to(c / n**r, xd.log(1 / alpha)),
    cite=CITE,
    says="with eta = c/n^r, the lower bound still tends to log(1/alpha)",
    note="The rate 2 rho^n/(alpha eta) above covers every eta that is of this order.",
    neighbour=tends_to(c / n**r, xd.log(1 / (1 - alpha))),
)

target = xd.log(4) - 0.01
leak = xd.correlated_pml(n, "1/4", 1 / n**2, "1/10", 0)
bound = xd.correlated_pml_bound(n, "1/4", 1 / n**2, "1/10")

leakage_before = xd.claim(
    leak <= target,
    over={n: "int [2, 355]"},
    cite=CITE,
    says="with eta = 1/n^2, the leakage is not within 1/100 of log 4 before n = 356",
    neighbour={n: "int [2, 356]"},
)
leakage_after = xd.claim(
    leak > target,
    over={n: "int [356, 358]"},
    cite=CITE,
    says="the leakage is within 1/100 of log 4 at n = 356, 357 and 358",
    note="For larger n the lower bound shows it, in the last row.",
    neighbour={n: "int [355, 358]"},
)
bound_before = xd.claim(
    bound <= target,
    over={n: "int [2, 358]"},
    cite=CITE,
    says="the lower bound is not within 1/100 of log 4 before n = 359",
    neighbour={n: "int [2, 359]"},
)
bound_after = xd.claim(
    bound > target,
    over={n: "int [359, oo)"},
    cite=CITE,
    says="the lower bound is within 1/100 of log 4 from n = 359 on",
    neighbour={n: "int [358, oo)"},
)
