"""The large forms stay close to the exact ones, and never build a square of the long side."""

import tracemalloc

import numpy as np
import pytest
from scipy import sparse

from mirlink.graphalg import bi_random_walk, fusion, large_fusion, mlknn, perturbation, snf, spm
from mirlink.graphalg.metrics import measure
from mirlink.graphalg.splits import folds
from mirlink.methods import fitter
from tests.graphalg.test_methods import WITH_LARGE_FORMS, planted


def ring(size, reach=3):
    """Each entity is like those just before and after it."""
    offsets = range(-reach, reach + 1)
    return sparse.diags_array([1 / (1 + abs(offset)) for offset in offsets], offsets=offsets, shape=(size, size))


@pytest.mark.parametrize("method", WITH_LARGE_FORMS)
def test_a_large_form_ranks_as_well_as_the_exact_one(method, monkeypatch):
    monkeypatch.setattr(large_fusion, "KEPT", 50)
    fold = folds(planted(60, 240)[0], "pairs")[0]
    exact, large = (
        measure(fold, fitter(method, {"form": form})(fold.training, 0).scores) for form in ("exact", "large")
    )
    assert large.auc > exact.auc - 0.005


def test_large_sparse_views_are_fused_sparsely_with_a_warning(monkeypatch, caplog):
    views = [ring(300), ring(300, 5)]
    exact = snf(views, neighbours=5)
    monkeypatch.setattr(fusion, "LARGEST_EXACT", 100)
    large = snf(views, neighbours=5)
    assert sparse.issparse(large)
    assert np.abs(large - exact).max() < 0.005
    assert "approximate" in caplog.text


def test_a_large_sparse_similarity_is_projected_with_a_warning(monkeypatch, caplog):
    links = planted(30, 300)[0].links
    exact = spm(links, None, ring(300), rounds=2)
    monkeypatch.setattr(perturbation, "LARGEST_EXACT", 100)
    unknown = links.toarray() == 0
    assert np.corrcoef(spm(links, None, ring(300), rounds=2)[unknown], exact[unknown])[0, 1] > 0.95
    assert "approximate" in caplog.text


@pytest.mark.parametrize(
    "kernel",
    [
        lambda links, long: snf([long, long], neighbours=5, steps=1),
        lambda links, long: bi_random_walk(links, np.eye(20), long),
        lambda links, long: mlknn(links.T, long, long, neighbours=3),
        lambda links, long: spm(links, np.eye(20), long, rounds=1),
    ],
    ids=["snf", "walk", "mlknn", "spm"],
)
def test_memory_grows_with_the_long_side_and_not_its_square(kernel):
    size = 20_000
    links = sparse.random_array((20, size), density=0.05, rng=0) > 0
    tracemalloc.start()
    kernel(links, ring(size))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < size**2 / 2


def test_a_large_side_has_neighbourhoods(monkeypatch):
    monkeypatch.setattr(fusion, "LARGEST_EXACT", 100)
    network, _ = planted(30, 150)
    found = fusion.neighbourhoods(network.columns, network.links.T, 4)
    assert list(found) == ["sequence", "profile", "fused"]
    rows, columns = found["fused"].nonzero()
    assert len(rows) == 4 * 150
    assert (rows != columns).all()
    assert np.mean(rows % 3 == columns % 3) > 0.99
