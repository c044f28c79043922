import contextlib

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rdkit import Chem

from mirlink import loaders
from mirlink.errors import MirlinkError


def column(records, *names):
    return records.entities[list(names)].to_numpy().tolist()


@pytest.mark.parametrize(
    "text",
    [
        "miRNA,liver,SUM159\nmiR-1,1234.5,0\nmiR-2,NA,2\n",
        "ID;liver;SUM159\nmiR-1;1.234,5;0\nmiR-2;;2,0\n",
        'Levels\n,remark,liver,SUM159,Total\nmiR-1,fine,"1,234.5",0,9\nmiR-2,fine,-,2e0,9\nTotal,,1,1,1\n',
        "liver\tSUM159\nmiR-1\t1234,5\t0\nmiR-2\tNaN\t\uff12\n",
        "sample,miR-1,miR-2\nliver,1234.5,\nSUM159,0,2\n",
        ",liver,SUM159\nmiR-1,1234,0\nmiR-2,,2\nmiR-1,1235,0\nmiR-3,high,\u0663\n",
    ],
)
def test_expression(write, text):
    levels = loaders.read_expression(write(text), "mirna").expression["mirna"]
    assert (list(levels.index), list(levels)) == (["miR-1", "miR-2"], ["liver", "SUM159"])
    np.testing.assert_array_equal(levels, [[1234.5, 0], [np.nan, 2]])


def test_an_odd_first_name_is_not_a_header(write):
    levels = loaders.read_expression(write(",liver,lung\nnovel,1,2\nmiR-1,3,4\nmiR-2,5,6\n"), "mirna").expression[
        "mirna"
    ]
    assert levels.loc["novel"].to_dict() == {"liver": 1, "lung": 2}


@pytest.mark.parametrize(
    "text",
    [
        ",miR-1,miR-2,miR-3\nmiR-1,1,0.5,0\nmiR-2,0.5,1,0.25\nmiR-3,0,0.25,1\n",
        "miR.3;miR.2;miR.1\nmiR-1;0;0,5;1\nmiR-2;0,25;1;0,5\nmiR-3;1;0,25;0\n",
        ",miR-1,miR-2,miR-3,remark\nmiR-1,1,,,fine\nmiR-2,0.5,1,,fine\nmiR-3,0,0.25,1,fine\n",
        "miR-1,miR-2,0.5\nmiR-2,miR-3,0.25\n",
        "score,first,second\n50%,miR-1,miR-2\n25%,miR-2,miR-3\n",
    ],
)
def test_similarity(write, text):
    square = loaders.read_similarity(write(text), "mirna", "mine").similarities["mirna", "mine"]
    assert list(square) == list(square.index) == ["miR-1", "miR-2", "miR-3"]
    assert square.to_numpy().tolist() == [[1, 0.5, 0], [0.5, 1, 0.25], [0, 0.25, 1]]


@pytest.mark.parametrize(
    "text",
    [
        ">T1 gene_symbol:AAA\nacgtacgt\nACGTAC\n\n>T2\nMKLF\n",
        "; made by hand\r\n > T1 [gene=AAA]\r\n  1 acgtacgtac gtac\r\n>T2\r\n",
        "sequence,gene,id\n5'-ACGTACGTACGTAC-3',AAA,T1\nunknown,BBB,T2\n",
    ],
)
def test_sequences(write, text):
    records = loaders.read_sequences(write(text), "lncrna")
    assert column(records, "name", "gene", "sequence") == [["T1", "AAA", "ACGUACGUACGUAC"]]
    assert (records.rows_read, len(records.rejects)) == (2, 1)


def test_query_sequences(write):
    assert loaders.read_query_sequence(write("acgt\nacgt\n", "new.txt")) == [("new", "ACGUACGU")]
    assert loaders.read_query_sequence(write(">one x\nAC\n>two\nGT\n")) == [("one", "AC"), ("two", "GU")]
    alike = loaders.read_query_sequence(write(">novel a\nAC\n>novel b\nGT\n>x\nA\n>x\nC\n"))
    assert [name for name, _ in alike] == ["novel a", "novel b", "x 3", "x 4"]
    mirnas = ["UAGCUUAUCAGACUGAUGUUGA", "UGAGGUAGUAGGUUGUAUAGUU"]
    listed = loaders.read_query_sequence(write("\r\n\r\n".join(mirnas), "list.txt"))
    assert listed == [("list 1", mirnas[0]), ("list 2", mirnas[1])]
    with pytest.raises(MirlinkError, match="has no sequence"):
        loaders.read_query_sequence(write(">empty\n"))
    with pytest.raises(MirlinkError, match="not a nucleotide"):
        loaders.read_query_sequence(write("miRNA,drug\n"))


@pytest.mark.parametrize(
    "text",
    [
        "Name,SMILES,ATC code\nalphazol,CCO,A01AA01;B02BB02\nbetamine,C1CC,\n",
        "CCO\talphazol\tA01AA01|B02BB02\nC(C)(C)(C)(C)C\tbetamine\n",
        "CHEMBL_ID\tSYNONYMS\tATC_CODE\tCANONICAL_SMILES\n"
        "CHEMBL1\talphazol (BAN, INN); Alf (USP)\tA01AA01; B02BB02\tCCO\nCHEMBL2\tbetamine (INN)\t\tc1cccc1\n",
        Chem.MolToMolBlock(Chem.MolFromSmiles("CCO")) + "> <NAME>\nalphazol\n\n> <ATC>\nA01AA01\nB02BB02\n\n$$$$\n"
        "betamine\n\n\nbroken\nM  END\n$$$$\n",
    ],
)
def test_compounds(write, text, capfd):
    records = loaders.read_compounds(write(text))
    assert column(records, "name", "smiles", "atc") == [
        ["alphazol", "CCO", ["A01AA01", "B02BB02"]],
        ["betamine", "", []],
    ]
    assert "betamine" in records.notes[-1]
    assert capfd.readouterr().err == ""


def test_aliases(write):
    listed = pd.DataFrame({"id": ["NONHSAT000001.2"], "gene": ["MALAT1"], "aliases": [["one", "two"]]})
    for table in (write("Aliases,Gene,ID\none|two,MALAT1,NONHSAT000001.2\n"), listed):
        records = loaders.read_aliases(table, "lncrna")
        assert column(records, "name", "gene", "aliases") == [["NONHSAT000001.2", "MALAT1", ["one", "two"]]]
    records = loaders.read_aliases(write('name,synonyms\ndioxane,"1,4-dioxane;diox"\n'), "ef")
    assert column(records, "aliases") == [[["1,4-dioxane", "diox"]]]


READERS = {
    "interactions": lambda path: loaders.read_interactions(path, ("mirna", "ef")),
    "expression": lambda path: loaders.read_expression(path, "mirna"),
    "sequences": lambda path: loaders.read_sequences(path, "mirna"),
    "similarity": lambda path: loaders.read_similarity(path, "mirna", "mine"),
    "aliases": lambda path: loaders.read_aliases(path, "mirna"),
    "compounds": loaders.read_compounds,
    **{
        name: lambda path, name=name: getattr(loaders, f"read_{name}")([path])
        for name in ("mirbase", "sm2mir", "ncdr", "mirenvironment", "encori", "ctd", "kegg")
    },
}


@pytest.mark.parametrize("reader", list(READERS)[1:])
def test_a_file_of_the_wrong_kind_is_refused(write, reader):
    with pytest.raises(MirlinkError, match=r"links\.csv"):
        READERS[reader](write("miRNA,drug,PMID\nmiR-1,cisplatin,12345678\nmiR-2,benzene,23456789\n", "links.csv"))


@pytest.mark.parametrize(
    "text, cause",
    [("id\tliver\nmiR-1\t1,234\n", "decimals or thousands"), ("id,liver\nNONHSAT000001,1\n", "--kind")],
)
def test_expression_errors(write, text, cause):
    with pytest.raises(MirlinkError, match=cause):
        loaders.read_expression(write(text), "mirna")


CELLS = ["", "miR-1", "miR-2", "0", "1", "2,5", "miRNA", "drug", "smiles", "CCO", "#", '"', "Total", "ACGU" * 4, ">a"]


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(st.lists(st.lists(st.sampled_from(CELLS), max_size=4), max_size=5), st.sampled_from(",\t; "))
def test_any_table_is_read_or_refused_in_words(tmp_path_factory, rows, delimiter):
    path = tmp_path_factory.getbasetemp() / "any.txt"
    path.write_text("\n".join(map(delimiter.join, rows)))
    for name, read in READERS.items():
        with contextlib.suppress(MirlinkError):
            records = read(path)
            kept = records.links if records.between else records.entities
            assert name in ("expression", "similarity") or records.rows_read == len(kept) + len(records.rejects)
