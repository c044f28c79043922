"""The sequence similarity of lncRNAs: the cosine of their sets of 12-mers."""

import hashlib
import re
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from scipy import sparse

from mirlink.graphalg.matrices import by_blocks, largest, reciprocal, row_blocks, scaled, without
from mirlink.graphalg.network import Floats, Indices, Shelf, places
from mirlink.graphalg.view import View

LENGTH = 12
SEARCH_BUDGET = 1_200_000_000
"""Shared 12-mers that one search may count. Past that, the commonest repeats propose only some of their carriers."""
CANDIDATES = 3
"""Candidates for each neighbour wanted, when repeats are cut."""

_CODES = np.full(256, 4, dtype=np.uint8)
_CODES[list(b"ACGUTacgut")] = [0, 1, 2, 3, 3] * 2


def kmer_sets(sequences: Sequence[str]) -> sparse.csr_array:
    """Sequences by the 12-mers that any of them has, as 0/1. A 12-mer with an unknown base is left out."""
    lengths = np.array([len(sequence) + 1 for sequence in sequences])
    pieces = [
        _distinct_kmers(sequences[part], lengths[part])
        for part in row_blocks(len(sequences), int(lengths.mean()), "Reading 12-mers", cells=1_000_000)
    ]
    starts = np.concatenate([[0], *(counts for _, counts in pieces)]).cumsum()
    kmers = np.concatenate([codes for codes, _ in pieces])
    del pieces
    seen = np.zeros(4**LENGTH, dtype=bool)
    seen[kmers] = True
    number = np.cumsum(seen, dtype=np.int32) - 1
    for part in row_blocks(len(kmers), 1):
        kmers[part] = number[kmers[part]]
    # The entries' type must hold any count of shared 12-mers.
    ones = np.ones(len(kmers), dtype=np.min_scalar_type(int(np.diff(starts).max())))
    starts = starts.astype(sparse.get_index_dtype(maxval=len(kmers)))
    return sparse.csr_array((ones, kmers, starts), shape=(len(sequences), int(number[-1]) + 1))


def _distinct_kmers(sequences: Sequence[str], lengths: Indices) -> tuple[Indices, Indices]:
    bases = _CODES[np.frombuffer(("N".join(sequences) + "N" * LENGTH).encode("ascii", "replace"), dtype=np.uint8)]
    count = len(bases) - LENGTH + 1
    codes, spoilt = np.zeros(count, dtype=np.int32), np.zeros(count, dtype=np.uint8)
    for offset in range(LENGTH):
        codes <<= 2
        codes |= bases[offset : offset + count]
        spoilt |= bases[offset : offset + count]
    owners = np.repeat(np.arange(len(sequences)) << 2 * LENGTH, lengths)
    keys = np.sort((owners | codes)[spoilt < 4])
    keys = keys[np.diff(keys, prepend=-1) != 0]
    return (keys % 4**LENGTH).astype(np.int32), np.bincount(keys >> 2 * LENGTH, minlength=len(sequences))


class KmerView(View):
    """Finds shared exons without an alignment."""

    mostly_empty = True

    def __init__(self, sequences: Sequence[str], shelf: Shelf) -> None:
        has_kmer = re.compile(f"[ACGUTacgut]{{{LENGTH}}}").search
        digest = hashlib.sha256("\n".join(sequences).encode()).hexdigest()
        super().__init__(np.array([bool(has_kmer(text)) for text in sequences], dtype=bool), shelf, digest)
        self._sequences = sequences

    @cached_property
    def _sets(self) -> sparse.csr_array:
        return kmer_sets(self._sequences)

    @cached_property
    def _sizes(self) -> Floats:
        return np.diff(self._sets.indptr).astype(float)

    def _rows(self, members: Indices) -> sparse.csr_array:
        return self._sets if np.array_equal(members, np.arange(len(self))) else self._sets[members]

    def _block(self, these: Indices, those: Indices) -> Floats:
        if len(these) < len(those):
            return np.ascontiguousarray(self._block(those, these).T)
        shared = (self._rows(these) @ self._rows(those).T).toarray()
        return shared / np.sqrt(np.outer(self._sizes[these], self._sizes[those]))

    def _search(self, k: int, these: Indices, among: Indices) -> sparse.csr_array:
        carriers = self._rows(among).T.tocsr()
        dropped, repeats = self._cut_repeats(carriers, len(these), among)
        own, sizes = places(among, len(self))[these], self._sizes[among]

        def best(part: slice) -> sparse.csr_array:
            sets = self._sets[these[part]]
            shared = without(sets @ carriers, own[part])
            shortlist = largest(_squared_cosines(shared, sizes), k * CANDIDATES if len(repeats) else k)
            if len(repeats):
                rows, columns = shortlist.tocoo().coords
                counts = np.sqrt(shortlist.data * sizes[columns]).round()
                counts += sets[:, repeats][rows].multiply(dropped[columns]).sum(axis=1)
                shortlist.data = counts**2 / sizes[columns]
                shortlist = largest(shortlist, k)
            return scaled(shortlist, reciprocal(self._sizes[these[part]])).sqrt()

        return by_blocks(best, len(these), len(among), "Comparing transcripts", cells=20_000_000)

    def _cut_repeats(
        self, carriers: sparse.csr_array, seekers: int, among: Indices
    ) -> tuple[sparse.csr_array, Indices]:
        """Keep, in place, only the shortest carriers of the commonest 12-mers, whose cosines gain most from them.

        Returns what was dropped (carriers by repeats), and those repeats.
        """
        counts = np.diff(carriers.indptr)
        frequencies = np.bincount(counts) * np.arange(counts.max() + 1) * (seekers / len(among))
        # Allowing one carrier more costs one more count for each seeker of each 12-mer that has so many.
        cost = np.cumsum(np.cumsum(frequencies[::-1])[::-1][1:])
        most = max(int(np.searchsorted(cost, SEARCH_BUDGET, side="right")), 32)
        repeats = np.flatnonzero(counts > most)
        if not len(repeats):
            return sparse.csr_array((len(among), 0)), repeats
        self.approximate = True
        dropped, sizes = carriers[repeats], self._sizes[among]
        for row, kmer in enumerate(repeats):
            part = slice(carriers.indptr[kmer], carriers.indptr[kmer + 1])
            kept = np.argsort(sizes[carriers.indices[part]], kind="stable")[:most]
            carriers.data[part] = 0
            carriers.data[part.start + kept] = 1
            dropped.data[dropped.indptr[row] + kept] = 0
        carriers.eliminate_zeros()
        dropped.eliminate_zeros()
        return dropped.T.tocsr(), repeats


def _squared_cosines(shared: sparse.csr_array, sizes: Floats) -> sparse.csr_array:
    """Up to each row's own size. One division of whole numbers keeps equal cosines exactly equal."""
    values = np.square(shared.data, dtype=float)
    values /= sizes.take(shared.indices)
    return sparse.csr_array((values, shared.indices, shared.indptr), shape=shared.shape)
