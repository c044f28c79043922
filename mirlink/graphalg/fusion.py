"""Similarity network fusion (SNF): several similarities of the same entities become one."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse

from mirlink.errors import MirlinkError
from mirlink.graphalg import similarity
from mirlink.graphalg.large_fusion import KEPT, Fused, fuse_large
from mirlink.graphalg.limits import require_memory
from mirlink.graphalg.matrices import (
    Matrix,
    checked_similarity,
    dense,
    in_threads,
    largest,
    positive,
    reciprocal,
    row_blocks,
    spread,
    stochastic,
    without,
)
from mirlink.graphalg.network import Floats, Indices, Side
from mirlink.graphalg.parameters import SNF_NEIGHBOURS, SNF_STEPS, STRUCTURE, check
from mirlink.graphalg.view import View
from mirlink.progress import track, warn

LARGEST_EXACT = 5_000
"""Entities up to which the fused similarity is a dense matrix."""
PANEL_BYTES = 800_000
"""A panel of columns stays in the processor's cache while the sparse local matrix picks rows from it."""


def snf(views: Sequence[Any], neighbours: int = SNF_NEIGHBOURS, steps: int = SNF_STEPS) -> Matrix:
    """Fuse square similarity matrices by similarity network fusion.

    Negative entries count as 0. An entity whose row is blank (0 or NaN) lacks that view, and is fused from the
    others. The result is dense and exact, but for sparse views of more than 5,000 entities: those get the large
    form, with a warning and a sparse result.

    >>> import numpy as np
    >>> pairs = np.kron(np.eye(2), np.ones((2, 2)))
    >>> snf([pairs, pairs], neighbours=2)[0]
    array([0.5, 0.5, 0. , 0. ])
    """
    check(neighbours=neighbours, steps=steps)
    matrices = [positive(checked_similarity(view, "Each view")) for view in views]
    if len({matrix.shape for matrix in matrices}) != 1:
        raise MirlinkError("snf needs a list of one or more views, all of the same entities.")
    size = matrices[0].shape[0]
    if size > LARGEST_EXACT and all(sparse.issparse(matrix) for matrix in matrices):
        warn(f"With {size:,} entities, SNF keeps {KEPT} entries of each row and is approximate.")
        return fuse_large(matrices, *_split(matrices, neighbours), steps).matrix
    require_memory(8 * size**2 * (2 * len(matrices) + 1), "SNF on dense views", "Pass sparse views.")
    return _fuse_dense([dense(matrix) for matrix in matrices], neighbours, steps, np.float64)


def is_large(size: int, form: str) -> bool:
    return form == "large" or (form == "auto" and size > LARGEST_EXACT)


def fuse(views: Sequence[View], members: Indices, neighbours: int, steps: int, form: str = "auto") -> Fused:
    """The fused similarity among these entities, which are in ascending order."""
    views = [view for view in views if view.present[members].any()]
    if not views:
        return Fused(sparse.eye_array(len(members), format="csr") / 2)
    if is_large(len(members), form):
        reach = max(neighbours, KEPT if len(views) == 1 else similarity.SHORTLIST)
        near = [
            view.nearest(reach, members, members)[:, members] + sparse.diags_array(view.diagonal(members))
            for view in views
        ]
        return fuse_large(near, *_split(near, neighbours), steps)
    require_memory(
        8 * len(members) ** 2 * (2 * len(views) + 1), f"Exact SNF of {len(members):,} entities", "Use --form large."
    )
    blocks = [positive(view.block(members, members)) for view in views]
    return Fused(_fuse_dense(blocks, neighbours, steps, np.float32))


def neighbourhoods(side: Side, links: Matrix, k: int, structure: str = STRUCTURE) -> dict[str, sparse.csr_array]:
    """Each entity's k nearest by each measure, with ``profile`` and ``fused``. ``links`` has a row for each entity."""
    views = similarity.views(side, structure)
    if "profile" not in views and links.sum():
        views["profile"] = similarity.profile_view(links, side.shelf)
    if not views:
        return {}
    members = np.flatnonzero(np.any([view.present for view in views.values()], axis=0))

    def fused() -> sparse.csr_array:
        matrix = fuse(list(views.values()), members, SNF_NEIGHBOURS, SNF_STEPS).matrix
        return spread(largest(without(matrix, np.arange(len(members))), k), members, members, (len(side), len(side)))

    # Fusion goes first: on a large side it searches further, and the measures' own searches then cost nothing.
    found = side.shelf.fetch("fused", (k, [(measure, view.inputs) for measure, view in views.items()]), fused)
    return {measure: view.nearest(k) for measure, view in views.items()} | {"fused": found}


def _local(others: Matrix, own: Floats, neighbours: int) -> sparse.csr_array:
    """The local matrix, from a view without its diagonal, and the diagonal."""
    return stochastic(largest(others, neighbours - 1) + sparse.diags_array(own, dtype=float))


def _halves(others: Matrix) -> Floats:
    """The factors that bring each row's sum to a half."""
    return reciprocal(others.sum(axis=1)) / 2


def _split(views: list[Matrix], neighbours: int) -> tuple[list[sparse.csr_array], Floats]:
    """The local matrices, and 1 / the number of views that each entity has. Blanks the views' diagonals in place."""
    counts = np.sum([view.sum(axis=1) > 0 for view in views], axis=0)
    diagonals = [view.diagonal().copy() for view in views]
    for view in views:
        without(view, np.arange(len(counts)))
    return [_local(view, own, neighbours) for view, own in zip(views, diagonals, strict=True)], reciprocal(counts)


def _fuse_dense(views: list[Floats], neighbours: int, steps: int, dtype: type) -> Floats:
    """Overwrites the views. A global matrix is held as its entries off the diagonal, and a factor for each row."""
    local, shares = _split(views, neighbours)
    for index, view in enumerate(views):
        view *= _halves(view)[:, None]
        views[index] = view.astype(dtype, copy=False)
    factors: list[Floats] = [np.ones(len(shares), dtype=dtype) for _ in views]
    if len(views) > 1 and steps:
        diffusion = _Diffusion(views, local)
        for _ in track(range(steps), "Fusing similarities", steps):
            factors = diffusion.step(factors)
    for view, factor in zip(views, factors, strict=True):
        view *= (factor * shares)[:, None]
    for view in views[1:]:
        views[0] += view
    fused = _symmetrise(views[0])
    np.fill_diagonal(fused, 0.5)
    return fused.astype(float, copy=False)


def _symmetrise(matrix: Floats) -> Floats:
    """In place."""
    for part in row_blocks(len(matrix), 1, cells=64):
        mean = (matrix[part.start :, part] + matrix[part, part.start :].T) / 2
        matrix[part.start :, part], matrix[part, part.start :] = mean, mean.T
    return matrix


class _Diffusion:
    """SNF's step, on symmetric matrices.

    Symmetrising L M Lᵀ is the same as symmetrising M first, so only a triangle of the second product is computed.
    """

    def __init__(self, views: list[Floats], local: list[sparse.csr_array]) -> None:
        size, dtype = len(views[0]), views[0].dtype
        self.views = [_symmetrise(view) for view in views]
        self.local = [matrix.astype(dtype) for matrix in local]
        self.halfway = [np.empty_like(view) for view in views]
        width = min(max(PANEL_BYTES // max(size * dtype.itemsize, 1), 32), 128)
        self.panels = list(row_blocks(size, 1, cells=width))
        self.lower = {panel.start: [matrix[panel.start :] for matrix in self.local] for panel in self.panels}

    def step(self, factors: Sequence[Floats]) -> list[Floats]:
        weights = [factor / (2 * (len(self.views) - 1)) for factor in factors]
        in_threads(lambda panel: self._first_product(panel, weights), self.panels)
        in_threads(self._second_product, self.panels)
        return in_threads(_halves, self.views)

    def _first_product(self, panel: slice, weights: Sequence[Floats]) -> None:
        parts = [weight[:, None] + weight[panel] for weight in weights]
        for part, view in zip(parts, self.views, strict=True):
            part *= view[:, panel]
        if len(parts) == 2:
            others = parts[::-1]
        else:
            total = sum(parts[1:], parts[0])
            others = [np.subtract(total, part, out=part) for part in parts]
        for mean, local, halfway in zip(others, self.local, self.halfway, strict=True):
            np.fill_diagonal(mean[panel], 0.5)
            halfway[panel] = (local @ mean).T

    def _second_product(self, panel: slice) -> None:
        for view, lower, halfway in zip(self.views, self.lower[panel.start], self.halfway, strict=True):
            product = lower @ np.ascontiguousarray(halfway[:, panel])
            np.fill_diagonal(product, 0)
            view[panel.start :, panel], view[panel, panel.start :] = product, product.T
