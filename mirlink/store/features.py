"""Pulls the features of one side."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse

from mirlink.cypher import statement
from mirlink.graphalg.network import Floats, GivenSimilarity, Mask, Shelf, Side, incidence
from mirlink.kinds import LABELS
from mirlink.names.mirna_spelling import products
from mirlink.store import archive
from mirlink.store.database import Database, Row
from mirlink.store.links import Entities, joined

PROPERTIES = {
    "mirna": {"sequence": "sequences", "family": "families", "precursor": "precursor"},
    "lncrna": {"sequence": "sequences", "gene": "genes"},
    "ef": {"smiles": "smiles", "atc": "atc"},
}
"""For each kind, the nodes' properties, and the fields of a Side that they fill."""


def side(
    database: Database, entities: Entities, species: str, linked: Mask, sources: Sequence[Row], shelf: Shelf
) -> Side:
    """All the entities with their features. Of ``sources``, the later ones are preferred."""
    kind = entities.kind
    fields: dict[str, Any] = {
        field: entities.columns[name] for name, field in PROPERTIES[kind].items() if any(entities.columns[name])
    }
    if "precursor" in fields:
        fields["precursor"] = np.array(fields["precursor"])
        fields["produces"] = _produces(database, entities, species)

    tables = {
        source["key"]: entities.places(_read(database, "profiled", source, kind)[0]["nodes"])
        for source in sources
        if f"{kind}_samples" in source
    }
    table = _preferred(tables, linked)
    if table is not None:
        source = next(source for source in sources if source["key"] == table)
        fields["expression"] = _expression(database, entities, source, fields.get("produces"))

    given = {}
    for measure in sorted(
        {name.partition(":")[2] for one in sources for name in one["measures"] if name.startswith(kind)}
    ):
        matrices, rivals = {}, {}
        for source in sources:
            if f"{kind}:{measure}" in source["measures"]:
                matrices[source["key"]] = _matrix(database, entities, source, measure)
                rivals[source["key"]] = matrices[source["key"]].members
            elif measure == "expression" and source["key"] == table:
                rivals[table] = tables[table]
        if (chosen := _preferred(rivals, linked)) in matrices:
            given[measure] = matrices[chosen]
    return Side(kind, entities.columns["id"], entities.columns["name"], **fields, given=given, shelf=shelf)


def _produces(database: Database, entities: Entities, species: str) -> sparse.csr_array:
    """Precursors by mature forms. A precursor whose forms miRBase has not given gets those of its name."""
    (found,) = database.read(statement("pull.produces"), species=species)
    pairs = np.column_stack([entities.places(found["starts"]), entities.places(found["ends"])])
    pairs = pairs[(pairs >= 0).all(axis=1)]
    names, precursors = entities.columns["name"], np.array(entities.columns["precursor"])
    if unknown := {at: names[at] for at in np.setdiff1d(np.flatnonzero(precursors), pairs[:, 0]).tolist()}:
        named = products(unknown, {at: names[at] for at in np.flatnonzero(~precursors).tolist()})
        pairs = np.vstack([pairs, np.array(named, dtype=np.int64).reshape(-1, 2)])
    return incidence(pairs[:, 0], pairs[:, 1], (len(entities), len(entities)))


def _preferred(members: dict[str, Any], linked: Mask) -> str | None:
    """Values from two tables do not compare, so one serves: the last that covers half as much as the fullest."""
    covered = {key: np.count_nonzero(linked[places[places >= 0]]) for key, places in members.items()}
    enough = max(covered.values(), default=0) / 2
    return next((key for key in reversed(covered) if covered[key] >= enough and (members[key] >= 0).any()), None)


def _read(database: Database, name: str, source: Row, kind: str) -> list[Row]:
    return database.read(statement(f"pull.{name}", label=LABELS[kind]), source=source["key"])


def _expression(database: Database, entities: Entities, source: Row, produces: Any) -> Floats:
    pages = _read(database, "expression", source, entities.kind)
    places = entities.places(joined(pages, "nodes"))
    levels = np.full((len(entities), len(source[f"{entities.kind}_samples"])), np.nan)
    levels[places[places >= 0]] = np.array(joined(pages, "profiles"))[places >= 0]
    if produces is not None:
        # A precursor with no profile of its own is as expressed as its mature forms together.
        measured = np.isfinite(levels).any(axis=1)
        filled = np.flatnonzero(~measured & (produces @ measured > 0))
        levels[filled] = produces[filled] @ np.nan_to_num(levels)
    return levels


def _matrix(database: Database, entities: Entities, source: Row, measure: str) -> GivenSimilarity:
    table = archive.read_similarity(database, source, entities.kind, measure)
    (found,) = _read(database, "described", source, entities.kind)
    line = {name: number for number, name in enumerate(table.index)}
    lines = {
        place: line[min(known)]
        for place, names in zip(entities.places(found["nodes"]).tolist(), found["names"], strict=True)
        if place >= 0 and (known := [name for name in names if name in line])
    }
    members = np.array(sorted(lines), dtype=np.int64)
    chosen = [lines[member] for member in members.tolist()]
    return GivenSimilarity(members, table.to_numpy()[np.ix_(chosen, chosen)])
