"""Removes what no longer counts: withdrawn sources and results, and entities that no source names."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from mirlink.cypher import statement
from mirlink.kinds import kind_of_key
from mirlink.store import bulk
from mirlink.store.database import Database

if TYPE_CHECKING:
    from mirlink.derive import Graph

_NAMING = ("key", "id", "name", "lowercase", "spellings", "species", "aliases", "gene", "retired")
_FEATURES = (
    "sequence",
    "family",
    "precursor",
    "smiles",
    "atc",
    "identifiers",
    "drug",
    "expression",
    "expression_source",
)
OPTIONAL = (*_FEATURES, "aliases", "gene", "retired")
"""The properties that an entity can lose."""


def sweep(database: Database) -> None:
    """Delete everything that is pending. Under the lock, it belongs to no living command."""
    for pending in database.read(statement("results.pending")):
        if pending["edges"]:
            bulk.delete_marked_edges(database, pending["edges"], "run", pending["id"])
        _repeat(database, "sources.delete_part", source=pending["key"])
        _repeat(database, "sync.delete_retired", properties=list(_NAMING))
        database.write(statement("results.discard"), key=pending["key"])


def retire(database: Database, graph: "Graph", keys: Sequence[str]) -> None:
    """Let these entities go. Runs stay whole: predictions follow an entity that is now known by another name."""
    if not keys:
        return
    runs = [row["id"] for row in database.read(statement("results.inputs"))]
    for node in database.read(statement("sync.leavers"), keys=list(keys)):
        matches = (
            graph.resolver.resolve(kind_of_key(node["key"]), node[name], node["species"]) for name in ("id", "name")
        )
        heirs = [entity.key for match in matches for entity in match.entities if entity.key in graph.nodes]
        if heirs:
            _repeat(database, "sync.move_predictions", old=node["key"], new=heirs[0], runs=runs)
    blank = dict.fromkeys([*_FEATURES, "digest"])
    for start in range(0, len(keys), 1000):
        database.write(statement("sync.retire"), keys=list(keys[start : start + 1000]), blank=blank, runs=runs)
    _repeat(database, "sync.delete_retired", properties=list(_NAMING))


def _repeat(database: Database, name: str, **parameters: Any) -> None:
    """Run a statement that does a limited share of its work, until it reports that there was none."""
    while any(database.write(statement(name), limit=bulk.BATCH, **parameters)[0].values()):
        pass
