"""Compounds that a source brings and that may be ones the graph already has. Only the user can say."""

from difflib import get_close_matches
from functools import lru_cache

from mirlink.derive.descriptions import skeleton
from mirlink.derive.graph import Graph
from mirlink.derive.reading import Reading

MOST_PAIRS = 2_000_000
"""New by known compounds. A whole library is not compared with another."""
SHOWN = 10


def lookalikes(graph: Graph, reading: Reading) -> list[str]:
    """A sentence for each new compound with a known one's abbreviation or structure, or nearly its name."""
    others = [one for one in graph.readings if one is not reading and one.records.adds != "none"]
    known = {
        key: graph.nodes[key] for one in others if len(one.reported) for key in one.species if key.startswith("ef:")
    }
    new = [graph.nodes[key] for key in sorted(reading.species) if key.startswith("ef:") and key not in known]
    if not len(reading.reported) or len(new) * len(known) > MOST_PAIRS:
        return []
    owners = {spelling: node["name"] for node in known.values() for spelling in node["spellings"]}
    words = [spelling for spelling in owners if not any(map(str.isdigit, spelling[-2:]))]
    shape = lru_cache(None)(skeleton)
    found = []
    for node in new:
        alike = [owners[spelling] for spelling in node["spellings"] if spelling in owners]
        if not alike and "smiles" in node:
            alike = [
                one["name"]
                for one in known.values()
                if "smiles" in one and shape(one["smiles"]) == shape(node["smiles"])
            ]
        if alike := alike or [owners[close] for close in get_close_matches(node["key"][3:], words, 1, 0.9)]:
            found.append(
                f"{node['name']} is a new compound. If it is {alike[0]}, join them with `mirlink load aliases`."
            )
    return found[:SHOWN] + [f"{len(found) - SHOWN:,} more new compounds look like known ones."] * (len(found) > SHOWN)
