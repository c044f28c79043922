"""What a score is worth: the share of held-out suggestions at that score that were real links."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from itertools import product
from math import nan

import numpy as np

from mirlink.graphalg.matrices import row_blocks
from mirlink.graphalg.metrics import TOP, Block, figures
from mirlink.graphalg.model import Model
from mirlink.graphalg.network import Floats, Indices, Mask, Network
from mirlink.graphalg.parallel import run
from mirlink.graphalg.splits import Fold, allowed, folds, hold_out, kin, tied_reports

FEWEST_HIDDEN = 20
"""Held-out links below which nothing is said."""
FEWEST_HITS, FEWEST_SUGGESTIONS = 10, 50
"""What each step of a precision curve rests on."""
SAMPLE_PAIRS, FEWEST_COLUMNS = 1_500_000, 500
"""A larger network is judged on a sample of its columns."""
DEPTH = 10
"""Few newcomers are held out, and one that is asked about may score below all their best, so more of each counts."""
CLEARLY = 2
"""Standard errors."""
NEWCOMERS = 0.1
"""The share of a side's entities that a fold of pairs hides whole, to judge suggestions for those with no link."""


@dataclass(frozen=True, eq=False)
class Curve:
    """A rising step function of the score."""

    bars: Floats
    """The score from which each step but the first holds."""
    steps: Floats

    def at(self, scores: Floats) -> Floats:
        return self.steps[np.searchsorted(self.bars, scores, side="right")]


@dataclass(frozen=True, eq=False)
class Calibration:
    """One held-out fold's verdict on a method. The figures are NaN, and the split None, if too few links were held."""

    linked_rows: Mask
    linked_columns: Mask
    curves: Mapping[tuple[bool, bool], Curve] = field(default_factory=dict)
    """By whether the row and the column have a link."""
    once_studied: Mapping[int, Curve] = field(default_factory=dict)
    """For a new row (0) or column (1) that is sure to be studied, so that its scores lack ``Model.studied``."""
    split: str | None = None
    auc: float = nan
    recall_at_10: float = nan
    popularity_auc: float = nan
    popularity_recall_at_10: float = nan
    beats_popularity: bool | None = None

    def precision(self, scores: Floats, rows: Indices, columns: Indices) -> Floats:
        """For these pairs and their scores. An index past the network's end is a new entity, with no link."""
        scores = np.asarray(scores)
        linked_rows = np.append(self.linked_rows, False).take(rows, mode="clip")
        linked_columns = np.append(self.linked_columns, False).take(columns, mode="clip")
        result = np.full(scores.shape, nan)
        for row, column in product((True, False), repeat=2):
            # Where too few entities were left with no link to have a curve of their own, that of the rest serves.
            if curve := self.curves.get((row, column)) or self.curves.get((True, True)):
                own = (linked_rows == row) & (linked_columns == column)
                result[own] = curve.at(scores[own])
        return result


def calibrate(network: Network, fit: Callable[[Network, int], Model], model: Model, seed: int, top: int) -> Calibration:
    """Fit once more without a fifth of the publications, or else of the links, and see what its suggestions find."""
    unknown = Calibration(network.row_degrees > 0, network.column_degrees > 0)
    random = np.random.default_rng([seed, 3])
    held = _held_out(network, random)
    if held is None:
        return unknown
    split, fold = held
    trial = fit(fold.training, seed)
    count = max(SAMPLE_PAIRS // network.shape[0], FEWEST_COLUMNS)
    columns = np.sort(random.permutation(network.shape[1])[:count])
    scores = _scores(trial, columns, network.shape[0])
    offered = np.ones(scores.shape, dtype=bool)
    if trial.ranked_rows is not None:
        offered &= trial.ranked_rows[:, None]
    if trial.ranked_columns is not None:
        offered &= trial.ranked_columns[columns]
    block = Block.of(fold, columns, np.where(offered, scores, -np.inf))
    now = _scores(model, columns, network.shape[0]).T
    curves = _curves(network, fold, columns, block, now, top)
    found = replace(unknown, curves=curves, once_studied=_once_studied(network, fold, columns, block, trial, top))
    return _judged(replace(found, split=split), fold, columns, np.where(offered, scores, scores.min() - 1))


def _held_out(network: Network, random: np.random.Generator) -> tuple[str, Fold] | None:
    reports, seed = network.reports, int(random.integers(2**31))
    if np.count_nonzero(reports.publications) * 2 > len(reports) and "publications" in allowed(network):
        # One long list can be most of a fold, so the fold of middling size is the most telling.
        dealt = sorted(folds(network, "publications", seed=seed), key=lambda fold: fold.hidden.nnz)
        fold = dealt[len(dealt) // 2]
        if FEWEST_HIDDEN <= fold.hidden.nnz < network.links.nnz:
            return "publications", fold
    if network.links.nnz < 5 * FEWEST_HIDDEN:
        return None
    ties = tied_reports(network)
    withheld = random.permutation(ties.max() + 1)[ties] % 5 == 0
    for side, ends in ((network.rows, reports.rows), (network.columns, reports.columns)):
        withheld |= (random.random(len(side))[kin(side)] < NEWCOMERS)[ends]
    fold = hold_out(network, withheld, ties)
    return ("pairs", fold) if len(fold.training.reports) else None


def _scores(model: Model, columns: Indices, height: int) -> Floats:
    return np.hstack(list(run(model.scores, [columns[part] for part in row_blocks(len(columns), height)])))


def _curves(
    network: Network, fold: Fold, columns: Indices, block: Block, now: Floats, top: int
) -> dict[tuple[bool, bool], Curve]:
    scores = block.scores
    ranked = scores > -np.inf
    suggested = ranked & np.logical_or(*_suggested(scores, top, network.shape[1]))
    curves = {}
    for row in (True, False):
        for column in (True, False):
            rows_then, columns_then = (
                (fold.training.row_degrees > 0) == row,
                (fold.training.column_degrees > 0) == column,
            )
            own = ranked & rows_then & columns_then[columns, None]
            if np.count_nonzero(own & suggested) < FEWEST_SUGGESTIONS:
                continue
            curve = _curve(scores[own & suggested], block.hidden[own & suggested], block.hidden[own].mean())
            # Scores drift between the two fits. The pairs that are unknown to both show by how much.
            both = own & ~block.hidden & ((network.row_degrees > 0) == row)
            both &= ((network.column_degrees > 0) == column)[columns, None]
            curves[row, column] = replace(curve, bars=_rescaled(curve.bars, scores[both], now[both]))
    return curves


def _once_studied(
    network: Network, fold: Fold, columns: Indices, block: Block, trial: Model, top: int
) -> dict[int, Curve]:
    """From the entities that the fold took every link from. Those that never had one would only add misses."""
    if trial.studied is None:
        return {}
    bare_rows = (fold.training.row_degrees == 0) & (network.row_degrees > 0)
    bare_columns = (fold.training.column_degrees == 0) & (network.column_degrees > 0)
    sides = (bare_rows, trial.studied[0]), (bare_columns[columns, None], trial.studied[1][columns, None])
    curves = {}
    for axis, best in enumerate(_suggested(block.scores, DEPTH * top, network.shape[1])):
        bare, studied = sides[axis]
        own = bare & (block.scores > -np.inf)
        if np.count_nonzero(kept := own & best) >= FEWEST_SUGGESTIONS:
            curves[axis] = _curve((block.scores / studied)[kept], block.hidden[kept], block.hidden[own].mean())
    return curves


def _suggested(scores: Floats, top: int, width: int) -> tuple[Mask, Mask]:
    """Each row's best and each column's, in a sample of a network that has this many columns."""
    return _among_best(scores.T, int(np.ceil(top * len(scores) / width))).T, _among_best(scores, top)


def _among_best(scores: Floats, top: int) -> Mask:
    top = min(top, scores.shape[1])
    return scores >= np.partition(scores, -top, axis=1)[:, [-top]]


def _curve(scores: Floats, hits: Mask, base_rate: float) -> Curve:
    """Steps are cut from the top, each wide enough to trust, and pooled where a lower one would be the better."""
    levels, level = np.unique(-scores, return_inverse=True)
    seen, found = np.bincount(level).cumsum(), np.bincount(level, hits).cumsum()
    steps: list[tuple[float, float, float]] = []
    taken, counted = 0, 0.0
    while taken < seen[-1]:
        enough = max(FEWEST_SUGGESTIONS, taken // 8)
        last = max(np.searchsorted(seen, taken + enough), np.searchsorted(found, counted + FEWEST_HITS))
        if last >= len(seen) or seen[-1] - seen[last] < FEWEST_SUGGESTIONS:
            last = np.intp(len(seen) - 1)
        size, real = seen[last] - taken, found[last] - counted
        while steps and real / size >= steps[-1][2] / steps[-1][1]:
            _, more, more_real = steps.pop()
            size, real = size + more, real + more_real
        steps.append((-levels[last], size, real))
        taken, counted = seen[last], found[last]
    bars, sizes, reals = np.array(steps[::-1]).T
    # One more miss in each step keeps a lucky run from reading as certainty.
    shares = np.maximum.accumulate(reals / (sizes + 1))
    return Curve(bars, np.append(min(base_rate, shares[0]), shares))


def _rescaled(bars: Floats, then: Floats, now: Floats) -> Floats:
    """The scores that stand as high among ``now`` as the bars do among ``then``."""
    if len(then) < FEWEST_SUGGESTIONS:
        return bars
    then, now = np.sort(then), np.sort(now)
    places = np.searchsorted(then, bars.astype(then.dtype))
    # No pair shows the drift above the highest one, so it is taken to go on from there.
    return np.where(places < len(now), now.take(places, mode="clip"), now[-1] + (bars - then[-1]))


def _judged(calibration: Calibration, fold: Fold, columns: Indices, scores: Floats) -> Calibration:
    """A method beats popularity if it is clearly ahead on one figure, and not clearly behind on the other.

    Only pairs whose ends both kept a link count. An entity left with none is sure to have a hidden one, so merely
    not ranking it last would beat popularity, even on random links.
    """
    fold = replace(fold, rows=np.flatnonzero(fold.training.row_degrees))
    ranked = fold.training.column_degrees[columns] > 0
    block = Block.of(fold, columns[ranked], scores[:, ranked])
    if not block.hidden.any():
        return calibration
    by_row = np.where(block.scores > -np.inf, (1 + fold.training.row_degrees[fold.rows]).astype(np.float32), -np.inf)
    by_both = by_row * (1 + fold.training.column_degrees[columns[ranked], None]).astype(np.float32)
    own, *popular = (figures([Block(values, block.hidden)].copy) for values in (block.scores, by_row, by_both))
    auc, recall = max(one.auc for one in popular), max(one.recall_at_10 for one in popular)
    hidden = block.hidden.sum(axis=1)
    errors = np.sqrt(
        [(auc * (1 - auc) + 0.01) / 3 / hidden.sum(), (recall * (1 - recall) + 0.01) / np.minimum(hidden, TOP).sum()]
    )
    leads = np.array([own.auc - max(auc, 0.5), own.recall_at_10 - recall]) / errors
    return replace(
        calibration,
        auc=own.auc,
        recall_at_10=own.recall_at_10,
        popularity_auc=auc,
        popularity_recall_at_10=recall,
        beats_popularity=bool(leads.max() > CLEARLY and leads.min() > -CLEARLY),
    )
