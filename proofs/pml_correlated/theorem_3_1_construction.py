"""Theorem 3.1: the database and the mechanism.

The first of n + 1 bits is 0 with probability alpha < 1/2. With probability eta the others all
equal it; otherwise they are uniform on the remaining strings. Their mean is released with Laplace
noise of scale b = 1/(eps (n + 1)).
"""

import exactdp as xd
from exactdp import leakage

from ._correlated import CITE, SCALE, alpha, eps, eta, everywhere, n, y

prior = leakage.correlated_bits(3, alpha, eta)
most = xd.claim(
    leakage.max_pml(prior, about=0) == xd.log(1 / alpha),
    over=everywhere("alpha eta"),
    cite=CITE,
    says="eps_max(D_1) = log(1/alpha), summing over all databases of 4 bits",
    neighbour={alpha: "(0, 1)"},
)

total = eta + (2**n - 1) * ((1 - eta) / (2**n - 1))
distribution = xd.claim(
    total == 1,
    over=everywhere("n eta"),
    cite=CITE,
    says="the conditional probabilities of the other bits add up to 1",
    neighbour=eta + 2**n * ((1 - eta) / (2**n - 1)) == 1,
)

ones = xd.symbols("ones")
mechanism = leakage.laplace(lambda count: count / (n + 1), SCALE)
densities = [leakage.density({count: 1}, mechanism, y) for count in (ones, ones + 1)]
loss = abs(xd.log(densities[0] / densities[1]))
private = xd.claim(
    loss <= eps,
    over=everywhere("n eps") | {ones: "int [0, oo)", y: "(-oo, oo)"},
    cite=CITE,
    says="the scale 1/(eps (n + 1)) makes the mean eps-DP",
    neighbour=loss < eps,
)

of_four_bits = leakage.laplace(lambda bits: xd.parse(f"{sum(bits)}/4"), 1 / (4 * eps))
level = xd.claim(
    leakage.dp_level(of_four_bits, prior) == eps,
    over=everywhere("eps"),
    cite=CITE,
    says="over all neighbouring databases of 4 bits, no smaller eps would do",
    neighbour=leakage.dp_level(of_four_bits, prior) < eps,
)
