"""The whole graph that a list of sources makes."""

import gc
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from mirlink.derive import digests
from mirlink.derive.descriptions import Describer
from mirlink.derive.links import read_links
from mirlink.derive.nodes import derive_nodes
from mirlink.derive.reading import Properties, Reading
from mirlink.derive.resolver import Resolver
from mirlink.kinds import kind_of_key
from mirlink.loaders.records import Records
from mirlink.names.species import HUMAN

FEATURES = {"sequence", "gene", "family", "smiles", "atc", "drug", "expression"}
_IN_ORDER = sorted(FEATURES)


@contextmanager
def _no_collection() -> Iterator[None]:
    """Deriving makes millions of small objects and no garbage, and the collector would walk them again and again."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()


@dataclass
class Graph:
    """Everything that is derived from the sources."""

    readings: list[Reading]
    nodes: dict[str, Properties]
    resolver: Resolver

    @cached_property
    def interactions(self) -> pd.DataFrame:
        """An INTERACTS_WITH edge a row: ``start``, ``end``, and tuples of ``sources`` and ``pmids``."""
        linked = sorted((one for one in self.readings if len(one.reported)), key=lambda one: one.records.name)
        if not linked:
            return pd.DataFrame({"start": [], "end": [], "sources": [], "pmids": []})
        rows = pd.concat([one.reported[["start", "end", "pmid"]] for one in linked], ignore_index=True)
        pair = rows.groupby(["start", "end"], sort=False).ngroup().to_numpy()
        pairs = rows.iloc[np.unique(pair, return_index=True)[1]][["start", "end"]].reset_index(drop=True)
        sources, pmids = np.empty(len(pairs), dtype=object), np.empty(len(pairs), dtype=object)
        sources.fill(())
        pmids.fill(())
        ends = np.cumsum([len(one.reported) for one in linked])
        for one, members in zip(linked, np.split(pair, ends[:-1]), strict=True):
            name = np.empty(1, dtype=object)
            name.fill((one.records.name,))
            sources[np.flatnonzero(np.bincount(members))] += name
        cited = (rows["pmid"] != "").to_numpy()
        found = defaultdict(set)
        for number, cell in zip(pair[cited].tolist(), rows["pmid"][cited].tolist(), strict=True):
            found[number].update(cell.split(";"))
        for number, publications in found.items():
            pmids[number] = tuple(sorted(publications))
        return pairs.assign(sources=sources, pmids=pmids)

    @cached_property
    def produces(self) -> pd.DataFrame:
        """A PRODUCES edge a row: ``start``, ``end`` and a tuple of ``sources``."""
        sources = defaultdict(set)
        for reading in self.readings:
            for key, said in reading.describes.items():
                for name in said.get("precursors", ()):
                    for precursor in self.resolver.resolve("mirna", name, self.nodes[key]["species"]).entities:
                        if precursor.key in self.nodes:
                            sources[precursor.key, key].add(reading.records.name)
        rows = [(start, end, tuple(sorted(names))) for (start, end), names in sources.items()]
        return pd.DataFrame(rows, columns=["start", "end", "sources"])

    @cached_property
    def inputs(self) -> dict[str, int]:
        """A digest of each part of the data that a run can read, named ``WHAT|SPECIES|SOURCE``.

        WHAT is a pair of kinds for links, and a kind for features. With no SOURCE, it is the features that won.
        """
        parts: dict[str, list[int]] = defaultdict(list)
        featured = defaultdict(list)
        for key, node in self.nodes.items():
            if not FEATURES.isdisjoint(node):
                featured[f"{kind_of_key(key)}|{node.get('species', '')}|"].append([key, *map(node.get, _IN_ORDER)])
        parts |= {name: [digests.of_value(sorted(rows))] for name, rows in featured.items()}
        for reading in self.readings:
            source = reading.records
            if source.between and len(reading.reported):
                for species, links in reading.reported.groupby("species"):
                    digest = digests.of_rows(links[["start", "end", "pmid", "year", "direction"]])
                    parts[f"{'-'.join(source.between)}|{species}|{source.name}"].append(digest)
            matrices = {
                kind: digests.of_value([measure, table.sort_index().sort_index(axis=1).to_numpy()])
                for (kind, measure), table in source.similarities.items()
            }
            for key, said in reading.describes.items():
                kind = kind_of_key(key)
                if kind in matrices or "precursors" in said or said.keys() & FEATURES:
                    # What a node does not show counts here. The source is listed as read all the same.
                    unshown = [said.get("expression"), said.get("precursors"), matrices.get(kind)]
                    digest = digests.of_value([key, *unshown]) if any(one is not None for one in unshown) else 0
                    parts[f"{kind}|{reading.species[key]}|{source.name}"].append(digest)
        return {name: digests.total(values) for name, values in parts.items()}


@_no_collection()
def derive(sources: Sequence[Records]) -> Graph:
    """The graph of these sources, which are in the order of loading."""
    resolver = Resolver(sources)
    readings = [Reading(source) for source in sources]
    species: dict[str, str] = {}
    for reading in readings:
        read_links(reading, resolver)
        species |= reading.species
    # Side information describes what the sources before it in this order have brought.
    for adds in ("all", "species", "none"):
        known, in_use = dict(species), sorted({HUMAN, *species.values()} - {""})
        for reading in readings:
            if reading.records.adds == adds:
                Describer(reading, resolver, known, in_use).read()
                species |= reading.species
    return Graph(readings, derive_nodes(readings, resolver, species), resolver)
