"""Feeds damaged text and certificates to the readers. Only ExactDPError may come out.

Usage: python fuzz_readers.py FIRST_SEED COUNT. Memory and time are capped where the system allows.
"""

import json
import random
import sys
from contextlib import suppress
from pathlib import Path

import exactdp as xd
from exactdp.formulas import FORMULAS
from exactdp.kernel.formula import ARITY

NUMBERS = ["0", "1", "-1", "2", "1/2", "x", "x", "pi", "e", "1e400", "1e-400", "9^9^9", "10^10",
           "1e-99999999999", "0.1",
           "(1 - x)", "[1, 2]", "exp(10^11)", "erfc(10^6)", "(sqrt(2)^2 - 2)"]  # fmt: skip
NOISE = [*"()[]{}|,.!^*/+-<>=\\'\"ε≤²√∞ \0\ud800", "oo", "int", "grid(", "sum(", "cases(", "1e"]
RANGES = ["[0, 1]", "(0, oo)", "int [0, oo)", "{0, 1}", "grid(0, 1, 5)", "loggrid(1e-9, 1, 4)"]
JUNK = [
    None,
    [],
    {},
    0,
    -1,
    7,
    10**30,
    1.5,
    True,
    "x",
    "1/0",
    "9" * 400,
    "pow",
    "gamma",
    "sum",
    [[]],
]


def expression(rng, depth):
    kind = rng.random()
    if depth == 0 or kind < 0.2:
        return rng.choice(NUMBERS)
    if kind < 0.55:
        return f"({expression(rng, depth - 1)}{rng.choice('+-*/^')}{expression(rng, depth - 1)})"
    name = rng.choice(sorted(ARITY if kind < 0.85 else FORMULAS))
    count = ARITY[name][0] if name in ARITY else len(FORMULAS[name].parameters)
    return f"{name}({', '.join(expression(rng, depth - 1) for _ in range(count))})"


def damaged(rng, text):
    while rng.random() < 0.3:
        at = rng.randrange(len(text) + 1)
        text = text[:at] + rng.choice(NOISE) + text[at + rng.randrange(3) :]
    return text


def damaged_data(rng, data):
    if not isinstance(data, dict | list) or not data or rng.random() < 0.05:
        return rng.choice(JUNK)
    key = rng.choice(list(data) if isinstance(data, dict) else range(len(data)))
    data[key] = damaged_data(rng, data[key])
    return data


def one_round(seed, certificates):
    rng = random.Random(seed)
    with suppress(xd.ExactDPError):
        str(xd.evaluate(damaged(rng, expression(rng, 3)), {"x": "1/3"}, timeout=1))
    with suppress(xd.ExactDPError):
        claim = damaged(
            rng, f"{expression(rng, 2)} {rng.choice(['<', '>=', '=='])} {expression(rng, 1)}"
        )
        axis = rng.choice(
            [*RANGES, f"{rng.choice(['int ', ''])}[{expression(rng, 1)}, {expression(rng, 1)}]"]
        )
        xd.check(claim, {"x": damaged(rng, axis)}, timeout=1, effort=0.02).explain()
    with suppress(xd.ExactDPError):
        xd.verify(damaged_data(rng, json.loads(rng.choice(certificates))), timeout=1).explain()


def main(first, count):
    with suppress(ImportError, ValueError):
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (3 << 30, 3 << 30))
        resource.setrlimit(resource.RLIMIT_CPU, (30 + count, 30 + count))
    stored = sorted((Path(__file__).parent.parent / "kernel" / "stored").glob("*.json"))
    certificates = [path.read_text() for path in stored]
    for seed in range(first, first + count):
        print(seed, flush=True)
        one_round(seed, certificates)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
