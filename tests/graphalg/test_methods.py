"""One contract for every method, and what is particular to some."""

import pickle
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

from mirlink import MirlinkError
from mirlink.graphalg import consistency, limits
from mirlink.graphalg.network import GivenSimilarity, Network, Reports, Side
from mirlink.methods import METHODS, PARAMETERS, fitter, settle
from tests.graphalg import dense

POPULARITY = ("degree", "mirna-degree")
WITH_LARGE_FORMS = [name for name, method in METHODS.items() if "form" in method.defaults]
VARIANTS = [(name, {}) for name in METHODS] + [(name, {"form": "large"}) for name in WITH_LARGE_FORMS]
every_variant = pytest.mark.parametrize(
    ("method", "parameters"), VARIANTS, ids=["-".join([name, *given.values()]) for name, given in VARIANTS]
)


def network_of(links, rows=None, columns=None):
    sides = (
        Side(kind, [f"{kind}{number}" for number in range(size)], **(features or {}))
        for kind, size, features in zip(("mirna", "lncrna"), links.shape, (rows, columns), strict=True)
    )
    return Network(*sides, Reports.of_pairs(*np.nonzero(links)))


def planted(height=45, width=75):
    """Three modules, seen in the links, the sequences and the miRNAs' expression. Returns them with the network."""
    random = np.random.default_rng(0)
    rows, columns = np.arange(height) % 3, np.arange(width) % 3

    def sequences(modules, length):
        bases = random.integers(0, 4, (3, length))[modules]
        bases = np.where(random.random(bases.shape) < 0.06, random.integers(0, 4, bases.shape), bases)
        return ["".join(letters) for letters in np.array(list("ACGU"))[bases]]

    inside = rows[:, None] == columns
    links = random.random(inside.shape) < np.where(inside, 0.6, 0.01)
    expression = random.standard_normal((3, 12))[rows] + 0.4 * random.standard_normal((height, 12))
    features = {"sequences": sequences(rows, 22), "expression": expression}, {"sequences": sequences(columns, 150)}
    return network_of(links, *features), inside


def scores_of(method, network, **parameters):
    return fitter(method, parameters)(network, 0).scores(np.arange(network.shape[1]))


def auc(high, low):
    return np.mean(np.sign(high[:, None] - low) + 1) / 2


@every_variant
def test_finds_the_planted_answer(method, parameters):
    network, inside = planted()
    if method in POPULARITY:
        inside = np.outer(np.arange(45) < 15, np.arange(75) < 25)
        network = network_of(np.random.default_rng(0).random(inside.shape) < np.where(inside, 0.7, 0.05))
    scores, unknown = scores_of(method, network, **parameters), network.links.toarray() == 0
    assert auc(scores[unknown & inside], scores[unknown & ~inside]) > 0.85


@every_variant
def test_the_same_seed_gives_the_same_scores_in_any_order_and_blocks(method, parameters):
    network, _ = planted(18, 24)
    network = network.keeping((network.reports.rows != 2) & (network.reports.columns != 5))
    expected = scores_of(method, network, **parameters)
    order = np.random.default_rng(0).permutation(len(network.reports))
    shuffled = replace(planted(18, 24)[0], reports=network.reports.where(order))
    model = pickle.loads(pickle.dumps(fitter(method, parameters)))(shuffled, 0)
    block = np.array([20, 5, 0])
    assert_allclose(model.scores(block), expected[:, block], rtol=1e-9, atol=1e-12)


def awkward_networks():
    links = np.zeros((5, 6))
    links[0, 0] = 1
    rows = {
        "sequences": ["UAGCUUAUCAGACUGAUGUUGA", "", "NNNNNNNNNN", "UAGCUUAUCAGACUGAUGUUGA" * 3, "ACG"],
        "precursor": np.arange(5) == 3,
        "expression": np.array([[1, 2, 3], [5, 5, 5], [np.nan] * 3, [0, 0, 0], [3, np.nan, 1]]),
    }
    columns = {"sequences": ["ACGUACGUAGCUAGCUAGCA", "ACGUACGUAGCUAGCUAGCAAA", "", "", "A", "N" * 30]}
    return {
        "one pair": network_of(np.ones((1, 1))),
        "one link": network_of(links, rows, columns),
        "one row": network_of(np.array([[1, 0, 1, 1, 0, 0]]), None, columns),
        "no features": network_of(np.eye(5, 6) + np.eye(5, 6, 2)),
        "every pair": network_of(np.ones((5, 6)), rows, columns),
        "zero rows and missing views": network_of(np.pad(np.tri(4), ((0, 1), (1, 1))), rows, columns),
        "blank features": network_of(np.eye(5, 6), {"expression": np.ones((5, 3))}, {"sequences": [""] * 6}),
    }


@every_variant
@pytest.mark.parametrize("case", awkward_networks())
@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_awkward_networks_get_finite_scores(method, parameters, case):
    network = awkward_networks()[case]
    scores = scores_of(method, network, **parameters)
    assert scores.shape == network.shape
    assert np.isfinite(scores).all()


@pytest.mark.parametrize("method", METHODS)
def test_no_links_get_a_message(method):
    with pytest.raises(MirlinkError, match="no link"):
        scores_of(method, network_of(np.zeros((2, 2))))


@pytest.mark.parametrize("method", ["brw", "mlknn", "brwmll", "laprls", "rwr", "kbmf", "eplmi", "hgi"])
def test_an_entity_with_only_features_is_ranked(method):
    network, inside = planted()
    scores = scores_of(method, network.keeping((network.reports.rows != 0) & (network.reports.columns != 1)))
    assert auc(scores[0, inside[0]], scores[0, ~inside[0]]) > 0.9
    assert auc(scores[inside[:, 1], 1], scores[~inside[:, 1], 1]) > 0.9


@pytest.mark.parametrize("method", sorted(set(METHODS) - {"ensemble", *POPULARITY}))
def test_an_entity_with_nothing_is_not_ranked(method):
    model = fitter(method, {})(network_of(np.pad(np.tri(4), (0, 1))), 0)
    assert model.ranked_rows.tolist() == model.ranked_columns.tolist() == [True] * 4 + [False]


def expression_network():
    random = np.random.default_rng(3)
    links = np.maximum(random.random((14, 60)) < 0.2, np.eye(14)[:, np.arange(60) % 14])
    rows, columns = random.standard_normal((14, 30)), random.standard_normal((60, 6))
    return network_of(links, {"expression": rows}, {"expression": columns}), np.corrcoef(rows), np.corrcoef(columns)


def test_the_fitted_methods_follow_the_equations():
    network, rows, columns = expression_network()
    links = network.links.toarray()
    sides = [np.maximum(rows, 0), dense.profile(links)], [np.maximum(columns, 0), dense.profile(links.T)]
    fused, means = [dense.snf(views) for views in sides], [np.mean(views, axis=0) for views in sides]
    spreading = links
    for _ in range(60):
        spreading = (dense.normalised(fused[0]) @ spreading @ dense.normalised(fused[1]) + links) / 2
    expected = {
        "degree": np.outer(links.sum(axis=1) + 1, links.sum(axis=0) + 1),
        "spm": dense.spm(links, rows, columns),
        "brw": dense.bi_random_walk(links, *fused),
        "laprls": (dense.laprls(means[0], links, 1) + dense.laprls(means[1], links.T, 1).T) / 2,
        "rwr": (dense.rwr(means[0], links, 0.5) + dense.rwr(means[1], links.T, 0.5).T) / 2,
        "hgi": spreading,
    }
    for method, scores in expected.items():
        assert_allclose(scores_of(method, network), scores, rtol=1e-4, atol=1e-10, err_msg=method)
    assert_allclose(scores_of("spm", network, perturb="all"), dense.spm(links, rows, columns, perturb="all"), atol=1e-8)


def test_brwmll_puts_the_walk_and_mlknn_on_the_scale_of_expected_links():
    network, _ = planted()
    network = network.keeping(network.reports.rows > 1)
    combined, walk, votes = (scores_of(method, network) for method in ("brwmll", "brw", "mlknn"))
    assert_allclose(combined[2:], walk[2:] * combined[2:].sum() / walk[2:].sum())
    assert_allclose(combined[:2], votes[:2] / votes[:2].sum())
    assert combined[network.links.toarray() == 0].sum() == pytest.approx(network.links.nnz)


# The ensemble grows no trees on so few links, so its two forms are the same here. test_ensemble.py covers them.
@pytest.mark.parametrize("method", [method for method in WITH_LARGE_FORMS if method != "ensemble"])
def test_only_a_large_form_is_recorded_as_approximate(method):
    network, _ = planted()
    loaded = GivenSimilarity(np.arange(75), np.eye(75))
    network = replace(network, columns=replace(network.columns, given={"function": loaded}))
    assert not fitter(method, {})(network, 0).approximations
    assert fitter(method, {"form": "large"})(network, 0).approximations


@pytest.mark.parametrize(
    ("method", "parameters", "fix"),
    [
        *((method, {}, "--method ensemble") for method in ("laprls", "rwr", "kbmf", "eplmi", "hgi")),
        ("spm", {"perturb": "all"}, "--perturb links"),
        ("spm", {"form": "exact"}, "--form large"),
        ("brwmll", {"form": "exact"}, "--form large"),
    ],
)
def test_a_job_too_large_for_memory_is_refused(method, parameters, fix, monkeypatch):
    monkeypatch.setattr(limits, "available_memory", lambda: 2**30)
    network = network_of(np.ones((2, 20_000)), None, {"sequences": ["ACGUACGUACGUA"] * 20_000})
    with pytest.raises(MirlinkError, match=f"GiB is free.\nUse {fix}"):
        fitter(method, parameters)(network, 0)


def test_settle_fills_in_the_defaults():
    assert settle("mlknn", {"neighbours": np.int64(3), "alpha": None}) == {
        "neighbours": 3,
        "structure": "morgan",
        "form": "auto",
    }
    assert {name for method in METHODS for name in settle(method, {})} == set(PARAMETERS)


@pytest.mark.parametrize(
    ("method", "given", "message"),
    [
        ("svm", {}, "no method 'svm'. Choose one of ensemble"),
        ("spm", {"alpha": 0.5}, "no parameter alpha. It belongs to brwmll, brw"),
        ("degree", {"speed": 1}, "It takes none"),
        ("brw", {"alpha": 1.5}, "a number from 0 to 1, not 1.5"),
        ("brw", {"alpha": float("nan")}, "not nan"),
        ("brw", {"left": 2.5}, "a whole number"),
    ],
)
def test_settle_names_what_is_wrong(method, given, message):
    with pytest.raises(MirlinkError, match=message):
        settle(method, given)


def test_each_layer_has_a_consistency(monkeypatch):
    network, _ = planted()
    found = consistency.layers(network, 0)
    assert list(found) == ["mirna sequence", "mirna seed", "mirna expression", "lncrna sequence", "links", "bilayer"]
    assert all(0.05 < value <= 1 for value in found.values())
    monkeypatch.setattr(consistency, "LARGEST_SIDES", (30, 50))
    assert consistency.layers(network, 0)["links"] not in (0, found["links"])
    assert list(consistency.layers(awkward_networks()["one link"], 0)) == ["links", "bilayer"]
