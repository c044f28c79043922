"""Kernelised Bayesian matrix factorisation with twin kernels (Gönen 2012), by variational inference.

Each side's kernel is projected into a shared space, where the sign of an inner product, with unit noise, gives a
link. Each projection has one precision for all its weights, so one eigendecomposition serves every update.
"""

import numpy as np
from scipy.special import erfcx

from mirlink.graphalg.network import Floats
from mirlink.progress import track

NOISE = 0.1
"""The standard deviation of a position around its projection."""
PRIOR_SHAPE = PRIOR_RATE = 1.0


class _Embedding:
    """One side's posterior. The projection's weights are held in the kernel's eigenbasis."""

    def __init__(self, kernel: Floats, rank: int, random: np.random.Generator) -> None:
        values, self._vectors = np.linalg.eigh(kernel)
        self._values = values[:, None]
        self._precisions = np.full(rank, PRIOR_SHAPE / PRIOR_RATE)
        self.positions = random.standard_normal((len(kernel), rank))
        self.covariance: Floats = np.eye(rank)

    def update(self, other: "_Embedding", outputs: Floats) -> None:
        size, rank = self.positions.shape
        variances = 1 / (self._precisions + (self._values / NOISE) ** 2)
        self._weights = variances * self._values * (self._vectors.T @ self.positions) / NOISE**2
        self._precisions = (PRIOR_SHAPE + size / 2) / (PRIOR_RATE + (self._weights**2 + variances).sum(axis=0) / 2)
        moments = other.positions.T @ other.positions + len(other.positions) * other.covariance
        self.covariance = np.linalg.inv(np.eye(rank) / NOISE**2 + moments)
        projected = self._vectors @ (self._values * self._weights)
        self.positions = (projected / NOISE**2 + outputs @ other.positions) @ self.covariance

    @property
    def projection(self) -> Floats:
        return self._vectors @ self._weights


def twin_kernel_factors(
    links: Floats, row_kernel: Floats, column_kernel: Floats, rank: int, iterations: int, seed: int
) -> tuple[Floats, Floats]:
    """The mean projections A and B. Pairs score (row kernel · A)(column kernel · B)ᵀ."""
    random = np.random.default_rng(seed)
    rows, columns = _Embedding(row_kernel, rank, random), _Embedding(column_kernel, rank, random)
    signs = 2 * links - 1
    outputs = signs * np.abs(random.standard_normal(links.shape))
    for _ in track(range(iterations), "Factorising", iterations):
        rows.update(columns, outputs)
        columns.update(rows, outputs.T)
        means = rows.positions @ columns.positions.T
        # The mean of a unit normal that is cut to its link's side of 0.
        outputs = means + signs * np.sqrt(2 / np.pi) / erfcx(-signs * means / np.sqrt(2))
    return rows.projection, columns.projection
