"""Example 1: reading Bob's attribute off a private count.

If Bob's attribute is j, out of 1, ..., k, then the count is 10000 j. It is released with Laplace
noise of scale 10. The attacker divides by 10000 and rounds to the nearest of 1, ..., k.
"""

import exactdp as xd
from exactdp import leakage

j, k = xd.symbols("j k")
CITE = "Example 1"

count = leakage.laplace(lambda patients: patients, scale=10)
release = leakage.laplace(lambda attribute: 10000 * attribute, scale=10)

c, y = xd.symbols("c y")
loss = abs(xd.log(leakage.density({c: 1}, count, y) / leakage.density({c + 1: 1}, count, y)))
private = xd.claim(
    loss <= 0.1,
    over={c: "int [0, oo)", y: "(-oo, oo)"},
    cite=CITE,
    says="Lap(10) noise on a count is 0.1-DP",
    neighbour=loss < 0.1,
)

error = leakage.miss_probability(release, j, low=10000 * j - 5000, high=10000 * j + 5000)
attack = xd.claim(
    error == xd.exp(-500),
    over={j: "int [2, oo)"},
    cite=CITE,
    says="for 1 < j < k, the attacker errs with probability exactly e^-500",
    note="That is about 7.1e-218.",
    neighbour=error <= xd.exp(-501),
)

lowest = leakage.miss_probability(release, 1, high=15000)
highest = leakage.miss_probability(release, k, low=10000 * k - 5000)
average = (lowest + (k - 2) * xd.exp(-500) + highest) / k
uniform = xd.claim(
    average == (1 - 1 / k) * xd.exp(-500),
    over={k: "int [2, oo)"},
    cite=CITE,
    says="for a uniform attribute the attacker errs with probability (1 - 1/k) e^-500",
    note="The attributes 1 and k can be missed on one side only.",
    neighbour=average == xd.exp(-500),
)

prior = dict.fromkeys(range(1, 6), "1/5")
shortfall = leakage.max_pml(prior) - leakage.pml(prior, release, 10000 * j)
leak = xd.claim(
    xd.chain(0, "<", shortfall, "<", 3 * xd.exp(-1000)),
    over={j: "int [1, 5]"},
    cite=CITE,
    says="with k = 5, the outcome 10000 j leaks within 3 e^-1000 of the most possible, log 5",
    neighbour=shortfall < xd.exp(-1000),
)
