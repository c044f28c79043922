"""The bi-random walk."""

from typing import Any

import numpy as np
from scipy import sparse

from mirlink.graphalg.limits import require_memory
from mirlink.graphalg.matrices import Matrix, checked, checked_similarity, dense, normalised, row_blocks
from mirlink.graphalg.network import Floats
from mirlink.graphalg.parameters import ALPHA, LEFT, RIGHT, check


def bi_random_walk(
    links: Any,
    row_similarity: Any,
    column_similarity: Any,
    alpha: float = ALPHA,
    left: int = LEFT,
    right: int = RIGHT,
) -> Floats:
    """Score every pair by the mean of two walks from the known links, one on each side's similarity.

    >>> import numpy as np
    >>> bi_random_walk(np.eye(2), np.ones((2, 2)), np.eye(2))
    array([[0.4375, 0.0625],
           [0.0625, 0.4375]])
    """
    check(alpha=alpha, left=left, right=right)
    start = sparse.csr_array(checked(links, "links"))
    height, width = start.shape
    rows = checked_similarity(row_similarity, "row_similarity", height)
    columns = checked_similarity(column_similarity, "column_similarity", width)
    require_memory(8 * height * width, f"A walk over {height:,} by {width:,} pairs", "Use --method mlknn.")
    # A walk is linear in its start, so halving the start takes the mean of the two.
    start = start / (2 * start.sum() or 1)
    scores = np.zeros(start.shape)
    _add_walk(scores, normalised(rows), start, alpha, left)
    _add_walk(scores.T, normalised(columns).T, start.T, alpha, right)
    return scores


def _add_walk(scores: Floats, moves: Matrix, start: Matrix, alpha: float, steps: int) -> None:
    """Each column walks alone. With more columns than entities, it is cheaper to walk once from each entity."""
    size, count = start.shape
    start = start.tocsc()
    if sparse.issparse(moves):
        moves = moves.tocsr()
    elif count > size:
        reached = np.ascontiguousarray(_walk(moves, sparse.eye_array(size, format="csc"), alpha, steps).T)
        for part in row_blocks(count, size, "Walking"):
            scores[:, part] += (start[:, part].T @ reached).T
        return
    for part in row_blocks(count, size, "Walking", cells=4_000_000):
        scores[:, part] += _walk(moves, start[:, part], alpha, steps)


def _walk(moves: Matrix, start: Matrix, alpha: float, steps: int) -> Floats:
    restart = (1 - alpha) * dense(start)
    position = start
    for _ in range(steps):
        position = alpha * dense(moves @ position) + restart
    return dense(position)
