"""Theorem 2.1, and the properties that follow it.

The paper names the three processing inequalities without stating them. The forms checked here
are the ones that each row spells out.
"""

import exactdp as xd
from exactdp import leakage

from ._channels import BINARY, BIT, CHANNEL, SECOND, TWO_CHANNELS, p

leak = leakage.pml(BIT, CHANNEL, 0)
after = leakage.posterior(BIT, CHANNEL, 0)

divergence = xd.claim(
    xd.log(xd.max(after[0] / p, after[1] / (1 - p))) == leak,
    over=BINARY,
    cite="Theorem 2.1",
    says="the largest posterior over prior is the largest P(y | x)/P(y), for a binary secret",
    neighbour=xd.log(xd.max(p / after[0], (1 - p) / after[1])) == leak,
)

bounds = xd.claim(
    xd.chain(0, "<=", leak, "<=", leakage.max_pml(BIT)),
    over=BINARY,
    cite="Eq. (5)",
    says="0 <= leakage <= log(1/least prior mass), for a binary secret",
    neighbour=leak <= xd.log(1 / p),
)

RELEASE = [[1, 0], [0, 1]]
attained = xd.claim(
    leakage.worst_pml(BIT, RELEASE) == leakage.max_pml(BIT),
    over={p: "(0, 1)"},
    cite="Eq. (5)",
    says="releasing a binary secret as it is attains the bound, at its rarer value",
    neighbour=leakage.pml(BIT, RELEASE, 0) == leakage.max_pml(BIT),
)

about_feature = leakage.pml(BIT, CHANNEL, 0, about=SECOND)
preprocessing = xd.claim(
    about_feature <= leak,
    over=TWO_CHANNELS,
    cite="Section 2.3",
    says="pre-processing: for bits Z - X - Y, an outcome leaks no more about Z than about X",
    neighbour=about_feature >= leak,
)

processed = leakage.pml(BIT, leakage.cascade(CHANNEL, SECOND), 0)
postprocessing = xd.claim(
    processed <= leakage.worst_pml(BIT, CHANNEL),
    over=TWO_CHANNELS,
    cite="Section 2.3",
    says="post-processing: for bits X - Y - Z, no z leaks more about X than the worst y",
    neighbour=processed <= leak,
)

both = leakage.pml(BIT, leakage.compose(CHANNEL, SECOND), (0, 0))
composition = xd.claim(
    both <= leak + leakage.pml(after, SECOND, 0),
    over=TWO_CHANNELS,
    cite="Section 2.3",
    says="composition: (y, z) leaks at most what y leaks, plus what z leaks given y",
    note="The second term takes the posterior after y as its prior. With the first prior in its "
    "place the inequality is false.",
    neighbour=both <= leak + leakage.pml(BIT, SECOND, 0),
)
