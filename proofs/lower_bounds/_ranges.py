"""Ranges that recur throughout the paper."""

REAL = "(-oo, oo)"
POSITIVE = "(0, oo)"
NONNEGATIVE = "[0, oo)"
UNIT = "(0, 1)"
COUNT = "int [1, oo)"
