"""Which lncRNA a name stands for."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from mirlink.names.species import HUMAN
from mirlink.names.text import Entity, Match, fold

_VERSIONED = re.compile(r"((?:non[a-z]{3}[tg]|ens[a-z]{0,4}[tg]|[nx]r_)\d+)\.\d+")
_TRANSCRIPT_OF_GENE = re.compile(r"(.+):\d+")
_SPECIES_IN_ID = re.compile(r"(?:non|ens)(hsa|mmu|mus|rat|rno|)[tg]\d{5}")
_SPECIES = {"hsa": HUMAN, "": HUMAN, "mmu": "Mus musculus", "mus": "Mus musculus"}


def stem(name: str) -> str:
    """The name with no letter case, and a NONCODE, Ensembl or RefSeq id with no version."""
    folded = fold(name).replace(" ", "")
    found = _VERSIONED.fullmatch(folded) if "." in folded else None
    return found[1] if found else folded


def gene_in(name: str) -> str:
    """LNCipedia's ``lnc-PAH-1:1`` is transcript 1 of the gene ``lnc-PAH-1``."""
    found = _TRANSCRIPT_OF_GENE.fullmatch(name)
    return found[1] if found else ""


def species_in(name: str) -> str:
    """The species of a NONCODE or Ensembl id of human, mouse or rat; otherwise ""."""
    found = _SPECIES_IN_ID.match(name.lower())
    return _SPECIES.get(found[1], "Rattus norvegicus") if found else ""


class LncRNAs:
    """The other names and the genes that sources gave."""

    def __init__(self, entries: Iterable[tuple[str, str, Sequence[str], str]] = ()) -> None:
        """``entries`` are name, species ("" if not stated), aliases and gene."""
        self._meant: dict[tuple[str, str], set[str]] = defaultdict(set)
        own = set()
        for name, species, aliases, gene in entries:
            own.add((species, stem(name)))
            for other in [*aliases, gene] if gene else aliases:
                self._meant[species, stem(other)].add(stem(name))
        for entry in own:
            self._meant.pop(entry, None)

    def resolve(self, name: str, species: str) -> Match:
        """An alias or gene symbol of just one lncRNA is that lncRNA; any other name stands for itself."""
        own = stem(name)
        meant = self._meant.get((species, own)) or self._meant.get(("", own)) or ()
        entity = Entity(f"lncrna:{species}:{next(iter(meant)) if len(meant) == 1 else own}", species)
        return Match((entity,), "names several transcripts: kept as an entity of its own" if len(meant) > 1 else "")
