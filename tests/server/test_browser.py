import base64
import json
from urllib.parse import parse_qs, urlsplit

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mirlink.server import Address, browser
from tests.server.chromium import chromium_page, run_editor, sign_in
from tests.server.support import ask, wait_for

STYLE = json.loads(browser.STYLE.read_bytes())
AWKWARD = "R&D #1 50%25 a+b 'x' \"y\" β日本 \\& ?arg=z"
GRAPH = """
CREATE (m:Mirlink:MiRNA {id: 'a', name: 'hsa-miR-125b-5p', note: $note}),
  (m)-[:INTERACTS_WITH]->(:Mirlink:LncRNA {id: 'b', name: 'NONHSAT000123.2'}),
  (m)-[:PREDICTED]->(:Mirlink:EF:Drug {id: 'c', name: 'drugin'}),
  (m)-[:INTERACTS_WITH]->(:Mirlink:EF {id: 'd', name: 'smoke'}),
  (s:Mirlink:Source {sha256: 'e', name: 'study'})-[:DESCRIBES]->(m),
  (:Mirlink:Run {id: 'f', method: 'spm'})-[:USED]->(s),
  (:Mirlink:Evaluation {id: 'g', method: 'brw'})-[:USED]->(s)
"""
KINDS = {
    "hsa-miR-125b-5p": "MiRNA",
    "NONHSAT000123.2": "LncRNA",
    "drugin": "Drug",
    "smoke": "EF",
    "study": "Source",
    "spm": "Run",
    "Evaluationbrw": "Evaluation",
}
COLOURS = {caption: STYLE[f"node.{kind}"]["color"] for caption, kind in KINDS.items()}


@pytest.fixture
def recipes(tmp_path, monkeypatch):
    folder = tmp_path / "recipes"
    folder.mkdir()
    for name in ("first", "second", "third"):
        (folder / f"{name}.cypher").write_text(f"// The {name} β recipe\nRETURN '</script>'\n", encoding="utf-8")
    monkeypatch.setattr(browser, "RECIPES", folder)
    return folder


@pytest.fixture
def url(server, recipes):
    """Opens Browser on a query that finds the graph only if an awkward string arrives intact."""
    ask(server.start(), GRAPH, note=AWKWARD)
    literal = AWKWARD.replace("\\", "\\\\").replace("'", "\\'")
    return browser.address_for(server.start(), f"MATCH path = (:MiRNA {{note: '{literal}'}})-[*..2]-()\nRETURN path")


def stored(page, key):
    return page.evaluate("key => JSON.parse(localStorage.getItem(key))", f"neo4j.{key}")


def open_favourites(page):
    page.locator("[data-testid=navigationFavorites]").click()
    page.get_by_text("mirlink", exact=True).click()


def test_a_user_signs_in_and_sees_names_colours_and_favourites(server, url, tmp_path):
    with chromium_page() as (page, elsewhere):
        sign_in(page, url, server.start().password)
        assert run_editor(page) == COLOURS
        assert len(set(COLOURS.values())) == len(KINDS)
        edges = page.locator("g.relationship").evaluate_all(
            "edges => edges.map(edge => [edge.__data__.type, edge.querySelector('path').getAttribute('fill')])"
        )
        assert dict(edges)["PREDICTED"] == STYLE["relationship.PREDICTED"]["color"] != dict(edges)["INTERACTS_WITH"]
        open_favourites(page)
        page.get_by_text("The second β recipe").wait_for()
        page.screenshot(path=tmp_path / "browser.png")
        assert elsewhere == []


def test_new_recipes_arrive_and_the_users_own_entries_stay(server, url, recipes):
    with chromium_page() as (page, _):
        script = f"{server.start().browser}{browser.SCRIPT}"
        page.goto(script)  # Browser's origin, without Browser
        page.add_script_tag(url=script)
        documents, grass = stored(page, "documents"), stored(page, "grass")
        documents[0]["content"] = "// Edited\nRETURN 0"
        documents.append({"id": "mine", "content": "// Mine\nRETURN 1"})
        grass["node.MiRNA"]["color"] = "#123456"
        grass["node.Gene"] = {"color": "#654321"}
        for key, value in (("documents", documents), ("grass", grass)):
            page.evaluate("([key, value]) => localStorage.setItem(key, value)", [f"neo4j.{key}", json.dumps(value)])
        (recipes / "second.cypher").write_text("// Better\nRETURN 2")
        (recipes / "third.cypher").unlink()
        server.start()
        wait_for(lambda: "Better" in page.request.get(script).text())  # Neo4j looks at a file once a second

        sign_in(page, url, server.start().password)
        assert run_editor(page) == COLOURS | {"hsa-miR-125b-5p": "#123456"}
        titles = [each["content"].split("\n")[0] for each in stored(page, "documents") if not each.get("isStatic")]
        assert sorted(titles) == ["// Better", "// Edited", "// Mine"]
        assert stored(page, "grass")["node.Gene"] == {"color": "#654321"}


def test_a_plain_browser_takes_the_dropped_files(server, url, tmp_path):
    drop = """(target, [name, content]) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([Uint8Array.from(atob(content), each => each.charCodeAt(0))], name));
        target.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}));
    }"""
    with chromium_page() as (page, _):
        page.route(f"**/{browser.SCRIPT}", lambda route: route.abort())
        sign_in(page, url, server.start().password)
        assert stored(page, "grass") is None
        for path in browser.write_files(tmp_path / "for browser"):
            page.locator(".filedrop").evaluate(drop, [path.name, base64.b64encode(path.read_bytes()).decode()])
        open_favourites(page)
        page.get_by_text("The third β recipe").wait_for()
        assert run_editor(page) == COLOURS


@pytest.mark.parametrize(
    ("uri", "page"),
    [
        ("bolt://localhost:7687", "http://localhost:7474/browser/"),
        ("neo4j://[::1]", "http://[::1]:7474/browser/"),
        ("neo4j+s://graph.example.org:7687", "https://graph.example.org:7473/browser/"),
        ("neo4j+s://abc.databases.neo4j.io", "https://browser.neo4j.io/"),
    ],
)
def test_the_page_of_a_users_own_server_is_guessed(uri, page):
    assert browser.address_for(Address(uri, "ann", "secret"), "RETURN 1").startswith(f"{page}?")


@settings(derandomize=True, deadline=None)
@given(st.text(min_size=1))
def test_no_query_escapes_its_field(query):
    url = urlsplit(browser.address_for(Address("bolt://localhost:7687", "ann", "secret", "graph"), query))
    assert parse_qs(url.query) == {
        "dbms": ["bolt://ann@localhost:7687"],
        "db": ["graph"],
        "cmd": ["edit"],
        "arg": [query.replace("&", "\\u0026").replace("#", "\\u0023")],
    }
