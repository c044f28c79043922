"""How signals are held, and their kinds in the words that an explanation uses."""

import numpy as np

from mirlink.graphalg.network import Floats, Indices, Side

Name = tuple[str, str]
"""A signal's kind, and what it measures."""
Values = dict[Name, Floats]
"""Signals by name. They broadcast to one shape: a signal of one entity has length 1 along the other's axis."""

BASELINE = "baseline"
PATTERNS = "patterns among the known links"
PUBLICATIONS = "reported together in publications"
SITES = "seed sites"

_NOUNS = {"mirna": "miRNA", "lncrna": "lncRNA", "ef": "compound"}


def picked(block: Values, shape: tuple[int, ...], cells: Indices) -> Values:
    """The signals of some cells of a block, counted along its lines."""
    down, across = np.divmod(cells, shape[1])
    places = {(1, shape[1]): across, (shape[0], 1): down, shape: cells}
    return {name: values.take(places[values.shape]) for name, values in block.items()}


def popularity(side: Side) -> str:
    return f"how often the {_NOUNS[side.kind]} is reported"


def nature(side: Side) -> str:
    return f"the {_NOUNS[side.kind]}'s own features"


def similar(side: Side) -> str:
    return f"links of similar {_NOUNS[side.kind]}s"
