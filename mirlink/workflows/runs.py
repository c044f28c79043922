"""Lists, finds and deletes runs."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

from mirlink.errors import MirlinkError
from mirlink.kinds import Pair
from mirlink.store import catalog
from mirlink.store.database import Row
from mirlink.workflows.workspace import Workspace

if TYPE_CHECKING:
    from mirlink.graphalg.calibration import Calibration

FIGURES = ("auc", "recall_at_10", "popularity_auc", "popularity_recall_at_10")
COLUMNS = (
    "id",
    "pair",
    "method",
    "species",
    "predictions",
    "stale",
    "created",
    "seed",
    "sources",
    "parameters",
    "only_sources",
)


def runs(workspace: Workspace) -> list[Row]:
    """The stored runs, newest first. A run is stale when the data that it read has changed."""
    return [{name: run[name] for name in COLUMNS} for run in catalog.results(workspace.reading(), "Run")]


def delete_run(workspace: Workspace, run: str) -> list[Row]:
    """Delete a run with its predictions. The id of an evaluation, or of other stored results, does too."""
    from mirlink.store import results

    with workspace.locked() as database:
        held = [one | {"label": label} for label in catalog.RESULT_EDGES for one in catalog.results(database, label)]
        found = find(held, run)
        results.delete(database, found["label"], found["id"])
    return [{"id": found["id"], "status": "deleted", "predictions": found.get("predictions")}]


def find(held: Sequence[Row], identifier: str) -> Row:
    for run in held:
        if run["id"] == identifier.strip().lower():
            return run
    raise MirlinkError(f"There is no run {identifier!r}. `mirlink runs` lists them.")


def latest(held: Sequence[Row], species: str, pair: str | None = None) -> list[Row]:
    """Of these runs, the newest for each pair of kinds. Drugs count as EFs, unless the pair is named."""
    newest: dict[str, Row] = {}
    for run in held:
        kinds = Pair.parse(run["pair"])
        if run["species"] == species and (pair is None or Pair.parse(pair) == kinds):
            newest.setdefault(kinds.stored, run)
    return [newest[name] for name in sorted(newest)]


def covers(run: Row, entity: Row) -> bool:
    """Whether the run is for a pair of kinds that the entity belongs to."""
    pair = Pair.parse(run["pair"])
    return entity["kind"] in pair.kinds and (entity["kind"] != "ef" or entity["drug"] or not pair.drugs_only)


def verdict(calibration: "Calibration") -> Row:
    """What a method scored on links that it held out, and what popularity did on the same."""
    figures = {name: float(getattr(calibration, name)) for name in FIGURES}
    known = {name: None if math.isnan(value) else value for name, value in figures.items()}
    return known | {"held_out": calibration.split, "beats_popularity": calibration.beats_popularity}


def cautions(run: Row) -> list[str]:
    """What whoever acts on this run should know."""
    found, title = [], f"run {run['id']} ({run['method']})" if "id" in run else f"the method {run['method']}"
    if run.get("stale"):
        found.append(f"The data has changed, so {title} is stale. Run `mirlink predict {run['pair']}` again.")
    if run.get("beats_popularity") is False:
        found.append(
            f"On held-out {run['held_out']}, {title} did no better than popularity, beyond chance: "
            f"AUC {run['auc']:.3f} against {run['popularity_auc']:.3f}, "
            f"top-10 recall {run['recall_at_10']:.2f} against {run['popularity_recall_at_10']:.2f}."
        )
    elif run.get("beats_popularity") is None and run.get("held_out"):
        found.append(f"Each held-out link had an end with no other, so {title} was not compared with popularity.")
    elif run.get("beats_popularity") is None:
        found.append(f"There were too few links to hold some out, so the precision of {title} is unknown.")
    return found
