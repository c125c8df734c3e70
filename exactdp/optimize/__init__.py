"""Best constants, extrema, failure sets and limits."""

from .limits import limit
from .thresholds import best, failures, infimum, supremum

__all__ = ["best", "failures", "infimum", "limit", "supremum"]
