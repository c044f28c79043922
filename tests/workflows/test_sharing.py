"""Exports, the report and Browser, with names that try to be more than text."""

import csv
import io
from functools import partial
from xml.etree import ElementTree

import networkx as nx
import openpyxl
import pandas as pd
import pytest

from tests import study
from tests.server.chromium import chromium_page, run_editor, sign_in

FORMULA = '=HYPERLINK("x")'
AWKWARD = [FORMULA, 'it\'s `a` "b" \\u0027 & #1 $name', "<script>document.title='ran'</script> $\\x$", "[bold]β[/bold]"]


@pytest.fixture(scope="module")
def predictions(studied):
    links = pd.DataFrame({"miRNA": study.MIRNAS[:8] * 4, "drug": [name for name in AWKWARD for _ in range(8)]})
    studied.load_interactions(links.assign(**{"a`b}) //": "x", "PMID": "77"}), "mirna-drug", name="<b>'odd'</b>")
    studied.predict("mirna-lncrna", "brw", top=2)
    studied.evaluate("mirna-ef", "brw", ["pairs", "publications"])
    return studied.predict("mirna-ef", "brw", top=3)


@pytest.mark.parametrize("name", AWKWARD)
def test_names_stay_text_in_commands(cli, predictions, name):
    assert {row["name"] for row in cli.rows("top", name, "-n", 3)} == {name}
    assert len(cli.rows("query", "known", f"name={name}")) == 8
    assert name in cli("top", name, "-n", 3).stdout
    cells = {row["name"] for row in csv.DictReader(io.StringIO(cli("top", name, "-n", 3, "--format", "csv").stdout))}
    assert cells == {f"'{name}" if name == FORMULA else name}


@pytest.mark.parametrize("ending", ["csv", "tsv", "parquet", "xlsx"])
def test_predictions_as_tables(cli, predictions, tmp_path, ending):
    path = tmp_path / f"out.{ending}"
    cli.rows("export", path, "--pair", "mirna-ef")
    read = {"parquet": pd.read_parquet, "xlsx": partial(pd.read_excel, engine="openpyxl")}.get(
        ending, lambda path: pd.read_csv(path, sep=None, engine="python")
    )
    table = read(path)
    assert table["score"].tolist() == pytest.approx(predictions["score"].tolist())
    formula = f"'{FORMULA}" if ending in ("csv", "tsv") else FORMULA
    assert set(table["target_name"]) == {*study.COMPOUNDS, formula, *AWKWARD[1:]}
    if ending == "xlsx":
        assert all(cell.data_type != "f" for row in openpyxl.load_workbook(path).active for cell in row)


def test_the_network_as_a_table_and_as_graphml(studied, predictions, tmp_path):
    known = studied.edges("network", "mirna-lncrna")
    assert sorted(known[["source_name", "target_name"]].to_numpy().tolist()) == sorted(
        study.lncrna_links().to_numpy().tolist()
    )
    studied.export(tmp_path / "net.graphml", pair="mirna-ef")
    graph = nx.read_graphml(tmp_path / "net.graphml")
    assert nx.utils.graphs_equal(nx.DiGraph(graph.edges), nx.DiGraph(studied.to_networkx(pair="mirna-ef").edges))
    types = pd.Series([kind for *_, kind in graph.edges(data="type")]).value_counts().to_dict()
    assert types == {"known": len(study.drug_links()) + 32, "predicted": len(predictions)}
    assert graph.nodes["MIMAT0000076"] == {"name": "hsa-miR-21-5p", "kind": "mirna"}
    assert set(AWKWARD) < set(graph)


def test_the_report_in_chromium(cli, predictions, tmp_path):
    written = cli.rows("report", tmp_path / "report.html", "--figures", tmp_path / "figures")
    assert len(written) == 1 + 2 * 3 + 2
    for row in written[1:]:
        assert ElementTree.parse(row["file"]).getroot().tag.endswith("svg")
    with chromium_page() as (page, elsewhere):
        errors = []
        page.on("pageerror", errors.append)
        page.goto((tmp_path / "report.html").as_uri())
        assert page.title() == "mirlink report: Homo sapiens"
        assert page.locator("figure svg").count() == 8
        table = page.locator(".predictions").last
        rows = table.locator("tbody tr:visible")
        assert rows.count() == len(predictions)
        assert rows.first.locator("td").first.inner_text() == predictions["source_name"][0]
        assert table.locator("a[href='https://pubmed.ncbi.nlm.nih.gov/77/']").count() > 0

        table.get_by_role("button", name="Score").click()
        scores = [float(cell.get_attribute("data-value")) for cell in rows.locator("td:nth-child(3)").all()]
        assert scores == sorted(predictions["score"])
        table.locator("input").fill("<SCRIPT>")
        assert 0 < rows.count() < len(predictions)
        assert all(AWKWARD[2] in text for text in rows.all_inner_texts())

        with page.expect_download() as saving:
            page.get_by_role("button", name="Save as SVG").first.click()
        assert ElementTree.parse(saving.value.path()).getroot().tag.endswith("svg")
        assert (errors, elsewhere) == ([], [])


def test_browse_draws_the_neighbourhood(cli, predictions, shared_place):
    result = cli("browse", AWKWARD[1], "--no-open")
    url = result.stdout.strip()
    assert shared_place.address.password not in result.output
    if not shared_place.managed:
        assert "mirlink.grass" in result.stderr
        return
    assert "--show-password" in result.stderr
    with chromium_page() as (page, elsewhere):
        sign_in(page, url, shared_place.address.password)
        colours = run_editor(page)
        count = 8 + (predictions["target_name"] == AWKWARD[1]).sum()
        assert page.locator("g.node").count() == 1 + count
        assert len(set(colours.values())) == 2
        edges = page.locator("g.relationship path.b-outline").evaluate_all(
            "edges => edges.map(e => e.getAttribute('fill'))"
        )
        assert (len(edges), len(set(edges))) == (count, 2)
        assert elsewhere == []
