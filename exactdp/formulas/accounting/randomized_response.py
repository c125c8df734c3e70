"""Randomized response on k values: the true one is e^eps0 times as likely as each other one."""

from ...kernel.expr import TWO, Expr, call
from ...kernel.primitives import exp, log, sqrt
from ..building import choose
from ..declare import NONNEGATIVE, POSITIVE, at_least, formula, integer_from, positive_probability
from ..tails import binomial_tail
from . import sources

_SETTING = "Of k values, the true one is reported e^eps0 times as often as each other one."
_EXACT = f"Exact. {_SETTING} Neighbours replace the true value; nats."
_VALUES = integer_from(2)


@formula(sources.BALLE_BARTHE_GABOARDI, _EXACT, eps=NONNEGATIVE, eps0=NONNEGATIVE, k=_VALUES)
def randomized_response_delta(eps: Expr, eps0: Expr, k: Expr = TWO) -> Expr:
    """The least delta at which randomized response is (eps, delta)-DP."""
    return call("max", 0, exp(eps0) - exp(eps)) / (exp(eps0) + (k - 1))


@formula(sources.DEFINITION, f"Exact. {_SETTING}", eps0=NONNEGATIVE, k=_VALUES)
def randomized_response_error(eps0: Expr, k: Expr = TWO) -> Expr:
    """The chance that randomized response reports a wrong value."""
    return (k - 1) / (exp(eps0) + (k - 1))


@formula(
    sources.DEFINITION,
    f"Exact. {_SETTING}",
    eps0=NONNEGATIVE,
    n=integer_from(1),
    k=_VALUES,
)
def randomized_response_tail(eps0: Expr, n: Expr, m: Expr, k: Expr = TWO) -> Expr:
    """The chance that at least m of n independent responses are wrong."""
    return binomial_tail(n, randomized_response_error(eps0, k), m)


@formula(
    sources.HOEFFDING,
    "An upper bound; two-sided. Each bit is flipped with chance 1/(1 + e^eps0).",
    eps0=POSITIVE,
    n=integer_from(1),
    beta=positive_probability,
)
def randomized_response_accuracy(eps0: Expr, n: Expr, beta: Expr) -> Expr:
    """An error that the unbiased estimate of the mean of n bits exceeds with chance <= beta."""
    return sqrt(log(2 / beta) / (2 * n)) / call("tanh", eps0 / 2)


@formula(
    sources.MIRONOV,
    f"{_EXACT} Order 1 is the KL divergence. The source has the case k = 2.",
    alpha=at_least(1),
    eps0=NONNEGATIVE,
    k=_VALUES,
)
def randomized_response_rdp(alpha: Expr, eps0: Expr, k: Expr = TWO) -> Expr:
    """The Renyi divergence of order alpha of randomized response."""
    total = exp(eps0) + (k - 1)
    moment = (exp(alpha * eps0) + exp((1 - alpha) * eps0) + (k - 2)) / total
    return choose(alpha > 1, log(moment) / (alpha - 1), eps0 * call("expm1", eps0) / total)


@formula(sources.DEFINITION, _EXACT, eps0=NONNEGATIVE, k=_VALUES)
def randomized_response_rdp_inf(eps0: Expr, k: Expr = TWO) -> Expr:
    """The Renyi divergence of order infinity of randomized response: its pure eps."""
    return eps0


FORMULAS = [
    randomized_response_delta,
    randomized_response_error,
    randomized_response_tail,
    randomized_response_accuracy,
    randomized_response_rdp,
    randomized_response_rdp_inf,
]
