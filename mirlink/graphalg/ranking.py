"""Each entity's best new partners, from a model's scores, a block of columns at a time."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
from scipy import sparse

from mirlink.errors import MirlinkError
from mirlink.graphalg.matrices import BLOCK_CELLS, largest
from mirlink.graphalg.model import Model
from mirlink.graphalg.network import Floats, Indices, Network, Side
from mirlink.graphalg.parallel import run


@dataclass(frozen=True, eq=False)
class Ranker:
    """A model, and the pairs that would be no discovery."""

    network: Network
    model: Model
    known: sparse.csc_array
    """Never ranked."""
    implied: sparse.csc_array
    """Known through a precursor or a mature form: listed where they would rank, but taking no place."""

    def scores(self, columns: Indices) -> Floats:
        """All rows against these columns, with NaN for known pairs and for entities that the model cannot rank."""
        scores = np.array(self.model.scores(columns), dtype=np.float64)
        if scores.shape != (self.network.shape[0], len(columns)) or not np.isfinite(scores).all():
            raise MirlinkError("The method must give one finite score for each pair, with no NaN.")
        scores[self.known[:, columns].nonzero()] = np.nan
        if self.model.ranked_rows is not None:
            scores[~self.model.ranked_rows] = np.nan
        if self.model.ranked_columns is not None:
            scores[:, ~self.model.ranked_columns[columns]] = np.nan
        return scores

    def blocks(self) -> list[Indices]:
        """The columns in blocks that hold whole genes."""
        genes = _genes(self.network.columns)
        order = np.argsort(genes, kind="stable")
        firsts = np.flatnonzero(np.diff(genes[order], prepend=-1))
        width = max(1, BLOCK_CELLS // self.network.shape[0])
        return np.split(order, firsts[np.unique(firsts // width, return_index=True)[1]][1:])

    def best(self, top: int, on_block: Callable[[Indices, Floats], None] | None = None) -> pd.DataFrame:
        """``row``, ``column``, ``score``, ``implied`` and ``rank``: the better of the pair's places at its two ends.

        A gene takes one place, with its best transcript. ``on_block`` is shown every block of scores.
        """
        work = partial(self._contenders, top, _genes(self.network.rows), _genes(self.network.columns), bool(on_block))
        found, blocks = [], self.blocks()
        for columns, (contenders, scores) in zip(blocks, run(work, blocks, "Scoring"), strict=True):
            found.append(contenders)
            if on_block and scores is not None:
                on_block(columns, scores)
        pairs = pd.concat(found, ignore_index=True).sort_values(
            ["score", "row", "column"], ascending=[False, True, True]
        )
        places = []
        for end in ("row", "column"):
            ahead = pairs[f"for_{end}"].groupby(pairs[end]).cumsum()
            places.append(np.where(pairs[f"for_{end}"], ahead, np.where(pairs["implied"], ahead + 1, top + 1)))
        pairs["rank"] = np.minimum(*places)
        return pairs.loc[pairs["rank"] <= top, ["row", "column", "score", "implied", "rank"]].reset_index(drop=True)

    def _contenders(
        self, top: int, row_genes: Indices, column_genes: Indices, keep: bool, columns: Indices
    ) -> tuple[pd.DataFrame, Floats | None]:
        scores = self.scores(columns)
        # Shifted above 0, which then stands for "not a contender".
        low, high = np.fmin.reduce(scores, axis=None), np.fmax.reduce(scores, axis=None)
        merits = np.fmax(scores - (low - ((high - low) or 1) * 1e-9), 0)
        implied = self.implied[:, columns].multiply(merits > 0)
        merits[implied.nonzero()] = 0
        for_rows = largest(_best_of_genes(merits, column_genes[columns]), top)
        for_columns = largest(_best_of_genes(np.ascontiguousarray(merits.T), row_genes), top).T
        marks = sparse.coo_array((for_rows > 0) * 1 + (for_columns > 0) * 2 + (implied > 0) * 4)
        pairs = {"row": marks.row, "column": columns[marks.col], "score": scores[marks.row, marks.col]}
        flags = {name: (marks.data & bit) > 0 for name, bit in (("for_row", 1), ("for_column", 2), ("implied", 4))}
        return pd.DataFrame(pairs | flags), scores if keep else None


def _genes(side: Side) -> Indices:
    """A number for each entity, shared by the transcripts of a gene."""
    genes: Sequence[str] = side.genes or [""] * len(side)
    return pd.factorize(np.array([gene.casefold() or f"\0{place}" for place, gene in enumerate(genes)], dtype=object))[
        0
    ]


def _best_of_genes(merits: Floats, genes: Indices) -> Floats:
    """The merits, with 0 for all but the first best transcript of each gene in each row."""
    shared = np.flatnonzero(np.bincount(genes)[genes] > 1)
    if not len(shared):
        return merits
    shared = shared[np.argsort(genes[shared], kind="stable")]
    firsts = np.flatnonzero(np.diff(genes[shared], prepend=-1))
    sizes = np.diff(firsts, append=len(shared))
    part = merits[:, shared]
    is_best = part == np.repeat(np.maximum.reduceat(part, firsts, axis=1), sizes, axis=1)
    winners = shared[np.minimum.reduceat(np.where(is_best, np.arange(len(shared)), len(shared)), firsts, axis=1)]
    kept, rows = merits.copy(), np.arange(len(merits))[:, None]
    kept[:, shared] = 0
    kept[rows, winners] = merits[rows, winners]
    return kept
