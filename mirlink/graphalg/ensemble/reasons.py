"""The known links that speak for a pair."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from mirlink.graphalg.ensemble.neighbours import GROUPS, PROFILE, PROFILE_NEIGHBOURS, Cosine, by_features
from mirlink.graphalg.network import Network, Side


@dataclass(frozen=True)
class Support:
    """A known link that shares one end with the pair, and whose other end is similar to the pair's."""

    side: str
    """Which end is the similar one: ``row`` or ``column``."""
    row: int
    column: int
    measure: str
    similarity: float


def support(network: Network, row: int, column: int, n: int = 5) -> list[Support]:
    """Up to n similar rows that are linked to the column, then up to n similar columns that are linked to the row.

    They are among the neighbours that vote in the ensemble. Each comes with the measure by which it is nearest.
    """
    rows = _similar(network.rows, network.links, row, column)[:n]
    columns = _similar(network.columns, network.links.T.tocsr(), column, row)[:n]
    return [Support("row", other, column, measure, value) for other, measure, value in rows] + [
        Support("column", row, other, measure, value) for other, measure, value in columns
    ]


def _similar(side: Side, links: sparse.csr_array, entity: int, partner: int) -> list[tuple[int, str, float]]:
    nearest = {name: matrix[[entity]] for name, matrix in by_features(side, np.diff(links.indptr) > 0).items()}
    nearest[PROFILE] = Cosine(links).nearest(np.array([entity]), PROFILE_NEIGHBOURS)
    linked = set(links[:, [partner]].nonzero()[0].tolist())
    # Measures have different scales, so neighbours are compared by their place in each.
    found = sorted(
        (np.count_nonzero(line.data > value), measure not in GROUPS, -float(value), other, measure)
        for measure, line in nearest.items()
        for other, value in zip(line.indices.tolist(), line.data, strict=True)
        if other in linked
    )
    best: dict[int, tuple[int, str, float]] = {}
    for _, _, value, other, measure in found:
        best.setdefault(other, (other, measure, -value))
    return list(best.values())
