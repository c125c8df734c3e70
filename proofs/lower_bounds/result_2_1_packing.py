"""Theorem 2.1: the packing bound

If 2^s databases lie within Delta <= (s - 1)/eps of each other and their answers are eta apart,
an eps-private mechanism adds noise eta/2. The theorem holds, with open balls around the answers.
"""

from functools import partial

import exactdp as xd

from ._ranges import NONNEGATIVE, POSITIVE

claim = partial(xd.claim, cite="Theorem 2.1", step="thm-2.1")

lightest_ball = claim(
    "1/(2*(2^s - 1)) <= 2^(-s)",
    over={"s": "[1, oo)"},
    note="The other 2^s - 1 balls share at most half of the mass.",
    neighbour={"s": POSITIVE},
)
ratio = claim(
    "2^(-s) / (1/2) <= 2^(-eps*Delta)",
    over={"s": "[1, oo)", "eps": POSITIVE, "Delta": NONNEGATIVE},
    assume="Delta <= (s - 1)/eps",
    note="Success above 1/2 makes this strict, which contradicts group privacy.",
    neighbour="2^(-s) / (1/2) < 2^(-eps*Delta)",
)
best_success = claim(
    "packing_bound(2^s, eps, Delta, 2) <= 1/2",
    over={"s": "[1, oo)", "eps": POSITIVE, "Delta": NONNEGATIVE},
    assume="Delta <= (s - 1)/eps",
    note="The best chance of telling the databases apart.",
    neighbour="packing_bound(2^s, eps, Delta, 2) <= 49/100",
)
