"""Puts what the next publication is likely to report among each column's best.

A model of hidden pairs learns above all to finish the lists that were published, while the next publication often
follows the rows' track record. Where it does, a column's few likely pairs come first, and the best by record next.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit

from mirlink.graphalg.ensemble import kinds
from mirlink.graphalg.ensemble.kinds import Values
from mirlink.graphalg.ensemble.learner import Learner, logistic
from mirlink.graphalg.ensemble.rehearsal import Examples
from mirlink.graphalg.ensemble.signals import ABUNDANCE, PULL, RECORD
from mirlink.graphalg.network import Floats, Mask, Side

BY_CHANCE, BY_RECORD = 3, 10
"""A column's first places, and the length of the shortlist that follows them. The two often overlap."""
LIKELY = 0.04
"""The chance that a pair needs to keep one of the first places. Below it, the pair gives way to the shortlist."""
WEIGHTS = {RECORD: 1.0, ABUNDANCE: 0.3, PULL: 0.6}
RISE, FALL = 0.05, 8
"""How steeply the log-odds follow the merit above the shortlist's last, and below it."""
GAP = 0.01
"""In log-odds, between the next place's chance and the shortlist's last. The pairs that give way fit into it."""
LEAST = 1e-30


class Marks(NamedTuple):
    """For each column of a block."""

    bar: Floats
    """The merit that earns a place on the shortlist."""
    level: Floats
    """The chance that goes with that place."""


@dataclass(frozen=True, eq=False)
class Shortlist:
    """A pair's merit is its row's record, with some heed paid to its chance."""

    record: Learner
    heed: float

    def marks(self, signals: Values, chances: Floats, unknown: Mask, linked_rows: Mask) -> Marks:
        merits = np.where(unknown & linked_rows, self._merits(signals, chances), -1 / LEAST)
        return Marks(_at_place(merits, BY_RECORD), _at_place(chances * unknown, BY_CHANCE + 1))

    def reordered(self, signals: Values, chances: Floats, linked_rows: Mask, marks: Marks) -> Floats:
        """The chances, with the shortlist just above the level, and the pairs that give way to it in between."""
        level = logit(marks.level)
        lead = self._merits(signals, chances) - marks.bar
        listed = expit(level + GAP + np.where(lead < 0, FALL * lead, RISE * 5 * np.tanh(lead / 5)))
        behind = expit(level + GAP * (1 - marks.level / np.maximum(chances, LEAST)))
        # The level is 0 in a column with only a few unknown pairs, and then none gives way.
        gives_way = (marks.level > 0) & (marks.level < chances) & (chances < LIKELY)
        return np.maximum(np.where(gives_way, behind, chances), listed * linked_rows)

    def _merits(self, signals: Values, chances: Floats) -> Floats:
        return self.record.quick(signals, chances.shape) + self.heed * np.log(np.maximum(chances, LEAST))


def shortlist(examples: Examples, of_pairs: Learner, columns: Side) -> Shortlist | None:
    """From folds of publications. There is none where they show that the model of pairs is the better guide."""
    signals, shape = examples.signals, examples.hidden.shape
    fixed = {name: weight for name in signals for end, weight in WEIGHTS.items() if name[1].endswith(end)}
    record = Learner(fixed, 0.0, {})
    by_record, by_chance = ("guide", "record"), ("guide", "chance")
    guides = {by_record: record.quick(signals, shape), by_chance: of_pairs.quick(signals, shape)}
    # What tells columns apart must not be credited to either guide, and only the top of a column matters.
    guides |= {
        name: signals[name]
        for label in ("links", "publications")
        if (name := (kinds.popularity(columns), label)) in signals
    }
    prominence = np.exp(next(values for name, values in signals.items() if name[1] == RECORD))
    slopes = logistic(guides, examples.hidden, examples.evened() * prominence, shrinkage=1).weights
    of_record, of_chance = slopes.get(by_record, 0), max(slopes.get(by_chance, 0), 0)
    # The likelihood rewards the long lists, which reach far below the top, so the heed is halved.
    return Shortlist(record, of_chance / of_record / 2) if of_record > of_chance else None


def _at_place(values: Floats, place: int) -> Floats:
    place = min(place, values.shape[1])
    return np.partition(values, -place, axis=1)[:, [-place]]
