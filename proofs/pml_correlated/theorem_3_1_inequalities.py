"""Theorem 3.1: from the densities to the lower bound.

The paper obtains P(y | 1) <= P(y | 0) by bounding two exponentials by 1. One of them multiplies
2^n eta - 1, so that argument covers 2^n eta >= 1 only. The step is true for all parameters. With
q = e^-eps, the difference P(y | 0) - P(y | 1) is a positive multiple of

    eta (2^n - 1)(1 - q^(n+1)) + (1 - eta)((1 - q)(1 + q)^n - (1 - q^(n+1))),

and the last bracket is not negative, by Bernoulli's inequality used twice. The theorem needs only
large n, so it is not affected.
"""

import exactdp as xd

from ._correlated import (
    CITE,
    SCALE,
    alpha,
    b,
    closed_form,
    eps,
    eta,
    everywhere,
    first_bound,
    given0,
    given1,
    leak,
    lower_bound,
    marginal,
    marginal_lines,
    n,
    y,
)

ALL = everywhere("n alpha eta eps y")

termwise = (2**n * eta - 1) * xd.exp(-1 / b) <= 2**n * eta - 1
printed_reason = xd.claim(
    closed_form(1, b) <= closed_form(0, b),
    over=everywhere("n eta b y"),
    assume=2**n * eta >= 1,
    cite=CITE,
    says="P(y | 1) <= P(y | 0), where the printed reason applies",
    note="At n = 1 and eta = 1/4, bounding exp(-1/b) by 1 lowers the first term instead.",
)
beyond_printed_reason = xd.claim(
    termwise,
    over=everywhere("n eta b"),
    cite=CITE,
    says="the printed reason, without 2^n eta >= 1",
    role="neighbour",
    at={n: 1, eta: "1/4", b: 1},
)

q = xd.symbols("q")
UNIT = everywhere("n") | {q: "(0, 1)"}
above = xd.claim(
    (1 + q) ** n >= 1 + n * q,
    over=UNIT,
    cite=CITE,
    role="repair",
    says="Bernoulli's inequality at 1 + q",
    neighbour=(1 + q) ** n > 1 + n * q,
)
below = xd.claim(
    q**n >= 1 - n * (1 - q),
    over=UNIT,
    cite=CITE,
    role="repair",
    says="Bernoulli's inequality at q",
    neighbour=q**n > 1 - n * (1 - q),
)
bracket = xd.claim(
    (1 - q) * (1 + q) ** n >= 1 - q ** (n + 1),
    over=UNIT,
    cite=CITE,
    role="repair",
    says="the bracket that the printed reason leaves out is not negative",
    using=[above, below],
    neighbour=(1 - q) * (1 + q) ** n > 1 - q ** (n + 1),
)
ordered = xd.claim(
    given1 <= given0,
    over=everywhere("n eta eps y"),
    cite=CITE,
    says="P(y | 1) <= P(y | 0), for all parameters",
    using=(bracket, {q: xd.exp(-eps)}),
    neighbour={y: "(-oo, 1]"},
)

_, first, regrouped, second = marginal_lines(SCALE)
first_estimate = xd.claim(
    xd.chain(marginal, "<=", first, "==", regrouped),
    over=ALL,
    cite=CITE,
    says="the first upper bound on P(y), which drops a factor exp(-1/(b (n + 1)))",
    neighbour=marginal == first,
)
second_estimate = xd.claim(
    regrouped <= second,
    over=ALL,
    cite=CITE,
    says="the second upper bound on P(y), with 2^n eta for 2^n eta - 1",
    neighbour=regrouped >= second,
)

leakage_form = xd.claim(
    leak == xd.log(given0 / marginal),
    over=ALL,
    cite=CITE,
    says="the leakage about the first bit is log(P(y | 0)/P(y))",
    neighbour={y: "(-oo, 1]"},
)
bound = xd.claim(
    leak >= first_bound,
    over=ALL,
    cite=CITE,
    says="the leakage is at least the printed lower bound",
    neighbour=leak >= first_bound + alpha / 100,
)
rewritten = xd.claim(
    xd.chain(first_bound, "==", lower_bound, "==", xd.correlated_pml_bound(n, alpha, eta, eps)),
    over=everywhere("n alpha eta eps"),
    cite=CITE,
    says="the two printed forms of the lower bound agree, and are correlated_pml_bound",
    neighbour=lower_bound == xd.correlated_pml(n, alpha, eta, eps, 0),
)
