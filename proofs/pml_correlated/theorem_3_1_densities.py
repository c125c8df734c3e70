"""Theorem 3.1: the densities for y <= 0.

Each closed form is checked three ways. The printed lines, from the sum over all databases on, are
checked for small n and all other parameters. For every n, SymPy sums the binomial series and the
kernel compares the result with the printed form. Lastly the printed form equals the formula that
the later rows use.
"""

from functools import cache

import exactdp as xd
from exactdp import leakage

from ._correlated import (
    CITE,
    SCALE,
    alpha,
    b,
    closed_form,
    eta,
    everywhere,
    given0,
    given1,
    i,
    marginal,
    marginal_lines,
    n,
    y,
)

other = (1 - eta) / (2**n - 1)
far = xd.exp(-abs(y - 1) / b)
term1 = xd.binomial(n, i) * xd.exp(-abs(y - 1 / (n + 1) - i / (n + 1)) / b)
term0 = xd.binomial(n, i) * xd.exp(-i / (b * (n + 1)))
step = xd.exp(-1 / (b * (n + 1)))

LINES = {
    1: [
        eta / (2 * b) * far + other / (2 * b) * xd.sum(term1, i, 0, n - 1),
        eta / (2 * b) * far + other / (2 * b) * (xd.sum(term1, i, 0, n) - far),
        (2**n * eta - 1) / (2 * b * (2**n - 1)) * xd.exp((y - 1) / b)
        + other / (2 * b) * xd.exp((y - 1 / (n + 1)) / b) * (1 + step) ** n,
        closed_form(1, b),
    ],
    0: [
        xd.exp(y / b) / (2 * b) * (eta + other * xd.sum(term0, i, 1, n)),
        xd.exp(y / b) / (2 * b) * (eta - other + other * xd.sum(term0, i, 0, n)),
        closed_form(0, b),
    ],
}


def enumerated(bit, size):
    """The density given the first bit, as a sum over all databases of size + 1 bits."""
    prior = leakage.correlated_bits(size, "1/4", eta)
    given = {x: mass / ("3/4" if bit else "1/4") for x, mass in prior.items() if x[0] == bit}
    mean = leakage.laplace(lambda bits: xd.parse(f"{sum(bits)}/{size + 1}"), b)
    return leakage.density(given, mean, y)


@cache
def derived(bit):
    """The sum over the count of ones, summed by SymPy for a general n."""
    import sympy

    size, count = sympy.Symbol("n", integer=True, positive=True), sympy.Symbol("i", integer=True)
    chance, scale, outcome, ratio = sympy.symbols("eta b y q", real=True)
    # For y <= 0 each further one multiplies the density by the same ratio, which is below 1.
    series = sympy.summation(sympy.binomial(size, count) * ratio**count, (count, 0, size))
    series = series.args[0].expr if isinstance(series, sympy.Piecewise) else series
    likely = ratio ** (size * bit)
    mean = ratio**bit * (chance * likely + (1 - chance) / (2**size - 1) * (series - likely))
    mean = mean.subs(ratio, sympy.exp(-1 / (scale * (size + 1))))
    return sympy.exp(outcome / scale) / (2 * scale) * mean


def equalities(sides):
    return xd.chain(*[part for side in sides for part in ("==", side)][1:])


for bit, actual in ((1, given1), (0, given0)):
    density = f"P(y | {bit})"
    xd.claim(
        lambda bit=bit: enumerated(bit, 4) == LINES[bit][0],
        over={n: 4} | everywhere("eta b y"),
        id=f"theorem_3_1_densities.databases{bit}",
        cite=CITE,
        says=f"{density}, summed over all databases, is the printed sum over the count of ones",
        neighbour=lambda bit=bit: enumerated(1 - bit, 4) == LINES[bit][0],
    )
    xd.claim(
        equalities(LINES[bit]),
        over={n: "int [1, 6]"} | everywhere("eta b y"),
        id=f"theorem_3_1_densities.lines{bit}",
        cite=CITE,
        says=f"each printed line for {density} equals the next, down to the closed form",
        neighbour=LINES[bit][0] == closed_form(1 - bit, b),
    )
    xd.claim(
        lambda bit=bit: closed_form(bit, b) == derived(bit),
        over=everywhere("n eta b y"),
        id=f"theorem_3_1_densities.summed{bit}",
        cite=CITE,
        says=f"the closed form of {density} is the sum as SymPy derives it, for every n",
        note="The binomial theorem for a general n is SymPy's, and is not checked by the kernel.",
        neighbour=lambda bit=bit: closed_form(1 - bit, b) == derived(bit),
    )
    xd.claim(
        actual == closed_form(bit, SCALE),
        over=everywhere("n eta eps y"),
        id=f"theorem_3_1_densities.formula{bit}",
        cite=CITE,
        says=f"the closed form of {density} is correlated_density{bit}",
        neighbour={y: "(-oo, 1]"},
    )

mixed = (1 - alpha) * closed_form(1, SCALE) + alpha * closed_form(0, SCALE)
mixture = xd.claim(
    equalities([marginal, mixed, marginal_lines(SCALE)[0]]),
    over=everywhere("n alpha eta eps y"),
    cite=CITE,
    says="P(y) = (1 - alpha) P(y | 1) + alpha P(y | 0) has the printed closed form",
    neighbour=marginal == alpha * closed_form(1, SCALE) + (1 - alpha) * closed_form(0, SCALE),
)
