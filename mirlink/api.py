"""The Python API: the command line's verbs, with frames in and out."""

from collections.abc import Callable
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar, Unpack

import pandas as pd

from mirlink import FilePath
from mirlink.store.database import Row
from mirlink.workflows import (
    browse,
    db,
    demo,
    evaluate,
    explain,
    export,
    load,
    matrices,
    network,
    predict,
    query,
    report,
    runs,
    similarity,
    sources,
    top,
)
from mirlink.workflows.workspace import Workspace

P = ParamSpec("P")
T = TypeVar("T")
Verb = Callable[Concatenate[Workspace, P], T]


def _verb(workflow: Verb[P, Any], finish: Callable[[Any], T]) -> Verb[P, T]:
    @wraps(workflow)
    def verb(workspace: Workspace, /, *args: P.args, **kwargs: P.kwargs) -> T:
        try:
            return finish(workflow(workspace, *args, **kwargs))
        finally:
            workspace.rest()

    return verb


def _as_is(workflow: Verb[P, T]) -> Verb[P, T]:
    return _verb(workflow, lambda result: result)


def _rows(workflow: Verb[P, list[Row]], columns: tuple[str, ...] | None = None) -> Verb[P, pd.DataFrame]:
    """``columns`` head the frame even when there is no row."""
    return _verb(workflow, lambda rows: pd.DataFrame(rows, columns=None if rows else columns))


def _with_run(outcome: tuple[Row, pd.DataFrame]) -> pd.DataFrame:
    run, predictions = outcome
    predictions.attrs["run"] = run | {"created": run["created"].isoformat()}
    return predictions


def _published(format: str) -> Callable[..., pd.DataFrame]:
    def verb(workspace: Workspace, /, *paths: FilePath, **options: Unpack[load.Options]) -> list[Row]:
        """Load this public database's files as one source."""
        return load.load_published(workspace, format, *paths, **options)

    return _rows(verb)


class Connection(Workspace):
    """What ``mirlink.connect()`` returns. Problems that the user can mend raise ``MirlinkError``."""

    load_dataset = _rows(load.load_dataset)
    load_interactions = _rows(load.load_interactions)
    load_sequences = _rows(load.load_sequences)
    load_expression = _rows(load.load_expression)
    load_compounds = _rows(load.load_compounds)
    load_aliases = _rows(load.load_aliases)
    load_similarity = _rows(load.load_similarity)
    load_mirbase = _published("mirbase")
    load_mirenvironment = _published("mirenvironment")
    load_sm2mir = _published("sm2mir")
    load_ncdr = _published("ncdr")
    load_encori = _published("encori")
    load_ctd = _published("ctd")
    load_kegg = _published("kegg")
    sources = _rows(sources.sources, sources.COLUMNS)
    unload = _rows(load.unload)

    similarity = _rows(similarity.similarity)
    predict = _verb(predict.predict, _with_run)
    evaluate = _rows(evaluate.evaluate)
    delete_run = _rows(runs.delete_run)
    runs = _rows(runs.runs, runs.COLUMNS)

    top = _rows(top.top, top.COLUMNS)
    query = _verb(query.query, lambda table: pd.DataFrame(table[1], columns=table[0]))

    explain = _rows(explain.explain)
    network = _rows(network.network)

    demo = _rows(demo.demo)
    browse = _rows(browse.browse)
    report = _rows(report.report)
    edges = _as_is(export.edges)
    to_networkx = _as_is(export.to_networkx)
    export = _rows(export.export)
    matrix = _as_is(matrices.matrix)
    data = _as_is(matrices.data)

    db_start = _rows(db.db_start)
    db_stop = _rows(db.db_stop)
    db_status = _rows(db.db_status)
    db_backup = _rows(db.db_backup)
    db_restore = _rows(db.db_restore)
