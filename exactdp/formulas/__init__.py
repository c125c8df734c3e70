"""The closed forms, each with its preconditions and source."""

from ..kernel.formula import Formula
from ..kernel.primitives import Primitive
from . import (
    accounting,
    concentration,
    gaussian,
    information,
    interpolation,
    leakage,
    packing,
    rademacher,
    tails,
)

TOPICS: dict[str, list[Formula]] = {
    "Leakage on correlated data": leakage.FORMULAS,
    **accounting.TOPICS,
    "The Gaussian mechanism": gaussian.FORMULAS + accounting.TOPICS["The Gaussian mechanism"],
    "Exact tails": tails.FORMULAS + rademacher.FORMULAS,
    "Concentration bounds": concentration.FORMULAS,
    "Entropy and divergences": information.FORMULAS,
    "The K-functional": interpolation.FORMULAS,
    "Packings, codes and decoding": packing.FORMULAS,
}
FORMULAS: dict[str, Formula] = {each.name: each for topic in TOPICS.values() for each in topic}
TRUSTED: dict[str, Primitive] = {each.name: each for each in tails.TRUSTED + accounting.TRUSTED}
