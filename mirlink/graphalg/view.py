"""A view is one similarity among the entities of a side. It is read in blocks, so it need not fit in memory."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from scipy import sparse

from mirlink.graphalg.limits import require_memory
from mirlink.graphalg.matrices import by_blocks, dense, largest, reciprocal, spread, without
from mirlink.graphalg.network import Floats, GivenSimilarity, Indices, Mask, NoShelf, Shelf, places

WORTH_SHELVING = 20_000_000
"""Pairs to compare, from which a search for neighbours is kept on the shelf."""
SEARCHES_KEPT = 12
DECIMALS = 13


class View:
    """A similarity. A subclass gives ``_block``, and may give ``_search`` a faster way to the neighbours."""

    factors: Floats | None = None
    """U, where the whole matrix is exactly U Uᵀ."""
    mostly_empty = False
    """Whether each entity is like only a few, so that its nearest stand for its whole row."""
    approximate = False
    """Whether a search for neighbours has had to cut corners."""

    def __init__(self, present: Mask, shelf: Shelf | None = None, inputs: Any = None) -> None:
        self.present = present
        """Who has the feature."""
        self._shelf = NoShelf() if shelf is None else shelf
        self.inputs: Any = (type(self).__name__, inputs)
        """What the similarity is made of, in a form that is quick to hash."""
        self._found: dict[tuple[bytes, bytes], tuple[int, sparse.csr_array]] = {}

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

    def against(self, those: Indices) -> Callable[[Indices], Floats]:
        """``block`` with its columns fixed, which lets a view do some work once for many blocks."""
        return lambda these: self.block(these, those)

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
        key = (seekers.tobytes(), among.tobytes())
        reach, found = self._found.pop(key, (0, None))
        if found is None or reach < k:
            shelf = self._shelf if len(seekers) * len(among) >= WORTH_SHELVING else NoShelf()
            inputs, reach = (self.inputs, k, seekers, among), k
            found, self.approximate = shelf.fetch(
                "nearest", inputs, lambda: (self._search(k, seekers, among), self.approximate)
            )
        self._found = dict([*self._found.copy().items(), (key, (reach, found))][-SEARCHES_KEPT:])
        return spread(found if reach == k else largest(found, k), asking, among, (len(these), len(self)))

    def diagonal(self, members: Indices) -> Floats:
        """Each of these entities' similarity to itself."""
        return self.present[members].astype(float)

    def prepare(self, these: Indices, those: Indices) -> None:
        """Announce that blocks of these against those will be read, so that costly work is done in one go."""

    def _block(self, these: Indices, those: Indices) -> Floats:
        """As ``block``, for entities that all have the feature."""
        raise NotImplementedError

    def _search(self, k: int, these: Indices, among: Indices) -> sparse.csr_array:
        """As ``nearest``, for entities that all have the feature, with a column for each of ``among``."""
        self.prepare(these, among)
        compare, own = self.against(among), places(among, len(self))[these]

        def best(part: slice) -> sparse.csr_array:
            return largest(without(compare(these[part]), own[part]), k)

        return by_blocks(best, len(these), len(among), "Finding neighbours")


class FactorView(View):
    """Inner products of rows, such as the Pearson correlation of standardised profiles."""

    factors: Floats

    def __init__(self, factors: Floats, shelf: Shelf | None = None) -> None:
        super().__init__(np.asarray(factors.any(axis=1)), shelf, factors)
        self.factors = factors

    def _block(self, these: Indices, those: Indices) -> Floats:
        return self.against(those)(these)

    def against(self, those: Indices) -> Callable[[Indices], Floats]:
        columns = np.ascontiguousarray(self.factors[those].T)

        def compare(these: Indices) -> Floats:
            # Rounding makes equal profiles tie exactly, whichever way BLAS happens to sum them.
            products = self.factors[these] @ columns
            return products.round(DECIMALS, out=products)

        return compare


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
        super().__init__(present, inputs=given)

    def diagonal(self, members: Indices) -> Floats:
        return np.maximum(self._values.diagonal()[self._place[members]], 0) * self.present[members]

    def _block(self, these: Indices, those: Indices) -> Floats:
        return self._values[self._place[these]].take(self._place[those], axis=1)


class PairwiseView(View):
    """A measure that is costly for each pair. A text is compared with the others once, when it is first read."""

    def __init__(self, texts: list[str], shelf: Shelf) -> None:
        self._texts = sorted(set(texts) - {""}, key=lambda text: (len(text), text))
        number = {text: index for index, text in enumerate(self._texts)}
        self._numbers = np.array([number.get(text, -1) for text in texts], dtype=np.int64)
        super().__init__(self._numbers >= 0, shelf, "\n".join(texts))
        self._compared: tuple[Indices, Floats] = np.full(len(self._texts), -1), np.zeros((0, len(self._texts)))
        """Each text's line, or -1, and the lines. They are replaced together, so threads can share the view."""

    def _compare(self, order: Indices, count: int) -> Floats:
        """The first ``count`` of these texts against all of them. Only the upper triangle need be filled."""
        raise NotImplementedError

    def prepare(self, these: Indices, those: Indices) -> None:
        self._covering(these, those)

    def _covering(self, these: Indices, those: Indices) -> tuple[Indices, Floats]:
        """What has been compared, once that includes all of these or all of those."""
        line, lines = self._compared
        ends = (np.unique(self._numbers[end][self.present[end]]) for end in (these, those))
        missing = min((end[line[end] < 0] for end in ends), key=len)
        count = len(missing)
        if not count:
            return line, lines
        require_memory(
            32 * count * len(line), f"Comparing {count:,} entities with {len(line):,}", "Load fewer of them."
        )
        known = np.flatnonzero(line >= 0)
        order = np.concatenate([missing, np.setdiff1d(np.flatnonzero(line < 0), missing)])
        values = self._shelf.fetch("pairwise", (self.inputs, order, count), lambda: self._compare(order, count))
        new = np.empty((count, len(line)))
        new[:, order] = values
        new[:, missing] = np.maximum(values[:, :count], values[:, :count].T)
        new[:, known] = lines[np.ix_(line[known], missing)].T
        line = line.copy()
        line[missing] = len(lines) + np.arange(count)
        self._compared = covering = line, np.concatenate([lines, new])
        return covering

    def _block(self, these: Indices, those: Indices) -> Floats:
        line, lines = self._covering(these, those)
        rows, columns = self._numbers[these], self._numbers[those]
        if (line[rows] >= 0).all():
            return lines[line[rows]].take(columns, axis=1)
        return np.ascontiguousarray(lines.take(rows, axis=1)[line[columns]].T)


class MeanView(View):
    """The mean of the views that both entities have. Negative similarities count as 0.

    With a ``shortlist``, a search counts a mostly empty view only for each entity's so many nearest by that view.
    """

    def __init__(self, views: Sequence[View], shortlist: int = 0) -> None:
        super().__init__(np.any([view.present for view in views], axis=0), views[0]._shelf)
        self.inputs = (shortlist, [view.inputs for view in views])
        self._views, self._shortlist = views, shortlist
        self._listed = [view for view in views if shortlist and view.mostly_empty]
        self.approximate = bool(self._listed)
        # Entities that have the same views are of one class.
        held, self._classes = np.unique([view.present for view in views], axis=1, return_inverse=True)
        self._weights = reciprocal(held.T.astype(float) @ held)

    def prepare(self, these: Indices, those: Indices) -> None:
        for view in self._views:
            view.prepare(these, those)

    def _block(self, these: Indices, those: Indices) -> Floats:
        total = sum(np.maximum(view.block(these, those), 0) for view in self._views)
        return total * self._weights[self._classes[these]][:, self._classes[those]]

    def _search(self, k: int, these: Indices, among: Indices) -> sparse.csr_array:
        self.prepare(these, among)
        lists = [view.nearest(max(k, self._shortlist), these, among)[:, among] for view in self._listed]
        others = [view.against(among) for view in self._views if view not in self._listed]
        weights, own = self._weights[:, self._classes[among]], places(among, len(self))[these]

        def best(part: slice) -> sparse.csr_array:
            total = dense(sum((listed[part] for listed in lists), sparse.csr_array((len(own[part]), len(among)))))
            for compare in others:
                block = compare(these[part])
                total += np.maximum(block, 0, out=block)
            total *= weights[self._classes[these[part]]]
            return largest(without(total, own[part]), k)

        return by_blocks(best, len(these), len(among), "Finding neighbours")
