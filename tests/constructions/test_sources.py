from itertools import product

from flint import fmpq
from hypothesis import given, settings
from hypothesis import strategies as st

from exactdp import constructions as c

weights = st.lists(st.integers(0, 6), min_size=3, max_size=3).filter(any)
mechanisms = st.lists(weights.map(lambda w: [fmpq(x, sum(w)) for x in w]), min_size=4, max_size=4)


def test_a_biased_bit_is_unpredictable_from_its_odds_on():
    assert c.source_delta(["1/10", "9/10"], 9) == 0
    assert c.source_delta(["1/10", "9/10"], "8.99") == 1


def test_a_copied_bit_is_predictable():
    # Three bits, of which the last two are equal.
    assert c.source_delta(["1/4", 0, 0, "1/4", "1/4", 0, 0, "1/4"], 1000) == fmpq(2, 3)


def test_only_the_leak_costs_delta():
    mechanism = c.leaky_response(3, 2, "1/50")
    assert c.mechanism_delta(mechanism, 2) == fmpq(1, 50)
    assert c.mechanism_delta(mechanism, "1.99") > fmpq(1, 50)
    assert c.posterior_source_delta(mechanism, 2) == fmpq(1, 50)
    assert c.posterior_source_delta(mechanism, "1.99") == 1


@settings(max_examples=40)
@given(mechanisms, st.integers(1, 4))
def test_delta_is_the_worst_over_all_events(rows, ratio):
    excesses = [
        sum(inside * (p - ratio * q) for inside, p, q in zip(event, rows[x], rows[y], strict=True))
        for x, y in product(range(4), repeat=2)
        if x ^ y in (1, 2)
        for event in product((0, 1), repeat=3)
    ]
    assert c.mechanism_delta(rows, ratio) == max(excesses)


@settings(max_examples=40)
@given(mechanisms, st.integers(1, 3), st.integers(2, 4))
def test_private_mechanisms_leave_unpredictable_posteriors(rows, ratio, slack):
    wider = ratio * slack
    columns = [column for column in zip(*rows, strict=True) if any(column)]
    mean = sum(sum(w) / 4 * c.source_delta([p / sum(w) for p in w], wider) for w in columns)
    assert c.posterior_source_delta(rows, wider) == mean
    assert mean <= c.mechanism_delta(rows, ratio) * (1 + fmpq(1, wider)) / (1 - fmpq(1, slack))
