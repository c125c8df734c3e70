"""The Laplace mechanism, whose noise has the density exp(-|x|/scale)/(2 scale)."""

from ...kernel.expr import ONE, Expr, call
from ...kernel.primitives import exp, log
from ..building import choose
from ..declare import NONNEGATIVE, POSITIVE, at_least, formula, positive_probability, probability
from . import sources

_EXACT = "Exact. Neighbours move a scalar query by at most `sensitivity`; nats."


@formula(
    sources.BALLE_BARTHE_GABOARDI, _EXACT, eps=NONNEGATIVE, scale=POSITIVE, sensitivity=POSITIVE
)
def laplace_delta(eps: Expr, scale: Expr, sensitivity: Expr = ONE) -> Expr:
    """The least delta at which Laplace noise is (eps, delta)-DP."""
    return call("max", 0, -call("expm1", (eps - sensitivity / scale) / 2))


@formula(
    sources.BALLE_BARTHE_GABOARDI,
    _EXACT,
    delta=probability,
    scale=POSITIVE,
    sensitivity=POSITIVE,
)
def laplace_eps(delta: Expr, scale: Expr, sensitivity: Expr = ONE) -> Expr:
    """The least eps >= 0 at which Laplace noise is (eps, delta)-DP."""
    least = sensitivity / scale + 2 * call("log1p", -delta)
    return choose(delta < 1, call("max", 0, least), 0)


@formula(sources.DEFINITION, "Exact; one-sided.", scale=POSITIVE)
def laplace_tail(scale: Expr, x: Expr) -> Expr:
    """P[Z >= x] for noise of density exp(-|z|/scale)/(2 scale)."""
    return choose(x >= 0, exp(-x / scale) / 2, 1 - exp(x / scale) / 2)


@formula(sources.DWORK_ROTH, "Exact; two-sided.", scale=POSITIVE, beta=positive_probability)
def laplace_accuracy(scale: Expr, beta: Expr) -> Expr:
    """The least a with P[|Z| > a] <= beta for Laplace noise."""
    return scale * log(1 / beta)


@formula(
    sources.MIRONOV,
    f"{_EXACT} Order 1 is the KL divergence.",
    alpha=at_least(1),
    scale=POSITIVE,
    sensitivity=POSITIVE,
)
def laplace_rdp(alpha: Expr, scale: Expr, sensitivity: Expr = ONE) -> Expr:
    """The Renyi divergence of order alpha of the Laplace mechanism."""
    loss = sensitivity / scale
    shortfall = call("expm1", -(2 * alpha - 1) * loss) / (2 * alpha - 1)
    return loss + choose(alpha > 1, call("log1p", (alpha - 1) * shortfall) / (alpha - 1), shortfall)


@formula(sources.DWORK_ROTH, _EXACT, scale=POSITIVE, sensitivity=POSITIVE)
def laplace_rdp_inf(scale: Expr, sensitivity: Expr = ONE) -> Expr:
    """The Renyi divergence of order infinity of the Laplace mechanism: its pure eps."""
    return sensitivity / scale


FORMULAS = [
    laplace_delta,
    laplace_eps,
    laplace_tail,
    laplace_accuracy,
    laplace_rdp,
    laplace_rdp_inf,
]
