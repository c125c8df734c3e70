"""Seeded random claims on small grids, with every kind of node and of axis."""

import random

AXES = [
    "grid(-1, 1, {n})", "grid(0, 2, {n})", "grid(0.1, 3, {n})", "grid(-7/10, 3/10, {n})",
    "grid(1, pi, {n})", "loggrid(1e-3, 10, {n})", "int [1, {n}]", "int [-3, {n} - 4]",
    "grid(700, 720, {n})", "grid(1e-9, 2e-9, {n})", "{{2, -1, 1/3, sqrt(2), 0, 1, 5/2}}",
]  # fmt: skip
SHAPES = [
    *["({} + {})", "({} - {})", "({} * {})"] * 4,
    "({} / {})", "({} / (1 + {}**2))", "({})**2", "({})**3", "({})**-1", "abs({})**0.3",
    "(2 + tanh({}))**tanh({})", "exp(min({}, 900))", "exp(-({})**2)", "log({})", "log(1 + {}**2)",
    "log1p(abs({}))", "expm1(-abs({}))", "sqrt({})", "sqrt(abs({}))", "abs({})", "min({}, {})",
    "max({}, {})", "floor({})", "ceil({})", "Phi({})", "erf({})", "erfc({})", "sin({})",
    "atan({})", "cosh(atan({}))", "sinh(cos({}))", "xlogy({}, 1 + abs({}))", "(0 * {})",
    "gamma(2 + tanh({}))", "chi2_tail(3, min({}, 50))", "binomial_tail(5, 1/3, {})",
    "sum(i * {}, i, 1, min(3, floor(abs(x))))", "(-1)**floor(min(abs({}), 99))",
]  # fmt: skip


def expression(rng, depth):
    if depth == 0:
        return rng.choice(["x", "x", "x", "y", "y", "y", "1", "2", "(1/3)", "pi"])
    shape = rng.choice(SHAPES)
    return shape.format(*(expression(rng, rng.randrange(depth)) for _ in range(shape.count("{}"))))


def random_claim(seed, points=(11, 12, 21)):
    """A claim, its ranges and its assumptions. Many are true, or tight, by construction."""
    rng = random.Random(seed)
    a, b, c = (expression(rng, rng.randint(1, 3)) for _ in range(3))
    claim = rng.choice([
        f"{a} <= {b} + {rng.choice([0, 1, 3, 10])}", f"{a} + 3 > {b}", f"{a} != {b}",
        f"{a} <= {a} + ({b})**2", f"{a} < {a} + abs({b})", f"2*{a}*{b} <= ({a})**2 + ({b})**2",
        f"min({a}, {b}) <= {a} <= max({a}, {c})", f"{a} + {b} == {b} + {a}",
    ])  # fmt: skip
    over = {name: rng.choice(AXES).format(n=rng.choice(points)) for name in "xy"}
    assume = rng.choice([[], [], [], ["x < y"], ["x > 0", "log(x) <= y"], [f"{c} >= 1/2"]])
    return claim, over, assume
