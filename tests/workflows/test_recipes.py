"""Every recipe, with its rows checked against what the study's frames say."""

import re

import pandas as pd
import pytest

from mirlink.cypher import recipes
from tests import study

DRUGS, LNCRNAS = study.drug_links(), study.lncrna_links()
DRUG, MIRNA = DRUGS.iloc[0][["drug", "miRNA"]]


@pytest.fixture(scope="module")
def runs(studied):
    studied.similarity(neighbours=3)
    studied.evaluate("mirna-ef", "brw", "pairs")
    found = {method: studied.predict("mirna-ef", method, top=4) for method in ("degree", "brw")}
    return found | {"lncrna": studied.predict("mirna-lncrna", "brw", top=4)}


def mirnas_of(table, column, name):
    return set(table["miRNA"][table[column] == name])


def pairs(predictions):
    return set(predictions[["source_name", "target_name"]].itertuples(index=False, name=None))


def test_every_recipe_is_listed_documented_and_tested(cli, studied):
    assert [row["recipe"] for row in cli.rows("query")] == list(recipes())
    for recipe in recipes().values():
        assert set(re.findall(r"\$(\w+)", recipe.text)) == set(recipe.parameters)
        assert f"test_{recipe.name.replace('-', '_')}" in globals()


def test_best(cli, runs, shared_place):
    expected = runs["brw"].query("target_name == @DRUG").sort_values("score", ascending=False).head(4)
    rows = cli.rows("query", "best", f"name={DRUG.upper()}", "limit=4")
    assert [(row["partner"], row["score"]) for row in rows] == list(
        expected[["source_name", "score"]].itertuples(index=False)
    )
    assert shared_place.cypher(recipes()["best"].text, name=DRUG.upper(), run=None, limit=4) == rows
    assert {row["method"] for row in cli.rows("query", "best", f"name={DRUG}", f"run={runs['degree']['run'][0]}")} == {
        "degree"
    }


def test_agreement(studied, runs):
    both = pairs(runs["brw"]) & pairs(runs["degree"])
    rows = studied.query("agreement", limit=1000)
    assert both
    assert set(rows[["source", "target"]].itertuples(index=False, name=None)) == both
    drug = rows["target"][0]
    assert set(studied.query("agreement", name=drug)["source"]) == {a for a, b in both if b == drug}
    assert studied.query("agreement", methods=3).empty


def test_evidence(studied):
    (row,) = studied.query("evidence", name=DRUG, other="miR-21" if MIRNA == "hsa-miR-21-5p" else MIRNA).to_dict(
        "records"
    )
    assert [row[name] for name in ("source", "pmid", "year", "direction")] == ["drugs", "1000", 2005, "down"]


def test_provenance(studied, runs):
    best = runs["brw"].iloc[0]
    rows = studied.query("provenance", name=best["source_name"], other=best["target_name"])
    assert set(rows["run"]) == {best["run"]}
    assert set(rows["source"]) == {"mirbase", "drugs", "structures", "levels", "mirna-sequences"}
    assert set(rows["file"]) > {"mature.fa", "aliases.txt", "hsa.gff3"}
    hashes = studied.sources().set_index("name")["sha256"]
    assert rows.set_index("source").loc["drugs", "sha256"] == hashes["drugs"]


def test_compare(studied, runs):
    first, second = pairs(runs["brw"]), pairs(runs["degree"])
    row = studied.query("compare", run=runs["brw"]["run"][0]).iloc[0]
    assert row[["other_method", "shared", "only_run", "only_other_run"]].tolist() == [
        "degree",
        len(first & second),
        len(first - second),
        len(second - first),
    ]


def test_paths(studied, runs):
    rows = studied.query("paths", name=DRUG, mirnas=100, limit=100)
    firsts = [(name, "known") for name in mirnas_of(DRUGS, "drug", DRUG)]
    firsts += [(a, "predicted") for a, b in pairs(runs["brw"]) if b == DRUG]
    seconds = [(*pair, "known") for pair in LNCRNAS.to_numpy()] + [
        (*pair, "predicted") for pair in pairs(runs["lncrna"])
    ]
    expected = {
        (how, mirna, step, lncrna) for mirna, how in firsts for start, lncrna, step in seconds if start == mirna
    }
    assert set(rows.drop(columns="name").itertuples(index=False, name=None)) == expected
    assert rows.iloc[0][["first_step", "second_step"]].tolist() == ["known", "known"]


def test_shared_mirnas(studied):
    own = mirnas_of(LNCRNAS, "lncRNA", study.TRANSCRIPTS[0])
    expected = {other: sorted(own & mirnas_of(LNCRNAS, "lncRNA", other)) for other in study.TRANSCRIPTS[1:]}
    rows = studied.query("shared-mirnas", name=study.TRANSCRIPTS[0], limit=100)
    assert dict(zip(rows["lncrna"], rows["mirnas"], strict=True)) == {
        name: both for name, both in expected.items() if both
    }
    assert rows["shared"].is_monotonic_decreasing


def test_common(studied):
    rows = studied.query("common", name="alkanol-2", other="alkanol-3")
    assert (
        set(rows["partner"]) == mirnas_of(DRUGS, "drug", "alkanol-2") & mirnas_of(DRUGS, "drug", "alkanol-3") != set()
    )


def test_known(studied):
    assert set(studied.query("known", name=DRUG)["partner"]) == mirnas_of(DRUGS, "drug", DRUG)
    assert set(studied.query("known", name="lnc-GENE1-1")["name"]) == {"lnc-GENE1-1:1", "lnc-GENE1-1:2"}


def test_similar(studied, runs):
    rows = studied.query("similar", name="arene-5", measure="structure")
    assert rows["neighbour"].str.startswith("arene").tolist() == [True] * 3
    studied.similarity(neighbours=2)
    assert len(studied.query("similar", name="arene-5")) == 2


def test_evaluations(studied, runs):
    rows = studied.query("evaluations")
    assert set(rows["method"]) == {"brw", "degree", "mirna-degree"}
    assert rows["method"][0] == "brw"
    assert "drugs" in rows["sources"][0]


def test_neighbourhood(studied, runs):
    names = {partner["name"] for partner in studied.query("neighbourhood", name=DRUG, limit=100)["partner"]}
    assert names == mirnas_of(DRUGS, "drug", DRUG) | {a for a, b in pairs(runs["brw"]) if b == DRUG}


def test_confirmed(studied, runs):
    assert studied.query("confirmed").empty
    best = runs["lncrna"].iloc[0]
    studied.load_interactions(
        pd.DataFrame({"miRNA": [best["source_name"]], "lncRNA": [best["target_name"]]}), "mirna-lncrna", name="new"
    )
    rows = studied.query("confirmed")[["source", "target", "run", "confirmed_by"]].to_numpy().tolist()
    studied.unload("new")
    assert rows == [[best["source_name"], best["target_name"], best["run"], ["new"]]]


def test_mistakes_are_named(cli, studied):
    assert "Did you mean best" in cli.error("query", "bets")
    assert "takes: name= [run=] [limit=]" in cli.error("query", "best", "nme=x")
    assert "whole number" in cli.error("query", "best", f"name={DRUG}", "limit=ten")
    assert "Neo4j refused" in cli.error("query", "--cypher", "MACH (n)")


@pytest.mark.parametrize(
    "change",
    ["CREATE (:Mine)", "MATCH (n) CALL (n) { SET n.x = 1 } IN TRANSACTIONS", "CREATE INDEX mine FOR (n:Mine) ON n.x"],
)
def test_cypher_is_read_only(cli, studied, change):
    assert "--write" in cli.error("query", "--cypher", change)


def test_cypher_writes_when_told_to(cli, studied):
    rows = cli.rows("query", "--write", "--cypher", "CREATE (n:Mine {a: $a, b: $b}) RETURN n", "a=5", "b=it's")
    assert rows == [{"n": {"a": 5, "b": "it's"}}]
    assert cli.rows("query", "--cypher", "MATCH (n:Mine) RETURN n.a AS a") == [{"a": 5}]
