"""Predicting, and asking about the predictions."""

import json
import shutil

import numpy as np
import pandas as pd
import pytest

from mirlink import MirlinkError
from mirlink.graphalg import ranking
from mirlink.kinds import PAIRS
from tests import study

STORED = """
MATCH (a)-[p:PREDICTED {run: $run}]->(b)
RETURN a.name AS a, b.name AS b, properties(p) AS p, EXISTS { (a)-[:INTERACTS_WITH]->(b) } AS known
"""


def scores_of(graph, folder, pair, *args, **options):
    predictions = graph.predict(pair, *args, scores=folder / "scores.parquet", **options)
    return predictions, pd.read_parquet(folder / "scores.parquet")


def test_a_run_is_stored_with_its_provenance(studied, shared_place, cli, tmp_path):
    words = ["predict", "mirna-ef", "--method", "brwmll", "--top", 3, "--alpha", 0.4, "--seed", 7]
    (summary,) = cli.rows(*words, "--scores", tmp_path / "scores.csv")
    scores = pd.read_csv(tmp_path / "scores.csv")
    assert scores.columns.tolist() == ["source_id", "source_name", "target_id", "target_name", "score"]
    assert len(scores) == len(study.MIRNAS) * len(study.COMPOUNDS) - len(study.drug_links())

    stored = shared_place.cypher(STORED, run=summary["id"])
    ranks = [scores.groupby(end)["score"].rank(method="first", ascending=False) for end in ("source_id", "target_id")]
    best = scores.assign(rank=np.minimum(*ranks)).query("rank <= 3")
    assert {(row["a"], row["b"], row["p"]["score"], row["p"]["rank"]) for row in stored} == set(
        best[["source_name", "target_name", "score", "rank"]].itertuples(index=False, name=None)
    )
    assert not any(row["known"] for row in stored)
    assert all(row["p"]["method"] == "brwmll" and 0 <= row["p"]["precision"] <= 1 for row in stored)

    (run,) = shared_place.cypher(
        "MATCH (r:Run {id: $id})-[:USED]->(s) RETURN r, collect(s.name) AS used", id=summary["id"]
    )
    assert (json.loads(run["r"]["parameters"])["alpha"], run["r"]["seed"], run["r"]["stale"]) == (0.4, 7, False)
    assert set(run["used"]) == {"mirbase", "drugs", "structures", "levels", "mirna-sequences"}
    cli.rows("runs", "delete", summary["id"])
    assert shared_place.cypher(STORED, run=summary["id"]) == []


def test_the_order_and_split_of_rows_do_not_change_the_scores(studied, tmp_path):
    first, scores = scores_of(studied, tmp_path, "mirna-ef")
    shuffled = study.drug_links().sample(frac=1, random_state=0)
    studied.load_interactions(shuffled[:40], "mirna-drug", name="drugs")
    studied.load_interactions(shuffled[40:], "mirna-drug", name="more")
    for cached in (studied.folder / "mirlink-cache").iterdir():
        cached.unlink()
    second, again = scores_of(studied, tmp_path, "mirna-ef")
    pd.testing.assert_frame_equal(scores, again, check_exact=True)
    assert first.attrs["run"]["fingerprint"] == second.attrs["run"]["fingerprint"]

    only, _ = scores_of(studied, tmp_path, "mirna-ef", "degree", sources="drugs", top=100)
    assert only.attrs["run"]["links"] == 40
    assert only.merge(shuffled, left_on=["source_name", "target_name"], right_on=["miRNA", "drug"]).empty
    studied.unload("more")
    studied.load_interactions(study.drug_links(), "mirna-drug", name="drugs")


def test_every_pair_of_kinds(studied):
    links = pd.DataFrame({"lncRNA": study.TRANSCRIPTS[:6], "factor": ["arene-2", "arene-3", "smoke"] * 2})
    studied.load_interactions(links, "lncrna-ef", name="exposures")
    for pair in PAIRS:
        predictions = studied.predict(pair, "brwmll", top=50)
        assert ("smoke" in set(predictions["target_name"])) == (pair == "lncrna-ef")
        studied.delete_run(predictions["run"][0])
    studied.unload("exposures")


def test_top_takes_one_row_for_each_gene_and_goes_past_what_is_stored(studied, cli, tmp_path):
    _, scores = scores_of(studied, tmp_path, "mirna-lncrna", top=3)
    own = scores.query("source_name == 'hsa-miR-21-5p'").sort_values("score", ascending=False, kind="stable")
    expected = own[~own["target_name"].str.partition(":")[0].duplicated()]
    for limit in (3, 8):
        rows = cli.rows("top", "miR-21", "--pair", "mirna-lncrna", "--limit", limit)
        assert [row["score"] for row in rows] == expected["score"][:limit].tolist()
        assert len({row["gene"] for row in rows}) == limit
        assert all(0 <= row["precision"] <= 1 for row in rows)
    gene = scores[scores["target_name"].str.startswith("lnc-GENE2-1:")].groupby("source_name")["score"].max()
    assert studied.top("LNC-gene2-1", 3)["score"].tolist() == gene.nlargest(3).tolist()


def test_top_keeps_what_is_expressed(studied, cli, tmp_path):
    _, scores = scores_of(studied, tmp_path, "mirna-ef", "brw", top=2)
    liver = study.expression()[["liver_1", "liver_2"]].mean(axis=1)
    own = scores.query("target_name == 'arene-2'").nlargest(100, "score")["source_name"]
    expected = [name for name in own if liver[name] >= 1][:5]
    rows = studied.top("arene-2", 5, expressed_in="LIVER")
    assert rows["partner"].tolist() == expected != own[:5].tolist()
    assert rows["level"].tolist() == pytest.approx(liver[expected].tolist())
    assert "Did you mean Lung" in cli.error("top", "arene-2", "--expressed-in", "lungs")


def test_a_pair_known_through_a_precursor_is_marked_and_not_offered(studied, cli):
    best = studied.predict("mirna-ef", "brw").query("source_name == 'hsa-miR-21-5p'")["target_name"].iloc[0]
    studied.load_interactions(pd.DataFrame({"miRNA": ["MIR21"], "drug": [best]}), "mirna-ef", name="hairpin")
    marked = studied.predict("mirna-ef", "brw").query("source_name == 'hsa-miR-21-5p' and target_name == @best")
    result = cli("top", "hsa-miR-21-5p", "--pair", "mirna-ef", "--format", "json")
    status = studied.explain(best, "hsa-miR-21-5p")["status"][0]
    studied.unload("hairpin")
    assert marked["known_through"].tolist() == ["hsa-mir-21"]
    assert best not in [row["partner"] for row in json.loads(result.stdout)]
    assert "already known through hsa-mir-21" in result.stderr
    assert status == "known through hsa-mir-21"


def test_top_says_when_a_run_is_no_better_than_popularity(studied, cli):
    studied.predict("mirna-lncrna", "degree")
    assert "no better than popularity" in cli("top", "lnc-GENE0-1:1").stderr
    studied.predict("mirna-lncrna", "brw")
    assert "popularity" not in cli("top", "lnc-GENE0-1:1").stderr


def test_explain_adds_up_to_the_stored_score_and_cites_its_support(studied):
    best = studied.predict("mirna-ef").iloc[0]
    rows = studied.explain(best["target_name"], best["source_name"])
    assert (rows["score"][0], rows["precision"][0]) == pytest.approx((best["score"], best["precision"]))
    assert rows["contribution"].sum() == pytest.approx(best["score"])
    reports = study.drug_links().set_index(["miRNA", "drug"])
    support = rows.query("section == 'support'")
    assert len(support)
    for one in support.itertuples():
        report = reports.loc[tuple(sorted([one.similar, one.linked_to], key=lambda name: name not in study.MIRNAS))]
        assert (one.pmids, one.direction) == ([report["PMID"]], [report["direction"]])
    assert studied.explain("MIR192", "arene-2")["status"][0] in ("not reported", "known through hsa-miR-192-5p")


def test_explain_shows_seed_sites(studied):
    seed = studied.query(cypher="MATCH (m:MiRNA {id: 'MIMAT0000076'}) RETURN m.sequence AS bases")["bases"][0][1:8]
    site = seed[::-1].translate(str.maketrans("ACGU", "UGCA")) + "A"
    table = pd.DataFrame({"name": ["planted"], "sequence": ["N" * 30 + site + "N" * 30]})
    studied.load_sequences(table, "lncrna", name="planted")
    sites = studied.explain("planted", "miR-21-5p").query("section == 'sites'")
    studied.unload("planted")
    assert sites[["type", "position"]].to_numpy().tolist() == [["8mer", 31]]
    assert "|||||||" in sites["pairing"].iloc[0]


def test_a_newcomer_is_ranked_and_nothing_is_stored(studied, shared_place, cli, tmp_path):
    transcript = studied.query(cypher="MATCH (n:LncRNA {name: 'lnc-GENE0-1:1'}) RETURN n.sequence AS s")["s"][0]
    (tmp_path / "new.fa").write_text(f">novel\n{transcript[:500].replace('U', 'T')}\n>small\nTAGCTTATCAGACTGATGTTGA\n")
    before = shared_place.snapshot(without=())
    arenes = set(study.drug_links().query("drug.str.startswith('arene')")["miRNA"])
    rows = cli.rows("top", "--smiles", "CCCCCCCCc1ccccc1N", "--limit", 5)
    assert len(rows) == 5
    assert {row["partner"] for row in rows} <= arenes
    assert all(0 <= row["precision"] <= 1 for row in rows)
    found = studied.top(sequence=tmp_path / "new.fa", limit=4).groupby(["name", "kind"]).size().to_dict()
    assert found == {("novel", "mirna"): 4, ("small", "ef"): 4, ("small", "lncrna"): 4}
    assert shared_place.snapshot(without=()) == before


def test_a_newcomer_is_named_as_what_it_was_taken_for(studied, cli, tmp_path):
    def said(bases, *words):
        (tmp_path / "new.fa").write_text(f">new\n{bases}\n")
        return cli("top", "--sequence", tmp_path / "new.fa", "--pair", "mirna-lncrna", *words).stderr

    assert "(24 bases) as a miRNA" in said("ACGU" * 6)
    assert "If it is a miRNA's hairpin" in said("ACGU" * 18)
    assert "as a hairpin" in said("ACGU" * 18, "--kind", "mirna")
    assert "fewer than 8 known bases" in said("ACG" + "N" * 200)
    assert "This matches arene-2," in cli("top", "--smiles", f"Cl.{study.COMPOUNDS['arene-2']}").stderr


def test_a_newcomer_is_ranked_as_a_named_run_would(studied, cli):
    run = studied.predict("mirna-ef", "mlknn")["run"][0]
    assert set(studied.top(smiles="CCO", run=run)["method"]) == {"mlknn"}
    assert "is of mlknn" in cli.error("top", "--smiles", "CCO", "--run", run, "--method", "brw")
    studied.delete_run(run)
    assert "no run" in cli.error("top", "--smiles", "CCO", "--run", run)


def test_precision_is_measured_once_for_a_run(studied, monkeypatch):
    best = studied.predict("mirna-ef").query("known_through.isna()").iloc[0]
    monkeypatch.setattr("mirlink.workflows.selection.calibrate", lambda *_: pytest.fail("measured again"))
    pair = studied.explain(best["source_name"], best["target_name"]).iloc[0]
    assert pair["precision"] == pytest.approx(best["precision"])
    assert studied.top(smiles="CCO")["precision"].notna().all()
    studied.delete_run(best["run"])


def shared_partners(network):
    return network.links @ network.links.T @ network.links


def test_a_users_function_is_evaluated_and_stored(studied):
    rows = studied.evaluate("mirna-ef", shared_partners).set_index(["method", "split"])
    assert set(rows.index.get_level_values("split")) == {"pairs", "rows", "columns", "publications", "years"}
    assert rows.loc[("shared_partners", "pairs"), "auc"] > 0.7 > rows.loc[("degree", "pairs"), "auc"]
    studied.evaluate("mirna-ef", shared_partners)
    assert len(studied.query("evaluations")) == len(rows) == 15

    studied.predict("mirna-ef", shared_partners)
    matrix = studied.matrix("mirna-ef").to_frame()
    best = studied.top("alkanol-2", 1).iloc[0]
    assert (best["method"], best["score"]) == (
        "shared_partners",
        (matrix @ matrix.T @ matrix).loc[best["partner_id"], "alkanol-2"],
    )
    with pytest.raises(MirlinkError, match="shape"):
        studied.predict("mirna-ef", lambda network: np.zeros((2, 2)))


def test_a_cluster_gives_the_same_results(studied, cli, workers, tmp_path, monkeypatch):
    monkeypatch.setattr(ranking, "BLOCK_CELLS", 100)
    scheduler = ["--scheduler", workers.scheduler_address]
    for name, options in ("there", scheduler), ("here", []):
        shutil.rmtree(studied.folder / "mirlink-cache", ignore_errors=True)
        cli.rows("predict", "mirna-lncrna", "--scores", tmp_path / f"{name}.csv", *options)
    assert (tmp_path / "there.csv").read_bytes() == (tmp_path / "here.csv").read_bytes()
    evaluate = ["evaluate", "mirna-lncrna", "--method", "spm", "--split", "pairs"]
    assert cli.rows(*evaluate, *scheduler) == cli.rows(*evaluate)
    assert workers.scheduler.n_tasks > 20


def test_the_network_is_described_and_its_modules_stored(studied, shared_place, cli):
    rows = pd.DataFrame(cli.rows("network", "mirna-ef", "--write"))
    sections = dict(iter(rows.groupby("section")))
    assert sections["summary"]["links"].item() == len(study.drug_links())
    assert sections["degrees"]["entities"].sum() == sections["modules"]["entities"].sum() == 42
    assert sections["hubs"].query("kind == 'ef'")["degree"].iloc[0] == study.drug_links()["drug"].value_counts().max()
    assert {"bilayer", "ef structure", "mirna expression"} <= set(sections["consistency"]["layer"])
    stored = shared_place.cypher(
        "MATCH (:Modules)-[i:INCLUDES]->(n) RETURN i.module AS module, collect(n.name) AS names"
    )
    assert sorted(sorted(row["names"]) for row in stored) == sorted(map(sorted, sections["modules"]["members"]))
    for members in sections["modules"]["members"]:
        assert len({name[:5] for name in members if name in study.COMPOUNDS}) == 1


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("predict mirna-gene", "not a pair of kinds"),
        ("predict lncrna-ef", "no lncrna-ef link"),
        ("predict mirna-ef --species mouse", "Mus musculus"),
        ("predict mirna-ef --source drug", "Did you mean drugs"),
        ("predict mirna-ef --method spm --alpha 0.1", "belongs to brwmll"),
        ("predict mirna-ef --method spn", "Invalid value"),
        ("predict mirna-ef --top 0", "at least 1"),
        ("predict mirna-ef --seed -1", "seed"),
        ("predict mirna-ef --scores scores.docx", ".parquet"),
        ("evaluate mirna-lncrna --method degree --split publications", "PMID"),
        ("top alkanol2x", "Did you mean alkanol-2"),
        ("top hsa-miR-34b", "hsa-miR-34b-3p"),
        ("top hsa-miR-192-5p/215-5p", "one at a time"),
        ("top arene-2 --method kbmf", "No stored run"),
        ("top --smiles C(C", "SMILES"),
        ("top", "Give one of"),
        ("explain alkanol-2 alkanol-3", "Both are"),
        ("runs delete nothing", "no run"),
        ("unload nothing", "no source"),
        ("load interactions absent.csv --between mirna-ef", "absent.csv"),
    ],
)
def test_errors_name_their_cause(studied, cli, words, cause):
    assert cause in cli.error(*words.split())
