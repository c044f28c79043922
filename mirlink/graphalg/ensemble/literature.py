"""The signals in how links were published: in long lists or singly, and beside which others."""

import numpy as np
from scipy import sparse

from mirlink.graphalg.ensemble import kinds
from mirlink.graphalg.ensemble.kinds import Values
from mirlink.graphalg.ensemble.ridge import Ridge
from mirlink.graphalg.network import Floats, Indices, Network, incidence

PENALTY = 20


class Literature:
    """The reports that have a PMID, for these rows."""

    def __init__(self, network: Network, rows: Indices) -> None:
        height, width = network.shape
        reports = network.reports.where(network.reports.publications > 0)
        pmids, papers = np.unique(reports.publications, return_inverse=True)
        self._rows, self._degrees = rows, network.row_degrees
        self._mentions = incidence(reports.rows, papers, (height, len(pmids)))
        self._subjects = incidence(reports.columns, papers, (width, len(pmids)))
        # A list is the rows that one publication found to go one way with one column.
        keys, lists = np.unique((papers * width + reports.columns) * 3 + reports.directions + 1, return_inverse=True)
        members = incidence(reports.rows, lists, (height, len(keys)))
        papers, columns = np.divmod(keys // 3, width)
        self._lists = incidence(columns, np.arange(len(keys)), (width, len(keys)))
        self._ridge = Ridge(members, PENALTY)
        shares = members.sum(axis=0) / self._mentions.sum(axis=0)[papers]
        self._shares = sparse.csr_array((shares, (columns, papers)), shape=self._subjects.shape)

    def of_entities(self) -> tuple[dict[str, Floats], dict[str, Floats]]:
        """For rows and for columns: their publications, counted whole and by the share that each has in them."""
        sizes = self._mentions.sum(axis=0)
        weights = {"publications": np.ones(len(sizes)), "short lists": 3 / np.sqrt(sizes), "single findings": 3 / sizes}
        rows, columns = (
            {name: np.log1p(papers @ weight) for name, weight in weights.items()}
            for papers in (self._mentions, self._subjects)
        )
        return rows, columns

    def record(self) -> Floats:
        """Each row's share of the findings, as the mean of several ways to count them."""
        sizes = self._mentions.sum(axis=0)
        newness = np.exp(2 * np.linspace(0, 1, len(sizes)))  # PMIDs rise with time
        counts = [
            self._degrees,
            *(self._mentions @ weight for weight in (sizes**0, sizes**-0.5, newness * sizes**-1.5)),
        ]
        return np.average([count / count.sum() for count in counts], axis=0, weights=(2, 2, 2, 1))

    def block(self, columns: Indices) -> Values:
        """Columns by rows."""
        lists = self._lists[columns]
        wanted = np.unique(lists.indices)
        completions = lists[:, wanted] @ self._ridge.block(self._rows, wanted)
        beside = (self._shares[columns] @ self._mentions[self._rows].T).toarray()
        return {
            (kinds.PUBLICATIONS, "fits its lists"): np.arcsinh(30 * completions),
            (kinds.PUBLICATIONS, "in its publications"): np.log1p(20 * beside),
        }
