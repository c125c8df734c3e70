"""The privacy profile of the Gaussian mechanism."""

from ..kernel.expr import ONE, Expr, call
from ..kernel.primitives import exp
from .building import over
from .declare import NONNEGATIVE, POSITIVE, formula


@formula(
    "Balle and Wang, Improving the Gaussian Mechanism for Differential Privacy",
    "Exact. eps is in nats, sigma is the standard deviation, and the sensitivity is in the l2 "
    "norm, between whichever databases count as neighbours.",
    eps=NONNEGATIVE,
    sigma=POSITIVE,
    sensitivity=POSITIVE,
)
def gaussian_delta(eps: Expr, sigma: Expr, sensitivity: Expr = ONE) -> Expr:
    """The least delta for which Gaussian noise is (eps, delta)-DP."""
    half_shift, threshold = sensitivity / (2 * sigma), over(eps * sigma, sensitivity)
    return call("Phi", half_shift - threshold) - exp(eps) * call("Phi", -half_shift - threshold)


FORMULAS = [gaussian_delta]
