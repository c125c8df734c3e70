"""Laplace and Gaussian noise on small databases, against mpmath."""

from itertools import product

import mpmath
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from mpmath import mpf

import exactdp as xd
from exactdp import leakage

DATABASES = list(product((0, 1), repeat=3))
DENSITIES = {
    "laplace": lambda gap, scale: mpmath.exp(-abs(gap) / scale) / (2 * scale),
    "gaussian": lambda gap, scale: mpmath.npdf(gap, 0, scale),
}
weights = st.lists(st.integers(1, 20), min_size=8, max_size=8)
answers = st.lists(st.integers(-3, 3), min_size=8, max_size=8)


@pytest.fixture(autouse=True)
def many_digits():
    with mpmath.workdps(50):
        yield


def instance(kind, masses, query, scale):
    prior = {x: f"{mass}/{sum(masses)}" for x, mass in zip(DATABASES, masses, strict=True)}
    return prior, getattr(leakage, kind)(dict(zip(DATABASES, query, strict=True)), scale)


def oracle(kind, masses, query, scale, y, entry):
    joint = [m * DENSITIES[kind](y - f, mpf(scale)) for m, f in zip(masses, query, strict=True)]

    def share(parts, bit):
        chosen = (part for x, part in zip(DATABASES, parts, strict=True) if x[entry] == bit)
        return mpmath.fsum(chosen) / mpmath.fsum(parts)

    return mpmath.log(max(share(joint, bit) / share(masses, bit) for bit in (0, 1)))


def value(expression):
    return xd.evaluate(expression, digits=40).to_mpmath()


@pytest.mark.parametrize("kind", DENSITIES)
@settings(max_examples=15)
@given(weights, answers, st.integers(-20, 20), st.integers(0, 2))
def test_each_outcome_and_entry(kind, masses, query, quarters, entry):
    prior, noise = instance(kind, masses, query, "1.5")
    y = mpf(quarters) / 4
    found = value(leakage.pml(prior, noise, f"{quarters}/4", entry))
    assert abs(found - oracle(kind, masses, query, "1.5", y, entry)) < 1e-35
    parts = [m * DENSITIES[kind](y - f, mpf("1.5")) for m, f in zip(masses, query, strict=True)]
    assert (
        abs(value(leakage.density(prior, noise, f"{quarters}/4")) - sum(parts) / sum(masses))
        < 1e-35
    )


@settings(max_examples=10)
@given(weights, answers)
def test_no_outcome_of_laplace_noise_beats_the_worst(masses, query):
    found = value(leakage.worst_pml(*instance("laplace", masses, query, "0.5"), about=1))
    scan = max(oracle("laplace", masses, query, "0.5", mpf(k) / 7, 1) for k in range(-35, 36))
    assert abs(found - scan) < 1e-35


@settings(max_examples=10)
@given(weights, answers, st.sampled_from(["0.3", "1"]))
def test_gaussian_bounds_enclose_the_supremum(masses, query, sigma):
    prior, noise = instance("gaussian", masses, query, sigma)
    low, high = map(mpf, leakage.worst_pml_bounds(prior, noise, about=0, digits=12))

    def leak(y):
        return oracle("gaussian", masses, query, sigma, y, 0)

    best, reach = max((mpf(k) / 8 for k in range(-80, 81)), key=leak), mpf(1) / 8
    for _ in range(30):
        reach /= 2
        best = max((best - reach, best, best + reach), key=leak)
    supremum = max(leak(best), leak(mpf(-1000)), leak(mpf(1000)))
    assert low - 1e-40 <= supremum <= high + 1e-40
    assert high - low <= 3e-11 * high


def test_gaussian_noise_can_be_worst_in_the_middle():
    prior, noise = ["0.45", "0.1", "0.45"], leakage.gaussian(lambda x: x, "1/2")
    with pytest.raises(xd.ExactDPError, match="worst_pml_bounds"):
        leakage.worst_pml(prior, noise)
    by_symmetry = xd.evaluate("-log(0.1 + 0.9*exp(-2))", digits=30)
    assert leakage.worst_pml_bounds(prior, noise, digits=30) == by_symmetry.bounds


def test_gaussian_noise_on_a_count_gives_everything_away_in_the_tail():
    prior = leakage.independent(["1/4", "3/4"], ["1/2", "1/2"])
    worst = leakage.worst_pml(prior, leakage.gaussian(sum, "sigma"), about=0)
    assert xd.check(worst == xd.log(4), {"sigma": "{1/10, 1000}"})


def test_equal_answers_that_are_spelled_differently_are_one():
    noise = leakage.gaussian(["log(4)", "2*log(2)"], 1)
    assert str(xd.evaluate(leakage.worst_pml(["1/3", "2/3"], noise))) == "0"


@pytest.mark.parametrize("y", ["-1", "0", "0.3", "1/2", "0.9", "2"])
def test_the_closed_form_of_the_paper_agrees_with_enumeration(y):
    mean = leakage.laplace(lambda bits: f"{sum(bits)}/5", "1/(5*0.7)")
    found = leakage.pml(leakage.correlated_bits(4, "1/4", "1/3"), mean, y, about=0)
    assert abs(value(found) - value(xd.correlated_pml(4, "1/4", "1/3", "0.7", y))) < 1e-35


def test_the_dp_level_of_laplace_noise_is_sensitivity_over_scale():
    noise = leakage.laplace(lambda x: x[0] - 3 * x[1] * x[2], "b")
    assert xd.check(leakage.dp_level(noise, DATABASES) == xd.parse("3/b"), {"b": "{1/3, 2}"})


@pytest.mark.parametrize("kind", DENSITIES)
@pytest.mark.parametrize(("low", "high"), [(-1, 4), (3, 5), (-4, 0), (None, 1), (1, None)])
def test_the_chance_of_a_miss_is_an_integral(kind, low, high):
    noise = getattr(leakage, kind)(lambda x: x, 3)
    ends = [-mpmath.inf if low is None else low, mpmath.inf if high is None else high]
    points = sorted({*ends, min(max(2, ends[0]), ends[1])})
    with mpmath.workdps(25):
        hit = mpmath.quad(lambda y: DENSITIES[kind](y - 2, 3), points)
    assert abs(value(leakage.miss_probability(noise, 2, low, high)) + hit - 1) < 1e-15


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: leakage.laplace(sum, 0), "above 0"),
        (lambda: leakage.gaussian(sum, "-1"), "above 0"),
        (lambda: leakage.pml([1], leakage.laplace({}, 1), 0), "no answer for 0"),
        (lambda: leakage.dp_level(leakage.laplace(sum, 1)), "databases must be a list"),
        (lambda: leakage.dp_level(leakage.gaussian(sum, 1), DATABASES), "gaussian_delta"),
        (lambda: leakage.worst_pml(["p", "1-p"], leakage.gaussian(abs, 1)), "needs numbers"),
        (lambda: leakage.worst_pml_bounds([1], leakage.gaussian(abs, "s")), "number for sigma"),
        (lambda: leakage.worst_pml_bounds([1], [[1]], digits=10**4), "limit"),
        (lambda: leakage.miss_probability(leakage.laplace(abs, 1), 0, 2, 1), "high - low"),
    ],
)
def test_bad_input_names_its_cause(call, words):
    with pytest.raises(xd.ExactDPError, match=words):
        call()
