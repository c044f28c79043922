"""Resolves the names in a source's statements about entities, and gathers those statements by entity."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import Any

import numpy as np

from mirlink.derive.reading import Properties, Reading
from mirlink.derive.resolver import Resolver, of_kind, rows_of
from mirlink.kinds import LABELS
from mirlink.names import compounds, lncrnas
from mirlink.names.species import HUMAN
from mirlink.names.text import Entity, Match

SINGLE = ("sequence", "gene", "family", "smiles")
LISTED = ("aliases", "atc", "identifiers", "precursors")


class Describer:
    """Fills in one source's DESCRIBES edges."""

    def __init__(
        self, reading: Reading, resolver: Resolver, nodes: Mapping[str, str], species: Collection[str]
    ) -> None:
        """``nodes`` has the species of the entities known so far, by key; ``species`` are the species in use."""
        self.reading, self.source, self.resolver = reading, reading.records, resolver
        self.nodes, self.species = nodes, species
        self.said: dict[str, list[Properties]] = defaultdict(list)

    def read(self) -> None:
        for kind in LABELS:
            self._read_entities(kind)
        for kind, table in self.source.expression.items():
            self._read_table(kind, table.index.tolist(), table.to_numpy(dtype=np.float64))
        for (kind, _), table in self.source.similarities.items():
            self._read_table(kind, table.index.tolist(), None)
        for rule, name in self.resolver.doubts[self.source.name]:
            if self.source.adds != "none":
                self.reading.remarks[rule].add(name)
        self.reading.describes = {key: self._merged(key, statements) for key, statements in self.said.items()}

    def _read_entities(self, kind: str) -> None:
        table = of_kind(self.source, kind)
        if table.empty:
            return
        if kind == "ef":
            trusted = self.resolver.statements[self.source.name]
            table = table.assign(
                **{name: [getattr(row, name) for row in trusted] for name in ("name", "identifiers", "smiles")}
            )
        elif self.source.format == "mirbase":
            table = table[self._wanted_from_mirbase(table["accession"].tolist())]
        usual = self._usual(kind, table["name"].tolist())
        fields = [name for name in (*SINGLE, "drug") if table[name].any()]
        fields += [name for name in LISTED if any(map(len, table[name]))]
        for line, name, accession, species, *values in rows_of(table, "line", "name", "accession", "species", *fields):
            statement = dict(zip(fields, values, strict=True))
            self._state(line, name or accession, self._match(kind, name, accession, species, usual), statement)

    def _wanted_from_mirbase(self, accessions: list[str]) -> list[bool]:
        """A dead entry makes no node, nor, as side information, does an entry of a species that is not in use."""
        mirnas, everything = self.resolver.mirnas, self.source.adds == "all"
        return [
            f"mirna:{accession}" in self.nodes
            or (mirnas.lives(accession) and (everything or mirnas.species_of[accession] in self.species))
            for accession in accessions
        ]

    def _read_table(self, kind: str, names: list[str], values: Any) -> None:
        usual = self._usual(kind, names)
        for row, name in enumerate(names):
            statement = {} if values is None else {"expression": values[row]}
            self._state(0, name, self._match(kind, name, "", "", usual), statement)

    def _usual(self, kind: str, names: list[str]) -> str:
        return self.resolver.mirnas.usual_form(names) if kind == "mirna" and self.source.format != "mirbase" else ""

    def _match(self, kind: str, name: str, accession: str, cell: str, usual: str) -> Match:
        if self.source.format == "mirbase":
            return Match((Entity(f"mirna:{accession}", self.resolver.mirnas.species_of[accession]),))
        stated = self.resolver.stated_species(self.source, cell)
        if kind == "mirna":
            return self.resolver.mirnas.resolve(name or accession, stated or HUMAN, accession, usual=usual)
        match = self.resolver.resolve(kind, name, stated or HUMAN)
        if kind == "lncrna" and not stated and match.entities[0].key not in self.nodes and not lncrnas.species_in(name):
            # With no species given, a transcript that only one other species has links for is that species'.
            others = [self.resolver.resolve(kind, name, latin) for latin in self.species if latin != HUMAN]
            linked = [other for other in others if other.entities[0].key in self.nodes]
            return linked[0] if len(linked) == 1 else match
        return match

    def _state(self, line: int, name: str, match: Match, statement: Properties) -> None:
        if self.source.adds == "none":
            match = Match(tuple(entity for entity in match.entities if entity.key in self.nodes))
        elif self.source.between and match.entities and not match.entities[0].species:
            # Beside links, a compound is described for its links' sake. If they were all set aside, so is it.
            match = Match(tuple(entity for entity in match.entities if entity.key in self.reading.species))
        elif not match.entities:
            self.reading.set_aside.append((line, match.rule, name))
        for entity in self.reading.mention(name, match):
            self.said[entity.key].append(statement | {"name": name})

    def _merged(self, key: str, statements: list[Properties]) -> Properties:
        """One source's statements about one entity as one, whatever order its rows are in."""
        merged: Properties = {"names": sorted({statement["name"] for statement in statements})}
        for name in {name for statement in statements for name in statement} - {"name"}:
            given = [(statement["name"], statement[name]) for statement in statements if name in statement]
            if name == "expression":
                value = self._mean([profile for _, profile in given], merged["names"])
            elif name in LISTED:
                value = sorted({str(item) for _, items in given for item in items})
            elif len(distinct := {value for _, value in given if value}) <= 1:
                value = next(iter(distinct), "")
            elif name == "smiles":
                value = self._one_structure(key, [row for row in given if row[1]])
            else:
                self.reading.remarks[f"rows disagree on the {name}: the last in sort order was used"].add(given[0][0])
                value = max(row for row in given if row[1])[1]
            if name == "expression" or value:
                merged[name] = value
        return merged

    def _mean(self, profiles: list[Any], names: list[str]) -> Any:
        if len(profiles) == 1:
            return profiles[0]
        if self.source.adds != "none":
            self.reading.remarks["several expression rows for one RNA: their mean was used"].add(names[0])
        return np.ma.masked_invalid(np.sort(profiles, axis=0)).mean(axis=0).filled(np.nan)

    def _one_structure(self, key: str, given: list[tuple[str, str]]) -> str:
        """Salts and stereoisomers of one molecule agree. Otherwise only the row with the compound's own name counts."""
        own = [row for row in given if f"ef:{compounds.stem(row[0])}" == key]
        for rows in (given, own):
            if len({skeleton(smiles) for _, smiles in rows}) == 1:
                return min((smiles for _, smiles in rows), key=lambda smiles: (len(smiles), smiles))
        self.reading.remarks["rows give one compound different structures: none was used"].add(min(given)[0])
        return ""


def skeleton(smiles: str) -> str:
    """The structure with no salt, charge or stereochemistry."""
    from rdkit import Chem, rdBase
    from rdkit.Chem.MolStandardize import rdMolStandardize

    with rdBase.BlockLogs():
        molecule = Chem.MolFromSmiles(smiles)
        return smiles if molecule is None else Chem.MolToSmiles(rdMolStandardize.ChargeParent(molecule), False)
