"""Tests of floating-point code against exact values.

Here a float always means its exact binary value, whether it is an input or a result. Text such as
"0.1" still means the exact decimal. A failed check raises AssertionError; bad input raises
ExactDPError. Only ranges need Hypothesis, and nothing here needs pytest.
"""

from .accuracy import Sample
from .assertions import (
    assert_close,
    assert_lower_bound,
    assert_proved,
    assert_refuted,
    assert_upper_bound,
)
from .comparison import Report, compare
from .strategies import points
from .tables import Table, reference_table

__all__ = [
    "Report",
    "Sample",
    "Table",
    "assert_close",
    "assert_lower_bound",
    "assert_proved",
    "assert_refuted",
    "assert_upper_bound",
    "compare",
    "points",
    "reference_table",
]
