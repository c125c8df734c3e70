"""Values of the regularised incomplete gamma and beta functions."""

from flint import fmpq

from .numbers import Number, ball


def gamma_upper(a: Number, x: Number) -> Number:
    """Q(a, x), for a > 0 and x >= 0."""
    return fmpq(1) if x == 0 else ball(x).gamma_upper(ball(a), regularized=1)


def beta_lower(a: Number, b: Number, x: Number) -> Number:
    """I_x(a, b), for a > 0, b > 0 and 0 <= x <= 1."""
    if x == 0 or x == 1:
        return x
    return ball(x).beta_lower(ball(a), ball(b), regularized=1)
