"""A user's own server, of the 2026 line, that already holds data with our labels."""

import py2neo
import pytest

from mirlink.cypher import recipes
from tests import study
from tests.conftest import a_place, connected

THEIRS = """
CREATE (m:MiRNA {id: 'MIMAT0000076', name: 'hsa-miR-21-5p', species: 'Homo sapiens'}), (:MiRNA {id: 'MIMAT0000076'}),
       (d:EF:Drug {id: 'alkanol-2', name: 'alkanol-2'}), (m)-[:INTERACTS_WITH {sources: ['drugs']}]->(d),
       (m)-[:REPORTED {source: 'drugs'}]->(d), (m)-[:PREDICTED {run: 'theirs'}]->(d), (m)-[:SIMILAR_TO]->(m),
       (:Run {id: 'theirs'})-[:USED]->(s:Source {name: 'drugs'}), (s)-[:DESCRIBES {source: 'structures'}]->(d)
"""


@pytest.fixture(scope="module")
def place(tmp_path_factory):
    with a_place("2026", tmp_path_factory.mktemp("own")) as place:
        yield place


def test_every_verb_works_and_leaves_their_data_alone(place, cli, tmp_path):
    with connected(place) as graph:
        place.cypher(THEIRS)
        theirs = place.snapshot()
        study.load(graph, tmp_path)
        assert graph.matrix("mirna-ef").links.nnz == len(study.drug_links())
        graph.similarity()
        graph.network("mirna-ef", write=True)
        graph.evaluate("mirna-ef", "spm", "pairs")
        for pair in ("mirna-lncrna", "mirna-ef"):
            predictions = graph.predict(pair, "spm", top=2)
        assert len(graph.runs()) == 2
        assert len(graph.top("alkanol-2", limit=2, expressed_in="lung")) == 2
        assert len(graph.edges("both", "mirna-ef")) == len(predictions) + len(study.drug_links())
        for recipe in recipes().values():
            ends = {"name": "alkanol-2", "other": "hsa-miR-21-5p"}
            graph.query(recipe.name, {name: ends[name] for name in ends if name in recipe.parameters})
        assert "--write" in cli.error("query", "--cypher", "MATCH (n) DETACH DELETE n")
        assert "your own server" in cli.error("db", "stop")

        client = py2neo.Graph(place.address.uri, auth=(place.address.user, place.address.password))
        read = client.run("MATCH (:MiRNA)-[p:PREDICTED {run: $run}]->(:EF) RETURN p", run=predictions["run"][0])
        assert sorted(record["p"]["score"] for record in read) == sorted(predictions["score"])

        for source in graph.sources()["name"]:
            graph.unload(source)
        for result in place.cypher("MATCH (r:Mirlink) WHERE r.fingerprint IS NOT NULL RETURN r.id AS id"):
            graph.delete_run(result["id"])
        assert [line for line in place.snapshot() if "MirlinkStore" not in line] == theirs


def test_what_they_attach_to_our_nodes_outlives_an_unload(place):
    with connected(place) as graph:
        graph.load_interactions(study.drug_links(), "mirna-ef", name="drugs")
        place.cypher("MATCH (d:EF {name: 'arene-2'}) CREATE (:Shelf {row: 4})-[:HOLDS]->(d)")
        place.cypher("MATCH (d:EF {name: 'arene-3'}) SET d.price = 9")
        graph.unload("drugs")
        kept = place.cypher(
            "MATCH (d:EF) RETURN d.name AS name, d.price AS price, COUNT { (d)--() } AS edges ORDER BY name"
        )
        assert kept == [{"name": "arene-2", "price": None, "edges": 1}, {"name": "arene-3", "price": 9, "edges": 0}]


def test_a_wrong_address_or_password_names_the_setting(place, cli):
    with connected(place), pytest.MonkeyPatch.context() as monkeypatch:
        monkeypatch.setenv("NEO4J_DATABASE", "absent")
        assert "NEO4J_DATABASE" in cli.error("sources")
        monkeypatch.setenv("NEO4J_PASSWORD", "not-the-password")
        assert "NEO4J_PASSWORD" in cli.error("sources")
        monkeypatch.setenv("NEO4J_URI", place.address.uri.replace("bolt", "http"))
        assert "NEO4J_URI" in cli.error("sources")
