"""Learns one question from its examples: a logistic model, and boosted trees as far as they prove better."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from threadpoolctl import ThreadpoolController

from mirlink.graphalg.ensemble import kinds
from mirlink.graphalg.ensemble.kinds import Name, Values
from mirlink.graphalg.ensemble.rehearsal import NEW_ROW, Examples
from mirlink.graphalg.network import Floats

FEWEST_LINKS = 30
"""Hidden links that a logistic model needs."""
FEWEST_FOR_TREES = 400
TYPICAL = 16
"""Ordinary pairs that an explanation compares with."""
PARAMS = dict(
    max_iter=100,
    learning_rate=0.1,
    max_leaf_nodes=24,
    min_samples_leaf=20,
    l2_regularization=3,
    max_bins=63,
    max_features=0.3,
)
C = 0.03


@dataclass(frozen=True, eq=False)
class Learner:
    """Turns signals into log-odds."""

    weights: dict[Name, float]
    intercept: float
    typical: Values
    trees: Any = None
    trust: float = 0.0
    """The trees' share in the log-odds."""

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
        if self.trees is None or not count:
            return quick
        with _one_thread():
            return quick + self.trust * (self.trees.decision_function(self.table(signals, quick)) - quick)

    def table(self, signals: Values, quick: Floats) -> Floats:
        return np.column_stack([quick, *(signals.get(name, np.zeros_like(quick)) for name in self.weights)])


def learnable(examples: Examples) -> bool:
    return min(np.count_nonzero(examples.hidden), np.count_nonzero(~examples.hidden)) >= FEWEST_LINKS


def rule_of_thumb(names: list[Name]) -> Learner:
    """Fixed weights for too few examples: popularity, the neighbours' votes and a seed site each raise the odds."""
    weights = {name: 0.5 for name in names if name[1] == "links" or name[1].endswith("share 2")}
    weights |= {name: 2.0 for name in names if name == (kinds.SITES, "any of 7")}
    return Learner(weights, -6.0, {name: np.zeros(1, dtype=np.float32) for name in weights})


def learn(question: str, examples: Examples, seed: int) -> Learner:
    from sklearn.ensemble import HistGradientBoostingClassifier
    from sklearn.linear_model import LogisticRegression

    random = np.random.default_rng([seed, 2])
    signals = {name: values for name, values in examples.signals.items() if np.ptp(values) > 1e-6}
    if not signals:
        return rule_of_thumb([])
    hidden, weights = examples.hidden, examples.weights
    table = np.column_stack(list(signals.values())).astype(float)
    means, spreads = table.mean(axis=0), table.std(axis=0)
    model = LogisticRegression(C=C, solver="newton-cholesky", tol=1e-6)
    slopes = model.fit((table - means) / spreads, hidden, sample_weight=weights).coef_[0] / spreads
    ordinary = random.choice(len(weights), TYPICAL, p=weights / weights.sum())
    typical = {name: values[ordinary] for name, values in signals.items()}
    linear = Learner(dict(zip(signals, slopes.tolist(), strict=True)), model.intercept_[0] - means @ slopes, typical)
    if np.count_nonzero(hidden) < FEWEST_FOR_TREES:
        return linear
    quick = linear.quick(signals, hidden.shape)
    table = linear.table(signals, quick)
    trees = HistGradientBoostingClassifier(**PARAMS, early_stopping=False, random_state=int(random.integers(2**31)))
    with _one_thread():
        trees.fit(table, hidden, sample_weight=weights)
    return Learner(linear.weights, linear.intercept, typical, trees, 0.6)


def _one_thread() -> Any:
    """OpenMP's sums depend on the number of threads, and its waiting threads spin."""
    return ThreadpoolController().limit(limits=1, user_api="openmp")
