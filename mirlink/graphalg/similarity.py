"""The similarities of a side, by name."""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from mirlink.graphalg.alignment import AlignmentView, plain
from mirlink.graphalg.chemistry import JaccardView, RascalView, atc_view, memberships, morgan_view
from mirlink.graphalg.kmers import KmerView
from mirlink.graphalg.matrices import Matrix, by_blocks, dense, largest, reciprocal, without
from mirlink.graphalg.network import Floats, Indices, Shelf, Side, places
from mirlink.graphalg.parameters import STRUCTURE
from mirlink.graphalg.view import FactorView, GivenView, View

__all__ = ["View", "profile_view", "view_of", "views"]

BUILT_IN = ("sequence", "seed", "expression", "structure", "atc")
LARGEST_LOGARITHM = 30
"""Expression values above this are not logarithms."""
SHORTLIST = 40
"""The neighbours by each view that the large forms start from."""
WIDE = 10_000
"""Entities from which the neighbours by profile are sought sparsely."""


def views(side: Side, structure: str = STRUCTURE) -> dict[str, View]:
    """The similarities that are not made of links, and that some entity of the side has."""
    found = {measure: view_of(side, measure, structure) for measure in (*BUILT_IN, *sorted(side.given))}
    return {measure: view for measure, view in found.items() if view is not None}


def view_of(side: Side, measure: str, structure: str = STRUCTURE) -> View | None:
    """One similarity, or None if no entity has the feature. A loaded one takes the place of a built-in one."""
    key = ("view", measure, structure if measure == "structure" else "")
    if key not in side.memo:
        view = _build(side, measure, structure)
        side.memo[key] = view if view is not None and view.present.any() else None
    return side.memo[key]


def _build(side: Side, measure: str, structure: str) -> View | None:
    if measure in side.given:
        return GivenView(side.given[measure], len(side))
    if measure == "sequence" and side.sequences is not None and any(side.sequences):
        return (AlignmentView if side.kind == "mirna" else KmerView)(side.sequences, side.shelf)
    if measure == "seed" and side.kind == "mirna":
        return JaccardView([memberships([[seed] if seed else [] for seed in seeds(side)])])
    if measure == "expression" and side.expression is not None:
        return FactorView(standardised(side.expression), side.shelf)
    if measure == "structure" and side.smiles is not None and any(side.smiles):
        return (RascalView if structure == "rascal" else morgan_view)(side.smiles, side.shelf)
    if measure == "atc" and side.atc is not None:
        return atc_view(side.atc)
    return None


def seeds(side: Side) -> list[str]:
    """Bases 2 to 8 of each mature miRNA; empty for a hairpin, and where one of them is unknown."""
    if side.sequences is None:
        return [""] * len(side)
    hairpins = np.zeros(len(side), dtype=bool) if side.precursor is None else side.precursor
    found = ("" if hairpin else plain(text[1:8]) for text, hairpin in zip(side.sequences, hairpins, strict=True))
    return [seed if len(seed) == 7 and "N" not in seed else "" for seed in found]


def standardised(expression: Floats) -> Floats:
    """Profiles whose inner products are Pearson correlations. Constant and absent ones are zero.

    Counts get log1p first. An unknown value counts as its profile's mean.
    """
    known = np.isfinite(expression)
    values = np.where(known, expression, 0).astype(float)
    if values.min(initial=0) >= 0 and (values.max(initial=0) > LARGEST_LOGARITHM or not (values % 1).any()):
        values = np.log1p(values)
    size = np.linalg.norm(values, axis=1)
    values -= (values.sum(axis=1) * reciprocal(known.sum(axis=1)))[:, None]
    values *= known
    spread = np.linalg.norm(values, axis=1)
    return values * reciprocal(np.where(spread > 1e-12 * size, spread, 0))[:, None]


class ProfileView(View):
    """The Gaussian kernel of the rows of a 0/1 link matrix. An entity with no link has no profile."""

    def __init__(self, links: Matrix, shelf: Shelf | None = None) -> None:
        self._links = sparse.csr_array(links != 0, dtype=np.float32)
        self._degrees = np.diff(self._links.indptr).astype(np.float32)
        super().__init__(self._degrees > 0, shelf, (self._links.indptr, self._links.indices))
        bandwidth = np.count_nonzero(self.present) / max(self._links.nnz, 1)
        self._by_distance = np.exp(-bandwidth * np.arange(2 * int(self._degrees.max(initial=0)) + 1))

    def _block(self, these: Indices, those: Indices) -> Floats:
        return self.against(those)(these)

    def against(self, those: Indices) -> Callable[[Indices], Floats]:
        columns = self._links[those].T.tocsr()
        crowded = columns.nnz > 0.02 * np.prod(columns.shape)
        columns = dense(columns) if crowded else columns

        def compare(these: Indices) -> Floats:
            rows = self._links[these]
            distances = -2 * dense((dense(rows) if crowded else rows) @ columns)
            distances += self._degrees[these, None]
            distances += self._degrees[those]
            values = self._by_distance.take(distances.astype(np.intp))
            values[~self.present[these]] = values[:, ~self.present[those]] = 0
            return values

        return compare

    def _search(self, k: int, these: Indices, among: Indices) -> sparse.csr_array:
        """The nearest share a partner, or else are among those with the fewest links."""
        if len(among) < WIDE:
            return super()._search(k, these, among)
        degrees, own = self._degrees[among], places(among, len(self))[these]
        fewest = np.zeros((1, len(among)), dtype=np.float32)
        fewest[0, np.argsort(degrees, kind="stable")[: k + 1]] = 0.25
        # A quarter of a shared partner makes them everyone's candidates, and is then rounded away.
        columns = sparse.vstack([self._links[among].T, sparse.csr_array(fewest)], format="csr")
        rows = sparse.hstack([self._links[these], np.ones((len(these), 1), dtype=np.float32)], format="csr")

        def best(part: slice) -> sparse.csr_array:
            block = rows[part] @ columns
            distances = np.repeat(self._degrees[these[part]], np.diff(block.indptr))
            distances += degrees.take(block.indices) - 2 * np.floor(block.data)
            block.data = self._by_distance.take(distances.astype(np.intp))
            return largest(without(block, own[part]), k)

        return by_blocks(best, len(these), len(among), "Comparing link profiles", cells=10_000_000)


def profile_view(links: Matrix, shelf: Shelf | None = None) -> View:
    """The similarity of the rows of a link matrix. It is made of links: build it from each fold's training links."""
    return ProfileView(links, shelf)
