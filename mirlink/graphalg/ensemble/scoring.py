"""Applies what was learnt to a network's pairs, and takes a score apart."""

from math import comb

import numpy as np
from scipy.special import expit
from threadpoolctl import threadpool_limits

from mirlink.graphalg.ensemble.kinds import BASELINE, Values
from mirlink.graphalg.ensemble.rehearsal import picked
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


class Scorer:
    """In the large form the logistic models score every pair, and the trees only each entity's best."""

    def __init__(self, network: Network, learnt: Learnt, large: bool) -> None:
        self._panels = learnt.panels
        self._linked_rows, self._linked_columns = network.row_degrees > 0, network.column_degrees > 0
        self._row_factors = learnt.newcomers[0].factors(network.rows, network.row_degrees)
        self._column_factors = learnt.newcomers[1].factors(network.columns, network.column_degrees)
        neighbours = neighbours_of(network)
        with threadpool_limits(1, "blas"):
            self.signals = Signals(network, neighbours, np.arange(network.shape[0]))
        self._row_bars = self._bars() if large else None

    def scores(self, columns: Indices) -> Floats:
        """All rows against these columns."""
        blocks = [self._block(part)[0] for part in self.signals.parts(np.asarray(columns, dtype=np.int64))]
        return np.concatenate([np.zeros((0, len(self._linked_rows))), *blocks]).T

    def contributions(self, row: int, column: int) -> dict[str, float]:
        """Shapley values of the kinds of signal, against ordinary pairs of entities that are as new as these."""
        scores, chosen, block = self._block(np.array([column]))
        own = picked(block, scores.shape, np.array([row]))
        panel = self._panels[bool(self._linked_rows[row]), bool(self._linked_columns[column])]
        kinds = sorted({name[0] for _, learner in panel for name in learner.weights})
        present = (np.arange(2 ** len(kinds))[:, None] >> np.arange(len(kinds))) % 2 == 1
        worths = np.zeros(len(present))
        for weight, learner in panel:
            mixed = {
                name: np.where(present[:, [kinds.index(name[0])]], own.get(name, np.float32(0)), typical).ravel()
                for name, typical in learner.typical.items()
            }
            count = max(map(len, mixed.values()), default=len(present))
            odds = learner.full(mixed, count) if chosen[0, row] else learner.quick(mixed, (count,))
            worths += weight * expit(odds.astype(float)).reshape(len(present), -1).mean(axis=1)
        worths *= self._row_factors[row] * self._column_factors[column] * (1 if chosen[0, row] else PASSED_OVER)
        shares = {}
        for place, kind in enumerate(kinds):
            without = np.flatnonzero(~present[:, place])
            orders = [len(kinds) * comb(len(kinds) - 1, size) for size in present[without].sum(axis=1)]
            shares[kind] = float(((worths[without + 2**place] - worths[without]) / orders).sum())
        shares = dict(sorted(shares.items(), key=lambda item: -item[1]))
        return {BASELINE: float(scores[0, row]) - sum(shares.values()), **shares}

    def _block(self, columns: Indices) -> tuple[Floats, Mask, Values]:
        """Columns by rows: the scores, which pairs got the full model, and the signals."""
        block = self.signals.block(columns)
        shape = (len(columns), len(self._linked_rows))
        scores, chosen = np.zeros(shape), np.ones(shape, dtype=bool)
        if self._row_bars is not None:
            scores = self._quick(block, columns)
            wanted = min(max(FEWEST_CANDIDATES, int(SHARE_OF_ROWS * shape[1])), shape[1])
            chosen = (scores >= np.partition(scores, -wanted, axis=1)[:, [-wanted]]) | (scores >= self._row_bars)
            chosen[self.signals.known[columns].nonzero()] = True
            scores *= PASSED_OVER
        for (row, column), panel in self._panels.items():
            asked = chosen & (self._linked_rows == row) & (self._linked_columns[columns] == column)[:, None]
            cells = np.flatnonzero(asked)
            if len(cells):
                signals = picked(block, shape, cells)
                chances = sum(weight * expit(one.full(signals, len(cells)).astype(float)) for weight, one in panel)
                down, across = np.divmod(cells, shape[1])
                scores[down, across] = chances * self._row_factors[across] * self._column_factors[columns[down]]
        return scores, chosen, block

    def _quick(self, block: Values, columns: Indices) -> Floats:
        """The logistic models' scores, with 0 for known links."""
        shape = (len(columns), len(self._linked_rows))
        scores = np.zeros(shape)
        for (row, column), panel in self._panels.items():
            down, across = np.flatnonzero(self._linked_columns[columns] == column), self._linked_rows == row
            if len(down) and across.any():
                lines = block
                if len(down) < len(columns):
                    lines = {name: values[down] if len(values) > 1 else values for name, values in block.items()}
                chances = sum(weight * expit(one.quick(lines, (len(down), shape[1]))) for weight, one in panel)
                scores[down] += chances * (across * self._row_factors)
        scores *= self._column_factors[columns, None]
        scores[self.signals.known[columns].nonzero()] = 0
        return scores

    def _bars(self) -> Floats:
        """For each row, about the quick score of its last candidate."""
        width = len(self._linked_columns)
        sample = np.sort(np.random.default_rng(0).permutation(width)[:SAMPLE])
        scores = np.concatenate([self._quick(self.signals.block(part), part) for part in self.signals.parts(sample)])
        wanted = int(np.ceil(min(max(FEWEST_CANDIDATES / width, SHARE_OF_COLUMNS), 1) * len(sample)))
        return np.partition(scores, -wanted, axis=0)[-wanted]
