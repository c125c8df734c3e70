from itertools import repeat

import numpy as np
import pytest
import sympy
from flint import fmpq

from exactdp import ExactDPError
from exactdp import constructions as c
from exactdp.kernel.errors import LimitError


def test_exact_numbers_come_in_many_types():
    row = [np.int64(3), sympy.Rational(1, 3), " -0.25", "+2/6", fmpq(1, 4)]
    assert c.answer([row], np.ones(5, dtype=int)) == (fmpq(11, 3),)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: c.answer([[0.1]], [1]), "must be exact"),
        (lambda: c.answer([["1/0"]], [1]), "must be exact"),
        (lambda: c.answer([[1, 2], [3]], [1, 1]), "needs 2 entries"),
        (lambda: c.answer([], [1]), "at least one entry"),
        (lambda: c.answer([[1, 2]], {1, 2}), "must be a list"),
        (lambda: c.answer(np.array(1), [1]), "must be a list"),
        (lambda: c.greedy_code("5/2", 1), "must be an integer"),
        (lambda: c.greedy_design(5, 3, 3), "between 0 and 2"),
        (lambda: c.least_distance([[1]]), "two vectors"),
        (lambda: c.least_distance([[1], [2]], "l3"), "norm must be"),
        (lambda: c.separation([[1], [2]], 0), "above 0"),
        (lambda: c.lipschitz_map([[1]], 1, [-1]), "at least 0"),
        (lambda: c.source_delta(["1/3"] * 3, 1), "2\\^n entries"),
        (lambda: c.mechanism_delta([[1], [2]], 1), "sum to 1"),
        (lambda: c.marginals([[0, 2]], 1), "between 0 and 1"),
        (lambda: c.row_product([[1]], [[1, 1]]), "same number of columns"),
        (lambda: c.section_constant([[1, 2], [2, 4]]), "dependent"),
        (lambda: c.lp_decode([[1, 2]], [1]), "dependent"),
    ],
)
def test_bad_input_names_its_cause(call, cause):
    with pytest.raises(ExactDPError, match=cause):
        call()


@pytest.mark.parametrize(
    "call",
    [
        lambda: c.greedy_code(10**100, 3),
        lambda: c.greedy_design(10**9, 10**8, 1),
        lambda: c.greedy_design(10**9, 10**9, 1),
        lambda: c.histograms(10**12, 0),
        lambda: c.histograms(50, 50),
        lambda: c.greedy_packing(4, 40, 2),
        lambda: c.random_query(10**6, 10**6, seed=0),
        lambda: c.answer(repeat([1]), [1]),
        lambda: c.answer([[2**5000]], [1]),
        lambda: c.lipschitz_constant([[5] * 300], 100),
        lambda: c.least_distance([[0]] * 10_000),
        lambda: c.leaky_response(40, 2),
        lambda: c.marginals([[0] * 60], 30),
        lambda: c.row_product(*[[[1], [1]]] * 40),
        lambda: c.section_constant(c.random_query(60, 20, seed=0)),
        lambda: c.least_singular_value([[1] * 100]),
        lambda: c.least_singular_value([[fmpq(1, 10**9 + i) for i in range(60)]]),
        lambda: c.algorithm_b([[1] * 4] * 500, [0] * 500, size=30, noise=1),
    ],
)
def test_a_large_instance_is_refused_with_the_limit(call):
    with pytest.raises(LimitError, match=r"limit of \d"):
        call()
