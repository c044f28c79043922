"""Every signal of a pair, made from one set of training links, a block of columns at a time."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np
from scipy import sparse

from mirlink.graphalg.ensemble import kinds
from mirlink.graphalg.ensemble.binding import site_signals
from mirlink.graphalg.ensemble.kinds import Name, Values
from mirlink.graphalg.ensemble.literature import Literature
from mirlink.graphalg.ensemble.neighbours import GROUPS, PROFILE, Cosine, by_features
from mirlink.graphalg.ensemble.ridge import Ridge
from mirlink.graphalg.ensemble.traits import traits
from mirlink.graphalg.matrices import reciprocal, row_blocks
from mirlink.graphalg.network import Floats, Indices, Network, Side
from mirlink.graphalg.sites import has_sites

Neighbours = Mapping[str, sparse.csr_array]
BLOCK_PAIRS = 500_000
PENALTIES = (3, 40)


def neighbours_of(network: Network) -> tuple[Neighbours, Neighbours]:
    """The neighbours of rows and of columns that do not rest on the links, so that inner folds can share them."""
    return by_features(network.rows, network.row_degrees > 0), by_features(network.columns, network.column_degrees > 0)


class Signals:
    """The signals of these rows, which must include all that have a link, against any columns."""

    def __init__(self, network: Network, neighbours: tuple[Neighbours, Neighbours], rows: Indices) -> None:
        self.network, self.rows = network, rows
        self._by_column = network.links.T.tocsr().astype(np.float32)
        self.known = self._by_column[:, rows]
        """The links, columns by rows."""
        self._literature = Literature(network, rows) if network.reports.publications.any() else None
        of_rows, of_columns = self._literature.of_entities() if self._literature else ({}, {})
        self._of_rows, voters = _Axis(network.rows, network.links, neighbours[0], of_rows).signals(rows)
        self._row_voters = {name: weights.T.tocsr() for name, weights in voters.items()}
        self._columns = _Axis(network.columns, self._by_column, neighbours[1], of_columns)
        self._ridges = {penalty: Ridge(network.links, penalty) for penalty in PENALTIES}

    @property
    def approximate(self) -> bool:
        """Whether a signal of the links has been cut to fit the network's size."""
        return any(ridge.approximate for ridge in self._ridges.values())

    def parts(self, columns: Indices) -> list[Indices]:
        """The columns in blocks whose signals fit in memory."""
        return [columns[part] for part in row_blocks(len(columns), len(self.rows), cells=BLOCK_PAIRS)]

    def block(self, columns: Indices) -> Values:
        """Columns by rows, in single precision. No value depends on which other columns are asked for."""
        of_columns, voters = self._columns.signals(columns)
        found = {name: values[None, :] for name, values in self._of_rows.items()}
        found |= {name: values[:, None] for name, values in of_columns.items()}
        links = self._by_column[columns]
        found |= {name: _tally(links @ weights) for name, weights in self._row_voters.items()}
        found |= {name: _tally(weights @ self.known) for name, weights in voters.items()}
        for penalty, ridge in self._ridges.items():
            found[kinds.PATTERNS, f"ridge {penalty}"] = np.arcsinh(30 * ridge.block(self.rows, columns))
        if self._literature:
            found |= self._literature.block(columns)
        if self._third_kind is not None:
            found[kinds.THIRD_KIND, "count"] = _tally(self._third_kind[0][columns] @ self._third_kind[1])
        if self._has_sites:
            sites = site_signals(self.network, self.rows, columns, self.known[columns])
            found |= {(kinds.SITES, name): values for name, values in sites.items()}
        return {name: values.astype(np.float32, copy=False) for name, values in found.items()}

    @cached_property
    def _has_sites(self) -> bool:
        return has_sites(self.network)

    @cached_property
    def _third_kind(self) -> tuple[sparse.csr_array, sparse.csr_array] | None:
        rows, columns = self.network.rows.other_links, self.network.columns.other_links
        if rows is None or columns is None or rows.shape[1] != columns.shape[1]:
            return None
        return columns, rows[self.rows].T.tocsr()


class _Axis:
    """One side of the training links: each entity's own signals, and who votes on its pairs."""

    def __init__(
        self, side: Side, links: sparse.csr_array, neighbours: Neighbours, reported: dict[str, Floats]
    ) -> None:
        self._side, self._neighbours, self._profiles = side, neighbours, Cosine(links)
        self._degrees = np.diff(links.indptr)
        partners = links @ np.bincount(links.indices, minlength=links.shape[1]) * reciprocal(self._degrees)
        counts = {"links": np.log1p(self._degrees), "its partners' links": np.log1p(partners), **reported}
        if side.other_links is not None:
            counts["links of the third kind"] = np.log1p(np.diff(side.other_links.indptr))
        self._own = {(kinds.popularity(side), name): values for name, values in counts.items()}
        self._own |= {(kinds.nature(side), name): values for name, values in traits(side).items()}

    def signals(self, these: Indices) -> tuple[Values, dict[Name, sparse.csr_array]]:
        own = {name: values[these] for name, values in self._own.items()}
        voters = {}
        nearest = {measure: matrix[these] for measure, matrix in self._neighbours.items()}
        for measure, matrix in {**nearest, PROFILE: self._profiles.nearest(these)}.items():
            kind = kinds.PATTERNS if measure == PROFILE else kinds.similar(self._side)
            label = f"{self._side.kind} {measure}"
            matrix.data *= self._degrees[matrix.indices] > 0
            matrix.eliminate_zeros()
            counts = np.diff(matrix.indptr)
            owners = np.repeat(np.arange(len(these)), counts)
            best = np.zeros(len(these))
            np.maximum.at(best, owners, matrix.data)
            relative = matrix.data / best[owners]
            for power in (2,) if measure in GROUPS else (2, 16):
                weights = relative**power
                shares = _reweighted(matrix, weights / np.bincount(owners, weights)[owners])
                voters[kind, f"{label}: share {power}"] = shares
                own[kind, f"{label}: their links {power}"] = np.log1p(shares @ self._degrees)
            if measure in GROUPS:
                own[kind, f"{label}: mates"] = np.log1p(counts)
            else:
                own[kind, f"{label}: nearest"] = best
                # A loaded similarity may be on any scale.
                voters[kind, f"{label}: closeness"] = _reweighted(matrix, np.minimum(matrix.data, 1) ** 4)
        return own, voters


def _reweighted(matrix: sparse.csr_array, weights: Floats) -> sparse.csr_array:
    return sparse.csr_array((weights.astype(np.float32), matrix.indices, matrix.indptr), shape=matrix.shape)


def _tally(votes: sparse.csr_array) -> Floats:
    """On a logarithmic scale, where a linear model can add evidence up."""
    votes.data = np.log1p(20 * votes.data, dtype=np.float32)
    return votes.toarray()
