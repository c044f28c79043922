"""Each similarity against its definition, and what all views promise."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse

from mirlink.graphalg import kmers, similarity
from mirlink.graphalg.fusion import neighbourhoods
from mirlink.graphalg.network import GivenSimilarity, Side
from mirlink.graphalg.similarity import profile_view, views
from mirlink.graphalg.view import MeanView
from tests.graphalg import dense


def side(kind, **features):
    size = len(next(iter(features.values())))
    return Side(kind, [f"{kind}{number}" for number in range(size)], **features)


def whole(view):
    return view.block(np.arange(len(view)), np.arange(len(view)))


def rna(random, length):
    return "".join(random.choice(list("ACGU"), length))


def transcripts(random, count, repeat=""):
    exons = [rna(random, random.integers(15, 60)) for _ in range(count // 2)]
    return ["".join(random.choice(exons, 3)) + repeat * (number % 2) for number in range(count)]


def test_mirna_sequences_are_aligned():
    random = np.random.default_rng(0)
    mature = rna(random, 22)
    sequences = [mature, mature[:11] + "G" + mature[11:], mature[:9] + "N" + mature[10:], rna(random, 30) + mature]
    sequences += [mature, "A", *(rna(random, length) for length in random.integers(17, 26, 12))]
    scores = np.array([[dense.needle(a, b) for b in sequences] for a in sequences])
    expected = scores / np.sqrt(np.outer(scores.diagonal(), scores.diagonal()))
    view = views(side("mirna", sequences=[*sequences, "", "NNNN"]))["sequence"]
    assert_allclose(view.block([3, 1], [0, 2, 7]), expected[np.ix_([3, 1], [0, 2, 7])])
    assert_allclose(whole(view), np.pad(expected, (0, 2)))


def test_a_seed_is_bases_2_to_8_of_a_mature_mirna():
    sequences = ["UAGCUUAUCAG", "CAGCUUAUGGG", "UAGCUUAACAG", "UAGCUUAUCAG", "UAGNUUAUCAG", "UAGC"]
    view = views(side("mirna", sequences=sequences, precursor=np.arange(6) == 3))["seed"]
    assert view.present.tolist() == [True, True, True, False, False, False]
    assert whole(view)[0].tolist() == [1, 1, 0, 0, 0, 0]


def test_transcripts_are_compared_by_their_12_mers():
    random = np.random.default_rng(0)
    long = rna(random, 70_000)
    sequences = [*transcripts(random, 30), "", "ACGU", "A" * 50, "ACGUACGUACGNACGUACGUACGUA", long, long]
    assert_allclose(whole(views(side("lncrna", sequences=sequences))["sequence"]), dense.kmer_cosines(sequences))


def test_sampling_common_repeats_still_finds_shared_exons_with_their_exact_cosines(monkeypatch):
    monkeypatch.setattr(kmers, "SEARCH_BUDGET", 1000)
    random = np.random.default_rng(0)
    sequences = transcripts(random, 200, repeat=rna(random, 25))
    view = views(side("lncrna", sequences=sequences))["sequence"]
    found, exact = view.nearest(3).toarray(), dense.kmer_cosines(sequences) - np.eye(200)
    assert view.approximate
    assert_allclose(found[found > 0], exact[found > 0])
    assert found.sum() > 0.99 * np.sort(exact)[:, -3:].sum()


def test_expression_is_pearson_after_log1p_for_counts_only():
    counts = np.random.default_rng(0).poisson(40, (6, 9)).astype(float)
    expected = np.corrcoef(np.log1p(counts))
    blank = np.array([[0.1] * 9, [np.nan] * 9, [0] * 9])
    for values in counts, np.log1p(counts), np.log1p(counts) - 4:
        view = views(side("lncrna", expression=np.vstack([values, blank])))["expression"]
        assert_allclose(whole(view), np.pad(expected, (0, 3)), atol=1e-12)
        assert_allclose(view.factors @ view.factors.T, whole(view), atol=1e-12)


@pytest.mark.parametrize("structure", ["morgan", "rascal"])
def test_a_salt_has_its_parents_structure(structure):
    aspirin, salicylic = "CC(=O)Oc1ccccc1C(=O)O", "OC(=O)c1ccccc1O"
    smiles = [aspirin, "CC(=O)Oc1ccccc1C(=O)[O-].[Na+]", salicylic, "CCCCCCN", "", "not a smiles"]
    view = views(side("ef", smiles=smiles), structure)["structure"]
    same, salt, near, far, *absent = whole(view)[0]
    assert same == salt == 1 > near > far
    assert absent == [0, 0]
    assert structure == "morgan" or near == pytest.approx(20 / 26)


def test_atc_is_the_mean_jaccard_index_of_the_levels():
    view = views(side("ef", atc=[["L01BC05"], ["L01BA01", "L04AX03"], []]))["atc"]
    assert_allclose(whole(view)[0], [1, (1 + 1 / 2 + 1 / 2) / 5, 0])


def test_a_loaded_similarity_replaces_the_built_in_one():
    loaded = GivenSimilarity(np.array([2, 0]), np.array([[1, 0.25], [np.nan, 1]]))
    found = views(side("mirna", sequences=["ACGUACGUAC"] * 3, given={"sequence": loaded, "function": loaded}))
    assert list(found) == ["sequence", "seed", "function"]
    assert whole(found["sequence"]).tolist() == [[1, 0, 0.25], [0, 0, 0], [0.25, 0, 1]]


def test_the_profile_kernel_ignores_entities_with_no_link():
    links = np.maximum(np.random.default_rng(0).random((12, 9)) < 0.3, np.eye(12, 9, dtype=bool)[np.arange(12) % 9])
    expected = np.pad(dense.profile(links.astype(float)), (0, 2))
    assert_allclose(whole(profile_view(sparse.csr_array(np.pad(links, (0, 2))))), expected)


def every_view():
    random = np.random.default_rng(1)
    expression = random.standard_normal((20, 6))[random.integers(0, 20, 60)]
    expression[5] = np.nan
    mirnas = side("mirna", sequences=[rna(random, 9) * (number % 7 > 0) for number in range(60)], expression=expression)
    found = [*views(mirnas).values(), views(side("lncrna", sequences=transcripts(random, 60)))["sequence"]]
    return [*found, MeanView(found), profile_view(sparse.csr_array(random.random((60, 15)) < 0.12))]


@pytest.mark.parametrize("wide", [0, similarity.WIDE])
@pytest.mark.parametrize("number", range(6))
def test_the_nearest_are_the_largest_of_the_block(number, wide, monkeypatch):
    monkeypatch.setattr(similarity, "WIDE", wide)
    view = every_view()[number]
    these, among = np.array([40, 3, 5, 7, 22, 3, *range(50, 60)]), np.arange(1, 60, 2)
    for k in 2, 100, 4:
        expected = np.zeros((len(these), 60))
        for row, entity in enumerate(these):
            values = np.maximum(whole(view)[entity], 0) * np.isin(np.arange(60), among)
            kept = dense.best(values.round(12), k, leaving=entity)
            expected[row, kept] = values[kept]
        assert_allclose(view.nearest(k, these, among).toarray(), expected, atol=1e-12)


def test_neighbourhoods_cover_each_measure_and_the_fused_one():
    random = np.random.default_rng(0)
    expression, links = random.standard_normal((30, 8)), np.eye(30, 6)[np.arange(30) % 6] + np.eye(30, 6, 1)
    found = neighbourhoods(side("lncrna", expression=expression), sparse.csr_array(links), 3)
    assert list(found) == ["expression", "profile", "fused"]
    fused = dense.snf([np.corrcoef(expression), dense.profile((links > 0) * 1.0)]) - np.eye(30) / 2
    assert_allclose(np.sort(found["fused"].toarray())[:, -3:], np.sort(fused)[:, -3:], rtol=1e-4)
    assert neighbourhoods(Side("ef", ["a", "b"]), sparse.csr_array((2, 3)), 3) == {}


def test_a_second_command_aligns_nothing_again():
    class Shelf(dict):
        def fetch(self, name, inputs, compute):
            key = name, repr(inputs)
            computed.append(key not in self)
            return self[key] if key in self else self.setdefault(key, compute())

    computed, shelf = [], Shelf()
    first, second = (views(side("mirna", sequences=["ACGUACGU", "ACGUUCGU"], shelf=shelf)) for _ in range(2))
    assert np.array_equal(whole(first["sequence"]), whole(second["sequence"]))
    whole(first["sequence"])
    assert computed == [True, False]
