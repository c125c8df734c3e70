"""Finite objects from the papers: codes, queries, sources, marginals and decoders."""

from .contingency import marginal_query, marginals, row_product
from .decoding import Decoding, lp_decode, verify_decoding
from .packings import greedy_code, greedy_design, greedy_packing, histograms
from .queries import (
    answer,
    least_distance,
    lipschitz_constant,
    lipschitz_map,
    random_query,
    separation,
)
from .reconstruction import algorithm_a, algorithm_b
from .sections import least_singular_value, section_constant
from .sources import leaky_response, mechanism_delta, posterior_source_delta, source_delta

__all__ = [
    "Decoding",
    "algorithm_a",
    "algorithm_b",
    "answer",
    "greedy_code",
    "greedy_design",
    "greedy_packing",
    "histograms",
    "leaky_response",
    "least_distance",
    "least_singular_value",
    "lipschitz_constant",
    "lipschitz_map",
    "lp_decode",
    "marginal_query",
    "marginals",
    "mechanism_delta",
    "posterior_source_delta",
    "random_query",
    "row_product",
    "section_constant",
    "separation",
    "source_delta",
    "verify_decoding",
]
