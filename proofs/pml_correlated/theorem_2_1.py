"""Theorem 2.1, and the properties that follow it.

The paper names the three processing inequalities without stating them. The forms checked here
are the ones that each row spells out.
"""

import exactdp as xd
from exactdp import leakage

from ._channels import BINARY, BIT, CHANNEL, ON_A_GRID, SECOND, TWO_CHANNELS, a, b, p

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

blurred = leakage.cascade(CHANNEL, SECOND)
processed = leakage.pml(BIT, blurred, 0)
postprocessing = xd.claim(
    processed <= leakage.worst_pml(BIT, CHANNEL),
    over=ON_A_GRID,
    cite="Section 2.3",
    says="post-processing: for bits X - Y - Z, no z leaks more about X than the worst y",
    neighbour=processed <= leak,
)

belief = leakage.posterior(BIT, blurred, 0)[0]
postprocessing_reason = xd.claim(
    xd.chain(leakage.posterior(BIT, CHANNEL, 1)[0], "<=", belief, "<=", after[0]),
    over=TWO_CHANNELS,
    assume=a >= b,
    cite="Section 2.3",
    says="post-processing, secret by secret: its posterior after z lies between those after each y",
    note="The two values of Y can be numbered so that a >= b.",
    neighbour=belief < after[0],
)

pair = leakage.compose(CHANNEL, SECOND)
both = leakage.pml(BIT, pair, (0, 0))
composition = xd.claim(
    both <= leak + leakage.pml(after, SECOND, 0),
    over=ON_A_GRID,
    cite="Section 2.3",
    says="composition: (y, z) leaks at most what y leaks, plus what z leaks given y",
    note="The second term takes the posterior after y as its prior. With the first prior in its "
    "place the inequality fails: two tests that each leak under log 2 can together single out a "
    "secret of mass 1/100.",
    neighbour=both <= xd.max(leak, leakage.pml(after, SECOND, 0)),
)

RARE = ["1/100", "99/200", "99/200"]
TESTS = [[1, 0], [1, 0], [0, 1]], [[1, 0], [0, 1], [1, 0]]
with_the_first_prior = xd.claim(
    leakage.pml(RARE, leakage.compose(*TESTS), (0, 0))
    <= leakage.pml(RARE, TESTS[0], 0) + leakage.pml(RARE, TESTS[1], 0),
    cite="Section 2.3",
    says="composition, with both leakages taken under the first prior",
    role="neighbour",
)

in_turn = leakage.posterior(after, SECOND, 0)[0]
composition_reason = xd.claim(
    leakage.posterior(BIT, pair, (0, 0))[0] == in_turn,
    over=TWO_CHANNELS,
    cite="Section 2.3",
    says="composition, secret by secret: seeing (y, z) is seeing y and then z, so the two "
    "factors by which they raise its probability multiply",
    neighbour=leakage.posterior(BIT, SECOND, 0)[0] == in_turn,
)
