"""Definitions 3 and 4: the two attacks that define the leakage.

No attack gains more than the expression of Theorem 2.1, and one attack of each kind gains exactly
that much. Hence both definitions equal it.
"""

import exactdp as xd
from exactdp import leakage

from ._channels import BINARY, BIT, CHANNEL, ON_A_GRID, OUTCOMES, PRIOR, SECOND, TABLE, s, t

leak = leakage.pml(BIT, CHANNEL, 0)

guessed = leakage.guessing_leakage(BIT, CHANNEL, 0, feature=SECOND)
guessing_bound = xd.claim(
    guessed <= leak,
    over=ON_A_GRID,
    cite="Definition 3",
    says="guessing a randomized bit U of a binary secret gains at most the leakage",
    note="Guessing U is the gain P(u | x), so the row on gains below covers the whole range.",
    neighbour=guessed <= leak / 2,
)


def shortfall(attack, *arguments):
    gaps = (leakage.pml(PRIOR, TABLE, y) - attack(PRIOR, TABLE, y, *arguments) for y in OUTCOMES)
    return xd.max(*map(abs, gaps))


guessing_attained = xd.claim(
    shortfall(leakage.guessing_leakage, leakage.best_feature(PRIOR)) == 0,
    cite="Definition 3",
    says="on a 4 by 3 channel, shattering the secret attains the leakage of every outcome",
    note="U cuts each secret into pieces as rare as the rarest secret.",
    neighbour=shortfall(leakage.guessing_leakage, lambda secret: secret) == 0,
)

gained = leakage.gain_leakage(BIT, CHANNEL, 0, gain=[[s], [t]])
gain_bound = xd.claim(
    gained <= leak,
    over=BINARY | {s: "(0, oo)", t: "[0, oo)"},
    cite="Definition 4",
    says="a guess that pays s or t on a binary secret gains at most the leakage",
    note="A ratio of two maxima is at most the largest ratio, so this covers any set of guesses.",
    neighbour=gained <= leak / 2,
)

gain_attained = xd.claim(
    leakage.gain_leakage(BIT, CHANNEL, 0, leakage.best_gain(BIT)) == leak,
    over=BINARY,
    cite="Definition 4",
    says="paying 1/P(x) for naming a binary secret x attains the leakage",
    neighbour=leakage.gain_leakage(BIT, CHANNEL, 0, [[1, 0], [0, 1]]) == leak,
)

gain_example = xd.claim(
    shortfall(leakage.gain_leakage, leakage.best_gain(PRIOR)) == 0,
    cite="Definition 4",
    says="on a 4 by 3 channel, paying 1/P(x) attains the leakage of every outcome",
    neighbour=shortfall(leakage.gain_leakage, [{x: 1} for x in range(4)]) == 0,
)
