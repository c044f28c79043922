"""Loading, replacing and unloading, against a real Neo4j."""

import hashlib

import pandas as pd
import pytest

from mirlink import MirlinkError
from tests import study

LINKS = """
MATCH (a)-[r:INTERACTS_WITH]->(b) RETURN a.id AS a, b.id AS b, r.sources AS sources, r.pmids AS pmids ORDER BY a, b
"""


def write(path, text):
    path.parent.mkdir(exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


@pytest.fixture
def first(tmp_path):
    text = "miRNA,drug,PMID,assay\nhsa-miR-21,Adriamycin,11,qPCR\nmiR-21-5p,Adriamycin,12,array\n"
    text += "MIR21,aspirin,,\nmiR-17-92,x,,\n"
    return write(tmp_path / "first.csv", text)


@pytest.fixture
def second(tmp_path):
    return write(
        tmp_path / "second.tsv", "miRNA\tdrug\tPMID\nMIMAT0000076\tdoxorubicin\t13\nhsa-miR-21*\tcaffeine\t13\n"
    )


@pytest.fixture
def synonyms(tmp_path):
    return write(tmp_path / "synonyms.csv", "name,synonyms,smiles\ndoxorubicin,Adriamycin,CCO\n")


def test_a_load_writes_the_graph_and_gives_its_account(graph, place, cli, first, tmp_path):
    graph.load_mirbase(*study.mirbase(tmp_path))
    (account,) = cli.rows("load", "interactions", first, "--between", "mirna-drug")
    assert account == {
        "source": "first.csv",
        "status": "loaded",
        "rows_read": 4,
        "links": 2,
        "links_added": 2,
        "entities": 4,
        "set_aside": 1,
        "reasons": "1 × a miRNA cluster, not one miRNA",
    }
    assert place.cypher(LINKS) == [
        {"a": "MI0000077", "b": "aspirin", "sources": ["first.csv"], "pmids": []},
        {"a": "MIMAT0000076", "b": "Adriamycin", "sources": ["first.csv"], "pmids": ["11", "12"]},
    ]
    rows = place.cypher("MATCH (:MiRNA)-[r:REPORTED]->(:EF:Drug) RETURN r.line AS line, r.assay AS assay ORDER BY line")
    assert rows == [{"line": 2, "assay": "qPCR"}, {"line": 3, "assay": "array"}, {"line": 4, "assay": None}]
    assert cli.rows("sources")[1]["sha256"] == hashlib.sha256(first.read_bytes()).hexdigest()
    arms = place.cypher("MATCH (:MiRNA {name: 'hsa-mir-21'})-[:PRODUCES]->(m) RETURN m.name AS name ORDER BY name")
    assert [row["name"] for row in arms] == ["hsa-miR-21-3p", "hsa-miR-21-5p"]


def test_loading_twice_changes_nothing(graph, place, first):
    graph.load_interactions(first, "mirna-ef")
    before = place.snapshot(without=())
    account = graph.load_interactions(first, "mirna-ef").iloc[0]
    assert (account["status"], account["links_added"]) == ("unchanged", 0)
    assert place.snapshot(without=()) == before


def test_the_graph_is_the_same_in_any_order_and_unload_undoes_each_load(
    graph, place, first, second, synonyms, tmp_path
):
    loads = {
        "first.csv": lambda: graph.load_interactions(first, "mirna-ef"),
        "second.tsv": lambda: graph.load_interactions(second, "mirna-drug"),
        "synonyms.csv": lambda: graph.load_compounds(synonyms),
        "mirbase": lambda: graph.load_mirbase(*study.mirbase(tmp_path)),
    }
    snapshots = []
    for load in loads.values():
        load()
        snapshots.append(place.snapshot())
    joined = {
        "a": "MIMAT0000076",
        "b": "doxorubicin",
        "sources": ["first.csv", "second.tsv"],
        "pmids": ["11", "12", "13"],
    }
    assert joined in place.cypher(LINKS)
    for name, expected in zip(list(loads)[:0:-1], snapshots[-2::-1], strict=True):
        graph.unload(name)
        assert place.snapshot() == expected
    graph.unload("first")
    assert place.cypher("MATCH (n) WHERE NOT n:MirlinkStore RETURN n") == []
    for load in reversed(loads.values()):
        load()
    assert place.snapshot() == snapshots[-1]


def test_a_corrected_file_replaces_the_old_one(graph, place, first):
    graph.load_interactions(first, "mirna-ef")
    write(first, "miRNA,drug\nMIR21,aspirin\nmiR-1,water\n")
    account = graph.load_interactions(first, "mirna-ef").iloc[0]
    assert (account["status"], account["links_added"]) == ("replaced", 1)
    replaced = place.snapshot()
    place.empty()
    graph.load_interactions(first, "mirna-ef")
    assert place.snapshot() == replaced


def test_a_mistaken_file_does_not_replace_a_good_one(graph, place, first, tmp_path):
    graph.load_interactions(first, "mirna-ef")
    before = place.snapshot()
    with pytest.raises(MirlinkError, match="holds mirna-ef links"):
        graph.load_interactions(write(tmp_path / "other" / "first.csv", "miRNA,lncRNA\nmiR-1,H19\n"), "mirna-lncrna")
    with pytest.raises(MirlinkError, match="came from another place"):
        graph.load_interactions(write(tmp_path / "other" / "first.csv", "miRNA,drug\nmiR-1,water\n"), "mirna-ef")
    with pytest.raises(MirlinkError, match="the file being loaded"):
        graph.load_interactions(first, "mirna-ef", rejects=first)
    with pytest.raises(MirlinkError, match="no option dryrun"):
        graph.load_interactions(first, "mirna-ef", dryrun=True)
    with pytest.raises(MirlinkError, match=r"No row .* can be used"):
        graph.load_interactions(write(first, "miRNA,drug\nmiR-17-92,x\n"), "mirna-ef")
    assert place.snapshot() == before


def test_a_dry_run_gives_the_account_and_the_rejects_and_writes_nothing(graph, place, cli, first, tmp_path):
    words = ["load", "interactions", first, "--between", "mirna-ef"]
    account = cli.rows(*words, "--dry-run", "--rejects", tmp_path / "rejects.csv")
    assert place.snapshot() == []
    assert account == cli.rows(*words)
    assert pd.read_csv(tmp_path / "rejects.csv")[["line", "reason"]].to_numpy().tolist() == [
        [5, "a miRNA cluster, not one miRNA"]
    ]


def test_a_loaded_similarity_is_kept_whole(graph):
    graph.load_interactions(pd.DataFrame({"miRNA": ["miR-1", "miR-2", "miR-3"], "drug": "x"}), "mirna-ef")
    names = ["hsa-miR-3", "MiR-1", "miR-2"]
    table = pd.DataFrame([[1, 0.1, 0.2], [0.1, 1, 0.3], [0.2, 0.3, 1]], index=names, columns=names)
    graph.load_similarity(table, "mirna", "Functional")
    given = graph.data("mirna-ef").rows.given["functional"]
    assert given.values.tolist() == [[1, 0.3, 0.1], [0.3, 1, 0.2], [0.1, 0.2, 1]]


def test_runs_stay_whole_and_go_stale(graph, place, tmp_path):
    graph.load_interactions(study.drug_links(), "mirna-ef", name="drugs")
    graph.load_interactions(study.lncrna_links(), "mirna-lncrna", name="lncrnas")
    count = len(graph.predict("mirna-ef", "degree", top=3))
    other = graph.predict("mirna-lncrna", "degree", top=3).attrs["run"]["id"]
    predicted = "MATCH (a)-[:PREDICTED]->(:EF) RETURN count(*) AS n, max(a.id STARTS WITH 'MIMAT') AS known"

    def stale():
        return dict(graph.runs()[["pair", "stale"]].to_numpy())

    graph.unload("drugs")
    assert stale() == {"mirna-ef": True, "mirna-lncrna": False}
    assert place.cypher(predicted) == [{"n": count, "known": False}]
    graph.load_interactions(study.drug_links(), "mirna-ef", name="drugs")
    assert stale() == {"mirna-ef": False, "mirna-lncrna": False}
    assert place.cypher("MATCH (:Run {pair: 'mirna-ef'})-[:USED]->(s) RETURN s.name AS name") == [{"name": "drugs"}]

    graph.load_mirbase(*study.mirbase(tmp_path))
    assert place.cypher(predicted) == [{"n": count, "known": True}]
    assert place.cypher("MATCH (n:MiRNA {name: 'hsa-miR-21-5p'}) RETURN n.id AS id") == [{"id": "MIMAT0000076"}]

    graph.unload("lncrnas")
    graph.delete_run(other)
    assert place.cypher("MATCH (n:LncRNA) RETURN n") == []
    assert place.cypher(predicted)[0]["n"] == count


def test_a_newer_format_is_refused(graph, place, cli, first):
    graph.load_interactions(first, "mirna-ef")
    assert place.cypher("MATCH (s:MirlinkStore {key: 'store'}) SET s.format = s.format + 1 RETURN s.format AS f") == [
        {"f": 2}
    ]
    before = place.snapshot()
    assert "Upgrade mirlink" in cli.error("sources")
    assert "Upgrade mirlink" in cli.error("unload", "first.csv")
    assert place.snapshot() == before
