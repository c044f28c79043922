import pytest

from mirlink import loaders
from mirlink.errors import MirlinkError


def rows(table, *columns):
    return table[list(columns)].to_numpy().tolist()


def test_mirbase_merges_its_files_by_accession(write):
    files = {
        "mature.fa": ">aaa-miR-1-5p MIMAT0000001 Aus bus miR-1-5p\nACGUACGU\n"
        ">ccc-miR-2 MIMAT0000002 Cus dus miR-2\nGGCC\n",
        "hairpin.fa": ">aaa-mir-1 MI0000001 Aus bus mir-1 stem-loop\nUACGUACGUU\n"
        ">ccc-mir-2-1 MI0000002 Cus dus mir-2-1 stem-loop\nAGGCCA\n"
        ">ccc-mir-2-2 MI0000003 Cus dus mir-2-2 stem-loop\nAA\n",
        "aaa.gff3": "##gff-version 3\nchr1\t.\tmiRNA_primary_transcript\t1\t9\t.\t+\t.\tID=MI0000001;Name=aaa-mir-1a\n"
        "chr1\t.\tmiRNA\t1\t8\t.\t+\t.\tID=MIMAT0000001_1;Name=aaa-miR-1-5p;Derives_from=MI0000001\n",
        "aliases.txt": "MIMAT0000001\taaa-miR-1;aaa-miR-1-5p;\nMIMAT0000009\taaa-miR-9;\n",
        "miFam.dat": "AC   MIPF0000001\nID   mir-1\nMI   MI0000001  aaa-mir-1\n//\n",
    }
    paths = [write(text, name) for name, text in files.items()]
    entities = loaders.read_mirbase(paths).entities
    assert rows(entities, "name", "aliases", "species", "family", "precursors") == [
        ["aaa-mir-1a", ["aaa-mir-1"], "Aus bus", "mir-1", []],
        ["ccc-mir-2-1", [], "Cus dus", "", []],
        ["ccc-mir-2-2", [], "Cus dus", "", []],
        ["aaa-miR-1-5p", ["aaa-miR-1"], "Aus bus", "mir-1", ["MI0000001"]],
        ["ccc-miR-2", [], "Cus dus", "", ["MI0000002"]],
        ["", ["aaa-miR-9"], "Aus bus", "", []],
    ]
    assert loaders.read_mirbase(paths[::-1]).entities.equals(entities)
    assert [len(loaders.read_mirbase([path]).entities) for path in paths] == [2, 3, 2, 2, 1]


def test_sm2mir(write):
    table = write(
        "miRNA\tmiRBase\tsmall melocule\tFDA\tCID\tDetection method \tYear\tExpression pattern of miRNA\t\n"
        "miR-1\tMIMAT0000001\tAlphazol \tapproved\t11\tMicroarray\t2011\tup-regualted\t\n"
        "miR-2\tDead miRNA entry \tAlphazol\tapproved\t12\tNULL\t2012\tdown-regulated\t\n"
        "miR-2\tNULL\tCisplatin\tNULL\t84093\tNULL\t2012\tdown-regulated\t\n",
        "links.txt",
    )
    records = loaders.read_sm2mir([write("\tCID\tcanonical_smiles\n0\t11\tCCO\n1\t84093\tCCN\n", "cids.txt"), table])
    assert (records.name, list(records.files)) == ("cids.txt+links.txt", ["links.txt", "cids.txt"])
    assert rows(records.links, "accession", "year", "direction", "method")[:2] == [
        ["MIMAT0000001", 2011, "up", "Microarray"],
        ["", 2012, "down", ""],
    ]
    assert rows(records.entities, "name", "identifiers", "smiles", "drug") == [
        ["Alphazol", ["cid:11"], "CCO", True],
        ["Alphazol", ["cid:12"], "", True],
        ["Cisplatin", [], "", False],
    ]
    assert len(loaders.read_sm2mir([table]).links) == 3


def test_ncdr(write):
    text = (
        "PMID,miRNA_ID,miRBase_acc,Drug,CID,SMILES,miRNA_expression,Drug_effect\n"
        "1,hsa-mir-1,MI0000001,Alphazol,11;12;13,CCN.Cl;[14CH3]CN;CCN,UP,Resistant\n2,,,Alphazol,,,UP,Resistant\n"
    )
    records = loaders.read_ncdr([write(text)])
    assert rows(records.links, "a", "accession", "direction", "effect") == [
        ["hsa-mir-1", "MI0000001", "up", "Resistant"]
    ]
    assert rows(records.entities, "identifiers", "smiles", "drug") == [[["cid:11", "cid:12", "cid:13"], "CCN", True]]
    assert rows(records.rejects, "line", "reason") == [[3, "no miRNA is named"]]


@pytest.mark.parametrize(
    "header", ["", "mid\tName\tName2\tName3\tPhenotype\tEF\tCondition\tSample\tSpecies\tText\tPMID\n"]
)
def test_mirenvironment(write, header):
    text = (
        "1\thsa-mir-1\tmir-1\t\tGlioma\tRadiation\t2 Gy\tU87\tHuman;Rat\tIt rose.\t11111111\n"
        '2\tmir-2\tn_a\t\tn/a\tSmoking\tN/A\tlung\tMouse\t"It fell.\t22222222\n'
    )
    assert rows(
        loaders.read_mirenvironment([write(header + text)]).links, "a", "b", "species", "pmid", "phenotype"
    ) == [
        ["hsa-mir-1", "Radiation", "Human;Rat", "11111111", "Glioma"],
        ["mir-2", "Smoking", "Mouse", "22222222", ""],
    ]


def test_encori(write):
    header = "#please cite\nmiRNAid\tmiRNAname\tgeneID\tgeneName\tgeneType\tclipExpNum\n"
    sites = (
        "MIMAT0000001\thsa-miR-1\tENSG01\tAAA\tlincRNA\t0\nMIMAT0000001\thsa-miR-1\tENSG02\tBBB\tprotein_coding\t1\n"
    )
    records = loaders.read_encori([write(header + sites, name) for name in ("one.txt", "two.txt")])
    assert rows(records.links, "accession", "b", "clip_exp_num") == [["MIMAT0000001", "ENSG01", "0"]] * 2
    assert rows(records.entities, "name", "gene")[0] == ["ENSG01", "AAA"]
    assert rows(records.rejects, "file", "line") == [["one.txt", 4], ["two.txt", 4]]
    with pytest.raises(MirlinkError, match=r"failed ENCORI query.*not available"):
        loaders.read_encori([write(header + "The miRNA is not available.\n")])


@pytest.mark.parametrize(
    "header",
    [
        "Chemical Name,Chemical ID,Gene Symbol,Interaction,PubMedIDs\n",
        "# A report\n#\n# Fields:\n# ChemicalName,ChemicalID,GeneSymbol,Interaction,PubMedIDs\n#\n",
    ],
)
def test_ctd(write, header):
    text = (
        "Alf,D000001,MIR1,Alf results in increased expression of MIR1 mRNA,11|12\n"
        "Alf,D000001,MIRLET7D,Alf inhibits the reaction [Bet results in increased expression of MIRLET7D mRNA],13\n"
        "Alf,D000001,MIR22HG,Alf binds to MIR22HG,14\nAlf,D000001,TP53,Alf binds to TP53,15\n"
    )
    records = loaders.read_ctd([write(header + text)])
    assert rows(records.links, "a", "direction", "pmid") == [["MIR1", "up", "11;12"], ["MIRLET7D", "", "13"]]
    assert rows(records.entities, "name", "identifiers") == [["Alf", ["mesh:D000001"]]]
    assert records.rows_read == 2 + len(records.rejects)


def test_kegg(write):
    drug = (
        "ENTRY       D00001    Drug\nNAME        Alphazol (JP15/USP);\n            Alf (TN)\n"
        "REMARK      ATC code: A01AA01 B02BB02\nDBLINKS     CAS: 50-00-0\n            PubChem: 7\n///\n"
    )
    hierarchy = "B  C01 THINGS\nE        C01AA03 Betamine\nF          D00002  Betamine (INN)\n"
    records = loaders.read_kegg([write(drug, "a.drug"), write(hierarchy, "b.keg")])
    assert rows(records.entities, "name", "aliases", "atc", "identifiers") == [
        ["Alphazol", ["Alf"], ["A01AA01", "B02BB02"], ["kegg:D00001", "cas:50-00-0"]],
        ["Betamine", [], ["C01AA03"], ["kegg:D00002"]],
    ]
