"""The large form of SNF. Each row keeps its largest entries, and the rest of its weight is spread over everyone."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from mirlink.graphalg.matrices import Matrix, by_blocks, largest, reciprocal, scaled, stochastic, without
from mirlink.graphalg.network import Floats
from mirlink.progress import track

KEPT = 150
"""Entries of each row."""
MOST_STEPS = 3
"""Half of each global matrix is its diagonal, so what a step passes on is halved each time, and a few are enough."""


class Fused(NamedTuple):
    """A similarity: ``matrix``, plus in the large form the outer product of ``rest`` with itself."""

    matrix: Matrix
    rest: Floats | None = None


def fuse_large(views: Sequence[Matrix], local: Sequence[sparse.csr_array], shares: Floats, steps: int) -> Fused:
    """From each view's largest entries off the diagonal, its local matrix, and 1 / each entity's number of views.

    A global matrix is held as its kept entries off the diagonal, and the weight that each row has there in all.
    """
    kept = [stochastic(_cut(view)) / 2 for view in views]
    weights = [matrix.sum(axis=1) for matrix in kept]
    others = len(views) - 1
    steps = min(steps, MOST_STEPS) if others else 0
    for _ in track(range(steps), "Fusing similarities", steps):
        total, weight = sum(kept[1:], kept[0]), np.sum(weights, axis=0)
        moved = [
            _step(matrix, (total - own) / others, (weight - own_weight) / others)
            for matrix, own, own_weight in zip(local, kept, weights, strict=True)
        ]
        kept, weights = [matrix for matrix, _ in moved], [weight for _, weight in moved]
    mean = _cut(scaled(sum(kept[1:], kept[0]), shares))
    rest = _rest(mean, np.sum(weights, axis=0) * shares)
    return Fused((mean + mean.T + sparse.eye_array(len(shares), format="csr")) / 2, rest)


def _cut(matrix: sparse.csr_array) -> sparse.csr_array:
    size = matrix.shape[0]
    return by_blocks(lambda part: largest(matrix[part], KEPT), size, matrix.nnz // size)


def _rest(kept: sparse.csr_array, weights: Floats) -> Floats:
    """The vector whose outer product makes each row up to its weight."""
    missing = np.maximum(weights - kept.sum(axis=1), 0)
    return missing * np.sqrt(reciprocal(missing.sum()))


def _step(local: sparse.csr_array, mean: sparse.csr_array, weights: Floats) -> tuple[sparse.csr_array, Floats]:
    """L M Lᵀ as a global matrix. Its rows' full sums need no product of matrices, so the kept entries stay in scale."""
    size = len(weights)
    mean = _cut((mean + mean.T) / 2)
    rest = _rest(mean, weights)
    mean += sparse.eye_array(size, format="csr") / 2
    backward, arriving = _cut(local.T.tocsr()), local.sum(axis=0)
    totals = local @ (mean @ arriving + rest * (rest @ arriving))

    def rows(part: slice) -> sparse.csr_array:
        halfway = largest(local[part] @ mean, KEPT)
        kept = largest(without(halfway @ backward, np.arange(size)[part]), KEPT)
        totals[part] = np.maximum(totals[part] - halfway.multiply(local[part]).sum(axis=1), kept.sum(axis=1))
        return scaled(kept, reciprocal(totals[part]) / 2)

    matrix = by_blocks(rows, size, KEPT**2, cells=10_000_000)
    return matrix, (np.diff(matrix.indptr) > 0) / 2
