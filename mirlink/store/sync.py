"""Changes the set of sources, and makes the graph match.

New sources are pending, and old ones stay, until one small commit. If the command dies before that, the next one
derives the graph of the old sources and syncs to it; if after, of the new ones. Only what differs is written.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from datetime import UTC, datetime
from functools import partial

import numpy as np
import pandas as pd

from mirlink.cypher import statement
from mirlink.derive import Graph, derive, digests
from mirlink.derive.reading import Reading
from mirlink.kinds import LABELS, kind_of_key
from mirlink.store import archive, bulk, catalog, cleanup, results, state, summaries
from mirlink.store.database import Database, Row

Writer = Callable[[Mapping[str, int]], None]


def change(database: Database, graph: Graph, keys: Sequence[str]) -> None:
    """Make the graph's sources the stored ones. ``keys`` identify them; those that are not stored yet are added."""
    held = {source["key"]: source["position"] for source in catalog.sources(database)}
    database.commit([state.update(syncing=True)])
    position = max(held.values(), default=0)
    for key, reading in zip(keys, graph.readings, strict=True):
        if key not in held:
            position += 1
            source = archive.describe(reading.records, key) | {"position": position, "loaded": datetime.now(UTC)}
            database.write(statement("sources.begin"), source=source)
            archive.write(database, reading.records, key)
    _sync(database, graph, keys)


def restore(database: Database) -> None:
    """Make the graph that of the committed sources again."""
    sources = catalog.sources(database)
    _sync(database, derive([archive.read(database, source) for source in sources]), [one["key"] for one in sources])


def _sync(database: Database, graph: Graph, keys: Sequence[str]) -> None:
    written = state.digests(database)["written"]
    wanted = _edge_groups(database, graph, keys)
    changed = [name for name, (digest, _) in wanted.items() if written.get(name) != digest]
    outdated = [name for name in written if name in changed or name not in wanted]
    # From here on, these groups may be there in part.
    database.commit([state.update(written=written | dict.fromkeys([*changed, *outdated]))])
    for name in outdated:
        edge_type, _, source = name.partition("|")
        if source:
            bulk.delete_marked_edges(database, edge_type, "source", source)
    ids, leavers = _sync_nodes(database, graph)
    for name in changed:
        wanted[name][1](ids)

    accounts = [_account(key, reading) for key, reading in zip(keys, graph.readings, strict=True)]
    database.commit(
        [
            (statement("sources.withdraw"), {"keys": list(keys)}),
            (statement("sources.commit"), {"sources": accounts}),
            state.update(written={name: digest for name, (digest, _) in wanted.items()}, inputs=graph.inputs),
            results.review(database, graph.inputs, keys),
        ]
    )
    cleanup.retire(database, graph, leavers)
    cleanup.sweep(database)
    database.commit([state.update(syncing=False)])


def _account(key: str, reading: Reading) -> Row:
    return {
        "key": key,
        "links": reading.pair_count,
        "entities": len(reading.species),
        "set_aside": len(reading.rejects),
    }


def _sync_nodes(database: Database, graph: Graph) -> tuple[dict[str, int], list[str]]:
    """The id of every node by key, and the keys of the entities that no source names any more."""
    (held,) = database.read(statement("sync.nodes"))
    ids = dict(zip(held["keys"], held["ids"], strict=True))
    stored = dict(zip(held["keys"], held["digests"], strict=True))
    new, changed = defaultdict(list), []
    for key, node in graph.nodes.items():
        digest = digests.of_value(node)
        if stored.get(key) != digest:
            row = _listed(node) | {"digest": digest}
            if key in stored:
                changed.append(dict.fromkeys(cleanup.OPTIONAL) | row)
            else:
                new[LABELS[kind_of_key(key)] + ":Drug" * ("drug" in node)].append(row)
    for labels, rows in new.items():
        ids.update(zip((row["key"] for row in rows), bulk.create_nodes(database, labels, rows), strict=True))
    bulk.in_batches(database, statement("sync.update_nodes"), "rows", changed, "Updating nodes")
    return ids, [key for key in stored if key not in graph.nodes and kind_of_key(key) in LABELS]


def _listed(properties: Row) -> Row:
    return properties | {"expression": properties["expression"].tolist()} if "expression" in properties else properties


def _edge_groups(database: Database, graph: Graph, keys: Sequence[str]) -> dict[str, tuple[int, Writer]]:
    """Each group of derived edges, named TYPE or TYPE|SOURCE: its digest, and what writes it."""
    groups: dict[str, tuple[int, Writer]] = {}
    for key, reading in zip(keys, graph.readings, strict=True):
        name = reading.records.name
        if len(reading.reported):
            groups[f"REPORTED|{name}"] = digests.of_rows(reading.reported), partial(_write_reported, database, reading)
        if reading.describes:
            digest = digests.of_value([key, reading.describes])
            groups[f"DESCRIBES|{name}"] = digest, partial(_write_describes, database, key, reading)
    links = digests.of_value({name: digest for name, (digest, _) in groups.items() if name.startswith("REPORTED")})
    groups["INTERACTS_WITH"] = links, lambda ids: summaries.sync(database, "INTERACTS_WITH", graph.interactions, ids)
    produces = digests.of_value(sorted(graph.produces.to_numpy().tolist()))
    groups["PRODUCES"] = produces, partial(summaries.sync, database, "PRODUCES", graph.produces)
    return groups


def _write_reported(database: Database, reading: Reading, ids: Mapping[str, int]) -> None:
    rows = reading.reported
    columns = rows.drop(columns=["start", "end", "species"]).assign(year=rows["year"].astype("Int64").replace(0, pd.NA))
    starts, ends = (summaries.node_ids(rows[end], ids) for end in ("start", "end"))
    bulk.create_edges(database, "REPORTED", starts, ends, columns, source=reading.records.name)


def _write_describes(database: Database, key: str, reading: Reading, ids: Mapping[str, int]) -> None:
    columns = pd.DataFrame(list(map(_listed, reading.describes.values())), dtype=object)
    ends = [ids[entity] for entity in reading.describes]
    bulk.create_edges(database, "DESCRIBES", np.full(len(ends), ids[key]), ends, columns, source=reading.records.name)
