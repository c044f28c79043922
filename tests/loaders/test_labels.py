"""Which rows and cells are links, and which way they go."""

import io

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mirlink.errors import MirlinkError
from mirlink.loaders import read_compounds, read_interactions, read_sequences

EF, LNC = ("mirna", "ef"), ("mirna", "lncrna")


@pytest.fixture
def screen(write):
    """Read miR-0, miR-1 and so on, with these cells beside them."""

    def screen(header, cells):
        rows = "".join(f"miR-{number},cisplatin,{cell}\n" for number, cell in enumerate(cells.split(",")))
        records = read_interactions(write(f"miRNA,drug,{header}\n{rows}"), EF)
        assert records.rows_read == len(records.links) + len(records.rejects)
        return records

    return screen


def kept(records):
    return "".join(name[4:] for name in records.links["a"])


@pytest.mark.parametrize(
    "header, cells",
    [
        *(("Hit", cells) for cells in ("x,,x", "1,,1", "+,-,+", "1,0,2", "1,-1,1", "✓,x,✓", "Y,N,Y", "1,-,1")),
        *(("Result", cells) for cells in ("hit,no hit,Hit", "positive,negative,positive", "kills,no effect,protects")),
        *((header, "1,0,1") for header in ("Validated in vitro", "Passed FDR", "Evidence", "FDR<0.05", "Effect", "Z")),
        *(
            ("Direction", f"up,{cell},down")
            for cell in ("no change", "Unchanged", "n.s.", "NS", "not significant", "0")
        ),
        ("Direction", "1,0,-1"),
        ("Hit", "weak,none,strong"),
        ("Significance", "**,ns,*"),
        ("isHit", "TRUE,FALSE,TRUE"),
        ("Screen 2", "active,inactive,active"),
        ("diffexpressed", "UP,NO,DOWN"),
    ],
)
def test_a_row_that_is_not_a_link_is_set_aside_with_a_note(screen, header, cells):
    records = screen(header, cells)
    assert kept(records) == "02"
    assert any(f'"{header}"' in note for note in records.notes)


@pytest.mark.parametrize(
    "header, cells",
    [
        ("Regulation", "positive,negative,positive"),
        ("Correlation", "positive,negative,positive"),
        ("log2FC", "1,-1,1"),
        ("log2FoldChange", "1,0,-1"),
        ("Sex", "F,F,M"),
        ("Sex", "F,F,F"),
        ("Donor", "F,F,M"),
        ("Group", "T,N,T"),
        ("Strand", "+,-,+"),
        ("p value", "0,1,0"),
        ("Mismatches", "0,0,0"),
        ("Evidence", "qPCR,-,yes"),
        ("Hit score", "0,1,0.5"),
        ("Expression", "0,1,5.5"),
        ("Class", "1,1,2"),
    ],
)
def test_other_columns_are_evidence(screen, header, cells):
    links = screen(header, cells).links
    assert links.iloc[:, 8].tolist() == cells.split(",")
    assert set(links["direction"]) == {""}


@pytest.mark.parametrize(
    "header, cells",
    [
        ("Response", "1,-1"),
        ("ER status", "positive,negative"),
        ("Association", "positive,negative"),
        ("Hit", "1,0,-1"),
        ("Hit", "0,0"),
        ("Excluded", "1,0"),
        ("Cell death", "1,0"),
        ("Direction", "1,0"),
        ("Direction", "n.s.,n.s."),
    ],
)
def test_an_ambiguous_column_is_named_with_a_fix_that_works(screen, header, cells):
    with pytest.raises(MirlinkError, match=f'"{header}".*"label"'):
        screen(header, cells)
    rows = cells.split(",")
    table = pd.DataFrame({"miRNA": "miR-1", "drug": "cisplatin", header: rows, "label": 1})
    assert len(read_interactions(table, EF).links) == len(rows)


def test_a_doubtful_column_gets_a_note(screen):
    for header, cells in (("Starred", "x,"), ("Sites count", "1,0")):
        records = screen(header, cells)
        assert kept(records) == "01"
        assert f'Kept column "{header}" as evidence' in records.notes[0]


def test_a_grade_stays_as_evidence(screen):
    assert screen("Hit", "1,0,2").links["hit"].tolist() == ["1", "2"]


@pytest.mark.parametrize(
    "cells",
    [
        "highly up-regulated,highly down-regulated",
        "Upregulated,significantly decreased",
        "highly expressed,lowly expressed",
        "overexpressed,under-expression",
        "over-expressed,Down_regulation",
        "High,low expression",
        "up at low dose,down (2-fold)",
        "↑,↓",
        "+,-",
        "+,\u2212",
        "1,-1",
        "+1,-1.0",
    ],
)
def test_directions(screen, cells):
    assert screen("Direction", cells).links["direction"].tolist() == ["up", "down"]


@pytest.mark.parametrize(
    "cell", ["biphasic", "up then down", "not up", "reduced resistance", "downstream", "high dose", "-"]
)
def test_a_direction_that_is_not_understood_is_evidence(screen, cell):
    records = screen("Direction", f"up,{cell}")
    assert records.links[["direction", "reported_direction"]].to_numpy().tolist() == [["up", "up"], ["", cell]]
    assert "line 3" in records.notes[0]


@settings(derandomize=True, max_examples=30, deadline=None, database=None)
@given(st.lists(st.sampled_from([1, 0, -1]), max_size=8))
def test_a_signed_matrix_and_its_edge_list_agree(signs):
    signs = [1, 0, -1, *signs]
    names = [f"miR-{number}" for number in range(len(signs))]
    wanted = [[name, "up" if sign > 0 else "down"] for name, sign in zip(names, signs, strict=True) if sign]
    spelt = [("n.s.", "Up-regulated", "down")[sign] for sign in signs]
    for columns in (
        {"cisplatin": signs},
        {"cisplatin": spelt, "hypoxia": ""},
        {"drug": "cisplatin", "direction": signs},
    ):
        links = read_interactions(pd.DataFrame({"miRNA": names, **columns}), EF).links
        assert links[["a", "direction"]].to_numpy().tolist() == wanted


def test_a_matrix_of_only_1_and_minus_1_is_ambiguous(write):
    with pytest.raises(MirlinkError, match=r'replace it with 0.*"none" of 0s'):
        read_interactions(write("miRNA,cisplatin,hypoxia\nmiR-21-5p,1,-1\nmiR-16-5p,-1,1\n"), EF)
    links = read_interactions(write("miRNA,cisplatin,hypoxia,none\nmiR-21-5p,1,-1,0\nmiR-16-5p,-1,1,0\n"), EF).links
    assert links["direction"].tolist() == ["up", "down", "down", "up"]


@pytest.mark.parametrize(
    "text",
    [
        "miRNA,Hit\nmiR-1,1\nmiR-2,0\n",
        "miRNA,Hit,log2FC\nmiR-1,1,2.5\nmiR-2,0,0.1\n",
        "miRNA,Result\nmiR-1,hit\nmiR-2,no hit\n",
        "miRNA,Regulation\nmiR-1,up\nmiR-2,down\n",
        "miRNA,Expression\nmiR-1,up\nmiR-2,down\n",
        "miRNA,Response\nmiR-1,up\nmiR-2,down\n",
        "miRNA,cell line\nmiR-1,HeLa\nmiR-2,A549\n",
        "miRNA,Tissue,Direction\nmiR-1,liver,up\nmiR-2,lung,down\n",
    ],
)
def test_a_missing_partner_column_is_named(write, text):
    with pytest.raises(MirlinkError, match=r'no column for the compound.*Add a column "compound"'):
        read_interactions(write(text), EF)


def test_the_partner_is_found_beside_context(write):
    for text in (
        "miRNA,cell line,treatment\nmiR-1,HeLa,hypoxia\n",
        "miRNA,cancer drug\nmiR-1,hypoxia\n",
        "miRNA,hypoxia\nmiR-1,1\nmiR-2,0\n",
    ):
        assert read_interactions(write(text), EF).links["b"].tolist() == ["hypoxia"]


@pytest.mark.parametrize("side, top, value", [("m", "d", "n"), ("miRNA", "drug", "hit"), ("miRNA", "drug", "label")])
def test_pivot_tables(write, side, top, value):
    edges = pd.DataFrame({side: ["miR-1", "miR-2"], top: ["furan", "hypoxia"], value: 1, "other": 1})
    pivot = edges.pivot_table(index=side, columns=top, values=[value])
    counted = edges.pivot_table(index=side, columns=top, values=[value], aggfunc=["count"], fill_value=0)
    turned = edges.pivot_table(index=top, columns=side, values=[value])
    saved = write(pivot.to_csv()), write(turned.to_csv(), "turned.csv")
    for table in (pivot, pivot.reset_index(), counted, turned, *saved):
        assert (
            read_interactions(table, EF).links[["a", "b"]].to_numpy().tolist() == edges[[side, top]].to_numpy().tolist()
        )
    both = edges.pivot_table(index=side, columns=top, values=[value, "other"])
    for table in (both, write(both.to_csv())):
        with pytest.raises(MirlinkError, match='several columns for "furan"'):
            read_interactions(table, EF)


@pytest.mark.parametrize("header", ["gene", "Gene symbol", "gene_id"])
@pytest.mark.parametrize("transcript", ["ENST00000534336", "MALAT1-201"])
def test_the_gene_beside_a_transcript(write, header, transcript):
    records = read_interactions(write(f"miRNA,transcript,{header}\nmiR-1,{transcript},MALAT1\n"), LNC)
    assert records.entities[["name", "gene"]].to_numpy().tolist() == [[transcript, "MALAT1"]]


def test_a_list_of_factors_is_kept_whole_with_a_note(write):
    records = read_interactions(write("miRNA\tdrug\nmiR-1; miR-2\tcisplatin; gemcitabine\nmiR-3\t2,4-D\n"), EF)
    assert records.links[["a", "b"]].to_numpy().tolist()[0] == ["miR-1; miR-2", "cisplatin; gemcitabine"]
    assert records.notes == [
        'Kept "cisplatin; gemcitabine" as one compound or factor. If it is a list, give each name its own row.'
    ]


@pytest.mark.parametrize("table", [None, 3, [("miR-1", "furan")], {"a": [1]}, pd.Series([1]), io.StringIO("a,b"), b"a"])
def test_a_table_is_a_path_or_a_frame(table):
    for read in (
        lambda: read_interactions(table, EF),
        lambda: read_sequences(table, "mirna"),
        lambda: read_compounds(table),
    ):
        with pytest.raises(MirlinkError, match="DataFrame"):
            read()


@pytest.mark.parametrize("header", ["Hit", "label"])
def test_an_empty_verdict_keeps_every_row_and_is_named(screen, header):
    records = screen(header, ",,")
    assert kept(records) == "012" and records.notes == [f'Column "{header}" is empty, so it sets no row aside.']


def test_a_gene_beside_a_lncrna_may_be_a_target(write):
    rows = "\nmiR-21-5p,T1,PTEN\nmiR-16-5p,T2,BCL2\n"
    records = read_interactions(write("miRNA,lncRNA,gene" + rows), LNC)
    assert not len(records.entities) and 'head column "lncRNA" "transcript"' in records.notes[0]
    assert read_interactions(write("miRNA,transcript,gene" + rows), LNC).entities["gene"].tolist() == ["PTEN", "BCL2"]
