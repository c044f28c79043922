"""How much to expect of an entity that has no link.

The learners for such entities suppose that they will gain as many links as the others have. Most stay unstudied,
above all those that are not expressed, and the rest gain few at first.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from mirlink.graphalg.ensemble.learner import Learner
from mirlink.graphalg.ensemble.rehearsal import FOLDS, Examples
from mirlink.graphalg.ensemble.traits import traits
from mirlink.graphalg.network import Floats, Indices, Network, Side

PROMINENCE = ("mean expression", "peak expression", "has expression", "accession", "hairpin")
"""The traits that bear on whether anyone has studied an entity."""


@dataclass(frozen=True)
class Newcomers:
    """For one side."""

    size: float
    """The links that a newcomer arrives with, as a share of an average entity's."""
    rate: float
    """The logarithm of the rate at which such an entity is taken up, less the traits' part."""
    weights: dict[str, float]
    missed: float
    """The share of the entities with no link that have some, all missed."""

    def studied(self, side: Side, degrees: Indices) -> Floats:
        """Each entity's chance of being among the next newcomers; 1 if it has a link."""
        own = traits(side)
        rates = sum((weight * own[name].astype(float) for name, weight in self.weights.items()), self.rate)
        return np.where(degrees > 0, 1, -np.expm1(-np.exp(np.clip(rates, -30, 30))))

    def leanings(self, links: sparse.csr_array) -> Floats:
        """For each partner, how much likelier a newcomer's link to it is than its popularity says.

        An entity whose links were all missed had few, so it resembles those that have one (the Good-Turing estimate).
        """
        single = np.diff(links.indptr) == 1
        seen, expected = single @ links, links.sum(axis=0) * single.sum() / links.nnz
        excess = ((seen - expected) ** 2 - seen).sum()
        if excess <= 0:
            return np.ones(len(seen))
        # Shrunk towards 1 as far as counting noise explains the differences.
        prior = (expected**2).sum() / excess
        return 1 + self.missed * (seen - expected) / (expected + prior)


class Expectations:
    """What the chances of a network's pairs are multiplied by: 1 where both ends have a link."""

    def __init__(self, network: Network, new_rows: Newcomers, new_columns: Newcomers) -> None:
        self._linked_rows, self._linked_columns = network.row_degrees > 0, network.column_degrees > 0
        rows = new_rows.studied(network.rows, network.row_degrees)
        columns = new_columns.studied(network.columns, network.column_degrees)
        self.studied = rows, columns
        self._of_rows, self._of_columns = new_rows.size * rows, new_columns.size * columns
        self._to_columns = new_rows.leanings(network.links)
        # A link between two newcomers is discounted for their size only once, by the smaller.
        to_rows = new_columns.leanings(network.links.T.tocsr())
        self._to_rows = np.where(self._linked_rows, to_rows, rows * min(new_rows.size / new_columns.size, 1))

    def factors(self, columns: Indices) -> Floats:
        """Columns by rows."""
        factors = np.where(self._linked_rows, 1, self._to_columns[columns, None] * self._of_rows)
        new = ~self._linked_columns[columns]
        factors[new] = self._of_columns[columns[new], None] * self._to_rows
        return np.minimum(factors, 1)


def lacking_links(examples: Examples, of_pairs: Learner) -> float:
    """How many links the network lacks for each that it has, or 0 where no pair is sure enough to tell.

    A sure pair of an inner fold is a link: either the fold hid it, or the network lacks it. The ratio of the two is
    taken down to a quarter of the hidden links and down to half, and extended to the very top.
    """
    order = np.argsort(-of_pairs.quick(examples.signals, examples.hidden.shape), kind="stable")
    found, passed = examples.hidden[order].cumsum(), examples.weights[order].cumsum()
    ends = np.searchsorted(found, [found[-1] / 4, found[-1] / 2])
    quarter, half = passed[ends] / found[ends] - 1
    return max(float(2 * quarter - half), 0) / FOLDS


def newcomers(side: Side, degrees: Indices, splits: Iterable[Iterable[Indices]], lacking: float) -> Newcomers:
    """Expects as many as an inner fold holds, like the linked in traits, and in size like those that folds left bare.

    ``splits`` holds, for each kind of inner fold, the degrees in each fold's training data. ``lacking`` is
    from ``lacking_links``: for each entity with one link, about that many have had their only link missed.
    """
    from sklearn.linear_model import LogisticRegression
    from sklearn.metrics import log_loss

    linked = degrees > 0
    relative = degrees / degrees[linked].mean()
    sizes = [np.concatenate([[1 / FOLDS], *(relative[linked & (left == 0)] for left in own)]).mean() for own in splits]
    size = min(float(np.exp(np.log(sizes).mean())), 1.0)
    count, rest = int(linked.sum()), int((~linked).sum())
    # A handful of unlinked entities is too few to take for the missed ones.
    missed = min(lacking * np.count_nonzero(degrees == 1) / (rest + 10), 1.0) if rest else 0.0
    plain = Newcomers(size, float(np.log(count / FOLDS / max(rest, 0.1))), {}, missed)
    own = {name: values for name, values in traits(side).items() if name in PROMINENCE and np.ptp(values)}
    if not own or min(count, rest) < FOLDS:
        return plain
    table = np.column_stack(list(own.values())).astype(float)
    model = LogisticRegression(solver="newton-cholesky").fit(table, linked)
    gain = log_loss(linked, np.full(len(side), linked.mean())) - log_loss(linked, model.predict_proba(table))
    # The Bayesian information criterion: where the unlinked look like the linked, weights would only add noise.
    if 2 * len(side) * gain < len(own) * np.log(len(side)):
        return plain
    weights = dict(zip(own, model.coef_[0].tolist(), strict=True))
    return Newcomers(size, model.intercept_[0] - np.log(FOLDS), weights, missed)
