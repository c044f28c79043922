"""What the ensemble learns from a network."""

from dataclasses import dataclass, fields
from functools import partial
from importlib.metadata import version
from typing import Any

import numpy as np
from scipy.special import expit
from threadpoolctl import threadpool_limits

from mirlink.graphalg.ensemble.learner import Learner, learn, learnable, rule_of_thumb
from mirlink.graphalg.ensemble.rehearsal import ASKS, FOLDS, PAIRS, PUBLICATIONS, Examples, inner_folds, rehearse
from mirlink.graphalg.ensemble.signals import Signals, neighbours_of
from mirlink.graphalg.ensemble.traits import PROMINENCE, traits
from mirlink.graphalg.network import Floats, Indices, Network, Side
from mirlink.graphalg.parallel import run

FINISHING_LISTS = 0.3
"""Where there are PMIDs, the weight of the question of pairs beside that of publications."""


@dataclass(frozen=True)
class Newcomers:
    """Scales the chances of an entity with no link, since most such entities stay unstudied, and the rest gain few."""

    size: float
    """The links that a newcomer arrives with, as a share of an average entity's."""
    odds: float
    """The log-odds of being among the next newcomers, less the traits' part."""
    weights: dict[str, float]

    def factors(self, side: Side, degrees: Indices) -> Floats:
        own = traits(side)
        odds = sum((weight * own[name].astype(float) for name, weight in self.weights.items()), self.odds)
        return np.where(degrees > 0, 1, self.size * expit(odds))


@dataclass(frozen=True, eq=False)
class Learnt:
    """The weights, which hold for any network with the same kinds of feature."""

    panels: dict[tuple[bool, bool], list[tuple[float, Learner]]]
    """By whether the row and the column have a link: the learners whose chances are averaged, with their weights."""
    newcomers: tuple[Newcomers, Newcomers]
    notes: tuple[str, ...]


def learnt_from(network: Network, seed: int) -> Learnt:
    """From the shelf, if this network has been learnt before."""
    inputs = [_features(network.rows), _features(network.columns), network.reports, seed, version("scikit-learn")]
    return network.rows.shelf.fetch("ensemble", inputs, lambda: _train(network, seed))


def _features(side: Side) -> list[Any]:
    return [getattr(side, field.name) for field in fields(side) if field.name not in ("shelf", "memo")]


def _train(network: Network, seed: int) -> Learnt:
    import sklearn.linear_model  # noqa: F401 (its libraries must be loaded for the limit to reach them)

    neighbours, folds = neighbours_of(network), inner_folds(network, seed)
    with threadpool_limits(1, "blas"):
        examples = rehearse(network, neighbours, folds, seed)
        examples = {question: own for question, own in examples.items() if learnable(own)}
        questions = sorted(examples, key=lambda question: len(examples[question].rows))
        learners = dict(zip(questions, run(partial(_learn, examples, seed), questions, "Learning"), strict=True))
    mix = {PAIRS: FINISHING_LISTS, PUBLICATIONS: 1 - FINISHING_LISTS} if PUBLICATIONS in learners else {PAIRS: 1.0}
    notes = []
    if set(ASKS) - {PUBLICATIONS} - set(learners):
        names = list(Signals(network, neighbours, np.arange(network.shape[0])).block(np.arange(1)))
        if PAIRS not in learners:
            notes.append(
                f"{network.links.nnz:,} links are too few to learn from, so the ensemble used fixed weights for "
                "popularity, similar entities and seed sites. Its scores rank pairs, but are not chances."
            )
            learners, mix = {}, {PAIRS: 1.0}
        learners = dict.fromkeys(set(ASKS) - {PUBLICATIONS}, rule_of_thumb(names)) | learners
    panels: dict[tuple[bool, bool], list[tuple[float, Learner]]] = {}
    for question, asks in ASKS.items():
        if question in mix or not all(asks):
            panels.setdefault(asks, []).append((mix.get(question, 1.0), learners[question]))
    ends = (
        (network.rows, network.row_degrees, "row_degrees"),
        (network.columns, network.column_degrees, "column_degrees"),
    )
    rows, columns = (
        _newcomers(
            side,
            degrees,
            sum(
                weight * _arrival(degrees, [getattr(fold.training, name) for fold in folds[split]])
                for split, weight in mix.items()
            ),
        )
        for side, degrees, name in ends
    )
    return Learnt(panels, (rows, columns), tuple(notes))


def _learn(examples: dict[str, Examples], seed: int, question: str) -> Learner:
    return learn(question, examples[question], seed)


def _arrival(degrees: Indices, in_folds: list[Indices]) -> float:
    """The mean degree of the entities that folds left with no link, as a share of all linked entities' mean."""
    lost = [degrees[(left == 0) & (degrees > 0)] / degrees[degrees > 0].mean() for left in in_folds]
    return min(float(np.concatenate([[1 / FOLDS], *lost]).mean()), 1.0)


def _newcomers(side: Side, degrees: Indices, size: float) -> Newcomers:
    """As many newcomers as a fold holds are expected among the unlinked, and to look like the linked."""
    from sklearn.linear_model import LogisticRegression
    from sklearn.metrics import log_loss

    linked = degrees > 0
    count, rest = np.count_nonzero(linked), np.count_nonzero(~linked)
    plain = Newcomers(size, float(np.log(max(count, 1) / FOLDS / max(rest, 0.1))), {})
    own = {name: values for name, values in traits(side).items() if name in PROMINENCE and np.ptp(values)}
    if not own or min(count, rest) < FOLDS:
        return plain
    table = np.column_stack(list(own.values())).astype(float)
    model = LogisticRegression(solver="newton-cholesky").fit(table, linked)
    gain = log_loss(linked, np.full(len(side), linked.mean())) - log_loss(linked, model.predict_proba(table))
    # The Bayesian information criterion: where the unlinked look like the linked, weights would only add noise.
    if 2 * len(side) * gain < len(own) * np.log(len(side)):
        return plain
    return Newcomers(size, model.intercept_[0] - np.log(FOLDS), dict(zip(own, model.coef_[0].tolist(), strict=True)))
