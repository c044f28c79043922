"""The kinds of signal, in the words that an explanation uses."""

from mirlink.graphalg.network import Floats, Side

Name = tuple[str, str]
"""A signal's kind, and what it measures."""
Values = dict[Name, Floats]
"""Signals by name. They broadcast to one shape: a signal of one entity has length 1 along the other's axis."""

BASELINE = "baseline"
PATTERNS = "patterns among the known links"
PUBLICATIONS = "reported together in publications"
SITES = "seed sites"
THIRD_KIND = "shared partners of the third kind"

_NOUNS = {"mirna": "miRNA", "lncrna": "lncRNA", "ef": "compound"}


def popularity(side: Side) -> str:
    return f"how often the {_NOUNS[side.kind]} is reported"


def nature(side: Side) -> str:
    return f"the {_NOUNS[side.kind]}'s own features"


def similar(side: Side) -> str:
    return f"links of similar {_NOUNS[side.kind]}s"
