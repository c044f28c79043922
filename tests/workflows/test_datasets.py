"""The public sets, end to end."""

from tests.real_data import DATA, needs_data

pytestmark = needs_data


def test_all_five_sets_load_and_the_papers_methods_predict(graph, place, cli, monkeypatch):
    monkeypatch.setenv("MIRLINK_DATA", str(DATA))
    accounts = {row["source"]: row for row in cli.rows("load", "dataset", "sm2mir", "lncrnasnp2")}
    assert (accounts["lncrnasnp2"]["links_added"], accounts["lncrnasnp2"]["set_aside"]) == (38_161, 82_712 - 38_161)
    rows = place.cypher("MATCH ()-[r:REPORTED {source: 'sm2mir'}]->() RETURN count(DISTINCT r.line) AS kept")
    assert rows[0]["kept"] + accounts["sm2mir"]["set_aside"] == accounts["sm2mir"]["rows_read"] == 4_989
    human = graph.matrix("mirna-ef")
    assert (human.links.nnz, human.rows.str.startswith("MIMAT").sum(), len(human.rows)) == (2_400, 664, 665)
    assert graph.matrix("mirna-lncrna").links.shape == (256, 3_132)

    cli.rows("predict", "mirna-ef", "--method", "brwmll")
    cli.rows("predict", "mirna-lncrna", "--method", "spm")
    assert len(cli.rows("top", "gemcitabine", "--expressed-in", "pancreas")) == 10
    assert {row["name"] for row in cli.rows("top", "adriamycin")} == {"Doxorubicin"}
    assert {row["kind"] for row in cli.rows("top", "hsa-miR-21")} == {"ef", "lncrna"}
    compounds = "MATCH (e:EF) WHERE e.lowercase CONTAINS $part AND NOT e.name CONTAINS '+' RETURN e.identifiers AS ids"
    assert place.cypher(compounds, part="(ddt)") == [{"ids": ["cid:13089"]}]
    assert "cid:444795" in place.cypher(compounds, part="all-trans-retinoic")[0]["ids"]

    more = {row["source"]: row for row in cli.rows("load", "dataset", "eplmi", "slnpm", "ncdr", "sm2mir")}
    assert [more[name]["links"] for name in ("eplmi", "slnpm")] == [5_118, 2_272]
    assert (more["sm2mir"]["status"], more["ncdr"]["rows_read"]) == ("unchanged", 5_661)
    eplmi = graph.data("mirna-lncrna", sources="eplmi").linked()
    assert (eplmi.shape, sum(map(bool, eplmi.columns.sequences))) == ((275, 780), 770)
    assert "expression" in eplmi.rows.given
    assert "expression" in eplmi.columns.given
    assert "named in different ways" in cli("predict", "mirna-lncrna", "--method", "degree", "--top", 1).stderr
