from math import comb

import mpmath
import numpy as np
import pytest
from flint import fmpq

import exactdp as xd
from exactdp import constructions as c


def as_array(matrix):
    return np.array([[int(entry) for entry in row] for row in matrix])


@pytest.mark.parametrize("way", [1, 2, 5])
def test_marginals_count_matching_rows(way):
    table = c.random_query(12, 5, seed=1, entries=[0, 1])
    counts = c.marginals(table, way)
    assert len(counts) == 2**way * comb(5, way)
    for cell, count in counts.items():
        assert count == sum(all(row[i] == value for i, value in cell) for row in table)


def test_the_query_on_a_secret_column_gives_the_wider_marginals():
    table = c.random_query(12, 5, seed=2, entries=[0, 1])
    query = c.marginal_query([row[:4] for row in table], 2)
    wider = c.marginals(table, 3)
    answers = c.answer(list(query.values()), [row[4] for row in table])
    assert list(answers) == [wider[(*cell, (4, 1))] for cell in query]


def test_row_product_matches_numpy():
    factors = [c.random_query(k, 4, seed=k, entries=range(-2, 3)) for k in (2, 3, 4)]
    expected = np.einsum("an,bn,cn->abcn", *map(as_array, factors)).reshape(24, 4)
    assert (as_array(c.row_product(*factors)) == expected).all()


@pytest.mark.parametrize("seed", range(6))
def test_least_singular_value_brackets_mpmath(seed):
    matrix = c.random_query(8, 1 + seed % 4, seed, entries=range(-3, 4))
    lower, upper = c.least_singular_value(matrix, places=30)
    with mpmath.workdps(60):
        least = min(mpmath.svd_r(mpmath.matrix(as_array(matrix).tolist()), compute_uv=False))
        assert int(lower * 10**30) <= least * 10**30 <= int(upper * 10**30)
    assert upper - lower <= fmpq(1, 10**30)


def test_exact_singular_values_have_equal_bounds():
    assert c.least_singular_value([[3, 0], [0, 3], [4, 0], [0, 4]]) == (5, 5)
    assert c.least_singular_value([[1, 2, 3], [4, 5, 7]]) == (0, 0)
    assert c.least_singular_value([[0]]) == (0, 0)


@pytest.mark.parametrize(
    ("matrix", "square"),
    [([[1], [1], [-1]], "1"), ([[3], [4]], "49/50"), ([[1, 0], [0, 1], [0, 0]], "1/3")],
)
def test_known_section_constants(matrix, square):
    assert str(xd.evaluate(c.section_constant(matrix))) == str(xd.evaluate(f"sqrt({square})"))


@pytest.mark.parametrize("seed", range(5))
def test_section_constant_is_the_least_ratio_over_sampled_directions(seed):
    matrix = c.random_query(9, 3, seed, entries=range(-2, 3))
    images = as_array(matrix) @ np.random.default_rng(seed).normal(size=(3, 100_000))
    sampled = (abs(images).sum(axis=0) / np.linalg.norm(images, axis=0)).min() / 3
    assert sampled - 0.02 < float(xd.evaluate(c.section_constant(matrix))) <= sampled
