"""Describes a network: degrees, hubs, modules and structural consistency."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from mirlink.graphalg import consistency
from mirlink.graphalg.modules import modules
from mirlink.graphalg.network import Network
from mirlink.store import results
from mirlink.store.database import Row
from mirlink.workflows import selection
from mirlink.workflows.workspace import Workspace

HUBS = 10


def network(
    workspace: Workspace,
    pair: str,
    write: bool = False,
    seed: int = 0,
    species: str = "human",
    sources: str | Sequence[str] = (),
) -> list[Row]:
    """Rows in five sections: summary, degrees, hubs, modules and consistency. ``write`` stores the modules."""
    selection.check_seed(seed)
    with workspace.locked() as database:
        chosen = selection.select(database, pair, species, sources)
        data = selection.pulled(workspace, chosen)
        linked = data.network.linked()
        table, modularity = entities(linked, seed)
        if write:
            whole = data.network
            nodes = np.concatenate(
                [data.rows.nodes[whole.row_degrees > 0], data.columns.nodes[whole.column_degrees > 0]]
            )
            result = selection.properties_of(chosen, seed) | {
                "slot": f"{chosen.pair}|{chosen.species}",
                "modularity": modularity,
            }
            results.write(
                database, "Modules", [result], data.provenance, results.Edges(None, nodes, table[["module"]], {})
            )
    height, width = linked.shape
    summary = {"pair": str(chosen.pair), "rows": height, "columns": width, "links": linked.links.nnz}
    summary |= {"density": linked.links.nnz / (height * width), "modularity": modularity}
    bins = table.assign(degree_from=2 ** np.log2(table["degree"]).astype(int)).groupby(["kind", "degree_from"]).size()
    sections = {
        "summary": [summary],
        "degrees": [
            {"kind": kind, "degree_from": low, "degree_to": 2 * low - 1, "entities": count}
            for (kind, low), count in bins.to_dict().items()
        ],
        "hubs": _by_degree(table).groupby("kind").head(HUBS).sort_values("kind", kind="stable").to_dict("records"),
        "modules": module_rows(table),
        "consistency": [
            {"layer": name, "consistency": value} for name, value in consistency.layers(linked, seed).items()
        ],
    }
    return [{"section": section} | row for section, rows in sections.items() for row in rows]


def entities(linked: Network, seed: int) -> tuple[pd.DataFrame, float]:
    """The rows and then the columns, with ``kind``, ``name``, ``degree`` and ``module``; and the modularity."""
    sides = (linked.rows, linked.row_degrees), (linked.columns, linked.column_degrees)
    table = pd.concat(
        [pd.DataFrame({"kind": side.kind, "name": side.names, "degree": degrees}) for side, degrees in sides]
    )
    numbers, modularity = linked.rows.shelf.fetch("modules", (linked.links, seed), lambda: modules(linked.links, seed))
    return table.reset_index(drop=True).assign(module=numbers), modularity


def module_rows(table: pd.DataFrame) -> list[Row]:
    """Each module with its members, the best linked first."""
    groups = _by_degree(table).groupby("module")["name"]
    return [{"module": number, "entities": len(names), "members": names.tolist()} for number, names in groups]


def _by_degree(table: pd.DataFrame) -> pd.DataFrame:
    return table.sort_values(["degree", "name"], ascending=[False, True])
