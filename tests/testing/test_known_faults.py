"""Ways in which numerical privacy code goes wrong. Each is caught, and its repair passes."""

import math
from statistics import NormalDist

import pytest
from scipy import integrate, optimize, special, stats

from exactdp import testing


def caught(faulty, repaired, expression, at, rel=1e-9):
    testing.assert_close(repaired, expression, at, rel=rel)
    with pytest.raises(AssertionError):
        testing.assert_close(faulty, expression, at, rel=rel)


def profile(eps, sigma, cdf=special.ndtr):
    return cdf(0.5 / sigma - eps * sigma) - math.exp(eps) * cdf(-0.5 / sigma - eps * sigma)


def cdf_by_erf(x):
    return (1 + math.erf(x / math.sqrt(2))) / 2


def solved(function, lo, hi):
    return optimize.bisect(function, lo, hi, xtol=1e-15)


def test_the_textbook_sigma_outside_its_range():
    def assert_enough(eps):
        sigma = math.sqrt(2 * math.log(1.25 / 1e-7)) / eps
        testing.assert_upper_bound(sigma, "gaussian_sigma(eps, 1e-7)", {"eps": eps})

    assert_enough(0.9)
    with pytest.raises(AssertionError, match="too low"):
        assert_enough(14.0)


@pytest.mark.parametrize(("eps", "delta"), [(24.0, 1e-10), (70.0, 1e-5)])
def test_calibration_with_a_normal_tail_that_cancels(eps, delta):
    faulty, repaired = (
        solved(lambda sigma, cdf=cdf: profile(eps, sigma, cdf) - delta, 0.01, 10)
        for cdf in (cdf_by_erf, special.ndtr)
    )
    caught(faulty, repaired, "gaussian_sigma(eps, delta)", {"eps": eps, "delta": delta})


def test_composed_gaussians_accounted_by_a_bound_instead_of_exactly():
    sigma, rho = 12 / math.sqrt(40), 40 / (2 * 12**2)
    exact = solved(lambda eps: profile(eps, sigma) - 1e-3, 0, 9)
    loose = rho + 2 * math.sqrt(rho * math.log(1e3))
    caught(loose, exact, "gaussian_eps(1e-3, 12/sqrt(40))", {})


def converted(alpha, rdp, delta):
    return rdp + math.log1p(-1 / alpha) - math.log(delta * alpha) / (alpha - 1)


def best_order(rho, delta):
    return optimize.minimize_scalar(lambda a: converted(a, a * rho, delta), bounds=(1.01, 500)).fun


def test_a_negative_eps():
    eps = best_order(0.002, 0.3)
    caught(eps, max(0.0, eps), "zcdp_eps(0.002, 0.3)", {})


def test_a_list_of_orders_that_misses_the_best_one():
    coarse = min(converted(alpha, alpha * 0.8, 1e-8) for alpha in (2, 4, 8, 16))
    caught(coarse, best_order(0.8, 1e-8), "zcdp_eps(0.8, 1e-8)", {})


def test_a_discrete_tail_that_leaves_out_its_first_point():
    noise = stats.dlaplace(1 / 3)
    caught(noise.sf(7), noise.sf(6), "discrete_laplace_tail(3, 7)", {})


def test_eps_zero_taken_for_no_privacy():
    caught(1.0, math.erf(1 / (8 * math.sqrt(2))), "gaussian_delta(0, 4)", {})


def test_rounding_noise_that_crosses_an_integer():
    bounds = {b: math.log(b) * (7 / math.log(b)) for b in range(2, 99)}
    b = max(bounds, key=bounds.get)
    caught(math.ceil(bounds[b]), 7, "ceil(laplace_accuracy(7/log(b), 1/b))", {"b": b})


def test_renyi_accounting_with_the_older_conversion():
    q, terms = 0.1, ((i, math.exp(i * (i - 1) / 8)) for i in range(7))
    rdp = 30 * math.log(sum(stats.binom.pmf(i, 6, q) * weight for i, weight in terms)) / 5
    exact = "rdp_eps(6, 30*subsampled_gaussian_rdp(6, 0.1, 2), 1e-5)"
    caught(rdp + math.log(1e5) / 5, converted(6, rdp, 1e-5), exact, {})


def test_order_one_in_the_wrong_direction():
    def mean(f):
        def integrand(x):
            return NormalDist().pdf(x) * f(1 + 0.05 * math.expm1(x - 0.5))

        return integrate.quad(integrand, -15, 15, epsabs=1e-14)[0]

    backward, forward = mean(lambda r: -math.log(r)), mean(lambda r: r * math.log(r))
    caught(backward, forward, "subsampled_gaussian_rdp(1, 0.05, 1)", {})


def test_a_binomial_tail_that_drops_the_middle_term():
    middle = 1 / math.sqrt(math.pi * 3e9)
    caught(0.5, (1 + middle) / 2, "binomial_tail(6e9, 1/2, 3e9)", {}, rel=1e-12)


def test_a_quantile_taken_from_one_minus_beta():
    for beta in (3e-15, 1e-25):  # loses digits, and then gives infinity
        caught(special.erfinv(1 - beta), special.erfcinv(beta), "erfinv(1 - beta)", {"beta": beta})


def test_round_to_nearest_taken_for_an_upper_bound():
    over = {"x": "grid(1, 5, 30)"}
    assert testing.compare(math.exp, "exp(x)", over, safe="above").unsafe

    def rounded_up(x):
        return math.nextafter(math.exp(x), math.inf)

    testing.compare(rounded_up, "exp(x)", over, safe="above").assert_safe()


def test_amplification_taken_as_linear_in_the_rate():
    linear, exact = 0.02 * 2, math.log1p(0.02 * math.expm1(2))
    caught(1 / linear, 1 / exact, "1/subsampled_eps(2, 0.02)", {})
