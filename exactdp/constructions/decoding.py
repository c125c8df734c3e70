"""LP decoding: the x that minimises |Ax - y|_1, with an exact proof that it does.

If A'u = 0 and every |u_i| <= 1, then |Az - y|_1 >= u.y for every z. So a dual vector u with
u.y = |Ax - y|_1 shows that x is optimal, whoever proposed the two.
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from flint import fmpq

from ..kernel.errors import CertificateError, ExactDPError
from .instances import Matrix, Vector, dot, to_matrix, to_vector, total
from .simplex import optimal_pair

FORMAT, VERSION = "exactdp-lp-decoding", 1


@dataclass(frozen=True)
class Decoding:
    """A solution with its dual vector. Only an optimal pair can be constructed."""

    query: Matrix
    answers: Vector
    solution: Vector
    dual: Vector

    def __post_init__(self) -> None:
        if max(map(abs, self.dual)) > 1:
            raise CertificateError("the dual vector has an entry outside [-1, 1]")
        if any(dot(column, self.dual) for column in zip(*self.query, strict=True)):
            raise CertificateError("the dual vector is not orthogonal to the query's columns")
        if dot(self.answers, self.dual) != self.residual:
            raise CertificateError("the solution and the dual vector have different values")

    @property
    def residual(self) -> fmpq:
        """The least l1 distance from the answers to those of any real database."""
        pairs = zip(self.query, self.answers, strict=True)
        return total(abs(dot(row, self.solution) - y) for row, y in pairs)

    @property
    def certificate(self) -> dict[str, Any]:
        """JSON-ready data for `verify_decoding`."""
        vectors = {"answers": self.answers, "solution": self.solution, "dual": self.dual}
        return {
            "format": FORMAT,
            "version": VERSION,
            "query": [list(map(str, row)) for row in self.query],
        } | {name: list(map(str, vector)) for name, vector in vectors.items()}


def lp_decode(query: object, answers: object) -> Decoding:
    """A real database whose answers are nearest, in l1, to the noisy ones."""
    matrix = to_matrix(query, "query")
    noisy = to_vector(answers, "answers", len(matrix))
    solution, dual = optimal_pair(matrix, noisy)
    # Held to the limits of input, so that the certificate can be read back.
    return Decoding(matrix, noisy, to_vector(solution, "the solution"), to_vector(dual, "the dual"))


def verify_decoding(certificate: object) -> Decoding:
    """Replay a stored decoding, as data or JSON text or bytes. Raises if it does not check."""
    try:
        if isinstance(certificate, str):
            certificate = certificate.encode()  # as bytes, JSON may have a byte-order mark
        data = json.loads(certificate) if isinstance(certificate, bytes) else certificate
    except (ValueError, RecursionError) as error:
        raise CertificateError(f"the decoding is not JSON: {error}") from None
    if not isinstance(data, Mapping) or data.get("format") != FORMAT:
        raise CertificateError("this is not a stored decoding; pass lp_decode(...).certificate")
    if data.get("version") != VERSION:
        raise CertificateError(
            f"the decoding has version {repr(data.get('version'))[:20]}, but this release reads "
            f"version {VERSION}; upgrade exactdp, or decode again"
        )
    try:
        matrix = to_matrix(data.get("query"), "query")
        lengths = {"answers": len(matrix), "solution": len(matrix[0]), "dual": len(matrix)}
        vectors = [to_vector(data.get(name), name, length) for name, length in lengths.items()]
    except ExactDPError as error:
        raise CertificateError(f"the decoding is malformed: {error}") from None
    return Decoding(matrix, *vectors)
