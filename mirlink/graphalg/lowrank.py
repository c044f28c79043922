"""A side's similarity in the forms that let SPM work in a small basis."""

from dataclasses import dataclass, field

import numpy as np
from scipy import sparse

from mirlink.graphalg.matrices import Matrix, dense
from mirlink.graphalg.network import Floats

ROUNDING, SINGLE_ROUNDING = 1e-13, 1e-6
"""The share of a matrix that may be left over when it counts as having low rank: of float64, and float32."""
DEPENDENT = 1e-13
"""A direction whose squared length is under this share of the longest is rounding, and joins no basis."""
HIGHEST_RANK = 1_100
LEADING = 64
"""Eigenvectors of a projected similarity that join the basis."""


@dataclass(frozen=True)
class Layer:
    """A similarity: ``whole``, or exactly V diag(values) Vᵀ with orthonormal ``vectors``.

    One that has both is ``approximate``: the whole matrix is projected on the vectors and the links.
    """

    size: int
    whole: Matrix = None
    vectors: Floats = field(default_factory=lambda: np.zeros((0, 0)))
    values: Floats | None = None

    @property
    def rank(self) -> int:
        return self.vectors.shape[1]

    @property
    def approximate(self) -> bool:
        return self.whole is not None and self.values is not None

    def reduces(self, partners: int) -> bool:
        """Whether a basis is worth having, beside so many partners."""
        return self.approximate or (self.values is not None and self.rank + partners < 0.9 * self.size)

    def dense(self) -> Floats:
        if self.whole is None and self.values is not None:
            return (self.vectors * self.values) @ self.vectors.T
        return dense(self.whole + self.whole.T) / 2

    def basis(self, links: sparse.csr_array) -> "Basis":
        return Basis(self, links)


class Basis:
    """An orthonormal basis Q of a layer's vectors V and its links' columns Y, held as the weights in Q = [V, Y] W."""

    def __init__(self, layer: Layer, links: sparse.csr_array) -> None:
        self._vectors, self._links = layer.vectors, links
        gram = self._inner(layer.vectors, links)
        lengths = np.sqrt(np.where(gram.diagonal() > 0, gram.diagonal(), 1))[:, None]
        values, rotation = np.linalg.eigh(gram / lengths / lengths.T)
        kept = values > DEPENDENT * values[-1]
        self._weights = rotation[:, kept] / np.sqrt(values[kept]) / lengths
        of_vectors, of_links = np.split(rotation[:, kept] * np.sqrt(values[kept]) * lengths, [layer.rank])
        self.links = of_links.T
        """Qᵀ Y."""
        if layer.approximate:
            inner = self._inner(layer.whole @ layer.vectors, layer.whole @ links)
            self.similarity = self._weights.T @ inner @ self._weights
        else:
            self.similarity = (of_vectors.T * layer.values) @ of_vectors

    def _inner(self, vectors: Floats, links: Matrix) -> Floats:
        """[V, Y]ᵀ S [V, Y] for a symmetric S, given S V and S Y."""
        across = self._links.T @ vectors
        return np.block([[self._vectors.T @ vectors, across.T], [across, dense(self._links.T @ links)]])

    def coordinates(self, matrix: sparse.csr_array) -> Floats:
        """Qᵀ times a matrix."""
        return self._weights.T @ np.vstack([(matrix.T @ self._vectors).T, dense(self._links.T @ matrix)])

    def weights(self, coordinates: Floats) -> list[Floats]:
        """Q times the coordinates, as weights of the vectors and of the links' columns."""
        return np.split(self._weights @ coordinates, [self._vectors.shape[1]])


def factored(factors: Floats) -> Layer:
    """The layer U Uᵀ."""
    vectors, singular, _ = np.linalg.svd(factors, full_matrices=False)
    kept = singular**2 > ROUNDING * singular.max(initial=0) ** 2
    return Layer(len(factors), vectors=np.ascontiguousarray(vectors[:, kept]), values=singular[kept] ** 2)


def layer_of(matrix: Matrix, project: bool = False, rounding: float = ROUNDING) -> Layer:
    """A matrix in low-rank form if it has one. If not, whole; or, with ``project``, in the approximate form."""
    size = matrix.shape[0]
    if not abs(matrix.diagonal()).any() and not abs(matrix).sum():
        return factored(np.zeros((size, 0)))
    if project:
        symmetric = (matrix + matrix.T) / 2
        vectors, values = leading_eigenvectors(symmetric, size, min(LEADING, size), sweeps=3)
        return Layer(size, symmetric, vectors, values)
    random = np.random.default_rng(0)
    probes = random.standard_normal((size, 4))
    images = matrix @ probes
    count = 40
    while count <= min(size // 2, HIGHEST_RANK):
        vectors, values = leading_eigenvectors(matrix, size, count, sweeps=1 if rounding <= ROUNDING else 2)
        kept = np.abs(values) > rounding * np.abs(values).max()
        vectors, values = np.ascontiguousarray(vectors[:, kept]), values[kept]
        left_over = images - (vectors * values) @ (vectors.T @ probes)
        if np.linalg.norm(left_over) <= rounding * np.linalg.norm(images):
            return Layer(size, vectors=vectors, values=values)
        count *= 3
    return Layer(size, whole=matrix)


def leading_eigenvectors(matrix: Matrix, size: int, count: int, sweeps: int) -> tuple[Floats, Floats]:
    """By subspace iteration from a fixed random start; exact if the rank is under ``count``."""
    basis = np.random.default_rng(1).standard_normal((size, count))
    for _ in range(sweeps):
        basis = np.linalg.qr(matrix @ basis).Q
    values, rotation = np.linalg.eigh(basis.T @ (matrix @ basis))
    return basis @ rotation, values
