"""How much to expect of an entity that has no link.

The learners for such entities suppose that they will gain as many links as the others have. Most stay unstudied,
above all those that are not expressed, and the rest gain few at first.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from mirlink.graphalg.ensemble.rehearsal import FOLDS
from mirlink.graphalg.ensemble.traits import traits
from mirlink.graphalg.network import Floats, Indices, Side

PROMINENCE = ("mean expression", "peak expression", "has expression", "accession", "hairpin")
"""The traits that bear on whether anyone has studied an entity."""


@dataclass(frozen=True)
class Newcomers:
    """For one side."""

    size: float
    """The links that a newcomer arrives with, as a share of an average entity's."""
    odds: float
    """The log-odds of being among the next newcomers, less the traits' part."""
    weights: dict[str, float]

    def factors(self, side: Side, degrees: Indices) -> Floats:
        """What each entity's chances are multiplied by: 1 if it has a link."""
        own = traits(side)
        odds = sum((weight * own[name].astype(float) for name, weight in self.weights.items()), self.odds)
        return np.where(degrees > 0, 1, self.size * expit(odds))


def newcomers(side: Side, degrees: Indices, splits: Iterable[Iterable[Indices]]) -> Newcomers:
    """Expects as many as an inner fold holds, like the linked in traits, and in size like those that folds left bare.

    ``splits`` holds, for each kind of inner fold, the degrees in each fold's training data.
    """
    from sklearn.linear_model import LogisticRegression
    from sklearn.metrics import log_loss

    linked = degrees > 0
    relative = degrees / degrees[linked].mean()
    sizes = [np.concatenate([[1 / FOLDS], *(relative[linked & (left == 0)] for left in own)]).mean() for own in splits]
    size = min(float(np.exp(np.log(sizes).mean())), 1.0)
    count, rest = int(linked.sum()), int((~linked).sum())
    plain = Newcomers(size, float(np.log(count / FOLDS / max(rest, 0.1))), {})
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
