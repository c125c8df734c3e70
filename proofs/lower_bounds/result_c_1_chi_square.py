"""Theorem C.1 and Fact 2.8: the upper tail of a sum of squared Gaussians

A chi-square with k degrees passes 2 (1 + eta) k with probability at most 2^(-eta k/2). The theorem
holds. The exponent's 1/2 could be as large as 1.149...
"""

from functools import partial

import exactdp as xd

from ._ranges import COUNT, NONNEGATIVE, POSITIVE, REAL

claim = partial(xd.claim, cite="Theorem C.1", step="thm-C.1")

integrand = claim(
    "sqrt(1/(2*pi*sigma^2)) * exp(-t^2/(2*sigma^2)) * exp(t^2/(4*sigma^2))"
    " == sqrt(2) * exp(-t^2/(2*(2*sigma^2)))/sqrt(2*pi*(2*sigma^2))",
    over={"sigma": POSITIVE, "t": REAL},
    note="The integrand of E[Z] is sqrt(2) times a normal density, so E[Z] = sqrt(2).",
    neighbour="sqrt(1/(2*pi*sigma^2)) * exp(-t^2/(2*sigma^2)) * exp(t^2/(4*sigma^2))"
    " == exp(-t^2/(2*(2*sigma^2)))/sqrt(2*pi*(2*sigma^2))",
)
markov = claim(
    "chi2_tail(k, lam) <= 2^(k/2)/exp(lam/4)",
    over={"k": "int [1, 30]", "lam": "grid(0, 200, 41)"},
    neighbour="chi2_tail(k, lam) <= 2^(k/2)/exp(lam/2)",
)
last_line = claim(
    "2^(k/2)/exp(2*(1 + eta)*k/4) <= 2^(k/2)/2^((1 + eta)*k/2) <= 2^(-eta*k/2)",
    over={"k": COUNT, "eta": NONNEGATIVE},
    neighbour="2^(k/2)/exp(2*(1 + eta)*k/4) <= 2^(-3*eta*k/4)",
)
real_tail = claim(
    "chi2_tail(k, 2*(1 + eta)*k) <= 2^(-eta*k/2)",
    over={"k": COUNT, "eta": NONNEGATIVE},
    neighbour="chi2_tail(k, 2*(1 + eta)*k) <= 2^(-1.25*eta*k)",
)
