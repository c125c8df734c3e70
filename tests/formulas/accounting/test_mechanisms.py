"""Each curve against its definition: a sum over outcomes, or an integral."""

import mpmath
import pytest
from mpmath import exp, fsum, inf, log, mpf, npdf, quad


def hockey_stick(pairs, eps):
    return fsum(max(0, p - exp(mpf(eps)) * q) for p, q in pairs)


def renyi(pairs, alpha):
    if (alpha := mpf(alpha)) == 1:
        return fsum(p * log(p / q) for p, q in pairs)
    return log(fsum(p**alpha * q ** (1 - alpha) for p, q in pairs)) / (alpha - 1)


def lattice(kind, scale, reach=300):
    scale = mpf(scale)
    weight = {"laplace": lambda z: -abs(z) / scale, "gaussian": lambda z: -((z / scale) ** 2) / 2}
    weights = {z: exp(weight[kind](z)) for z in range(-reach, reach + 1)}
    total = fsum(weights.values())
    return {z: w / total for z, w in weights.items()}


@pytest.mark.parametrize("kind", ["laplace", "gaussian"])
@pytest.mark.parametrize("scale", ["0.3", "2.5"])
def test_discrete_tails_at_any_real_threshold(agrees, kind, scale):
    mass = lattice(kind, scale)
    for k in ["-7", "-2.5", "-1", "-0.5", "0", "0.01", "1", "3.5", "20"]:
        expected = fsum(p for z, p in mass.items() if z >= mpf(k))
        agrees(f"discrete_{kind}_tail({scale}, {k})", expected)


@pytest.mark.parametrize("k", [1, 55, 400, 1100])
def test_wide_discrete_gaussian_against_every_term(agrees, k):
    with mpmath.workdps(120):
        mass = lattice("gaussian", 60, reach=1900)
        expected = fsum(p for z, p in mass.items() if z >= k)
        agrees(f"discrete_gaussian_tail(60, {k})", expected, digits=100)


def test_very_wide_discrete_gaussian_follows_the_continuity_correction(agrees):
    agrees("discrete_gaussian_tail(1e20, 3e20)", mpmath.ncdf(-3 + mpf("0.5e-20")))


@pytest.mark.parametrize("kind", ["laplace", "gaussian"])
@pytest.mark.parametrize(("scale", "shift"), [("0.6", 1), ("2", 3), ("2", 4)])
def test_discrete_profiles_and_renyi_curves(agrees, kind, scale, shift):
    mass = lattice(kind, scale)
    pairs = [(p, mass[z - shift]) for z, p in mass.items() if z - shift in mass]
    for eps in ["0", "0.5", "1.2", "7"]:
        agrees(f"discrete_{kind}_delta({eps}, {scale}, {shift})", hockey_stick(pairs, eps))
    for alpha in ["1", "1.3", "2", "7.5"]:
        agrees(f"discrete_{kind}_rdp({alpha}, {scale}, {shift})", renyi(pairs, alpha))
    if kind == "laplace":
        agrees(f"discrete_laplace_rdp_inf({scale}, {shift})", max(log(p / q) for p, q in pairs))


@pytest.mark.parametrize("beta", ["1", "0.5", "0.05", "1e-9"])
def test_discrete_laplace_accuracy(value, beta):
    mass = lattice("laplace", 3)
    beyond = (fsum(p for z, p in mass.items() if abs(z) > a) for a in range(100))
    least = next(a for a, chance in enumerate(beyond) if chance <= mpf(beta))
    assert value(f"discrete_laplace_accuracy(3, {beta})") == least


@pytest.mark.parametrize("k", [2, 5])
def test_randomized_response(agrees, k):
    row = [w / (exp(mpf("1.5")) + k - 1) for w in [exp(mpf("1.5"))] + [1] * (k - 1)]
    pairs, wrong = list(zip(row, reversed(row), strict=True)), 1 - row[0]
    for eps in ["0", "1", "2"]:
        agrees(f"randomized_response_delta({eps}, 1.5, {k})", hockey_stick(pairs, eps))
    for alpha in ["1", "1.01", "40"]:
        agrees(f"randomized_response_rdp({alpha}, 1.5, {k})", renyi(pairs, alpha))
    agrees(f"randomized_response_rdp_inf(1.5, {k})", max(log(p / q) for p, q in pairs))
    agrees(f"randomized_response_error(1.5, {k})", wrong)
    agrees(f"randomized_response_tail(1.5, 3, 2, {k})", 3 * wrong**2 * row[0] + wrong**3)


def test_randomized_response_accuracy_holds_and_is_not_vacuous(value):
    n, flip, error = 200, 1 / (1 + exp(1)), value("randomized_response_accuracy(1, 200, 0.05)")

    def chance_beyond(error):  # every true bit is 0
        far = (j for j in range(n + 1) if abs(mpf(j) / n - flip) / (1 - 2 * flip) > error)
        return fsum(mpmath.binomial(n, j) * flip**j * (1 - flip) ** (n - j) for j in far)

    assert chance_beyond(error) <= 0.05 < chance_beyond(error / 2)


def test_laplace(agrees):
    def density(x):
        return exp(-abs(x) / 2) / 4

    def integral(f, *cuts):
        with mpmath.workdps(25):
            return quad(lambda x: f(density(x), density(x - 3)), [-inf, 0, *cuts, 3, inf])

    delta = integral(lambda p, q: max(0, p - exp(mpf("0.5")) * q), 1)
    agrees("laplace_delta(0.5, 2, 3)", delta, 18)
    agrees("laplace_eps(laplace_delta(0.5, 2, 3), 2, 3)", mpf("0.5"))
    agrees("laplace_delta(1.5, 2, 3) + laplace_eps(0.9, 2, 3) + laplace_eps(1, 2, 3)", 0)
    agrees("laplace_rdp(1, 2, 3)", integral(lambda p, q: p * log(p / q)), 18)
    agrees("laplace_rdp(4, 2, 3)", log(integral(lambda p, q: p**4 / q**3)) / 3, 18)
    agrees("laplace_rdp(1e40, 2, 3)", log(density(mpf(0)) / density(mpf(3))))
    agrees("laplace_rdp_inf(2, 3)", mpf("1.5"))
    agrees("laplace_tail(2, -1)", quad(density, [-1, 0, inf]))
    agrees("laplace_tail(2, 5)", quad(density, [5, inf]))
    agrees("2*laplace_tail(2, laplace_accuracy(2, 1e-9))", mpf("1e-9"))


def test_gaussian(agrees):
    moment = quad(lambda x: npdf(x, 3, 2) ** 2.5 * npdf(x, 0, 2) ** -1.5, [-inf, 0, 8, inf])
    agrees("gaussian_rdp(2.5, 2, 3)", log(moment) / 1.5)
    agrees("gaussian_rho(2, 3)", log(moment) / 1.5 / 2.5)
    agrees("gaussian_tail(2, 3)", quad(lambda x: npdf(x, 0, 2), [3, inf]))
    agrees("2*gaussian_tail(2, gaussian_accuracy(2, 1e-40))", mpf("1e-40"))
    agrees("gaussian_sigma_classical(0.5, 1e-6, 3)", 6 * mpmath.sqrt(2 * log(1250000)))


def mixture_mean(f, q, sigma, *cuts):
    """E f(density ratio) under N(0, sigma^2)."""
    q, sigma = mpf(q), mpf(sigma)

    def integrand(x):
        return npdf(x, 0, sigma) * f(1 + q * mpmath.expm1((2 * x - 1) / (2 * sigma**2)))

    marks = {centre + j * sigma for centre in (0, 1) for j in (-14, -5, 0, 5, 14)}
    return quad(integrand, sorted({*marks, *cuts}), method="gauss-legendre")


@pytest.mark.parametrize(
    ("q", "sigma"), [("0.02", "0.9"), ("0.5", "40"), ("1e-7", "2"), ("0.97", "0.3")]
)
def test_subsampled_gaussian_at_order_one_is_the_integral(agrees, q, sigma):
    with mpmath.workdps(45):
        expected = mixture_mean(lambda r: r * log(r) - r + 1, q, sigma, mpf("0.5"))
    agrees(f"subsampled_gaussian_rdp(1, {q}, {sigma})", expected, 25)


def test_subsampled_gaussian_at_order_one_in_the_limits(agrees):
    agrees("subsampled_gaussian_rdp(1, 1e-50, 1)", mpf("1e-100") * mpmath.expm1(1) / 2)
    q = mpf(1) / 4  # the two parts do not overlap
    agrees("subsampled_gaussian_rdp(1, 1/4, 1e-3)", q * 500000 + q * log(q) + (1 - q) * log(1 - q))


@pytest.mark.parametrize("alpha", [2, 256, 257, 1500])
@pytest.mark.parametrize(("q", "sigma"), [("0.01", "1"), ("0.001", "15"), ("0.6", "300")])
def test_subsampled_gaussian_at_integer_orders_against_every_term(agrees, alpha, q, sigma):
    rate, mass, total = mpf(q), (1 - mpf(q)) ** alpha, 0
    for i in range(alpha + 1):
        total += mass * exp((i * i - i) / (2 * mpf(sigma) ** 2))
        mass *= rate / (1 - rate) * (alpha - i) / (i + 1)
    agrees(f"subsampled_gaussian_rdp({alpha}, {q}, {sigma})", log(total) / (alpha - 1), 40)


def test_the_sum_for_integer_orders_is_the_divergence(agrees):
    agrees("subsampled_gaussian_rdp(3, 0.2, 2)", log(mixture_mean(lambda r: r**3, "0.2", 2)) / 2)


@pytest.mark.parametrize("alpha", [1, 7, 10**6])
def test_sampling_nobody_or_everybody(agrees, alpha):
    agrees(f"subsampled_gaussian_rdp({alpha}, 0, 2)", 0)
    agrees(f"subsampled_gaussian_rdp({alpha}, 1, 2)", mpf(alpha) / 8)


def test_subsampled_gaussian_delta_is_the_worse_direction(agrees):
    ratio, q = exp(mpf("0.1")), mpf("0.3")
    cuts = [log((r - 1 + q) / q) + 0.5 for r in (ratio, 1 / ratio)]
    with mpmath.workdps(30):
        removed = mixture_mean(lambda r: max(0, r - ratio), q, 1, *cuts)
        added = mixture_mean(lambda r: max(0, 1 - ratio * r), q, 1, *cuts)
    agrees("subsampled_gaussian_delta(0.1, 0.3, 1)", max(removed, added), 20)
    agrees("subsampled_gaussian_delta(0.1, 0, 1)", 0)
