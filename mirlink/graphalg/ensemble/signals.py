"""Every signal of a pair, made from one set of training links, a block of columns at a time."""

import numpy as np
from scipy import sparse

from mirlink.graphalg.ensemble import kinds
from mirlink.graphalg.ensemble.axis import CLOSENESS, CLOSEST, SHARPEST, Axis, Neighbours
from mirlink.graphalg.ensemble.binding import site_signals
from mirlink.graphalg.ensemble.kinds import Name, Values
from mirlink.graphalg.ensemble.literature import Literature
from mirlink.graphalg.ensemble.neighbours import by_features
from mirlink.graphalg.ensemble.ridge import Ridge
from mirlink.graphalg.ensemble.traits import traits
from mirlink.graphalg.matrices import reciprocal, row_blocks, scaled
from mirlink.graphalg.network import Floats, Indices, Network
from mirlink.graphalg.sites import has_sites

BLOCK_PAIRS = 500_000
PENALTIES = (3, 40)
RECORD, ABUNDANCE, PULL = "record", "abundance", "pull"
TWINS = 30
"""In the pull on a column with no link, one with the same features counts as this many ordinary ones."""
TASTES = ("accession", "mean expression", "G and C", "links")
"""The traits of rows for which a column may show a taste."""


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
        row_axis = Axis(network.rows, network.links, neighbours[0], of_rows, network.columns)
        self._columns = Axis(network.columns, self._by_column, neighbours[1], of_columns, network.rows)
        self._of_rows, voters = row_axis.signals(rows)
        self._row_voters = {name: weights.T.tocsr() for name, weights in voters.items()}
        self._ridges = {penalty: Ridge(network.links, penalty) for penalty in PENALTIES}
        self._has_sites = has_sites(network)

        # A row's record is its share of what has been reported. A pull is how far similar columns raise that share.
        record = self._literature.record() if self._literature else network.row_degrees / network.links.nnz
        record = record[rows] + 0.3 / network.links.nnz
        self._of_rows[kinds.popularity(network.rows), RECORD] = np.log(record * np.count_nonzero(network.row_degrees))
        roots = np.sqrt(network.column_degrees)
        self._pulls = scaled(self.known, TWINS * reciprocal(roots) / roots.sum(), 1 / record).astype(np.float32)

        own = traits(network.rows) | {"links": np.log1p(network.row_degrees)}
        self._tastes = {name: _standard(own[name], network.row_degrees)[rows] for name in TASTES if name in own}
        if "mean expression" in own:
            levels = (_standard(own[name], network.row_degrees > 0) for name in ("mean expression", "breadth"))
            self._of_rows[kinds.nature(network.rows), ABUNDANCE] = np.mean(list(levels), axis=0)[rows]

        cosines = [*row_axis.profiles.values(), *self._columns.profiles.values()]
        self.approximate = self._ridges[PENALTIES[0]].approximate or any(one.approximate for one in cosines)
        """Whether a signal of the links has been cut to fit the network's size."""

    def parts(self, columns: Indices) -> list[Indices]:
        """The columns in blocks whose signals fit in memory."""
        return [columns[part] for part in row_blocks(len(columns), len(self.rows), cells=BLOCK_PAIRS)]

    def block(self, columns: Indices) -> Values:
        """Columns by rows, in single precision. No value depends on which other columns are asked for."""
        of_columns, voters = self._columns.signals(columns)
        links, known = self._by_column[columns], self.known[columns]
        found = {name: values[None, :] for name, values in self._of_rows.items()}
        found |= {name: values[:, None] for name, values in of_columns.items()}
        found |= {name: _tally(name, links @ weights) for name, weights in self._row_voters.items()}
        found |= {name: _tally(name, weights @ self.known) for name, weights in voters.items()}
        for (kind, label), weights in voters.items():
            if label.endswith(CLOSENESS) and kind != kinds.PATTERNS:
                fading = scaled(weights.sqrt(), 1 / (1 + np.diff(links.indptr))).astype(np.float32)
                found[kind, label.removesuffix(CLOSENESS) + PULL] = (fading @ self._pulls).log1p().toarray()
        for penalty, ridge in self._ridges.items():
            found[kinds.PATTERNS, f"ridge {penalty}"] = np.arcsinh(30 * ridge.block(self.rows, columns))
        found |= self._suits(known)
        if self._literature:
            found |= self._literature.block(columns)
        if self._has_sites:
            sites = site_signals(self.network, self.rows, columns, known)
            found |= {(kinds.SITES, name): values for name, values in sites.items()}
        return {name: np.ascontiguousarray(values, dtype=np.float32) for name, values in found.items()}

    def _suits(self, known: sparse.csr_array) -> Values:
        """How a row's traits suit those of the column's known partners, which show what its assays could see."""
        found, count = {}, np.diff(known.indptr).astype(np.float32)[:, None] + 2
        for name, values in self._tastes.items():
            mean = (known @ values)[:, None] / count
            variance = ((known @ values**2)[:, None] + 2) / count - mean**2
            found[kinds.PATTERNS, f"{name}: taste"] = mean
            found[kinds.PATTERNS, f"{name}: leaning"] = mean * values
            found[kinds.PATTERNS, f"{name}: distance"] = np.log(1 + (values - mean) ** 2 / variance)
        return found


def _standard(values: Floats, weights: np.ndarray) -> Floats:
    centred = values - np.average(values, weights=weights)
    spread = np.sqrt(np.average(centred**2, weights=weights))
    return (centred / spread if spread > 1e-6 else 0 * centred).astype(np.float32)


def _tally(name: Name, votes: sparse.csr_array) -> Floats:
    """On a scale where a linear model can add evidence up."""
    data = votes.data.astype(np.float32)
    votes.data = data ** (1 / SHARPEST) if name[1].endswith(CLOSEST) else np.log1p(20 * data)
    return votes.toarray()
