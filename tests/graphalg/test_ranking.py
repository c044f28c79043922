import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from mirlink.graphalg import ranking
from mirlink.graphalg.model import Model
from mirlink.graphalg.network import Network, Reports, Side


def literal(scores, open_pairs, genes, top):
    """For each row, the place of the best transcript of each of its best genes."""
    places = {}
    for row, values in enumerate(scores):
        firsts = {}
        for column in np.argsort(-values):
            if open_pairs[row, column]:
                firsts.setdefault(genes[column] or column, column)
        places |= {(row, column): place for place, column in enumerate(list(firsts.values())[:top], 1)}
    return places


@given(st.integers(0, 10**6), st.integers(1, 9), st.integers(1, 12), st.integers(1, 4), st.sampled_from([1, 20, 10**6]))
def test_the_best_of_both_sides_in_any_blocks(seed, height, width, top, cells):
    random = np.random.default_rng(seed)
    scores = random.normal(size=(height, width)) * 10.0 ** random.integers(-9, 9)
    known, implied = random.random((2, height, width)) < 0.2
    genes = [random.choice(["", "a", "b", "c"], size).tolist() for size in (height, width)]
    sides = [Side("lncrna", list(map(str, range(len(own)))), genes=own) for own in genes]
    network = Network(*sides, Reports.of_pairs(*known.nonzero()))
    ranker = ranking.Ranker(
        network, Model(lambda columns: scores[:, columns]), *map(sparse.csc_array, (known, implied))
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(ranking, "BLOCK_CELLS", cells)
        best = ranker.best(top)

    expected = literal(scores, ~known & ~implied, genes[1], top)
    for (column, row), place in literal(scores.T, ~(known | implied).T, genes[0], top).items():
        expected[row, column] = min(place, expected.get((row, column), top))
    offered, marked = best[~best["implied"]], best[best["implied"]]
    assert dict(zip(zip(offered["row"], offered["column"], strict=True), offered["rank"], strict=True)) == expected
    assert (best["score"] == scores[best["row"], best["column"]]).all()
    assert (implied & ~known)[marked["row"], marked["column"]].all()
