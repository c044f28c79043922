"""What the ensemble learns from a network."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from mirlink.graphalg.ensemble.learner import Learner, learn, learnable, one_thread, rule_of_thumb
from mirlink.graphalg.ensemble.newcomers import Newcomers, lacking_links, newcomers
from mirlink.graphalg.ensemble.rehearsal import (
    ASKS,
    ENTITIES,
    NEW_COLUMN,
    NEW_ROW,
    PAIRS,
    PUBLICATIONS,
    Examples,
    inner_folds,
    rehearse,
)
from mirlink.graphalg.ensemble.shortlist import Shortlist, shortlist
from mirlink.graphalg.ensemble.signals import Signals, neighbours_of
from mirlink.graphalg.network import Network
from mirlink.graphalg.parallel import run
from mirlink.graphalg.splits import kin


@dataclass(frozen=True, eq=False)
class Learnt:
    """The weights, which hold for any network with the same kinds of feature."""

    learners: dict[tuple[bool, bool], Learner]
    """By whether the row and the column have a link."""
    shortlist: Shortlist | None
    new_rows: Newcomers
    new_columns: Newcomers
    notes: tuple[str, ...]


def learnt_from(network: Network, seed: int) -> Learnt:
    """From the shelf, if this network has been learnt before."""
    return network.rows.shelf.fetch("ensemble", [network.contents, seed], lambda: _train(network, seed))


def _train(network: Network, seed: int) -> Learnt:
    neighbours, folds = neighbours_of(network), inner_folds(network, seed)
    with one_thread("blas"):
        rehearsed = rehearse(network, neighbours, folds, seed)
        examples = {question: own for question, own in rehearsed.items() if learnable(own)}
        questions = [question for question in ASKS if question in examples] if PAIRS in examples else []
        next_papers = examples.pop(PUBLICATIONS, None)
        questions = [question for question in reversed(questions) if question != PUBLICATIONS]
        learners = dict(
            zip(questions, run(partial(_learn, network, examples, seed), questions, "Learning"), strict=True)
        )
        picks = shortlist(next_papers, learners[PAIRS], network.columns) if next_papers and learners else None
        kept = [[fold.training for fold in own] for split, own in folds.items() if split != ENTITIES]
        lacking = lacking_links(examples[PAIRS], learners[PAIRS]) if learners else 0
        rows = [[one.row_degrees for one in own] for own in kept]
        columns = [[one.column_degrees for one in own] for own in kept]
        new_rows = newcomers(network.rows, network.row_degrees, rows, lacking)
        new_columns = newcomers(network.columns, network.column_degrees, columns, lacking)
    by_links = {ASKS[question]: learner for question, learner in learners.items()}
    if missing := set(ASKS.values()) - set(by_links):
        signals = Signals(network, neighbours, np.arange(network.shape[0])).block(np.arange(1))
        by_links |= dict.fromkeys(sorted(missing), rule_of_thumb(list(signals), network))
    notes = []
    if not learners:
        notes.append(
            "The network is too small to learn from, so the ensemble used fixed weights for popularity, similar "
            "entities and seed sites. Its scores rank pairs, but are not chances."
        )
    return Learnt(by_links, picks, new_rows, new_columns, tuple(notes))


def _learn(network: Network, examples: dict[str, Examples], seed: int, question: str) -> Learner:
    own = examples[question]
    groups = kin(network.rows)[own.rows] if question == NEW_ROW else kin(network.columns)[own.columns]
    # A compound's number of links mostly shows the size of its studies. A transcript's is more its own.
    weights = own.evened(0.5 if network.columns.kind == "ef" else 0.25) if question == NEW_COLUMN else own.weights
    return learn(own, weights, groups, seed)
