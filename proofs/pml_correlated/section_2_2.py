"""Section 2.2: differential privacy and the Laplace mechanism."""

import exactdp as xd
from exactdp import leakage

b, eps, sensitivity, f1, f2, y = xd.symbols("b eps Delta f1 f2 y")

marginalisation = xd.unchecked(
    "the law of one entry is the sum of the joint law over the others",
    cite="Eq. (1)",
    note="The law of total probability. It is applied in the rows on Theorem 3.1.",
)

p = xd.symbols("p")
response = leakage.dp_level([[p, 1 - p], [1 - p, p]])
definition = xd.claim(
    response == xd.log(p / (1 - p)),
    over={p: "[1/2, 1)"},
    cite="Definition 1",
    says="randomized response that is truthful with probability p has eps = log(p/(1 - p))",
    note="An instance of the definition.",
    neighbour={p: "(0, 1)"},
)


def second_moment():
    import sympy

    scale, z = sympy.Symbol("b", positive=True), sympy.Symbol("z", real=True)
    density = sympy.exp(-abs(z) / scale) / (2 * scale)
    return sympy.integrate(z**2 * density, (z, -sympy.oo, sympy.oo))


variance = xd.claim(
    lambda: 2 * b**2 == second_moment(),
    over={b: "(0, oo)"},
    cite="Section 2.2",
    says="Lap(b) has variance 2 b^2",
    note="The integral is SymPy's, and is not checked by the kernel.",
    neighbour=lambda: b**2 == second_moment(),
)


def privacy_loss(scale):
    mechanism = leakage.laplace(lambda answer: answer, scale)
    return xd.log(leakage.density({f1: 1}, mechanism, y) / leakage.density({f2: 1}, mechanism, y))


laplace = xd.claim(
    privacy_loss(sensitivity / eps) <= eps,
    over={eps: "(0, oo)", sensitivity: "(0, oo)"} | dict.fromkeys((f1, f2, y), "(-oo, oo)"),
    assume=xd.chain(-sensitivity, "<=", f1 - f2, "<=", sensitivity),
    cite="Definition 2",
    says="Laplace noise of scale Delta/eps is eps-DP: the log ratio of densities is at most eps",
    neighbour=privacy_loss(sensitivity / (2 * eps)) <= eps,
)
