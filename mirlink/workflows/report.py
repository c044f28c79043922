"""Gathers what the report shows."""

import json
from collections import Counter
from collections.abc import Sequence
from datetime import date
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from mirlink import FilePath, __version__
from mirlink.errors import MirlinkError
from mirlink.graphalg.network import Network, incidence
from mirlink.kinds import TITLES, Pair
from mirlink.methods import METHODS
from mirlink.names.species import Species
from mirlink.outputs import files
from mirlink.store import catalog, state
from mirlink.store.database import Database, Row
from mirlink.store.pull import Pulled
from mirlink.workflows import evidence, export, network, runs, selection
from mirlink.workflows.workspace import Workspace

MOST_ROWS = 5_000
_DRAWN_ENTITIES, _DRAWN_PREDICTIONS, _DRAWN_EACH = 28, 20, 3
_HIDDEN = {
    "publications": "whole publications",
    "years": "the latest years",
    "columns": "whole {1}s",
    "rows": "whole {0}s",
    "pairs": "random pairs",
}


def report(
    workspace: Workspace,
    file: FilePath,
    pair: str | None = None,
    species: str = "human",
    limit: int = 200,
    figures: FilePath | None = None,
) -> list[Row]:
    """Write one self-contained HTML page. ``figures`` names a folder for its figures as SVG files."""
    from mirlink.outputs import page

    path, latin = files.check(file, (".html", ".htm")), Species().checked(species)
    if not 1 <= limit <= MOST_ROWS:
        raise MirlinkError(f"--limit must be from 1 to {MOST_ROWS:,}. `mirlink export` gives all predictions.")
    with workspace.locked() as database:
        pairs = [pair] if pair else state.linked_pairs(database, latin)
        if not pairs:
            raise MirlinkError(f"There are no links for {latin} to report on. See `mirlink load --help`.")
        parts = [_part(workspace, database, name, latin, limit, bool(pair)) for name in pairs]
        sources = catalog.sources(database)
    text = page.render(parts=parts, sources=sources, species=latin, version=__version__, date=date.today())
    with files.whole(path) as draft:
        draft.write_text(text, encoding="utf-8")
    written = [path]
    for part in parts if figures else ():
        for figure in [*part["figures"].values(), *(split["figure"] for split in part["splits"])]:
            written.append(Path(figures or "").expanduser() / f"{figure['name']}.svg")
            with files.whole(written[-1]) as draft:
                draft.parent.mkdir(parents=True, exist_ok=True)
                draft.write_text(figure["svg"], encoding="utf-8")
    return [{"file": str(one)} for one in written]


def _part(workspace: Workspace, database: Database, name: str, species: str, limit: int, exact: bool) -> Row:
    """One pair of kinds. Unless the pair is ``exact``, a run on drugs alone stands for one on all EFs."""
    from mirlink.outputs import figures

    pair = Pair.parse(name)
    latest = runs.latest(catalog.results(database, "Run"), species, name if exact else None)
    run = next((one for one in latest if Pair.parse(one["pair"]).kinds == pair.kinds), None)
    pair = Pair.parse(run["pair"]) if run and not run["stale"] else pair
    data = selection.pulled(workspace, selection.select(database, str(pair), species, ()))
    linked = data.network.linked()
    entities, modularity = network.entities(linked, 0)
    kinds = [TITLES[pair.rows], "drug" if pair.drugs_only else TITLES[pair.columns]]
    best = _best(database, data, run, limit) if run else []
    drawn = {
        "network": figures.network(*_drawn(data.network, best)),
        "degrees": figures.degrees(entities),
        "modules": figures.modules(entities),
    }
    return {
        "pair": str(pair),
        "title": "\N{EN DASH}".join(kinds),
        "kinds": kinds,
        "links": linked.links.nnz,
        "shape": linked.shape,
        "run": run,
        "cautions": [*run["notes"], *runs.cautions(run)] if run else [],
        "method": METHODS[run["method"]].summary if run and run["method"] in METHODS else "",
        "parameters": ", ".join(f"{name} = {value}" for name, value in json.loads(run["parameters"]).items())
        if run
        else "",
        "predictions": best,
        "splits": _splits(database, pair, species, kinds),
        "figures": {name: {"name": f"{pair}-{name}", "svg": svg} for name, svg in drawn.items()},
        "modularity": modularity,
        "modules": network.module_rows(entities)[:15],
    }


def _best(database: Database, data: Pulled, run: Row, limit: int) -> list[Row]:
    """The run's best predictions among the entities that are still there, one for each gene, with their evidence."""
    table = export.predictions(database, run)
    genes = []
    for end, axis, side in ("source", "row", data.network.rows), ("target", "column", data.network.columns):
        table[axis] = pd.Index(side.ids).get_indexer(table[f"{end}_id"])
        own = np.array([gene or one for gene, one in zip(side.genes or side.ids, side.ids, strict=True)], dtype=object)
        table[f"{end}_gene"] = own[table[axis]]
        genes.append(f"{end}_gene")
    table = table[(table["row"] >= 0) & (table["column"] >= 0) & table["known_through"].isna()]
    rows = table.drop_duplicates(genes).head(limit).to_dict("records")
    pairs = [(row["row"], row["column"]) for row in rows]
    for row, pair, support in zip(rows, pairs, evidence.supporting(database, data, pairs, 1), strict=True):
        sites = Counter(site["type"] for site in evidence.seed_sites(data.network, *pair))
        row |= {
            "support": support,
            "sites": ", ".join(f"{count} × {name}" for name, count in sorted(sites.items())[::-1]),
        }
    return rows


def _splits(database: Database, pair: Pair, species: str, kinds: Sequence[str]) -> list[Row]:
    """For each split, each method's latest evaluation on the folds of the latest one."""
    from mirlink.outputs import figures

    held = [
        one
        for one in catalog.results(database, "Evaluation")
        if (one["pair"], one["species"], one["stale"]) == (str(pair), species, False)
    ]
    methods = sorted({one["method"] for one in held}, key=lambda name: ("degree" in name, name != "ensemble", name))
    found = []
    for split, hidden in _HIDDEN.items():
        own = [one for one in held if one["split"] == split]
        alike = [one for one in own if all(one[name] == own[0][name] for name in ("only_sources", "seed", "folds"))]
        latest = sorted({one["method"]: one for one in reversed(alike)}.values(), key=lambda one: -one["auc"])
        if latest:
            hidden = hidden.format(*kinds)
            only = f" Links of {', '.join(own[0]['only_sources'])} only." if own[0]["only_sources"] else ""
            caption = f"ROC and precision-recall curves with {hidden} hidden. Dashed lines are popularity.{only}"
            figure = {"name": f"{pair}-curves-{split}", "svg": figures.curves(latest, methods)}
            found.append({"hidden": hidden, "evaluations": latest, "figure": figure, "caption": caption})
    return found


def _drawn(whole: Network, best: Sequence[Row]) -> tuple[list[pd.DataFrame], Any, Any]:
    """Few enough entities to read: those of the best predictions, then the best linked. And the edges among them."""
    pairs = pd.DataFrame(best, columns=["row", "column"], dtype=object).astype(int)
    pairs = pairs.groupby("row").head(_DRAWN_EACH).groupby("column").head(_DRAWN_EACH).head(_DRAWN_PREDICTIONS)
    sides, members = [], []
    for axis, side, degrees in ("row", whole.rows, whole.row_degrees), ("column", whole.columns, whole.column_degrees):
        hubs = np.argsort(-degrees, kind="stable")[: np.count_nonzero(degrees)]
        members.append(pd.unique(np.concatenate([pairs[axis], hubs]))[:_DRAWN_ENTITIES])
        names = [(side.names or side.ids)[member] for member in members[-1]]
        sides.append(pd.DataFrame({"kind": side.kind, "name": names, "degree": degrees[members[-1]]}))
    predicted = incidence(pairs["row"].to_numpy(), pairs["column"].to_numpy(), whole.shape)
    known, new = (edges[members[0]][:, members[1]].toarray() for edges in (whole.links, predicted))
    return sides, known, new
