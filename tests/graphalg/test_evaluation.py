import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import average_precision_score, roc_auc_score

from mirlink import MirlinkError
from mirlink.graphalg import metrics
from mirlink.graphalg.evaluation import evaluate
from mirlink.graphalg.matrices import row_blocks
from mirlink.graphalg.model import Model
from mirlink.graphalg.network import Network, Reports
from mirlink.graphalg.splits import folds
from mirlink.methods import METHODS, fitter
from mirlink.simulation import simulate
from tests.graphalg.networks import degree, pairs_of, random_links, side


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.integers(0, 999), st.sampled_from([1, 3, 10**6]), st.sampled_from(["pairs", "rows", "columns"]))
def test_the_metrics_are_those_of_their_definitions_with_ties_shared(seed, levels, split):
    fold = folds(random_links(60, 20, seed=seed), split, 3)[0]
    scores = np.random.default_rng(seed).integers(levels, size=(60, 20)) - 1.5
    scope = np.ix_(fold.rows, fold.columns)
    values, hidden, unknown = scores[scope], fold.hidden.toarray()[scope] > 0, fold.training.links.toarray()[scope] == 0
    found = 0
    for row, column in zip(*hidden.nonzero(), strict=True):
        rivals = values[unknown[:, column], column]
        found += np.clip((10 - (rivals > values[row, column]).sum()) / (rivals == values[row, column]).sum(), 0, 1)
    figures = metrics.measure(fold, lambda columns: scores[:, columns])
    assert figures.auc == pytest.approx(roc_auc_score(hidden[unknown], values[unknown]))
    assert figures.aupr == pytest.approx(average_precision_score(hidden[unknown], values[unknown]))
    assert figures.recall_at_10 == pytest.approx(found / np.minimum(hidden.sum(axis=0), 10).sum())
    assert np.trapezoid(figures.true_rates, metrics.FALSE_RATES) == pytest.approx(figures.auc, abs=0.01)


def test_scores_read_twice_in_small_blocks_give_the_same_figures(monkeypatch):
    whole = evaluate(random_links(), {"degree": degree})
    monkeypatch.setattr(metrics, "KEPT_PAIRS", 0)
    monkeypatch.setattr(metrics, "row_blocks", lambda height, width, cells: row_blocks(height, width, cells=500))
    for one, other in zip(whole, evaluate(random_links(), {"degree": degree}), strict=True):
        assert (one.auc, one.aupr, one.recall_at_10) == pytest.approx((other.auc, other.aupr, other.recall_at_10))


def test_every_method_sees_the_same_training_links_and_each_repeat_new_ones():
    seen = {"one": [], "other": []}

    def spy(name):
        return lambda network, seed: seen[name].append(frozenset(pairs_of(network.links))) or degree(network, seed)

    results = evaluate(random_links(), {name: spy(name) for name in seen}, ["pairs"], folds=3, repeats=2)
    assert seen["one"] == seen["other"] and len(set(seen["one"])) == 6
    assert [(result.method, result.folds) for result in results] == [("one", 6), ("other", 6)]
    assert 0 < results[0].auc_sd < 0.1


def test_remembering_the_training_links_earns_nothing_and_knowing_the_hidden_ones_everything():
    network = simulate().network("ef").linked()
    methods = {
        "memory": lambda training, seed: Model(lambda columns: training.links[:, columns].toarray(), notes=("rote",)),
        "oracle": lambda training, seed: Model(lambda columns: network.links[:, columns].toarray()),
    }
    results = evaluate(network, methods)
    assert [result.split for result in results[::2]] == ["pairs", "rows", "columns", "publications", "years"]
    assert all(result.auc == pytest.approx(0.5) and result.notes == ("rote",) for result in results[::2])
    assert all((result.auc, result.aupr, result.recall_at_10) == pytest.approx((1, 1, 1)) for result in results[1::2])


@pytest.mark.parametrize("method", METHODS)
def test_on_random_links_every_method_scores_a_half(method):
    (result,) = evaluate(random_links(), {method: fitter(method, {})}, ["pairs"], folds=3)
    assert result.auc == pytest.approx(0.5, abs=0.05)


@pytest.mark.parametrize("method", METHODS)
def test_every_method_finds_planted_structure(method):
    random = np.random.default_rng(0)
    homes = [np.arange(count) % 4 for count in (60, 80)]
    chances = np.where(homes[0][:, None] == homes[1], 0.9, 0.01) * np.linspace(0.1, 1, 60)[:, None]
    rows, columns = (
        side(kind, len(home), expression=(home[:, None] == np.arange(12) % 4) + random.normal(0, 0.2, (len(home), 12)))
        for kind, home in zip(("mirna", "lncrna"), homes, strict=True)
    )
    network = Network(rows, columns, Reports.of_pairs(*np.nonzero(random.random((60, 80)) < chances)))
    result, popular = evaluate(network, {"tried": fitter(method, {}), "degree": degree}, ["pairs"], folds=3)
    # Popularity can find the skew of the rows. The other methods must find the blocks too.
    assert result.auc > (0.55 if "degree" in method else popular.auc + 0.1)


def test_scores_that_are_not_finite_are_refused():
    with pytest.raises(MirlinkError, match="mine must give one finite score"):
        evaluate(random_links(), {"mine": lambda *_: Model(lambda columns: np.full((60, len(columns)), np.nan))})


def test_too_few_links_for_any_split_says_so():
    with pytest.raises(MirlinkError, match="5 folds need at least 5 links"):
        evaluate(random_links(2, 2, density=1), {"degree": degree})
