"""Scores every pair, and stores each entity's best."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from mirlink import FilePath
from mirlink.errors import MirlinkError
from mirlink.graphalg.limits import require_memory
from mirlink.graphalg.network import Floats, Indices, Network
from mirlink.graphalg.parallel import cluster
from mirlink.graphalg.ranking import Ranker
from mirlink.kinds import Pair
from mirlink.outputs import files
from mirlink.progress import warn
from mirlink.store import results
from mirlink.store.database import Row
from mirlink.workflows import runs, selection
from mirlink.workflows.workspace import Workspace

MOST_PREDICTIONS = 50_000_000
_BYTES_EACH = 200


def predict(
    workspace: Workspace,
    pair: str,
    method: str | selection.ScoringFunction = "ensemble",
    top: int = 10,
    seed: int = 0,
    scores: FilePath | None = None,
    species: str = "human",
    sources: str | Sequence[str] = (),
    scheduler: str | None = None,
    **parameters: Any,
) -> tuple[Row, pd.DataFrame]:
    """Store the ``top`` best new partners of every entity on both sides, as a Run and its PREDICTED edges.

    ``scores`` names a CSV or Parquet file for the score of every unknown pair.
    """
    Pair.parse(pair)
    choice = selection.choose(method, parameters)
    selection.check_seed(seed)
    if top < 1:
        raise MirlinkError(f"--top must be at least 1, not {top}.")
    file = files.check(scores, files.STREAMED) if scores else None
    with cluster(scheduler), workspace.locked() as database:
        chosen = selection.select(database, pair, species, sources)
        data = selection.pulled(workspace, chosen, choice.reads_other_links)
        network = data.network
        _check_size(network, top)
        model = choice.fit(network, seed)
        calibration = choice.calibration(network, model, seed, top)
        with _scores_file(file, network) as on_block:
            best = Ranker(network, model, data.known, data.implied).best(top, on_block)
        rows, columns = best["row"].to_numpy(), best["column"].to_numpy()
        best["precision"] = calibration.precision(best["score"].to_numpy(), rows, columns)
        best["known_through"] = pd.array(data.known_through(rows, columns), dtype="str")
        run = selection.properties_of(chosen, seed) | choice.properties | runs.verdict(calibration)
        run |= {
            "top": top,
            "predictions": len(best),
            "links": network.links.nnz,
            "shape": list(network.shape),
            "notes": list(model.notes),
            "approximations": list(model.approximations),
        }
        values = best[["score", "rank", "precision", "known_through"]]
        edges = results.Edges(data.rows.nodes[rows], data.columns.nodes[columns], values, {"method": choice.name})
        (run,) = results.write(database, "Run", [run], data.provenance, edges)
    for text in [*model.notes, *runs.cautions(run)]:
        warn(text)
    ends = pa.table(_named(_labels(network), rows, columns)).to_pandas()
    return run, pd.concat([ends, values], axis=1).assign(run=run["id"])


def _check_size(network: Network, top: int) -> None:
    height, width = network.shape
    count = min(top * (height + width), height * width)
    instead = "Lower --top; --scores FILE gives every pair without storing it."
    if count > MOST_PREDICTIONS:
        raise MirlinkError(f"That would store {count:,} predictions, and the limit is {MOST_PREDICTIONS:,}.\n{instead}")
    require_memory(count * _BYTES_EACH, f"Keeping {count:,} predictions", instead)


def _labels(network: Network) -> dict[str, pa.Array]:
    return {
        f"{end}_{name}": pa.array(values, pa.string())
        for end, side in (("source", network.rows), ("target", network.columns))
        for name, values in (("id", side.ids), ("name", side.names))
    }


def _named(labels: dict[str, pa.Array], rows: Indices, columns: Indices) -> dict[str, pa.Array]:
    return {name: values.take(rows if name.startswith("source") else columns) for name, values in labels.items()}


@contextmanager
def _scores_file(file: Path | None, network: Network) -> Iterator[Callable[[Indices, Floats], None] | None]:
    if file is None:
        yield None
        return
    labels = _labels(network)
    with files.streamed(file) as add:

        def on_block(columns: Indices, scores: Floats) -> None:
            rows, places = np.nonzero(~np.isnan(scores))
            add(pa.table(_named(labels, rows, columns[places]) | {"score": scores[rows, places]}))

        yield on_block
