from itertools import combinations, product
from math import comb

import pytest

from exactdp import constructions as c


def l1(x, y):
    return sum(abs(a - b) for a, b in zip(x, y, strict=True))


def greedy(points, distance):
    chosen = []
    for point in points:
        if all(l1(point, earlier) >= distance for earlier in chosen):
            chosen.append(point)
    return chosen


@pytest.mark.parametrize(("length", "distance"), list(product([1, 4, 7], [1, 2, 3, 5, 9])))
def test_code_is_the_greedy_one(length, distance):
    assert c.greedy_code(length, distance) == greedy(product((0, 1), repeat=length), distance)


def test_greedy_codes_include_the_hamming_codes():
    assert [len(c.greedy_code(n, d)) for n, d in [(7, 3), (8, 4), (15, 3)]] == [16, 16, 2048]


def test_greedy_design_finds_the_fano_plane():
    lines = c.greedy_design(7, 3, 1)
    assert len(lines) == 7
    assert all(sum(x[i] * x[j] for x in lines) == 1 for i, j in combinations(range(7), 2))


@pytest.mark.parametrize(("universe", "size", "overlap"), [(9, 4, 2), (8, 2, 0), (5, 5, 4)])
def test_design_is_maximal_and_keeps_its_overlap(universe, size, overlap):
    sets = [{i for i, bit in enumerate(x) if bit} for x in c.greedy_design(universe, size, overlap)]
    assert {len(each) for each in sets} == {size}
    assert all(len(a & b) <= overlap for a, b in combinations(sets, 2))
    for other in combinations(range(universe), size):
        assert any(len(each.intersection(other)) > overlap for each in sets)


@pytest.mark.parametrize(("universe", "size"), [(1, 0), (1, 5), (3, 4), (4, 3)])
def test_histograms_and_packings_match_brute_force(universe, size):
    every = [x for x in product(range(size + 1), repeat=universe) if sum(x) <= size]
    assert c.histograms(universe, size) == every
    assert len(every) == comb(size + universe, universe)
    for distance in (1, 3, 10**30):
        assert c.greedy_packing(universe, size, distance) == greedy(every, distance)
