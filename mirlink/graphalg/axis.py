"""One side of a network, with what the methods derive from it. They treat rows and columns alike."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from mirlink.graphalg import fusion
from mirlink.graphalg.large_fusion import Fused
from mirlink.graphalg.network import Indices, Mask, Network, Side
from mirlink.graphalg.similarity import SHORTLIST, View, profile_view, view_of, views
from mirlink.graphalg.view import MeanView


@dataclass(frozen=True, eq=False)
class Axis:
    side: Side
    links: sparse.csr_array
    """This side's entities by the other side's."""
    structure: str
    form: str = "auto"

    @cached_property
    def degrees(self) -> Indices:
        return np.diff(self.links.indptr)

    @cached_property
    def linked(self) -> Indices:
        return np.flatnonzero(self.degrees)

    @cached_property
    def unlinked(self) -> Indices:
        return np.flatnonzero(self.degrees == 0)

    @cached_property
    def features(self) -> list[View]:
        """The views that are not made of links."""
        return list(views(self.side, self.structure).values())

    @cached_property
    def profile(self) -> View:
        return profile_view(self.links, self.side.shelf)

    @cached_property
    def described(self) -> Mask:
        """Who has a link or a feature."""
        return np.any([view.present for view in (self.profile, *self.features)], axis=0)

    @property
    def large(self) -> bool:
        return fusion.is_large(len(self.linked), self.form)

    def first_of(self, *measures: str) -> View | None:
        """The first of these measures that two linked entities have."""
        found = (view_of(self.side, measure, self.structure) for measure in measures)
        return next((view for view in found if view is not None and view.present[self.linked].sum() > 1), None)

    def leading(self) -> View | None:
        """The one feature that SPM and EPLMI use."""
        return self.first_of("expression", "sequence", "structure", *sorted(self.side.given))

    def fused(self, neighbours: int, steps: int) -> Fused:
        """SNF of every view and the profile, among the linked entities."""
        return fusion.fuse([*self.features, self.profile], self.linked, neighbours, steps, self.form)

    @cached_property
    def mean(self) -> View | None:
        """The mean of the features' similarities."""
        if len(self.features) < 2:
            return next(iter(self.features), None)
        return MeanView(self.features, SHORTLIST if self.large else 0)

    def nearest_linked(self, k: int, these: Indices) -> sparse.csr_array:
        """These by the linked entities: the k most like each, by the mean of its features' similarities."""
        if self.mean is None:
            return sparse.csr_array((len(these), len(self.linked)))
        return self.mean.nearest(k, these, self.linked)[:, self.linked]


def axes(network: Network, structure: str, form: str = "auto") -> tuple[Axis, Axis]:
    return (
        Axis(network.rows, network.links, structure, form),
        Axis(network.columns, network.links.T.tocsr(), structure, form),
    )
