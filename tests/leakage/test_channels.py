"""The results of Section 2 of the leakage paper, on random exact channels."""

from itertools import product

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from sympy import Rational

import exactdp as xd
from exactdp import leakage

quick = settings(max_examples=25)


def distributions(size, least=0):
    weights = st.lists(st.integers(least, 6), min_size=size, max_size=size).filter(any)
    return weights.map(lambda row: [Rational(weight, sum(row)) for weight in row])


def channels(inputs, least=0):
    return st.integers(2, 4).flatmap(
        lambda size: st.lists(distributions(size, least), min_size=inputs, max_size=inputs)
    )


@st.composite
def settings_with_outcome(draw):
    prior = draw(st.integers(2, 4).flatmap(lambda size: distributions(size, least=1)))
    channel = draw(channels(len(prior)))
    possible = [y for y in range(len(channel[0])) if any(row[y] for row in channel)]
    return prior, channel, draw(st.sampled_from(possible))


def lift(value):
    """exp of a leakage, as an exact rational."""
    found = sympy.exp(xd.exact(value))
    assert found.is_Rational
    return found


def by_posterior(prior, channel, y):
    joint = [mass * row[y] for mass, row in zip(prior, channel, strict=True)]
    return max(part / sum(joint) / mass for part, mass in zip(joint, prior, strict=True))


@quick
@given(settings_with_outcome())
def test_leakage_is_the_divergence_of_the_posterior_and_obeys_the_bound(setting):
    prior, channel, y = setting
    found = lift(leakage.pml(*setting))
    assert found == by_posterior(*setting)
    assert 1 <= found <= lift(leakage.worst_pml(prior, channel)) <= 1 / min(prior)
    assert lift(leakage.max_pml(prior)) == 1 / min(prior)
    assert xd.exact(leakage.density(*setting)) == sum(
        mass * row[y] for mass, row in zip(prior, channel, strict=True)
    )


@quick
@given(settings_with_outcome())
def test_the_worst_case_is_over_the_outcomes_that_can_occur(setting):
    prior, channel, _ = setting
    possible = [y for y in range(len(channel[0])) if any(row[y] for row in channel)]
    expected = max(by_posterior(prior, channel, y) for y in possible)
    assert lift(leakage.worst_pml(prior, channel)) == expected


@quick
@given(settings_with_outcome(), st.data())
def test_no_randomized_function_beats_shattering(setting, data):
    prior, channel, y = setting
    feature = data.draw(channels(len(prior)))
    columns = list(zip(*feature, strict=True))
    weights = [mass * row[y] for mass, row in zip(prior, channel, strict=True)]
    before = max(sympy.Matrix(prior).dot(column) for column in columns)
    after = max(sympy.Matrix(weights).dot(column) for column in columns) / sum(weights)
    assert lift(leakage.guessing_leakage(*setting, feature)) == after / before
    shattered = lift(leakage.guessing_leakage(*setting, leakage.best_feature(prior)))
    assert after / before <= shattered == by_posterior(*setting)


@quick
@given(settings_with_outcome(), st.data())
def test_no_gain_beats_the_inverse_prior(setting, data):
    prior = setting[0]
    row = st.lists(st.integers(1, 9), min_size=3, max_size=3)
    gain = data.draw(st.lists(row, min_size=len(prior), max_size=len(prior)))
    best = lift(leakage.gain_leakage(*setting, leakage.best_gain(prior)))
    assert lift(leakage.gain_leakage(*setting, gain)) <= best == by_posterior(*setting)


@quick
@given(settings_with_outcome(), st.data())
def test_processing_never_adds_leakage(setting, data):
    prior, channel, _ = setting
    feature = data.draw(channels(len(prior)))
    assert lift(leakage.pml(*setting, about=feature)) <= by_posterior(*setting)
    second = data.draw(channels(len(channel[0])))
    processed = leakage.cascade(channel, second)
    expected = sympy.Matrix(channel) * sympy.Matrix(second)
    for x, z in product(range(expected.rows), range(expected.cols)):
        assert xd.exact(processed[x].get(z, 0)) == expected[x, z]
    assert lift(leakage.worst_pml(prior, processed)) <= lift(leakage.worst_pml(prior, channel))


@quick
@given(settings_with_outcome(), st.data())
def test_leakage_adds_up_under_composition(setting, data):
    prior, channel, y = setting
    second = data.draw(channels(len(prior), least=1))
    both = lift(leakage.pml(prior, leakage.compose(channel, second), (y, 0)))
    paired = [[row[y] * other[0]] for row, other in zip(channel, second, strict=True)]
    assert both == by_posterior(prior, paired, 0)
    assert both <= by_posterior(*setting) * lift(
        leakage.pml(leakage.posterior(*setting), second, 0)
    )


def test_composition_needs_the_posterior():
    three = {0: "1/100", 1: "99/200", 2: "99/200"}
    tests = [[[1, 0], [1, 0], [0, 1]], [[1, 0], [0, 1], [1, 0]]]
    apart = lift(leakage.pml(three, tests[0], 0)) * lift(leakage.pml(three, tests[1], 0))
    assert lift(leakage.pml(three, leakage.compose(*tests), (0, 0))) == 100 > apart


DATABASES = list(product(range(2), range(3)))


def worst_neighbours(mechanism):
    pairs = [
        (mechanism[x][y] / mechanism[z][y], x, z, y)
        for x, z in product(DATABASES, repeat=2)
        if sum(u != v for u, v in zip(x, z, strict=True)) == 1
        for y in range(len(mechanism[x]))
    ]
    return max(pairs)


@quick
@given(channels(6, least=1), distributions(2, least=1), distributions(3, least=1))
def test_dp_bounds_the_leakage_of_independent_entries(rows, first, second):
    mechanism = dict(zip(DATABASES, rows, strict=True))
    level = lift(leakage.dp_level(mechanism))
    assert level == worst_neighbours(mechanism)[0]
    prior = leakage.independent(first, second)
    assert all(lift(leakage.worst_pml(prior, mechanism, about=i)) <= level for i in (0, 1))


@quick
@given(channels(6, least=1))
def test_some_product_prior_leaks_almost_the_dp_level(rows):
    mechanism = dict(zip(DATABASES, rows, strict=True))
    level, x, z, y = worst_neighbours(mechanism)
    tiny = Rational(1, 10**12)
    crowded = [
        [1 - (size - 1) * tiny if value == entry else tiny for value in range(size)]
        for entry, size in zip(z, (2, 3), strict=True)
    ]
    found = lift(leakage.pml(leakage.independent(*crowded), mechanism, y, about=int(x[0] == z[0])))
    assert level - Rational(1, 10**6) < found <= level


def test_correlated_entries_leak_more_than_the_dp_level():
    flip = {0: ["2/3", "1/3"], 1: ["1/3", "2/3"]}
    each = [{x: flip[x[i]] for x in product((0, 1), repeat=2)} for i in (0, 1)]
    mechanism = leakage.compose(*each)
    assert lift(leakage.dp_level(mechanism)) == 2
    assert lift(leakage.worst_pml({(0, 0): "1/10", (1, 1): "9/10"}, mechanism, 0)) == Rational(
        40, 13
    )


def test_symbols_give_the_value_that_numbers_give():
    symbolic = leakage.pml(["p", "1 - p"], [["a", "1 - a"], ["1/3", "2/3"]], 1)
    value = xd.exact(symbolic, {"p": "1/5", "a": "1/7"})
    rows = [[0, Rational(6, 7)], [0, Rational(2, 3)]]
    assert sympy.exp(value) == by_posterior([Rational(1, 5), Rational(4, 5)], rows, 1)


@pytest.mark.parametrize(
    "at", [{"p": 0}, {"p": "11/10"}, {"a": "-1/100"}, {"s": 2}, {"s": 0}], ids=str
)
def test_a_result_is_undefined_where_symbols_leave_their_range(at):
    prior, channel = ["p", "1 - p"], [["a", "1 - a"], ["1/3", "2/3"]]
    value = leakage.pml(prior, channel, 0, about=[["s", "1 - s"], [0, 1]])
    valid = {"p": "1/2", "a": "1/2", "s": "1/2"}
    assert xd.check(value >= 0, valid).status == "proved"
    assert xd.check(value >= 0, valid | at).status == "undefined"


def test_a_derived_channel_remembers_where_it_is_valid():
    blurred = leakage.cascade([["a", "1 - a"], [0, 1]], [["1/2", "1/2"], ["2/5", "3/5"]])
    value = leakage.pml(["1/2", "1/2"], blurred, 0)
    assert xd.check(value >= 0, {"a": 1}).status == "proved"
    assert xd.check(value >= 0, {"a": 2}).status == "undefined"


def test_a_secret_that_cannot_occur_does_not_count():
    assert lift(leakage.pml(["1/2", "1/2", 0], [["1/4", "3/4"], ["1/4", "3/4"], [1, 0]], 0)) == 1


FAIR, FLIP = ["1/2", "1/2"], [["3/4", "1/4"], ["1/4", "3/4"]]


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: leakage.pml(["1/2", "1/3"], FLIP, 0), "adds up to 5/6"),
        (lambda: leakage.pml([], FLIP, 0), "adds up to 0"),
        (lambda: leakage.pml(["p", "q"], FLIP, 0), "1 minus the others"),
        (lambda: leakage.pml(["3/2", "-1/2"], FLIP, 0), "above 0"),
        (lambda: leakage.pml([1 / 3, 2 / 3], FLIP, 0), "float"),
        (lambda: leakage.pml("1/2", FLIP, 0), "dict or a list"),
        (lambda: leakage.pml(FAIR, [[1, 0]], 0), "no row for 1"),
        (lambda: leakage.pml(FAIR, [[1, 0], [1, 1]], 0), "row of 1"),
        (lambda: leakage.pml(FAIR, FLIP, 7), "probability 0"),
        (lambda: leakage.pml(FAIR, FLIP, [0]), "hashable"),
        (lambda: leakage.pml(FAIR, FLIP, 0, about=0), "no entry 0"),
        (lambda: leakage.dp_level([[1, 0], FAIR]), "no eps is large enough"),
        (lambda: leakage.dp_level({(0, 0): FAIR, (1, 1): FAIR}), "no two databases"),
        (lambda: leakage.gain_leakage(FAIR, FLIP, 0, [[0], [0]]), "every gain is 0"),
        (lambda: leakage.gain_leakage(FAIR, FLIP, 0, [[-1], [2]]), "0 or more"),
        (lambda: leakage.best_feature(["p", "1 - p"]), "rational"),
        (lambda: leakage.best_feature(["1e-9", "1 - 1e-9"]), "limit"),
        (lambda: leakage.independent(*[FAIR] * 40), "limit"),
        (lambda: leakage.correlated_bits(10**9, "1/4", "1/2"), "limit"),
        (lambda: leakage.correlated_bits(2, "1/4", 1), "above 0"),
        (lambda: leakage.cascade(FLIP, leakage.laplace(abs, 1)), "not noise"),
    ],
)
def test_bad_input_names_its_cause(call, words):
    with pytest.raises(xd.ExactDPError, match=words):
        call()
