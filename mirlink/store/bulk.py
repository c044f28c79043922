"""Writes too large for one transaction, in batches."""

import marshal
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import chain, repeat
from operator import is_
from typing import Any

import numpy as np
import pandas as pd

from mirlink.cypher import statement
from mirlink.progress import track
from mirlink.store.database import LANES, Database, Row, Step

BATCH = 10_000
"""Plain edges in one transaction."""
_BATCH_BYTES = 8 << 20


def run(database: Database, batches: Sequence[Callable[[], Step]], description: str) -> list[list[Row]]:
    """Commit each batch, two at a time, for their rows in order. A batch is only built when its turn comes."""
    if len(batches) < 2:
        return [database.commit([batch()]) for batch in batches]
    pools = [ThreadPoolExecutor(1) for _ in LANES]

    def commit(number: int, lane: int) -> list[Row]:
        return database.commit([batches[number]()], lane)

    try:
        # Each lane takes its own half: neighbouring batches share nodes, and would wait for each other's locks.
        lanes = [number * len(LANES) // len(batches) for number in range(len(batches))]
        futures = [pools[lane].submit(commit, number, lane) for number, lane in enumerate(lanes)]
        in_turn = sorted(range(len(batches)), key=lambda number: number - lanes.index(lanes[number]))
        for number in track(in_turn, description, len(batches)):
            futures[number].result()
        return [future.result() for future in futures]
    finally:
        for pool in pools:
            pool.shutdown(wait=False, cancel_futures=True)
        for pool in pools:
            pool.shutdown()


def in_batches(
    database: Database, text: str, name: str, items: Sequence[Any], description: str, /, **parameters: Any
) -> list[list[Row]]:
    """Run a statement that unwinds ``$name``, over all the items."""

    def batch(part: slice) -> Step:
        return text, parameters | {name: items[part]}

    weights = 2 + _weights(items) if name == "rows" else np.ones(len(items))
    return run(database, [partial(batch, part) for part in _slices(weights)], description)


def create_nodes(database: Database, labels: str, rows: Sequence[Mapping[str, Any]]) -> list[int]:
    """Create the nodes, for their ids in order."""
    results = in_batches(database, statement("bulk.create_nodes", labels=labels), "rows", rows, "Writing nodes")
    return [number for rows in results for number in rows[0]["ids"]]


def create_edges(
    database: Database, edge_type: str, starts: Any, ends: Any, columns: pd.DataFrame, **constants: Any
) -> None:
    """Create an edge for each row, between the nodes with these ids. Blank cells give no property."""
    if not len(starts):
        return
    order = _tiled(np.asarray(starts), np.asarray(ends))
    starts, ends = np.asarray(starts)[order], np.asarray(ends)[order]
    varying: dict[str, Any] = {}
    weights = np.ones(len(starts))
    for name, column in columns.items():
        if column.dtype == "str":
            column = column.mask(column == "")
        if column.isna().all():
            continue
        values = column.to_numpy(dtype=None if column.dtype.kind in "if" and not column.hasnans else object)[order]
        if values.dtype == object:
            values[pd.isna(values)] = None
            if all(map(is_, values, repeat(values[0]))):
                constants[str(name)] = values[0]
                continue
            weights += _weights(values)
        varying[str(name)] = values
    properties = [f"{_quoted(name)}: $k{number}" for number, name in enumerate(constants)]
    properties += [f"{_quoted(name)}: $c{number}[i]" for number, name in enumerate(varying)]
    text = statement("bulk.create_edges", type=edge_type, properties=", ".join(properties))

    def batch(part: slice) -> Step:
        rows = part.start + np.argsort(starts[part], kind="stable")
        nodes, firsts = np.unique(starts[rows], return_index=True)
        parameters = {"starts": nodes.tolist(), "bounds": [*firsts.tolist(), len(rows)], "ends": ends[rows].tolist()}
        parameters |= {f"k{number}": value for number, value in enumerate(constants.values())}
        parameters |= {f"c{number}": values[rows].tolist() for number, values in enumerate(varying.values())}
        return text, parameters

    run(database, [partial(batch, part) for part in _slices(weights)], f"Writing {edge_type}")


def delete_edges(database: Database, edge_type: str, ids: Sequence[int]) -> None:
    in_batches(database, statement("bulk.delete_edges", type=edge_type), "ids", ids, f"Deleting {edge_type}")


def delete_marked_edges(database: Database, edge_type: str, name: str, value: str) -> None:
    """Delete the edges among our nodes whose property has this value."""
    rows = database.read(statement("bulk.find_edges", type=edge_type, property=name), value=value)
    delete_edges(database, edge_type, list(chain.from_iterable(row["ids"] for row in rows)))


def _tiled(starts: Any, ends: Any) -> Any:
    """An order in which few transactions touch each node, and the two lanes seldom want the same one.

    Each lane has half of the side with fewer nodes, and they go through the other side from opposite ends.
    """
    few, many = sorted((starts, ends), key=lambda nodes: len(pd.unique(nodes)))
    first, second = np.array_split(np.lexsort((many, few)), len(LANES))
    return np.concatenate(
        [first[np.argsort(many[first], kind="stable")], second[np.argsort(-many[second], kind="stable")]]
    )


def _quoted(name: str) -> str:
    """A property's name, which may come from a user's header: with word characters only, it cannot leave its quotes."""
    return "`" + re.sub(r"\W", "_", name) + "`"


def _weights(items: Sequence[Any]) -> Any:
    """What each item counts for in a batch, on top of a plain edge's 1: its share of the bytes."""
    return np.fromiter(map(len, map(marshal.dumps, items)), float, len(items)) * (BATCH / _BATCH_BYTES)


def _slices(weights: Any) -> Iterator[slice]:
    _, firsts = np.unique((np.cumsum(weights) - weights) // BATCH, return_index=True)
    return map(slice, firsts.tolist(), [*firsts[1:].tolist(), len(weights)])
