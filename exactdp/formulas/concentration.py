"""Classical bounds on tails."""

from ..kernel.expr import ONE, Expr
from ..kernel.primitives import exp, log, sqrt
from .building import choose, over, times
from .declare import NONNEGATIVE, POSITIVE, formula, integer_from, open_unit
from .information import binary_kl
from .sources import CONCENTRATION

_HOEFFDING = "Hoeffding, Probability Inequalities for Sums of Bounded Random Variables"
_LAURENT_MASSART = (
    "Laurent and Massart, Adaptive estimation of a quadratic functional by model selection"
)
_BOUNDED_ABOVE = (
    "A bound on one tail. S is a sum of independent terms, each at most b above its mean, and "
    "variance is that of S."
)


@formula(
    _HOEFFDING,
    "A bound. It is 1 for k <= n p, and 0 for k > n.",
    n=integer_from(1),
    p=open_unit,
)
def chernoff_upper_tail(n: Expr, p: Expr, k: Expr) -> Expr:
    """Chernoff's bound exp(-n KL(k/n || p)) on P[Bin(n, p) >= k]."""
    return choose(k / n <= p, 1, choose(k / n <= 1, exp(-n * binary_kl(k / n, p)), 0))


@formula(
    _HOEFFDING,
    "A bound. It is 1 for k >= n p, and 0 for k < 0.",
    n=integer_from(1),
    p=open_unit,
)
def chernoff_lower_tail(n: Expr, p: Expr, k: Expr) -> Expr:
    """Chernoff's bound exp(-n KL(k/n || p)) on P[Bin(n, p) <= k]."""
    return choose(k / n >= p, 1, choose(k / n >= 0, exp(-n * binary_kl(k / n, p)), 0))


@formula(
    CONCENTRATION,
    "A bound. S is a sum of independent terms in [0, 1], and mu is its mean.",
    mu=NONNEGATIVE,
    delta=NONNEGATIVE,
)
def chernoff_multiplicative(mu: Expr, delta: Expr) -> Expr:
    """Chernoff's bound on P[S >= (1 + delta) mu]."""
    return exp(mu * (delta - (1 + delta) * log(1 + delta)))


@formula(
    _HOEFFDING,
    "A bound on one tail. S is the sum, not the mean, of n independent terms, each confined to an "
    "interval of the given width. Fair signs have width 2.",
    n=integer_from(1),
    t=NONNEGATIVE,
    width=POSITIVE,
)
def hoeffding_bound(n: Expr, t: Expr, width: Expr = ONE) -> Expr:
    """Hoeffding's bound on P[S - E S >= t]."""
    return exp(-2 * over(t, width) ** 2 / n)


@formula(CONCENTRATION, _BOUNDED_ABOVE, variance=POSITIVE, t=NONNEGATIVE, b=POSITIVE)
def bennett_bound(variance: Expr, t: Expr, b: Expr = ONE) -> Expr:
    """Bennett's bound on P[S - E S >= t]."""
    u = times(b, t) / variance
    return exp(-over(over(variance, b), b) * ((1 + u) * log(1 + u) - u))


@formula(CONCENTRATION, _BOUNDED_ABOVE, variance=POSITIVE, t=NONNEGATIVE, b=POSITIVE)
def bernstein_bound(variance: Expr, t: Expr, b: Expr = ONE) -> Expr:
    """Bernstein's bound on P[S - E S >= t]."""
    return exp(-(t**2) / (2 * (variance + times(b, t) / 3)))


@formula(_LAURENT_MASSART, "A threshold, not a probability.", k=POSITIVE, x=NONNEGATIVE)
def laurent_massart_upper(k: Expr, x: Expr) -> Expr:
    """A level that a chi-square with k degrees exceeds with probability at most exp(-x)."""
    return k + 2 * sqrt(k * x) + 2 * x


@formula(_LAURENT_MASSART, "A threshold, not a probability.", k=POSITIVE, x=NONNEGATIVE)
def laurent_massart_lower(k: Expr, x: Expr) -> Expr:
    """A level that a chi-square with k degrees falls below with probability at most exp(-x)."""
    return k - 2 * sqrt(k * x)


FORMULAS = [
    chernoff_upper_tail,
    chernoff_lower_tail,
    chernoff_multiplicative,
    hoeffding_bound,
    bennett_bound,
    bernstein_bound,
    laurent_massart_upper,
    laurent_massart_lower,
]
