"""Builds the resolver from everything that the sources say of names."""

from collections.abc import Iterator, Sequence
from typing import Any

import pandas as pd

from mirlink.loaders.records import Records
from mirlink.names import compounds, lncrnas
from mirlink.names.compounds import Compounds, Statement
from mirlink.names.lncrnas import LncRNAs
from mirlink.names.mirnas import MiRNAs
from mirlink.names.species import HUMAN, Species
from mirlink.names.text import Match


def rows_of(table: pd.DataFrame, *columns: str) -> Iterator[tuple[Any, ...]]:
    return zip(*(table[column].tolist() for column in columns), strict=True)


def of_kind(source: Records, kind: str) -> pd.DataFrame:
    return source.entities[source.entities["kind"] == kind]


class Resolver:
    """All sources' knowledge of names, whatever order they were loaded in."""

    def __init__(self, sources: Sequence[Records]) -> None:
        catalogues = [source.entities for source in sources if source.format == "mirbase"]
        named = [table[(table["name"] != "") & (table["species"] != "")] for table in catalogues]
        self.species = Species(
            (name.partition("-")[0], latin)
            for table in named
            for name, latin in rows_of(table.drop_duplicates("species"), "name", "species")
        )
        self.mirnas = MiRNAs(
            self.species, (row for table in catalogues for row in rows_of(table, "accession", "name", "aliases"))
        )
        for source in sources:
            if source.format != "mirbase":
                self._learn_mirnas(source)
        self.lncrnas = LncRNAs(
            (name, self.stated_species(source, species), aliases, gene)
            for source in sources
            for name, species, aliases, gene in rows_of(of_kind(source, "lncrna"), "name", "species", "aliases", "gene")
            if gene or len(aliases)
        )
        self.statements: dict[str, list[Statement]] = {}
        self.doubts: dict[str, set[tuple[str, str]]] = {}
        for source in sources:
            self._learn_compounds(source)
        self.compounds = Compounds(
            [statement for statements in self.statements.values() for statement in statements],
            (
                name
                for source in sources
                if source.between and source.between[1] == "ef"
                for name in source.links["b"].unique()
            ),
        )

    def stated_species(self, source: Records, cell: str = "") -> str:
        """The species that the row gives, or else the load; "" if neither does."""
        return self.species.named(text) if (text := cell or source.species) else ""

    def resolve(self, kind: str, name: str, species: str) -> Match:
        """For a name with no further context."""
        if kind == "ef":
            return self.compounds.resolve(name)
        if kind == "mirna":
            return self.mirnas.resolve(name, species)
        return self.lncrnas.resolve(name, lncrnas.species_in(name) or species)

    def _learn_mirnas(self, source: Records) -> None:
        links = source.links[source.links["accession"] != ""].drop_duplicates(["a", "accession", "species"])
        for name, accession, species in rows_of(links, "a", "accession", "species"):
            self.mirnas.declare(name, accession, self.stated_species(source, species) or HUMAN)
        for name, accession, species, aliases in rows_of(
            of_kind(source, "mirna"), "name", "accession", "species", "aliases"
        ):
            latin = self.stated_species(source, species) or HUMAN
            self.mirnas.declare(name, accession, latin)
            for alias in aliases:
                self.mirnas.add_alias(alias, accession or name, latin)

    def _learn_compounds(self, source: Records) -> None:
        rows = rows_of(of_kind(source, "ef"), "name", "aliases", "identifiers", "smiles")
        statements = [
            Statement(source.name, name or ids[0], aliases, ids, smiles, source.adds == "none")
            for name, aliases, ids, smiles in rows
        ]
        doubted = set()
        for row, (identifiers, rule) in compounds.distrusted(statements).items():
            statement = statements[row]
            # A structure comes by PubChem's id where there is one, so it stands or falls with that id.
            kept = [one for one in statement.identifiers if one not in identifiers]
            smiles = statement.smiles if any(one.startswith("cid:") for one in kept) else ""
            statements[row] = statement._replace(identifiers=kept, smiles=smiles)
            doubted.add((rule, statement.name))
        self.statements[source.name] = statements
        self.doubts[source.name] = doubted
