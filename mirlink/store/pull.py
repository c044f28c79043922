"""Pulls the network that a method works on. Call it under the lock."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations

import numpy as np
from scipy import sparse

from mirlink.errors import MirlinkError
from mirlink.graphalg.network import Indices, Mask, Network, Reports, Shelf, Side, incidence
from mirlink.kinds import LABELS, STORED_PAIRS, Pair
from mirlink.store import features, links, results, state
from mirlink.store.database import Database, Row
from mirlink.store.links import Entities

COMMON_FORM = 0.2
"""Precursors, or mature miRNAs, with no link are ranked only if their form is this share of the linked miRNAs."""


@dataclass(frozen=True)
class Scope:
    """The species and the sources to work on."""

    species: str
    sources: Sequence[Row]
    """Those that the user named; if none, all."""
    held: Sequence[Row]
    """All that are loaded."""

    @property
    def by_preference(self) -> list[Row]:
        """For features: side information first, then in the order of loading, and those that the user named last."""
        return sorted(self.held, key=lambda source: (source in self.sources, not source["side_information"]))


@dataclass(frozen=True)
class Selection(Scope):
    """The links to learn from."""

    pair: Pair


@dataclass(frozen=True, eq=False)
class Axis:
    """Where a network's rows, or its columns, are in the graph."""

    everyone: Entities
    members: Indices

    @property
    def nodes(self) -> Indices:
        return self.everyone.nodes[self.members]

    @cached_property
    def keys(self) -> list[str]:
        return [self.everyone.columns["key"][member] for member in self.members]


@dataclass(frozen=True, eq=False)
class Pulled:
    """A network, and what is needed to write its results back."""

    network: Network
    rows: Axis
    columns: Axis
    provenance: results.Provenance
    _reported: sparse.csr_array
    """The links of every source, from all entities of the row kind to the network's columns."""
    _relatives: sparse.csr_array
    """From the network's rows to their precursors and mature forms."""

    @cached_property
    def known(self) -> sparse.csc_array:
        return sparse.csc_array(self._reported[self.rows.members])

    @cached_property
    def implied(self) -> sparse.csc_array:
        return sparse.csc_array(self._relatives @ self._reported)

    def known_through(self, rows: Indices, columns: Indices) -> list[str | None]:
        """For each pair, the precursors or mature forms through which it is known, if any."""
        names: list[str | None] = [None] * len(rows)
        if not self.implied.nnz:
            return names
        through = sparse.coo_array(self._relatives[rows].multiply(self._reported.T.tocsr()[columns]))
        for pair, relative in sorted(zip(through.row.tolist(), through.col.tolist(), strict=True)):
            names[pair] = ", ".join(filter(None, [names[pair], self.rows.everyone.columns["name"][relative]]))
        return names


def reported(database: Database, selection: Selection, with_features: bool = True) -> tuple[list[Entities], Reports]:
    """All entities of both kinds, and the selected reports between them."""
    pair = selection.pair
    everyone = [entities_of(database, kind, selection.species, with_features) for kind in pair.kinds]
    own = reports_of(database, everyone[0], everyone[1], selection)
    if pair.drugs_only:
        own = own.where(np.array(everyone[1].columns["drug"], dtype=bool)[own.columns])
    if not len(own):
        raise no_links(selection)
    return everyone, own


def network(
    database: Database, selection: Selection, shelf: Shelf, other_links: bool = False, include: Collection[str] = ()
) -> Pulled:
    """The entities that have a link or a feature, or whose key is in ``include``."""
    pair, species = selection.pair, selection.species
    everyone, own = reported(database, selection)
    shape = len(everyone[0]), len(everyone[1])
    every = reports_of(database, everyone[0], everyone[1], replace(selection, sources=())) if selection.sources else own
    third = links.entities(database, pair.third, species, ()) if other_links else None

    sides, axes = [], []
    for entities, ends in zip(everyone, (own.rows, own.columns), strict=True):
        linked = np.bincount(ends, minlength=len(entities)) > 0
        side = features.side(database, entities, species, linked, selection.by_preference, shelf)
        if third is not None:
            side = replace(side, other_links=_links_between(database, entities, third, selection)[0])
        wanted = linked | _has_features(side, linked)
        if entities.kind == "ef" and pair.drugs_only:
            wanted &= np.array(entities.columns["drug"])
        if include:
            wanted |= np.array([key in include for key in entities.columns["key"]])
        sides.append(side)
        axes.append(Axis(entities, np.flatnonzero(wanted)))

    produces = sparse.csr_array((shape[0], shape[0])) if sides[0].produces is None else sides[0].produces
    pairs = STORED_PAIRS if other_links else [pair.stored]
    return Pulled(
        Network(sides[0], sides[1], own).take(axes[0].members, axes[1].members),
        axes[0],
        axes[1],
        provenance(database, pairs, pair.kinds, selection),
        incidence(every.rows, every.columns, shape)[:, axes[1].members],
        sparse.csr_array(produces + produces.T)[axes[0].members],
    )


def sides(database: Database, scope: Scope, shelf: Shelf) -> Iterator[tuple[Side, Indices, sparse.csr_array]]:
    """For each kind: its entities, their nodes, and their links to both other kinds."""
    everyone = {kind: entities_of(database, kind, scope.species) for kind in LABELS}
    found: dict[str, list[sparse.csr_array | None]] = {kind: [] for kind in everyone}
    for one, other in combinations(everyone, 2):
        forwards, backwards = _links_between(database, everyone[one], everyone[other], scope)
        found[one].append(forwards)
        found[other].append(backwards)
    for kind, entities in everyone.items():
        parts = [sparse.csr_array((len(entities), 0)), *(part for part in found[kind] if part is not None)]
        matrix = sparse.hstack(parts, format="csr")
        linked = np.diff(matrix.indptr) > 0
        side = features.side(database, entities, scope.species, linked, scope.by_preference, shelf)
        if len(members := np.flatnonzero(linked | _has_features(side, linked))):
            yield side.take(members), entities.nodes[members], matrix[members]


def entities_of(database: Database, kind: str, species: str, with_features: bool = True) -> Entities:
    wanted = ["id", "name", *features.PROPERTIES[kind]] if with_features else ["id"]
    return links.entities(database, kind, species, [*wanted, "drug"] if kind == "ef" else wanted)


def reports_of(database: Database, rows: Entities, columns: Entities, scope: Scope) -> Reports:
    sources = [source for source in scope.sources or scope.held if source.get("pair") == f"{rows.kind}-{columns.kind}"]
    return links.reports(database, rows, columns, scope.species, sources, scope.held)


def provenance(database: Database, pairs: Sequence[str], kinds: Sequence[str], scope: Scope) -> results.Provenance:
    """For a result made from these pairs' links, of the sources named or of all, and these kinds' features."""
    species, names = scope.species, [source["name"] for source in scope.sources] or ["*"]
    reads = [f"{pair}|{species}|{name}" for pair in sorted(pairs) for name in names]
    reads += [f"{kind}|{'' if kind == 'ef' else species}|*" for kind in kinds]
    inputs = state.digests(database)["inputs"]
    used = {part.split("|", 2)[2] for part in results.parts_read(inputs, reads)}
    sources = [source for source in scope.held if source["name"] in used]
    return results.Provenance(reads, results.fingerprint(inputs, reads), sources)


def no_links(selection: Selection) -> MirlinkError:
    pair = selection.pair
    holders = [source["name"] for source in selection.held if source.get("pair") == pair.stored]
    if not holders:
        example = {"mirna-ef": " or `mirlink load dataset sm2mir`", "mirna-lncrna": " or `mirlink load dataset eplmi`"}
        fix = f"Load some with `mirlink load interactions FILE --between {pair}`{example.get(pair.stored, '')}."
    else:
        fix = f"The sources of {pair.stored} links are {', '.join(holders)}. Check --species and --source"
        fix += f", or use {pair.stored} if the compounds were not loaded as drugs." if pair.drugs_only else "."
    return MirlinkError(f"There is no {pair} link for {selection.species} to work on.\n{fix}")


def _links_between(database: Database, one: Entities, other: Entities, scope: Scope) -> list[sparse.csr_array | None]:
    """For each of two kinds, all its entities by their partners of the other; None if there is no link."""
    if Pair.parse(f"{one.kind}-{other.kind}").rows != one.kind:
        return _links_between(database, other, one, scope)[::-1]
    found = reports_of(database, one, other, scope)

    def matrix(entities: Entities, own: Indices, others: Indices) -> sparse.csr_array | None:
        partners, others = np.unique(others, return_inverse=True)
        return incidence(own, others, (len(entities), len(partners))) if len(found) else None

    return [matrix(one, found.rows, found.columns), matrix(other, found.columns, found.rows)]


def _has_features(side: Side, linked: Mask) -> Mask:
    found = np.zeros(len(side), dtype=bool)
    for values in (side.sequences, side.smiles, side.atc):
        found |= [bool(value) for value in values] if values else False
    if side.expression is not None:
        found |= np.isfinite(side.expression).any(axis=1)
    for matrix in side.given.values():
        found[matrix.members] = True
    if side.precursor is not None and linked.any():
        for form in (side.precursor, ~side.precursor):
            found[form] &= form[linked].mean() >= COMMON_FORM
    return found
