import pickle
from dataclasses import replace

import joblib
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from threadpoolctl import threadpool_limits

from mirlink import MirlinkError
from mirlink.graphalg import ensemble, parallel
from mirlink.graphalg.ensemble import neighbours, ridge
from mirlink.graphalg.ensemble.binding import site_signals
from mirlink.graphalg.ensemble.learner import Learner
from mirlink.graphalg.ensemble.shortlist import Shortlist
from mirlink.graphalg.ensemble.training import learnt_from
from mirlink.graphalg.evaluation import evaluate
from mirlink.graphalg.metrics import measure
from mirlink.graphalg.network import Network, Reports
from mirlink.graphalg.splits import folds
from mirlink.methods import fitter
from mirlink.simulation import simulate
from tests.graphalg.networks import all_scores, degree, random_links, reported, side


class Shelf:
    def __init__(self):
        self.kept, self.computed = {}, []

    def fetch(self, name, inputs, compute):
        if (key := joblib.hash((name, inputs))) not in self.kept:
            self.computed.append(name)
            self.kept[key] = pickle.dumps(compute())
        return pickle.loads(self.kept[key])


def shelved(network):
    return replace(network, rows=replace(network.rows, shelf=Shelf()))


@pytest.fixture(scope="module")
def transcripts():
    """A fold that is large enough for trees. A few rows and columns have no link."""
    network = simulate(200, 500, 3500, length=400).network("lncrna")
    fold = folds(network, "pairs")[0]
    fold = replace(fold, training=shelved(fold.training))
    assert learnt_from(fold.training, 0).learners[True, True].trees is not None
    return fold


@pytest.fixture(scope="module")
def literature():
    """Most publications take up a famous miRNA, and a few list one of several blocks of them."""
    random, entries = np.random.default_rng(0), []
    fame = 1 / np.arange(1, 201)
    for paper in range(1, 401):
        block = np.arange(20) + 20 * random.integers(10)
        rows = random.choice(200, 2, p=fame / fame.sum()) if paper % 10 else random.choice(block, 16, replace=False)
        column = random.integers(80)
        entries += [(row, column, paper, 0) for row in rows]
    return shelved(reported(entries, side("mirna", 205), side("ef", 82)))


@pytest.fixture(params=["exact", "large", "literature", "tiny"])
def fitted(request, transcripts, literature):
    network = {"literature": literature, "tiny": simulate(6, 6, 8).network("lncrna")}.get(
        request.param, transcripts.training
    )
    return network, ensemble.fit(network, 0, form="large" if request.param == "large" else "exact")


def test_a_score_does_not_depend_on_its_block(fitted):
    network, model = fitted
    scores = all_scores(model, network)
    assert ((scores >= 0) & (scores <= 1)).all()
    for columns in ([0], [5, 2], np.arange(network.shape[1])[::-3], np.arange(0)):
        assert np.array_equal(model.scores(np.array(columns)), scores[:, columns])


def test_contributions_add_up_to_the_score_and_the_baseline_is_the_same_for_all(fitted):
    network, model = fitted
    scores = all_scores(model, network)
    column = int(network.column_degrees.argmax())
    rows = [row for row in np.argsort(-scores[:, column]) if network.row_degrees[row]]
    newcomers = int(network.row_degrees.argmin()), int(network.column_degrees.argmin())
    found = {
        pair: model.contributions(*pair) for pair in [*((row, column) for row in [*rows[:4], rows[-1]]), newcomers]
    }
    for pair, parts in found.items():
        assert sum(parts.values()) == pytest.approx(scores[pair], abs=1e-12)
    # Were the kinds' parts wrong, the baseline would have to absorb the error, pair by pair.
    baselines = [found[row, column]["baseline"] for row in rows[:4]]
    assert np.ptp(baselines) < 1e-6


def test_a_planted_site_is_given_as_the_reason(transcripts):
    model = ensemble.fit(transcripts.training, 0)
    parts = [
        model.contributions(row, column) for row, column in list(zip(*transcripts.hidden.nonzero(), strict=True))[::50]
    ]
    totals = {kind: sum(one.get(kind, 0) for one in parts) for kind in parts[0]}
    assert max(totals, key=totals.get) == "seed sites"


def test_it_is_far_ahead_of_the_papers_where_sites_carry_the_signal(transcripts):
    ours = measure(transcripts, ensemble.fit(transcripts.training, 0).scores)
    theirs = [measure(transcripts, fitter(name, {})(transcripts.training, 0).scores) for name in ("spm", "brwmll")]
    assert ours.auc > 0.95 and ours.aupr > 2 * max(one.aupr for one in theirs)


def test_the_large_form_is_named_and_costs_little(transcripts, monkeypatch):
    exact = ensemble.fit(transcripts.training, 0)
    monkeypatch.setattr(ensemble, "LARGE", 1000)
    large = ensemble.fit(transcripts.training, 0)
    assert not exact.approximations and "candidates" in large.approximations[0]
    one, other = measure(transcripts, exact.scores), measure(transcripts, large.scores)
    assert other.auc > one.auc - 0.005 and other.recall_at_10 > 0.98 * one.recall_at_10


def test_hubs_and_wide_sides_are_cut_with_little_loss(transcripts, monkeypatch):
    monkeypatch.setattr(neighbours, "MOST_COMPARISONS", 60_000)
    monkeypatch.setattr(ridge, "MOST_MEMBERS", 100)
    model = ensemble.fit(transcripts.training, 0)
    assert "link patterns" in model.approximations[0] and measure(transcripts, model.scores).auc > 0.95


@pytest.mark.parametrize("split", ["rows", "columns"])
def test_entities_with_only_features_are_ranked(split):
    (result,) = evaluate(simulate(length=400).network("lncrna"), {"ensemble": ensemble.fit}, [split], folds=2)
    assert result.auc > 0.9


def test_a_new_transcript_is_scored_with_what_was_learnt(transcripts):
    network = transcripts.training
    twin = int(network.column_degrees.argmax())
    wider = replace(network, columns=network.columns.take(np.append(np.arange(network.shape[1]), twin)))
    scores = all_scores(ensemble.fit(wider, 0, learn_from=network), wider)
    assert network.rows.shelf.computed.count("ensemble") == 1
    assert np.array_equal(scores[:, :-1], all_scores(ensemble.fit(network, 0), network))
    assert network.links[:, [twin]].toarray()[np.argsort(-scores[:, -1])[:10]].sum() >= 8


def test_the_seed_and_data_fix_the_scores_whatever_the_threads_or_the_order_of_reports(transcripts, monkeypatch):
    network = transcripts.training
    backwards = Reports(*(values[::-1] for values in vars(network.reports).values()))
    monkeypatch.setattr(parallel, "WORTH_THREADS", np.inf)
    with threadpool_limits(1):
        again = all_scores(ensemble.fit(shelved(replace(network, reports=backwards)), 0), network)
    assert np.array_equal(again, all_scores(ensemble.fit(network, 0), network))


def test_unexpressed_mirnas_with_no_link_do_not_flood_the_top():
    network = simulate(400, 150, 700, length=400).network("lncrna")
    network = network.keeping(network.reports.rows < 150)
    expression = network.rows.expression * np.where(np.arange(400) < 150, 1, 0.01)[:, None]
    network = replace(network, rows=replace(network.rows, expression=expression))
    scores = all_scores(ensemble.fit(network, 0), network) * (network.links.toarray() == 0)
    assert (np.argsort(-scores, axis=0)[:10] >= 150).mean() < 0.05
    assert (np.ptp(scores[150:], axis=1) > 0).all()


def test_the_record_leads_only_where_folds_of_publications_favour_it(literature):
    assert learnt_from(literature, 0).shortlist is not None
    assert learnt_from(simulate().network("ef"), 0).shortlist is None
    fold = folds(literature, "publications", 3)[0]
    ours, popular = (measure(fold, fit(fold.training, 0).scores) for fit in (ensemble.fit, degree))
    assert ours.recall_at_10 > 0.95 * popular.recall_at_10


def test_only_likely_pairs_stay_above_the_shortlist():
    name = ("guide", "record")
    picks, signals = Shortlist(Learner({name: 1.0}, 0.0, {}), 0.0), {name: -np.arange(30.0)[None]}
    chances = np.linspace(0.001, 0.002, 30)[None].copy()
    chances[0, [20, 21, 22]] = 0.5, 0.03, 0.02
    everyone = np.ones(30, dtype=bool)
    scores = picks.reordered(signals, chances, everyone, picks.marks(signals, chances, everyone, everyone))[0]
    assert np.argsort(-scores)[:14].tolist() == [20, *range(10), 21, 22, 29]
    assert scores[20] == 0.5
    few = np.isin(np.arange(30), [21, 22])
    assert np.array_equal(
        picks.reordered(signals, chances, everyone, picks.marks(signals, chances, few, everyone)), chances
    )


@pytest.fixture(scope="module")
def families():
    """Rows 0 to 59 are linked in fours, so a column with one link has it to one of the last ten rows."""
    random, entries = np.random.default_rng(0), []
    for column in range(900):
        fours = random.choice(15, 2, replace=False)
        rows = (4 * fours[:, None] + np.arange(4)).ravel() if column % 3 else [60 + random.integers(10)]
        entries += [(row, column, 0, 0) for row in rows]
    return reported(entries, side("mirna", 70), side("lncrna", 900))


@pytest.mark.parametrize(("split", "favoured"), [("pairs", range(60, 70)), ("columns", range(60))])
def test_an_unlinked_entity_resembles_the_least_linked_only_where_links_were_missed(families, split, favoured):
    network = folds(families, split)[0].training
    scores = ensemble.fit(network, 0).scores(np.flatnonzero(network.column_degrees == 0)[:1])[:, 0]
    assert set(np.argsort(-scores)[:10]) <= set(favoured)


def test_a_site_among_unused_ones_counts_for_less():
    mirnas = ["UGAGGUAGUAGGUUGUAUAGUU", "UAGCUUAUCAGACUGAUGUUGA", "UGGAAUGUAAAGAAGUAUGUAU"]
    asked, unused = "CUACCUCA", "AUAAGCUA"
    transcripts = [asked + "G" * 10 + unused + "G" * 400, asked + "G" * 410 + unused, "GGGG"]
    rows, columns = side("mirna", 3, sequences=mirnas), side("lncrna", 3, sequences=transcripts)
    for studied, lower in ((1, True), (2, False)):
        network = reported([(studied, 2, 0, 0)], rows, columns)
        signals = site_signals(network, np.arange(3), np.arange(3), network.links.T.tocsr())
        near, far = signals["share of sites bound within 60"][:2, 0]
        assert near < far if lower else near == far > 0


def test_links_of_the_third_kind_rank_a_new_row():
    network = simulate(120, 300, 2000, length=50).network("lncrna")
    ours = network.take(np.arange(120), np.arange(150))
    rows = side("mirna", 120, other_links=network.links[:, 150:])
    (result,) = evaluate(Network(rows, side("ef", 150), ours.reports), {"ensemble": ensemble.fit}, ["rows"], folds=2)
    assert result.auc > 0.8


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.integers(1, 14), st.integers(1, 14), st.sampled_from([0.1, 0.5, 1]), st.booleans())
def test_any_small_network_gets_finite_scores(height, width, density, cited):
    network = random_links(height, width, density)
    entries = [(0, 0), *zip(*network.links.nonzero(), strict=True)]
    network = reported([(*pair, cited * (1 + at), 0) for at, pair in enumerate(entries)], network.rows, network.columns)
    model = ensemble.fit(network, 0, form="large")
    scores = all_scores(model, network)
    assert np.isfinite(scores).all() and sum(model.contributions(0, 0).values()) == pytest.approx(scores[0, 0])
    assert network.links.nnz >= 30 or "too small to learn from" in model.notes[0]


def test_a_tiny_network_falls_back_on_sites_and_popularity():
    rows = side("mirna", 3, sequences=["UGAGGUAGUAGGUUGUAUAGUU", "UAGCUUAUCAGACUGAUGUUGA", "UGGAAUGUAAAGAAGUAUGUAU"])
    columns = side("lncrna", 3, sequences=["GGGGGGGG", "CCCCCCCC", "GGCUACCUCAGG"])
    network = reported([(1, 0, 0, 0), (1, 1, 0, 0)], rows, columns)
    assert np.argsort(-ensemble.fit(network, 0).scores(np.array([2]))[:, 0]).tolist()[-1] == 2


def test_bad_input_names_its_cause():
    with pytest.raises(MirlinkError, match="at least one known link"):
        ensemble.fit(random_links(density=0), 0)
    with pytest.raises(MirlinkError, match="auto, exact, large"):
        ensemble.fit(random_links(), 0, form="fast")


def test_support_lists_similar_entities_that_hold_the_link():
    rows = side("mirna", 4, families=["a", "a", "a", "b"])
    columns = side("ef", 3, atc=[["L01BC05"], ["L01BC02"], ["N02BA01"]])
    network = reported([(1, 0, 0, 0), (0, 1, 0, 0), (3, 0, 0, 0), (2, 2, 0, 0)], rows, columns)
    assert ensemble.support(network, 0, 0, 5) == [
        ensemble.Support("row", 1, 0, "family", 1.0),
        ensemble.Support("column", 0, 1, "atc", pytest.approx(0.8)),
    ]
