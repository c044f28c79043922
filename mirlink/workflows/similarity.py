"""Writes each entity's nearest neighbours."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import sparse

from mirlink.errors import MirlinkError
from mirlink.graphalg.fusion import neighbourhoods
from mirlink.graphalg.parameters import STRUCTURE, check
from mirlink.kinds import LABELS, STORED_PAIRS
from mirlink.store import pull, results
from mirlink.store.database import Row
from mirlink.workflows import selection
from mirlink.workflows.shelf import DiskShelf
from mirlink.workflows.workspace import Workspace

MOST_NEIGHBOURS = 100


def similarity(
    workspace: Workspace,
    neighbours: int = 10,
    species: str = "human",
    sources: str | Sequence[str] = (),
    structure: str = STRUCTURE,
) -> list[Row]:
    """Replace the species' SIMILAR_TO edges: each entity's nearest few, by each measure and by the fused one."""
    check(structure=structure)
    if not 1 <= neighbours <= MOST_NEIGHBOURS:
        raise MirlinkError(f"--neighbours must be from 1 to {MOST_NEIGHBOURS}, not {neighbours}.")
    counts, parts = [], []
    with workspace.locked() as database:
        chosen = selection.scope(database, species, sources)
        for side, nodes, links in pull.sides(database, chosen, DiskShelf(workspace.folder)):
            for measure, nearest in neighbourhoods(side, links, neighbours, structure).items():
                edges = sparse.coo_array(nearest)
                ends = {"start": nodes[edges.row], "end": nodes[edges.col]}
                parts.append(pd.DataFrame(ends | {"measure": measure, "score": edges.data.astype(float)}))
                counts.append(
                    {"kind": side.kind, "measure": measure, "entities": len(np.unique(edges.row)), "edges": edges.nnz}
                )
        if not parts:
            raise MirlinkError(f"There is nothing to compare for {chosen.species}. Load links or features first.")
        table = pd.concat(parts, ignore_index=True)
        result = {"slot": chosen.species, "species": chosen.species, "neighbours": neighbours, "structure": structure}
        provenance = pull.provenance(database, STORED_PAIRS, list(LABELS), chosen)
        written = results.Edges(table["start"], table["end"], table[["measure", "score"]], {"species": chosen.species})
        results.write(database, "Similarity", [result], provenance, written)
    return counts
