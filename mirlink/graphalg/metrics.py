"""Exact AUC, average precision and top-10 recall, with ties shared, over pairs that are read in blocks."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from mirlink.graphalg.matrices import row_blocks
from mirlink.graphalg.network import Floats, Indices, Mask
from mirlink.graphalg.parallel import run
from mirlink.graphalg.splits import Fold

TOP = 10
KEPT_PAIRS = 30_000_000
"""With more pairs than this, the scores are computed twice rather than kept."""
RECALLS = np.linspace(0, 1, 101)
FALSE_RATES = np.concatenate([[0], np.geomspace(1e-4, 0.04, 24), np.linspace(0.05, 1, 77)])


@dataclass(frozen=True, eq=False)
class Figures:
    """How well one fold's hidden links were ranked."""

    auc: float
    aupr: float
    recall_at_10: float
    true_rates: Floats
    """The ROC curve at ``FALSE_RATES``."""
    precisions: Floats
    """The precision-recall curve at ``RECALLS``."""


@dataclass(frozen=True, eq=False)
class Block:
    """Some of a fold's columns (first axis) by its rows."""

    scores: Floats
    """Minus infinity for the links in the training data."""
    hidden: Mask

    @classmethod
    def of(cls, fold: Fold, columns: Indices, scores: Floats) -> "Block":
        """From a model's scores of all rows against these columns."""
        values = np.ascontiguousarray(scores[fold.rows].T, dtype=np.result_type(scores, np.float32))
        values[fold.training.links[:, columns][fold.rows].T.nonzero()] = -np.inf
        return cls(values, fold.hidden[:, columns][fold.rows].T.astype(bool).toarray(order="C"))


def measure(fold: Fold, scores: Callable[[Indices], Floats]) -> Figures:
    """Rank the fold's hidden links against all its pairs that are unknown in the training data."""
    parts = [fold.columns[part] for part in row_blocks(len(fold.columns), fold.training.shape[0], cells=500_000)]

    def blocks() -> Iterable[Block]:
        return run(lambda columns: Block.of(fold, columns, scores(columns)), parts)

    if len(fold.rows) * len(fold.columns) > KEPT_PAIRS:
        return figures(blocks)
    kept = list(blocks())
    return figures(lambda: kept)


def figures(blocks: Callable[[], Iterable[Block]]) -> Figures:
    """Two passes: one finds the hidden links' scores, and one counts the other pairs below and at each of them."""
    levels, hits = np.unique(np.concatenate([block.scores[block.hidden] for block in blocks()]), return_counts=True)
    below, up_to = np.zeros((2, len(levels)), dtype=np.int64)
    others, found, findable = 0, 0.0, 0
    for block in blocks():
        ordered = np.sort(block.scores[~block.hidden])
        ordered = ordered[np.searchsorted(ordered, ordered.dtype.type(-np.inf), side="right") :]
        below += np.searchsorted(ordered, levels)
        up_to += np.searchsorted(ordered, levels, side="right")
        others += len(ordered)
        found += top_shares(block.scores, TOP)[block.hidden].sum(dtype=float)
        findable += int(np.minimum(block.hidden.sum(axis=1), TOP).sum())
    hits, above, down_to = hits[::-1], others - up_to[::-1], others - below[::-1]
    recalls = hits.cumsum() / hits.sum()
    precisions = hits.cumsum() / (hits.cumsum() + down_to)
    shares = hits / hits.sum()
    # With no other pair to rank against, every order is as good as chance.
    entering, leaving = (above / others, down_to / others) if others else (np.zeros(len(hits)), np.ones(len(hits)))
    false_rates = np.append(np.column_stack([entering, leaving]), 1)
    true_rates = np.append(np.column_stack([recalls - shares, recalls]), 1)
    return Figures(
        auc=float(1 - shares @ (entering + leaving) / 2),
        aupr=float(shares @ precisions),
        recall_at_10=found / findable,
        true_rates=np.interp(FALSE_RATES, false_rates, true_rates, left=0),
        precisions=precisions[np.searchsorted(recalls, RECALLS)],
    )


def top_shares(scores: Floats, top: int) -> Floats:
    """Each entry's chance of being among the best of its line, when ties are broken at random."""
    top = min(top, scores.shape[1])
    bar = np.partition(scores, -top, axis=1)[:, [-top]]
    above, tied = scores > bar, scores == bar
    chances = (top - np.count_nonzero(above, axis=1)) / np.count_nonzero(tied, axis=1)
    return np.where(tied, chances[:, None], above)
