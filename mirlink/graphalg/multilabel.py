"""ML-KNN: the chance of each link, from how many of an entity's neighbours have it."""

from typing import Any

import numpy as np
from scipy import sparse

from mirlink.graphalg.matrices import Matrix, checked, checked_similarity, largest, row_blocks, stacked, without
from mirlink.graphalg.network import Floats, Indices, incidence
from mirlink.graphalg.parameters import MLKNN_NEIGHBOURS, check

EVERY = slice(None)


def mlknn(labels: Any, known_similarity: Any, new_similarity: Any, neighbours: int = MLKNN_NEIGHBOURS) -> Floats:
    """The posterior chance of each label for each new entity, by multi-label k nearest neighbours.

    ``labels`` is known entities by labels, ``known_similarity`` known by known, and ``new_similarity`` new by known.
    No entity is its own neighbour, and ties go to the lower index. An entity whose similarities are all blank
    (0 or NaN) has no neighbours; a new one then gets the priors.

    >>> import numpy as np
    >>> labels = np.kron(np.eye(2), np.ones((3, 1)))
    >>> mlknn(labels, labels @ labels.T, [[1, 1, 1, 0, 0, 0]], neighbours=2)
    array([[0.8, 0.2]])
    """
    check(neighbours=neighbours)
    links = sparse.csr_array(checked(labels, "labels") > 0, dtype=float)
    size = links.shape[0]
    known = checked_similarity(known_similarity, "known_similarity", size)
    new = checked(new_similarity, "new_similarity", (None, size), blanks=True)
    k = max(min(neighbours, size - 1), 0)
    training = _most_similar(known, k, np.arange(size))
    return Posteriors(links, training, _most_similar(new, k, np.full(new.shape[0], -1)), k).of()


class Posteriors:
    """ML-KNN for all labels at once. ``training`` and ``asking`` mark neighbours among the rows of ``links``."""

    def __init__(self, links: sparse.csr_array, training: Matrix, asking: Matrix, k: int) -> None:
        size, width = links.shape
        votes = (training != 0) @ links
        totals = links.sum(axis=0)

        def tally(counts: sparse.csr_array, entities: Any) -> Floats:
            """For each number of votes and each label, how many of these entities got that many."""
            cells = counts.data.astype(np.int64) * width + counts.indices
            table = np.bincount(cells, minlength=(k + 1) * width).reshape(k + 1, width).astype(float)
            table[0] = entities - table[1:].sum(axis=0)
            return table

        linked = tally(votes.multiply(links).tocsr(), totals)
        unlinked = tally(votes, size) - linked
        self.priors = (1 + totals) / (2 + size)
        pro = self.priors * (1 + linked) / (k + 1 + totals)
        contra = (1 - self.priors) * (1 + unlinked) / (k + 1 + size - totals)
        self._table = pro / (pro + contra)
        self._links = links.astype(np.int32)
        self._asking = sparse.csr_array(asking != 0, dtype=np.int32)
        self.informed = np.diff(self._asking.indptr) > 0
        """Which of those asking have neighbours."""

    def of(self, entities: Indices | slice = EVERY, labels: Indices | slice = EVERY) -> Floats:
        """The posteriors of these entities, among those asking, for these labels."""
        votes = (self._asking[entities] @ self._links[:, labels]).tocoo()
        table = self._table[:, labels]
        posteriors = np.where(self.informed[entities, None], table[0], self.priors[labels])
        posteriors[votes.row, votes.col] = table[votes.data, votes.col]
        return posteriors


def _most_similar(similarity: Matrix, k: int, own: Indices) -> sparse.csr_array:
    """Marks k neighbours in each row that is not blank, even where their similarity is 0 or less."""
    height, width = similarity.shape
    if not (height and k):
        return sparse.csr_array((height, width))
    parts = row_blocks(height, 1 if sparse.issparse(similarity) else width, cells=250_000)
    chosen = stacked(largest(without(similarity[part].copy(), own[part]), k) for part in parts)
    rows, columns = ([ends] for ends in chosen.tocoo().coords)
    short = np.flatnonzero(np.diff(chosen.indptr) < k)
    entries = sparse.csr_array(similarity[short])
    entries.eliminate_zeros()
    for place in np.flatnonzero(np.diff(entries.indptr)):
        row, part = short[place], slice(entries.indptr[place], entries.indptr[place + 1])
        stored = entries.indices[part]
        zeros = np.setdiff1d(np.arange(min(k + len(stored) + 1, width)), stored, assume_unique=True)
        candidates = np.concatenate([stored, zeros])
        ranked = candidates[np.lexsort((candidates, np.pad(-entries.data[part], (0, len(zeros)))))]
        columns.append(ranked[ranked != own[row]][:k])
        rows.append(np.full(k, row))
    return incidence(np.concatenate(rows), np.concatenate(columns), (height, width))
