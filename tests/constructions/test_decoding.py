import json
import sys
from itertools import combinations, product

import pytest
from flint import fmpq, fmpq_mat
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from exactdp import constructions as c
from exactdp.kernel.errors import CertificateError

MEDIAN = {
    "format": "exactdp-lp-decoding",
    "version": 1,
    "query": [["1"], ["1"], ["1"]],
    "answers": ["1", "2", "100"],
    "solution": ["2"],
    "dual": ["-1", "0", "1"],
}


def best_vertex(query, answers):
    residuals = []
    for rows in combinations(range(len(query)), len(query[0])):
        square = fmpq_mat([query[i] for i in rows])
        if square.det():
            x = square.solve(fmpq_mat([[answers[i]] for i in rows]))
            errors = fmpq_mat(query) * x - fmpq_mat([[y] for y in answers])
            residuals.append(sum(map(abs, errors.entries())))
    return min(residuals)


@pytest.mark.parametrize("has_scipy", [True, False])
@settings(max_examples=60)
@given(
    st.lists(st.lists(st.integers(-1, 1), min_size=3, max_size=3), min_size=7, max_size=7),
    st.lists(st.sampled_from([0, 0, 1, -2, 10**400, fmpq(1, 10**30)]), min_size=7, max_size=7),
)
def test_decoding_finds_the_best_vertex(has_scipy, query, answers):
    assume(fmpq_mat(query).rank() == 3)
    with pytest.MonkeyPatch.context() as patch:
        if not has_scipy:
            patch.setitem(sys.modules, "scipy.optimize", None)
        decoding = c.lp_decode(query, answers)
    assert decoding.residual == best_vertex(query, answers)
    assert c.verify_decoding(json.dumps(decoding.certificate)) == decoding


def test_a_tenth_of_wild_answers_changes_nothing():
    query, secret = c.random_query(200, 20, seed=3), tuple(range(20))
    answers = [y + 10**50 * (i % 10 == 0) for i, y in enumerate(c.answer(query, secret))]
    assert c.lp_decode(query, answers).solution == secret


def test_version_one_is_read_with_or_without_a_byte_order_mark():
    assert c.lp_decode([[1]] * 3, [1, 2, 100]).certificate == MEDIAN
    for text in (json.dumps(MEDIAN), "\ufeff" + json.dumps(MEDIAN, indent=1)):
        assert c.verify_decoding(text).residual == 99


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"solution": ["3"]}, "different values"),
        ({"solution": ["101/3"], "dual": ["-2", "0", "2"]}, "outside"),
        ({"dual": ["1", "-1", "1"]}, "orthogonal"),
        ({"dual": ["-1", "1"]}, "needs 3 entries"),
        ({"answers": [1.0, 2, 100]}, "exact"),
        ({"query": None}, "malformed"),
        ({"version": 2}, "version"),
        ({"format": "other"}, "not a stored decoding"),
    ],
)
def test_a_forged_certificate_is_rejected(change, cause):
    with pytest.raises(CertificateError, match=cause):
        c.verify_decoding(MEDIAN | change)


@pytest.mark.parametrize("text", ["", "{", b"\xff", "[" * 100_000, "\ud800"], ids=range(5))
def test_broken_json_is_rejected(text):
    with pytest.raises(CertificateError, match="not JSON"):
        c.verify_decoding(text)


def test_algorithms_a_and_b_accept_just_the_databases_that_fit():
    query = c.random_query(8, 2, seed=5, entries=[-1, "1/2", 1])
    answers = [y + 50 * (i == 0) for i, y in enumerate(c.answer(query, [1, 3]))]

    def fits(x, rows):
        return sum(abs(a * x[0] + b * x[1] - y) <= 1 for (a, b), y in rows)

    every = [x for x in product(range(6), repeat=2) if sum(x) <= 5]
    rows = list(zip(query, answers, strict=True))
    by_a = c.algorithm_a(query, answers, size=5, noise=1, eta="1/2")
    assert by_a == [x for x in every if fits(x, rows) >= 5]
    assert c.algorithm_b(query, answers, size=5, noise=1) == []
    by_b = c.algorithm_b(query[1:], answers[1:], size=5, noise=1)
    assert by_b == [x for x in every if fits(x, rows[1:]) == 7]
    assert (1, 3) in by_a and (1, 3) in by_b
