"""Inner folds: the ensemble hides links from itself, and keeps examples of what was hidden and what was not."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from mirlink.graphalg.ensemble.axis import Neighbours
from mirlink.graphalg.ensemble.kinds import Values, picked
from mirlink.graphalg.ensemble.signals import Signals
from mirlink.graphalg.network import Floats, Indices, Mask, Network, Side
from mirlink.graphalg.parallel import run
from mirlink.graphalg.splits import Fold, hold_out, kin, tied_reports

FOLDS = 10
"""Each hides little, so that its signals look like those of the whole network."""
ENOUGH = 12_000
"""Hidden links to learn one question from."""
MOST_PAIRS = 25_000_000
"""A fold is cut to this many, and no further fold of its kind is begun after as many."""
OTHERS, FEWEST_OTHERS = 8, 1500
"""Pairs that are no link, kept for each hidden link, and at least for each fold."""
FEWEST_PUBLICATIONS = 20
ISOFORMS = 0.3
"""The share of genes whose transcripts are hidden one by one."""

PAIRS, PUBLICATIONS, ENTITIES = "pairs", "publications", "entities"
NEW_ROW, NEW_COLUMN, BOTH_NEW = "new row", "new column", "both new"
ASKS = {
    PAIRS: (True, True),
    PUBLICATIONS: (True, True),
    NEW_ROW: (False, True),
    NEW_COLUMN: (True, False),
    BOTH_NEW: (False, False),
}
"""For each question, whether the row and the column have a link."""


@dataclass(frozen=True, eq=False)
class Examples:
    """Pairs that were unknown in an inner fold."""

    signals: Values
    hidden: Mask
    weights: Floats
    """How many pairs each stands for."""
    rows: Indices
    columns: Indices
    company: Indices
    """The number of links hidden with the same column, in the same fold."""

    def evened(self, power: float = 0.5) -> Floats:
        """The weights, with links that were hidden in a crowd discounted: one long list is not many findings."""
        discounts = np.maximum(self.company, 1.0) ** -power
        return np.where(self.hidden, discounts / discounts[self.hidden].mean(), self.weights)

    @classmethod
    def joined(cls, parts: Sequence["Examples"]) -> "Examples":
        names = dict.fromkeys(name for part in parts for name in part.signals)
        signals = {
            name: np.concatenate([part.signals.get(name, np.zeros(len(part.rows), np.float32)) for part in parts])
            for name in names
        }
        fields = ("hidden", "weights", "rows", "columns", "company")
        return cls(signals, *(np.concatenate([getattr(part, name) for part in parts]) for name in fields))


def inner_folds(network: Network, seed: int) -> dict[str, list[Fold]]:
    """Folds of pairs, of whole entities on both sides at once and, where there are PMIDs, of publications."""
    random = np.random.default_rng([seed, 1])
    reports, ties = network.reports, tied_reports(network)

    def dealt(groups: Indices) -> Indices:
        distinct, group = np.unique(groups, return_inverse=True)
        return random.permutation(len(distinct))[group] % FOLDS

    deals = {PAIRS: [dealt(ties)]}
    ends = (network.rows, reports.rows), (network.columns, reports.columns)
    deals[ENTITIES] = [dealt(_units(side, random)[end]) for side, end in ends]
    if len(np.unique(reports.publications)) > FEWEST_PUBLICATIONS:
        deals[PUBLICATIONS] = [np.where(reports.publications > 0, dealt(reports.publications), -1)]
    pairs = np.count_nonzero(network.row_degrees) * np.count_nonzero(network.column_degrees)
    folds: dict[str, list[Fold]] = {}
    for split, numbers in deals.items():
        folds[split] = []
        for number in range(FOLDS):
            fold = hold_out(network, np.any(np.equal(numbers, number), axis=0), ties)
            if fold.hidden.nnz and len(fold.training.reports):
                folds[split].append(fold)
            if sum(fold.hidden.nnz for fold in folds[split]) >= ENOUGH or len(folds[split]) * pairs >= MOST_PAIRS:
                break
    return folds


def _units(side: Side, random: np.random.Generator) -> Indices:
    """Kin are hidden together, but for some genes: a new transcript may well belong to a known one."""
    apart = random.random(len(side))[kin(side)] < (ISOFORMS if side.kind == "lncrna" else 0)
    return np.where(apart, len(side) + np.arange(len(side)), kin(side))


def rehearse(
    network: Network, neighbours: tuple[Neighbours, Neighbours], folds: dict[str, list[Fold]], seed: int
) -> dict[str, Examples]:
    """The examples for each question. Only entities with a link take part: the rest may just be unstudied."""
    tasks = [(split, fold, [seed, number]) for split, own in folds.items() for number, fold in enumerate(own)]
    found: dict[str, list[Examples]] = {}
    for outcome in run(partial(_examples, network, neighbours, tasks), range(len(tasks)), "Rehearsing"):
        for question, examples in outcome:
            found.setdefault(question, []).append(examples)
    return {question: Examples.joined(parts) for question, parts in found.items()}


def _examples(
    network: Network,
    neighbours: tuple[Neighbours, Neighbours],
    tasks: Sequence[tuple[str, Fold, list[int]]],
    number: int,
) -> list[tuple[str, Examples]]:
    split, fold, seed = tasks[number]
    random = np.random.default_rng(seed)
    rows, columns = np.flatnonzero(network.row_degrees), np.flatnonzero(network.column_degrees)
    questions = (NEW_ROW, NEW_COLUMN, BOTH_NEW) if split == ENTITIES else (split,)
    share = min(ENOUGH / fold.hidden.nnz, MOST_PAIRS / (len(rows) * len(columns)))
    if share < 1:
        columns = np.sort(random.choice(columns, int(np.ceil(share * len(columns))), replace=False))
    signals = Signals(fold.training, neighbours, rows)
    parts = signals.parts(columns)
    fewest = FEWEST_OTHERS // len(parts) + 1
    return [found for part in parts for found in _of_block(signals, fold, part, questions, fewest, random)]


def _of_block(
    signals: Signals, fold: Fold, columns: Indices, questions: Sequence[str], fewest: int, random: np.random.Generator
) -> Iterator[tuple[str, Examples]]:
    block = signals.block(columns)
    hidden = fold.hidden[:, columns][signals.rows].T.astype(bool).toarray(order="C")
    unknown = ~signals.known[columns].astype(bool).toarray()
    linked_rows, linked_columns = fold.training.row_degrees[signals.rows] > 0, fold.training.column_degrees[columns] > 0
    for question in questions:
        asked = unknown & (linked_rows == ASKS[question][0]) & (linked_columns == ASKS[question][1])[:, None]
        links, others = np.flatnonzero(asked & hidden), np.flatnonzero(asked & ~hidden)
        chances = _chances(block, hidden.shape, links, others, max(OTHERS * len(links), fewest), random)
        kept = random.random(len(others)) < chances
        cells = np.concatenate([links, others[kept]])
        down, across = np.divmod(cells, hidden.shape[1])
        weights = np.concatenate([np.ones(len(links)), 1 / chances[kept]])
        values = picked(block, hidden.shape, cells)
        company = hidden.sum(axis=1)[down]
        yield question, Examples(values, hidden.ravel()[cells], weights, signals.rows[across], columns[down], company)


def _chances(
    block: Values, shape: tuple[int, ...], links: Indices, others: Indices, wanted: int, random: np.random.Generator
) -> Floats:
    """Each other pair's chance of being kept. Those that look like links teach the most, so theirs is higher."""
    if len(others) <= wanted or not len(links):
        return np.full(len(others), wanted / max(len(others), wanted))
    likeness = np.zeros(shape, dtype=np.float32)
    of_links, of_others = picked(block, shape, links), picked(block, shape, random.choice(others, 2000))
    for name, values in block.items():
        yes, no = of_links[name], of_others[name]
        if gap := yes.mean() - no.mean():
            likeness += values * (gap / (yes.var() + no.var() + 1e-6))
    merits = np.empty(len(others))
    merits[np.argsort(-likeness.ravel()[others])] = np.arange(1, len(others) + 1) ** -0.9
    # The first are all kept, and leave room for more of the rest.
    scale = 1.0
    for _ in range(5):
        scale *= wanted / np.minimum(merits * scale, 1).sum()
    return np.minimum(merits * scale, 1)
