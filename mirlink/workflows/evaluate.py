"""Cross-validates methods beside both popularity baselines, and stores the figures."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from mirlink.errors import MirlinkError
from mirlink.graphalg import evaluation
from mirlink.graphalg.parallel import cluster
from mirlink.graphalg.splits import SPLITS
from mirlink.kinds import Pair
from mirlink.methods import METHODS
from mirlink.progress import note
from mirlink.store import results
from mirlink.store.database import Row
from mirlink.workflows import selection
from mirlink.workflows.selection import Choice, ScoringFunction
from mirlink.workflows.workspace import Workspace

BASELINES = ("degree", "mirna-degree")
COLUMNS = ("method", "split", "auc", "auc_sd", "aupr", "aupr_sd", "recall_at_10", "recall_at_10_sd", "folds")


def evaluate(
    workspace: Workspace,
    pair: str,
    methods: str | ScoringFunction | Sequence[str | ScoringFunction] = ("ensemble",),
    splits: str | Sequence[str] = (),
    folds: int = 5,
    repeats: int = 1,
    seed: int = 0,
    species: str = "human",
    sources: str | Sequence[str] = (),
    scheduler: str | None = None,
    **parameters: Any,
) -> list[Row]:
    """A row for each method and split. With no splits, all that the data allows; the method ``all`` is every one."""
    Pair.parse(pair)
    selection.check_seed(seed)
    choices = _choices([methods] if isinstance(methods, str) or callable(methods) else methods, parameters)
    with cluster(scheduler):
        with workspace.locked() as database:
            chosen = selection.select(database, pair, species, sources)
            data = selection.pulled(workspace, chosen, any(choice.reads_other_links for choice in choices.values()))
        fits = {name: choice.fit for name, choice in choices.items()}
        found = evaluation.evaluate(
            data.network, fits, [splits] if isinstance(splits, str) else splits, folds, repeats, seed
        )
    if not splits and (lacking := [name for name in SPLITS if name not in {result.split for result in found}]):
        note(f"The data does not allow these splits: {', '.join(lacking)}. Ask for one with --split to see why.")
    rows = []
    for result in found:
        question = selection.properties_of(chosen, seed) | choices[result.method].properties
        question |= {"split": result.split, "repeats": repeats, "folds": result.folds}
        # The same question again replaces its earlier answer.
        rows.append(asdict(result) | question | {"slot": json.dumps([question, data.provenance.fingerprint])})
    for text in dict.fromkeys(f"{result.method}: {text}" for result in found for text in result.notes):
        note(text)
    with workspace.locked() as database:
        results.write(database, "Evaluation", rows, data.provenance)
    return [{name: row[name] for name in COLUMNS} for row in rows]


def _choices(methods: Sequence[str | ScoringFunction], parameters: dict[str, Any]) -> dict[str, Choice]:
    """The methods and the baselines, each with those of the parameters that it takes."""
    given = {name: value for name, value in parameters.items() if value is not None}
    asked = [one for method in methods or ["ensemble"] for one in (METHODS if method == "all" else [method])]
    choices: dict[str, Choice] = {}
    for method in dict.fromkeys([*asked, *BASELINES]):
        takes = selection.choose(method, {}).parameters if isinstance(method, str) else given
        choice = selection.choose(method, {name: value for name, value in given.items() if name in takes})
        if choices.setdefault(choice.name, choice) is not choice and not choice.built_in:
            raise MirlinkError(f"Two of your functions are called {choice.name}. Give each its own name.")
    for name in given:
        if not any(name in choice.parameters for choice in choices.values()):
            selection.choose(asked[0], {name: given[name]})  # Raises the error that says whose parameter it is.
    return choices
