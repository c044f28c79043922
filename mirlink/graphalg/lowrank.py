"""A side's similarity in the forms that let SPM work in a small basis."""

from dataclasses import dataclass, field

import numpy as np
from scipy import linalg, sparse

from mirlink.graphalg.matrices import Matrix, dense
from mirlink.graphalg.network import Floats

ROUNDING = 1e-13
"""The share of a matrix that may be left over when it counts as having low rank."""
DEPENDENT = 1e-11
HIGHEST_RANK = 512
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
    """An orthonormal basis Q of a layer's vectors and its links' columns. Q is never formed: F[:, chosen] = Q R."""

    def __init__(self, layer: Layer, links: sparse.csr_array) -> None:
        self._vectors, self._links = layer.vectors, links
        across = links.T @ layer.vectors
        gram = np.block([[np.eye(layer.rank), across.T], [across, dense(links.T @ links)]])
        lengths = np.sqrt(np.where(gram.diagonal() > 0, gram.diagonal(), 1))
        factor, pivots, rank, _ = linalg.lapack.dpstrf(gram / np.outer(lengths, lengths), tol=DEPENDENT)
        order = pivots - 1
        factor = np.triu(factor[:rank]) * lengths[order]
        self._chosen, self._triangle = order[:rank], factor[:, :rank]
        spanning = factor[:, np.argsort(order)]
        self.links = spanning[:, layer.rank :]
        """Qᵀ Y."""
        if layer.approximate:
            moved = layer.whole @ layer.vectors
            across = links.T @ moved
            inner = np.block([[layer.vectors.T @ moved, across.T], [across, dense(links.T @ (layer.whole @ links))]])
            self.similarity = self._solve(self._solve(inner).T)
        else:
            self.similarity = (spanning[:, : layer.rank] * layer.values) @ spanning[:, : layer.rank].T

    def _solve(self, products: Floats) -> Floats:
        return linalg.solve_triangular(self._triangle, products[self._chosen], trans="T", check_finite=False)

    def coordinates(self, matrix: sparse.csr_array) -> Floats:
        """Qᵀ times a matrix."""
        return self._solve(np.vstack([(matrix.T @ self._vectors).T, dense(self._links.T @ matrix)]))

    def weights(self, coordinates: Floats) -> tuple[Floats, Floats]:
        """Q times the coordinates, as weights of the vectors and of the links' columns."""
        rank = self._vectors.shape[1]
        weights = np.zeros((rank + self._links.shape[1], coordinates.shape[1]))
        weights[self._chosen] = linalg.solve_triangular(self._triangle, coordinates, check_finite=False)
        return weights[:rank], weights[rank:]


def factored(factors: Floats) -> Layer:
    """The layer U Uᵀ."""
    vectors, singular, _ = np.linalg.svd(factors, full_matrices=False)
    kept = singular**2 > ROUNDING * singular.max(initial=0) ** 2
    return Layer(len(factors), vectors=np.ascontiguousarray(vectors[:, kept]), values=singular[kept] ** 2)


def layer_of(matrix: Matrix, project: bool = False) -> Layer:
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
    while count <= min(size // 2, HIGHEST_RANK * 2):
        vectors, values = leading_eigenvectors(matrix, size, count, sweeps=1)
        kept = np.abs(values) > ROUNDING * np.abs(values).max()
        vectors, values = np.ascontiguousarray(vectors[:, kept]), values[kept]
        left_over = images - (vectors * values) @ (vectors.T @ probes)
        if np.linalg.norm(left_over) <= ROUNDING * np.linalg.norm(images):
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
