"""INTERACTS_WITH and PRODUCES: one edge for each pair, however many sources give it."""

from collections.abc import Mapping
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from mirlink.cypher import statement
from mirlink.store import bulk
from mirlink.store.database import Database


def read(database: Database, edge_type: str) -> pd.DataFrame:
    """The stored edges: ``start``, ``end``, ``edge`` (its id), ``sources`` and ``pmids``."""
    groups = database.read(statement("sync.summaries", type=edge_type))
    shared = pd.DataFrame(
        [(group["start"], tuple(group["sources"]), tuple(group["pmids"] or ())) for group in groups],
        columns=["start", "sources", "pmids"],
    )
    rows = shared.iloc[np.repeat(np.arange(len(groups)), [len(group["ids"]) for group in groups]).astype(int)]
    ends, ids = (list(chain.from_iterable(group[name] for group in groups)) for name in ("ends", "ids"))
    return rows.assign(end=ends, edge=np.array(ids, dtype=np.int64)).astype({"start": "str", "end": "str"})


def sync(database: Database, edge_type: str, wanted: pd.DataFrame, ids: Mapping[str, int]) -> None:
    """Delete, update and create what differs. An edge that stays keeps whatever the user has set on it."""
    held = read(database, edge_type)
    names = [name for name in ("sources", "pmids") if name in wanted]
    if len(held):
        pairs = wanted.astype({"start": "str", "end": "str"})
        both = pairs.merge(held, how="left", on=["start", "end"], suffixes=("", "_held"))
        bulk.delete_edges(database, edge_type, held["edge"][~held["edge"].isin(both["edge"])].tolist())
        stays = both["edge"].notna()
        differs = np.any([both[name].to_numpy() != both[f"{name}_held"].to_numpy() for name in names], axis=0)
        changed = both[stays & differs]
        rows = [
            {"id": int(edge), "properties": properties}
            for edge, properties in zip(changed["edge"], changed[names].to_dict("records"), strict=True)
        ]
        bulk.in_batches(database, statement("sync.update_summaries", type=edge_type), "rows", rows, "Updating links")
        wanted = both[~stays]
    bulk.create_edges(database, edge_type, node_ids(wanted["start"], ids), node_ids(wanted["end"], ids), wanted[names])


def node_ids(keys: pd.Series, ids: Mapping[str, int]) -> Any:
    codes, distinct = pd.factorize(keys)
    return np.array([ids[key] for key in distinct.tolist()], dtype=np.int64)[codes]
