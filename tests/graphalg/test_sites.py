from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mirlink.graphalg.sites import TYPES, sites
from tests.graphalg.networks import reported, side
from tests.graphalg.seed_sites import counts

LET_7 = "UGAGGUAGUAGGUUGUAUAGUU"


@pytest.mark.parametrize(
    ("transcript", "kind", "position"),
    [
        ("GGCUACCUCAGG", "8mer", 3),
        ("GGCUACCUCGGG", "7mer-m8", 3),
        ("GGGUACCUCAGG", "7mer-A1", 4),
        ("GGGUACCUCGGG", "6mer", 4),
        ("tacctc", "6mer", 1),
    ],
)
def test_each_type_of_site(transcript, kind, position):
    assert [(site.type, site.position) for site in sites(LET_7, transcript)] == [(kind, position)]


def test_the_pairing_is_drawn():
    (site,) = sites(LET_7, "GAUACAAGGGGCUACCUCAGG")
    assert site.pairing.split("\n") == [
        "5'    GAUACAAGGGGCUACCUCA 3' transcript",
        "       ||||||   :|||||||",
        "3' UUGAUAUGUUGGAUGAUGGAGU 5' miRNA",
    ]


def literal_counts(mirna, transcript):
    partner = mirna.translate(str.maketrans("ACGUN", "UGCA?")).ljust(8, "?")
    found, padded = [0] * 4, f"N{transcript}N"
    for at in range(1, len(padded) - 6):
        if padded[at : at + 6] == partner[6:0:-1]:
            found[(padded[at + 6] == "A") + 2 * (padded[at - 1] == partner[7])] += 1
    return found


def texts(most):
    return st.lists(st.text("AAAUUUN", max_size=most), min_size=1, max_size=5)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(texts(12), texts(60))
def test_counts_are_those_of_a_literal_search(mirnas, transcripts):
    mirnas, transcripts = [*mirnas, "UAAAAAAA"], [*transcripts, "UUUUUUUUA"]
    rows, columns = (
        side("mirna", len(mirnas), sequences=mirnas),
        side("lncrna", len(transcripts), sequences=transcripts),
    )
    found = counts(reported([(0, 0, 0, 0)], rows, columns), np.arange(len(transcripts)))
    expected = [[literal_counts(mirna, transcript) for transcript in transcripts] for mirna in mirnas]
    assert found.transpose(1, 2, 0).tolist() == expected
    assert [sum(site.type == kind for site in sites(mirnas[0], transcripts[0])) for kind in TYPES] == expected[0][0]


def test_a_hairpin_has_no_seed():
    rows = side("mirna", 2, sequences=[LET_7, LET_7])
    rows = replace(rows, precursor=np.array([True, False]))
    network = reported([(0, 0, 0, 0)], rows, side("lncrna", 1, sequences=["CUACCUCA"]))
    assert counts(network, np.arange(1))[TYPES.index("8mer")].tolist() == [[0], [1]]
