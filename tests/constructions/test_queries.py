from itertools import product

from flint import fmpq
from hypothesis import given, settings
from hypothesis import strategies as st

import exactdp as xd
from exactdp import constructions as c


def test_a_seed_always_gives_the_same_query():
    # The last bits of SHA-256 of "7 0 0", "7 0 1", ..., as sha256sum prints them.
    assert c.random_query(2, 4, seed=7, entries=[0, 1]) == ((0, 1, 0, 1), (0, 1, 1, 0))
    assert c.random_query(20, 4, seed=8) != c.random_query(20, 4, seed=7)


def test_entries_are_drawn_evenly():
    (row,) = c.random_query(1, 3000, seed=0, entries=[-1, "1/2", 1])
    assert all(900 < row.count(value) < 1100 for value in (-1, fmpq(1, 2), 1))


def test_answers_are_exact():
    assert c.answer([[1, "-1/3"], ["0.1", 0]], [2, 1]) == (fmpq(5, 3), fmpq(1, 5))


@settings(max_examples=30)
@given(st.lists(st.tuples(*[st.integers(0, 4)] * 2), min_size=1, max_size=3), st.integers(0, 8))
def test_lipschitz_constant_matches_a_search_of_the_whole_box(centres, halves):
    radius = fmpq(halves, 2)

    def heights(x, y):
        return [max(radius - abs(x - a) - abs(y - b), 0) for a, b in centres]

    moves = [
        sum(abs(p - q) for p, q in zip(heights(x, y), heights(x + dx, y + dy), strict=True))
        for x, y, (dx, dy) in product(range(10), range(10), [(0, 1), (1, 0)])
    ]
    assert c.lipschitz_constant(centres, radius) == max(moves)
    assert list(c.lipschitz_map(centres, radius, [2, 1])) == heights(2, 1)


def test_distances_and_separation():
    vectors = [[0, 0, 0, 0], [1, 2, 3, 4], [9, 0, 0, -2]]
    assert c.least_distance(vectors) == 10
    assert c.least_distance(vectors, "max") == 4
    assert str(xd.evaluate(c.least_distance(vectors, "l2"))) == str(xd.evaluate("sqrt(30)"))
    shares = ["0.01", "1/4", "0.26", "1/2", "0.51", 1]
    assert [c.separation(vectors, share) for share in shares] == [4, 4, 2, 2, 0, 0]
