"""Applies what was learnt to a network's pairs, and takes a score apart."""

from dataclasses import dataclass
from math import comb

import numpy as np
from scipy.special import expit

from mirlink.graphalg.ensemble import kinds
from mirlink.graphalg.ensemble.kinds import Values, picked
from mirlink.graphalg.ensemble.learner import one_thread
from mirlink.graphalg.ensemble.newcomers import Expectations
from mirlink.graphalg.ensemble.shortlist import Marks
from mirlink.graphalg.ensemble.signals import Signals, neighbours_of
from mirlink.graphalg.ensemble.training import Learnt
from mirlink.graphalg.network import Floats, Indices, Mask, Network

FEWEST_CANDIDATES = 40
SHARE_OF_ROWS, SHARE_OF_COLUMNS = 0.04, 0.01
"""In the large form, the candidates of each column and of each row."""
SAMPLE = 1000
"""Columns from which each row's bar for candidates is judged."""
PASSED_OVER = 0.5
"""Scales the quick score of a pair that is no candidate."""


@dataclass(frozen=True, eq=False)
class _Scored:
    """A block, columns by rows, with what an explanation needs."""

    scores: Floats
    signals: Values
    candidates: Mask
    marks: Marks | None


class Scorer:
    """In the large form the logistic models score every pair, and the trees only each entity's best."""

    def __init__(self, network: Network, learnt: Learnt, large: bool) -> None:
        self._learners, self._shortlist = learnt.learners, learnt.shortlist
        self._linked_rows, self._linked_columns = network.row_degrees > 0, network.column_degrees > 0
        self.expected = Expectations(network, learnt.new_rows, learnt.new_columns)
        neighbours = neighbours_of(network)
        with one_thread("blas"):
            self.signals = Signals(network, neighbours, np.arange(network.shape[0]))
        self.screens = large and any(learner.trees is not None for learner in self._learners.values())
        """Whether only candidates get the trees."""
        self._row_bars = self._bars() if self.screens else None

    def scores(self, columns: Indices) -> Floats:
        """All rows against these columns."""
        blocks = [self._block(part).scores for part in self.signals.parts(np.asarray(columns, dtype=np.int64))]
        return np.concatenate([np.zeros((0, len(self._linked_rows))), *blocks]).T

    def contributions(self, row: int, column: int) -> dict[str, float]:
        """Shapley values of the kinds of signal, against ordinary pairs of entities that are as new as these."""
        block = self._block(np.array([column]))
        own = picked(block.signals, block.scores.shape, np.array([row]))
        learner = self._learners[bool(self._linked_rows[row]), bool(self._linked_columns[column])]
        players = sorted({name[0] for name in learner.typical})
        present = (np.arange(2 ** len(players))[:, None] >> np.arange(len(players))) % 2 == 1
        mixed = own | {
            name: np.where(present[:, [players.index(name[0])]], own.get(name, np.float32(0)), typical).ravel()
            for name, typical in learner.typical.items()
        }
        count = max(map(len, mixed.values()))
        if block.candidates[0, row]:
            worths = expit(learner.full(mixed, count).astype(float))
        else:
            worths = PASSED_OVER * expit(learner.quick(mixed, (count,)).astype(float))
        worths *= self.expected.factors(np.array([column]))[0, row]
        if self._shortlist and block.marks:
            worths = self._shortlist.reordered(mixed, worths[None], self._linked_rows[[row]], block.marks)
        shares = _shapley(worths.reshape(len(present), -1).mean(axis=1), present)
        ordered = dict(sorted(zip(players, shares, strict=True), key=lambda item: -item[1]))
        return {kinds.BASELINE: float(block.scores[0, row]) - sum(ordered.values()), **ordered}

    def _block(self, columns: Indices) -> _Scored:
        signals, known = self.signals.block(columns), self.signals.known[columns].astype(bool).toarray()
        scores, candidates = np.zeros(known.shape), np.ones(known.shape, dtype=bool)
        factors = self.expected.factors(columns)
        if self._row_bars is not None:
            scores = self._quick(signals, columns, factors)
            wanted = min(max(FEWEST_CANDIDATES, int(SHARE_OF_ROWS * known.shape[1])), known.shape[1])
            column_bars = np.partition(scores, -wanted, axis=1)[:, [-wanted]]
            candidates = known | (scores >= column_bars) | (scores >= self._row_bars)
            scores *= PASSED_OVER
        for (row, column), learner in self._learners.items():
            asked = candidates & (self._linked_rows == row) & (self._linked_columns[columns] == column)[:, None]
            if len(cells := np.flatnonzero(asked)):
                chances = expit(learner.full(picked(signals, known.shape, cells), len(cells)).astype(float))
                scores.put(cells, chances * factors.take(cells))
        if self._shortlist is None:
            return _Scored(scores, signals, candidates, None)
        marks = self._shortlist.marks(signals, scores, ~known, self._linked_rows)
        scores = self._shortlist.reordered(signals, scores, self._linked_rows, marks)
        return _Scored(scores, signals, candidates, marks)

    def _quick(self, signals: Values, columns: Indices, factors: Floats) -> Floats:
        """The logistic models' scores, with 0 for known links."""
        scores = np.zeros((len(columns), len(self._linked_rows)))
        for (row, column), learner in self._learners.items():
            down, across = np.flatnonzero(self._linked_columns[columns] == column), self._linked_rows == row
            if len(down) and across.any():
                lines = signals
                if len(down) < len(columns):
                    lines = {name: values[down] if len(values) > 1 else values for name, values in signals.items()}
                scores[down] += expit(learner.quick(lines, (len(down), len(across)))) * across
        scores *= factors
        scores[self.signals.known[columns].nonzero()] = 0
        return scores

    def _bars(self) -> Floats:
        """For each row, about the quick score of its last candidate."""
        width = len(self._linked_columns)
        sample = np.sort(np.random.default_rng(0).permutation(width)[:SAMPLE])
        parts = self.signals.parts(sample)
        scores = np.concatenate(
            [self._quick(self.signals.block(one), one, self.expected.factors(one)) for one in parts]
        )
        wanted = int(np.ceil(min(max(FEWEST_CANDIDATES / width, SHARE_OF_COLUMNS), 1) * len(sample)))
        return np.partition(scores, -wanted, axis=0)[-wanted]


def _shapley(worths: Floats, present: Mask) -> list[float]:
    """``worths`` has one entry for each coalition, numbered by the bits of its players."""
    count, shares = present.shape[1], []
    for player in range(count):
        without = np.flatnonzero(~present[:, player])
        orders = [count * comb(count - 1, size) for size in present[without].sum(axis=1)]
        shares.append(float(((worths[without + 2**player] - worths[without]) / orders).sum()))
    return shares
