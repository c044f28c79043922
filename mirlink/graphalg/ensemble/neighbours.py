"""Who resembles whom: by features, by family and by links."""

import re
from collections.abc import Sequence

import numpy as np
from scipy import sparse

from mirlink.graphalg.chemistry import memberships
from mirlink.graphalg.matrices import largest, reciprocal, row_blocks, scaled, stacked
from mirlink.graphalg.network import Indices, Mask, Side, incidence
from mirlink.graphalg.similarity import seeds, views
from mirlink.graphalg.view import without

NEIGHBOURS = 40
PROFILE_NEIGHBOURS = 100
"""Many entities have the very same links, and would leave no room for any that add something."""
PROFILE, SEED_PROFILE = "profile", "profile of seeds"
GROUPS = ("seed", "family", "hairpin", "gene")
"""The measures by which two entities are alike or not, with nothing between."""
MOST_COMPARISONS = 400_000_000
WIDE = 10_000
"""Entities from which a side is searched once, among everyone, rather than for each set of linked ones."""


def by_features(side: Side, linked: Mask) -> dict[str, sparse.csr_array]:
    """For each measure that is not made of the links being predicted, each entity's nearest linked ones."""
    key = ("neighbours", linked.tobytes(), side.other_links is None)
    if side.memo.get("ensemble", (None,))[0] != key:
        side.memo["ensemble"] = key, _search(side, linked)
    return side.memo["ensemble"][1]


def _search(side: Side, linked: Mask) -> dict[str, sparse.csr_array]:
    among = None if len(side) >= WIDE and linked.mean() > 0.5 else np.flatnonzero(linked)
    found = {measure: _mates(labels, linked) for measure, labels in _groups(side).items()}
    found |= {name: view.nearest(NEIGHBOURS, among=among) for name, view in views(side).items() if name not in found}
    if side.kind == "ef" and side.names is not None:
        found["name"] = Cosine(_fragments(side.names), linked).nearest(np.arange(len(side)))
    if side.other_links is not None and side.other_links.nnz:
        found["other links"] = Cosine(side.other_links, linked).nearest(np.arange(len(side)))
    return found


class Cosine:
    """The cosine of the rows of a sparse matrix. Only rows that share a column are ever compared."""

    def __init__(self, links: sparse.csr_array, among: Mask | None = None) -> None:
        self._rows = scaled(links, np.sqrt(reciprocal(links.power(2).sum(axis=1)))).astype(np.float32)
        self._columns = (self._rows if among is None else scaled(self._rows, among * 1.0)).T.tocsr().astype(np.float32)
        # A hub makes all its partners each other's candidates, though it says least about them.
        counts = np.diff(self._columns.indptr).astype(float)
        self.approximate = bool(counts @ counts > MOST_COMPARISONS)
        if self.approximate:
            self._columns = largest(self._columns, int(MOST_COMPARISONS / counts.sum())).astype(np.float32)

    def nearest(self, these: Indices, count: int = NEIGHBOURS) -> sparse.csr_array:
        def best(some: Indices) -> sparse.csr_array:
            block = self._rows[some] @ self._columns
            crowded = block.nnz > 0.1 * np.prod(block.shape)
            return largest(without(block.toarray() if crowded else block, some), count)

        return stacked(best(these[part]) for part in row_blocks(len(these), self._rows.shape[0], cells=10_000_000))


def seed_groups(side: Side) -> sparse.csr_array | None:
    """miRNAs by their seeds, if some share one. Those mostly share their targets, so one stands for them all."""
    if "seed groups" not in side.memo:
        labels = [seed or str(index) for index, seed in enumerate(seeds(side))] if side.kind == "mirna" else []
        side.memo["seed groups"] = (
            memberships([[label] for label in labels]) if len(set(labels)) < len(labels) else None
        )
    return side.memo["seed groups"]


def _fragments(names: Sequence[str]) -> sparse.csr_array:
    """Names by their runs of four letters, the rare ones counting most. It relates mixtures to their parts."""
    words = [re.findall(r"[^\W\d_]{3,}", name.lower()) for name in names]
    runs = memberships([[f" {word} "[at : at + 4] for word in own for at in range(len(word) - 1)] for own in words])
    return scaled(runs, columns=np.log(len(names) * reciprocal(runs.sum(axis=0))))


def _groups(side: Side) -> dict[str, Sequence[str]]:
    groups = {"family": side.families, "gene": side.genes}
    if side.kind == "mirna":
        groups["seed"] = None if "seed" in side.given else seeds(side)
        groups["hairpin"] = [re.sub("-[35]p$", "", name.lower()) for name in side.names or ()]
    return {measure: labels for measure, labels in groups.items() if labels is not None and any(labels)}


def _mates(labels: Sequence[str], linked: Mask) -> sparse.csr_array:
    """The linked entities with the same label, at similarity 1."""
    distinct, groups = np.unique(labels, return_inverse=True)
    labelled = np.flatnonzero(distinct[groups] != "")
    members = incidence(labelled, groups[labelled], (len(labels), len(distinct)))
    mates = without(members @ largest(scaled(members, linked * 1.0).T, NEIGHBOURS), np.arange(len(labels)))
    mates.eliminate_zeros()
    return mates.sorted_indices()
