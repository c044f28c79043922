"""A view is one similarity among the entities of a side. It is read in blocks, so it need not fit in memory."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from scipy import sparse

from mirlink.graphalg.matrices import Matrix, largest, row_blocks, spread
from mirlink.graphalg.network import Floats, GivenSimilarity, Indices, Mask, NoShelf, Shelf, places

WORTH_SHELVING = 20_000_000
"""Pairs to compare, from which a search for neighbours is kept on the shelf."""


class View:
    """A similarity. A subclass gives ``_block``, and may give ``_search`` a faster way to the neighbours."""

    factors: Floats | None = None
    """U, where the whole matrix is exactly U Uᵀ."""
    approximate = False
    """Whether a search for neighbours has had to cut corners."""

    def __init__(self, present: Mask, shelf: Shelf | None = None, inputs: Any = None) -> None:
        self.present = present
        """Who has the feature."""
        self._shelf = shelf or NoShelf()
        self._inputs = inputs
        self._found: dict[tuple[int, bytes, bytes], sparse.csr_array] = {}

    def __len__(self) -> int:
        return len(self.present)

    def block(self, these: Indices, those: Indices) -> Floats:
        """A new dense array of these against those, with 0 where either lacks the feature."""
        these, those = np.asarray(these, dtype=np.int64), np.asarray(those, dtype=np.int64)
        rows, columns = self.present[these], self.present[those]
        if not (rows.any() and columns.any()):
            return np.zeros((len(these), len(those)))
        values = self._block(these[rows], those[columns])
        if rows.all() and columns.all():
            return values
        result = np.zeros((len(these), len(those)))
        result[np.ix_(rows, columns)] = values
        return result

    def nearest(self, k: int, these: Indices | None = None, among: Indices | None = None) -> sparse.csr_array:
        """The k most similar to each of these, among those (everyone by default), with their similarities.

        There is a row for each of ``these`` and a column for each entity of the side. Only positive similarities
        count, nobody is their own neighbour, and ties go to the lower index.
        """
        these = np.arange(len(self)) if these is None else np.asarray(these, dtype=np.int64)
        among = np.arange(len(self)) if among is None else np.unique(among).astype(np.int64)
        asking = np.flatnonzero(self.present[these])
        seekers, among = these[asking], among[self.present[among]]
        if not (len(seekers) and len(among)):
            return sparse.csr_array((len(these), len(self)))
        key = (k, seekers.tobytes(), among.tobytes())
        if key not in self._found:
            shelf = self._shelf if len(seekers) * len(among) >= WORTH_SHELVING else NoShelf()
            self._found[key], self.approximate = shelf.fetch(
                "nearest",
                (type(self).__name__, self._inputs, key),
                lambda: (self._search(k, seekers, among), self.approximate),
            )
        return spread(self._found[key], asking, among, (len(these), len(self)))

    def prepare(self, these: Indices, those: Indices) -> None:
        """Announce that blocks of these against those will be read, so that costly work is done in one go."""

    def _block(self, these: Indices, those: Indices) -> Floats:
        """As ``block``, for entities that all have the feature."""
        raise NotImplementedError

    def _against(self, those: Indices) -> Callable[[Indices], Floats]:
        """``_block`` with its columns fixed, for a subclass that can do some work once for many blocks."""
        return lambda these: self._block(these, those)

    def _search(self, k: int, these: Indices, among: Indices) -> sparse.csr_array:
        """As ``nearest``, for entities that all have the feature, with a column for each of ``among``."""
        self.prepare(these, among)
        compare = self._against(among)
        own = places(among, len(self))[these]
        parts = row_blocks(len(these), len(among), "Finding neighbours")
        return stacked(largest(without(compare(these[part]), own[part]), k) for part in parts)


def without(block: Matrix, own: Indices) -> Matrix:
    """Zero, in place, each row's entry in its own column. A row with -1 has none."""
    if sparse.issparse(block):
        block.data[block.indices == np.repeat(own.astype(block.indices.dtype), np.diff(block.indptr))] = 0
    else:
        rows = np.flatnonzero(own >= 0)
        block[rows, own[rows]] = 0
    return block


def stacked(blocks: Iterable[sparse.csr_array]) -> sparse.csr_array:
    return sparse.vstack(list(blocks), format="csr")


class FactorView(View):
    """Inner products of rows, such as the Pearson correlation of standardised profiles."""

    factors: Floats

    def __init__(self, factors: Floats, shelf: Shelf | None = None) -> None:
        super().__init__(np.asarray(factors.any(axis=1)), shelf, factors)
        self.factors = factors

    def _block(self, these: Indices, those: Indices) -> Floats:
        return self._against(those)(these)

    def _against(self, those: Indices) -> Callable[[Indices], Floats]:
        columns = self.factors[those].T
        # Rounding makes equal profiles tie exactly, whichever way BLAS happens to sum them.
        return lambda these: (self.factors[these] @ columns).round(13)


class GivenView(View):
    """A matrix that the user loaded, made symmetric. An entity whose row is blank lacks the feature."""

    def __init__(self, given: GivenSimilarity, size: int) -> None:
        values = np.asarray(given.values, dtype=float)
        values = np.where(np.isfinite(values), values, values.T)
        values[~np.isfinite(values)] = 0
        self._values = (values + values.T) / 2
        self._place = places(given.members, size)
        present = np.zeros(size, dtype=bool)
        present[given.members] = self._values.any(axis=1)
        super().__init__(present)

    def _block(self, these: Indices, those: Indices) -> Floats:
        return self._values[self._place[these]].take(self._place[those], axis=1)


class PairwiseView(View):
    """A measure that is costly for each pair. No pair of distinct texts is compared twice, and none before it is read."""

    def __init__(self, texts: list[str], shelf: Shelf) -> None:
        self._texts = sorted(set(texts) - {""}, key=lambda text: (len(text), text))
        number = {text: index for index, text in enumerate(self._texts)}
        self._numbers = np.array([number.get(text, -1) for text in texts], dtype=np.int64)
        super().__init__(self._numbers >= 0, shelf, "\n".join(texts))
        self._line = np.full(len(self._texts), -1)
        self._lines = np.zeros((0, len(self._texts)))

    def _compare(self, order: Indices, count: int) -> Floats:
        """The first ``count`` of these texts against all of them. Only the upper triangle need be filled."""
        raise NotImplementedError

    def prepare(self, these: Indices, those: Indices) -> None:
        ends = (np.unique(self._numbers[end][self.present[end]]) for end in (these, those))
        missing = min((end[self._line[end] < 0] for end in ends), key=len)
        if not len(missing):
            return
        known = np.flatnonzero(self._line >= 0)
        order = np.concatenate([missing, np.setdiff1d(np.flatnonzero(self._line < 0), missing)])
        values = self._shelf.fetch(
            type(self).__name__, (self._inputs, order, len(missing)), lambda: self._compare(order, len(missing))
        )
        lines = np.empty((len(missing), len(self._texts)))
        lines[:, order] = values
        lines[:, missing] = np.maximum(values[:, : len(missing)], values[:, : len(missing)].T)
        lines[:, known] = self._lines[np.ix_(self._line[known], missing)].T
        self._line[missing] = len(self._lines) + np.arange(len(missing))
        self._lines = np.concatenate([self._lines, lines])

    def _block(self, these: Indices, those: Indices) -> Floats:
        self.prepare(these, those)
        rows, columns = self._numbers[these], self._numbers[those]
        if (self._line[rows] >= 0).all():
            return self._lines[self._line[rows]].take(columns, axis=1)
        return np.ascontiguousarray(self._lines.take(rows, axis=1)[self._line[columns]].T)
