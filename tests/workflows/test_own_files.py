"""Asking about a few links of one's own, with no miRBase and no features."""

import pandas as pd
import pytest

DRUGS = [
    ("hsa-miR-21-5p", "cisplatin"),
    ("hsa-miR-21-5p", "gemcitabine"),
    ("hsa-miR-34a-5p", "cisplatin"),
    ("hsa-miR-155-5p", "doxorubicin"),
    ("hsa-miR-34a-5p", "doxorubicin"),
    ("hsa-mir-155", "gemcitabine"),
]


@pytest.fixture
def drugs(graph):
    graph.load_interactions(pd.DataFrame(DRUGS, columns=["miRNA", "drug"]), "mirna-drug", name="drugs")
    return graph


def test_a_precursor_is_related_to_its_forms_by_name(drugs):
    drugs.predict("mirna-drug")
    assert drugs.top("gemcitabine")["partner"].tolist() == ["hsa-miR-34a-5p"]
    assert drugs.explain("gemcitabine", "hsa-miR-155-5p")["status"][0] == "known through hsa-mir-155"


def test_a_result_says_which_sources_and_splits_it_lacks(drugs, cli):
    more = pd.DataFrame({"miRNA": ["hsa-miR-21-5p", "hsa-miR-16-5p"], "drug": ["aspirin", "ibuprofen"]})
    drugs.load_interactions(more, "mirna-drug", name="more")
    drugs.predict("mirna-drug", sources="drugs")
    assert drugs.runs()["only_sources"].tolist() == [["drugs"]]
    assert "only the links of drugs" in cli.error("top", "aspirin")
    result = cli("evaluate", "mirna-drug", "--method", "degree", "--source", "drugs")
    assert "does not allow these splits: rows, columns, publications, years" in result.stderr
    assert drugs.query("evaluations")["only_sources"].tolist() == [["drugs"]] * 2


def test_explain_takes_a_genes_reported_transcript_and_says_why_it_has_no_sites(graph, cli):
    links = {"miRNA": ["hsa-miR-21-5p", "hsa-miR-34a-5p"], "transcript": ["T1", "T2"], "gene": "GAS5"}
    graph.load_interactions(pd.DataFrame(links), "mirna-lncrna", name="links")
    for mirna, transcript in zip(links["miRNA"], links["transcript"], strict=True):
        pair = graph.explain("GAS5", mirna).iloc[0]
        assert (pair["target"], pair["status"]) == (transcript, "known")
    assert "hsa-miR-21-5p has no sequence" in cli("explain", "GAS5", "hsa-miR-21-5p").stderr


def test_explain_says_when_the_run_is_from_another_version(drugs, place, cli):
    drugs.predict("mirna-drug")
    assert "is from mirlink" not in cli("explain", "gemcitabine", "hsa-miR-34a-5p").stderr
    place.cypher("MATCH (run:Run) SET run.version = '0.1.0'")
    assert "is from mirlink 0.1.0" in cli("explain", "gemcitabine", "hsa-miR-34a-5p").stderr


def test_a_run_of_one_study_for_each_compound_has_a_precision_but_no_verdict(graph, cli):
    rows = [
        (f"hsa-miR-{100 + (7 * study + at) % 40}-5p", f"drug{study}", 1000 + study)
        for study in range(30)
        for at in range(6)
    ]
    graph.load_interactions(pd.DataFrame(rows, columns=["miRNA", "drug", "pmid"]), "mirna-drug", name="studies")
    assert graph.predict("mirna-drug")["precision"].notna().all()
    assert "was not compared with popularity" in cli("top", "drug1").stderr
