"""The public kernels against the literal equations."""

import doctest
import importlib
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import sparse

from mirlink import MirlinkError, graphalg
from mirlink.graphalg import bi_random_walk, mlknn, snf, spm, structural_consistency
from mirlink.graphalg.lowrank import layer_of
from mirlink.graphalg.matrices import largest
from mirlink.graphalg.perturbation import layers_of
from tests.graphalg import dense

seeded = settings(derandomize=True, deadline=None, max_examples=40, database=None)
seeds = st.integers(0, 2**32 - 1)
forms = st.sampled_from([np.asarray, sparse.csr_array, sparse.coo_matrix])


def similarity(random, size, kind):
    if kind == "zero":
        return np.zeros((size, size))
    if kind == "identity":
        return np.eye(size)
    if kind == "pearson":
        return np.atleast_2d(np.corrcoef(random.standard_normal((size, 5))))
    if kind == "families":
        family = random.integers(0, 4, size)
        return (family[:, None] == family).astype(float)
    values = random.random((size, size))
    return np.maximum((values + values.T) / 2, np.eye(size))


def some_links(random, height, width, density=0.25):
    links = (random.random((height, width)) < density).astype(float)
    links[0, 0] = 1
    return links


@seeded
@given(seeds, st.sampled_from([1, 7, 300, 900]), st.integers(1, 40), st.sampled_from([2, 5, 1000]), forms)
def test_largest_breaks_ties_by_index(seed, width, k, levels, form):
    values = np.random.default_rng(seed).integers(-1, levels, (6, width)).astype(float)
    expected = np.zeros(values.shape)
    for row, kept in zip(values, expected, strict=True):
        kept[dense.best(row, k)] = np.maximum(row[dense.best(row, k)], 0)
    assert np.array_equal(largest(form(values), k).toarray(), expected)


@seeded
@given(
    seeds,
    st.sampled_from([1, 2, 9, 40, 150]),
    st.lists(st.sampled_from(["full", "pearson", "families", "identity"]), min_size=1, max_size=4),
    st.integers(1, 25),
    st.integers(0, 6),
    forms,
)
def test_snf_follows_the_equations(seed, size, kinds, neighbours, steps, form):
    random = np.random.default_rng(seed)
    views = [similarity(random, size, kind) for kind in kinds]
    before = np.array(views)
    fused = snf([form(view) for view in views], neighbours, steps)
    assert_allclose(fused, dense.snf(views, neighbours, steps), atol=1e-13, rtol=0)
    assert np.array_equal(views, before)


def test_snf_takes_views_that_are_not_symmetric():
    views = list(np.random.default_rng(0).random((3, 30, 30)))
    assert_allclose(snf(views, 5, 3), dense.snf(views, 5, 3), atol=1e-14, rtol=0)


@pytest.mark.parametrize("blank", [0, np.nan])
def test_snf_fuses_an_entity_from_the_views_it_has(blank):
    whole = np.kron(np.eye(2), np.ones((6, 6)))
    partial = whole.copy()
    partial[0] = partial[:, 0] = blank
    fused = snf([whole, partial], neighbours=6)
    assert fused[0, 1:6].min() > 0.05
    assert not fused[0, 6:].any()
    assert fused.sum() == pytest.approx(12)


@seeded
@given(seeds, st.integers(1, 30), st.integers(1, 30), st.floats(0, 1), st.integers(0, 5), st.integers(0, 5), forms)
def test_the_walk_follows_the_equations(seed, height, width, alpha, left, right, form):
    random = np.random.default_rng(seed)
    inputs = some_links(random, height, width), random.random((height, height)), random.random((width, width))
    inputs[1][-1] = 0
    scores = bi_random_walk(*map(form, inputs), alpha, left, right)
    assert_allclose(scores, dense.bi_random_walk(*inputs, alpha, left, right), atol=1e-14, rtol=1e-12)


@seeded
@given(seeds, st.integers(1, 40), st.integers(1, 50), st.sampled_from(["full", "pearson", "families"]), forms)
def test_mlknn_follows_the_equations(seed, size, neighbours, kind, form):
    random = np.random.default_rng(seed)
    labels, everyone = some_links(random, size, 7), similarity(random, size + 5, kind)
    new = everyone[size:, :size].copy()
    new[:, -1] += 0.5
    inputs = labels, everyone[:size, :size], new
    assert_allclose(mlknn(*map(form, inputs), neighbours), dense.mlknn(*inputs, neighbours), rtol=1e-12)


def test_mlknn_gives_the_priors_to_an_entity_like_no_other():
    labels = np.array([[1, 0], [1, 0], [1, 1]])
    assert_allclose(mlknn(labels, np.ones((3, 3)), np.zeros((1, 3))), [[0.8, 0.4]])


@settings(seeded, max_examples=120)
@given(
    seeds,
    st.sampled_from([(1, 1), (5, 5), (6, 90), (100, 9), (20, 30)]),
    st.tuples(*[st.sampled_from(["full", "pearson", "families", "identity", "zero"])] * 2),
    st.sampled_from([0.02, 0.3]),
    st.sampled_from([0.1, 0.5, 1]),
    st.sampled_from(["links", "links", "all"]),
    forms,
)
def test_spm_follows_the_equations(seed, shape, kinds, density, share, perturb, form):
    random = np.random.default_rng(seed)
    inputs = some_links(random, *shape, density), *map(similarity, [random] * 2, shape, kinds)
    scores = spm(*map(form, inputs), 2, share, perturb, seed)
    assert_allclose(scores, dense.spm(*inputs, 2, share, perturb, seed), atol=1e-9, rtol=0)


def test_spm_finds_the_short_cut_in_a_pearson_matrix():
    random = np.random.default_rng(0)
    pearson = np.corrcoef(random.standard_normal((400, 24)))
    assert layer_of(pearson).rank == 23
    assert layers_of(np.ones((400, 3)), pearson.astype(np.float32), None, "links")[0].rank == 23
    assert not layer_of(pearson + 1e-7 * np.eye(400)).reduces(10)
    inputs = some_links(random, 400, 30, 0.1), pearson, similarity(random, 30, "full")
    assert_allclose(spm(*inputs, rounds=2), dense.spm(*inputs, rounds=2), atol=1e-11, rtol=0)


def test_structural_consistency_follows_the_equations():
    random = np.random.default_rng(0)
    family = random.integers(0, 3, 110)
    edges = np.triu(random.random((110, 110)) < np.where(family[:, None] == family, 0.8, 0.03), 1)
    graph = (edges | edges.T).astype(float)
    expected = dense.structural_consistency(graph, np.triu(np.ones(graph.shape, dtype=bool), 1))
    assert structural_consistency(graph) == pytest.approx(expected)
    links, rows, columns = graph[:20, 20:], similarity(random, 20, "full"), similarity(random, 90, "pearson")
    across = np.zeros(graph.shape, dtype=bool)
    across[:20, 20:] = True
    expected = dense.structural_consistency(np.block([[rows, links], [links.T, columns]]), across)
    assert structural_consistency(links, rows, columns) == pytest.approx(expected)


def test_structural_consistency_tells_order_from_chance():
    assert structural_consistency(np.kron(np.eye(4), np.ones((15, 15)))) > 0.95
    assert structural_consistency(some_links(np.random.default_rng(0), 160, 170, 0.1), rounds=2) < 0.15


def test_no_links_give_zeros():
    nothing = np.zeros((3, 4))
    assert not bi_random_walk(nothing, np.eye(3), np.eye(4)).any()
    assert not spm(nothing, np.eye(3), np.eye(4)).any()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: snf([]), "one or more views"),
        (lambda: snf([np.eye(2), np.eye(3)]), "same entities"),
        (lambda: snf([np.ones((2, 3))]), "square"),
        (lambda: snf([np.eye(2)], neighbours=0), "neighbours must be a whole number from 1"),
        (lambda: bi_random_walk(np.ones((2, 3)), np.eye(3), np.eye(2)), r"row_similarity has the shape \(3, 3\)"),
        (lambda: bi_random_walk([[np.nan]], [[1]], [[1]]), "links holds NaN"),
        (lambda: bi_random_walk([[1]], [[np.inf]], [[1]]), "infinity"),
        (lambda: mlknn(np.eye(3), np.eye(3), np.ones(3)), "must be a matrix"),
        (lambda: spm([["a"]], None, None), "matrix of numbers"),
        (lambda: spm(np.eye(2), None, None, perturb="some"), "one of links, all"),
        (lambda: structural_consistency(np.eye(3)), "needs a link"),
    ],
)
def test_bad_input_gets_a_clear_message(call, message):
    with pytest.raises(MirlinkError, match=message):
        call()


@pytest.mark.parametrize("name", graphalg.__all__)
def test_the_examples_run(name):
    outcome = doctest.testmod(importlib.import_module(getattr(graphalg, name).__module__))
    assert outcome.attempted
    assert not outcome.failed


def test_the_list_of_methods_imports_nothing_heavy():
    code = "import sys, mirlink.graphalg, mirlink.methods; assert 'numpy' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)
