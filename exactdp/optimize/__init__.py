"""Best constants, extrema, failure sets and limits."""

from .limits import limit

__all__ = ["limit"]
