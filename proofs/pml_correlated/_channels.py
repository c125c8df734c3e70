"""The channels on which the results of Section 2 are checked."""

import exactdp as xd

p, a, b, s, t = xd.symbols("p a b s t")
OPEN = "(0, 1)"

# Every prior on two secrets, and every channel, as one outcome (called 0) sees it.
BIT = [p, 1 - p]
CHANNEL = [[a, 1 - a], [b, 1 - b]]
SECOND = [[s, 1 - s], [t, 1 - t]]
BINARY = dict.fromkeys((p, a, b), OPEN)
TWO_CHANNELS = dict.fromkeys((p, a, b, s, t), OPEN)
ON_A_GRID = {p: "{0.1, 0.7}", a: "{0.05, 0.9}", b: "{0.2, 0.6}", s: "{0.1, 0.8}", t: "{0.3, 0.5}"}

# An example with no symmetry, and with an outcome that one secret never gives.
PRIOR = ["1/2", "3/10", "1/7", "2/35"]
TABLE = [["1/2", "1/3", "1/6"], ["1/5", "4/5", 0], ["1/7", "2/7", "4/7"], ["3/4", "1/8", "1/8"]]
OUTCOMES = range(3)
