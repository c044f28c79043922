"""A linear autoencoder of the links, in closed form (the EASE model of recommender systems)."""

import numpy as np
from scipy import sparse

from mirlink.graphalg.network import Floats, Indices, places

MOST_MEMBERS = 3000
"""The smaller side is cut to this many, those with the most links, since its Gram matrix is inverted."""


class Ridge:
    """Predicts each entity's links from all the others', on whichever side has fewer linked entities."""

    def __init__(self, links: sparse.csr_array, penalty: float) -> None:
        self._flipped = np.count_nonzero(np.diff(links.indptr)) > np.count_nonzero(np.bincount(links.indices))
        links = links.T.tocsr() if self._flipped else links
        degrees = np.diff(links.indptr)
        self.approximate = np.count_nonzero(degrees) > MOST_MEMBERS
        members = np.sort(np.argsort(-degrees, kind="stable")[: min(np.count_nonzero(degrees), MOST_MEMBERS)])
        self._places = places(members, len(degrees))
        self._profiles = links[members].T.tocsr().astype(np.float32)
        inverse = np.linalg.inv((self._profiles.T @ self._profiles).toarray() + penalty * np.eye(len(members)))
        # The last column, of zeros, is for those that are no member.
        self._weights = np.pad(np.eye(len(members)) - inverse / inverse.diagonal(), [(0, 0), (0, 1)]).astype(np.float32)

    def block(self, rows: Indices, columns: Indices) -> Floats:
        """Columns by rows. No pair's own link enters its value."""
        few, many = (columns, rows) if self._flipped else (rows, columns)
        profiles, wanted = self._profiles[many], self._places[few]
        if 2 * len(wanted) < len(self._weights):
            values = profiles @ self._weights.take(wanted, axis=1)
        else:
            values = (profiles @ self._weights).take(wanted, axis=1)
        return values.T if self._flipped else values
