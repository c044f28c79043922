"""Scores a few entities as a run would, without storing anything."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from mirlink import __version__
from mirlink.graphalg.calibration import Calibration
from mirlink.graphalg.model import Model
from mirlink.graphalg.network import Indices, Network
from mirlink.graphalg.parallel import run as in_parallel
from mirlink.graphalg.ranking import Ranker
from mirlink.kinds import Pair
from mirlink.progress import warn
from mirlink.store import catalog
from mirlink.store.database import Database, Row
from mirlink.store.pull import Pulled, Selection
from mirlink.workflows import runs, selection
from mirlink.workflows.workspace import Workspace


def settings(database: Database, pair: Pair, species: str, method: str) -> Row:
    """The latest fresh run of this method for these kinds, so as to agree with it; else what `predict` would use."""
    held = [run for run in catalog.results(database, "Run") if run["method"] == method and not run["stale"]]
    usual = {"pair": str(pair), "species": species, "only_sources": [], "method": method, "parameters": "{}"}
    return next(iter(runs.latest(held, species, str(pair))), usual | {"id": None, "seed": 0, "top": 10})


@dataclass(frozen=True, eq=False)
class Rerun:
    """A run's method, fitted again. The ensemble's weights come from the cache."""

    run: Row
    choice: selection.Choice
    selection: Selection
    data: Pulled

    @classmethod
    def of(cls, workspace: Workspace, run: Row) -> "Rerun":
        if run.get("version", __version__) != __version__:
            warn(
                f"Run {run['id']} is from mirlink {run['version']}, so its stored scores may differ from these. "
                f"Run `mirlink predict {run['pair']}` again."
            )
        choice = selection.choose(run["method"], json.loads(run["parameters"]))
        with workspace.locked() as database:
            chosen = selection.select(database, run["pair"], run["species"], run["only_sources"])
            return cls(run, choice, chosen, selection.pulled(workspace, chosen, choice.reads_other_links))

    @cached_property
    def model(self) -> Model:
        return self.choice.fit(self.data.network, self.run["seed"])

    @cached_property
    def calibration(self) -> Calibration:
        return self.choice.calibration(self.data.network, self.model, self.run["seed"], self.run["top"])

    def model_for(self, wider: Network) -> Model:
        """For the network with more entities. The ensemble applies what it learnt, so scores keep their scale."""
        if self.choice.name != "ensemble":
            return self.choice.fit(wider, self.run["seed"])
        from mirlink.graphalg import ensemble

        return ensemble.fit(wider, self.run["seed"], **self.choice.parameters, learn_from=self.data.network)

    def candidates(self, axis: int, members: Indices, wider: Network | None = None) -> list[Row]:
        """All new partners of these rows (axis 0) or columns, best first. Members past the end are in ``wider``."""
        data, network = self.data, wider or self.data.network
        known = data.known.copy()
        known.resize(network.shape)
        model = self.model_for(wider) if wider else self.model
        ranker = Ranker(network, model, known, known)
        if axis:
            columns, scores = members, ranker.scores(members)
        else:
            blocks = ranker.blocks()
            columns = np.concatenate(blocks)
            scores = np.hstack([block[members] for block in in_parallel(ranker.scores, blocks, "Scoring")])
        down, across = np.nonzero(~np.isnan(scores))
        ends = (down if axis else members[down]), columns[across]
        values = scores[down, across]
        precision = self.calibration.precision(values, *ends)
        if wider and model.studied:
            # Whoever asks about a newcomer is studying it.
            values = np.minimum(values / model.studied[axis][ends[axis]], 1)
            precision = curve.at(values) if (curve := self.calibration.once_studied.get(axis)) else precision
        table: dict[str, Any] = {"score": values, "precision": precision}
        table["known_through"] = np.array([None] * len(values) if wider else data.known_through(*ends), dtype=object)
        own, other = (network.rows, network.columns)[:: -1 if axis else 1]
        own_keys, other_keys = (data.rows.keys, data.columns.keys)[:: -1 if axis else 1]
        labels = {
            "key": ([*own_keys, *[f"{own.kind}:"] * (len(own) - len(own_keys))], axis),
            "name": (own.names, axis),
            "partner_key": (other_keys, 1 - axis),
            "partner_id": (other.ids, 1 - axis),
            "partner": (other.names, 1 - axis),
            "gene": ([gene or None for gene in other.genes or [""] * len(other)], 1 - axis),
        }
        table |= {name: np.array(texts, dtype=object)[ends[end]] for name, (texts, end) in labels.items()}
        order = np.lexsort((ends[axis], ends[1 - axis], -values))
        return [
            dict(zip(table, row, strict=True))
            for row in zip(*(one[order].tolist() for one in table.values()), strict=True)
        ]


def rescored(workspace: Workspace, run: Row, kind: str, keys: Sequence[str]) -> list[Row]:
    """All new partners of these entities, by this run."""
    rerun = Rerun.of(workspace, run)
    axis = rerun.selection.pair.kinds.index(kind)
    held = (rerun.data.rows, rerun.data.columns)[axis].keys
    return rerun.candidates(axis, np.flatnonzero(np.isin(held, keys)))


def with_newcomer(network: Network, axis: int, **features: Any) -> Network:
    name = ("rows", "columns")[axis]
    return replace(network, **{name: getattr(network, name).plus(**features)})
