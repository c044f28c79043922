"""The bi-random walk."""

from typing import Any

import numpy as np
from scipy import sparse

from mirlink.graphalg.large_fusion import Fused
from mirlink.graphalg.limits import require_memory
from mirlink.graphalg.matrices import (
    Matrix,
    checked,
    checked_similarity,
    dense,
    in_threads,
    normalised,
    reciprocal,
    row_blocks,
    scaled,
)
from mirlink.graphalg.network import Floats
from mirlink.graphalg.parameters import ALPHA, LEFT, RIGHT, check

LARGEST_SQUARE = 5_000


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
    return walk_both_sides(start, Fused(rows), Fused(columns), alpha, left, right)


def walk_both_sides(
    links: sparse.csr_array, rows: Fused, columns: Fused, alpha: float, left: int, right: int
) -> Floats:
    height, width = links.shape
    require_memory(8 * height * width, f"A walk over {height:,} by {width:,} pairs", "Use --method mlknn.")
    # A walk is linear in its start, so halving the start takes the mean of the two.
    start = links / (2 * links.sum() or 1)
    scores = np.zeros(links.shape, order="C" if height > width else "F")
    moves = _moves(columns)
    _add_walk(scores, _moves(rows), start, alpha, left)
    _add_walk(scores.T, Fused(moves.matrix.T, moves.rest), start.T, alpha, right)
    return scores


def _moves(similarity: Fused) -> Fused:
    """D^-½ F D^-½."""
    matrix, rest = similarity
    if rest is None:
        return Fused(normalised(matrix))
    factors = np.sqrt(reciprocal(matrix.sum(axis=1) + rest * rest.sum()))
    return Fused(scaled(matrix, factors, factors), rest * factors)


def _add_walk(scores: Floats, moves: Fused, start: Matrix, alpha: float, steps: int) -> None:
    """Each column walks alone. With more columns than entities, it is cheaper to walk once from each entity."""
    size, count = start.shape
    start = start.tocsc()
    if count > size and (size < LARGEST_SQUARE or not sparse.issparse(moves.matrix)):
        reached = np.ascontiguousarray(_walk(moves, sparse.eye_array(size, format="csc"), alpha, steps).T)
        for part in row_blocks(count, size, "Walking"):
            scores[:, part] += (start[:, part].T @ reached).T
        return

    def add(part: slice) -> None:
        scores[:, part] += _walk(moves, start[:, part], alpha, steps)

    in_threads(add, list(row_blocks(count, size, cells=4_000_000)), "Walking")


def _walk(moves: Fused, start: Matrix, alpha: float, steps: int) -> Floats:
    restart = (1 - alpha) * dense(start)
    position = start
    for _ in range(steps):
        moved = dense(moves.matrix @ position)
        if moves.rest is not None:
            moved += np.outer(moves.rest, moves.rest @ position)
        position = alpha * moved + restart
    return dense(position)
