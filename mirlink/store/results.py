"""Writes and deletes results, each whole or not at all, and knows which of them are stale."""

import secrets
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

import numpy as np
import pandas as pd

from mirlink import __version__
from mirlink.cypher import statement
from mirlink.derive import digests
from mirlink.store import bulk, catalog, cleanup, state
from mirlink.store.database import Database, Row, Step


@dataclass(frozen=True)
class Provenance:
    """What a result was made from."""

    reads: Sequence[str]
    """Parts of the data, as ``Graph.inputs`` names them. A ``*`` for the source stands for every source."""
    fingerprint: str
    sources: Sequence[Row]


@dataclass(frozen=True)
class Edges:
    """A result's edges. With no ``starts``, they start at the result's own node."""

    starts: Any
    ends: Any
    columns: pd.DataFrame
    constants: Mapping[str, Any]


def fingerprint(inputs: Mapping[str, int], reads: Collection[str]) -> str:
    """A digest of the parts read. It is a sum, so it does not depend on how the rows were ordered or split."""
    return f"{digests.total(inputs[part] for part in parts_read(inputs, reads)):016x}"


def parts_read(inputs: Mapping[str, int], reads: Collection[str]) -> list[str]:
    return [part for part in inputs if part in reads or "|".join([*part.split("|", 2)[:2], "*"]) in reads]


def write(
    database: Database,
    label: str,
    rows: Sequence[Row],
    provenance: Provenance,
    edges: Edges | None = None,
) -> list[Row]:
    """Store results with this label, for their properties. One with a ``slot`` replaces the earlier one in it."""
    edge_type = catalog.RESULT_EDGES[label]
    common = {
        "created": datetime.now(UTC),
        "version": __version__,
        "edges": edge_type,
        "reads": list(provenance.reads),
        "fingerprint": provenance.fingerprint,
        "source_keys": [source["key"] for source in provenance.sources],
        "sources": [source["name"] for source in provenance.sources],
        "source_hashes": [source["sha256"] for source in provenance.sources],
    }
    stored, steps = [], []
    for row in rows:
        identifier = secrets.choice("abcdef") + secrets.token_hex(4)[1:]
        result = row | common | {"id": identifier, "key": f"result:{identifier}"}
        node = database.write(statement("results.begin"), properties=result)[0]["id"]
        if edges and edge_type:
            starts = np.full(len(edges.ends), node) if edges.starts is None else edges.starts
            bulk.create_edges(database, edge_type, starts, edges.ends, edges.columns, run=identifier, **edges.constants)
        steps.append((statement("results.replace", label=label), {"slot": result.get("slot")}))
        steps.append((statement("results.commit", label=label), {"key": result["key"]}))
        stored.append(result)
    keys = [source["key"] for source in catalog.sources(database)]
    database.commit([*steps, _review(stored, state.digests(database)["inputs"], keys)])
    cleanup.sweep(database)
    return stored


def delete(database: Database, label: str, identifier: str) -> None:
    database.write(statement("results.withdraw", label=label), id=identifier)
    cleanup.sweep(database)


def review(database: Database, inputs: Mapping[str, int], source_keys: Collection[str]) -> Step:
    """The step that marks every result as stale or not, for these inputs and sources."""
    return _review(database.read(statement("results.inputs")), inputs, source_keys)


def _review(results: Sequence[Row], inputs: Mapping[str, int], source_keys: Collection[str]) -> Step:
    def stale(result: Row) -> bool:
        gone = any(key not in source_keys for key in result["source_keys"])
        return gone or fingerprint(inputs, result["reads"]) != result["fingerprint"]

    return statement("results.review"), {"results": [{"key": one["key"], "stale": stale(one)} for one in results]}
