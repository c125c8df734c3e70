import mpmath
import pytest

import exactdp as xd


@pytest.fixture(autouse=True)
def sixty_digits():
    with mpmath.workdps(60):
        yield


@pytest.fixture
def value():
    return lambda text, digits=40: mpmath.mpf(str(xd.evaluate(text, digits=digits)))


@pytest.fixture
def agrees(value):
    def check(text, expected, digits=30):
        error = abs(value(text, digits + 5) - expected)
        assert error <= abs(expected) * mpmath.mpf(10) ** -digits, (text, value(text), expected)

    return check
