from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mirlink import MirlinkError
from mirlink.graphalg.network import incidence
from mirlink.graphalg.splits import SPLITS, allowed, folds
from tests.graphalg.networks import pairs_of, random_links, reported, side

PRODUCES = [(0, 1), (0, 2), (3, 2)]
ROWS = side("mirna", 10, produces=incidence(*np.array(PRODUCES).T, (10, 10)))
COLUMNS = side("lncrna", 8, genes=["a", "a", "b", "", "", "c", "b", "d"])
entries = st.lists(
    st.tuples(st.integers(0, 9), st.integers(0, 7), st.integers(0, 12), st.sampled_from([0, 2010, 2011, 2012])),
    min_size=1,
    max_size=70,
)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(entries)
def test_no_fold_leaks_or_loses_a_link(entries):
    network = reported(entries, ROWS, COLUMNS)
    links = pairs_of(network.links)
    for split in allowed(network, 3):
        dealt = folds(network, split, 3, seed=1)
        for fold in dealt:
            hidden, training = pairs_of(fold.hidden), pairs_of(fold.training.links)
            assert hidden and not hidden & training and hidden | training == links
            for row, column in hidden:
                relatives = {other for pair in PRODUCES if row in pair for other in pair}
                assert not {(other, column) for other in relatives} & training
        if split in ("pairs", "rows", "columns"):
            assert sum(fold.hidden.nnz for fold in dealt) == len(links)


@settings(derandomize=True, max_examples=30, deadline=None)
@given(entries, st.randoms(use_true_random=False))
def test_folds_do_not_depend_on_the_order_of_reports(entries, random):
    one, other = (reported(order, ROWS, COLUMNS) for order in (entries, random.sample(entries, len(entries))))
    for split in allowed(one, 3):
        assert [pairs_of(f.hidden) for f in folds(one, split, 3)] == [
            pairs_of(f.hidden) for f in folds(other, split, 3)
        ]


def test_whole_entities_are_hidden_with_their_kin():
    network = reported([(row, column, 0, 0) for row in range(10) for column in range(8)], ROWS, COLUMNS)
    by_column = [fold.columns.tolist() for fold in folds(network, "columns", 6)]
    assert sorted(by_column) == [[0, 1], [2, 6], [3], [4], [5], [7]]
    by_row = folds(network, "rows", 7)
    assert [0, 1, 2, 3] in [fold.rows.tolist() for fold in by_row]
    assert all(not fold.training.row_degrees[fold.rows].any() and len(fold.columns) == 8 for fold in by_row)


def test_a_link_is_hidden_only_if_all_its_publications_are():
    network = reported(
        [(4, 0, 1, 0), (4, 0, 2, 0), (5, 0, 1, 0), (6, 0, 2, 0), (7, 0, 2, 0), (7, 0, 0, 0)], ROWS, COLUMNS
    )
    found = {
        (*pairs_of(f.hidden), *sorted(set(f.training.reports.publications))) for f in folds(network, "publications", 2)
    }
    assert found == {((5, 0), 0, 2), ((6, 0), 0, 1)}


def test_a_link_held_back_by_its_precursor_stays_without_the_hidden_publication():
    network = reported([(0, 0, 1, 0), (1, 0, 2, 0), (5, 0, 1, 0), (6, 0, 2, 0)], ROWS, COLUMNS)
    for fold in folds(network, "publications", 2):
        assert {(0, 0), (1, 0)} <= pairs_of(fold.training.links)
        assert len(set(fold.training.reports.publications) - {0}) == 1


def test_years_hide_the_last_quarter_and_every_later_report():
    entries = [(4 + column % 2, column, 0, 2001 + column) for column in range(8)] + [(4, 0, 0, 2008)]
    (fold,) = folds(reported(entries, ROWS, COLUMNS), "years")
    assert pairs_of(fold.hidden) == {(4, 6), (5, 7)}
    assert fold.training.reports.years.max() == 2006


def test_undated_links_of_another_kind_stay_out_of_the_splits_by_evidence():
    rows = replace(ROWS, other_links=incidence(np.arange(3), np.arange(3), (10, 3)))
    network = reported([(row, row % 8, row + 1, 2000 + row) for row in range(10)], rows, COLUMNS)
    kept = {split: folds(network, split, 2)[0].training.rows.other_links is not None for split in SPLITS}
    assert kept == {"pairs": True, "rows": True, "columns": True, "publications": False, "years": False}


@pytest.mark.parametrize(
    ("split", "count", "cause"),
    [
        ("publications", 5, "needs PMIDs"),
        ("years", 5, "two years"),
        ("rows", 61, "the data has 60"),
        ("pairs", 1, "at least 2 folds"),
        ("genes", 5, "Choose from"),
    ],
)
def test_a_split_that_the_data_does_not_allow_says_why(split, count, cause):
    assert allowed(random_links()) == ["pairs", "rows", "columns"]
    with pytest.raises(MirlinkError, match=cause):
        folds(random_links(), split, count)
