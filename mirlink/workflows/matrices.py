"""The graph as arrays, for users' own methods."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from mirlink.graphalg.network import Network, incidence, places
from mirlink.store import pull
from mirlink.workflows import selection
from mirlink.workflows.workspace import Workspace


class LabelledMatrix(NamedTuple):
    """A 0/1 link matrix with the ids of its rows and columns."""

    links: sparse.csr_array
    rows: pd.Index
    columns: pd.Index

    def to_frame(self) -> pd.DataFrame:
        return pd.DataFrame(self.links.toarray(), index=self.rows, columns=self.columns)


def matrix(
    workspace: Workspace, pair: str, species: str = "human", sources: str | Sequence[str] = ()
) -> LabelledMatrix:
    """The known links among the entities that have one."""
    with workspace.locked() as database:
        everyone, reports = pull.reported(database, selection.select(database, pair, species, sources), False)
    ends, labels = [], []
    for entities, members in zip(everyone, (reports.rows, reports.columns), strict=True):
        linked = np.flatnonzero(np.bincount(members))
        ends.append(places(linked, len(entities))[members])
        labels.append(pd.Index(entities.columns["id"], name=entities.kind)[linked])
    return LabelledMatrix(incidence(ends[0], ends[1], (len(labels[0]), len(labels[1]))), labels[0], labels[1])


def data(workspace: Workspace, pair: str, species: str = "human", sources: str | Sequence[str] = ()) -> Network:
    """All that a method is given: the links, their evidence, and both sides' features."""
    with workspace.locked() as database:
        return selection.pulled(workspace, selection.select(database, pair, species, sources), other_links=True).network
