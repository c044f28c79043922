import csv
import gzip
import io

import pandas as pd
import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from mirlink.errors import MirlinkError
from mirlink.loaders import files, grid, read_interactions

EF, LNC = ("mirna", "ef"), ("mirna", "lncrna")
CLEAN = "miRNA,drug,PMID\nmiR-1,cisplatin,12345678\nmiR-2,17β-estradiol,23456789\n"
LINKS = [["miR-1", "cisplatin", "12345678"], ["miR-2", "17β-estradiol", "23456789"]]
PAIRS = {("miR-1", "MALAT1"), ("miR-2", "NEAT1")}


def pairs(records):
    assert records.rows_read == len(records.links) + len(records.rejects)
    return set(zip(records.links["a"], records.links["b"], strict=True))


SAVED = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "semicolons": "sep=;\n" + CLEAN.replace(",", ";"),
    "spaces": CLEAN.replace(",", " "),
    "aligned": CLEAN.replace(",", "    "),
    "padded": CLEAN.replace(",", " ,\xa0"),
    "cr": CLEAN.replace("\n", "\r"),
    "bom": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "gzip": gzip.compress(CLEAN.encode()),
    "titles": "Table S1, all links\nSpecies:,human\n\n" + CLEAN,
    "comments": "# made by hand, twice\n" + CLEAN + "#miR-3,benzene,1\n",
    "commented header": "#" + CLEAN,
    "margins": ",,,,\n" + "".join(f",{line},\n" for line in CLEAN.splitlines()),
    "total": CLEAN + "Total,2,\n\nSource: our lab, 2020\n",
    "repeated header": CLEAN.replace("miR-2", "miRNA,drug,PMID\nmiR-2"),
    "fenced": f"```\n{CLEAN}```\n",
    "markdown": "".join(f"| {line} |\n" for line in CLEAN.replace("D\n", "D\n---,---,---\n").replace(",", "|").split()),
    "no header": CLEAN.partition("\n")[2],
    "spreadsheet pmids": CLEAN.replace("12345678", "1.2345678E7").replace("23456789", "23456789.0"),
    "other order": "pubmed id,COMPOUND,MicroRNA\nPMID: 12345678,cisplatin,miR-1\n23456789,17β-estradiol,miR-2\n",
    "pandas": ",miRNA,drug,PMID\n0,miR-1,cisplatin,12345678\n1,miR-2,17β-estradiol,23456789\n",
    "r": '"miRNA" "drug" "PMID"\n"1" "miR-1" "cisplatin" 12345678\n"2" "miR-2" "17β-estradiol" 23456789\n',
}


@pytest.mark.parametrize("form", SAVED)
def test_every_way_of_saving_gives_the_same_links(write, form):
    records = read_interactions(write(SAVED[form]), EF)
    assert records.links[["a", "b", "pmid"]].to_numpy().tolist() == LINKS
    assert list(records.links)[8:] == []
    assert len(pairs(records)) == 2


def test_cp1252_and_utf_8_are_told_apart(write):
    for encoding in ("cp1252", "utf-8"):
        path = write("miRNA;drug;fold\nmiR-1;café 5 µM;0,25\n".encode(encoding))
        assert pairs(read_interactions(path, EF)) == {("miR-1", "café 5 µM")}


def test_workbook_with_a_cover_sheet_and_merged_cells(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "links.xlsx") as book:
        book.add_worksheet("About").write_row(0, 0, ["Made", "today"])
        sheet = book.add_worksheet("Links")
        sheet.write_row(2, 1, ["miRNA", "drug", "PMID"])
        sheet.merge_range(3, 1, 4, 1, "miR-1")
        sheet.write_row(3, 2, ["cisplatin", 12345678])
        sheet.write_string(4, 2, "=benzene")
    links = read_interactions(tmp_path / "links.xlsx", EF).links
    assert links[["line", "a", "b", "pmid"]].to_numpy().tolist() == [[4, *LINKS[0]], [5, "miR-1", "=benzene", ""]]


@pytest.mark.parametrize("header", ["", "lncRNA,miRNA,label\n", "lncRNA,miRNA,is_positive\n", "lncRNA,miRNA,column3\n"])
@pytest.mark.parametrize("yes, no", [("1", "0"), ("1.0", "0.0"), ("yes", "No"), ("TRUE", "FALSE"), ("1", "-1")])
def test_a_label_is_obeyed(write, header, yes, no):
    records = read_interactions(write(f"{header}H19,miR-1,{no}\nMALAT1,miR-1,{yes}\nNEAT1,miR-2,{yes}\n"), LNC)
    assert pairs(records) == PAIRS
    assert records.rejects[["line", "reason"]].to_numpy().tolist() == [[1 + bool(header), "labelled as not a link"]]


@pytest.mark.parametrize(
    "text",
    [
        ",MALAT1,NEAT1\nmiR-1,1,0\nmiR-2,0,1\nmiR-3,0,0\n",
        "lncRNA,miR-1,miR-2,Total\nMALAT1,1,,1\nNEAT1,,1.0,1\nTotal,1,1,2\n",
        "MALAT1\tNEAT1\nmiR-1\t1\t0\nmiR-2\t0\t1\n",
        "MALAT1,NEAT1,,remark\n1,0,miR-1,checked\n0,1,miR-2,checked\n",
        ",MALAT1,NEAT1\n,-,-\nmiR-1,x,\nmiR-2,,x\n",
    ],
)
def test_matrices(write, text):
    assert pairs(read_interactions(write(text), LNC)) == PAIRS


def test_a_short_first_row_is_not_taken_for_a_header_from_r(write):
    assert pairs(read_interactions(write("miRNA,lncRNA\nmiR-1,MALAT1,seen\nmiR-2,NEAT1,twice\n"), LNC)) == PAIRS
    assert pairs(read_interactions(write("miR-3,H19\nmiR-1,MALAT1,1\nmiR-2,NEAT1,1\nmiR-2,H19,0\n"), LNC)) == PAIRS


def test_frames():
    matrix = pd.DataFrame([[1, 0], [0, 1]], index=["miR-1", "miR-2"], columns=["MALAT1", "NEAT1"])
    edges = pd.DataFrame(sorted(PAIRS))
    named = edges.set_axis(["mirna", "lncrna"], axis=1).assign(pmid=[12345678, None])
    for table in (matrix, matrix.T.astype(bool), edges, named, named.set_index("mirna"), named.astype("category")):
        records = read_interactions(table, LNC)
        assert pairs(records) == PAIRS
        assert records.name == ""
        assert records.files == read_interactions(table.copy(), LNC).files
    assert read_interactions(named, LNC).links["pmid"].tolist() == ["12345678", ""]
    assert read_interactions(named, LNC).files != read_interactions(named[:1], LNC).files


def test_names_stay_text_and_odd_rows_are_accounted_for(write):
    text = "miRNA,drug,dose\nmiR-1,NA,1\nmiR-1,=1+2,2\nmiR-2,1,25-dihydroxyvitamin D3,3\nmiR-3,,4\nmiR-4,a thing,b,5\n"
    records = read_interactions(write(text + 'miR-5,"N,N-two\nlines",6\nNULL,x,7\n'), EF)
    assert {b for _, b in pairs(records)} == {"NA", "=1+2", "1,25-dihydroxyvitamin D3", "N,N-two\nlines"}
    assert records.rejects["line"].tolist() == [5, 6, 9]


def test_evidence_and_compounds(write, capfd):
    text = (
        "miRNA,drug,CID,SMILES,Source,Cell line,Line,PMID,Regulation\n"
        "miR-1,ethanol,702,CCO,lab,HeLa,x,1.23E+07,Up-regulated\n"
        "miR-2,ethanol,702.0,CCO,lab,NULL,x,11;12,decreased\n"
        "miR-2,broken,5,C1CC,lab,,x,,\n"
        "miR-2,ethanol + broken,702,CCO,lab,,x,,\n"
    )
    records = read_interactions(write(text), EF)
    assert list(records.links)[8:] == ["reported_source", "cell_line", "reported_line", "reported_pmid"]
    assert records.links["pmid"].tolist() == ["", "11;12", "", ""]
    assert records.links["direction"].tolist() == ["up", "down", "", ""]
    assert records.entities["identifiers"].tolist() == [["cid:702"], ["cid:5"], []]
    assert records.entities["smiles"].tolist() == ["CCO", "", ""]
    assert "broken" in records.notes[-1]
    assert capfd.readouterr().err == ""


def test_columns_settle_what_is_ambiguous(write):
    edges, matrix = write("one,two\nl1,m1\nl2,m2\n"), write(",l1,l2\nm1,1,0\nm2,0,1\n", "matrix.csv")
    for path, columns in ((edges, ("TWO", "1")), (matrix, ("rows", "columns"))):
        with pytest.raises(MirlinkError, match="--columns"):
            read_interactions(path, LNC)
        assert pairs(read_interactions(path, LNC, columns=columns)) == {("m1", "l1"), ("m2", "l2")}


@pytest.mark.parametrize(
    "content, cause",
    [
        ("", "empty"),
        ("miRNA,drug\n", "no row"),
        ("miR-1 bisphenol A\nmiR-2 valproic acid\nmiR-3 furan\n", "Line 3.*commas or tabs"),
        (">miR-1\nACGU\n", "FASTA"),
        ("<html>\n<p>a,b</p>", "web page"),
        (b"\x89PNG\r\n\x00\x00\x81", "not a text file"),
        (b"PK\x03\x04 cut short", "workbook"),
        (gzip.compress(CLEAN.encode())[:-12], "damaged gzip"),
        ("miRNA,liver,lung\nmiR-1,2.5,3\n", "load expression"),
        ("miRNA,lncRNA\nmiR-1,ABC\n", "--between"),
        ("miR-1,NONHSAT000001.2\n", "--between"),
        ('miRNA,drug\nmiR-1,"open\nmiR-2,"shut"\n', "Line 2"),
        ("miRNA,drug,seen,true\nmiR-1,aaa,0,1\nmiR-2,bbb,1,0\n", '"label"'),
    ],
)
def test_errors_name_the_cause(write, content, cause):
    with pytest.raises(MirlinkError, match=cause):
        read_interactions(write(content), EF)


def test_limits(write, monkeypatch):
    monkeypatch.setattr(files, "MAX_BYTES", 1000)
    for content in (CLEAN * 100, gzip.compress(CLEAN.encode() * 100)):
        with pytest.raises(MirlinkError, match="limit for one file"):
            read_interactions(write(content), EF)
    monkeypatch.setattr(grid, "MAX_CELLS", 5)
    with pytest.raises(MirlinkError, match="limit for one table"):
        read_interactions(write(CLEAN), EF)


@settings(derandomize=True, max_examples=80, deadline=None, database=None)
@given(
    names=st.lists(st.text("abβµ堵 ,;\"'=`-()1", max_size=10).map(lambda text: f"Z{text}z"), min_size=1, max_size=6),
    delimiter=st.sampled_from(",;\t"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    end=st.sampled_from(["\n", "\r\n", "\r"]),
    step=st.sampled_from([1, -1]),
)
def test_any_names_come_back(tmp_path_factory, names, delimiter, encoding, end, step):
    rows = [(f"miR-{number}", name) for number, name in enumerate(names)]
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator=end).writerows(
        row[::step] for row in [("miRNA", "drug"), *rows]
    )
    path = tmp_path_factory.getbasetemp() / "names.csv"
    path.write_bytes(text.getvalue().encode(encoding))
    assert pairs(read_interactions(path, EF)) == set(rows)
