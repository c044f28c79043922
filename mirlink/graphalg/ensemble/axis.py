"""One side of the training links: each entity's own signals, and who votes on its pairs."""

from collections.abc import Mapping

import numpy as np
from scipy import sparse

from mirlink.graphalg.ensemble import kinds
from mirlink.graphalg.ensemble.kinds import Name, Values
from mirlink.graphalg.ensemble.neighbours import GROUPS, PROFILE, PROFILE_NEIGHBOURS, SEED_PROFILE, Cosine, seed_groups
from mirlink.graphalg.ensemble.traits import traits
from mirlink.graphalg.matrices import reciprocal
from mirlink.graphalg.network import Floats, Indices, Side

Neighbours = Mapping[str, sparse.csr_array]
CLOSENESS, CLOSEST = "closeness", "closest"
SHARPEST = 12
"""A sum of similarities to this power is about its largest term."""


class Axis:
    """``links`` has a row for each of the side's entities, and ``reported`` holds further measures of popularity."""

    def __init__(
        self, side: Side, links: sparse.csr_array, neighbours: Neighbours, reported: dict[str, Floats], partners: Side
    ) -> None:
        self._side, self._neighbours = side, neighbours
        self.profiles = {PROFILE: Cosine(links)}
        if (groups := seed_groups(partners)) is not None:
            self.profiles[SEED_PROFILE] = Cosine((links @ groups).sign())
        self._degrees = np.diff(links.indptr)
        reach = links @ np.bincount(links.indices, minlength=links.shape[1]) * reciprocal(self._degrees)
        counts = {"links": np.log1p(self._degrees), "its partners' links": np.log1p(reach), **reported}
        if side.other_links is not None:
            counts["links of the third kind"] = np.log1p(np.diff(side.other_links.indptr))
        self._own = {(kinds.popularity(side), name): values for name, values in counts.items()}
        self._own |= {(kinds.nature(side), name): values for name, values in traits(side).items()}

    def signals(self, these: Indices) -> tuple[Values, dict[Name, sparse.csr_array]]:
        """These entities' own signals, and for each way of voting, the weight of each of their neighbours."""
        own = {name: values[these] for name, values in self._own.items()}
        voters = {}
        nearest = {measure: matrix[these] for measure, matrix in self._neighbours.items()}
        nearest |= {measure: cosine.nearest(these, PROFILE_NEIGHBOURS) for measure, cosine in self.profiles.items()}
        for measure, matrix in nearest.items():
            kind = kinds.PATTERNS if measure in self.profiles else kinds.similar(self._side)
            numbers, weights = self._ballot(measure, matrix)
            own |= {(kind, f"{self._side.kind} {measure}: {name}"): values for name, values in numbers.items()}
            for name, values in weights.items():
                parts = values.astype(np.float32), matrix.indices, matrix.indptr
                voters[kind, f"{self._side.kind} {measure}: {name}"] = sparse.csr_array(parts, shape=matrix.shape)
        return own, voters

    def _ballot(self, measure: str, matrix: sparse.csr_array) -> tuple[dict[str, Floats], dict[str, Floats]]:
        """Drops, in place, the neighbours that have no link. The weights are for those that stay."""
        matrix.data *= self._degrees[matrix.indices] > 0
        matrix.eliminate_zeros()
        count = matrix.shape[0]
        owners = np.repeat(np.arange(count), np.diff(matrix.indptr))
        best = np.zeros(count)
        np.maximum.at(best, owners, matrix.data)
        numbers, weights = {}, {}
        for power in (2,) if measure in GROUPS else (2, 16):
            says = (matrix.data / best[owners]) ** power
            crowd = np.bincount(owners, says, count)
            shares = weights[f"share {power}"] = says / crowd[owners]
            numbers[f"their links {power}"] = np.log1p(
                np.bincount(owners, shares * self._degrees[matrix.indices], count)
            )
        numbers["crowd"] = np.log1p(crowd)
        if measure not in GROUPS:
            numbers["nearest"] = best
            # A loaded similarity may be on any scale.
            bounded = np.minimum(matrix.data, 1)
            weights[CLOSENESS] = bounded**4
            if measure in self.profiles:
                weights[CLOSEST] = bounded**SHARPEST
        return numbers, weights
