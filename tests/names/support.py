from mirlink.derive import derive
from mirlink.loaders.records import ENTITY_COLUMNS, LINK_COLUMNS, Records, frame
from tests.study import MATURE, PRECURSORS


def links(pairs, between=("mirna", "ef"), name="links", settings=None, **columns):
    a, b = zip(*pairs, strict=True)
    table = frame(LINK_COLUMNS, line=range(1, len(a) + 1), a=a, b=b, **columns)
    return Records(name, "interactions", {name: "0"}, len(a), between, table, **{"species": ""} | (settings or {}))


def entities(kind, source="entities", format="aliases", adds="all", **columns):
    table = frame(ENTITY_COLUMNS, kind=kind, **columns)
    return Records(source, format, {source: "0"}, len(table), entities=table, species="", adds=adds)


def mirbase(adds="all"):
    rows = [(one, name, [old, name], [parent] if parent else []) for one, (name, old, parent) in MATURE.items()]
    rows += [(one, name, [name], []) for one, name in PRECURSORS.items()]
    rows += [("MIMAT0004973", "", ["hsa-miR-923"], [])]
    columns = dict(zip(("accession", "name", "aliases", "precursors"), map(list, zip(*rows, strict=True)), strict=True))
    return entities("mirna", "mirbase", "mirbase", adds, **columns)


def pairs_of(*sources):
    """The ids at the ends of each link, and the graph."""
    graph = derive(sources)
    ends = graph.interactions[["start", "end"]].to_numpy()
    return sorted((graph.nodes[a]["id"], graph.nodes[b]["id"]) for a, b in ends), graph


def notes(graph):
    return " | ".join(note for reading in graph.readings for note in reading.notes)
