"""Checks a claim at every point of a finite domain."""

from .finding import sweep

__all__ = ["sweep"]
