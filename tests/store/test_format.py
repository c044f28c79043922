"""A graph that format version 1 stored opens, whole. The fixture is never changed."""

import base64
import json
from datetime import datetime
from pathlib import Path

import pandas as pd

FIXTURE = Path(__file__).with_name("format-1.jsonl")


def decoded(value):
    if value.keys() == {"$bytes"}:
        return base64.b64decode(value["$bytes"])
    return datetime.fromisoformat(value["$time"]) if value.keys() == {"$time"} else value


def restore(place):
    """Each line is a node, with ``labels``, or an edge between two keys, with ``type``."""
    place.cypher("CREATE CONSTRAINT mirlink_key IF NOT EXISTS FOR (n:Mirlink) REQUIRE n.key IS UNIQUE")
    items = [json.loads(line, object_hook=decoded) for line in FIXTURE.read_text(encoding="utf-8").splitlines()]
    nodes, edges = ([item for item in items if name in item] for name in ("labels", "type"))
    place.cypher("UNWIND $nodes AS node CREATE (n:$(node.labels)) SET n = node.properties", nodes=nodes)
    ends = "MATCH (a:Mirlink {key: edge.start}), (b:Mirlink {key: edge.end})"
    place.cypher(f"UNWIND $edges AS edge {ends} CREATE (a)-[r:$(edge.type)]->(b) SET r = edge.properties", edges=edges)


def test_format_1_opens(graph, place):
    restore(place)
    before = place.snapshot(without=())
    assert graph.sources()["name"].tolist() == ["mirbase", "drugs", "lncrnas", "structures", "levels", "functional"]
    assert graph.runs()[["pair", "method", "stale"]].to_numpy().tolist() == [["mirna-ef", "degree", False]]
    assert graph.top("Adriamycin", 1, expressed_in="liver")[["partner", "level"]].to_numpy().tolist() == [
        ["hsa-miR-192-5p", 7]
    ]
    assert graph.query("evidence", name="miR-21", other="doxorubicin")["details"].tolist() == [["assay: qPCR"]]
    assert graph.query("similar", name="aspirin", measure="structure")["neighbour"].tolist() == ["doxorubicin"]
    assert len(graph.query("evaluations")) == 2
    assert graph.data("mirna-lncrna").rows.given["functional"].values.tolist() == [[1, 0.5], [0.5, 1]]

    # Deriving everything again from the stored records gives the stored graph.
    graph.load_interactions(pd.DataFrame({"miRNA": ["miR-1"], "drug": ["water"]}), "mirna-ef", name="new")
    assert graph.runs()["stale"].tolist() == [True]
    graph.unload("new")
    assert place.snapshot(without=()) == before
