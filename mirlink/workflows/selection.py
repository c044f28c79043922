"""From what the user asked for to the data and the method to work with."""

import json
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from mirlink import methods
from mirlink.errors import MirlinkError
from mirlink.graphalg.calibration import Calibration, calibrate
from mirlink.graphalg.matrices import dense
from mirlink.graphalg.model import Model
from mirlink.graphalg.network import Network
from mirlink.kinds import Pair
from mirlink.names.species import HUMAN, Species
from mirlink.progress import warn
from mirlink.store import catalog, pull
from mirlink.store.database import Database, Row
from mirlink.workflows import sources as source_names
from mirlink.workflows.shelf import DiskShelf
from mirlink.workflows.workspace import Workspace

ScoringFunction = Callable[[Network], Any]
"""A user's own method: from a network to a score for each pair, as an array, a sparse matrix or a frame."""

_NAMING_SCHEMES = {"NONCODE": r"NON[A-Z]{3}[TG]\d", "Ensembl": r"ENS[A-Z]*[TG]\d", "LNCipedia": r".+:\d+$"}


@dataclass(frozen=True)
class Choice:
    """A method with its parameters."""

    name: str
    parameters: Mapping[str, Any]
    fit: Callable[[Network, int], Model]
    built_in: bool = True

    @property
    def reads_other_links(self) -> bool:
        return self.name == "ensemble" or not self.built_in

    @property
    def properties(self) -> Row:
        return {"method": self.name, "parameters": json.dumps(self.parameters, sort_keys=True, default=str)}

    def calibration(self, network: Network, model: Model, seed: int, top: int) -> Calibration:
        """From the shelf, if a built-in method has been judged on this network before."""
        compute = partial(calibrate, network, self.fit, model, seed, top)
        if not self.built_in:
            return compute()
        return network.rows.shelf.fetch("calibration", [network.contents, self.properties, seed, top], compute)


def choose(method: str | ScoringFunction, parameters: Mapping[str, Any]) -> Choice:
    if isinstance(method, str):
        name = method.strip().lower()
        return Choice(name, methods.settle(name, parameters), methods.fitter(name, parameters))
    name = getattr(method, "__name__", type(method).__name__).strip("<>")
    name = f"own-{name}" if name in methods.METHODS else name
    return Choice(name, parameters, partial(_fit_own, method, parameters), built_in=False)


def _fit_own(function: ScoringFunction, parameters: Mapping[str, Any], network: Network, seed: int) -> Model:
    scores = function(network, **parameters)
    if isinstance(scores, pd.DataFrame) and not isinstance(scores.index, pd.RangeIndex):
        scores = scores.reindex(index=network.rows.ids, columns=network.columns.ids)
    matrix = sparse.csc_array(scores) if sparse.issparse(scores) else np.asarray(scores, dtype=float)
    if matrix.shape != network.shape:
        raise MirlinkError(f"Your function gave scores of shape {matrix.shape}; the network's is {network.shape}.")
    return Model(lambda columns: dense(matrix[:, columns]))


def scope(database: Database, species: str, sources: str | Sequence[str]) -> pull.Scope:
    held = catalog.sources(database)
    named = [source_names.find(held, name) for name in ([sources] if isinstance(sources, str) else sources)]
    return pull.Scope(Species().checked(species or HUMAN), [one for one in held if one in named], held)


def select(database: Database, pair: str, species: str, sources: str | Sequence[str]) -> pull.Selection:
    return pull.Selection(**vars(scope(database, species, sources)), pair=Pair.parse(pair))


def properties_of(selection: pull.Selection, seed: int) -> Row:
    """What every result records of the question."""
    names = [source["name"] for source in selection.sources]
    return {"pair": str(selection.pair), "species": selection.species, "only_sources": names, "seed": seed}


def check_seed(seed: int) -> None:
    if not 0 <= seed < 2**32:
        raise MirlinkError(f"The seed must be a whole number from 0 to {2**32 - 1:,}, not {seed}.")


def pulled(
    workspace: Workspace, selection: pull.Selection, other_links: bool = False, include: Collection[str] = ()
) -> pull.Pulled:
    with workspace.locked() as database:
        data = pull.network(database, selection, DiskShelf(workspace.folder), other_links, include)
    for side in (data.network.rows, data.network.columns):
        if side.kind == "lncrna" and sum("pair" in source for source in data.provenance.sources) > 1:
            schemes = [name for name, form in _NAMING_SCHEMES.items() if any(map(re.compile(form).match, side.ids))]
            if len(schemes) > 1:
                warn(
                    f"These lncRNAs are named in different ways ({', '.join(schemes)}), so one transcript may count "
                    "as two. Keep to one set with --source, or join the names with `mirlink load aliases`."
                )
    return data
