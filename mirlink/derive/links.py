"""Resolves the names in a source's links. Each distinct name is resolved once, however many rows hold it."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from mirlink.derive.reading import Reading
from mirlink.derive.resolver import Resolver, rows_of
from mirlink.names import lncrnas
from mirlink.names.species import HUMAN
from mirlink.names.text import Entity, Match


def read_links(reading: Reading, resolver: Resolver) -> None:
    """Fill in the source's REPORTED edges."""
    source = reading.records
    if source.between is None or source.links.empty:
        return
    row_kind, column_kind = source.between
    default = resolver.stated_species(source) or HUMAN
    usual = resolver.mirnas.usual_form(source.links["a"].unique()) if row_kind == "mirna" else ""

    def start(name: str, accession: str, cell: str) -> Match:
        listed = resolver.species.listed(cell)
        for latin in listed or [default]:
            if not resolver.species.knows(latin):
                reading.remarks["species not known here: kept apart, under that name"].add(latin)
        if row_kind == "mirna":
            matches = [
                resolver.mirnas.resolve(
                    name, latin, accession, stated=len(listed) == 1, usual=usual, identified_only=source.identified_only
                )
                for latin in listed or [default]
            ]
        else:
            matches = [resolver.resolve(row_kind, name, latin) for latin in listed or [default]]
        entities = tuple(dict.fromkeys(entity for match in matches for entity in match.entities))
        return Match(entities, max(match.rule for match in matches))

    def end(name: str, species: str) -> Match:
        if column_kind == "lncrna" and lncrnas.species_in(name) not in ("", species):
            return Match((), "the miRNA and the lncRNA are of different species")
        return resolver.resolve(column_kind, name, species)

    links, keys, species = _resolve(reading, source.links, ["a", "accession", "species"], start)
    links = links.assign(start=keys, species=species)
    links, keys, _ = _resolve(reading, links, ["b", "species"], end)
    reading.reported = links.assign(end=keys).drop(columns=["a", "accession", "b"])
    # A name whose every row was set aside for its other end makes no node.
    for key in reading.species.keys() - {*reading.reported["start"].unique(), *reading.reported["end"].unique()}:
        del reading.species[key], reading.spellings[key]


def _resolve(
    reading: Reading, links: pd.DataFrame, columns: list[str], resolve: Callable[..., Match]
) -> tuple[pd.DataFrame, Any, Any]:
    """The rows, each as often as its name has entities, with those entities' keys and species."""
    codes = links.groupby(columns, sort=False).ngroup().to_numpy()
    _, first, counts = np.unique(codes, return_index=True, return_counts=True)
    entities: list[Entity] = []
    sizes, reasons = [], []
    for mention, count in zip(rows_of(links.iloc[first], *columns), counts.tolist(), strict=True):
        match = resolve(*mention)
        entities.extend(reading.mention(mention[0] or mention[1], match, count))
        sizes.append(len(match.entities))
        reasons.append(match.rule)
    size = np.array(sizes, dtype=np.int64)
    repeats = size[codes]
    lost = links[repeats == 0].assign(code=codes[repeats == 0]).drop_duplicates("line")
    reading.set_aside += [
        (line, reasons[code], f"{a}\t{b}") for line, code, a, b in rows_of(lost, "line", "code", "a", "b")
    ]
    rows = np.repeat(np.arange(len(links)), repeats)
    member = np.arange(len(rows)) - (np.cumsum(repeats) - repeats)[rows]
    chosen = (np.cumsum(size) - size)[codes[rows]] + member
    keys, species = (pd.array([entity[part] for entity in entities], dtype="str").take(chosen) for part in (0, 1))
    return links.iloc[rows].reset_index(drop=True), keys, species
