"""Pulls entities and the links among them, as columns."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np

from mirlink.cypher import statement
from mirlink.graphalg.network import Indices, Reports
from mirlink.kinds import LABELS
from mirlink.store.database import Database, Row

_BLANKS = {"atc": "[]", "precursor": "false", "drug": "false"}
_DIRECTIONS = {"up": 1, "down": -1}


@dataclass(frozen=True, eq=False)
class Entities:
    """All entities of one kind and species, in the order of their keys, so that the order of loading does not show."""

    kind: str
    nodes: Indices
    columns: dict[str, list[Any]]

    def __len__(self) -> int:
        return len(self.nodes)

    def places(self, nodes: Any) -> Indices:
        """The position of each of these nodes, or -1 if it is not one of the entities."""
        nodes = np.asarray(nodes, dtype=np.int64)
        place = np.full(max(nodes.max(initial=0), self.nodes.max(initial=0)) + 1, -1)
        place[self.nodes] = np.arange(len(self))
        return place[nodes]


def entities(database: Database, kind: str, species: str, properties: Sequence[str]) -> Entities:
    """The entities with their keys and these properties."""
    features = "".join(f", collect(coalesce(n.{name}, {_BLANKS.get(name, repr(''))})) AS {name}" for name in properties)
    text = statement("pull.entities", label=LABELS[kind], features=features)
    pages = database.read(text, species=None if kind == "ef" else species)
    columns = {name: joined(pages, name) for name in ("node", "key", *properties)}
    order = sorted(range(len(columns["key"])), key=columns["key"].__getitem__)
    columns = {name: [values[place] for place in order] for name, values in columns.items()}
    return Entities(kind, np.array(columns.pop("node"), dtype=np.int64), columns)


def joined(pages: Sequence[Row], name: str) -> list[Any]:
    return list(chain.from_iterable(page[name] for page in pages))


def reports(
    database: Database,
    rows: Entities,
    columns: Entities,
    species: str,
    sources: Sequence[Row],
    all_sources: Sequence[Row],
) -> Reports:
    """What these sources report between the two kinds, in a fixed order."""
    label = LABELS[rows.kind]
    cited, plain = ([source["name"] for source in sources if source["cited"] == wanted] for wanted in (True, False))
    parts = [np.zeros((5, 0), dtype=np.int64)]
    if plain:
        # Reading a property of each edge is most of the cost, so the sources are not checked where all would pass.
        others = [
            one for one in all_sources if one.get("pair") == f"{rows.kind}-{columns.kind}" and one["name"] not in plain
        ]
        text = statement("pull.plain_links", label=label)
        (found,) = database.read(text, species=species, sources=plain if others else None)
        starts = np.repeat(np.array(found["starts"], dtype=np.int64), [len(ends) for ends in found["ends"]])
        ends = np.fromiter(chain.from_iterable(found["ends"]), np.int64, len(starts))
        parts.append(np.vstack([starts, ends, np.zeros((3, len(starts)), dtype=np.int64)]))
    if cited:
        (found,) = database.read(statement("pull.cited_links", label=label), species=species, sources=cited)
        cells = [cell.split(";") for cell in found["pmids"]]
        directions = [_DIRECTIONS.get(direction, 0) for direction in found["directions"]]
        each = np.array([found["starts"], found["ends"], [0] * len(cells), found["years"], directions], dtype=np.int64)
        parts.append(np.repeat(each, [len(cell) for cell in cells], axis=1))
        parts[-1][2] = [int(pmid or 0) for pmid in chain.from_iterable(cells)]
    table = np.hstack(parts)
    table[0], table[1] = rows.places(table[0]), columns.places(table[1])
    table = table[:, (table[0] >= 0) & (table[1] >= 0)]
    pairs = table[0] * len(columns) + table[1]
    return Reports(*table[:, np.lexsort((*table[:1:-1], pairs)) if cited else np.argsort(pairs)])
