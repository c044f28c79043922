"""Predictions and known links as frames, graphs and files."""

from collections.abc import Sequence
from itertools import chain
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from mirlink import FilePath
from mirlink.cypher import statement
from mirlink.errors import MirlinkError
from mirlink.kinds import LABELS, STORED_PAIRS, Pair
from mirlink.names.species import Species
from mirlink.outputs import files
from mirlink.progress import warn
from mirlink.store import catalog
from mirlink.store.database import Database, Row
from mirlink.workflows import runs
from mirlink.workflows.workspace import Workspace

if TYPE_CHECKING:
    import networkx as nx

WHATS = ("predictions", "network", "both")
_ENDS = ("source_id", "source_name", "target_id", "target_name")


def edges(
    workspace: Workspace,
    what: str = "predictions",
    pair: str | None = None,
    run: str | None = None,
    species: str = "human",
) -> pd.DataFrame:
    """The ``predictions``, the known ``network``, or ``both``. By default, the latest run for each pair of kinds."""
    if what not in WHATS:
        raise MirlinkError(f"What to export is one of {', '.join(WHATS)}, not {what!r}.")
    latin, tables = Species().checked(species), []
    with workspace.locked() as database:
        held = catalog.results(database, "Run")
        chosen = [runs.find(held, run)] if run else runs.latest(held, latin, pair)
        if run and pair and Pair.parse(pair).kinds != Pair.parse(chosen[0]["pair"]).kinds:
            raise MirlinkError(f"Run {run} is for {chosen[0]['pair']}, not {pair}. Leave --pair out.")
        if run:
            latin, pair = chosen[0]["species"], pair or chosen[0]["pair"]
        if what != "predictions":
            tables += [_known(database, Pair.parse(name), latin) for name in ([pair] if pair else STORED_PAIRS)]
        if what != "network":
            tables += [predictions(database, one) for one in chosen]
            for text in chain.from_iterable(map(runs.cautions, chosen)):
                warn(text)
    if not any(map(len, tables)):
        noun, verb = ("predictions", "runs") if what == "predictions" else ("links", "sources")
        raise MirlinkError(f"There are no {pair + ' ' if pair else ''}{noun} for {latin}. See `mirlink {verb}`.")
    return pd.concat([table for table in tables if len(table)], ignore_index=True)


def to_networkx(
    workspace: Workspace, what: str = "both", pair: str | None = None, run: str | None = None, species: str = "human"
) -> "nx.DiGraph":
    """Nodes by id, with ``name`` and ``kind``. An edge's ``type`` is known or predicted."""
    import networkx as nx

    table = edges(workspace, what, pair, run, species)
    ends = [
        table[[f"{end}_id", f"{end}_name", f"{end}_kind"]].set_axis(["id", "name", "kind"], axis=1)
        for end in ("source", "target")
    ]
    nodes = pd.concat(ends).drop_duplicates(["id", "kind"])
    # Ids are unique within a kind. One that two kinds share is told apart by the kind.
    shared = set(nodes["id"][nodes["id"].duplicated()])
    graph = nx.DiGraph()

    def node(identifier: str, kind: str) -> str:
        return f"{kind}:{identifier}" if identifier in shared else identifier

    graph.add_nodes_from((node(one, kind), {"name": name, "kind": kind}) for one, name, kind in nodes.to_numpy())
    values = table.drop(columns=[*_ENDS, "source_kind", "target_kind"]).astype(object)
    rows = values.where(values.notna(), None).to_numpy().tolist()
    for (a, _, a_kind), (b, _, b_kind), row in zip(ends[0].to_numpy(), ends[1].to_numpy(), rows, strict=True):
        if not graph.has_edge(start := node(a, a_kind), end := node(b, b_kind)):
            graph.add_edge(start, end, **{name: v for name, v in zip(values, row, strict=True) if v is not None})
    return graph


def export(
    workspace: Workspace,
    file: FilePath,
    what: str | None = None,
    pair: str | None = None,
    run: str | None = None,
    species: str = "human",
) -> list[Row]:
    """Write CSV, TSV, Parquet, xlsx or GraphML. By default a table holds the predictions, and GraphML both."""
    path = files.check(file, (*files.TABLES, ".graphml"))
    if path.suffix.lower() != ".graphml":
        table = edges(workspace, what or "predictions", pair, run, species)
        files.write(table, path)
        return [{"file": str(path), "edges": len(table)}]
    import networkx as nx

    graph = to_networkx(workspace, what or "both", pair, run, species)
    with files.whole(path) as draft:
        nx.write_graphml(graph, draft, named_key_ids=True)
    return [{"file": str(path), "edges": graph.number_of_edges()}]


def predictions(database: Database, run: Row) -> pd.DataFrame:
    """A run's predictions, best first."""
    groups = database.read(statement("results.predictions"), run=run["id"])
    table = _table(groups, Pair.parse(run["pair"]), "predicted", ("score", "precision", "rank", "known_through"))
    table = table.astype({"score": float, "precision": float, "rank": "Int64", "known_through": "str"})
    table = table.sort_values(["score", "source_id", "target_id"], ascending=[False, True, True], ignore_index=True)
    return table.assign(method=run["method"], run=run["id"])


def _known(database: Database, pair: Pair, species: str) -> pd.DataFrame:
    text = statement(
        "results.known", rows=LABELS[pair.rows], columns="Drug" if pair.drugs_only else LABELS[pair.columns]
    )
    table = _table(database.read(text, species=species), pair, "known", ("sources", "pmids"))
    lists = {name: [";".join(items) for items in table[name]] for name in ("sources", "pmids")}
    return table.assign(**lists).sort_values(["source_id", "target_id"])


def _table(groups: Sequence[Row], pair: Pair, edge_type: str, values: Sequence[str]) -> pd.DataFrame:
    """From a record for each start node, whose ``rows`` are the target's id and name and then the values."""
    table = pd.DataFrame(list(chain.from_iterable(group["rows"] for group in groups)), columns=[*_ENDS[2:], *values])
    owners = np.repeat(np.arange(len(groups)), [len(group["rows"]) for group in groups]).astype(int)
    starts = {name: pd.array([group[name] for group in groups], dtype="str").take(owners) for name in _ENDS[:2]}
    table = table.assign(**starts, source_kind=pair.rows, target_kind=pair.columns, type=edge_type)
    return table[[*_ENDS, "source_kind", "target_kind", "type", *values]]
