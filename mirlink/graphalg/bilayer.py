"""The similarity layers that SPM puts on either side of a network's links."""

import numpy as np
from scipy import sparse

from mirlink.graphalg.axis import Axis
from mirlink.graphalg.limits import require_memory
from mirlink.graphalg.lowrank import Layer, factored, layer_of
from mirlink.graphalg.perturbation import LARGEST_EXACT, MATRICES_HELD
from mirlink.graphalg.similarity import SHORTLIST
from mirlink.graphalg.view import GivenView


def bilayer(rows: Axis, columns: Axis, perturb: str = "links") -> tuple[Layer, Layer]:
    """Each side's leading similarity among its linked entities. Only the longer side's needs a quicker form."""
    if len(rows.linked) > len(columns.linked):
        return bilayer(columns, rows, perturb)[::-1]
    size = len(rows.linked) + len(columns.linked)
    if perturb == "all":
        require_memory(
            8 * MATRICES_HELD * size**2, f"Perturbing all edges of {size:,} entities", "Use --perturb links."
        )
    long = _whole(columns) if perturb == "all" else _quickest(columns, size)
    return _whole(rows), long


def _whole(axis: Axis) -> Layer:
    view, size = axis.leading(), len(axis.linked)
    require_memory(8 * MATRICES_HELD * size**2, f"SPM with {size:,} entities on each side", "Use --method mlknn.")
    return Layer(size, sparse.csr_array((size, size)) if view is None else view.block(axis.linked, axis.linked))


def _quickest(axis: Axis, total: int) -> Layer:
    view, members = axis.leading(), axis.linked
    if view is None:
        return factored(np.zeros((len(members), 0)))
    if view.factors is not None:
        return factored(view.factors[members])
    if axis.form == "large" or (axis.form == "auto" and len(members) > LARGEST_EXACT):
        if isinstance(view, GivenView):
            return layer_of(view.block(members, members), project=True)
        near = view.nearest(SHORTLIST, members, members)[:, members]
        return layer_of(near.maximum(near.T) + sparse.diags_array(view.diagonal(members)), project=True)
    require_memory(8 * MATRICES_HELD * total**2, f"Exact SPM on {total:,} entities", "Use --form large.")
    return layer_of(view.block(members, members))
