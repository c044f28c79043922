"""Learns one question from its examples: a logistic model, and boosted trees on what it gets wrong."""

from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np
from scipy.special import expit
from threadpoolctl import ThreadpoolController

from mirlink.graphalg.ensemble import kinds
from mirlink.graphalg.ensemble.kinds import Name, Values
from mirlink.graphalg.ensemble.rehearsal import Examples
from mirlink.graphalg.network import Floats, Indices, Mask, Network

FEWEST_LINKS, FEWEST_FOR_TREES = 30, 800
"""Hidden links that the logistic model needs, and that the trees need."""
TYPICAL = 16
"""Ordinary pairs that an explanation compares with."""
SHRINKAGE = 0.01
LEAST_SPREAD = 0.1
"""Signals are of the order of 1. One that barely varies in training must not get a vast weight."""
BINS = 63
TREES = {
    "max_iter": 150,
    "learning_rate": 0.08,
    "min_samples_leaf": 40,
    "l2_regularization": 5,
    "max_bins": BINS,
    "max_features": 0.3,
    "early_stopping": False,
}
TRUSTS = (0, 0.5, 0.75, 1)


@dataclass(frozen=True, eq=False)
class Learner:
    """Turns signals into log-odds."""

    weights: dict[Name, float]
    intercept: float
    typical: Values
    trees: Any = None
    trust: float = 0.0
    """Scales the trees' correction."""

    def quick(self, signals: Values, shape: tuple[int, ...]) -> Floats:
        """The logistic model alone. It adds one signal at a time, so that rounding is the same for any block."""
        total = np.full(shape, self.intercept, dtype=np.float32)
        for name, weight in self.weights.items():
            if name in signals:
                total += signals[name] * np.float32(weight)
        return total

    def full(self, signals: Values, count: int) -> Floats:
        """For a list of pairs."""
        quick = self.quick(signals, (count,))
        if self.trees is None:
            return quick
        with one_thread("openmp"):
            return quick + self.trust * self.trees.decision_function(self.table(signals, quick))

    def table(self, signals: Values, quick: Floats) -> Floats:
        """What the trees see."""
        blank = np.zeros_like(quick)
        return np.array([quick, *(signals.get(name, blank) for name in self.weights)]).T.astype(float, order="C")


def learnable(examples: Examples) -> bool:
    return int(np.bincount(examples.hidden, minlength=2).min()) >= FEWEST_LINKS


def rule_of_thumb(names: list[Name], network: Network) -> Learner:
    """Fixed weights for too few examples: popularity, the neighbours' votes and a seed site each raise the odds."""
    weights = {name: 0.3 for name in names if name[1].endswith("share 2")}
    weights |= {name: 0.5 for name in names if name[1] == "links"}
    weights |= {name: 2.0 for name in names if name == (kinds.SITES, "any of 7")}
    density = network.links.nnz / np.count_nonzero(network.row_degrees) / np.count_nonzero(network.column_degrees)
    intercept = float(np.log(density)) - 3
    return Learner(weights, intercept, {name: np.zeros(1, dtype=np.float32) for name in weights})


def logistic(signals: Values, hidden: Mask, weights: Floats, shrinkage: float = SHRINKAGE) -> Learner:
    """A ridge logistic regression on the signals that vary."""
    from sklearn.linear_model import LogisticRegression

    signals = {name: values for name, values in signals.items() if np.ptp(values) > 1e-6}
    if not signals:
        return Learner({}, float(np.log(weights[hidden].sum() / weights[~hidden].sum())), {})
    table = np.array(list(signals.values()), dtype=float).T
    means, spreads = table.mean(axis=0), np.maximum(table.std(axis=0), LEAST_SPREAD)
    model = LogisticRegression(C=shrinkage, solver="newton-cholesky", tol=1e-6)
    slopes = model.fit((table - means) / spreads, hidden, sample_weight=weights).coef_[0] / spreads
    ordinary = np.searchsorted(weights.cumsum(), (np.arange(TYPICAL) + 0.5) / TYPICAL * weights.sum())
    typical = {name: values[ordinary] for name, values in signals.items()}
    return Learner(dict(zip(signals, slopes.tolist(), strict=True)), model.intercept_[0] - means @ slopes, typical)


def learn(examples: Examples, weights: Floats, groups: Indices, seed: int) -> Learner:
    """The trees are trusted as far as they help on groups of examples that they were not grown on."""
    hidden = examples.hidden
    linear = logistic(examples.signals, hidden, weights)
    if np.count_nonzero(hidden) < FEWEST_FOR_TREES:
        return linear
    random = np.random.default_rng([seed, 2])
    quick = linear.quick(examples.signals, hidden.shape)
    table = linear.table(examples.signals, quick)
    # Weighted by the logistic model's surprise, the examples' log-odds are what that model lacks.
    surprises = weights * expit(np.where(hidden, -quick, quick))
    least = np.mean(surprises[hidden]) / 3
    drawn = random.random(len(hidden)) * least < surprises
    surprises = np.maximum(surprises, least)
    aside = random.permutation(groups.max() + 1)[groups] % 4 == 0
    if min(np.bincount(2 * aside[drawn] + hidden[drawn], minlength=4)) < FEWEST_LINKS:
        return linear

    snapped = np.array([_snapped(values) for values in table[drawn].T]).T

    def grown(on: Mask, **changes: Any) -> Any:
        from sklearn.ensemble import HistGradientBoostingClassifier

        leaves = int(np.clip(np.count_nonzero(hidden) // 500, 6, 31))
        trees = HistGradientBoostingClassifier(
            **TREES | changes, max_leaf_nodes=leaves, random_state=int(random.integers(2**31))
        )
        return trees.fit(snapped[on[drawn]], hidden[on], sample_weight=surprises[on])

    with one_thread("openmp"):
        corrections = grown(drawn & ~aside, max_iter=TREES["max_iter"] // 3).decision_function(table[aside])
        signs = np.where(hidden[aside], -1, 1)
        losses = [weights[aside] @ np.logaddexp(0, signs * (quick[aside] + trust * corrections)) for trust in TRUSTS]
        trust = TRUSTS[np.argmin(losses)] if min(losses) < 0.995 * losses[0] else 0
        return replace(linear, trees=grown(drawn), trust=trust) if trust else linear


def _snapped(values: Floats) -> Floats:
    """Moved to the nearest of a few quantiles, which spares scikit-learn its far slower weighted ones."""
    distinct = np.unique(values)
    levels = distinct[np.unique(np.linspace(0, len(distinct) - 1, BINS).astype(int))]
    return levels[np.searchsorted((levels[1:] + levels[:-1]) / 2, values)]


def one_thread(library: str) -> Any:
    """Limits ``blas`` or ``openmp`` within a block, since their sums depend on the number of threads."""
    return _thread_pools().select(user_api=library).limit(limits=1)


@cache
def _thread_pools() -> ThreadpoolController:
    import sklearn.ensemble  # noqa: F401 (the controller sees only the libraries that are loaded)

    return ThreadpoolController()
