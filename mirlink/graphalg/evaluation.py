"""Cross-validation: every method on the same folds, with everything made of links rebuilt in each."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from mirlink.errors import MirlinkError
from mirlink.graphalg import splits as splitting
from mirlink.graphalg.metrics import FALSE_RATES, KEPT_PAIRS, RECALLS, Figures, measure
from mirlink.graphalg.model import Model
from mirlink.graphalg.network import Floats, Indices, Network
from mirlink.graphalg.parallel import run

Fit = Callable[[Network, int], Model]
Outcome = tuple[Figures, tuple[str, ...], tuple[str, ...]]


@dataclass(frozen=True)
class Result:
    """One method on one split: means over all folds of all repeats, and standard deviations (0 for one fold)."""

    method: str
    split: str
    folds: int
    auc: float
    auc_sd: float
    aupr: float
    aupr_sd: float
    recall_at_10: float
    recall_at_10_sd: float
    roc_false_rates: list[float]
    roc_true_rates: list[float]
    pr_recalls: list[float]
    pr_precisions: list[float]
    notes: tuple[str, ...]
    approximations: tuple[str, ...]


def evaluate(
    network: Network,
    methods: Mapping[str, Fit],
    splits: Sequence[str] | None = None,
    folds: int = 5,
    repeats: int = 1,
    seed: int = 0,
) -> list[Result]:
    """A result for each split and method, on the entities that have a link. No splits means all that are allowed."""
    if repeats < 1:
        raise MirlinkError(f"An evaluation needs at least 1 repeat, not {repeats}.")
    if not (network.row_degrees.all() and network.column_degrees.all()):
        network = network.linked()
    # Where none is allowed, asking for the plainest gives the reason.
    chosen = list(dict.fromkeys(splits or splitting.allowed(network, folds) or ["pairs"]))
    for split in chosen:
        splitting.folds(network, split, folds, seed)
    tasks = [
        (split, repeat, number)
        for split in chosen
        for repeat in range(1 if split == "years" else repeats)
        for number in range(1 if split == "years" else folds)
    ]
    results = {}
    for method, fit in methods.items():
        work = partial(_one_fold, network, method, fit, folds, seed)
        # A large network's folds take turns, so that memory holds one; their blocks of scoring are shared out instead.
        large = network.shape[0] * network.shape[1] > KEPT_PAIRS
        outcomes = list(map(work, tasks) if large else run(work, tasks, f"Evaluating {method}", processes=True))
        for split in chosen:
            own = [outcome for task, outcome in zip(tasks, outcomes, strict=True) if task[0] == split and outcome]
            results[split, method] = _summary(method, split, own)
    return [results[split, method] for split in chosen for method in methods]


def _one_fold(
    network: Network, method: str, fit: Fit, folds: int, seed: int, task: tuple[str, int, int]
) -> Outcome | None:
    split, repeat, number = task
    dealt = splitting.folds(network, split, folds, [seed, repeat])
    if number >= len(dealt):
        return None
    model = fit(dealt[number].training, seed)

    def scores(columns: Indices) -> Floats:
        values = np.asarray(model.scores(columns))
        if values.shape != (network.shape[0], len(columns)) or not np.isfinite(values).all():
            raise MirlinkError(f"The method {method} must give one finite score for each pair, with no NaN.")
        return values

    return measure(dealt[number], scores), model.notes, model.approximations


def _summary(method: str, split: str, outcomes: Sequence[Outcome]) -> Result:
    figures, notes, approximations = zip(*outcomes, strict=True)
    spreads = {}
    for name in ("auc", "aupr", "recall_at_10"):
        values = [getattr(fold, name) for fold in figures]
        spreads[name] = float(np.mean(values))
        spreads[f"{name}_sd"] = float(np.std(values, ddof=1)) if len(values) > 1 else 0.0
    return Result(
        method,
        split,
        len(figures),
        **spreads,
        roc_false_rates=_thinned(FALSE_RATES),
        roc_true_rates=_thinned(np.mean([fold.true_rates for fold in figures], axis=0)),
        pr_recalls=_thinned(RECALLS),
        pr_precisions=_thinned(np.mean([fold.precisions for fold in figures], axis=0)),
        notes=tuple(dict.fromkeys(note for own in notes for note in own)),
        approximations=tuple(dict.fromkeys(name for own in approximations for name in own)),
    )


def _thinned(curve: Floats) -> list[float]:
    return curve.round(5).tolist()
