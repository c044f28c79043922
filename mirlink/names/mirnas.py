"""Which miRNA a name or an accession stands for."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from mirlink.names.mirna_spelling import (
    LOCUS_NUMBER,
    MATURE,
    PRECURSOR,
    UNDECIDED,
    accession_in,
    form_of,
    is_cluster,
    members,
    parse,
)
from mirlink.names.species import Species
from mirlink.names.text import Entity, Match

OWN = "not in miRBase: kept as your own"
UNKNOWN = "miRNA not in miRBase"
CLUSTER = "a miRNA cluster, not one miRNA"
MERGED = "merged name: counted for each of its members"
SHARED = "a former name of several miRNAs: kept as your own"
CONTRADICTED = "name contradicts its accession: the accession was used"
FOREIGN = "accession is of another species than the row: the name was used"
OTHER_SPECIES = "name's prefix is of another species than the row: the prefix was used"
LOCUS = "could be mature by its capital R, but its locus number names a precursor: read as that"
READ_AS = {
    MATURE: "could be the precursor or the mature form: read as mature, like most names in the source",
    PRECURSOR: "could be the precursor or the mature form: read as the precursor",
}

Name = tuple[str, str, str]
"""Species, stem and form."""


class MiRNAs:
    """miRBase's names, current and former, and those that other sources gave."""

    def __init__(self, species: Species, entries: Iterable[tuple[str, str, Sequence[str]]] = ()) -> None:
        """``entries`` are miRBase's: accession, current name ("" if it is dead) and former names."""
        self.species = species
        self.names: dict[str, str] = {}
        self.species_of: dict[str, str] = {}
        self._live: set[str] = set()
        self._unread: dict[str, list[tuple[str, str, Sequence[str]]]] = defaultdict(list)
        self._current: dict[Name, set[str]] = defaultdict(set)
        self._former: dict[Name, set[str]] = defaultdict(set)
        self._declared: dict[Name, set[str]] = defaultdict(set)
        self._aliases: dict[Name, set[str]] = defaultdict(set)
        for accession, name, aliases in entries:
            if name or len(aliases):
                prefix = (name or aliases[-1]).partition("-")[0]
                self.add(accession, name, aliases, species.by_prefix.setdefault(prefix, prefix.capitalize()))

    def add(self, accession: str, name: str, aliases: Sequence[str], species: str) -> None:
        """Learn one entry."""
        if name:
            self._live.add(accession)
        self.names[accession] = name or self.names.get(accession) or aliases[-1]
        self.species_of[accession] = species
        self._unread[species].append((accession, name, aliases))

    def lives(self, accession: str) -> bool:
        return accession in self._live

    def sharing(self, name: str, species: str, usual: str) -> set[str]:
        """The accessions that have this name, in its usual form if it could be either."""
        found = self._candidates(self._parsed(name, species))
        return {accession for accession in found if form_of(accession) == usual} or found

    def declare(self, name: str, accession: str, species: str) -> None:
        """Learn that a source gave this name with this accession."""
        if accession := accession_in(accession):
            latin, stem, _ = self._parsed(name, species)
            self.species_of.setdefault(accession, latin)
            if self.species_of[accession] == latin and accession not in self.names:
                self._declared[latin, stem, form_of(accession)].add(accession)

    def add_alias(self, alias: str, name: str, species: str) -> None:
        """Learn a user's other name for a miRNA."""
        self._aliases[self._parsed(alias, species)].add(name)

    def usual_form(self, names: Iterable[str]) -> str:
        """The form that most of these names plainly have, which decides those that could be either."""
        forms = Counter(self._parsed(name, "")[2] for name in names)
        return MATURE if forms[MATURE] > forms[PRECURSOR] else PRECURSOR

    def resolve(
        self,
        name: str,
        species: str,
        accession: str = "",
        *,
        stated: bool = False,
        usual: str = PRECURSOR,
        identified_only: bool = False,
    ) -> Match:
        """The miRNAs meant. ``stated`` says that the species is the row's own, not a default."""
        if is_cluster(name) and not self._candidates(self._parsed(name, species)):
            return Match((), CLUSTER)
        if len(parts := members(name)) > 1:
            matches = [self.resolve(part, species, usual=usual, identified_only=identified_only) for part in parts]
            entities = tuple(dict.fromkeys(entity for match in matches for entity in match.entities))
            return Match(entities, MERGED if entities else UNKNOWN)
        if accession_in(name):
            name, accession = "", name
        accession = accession_in(accession)
        foreign = bool(name and accession) and stated and self.species_of.get(accession, species) != species
        if accession and not foreign:
            match = self._by_accession(accession, name, species)
        else:
            match = self._by_name(name, species, usual)
            if stated and match.entities[0].species != species:
                match = match._replace(rule=OTHER_SPECIES)
            elif foreign:
                match = match._replace(rule=FOREIGN)
        if identified_only and not self._identified(match.entities[0]):
            return Match((), UNKNOWN)
        return match

    def _identified(self, entity: Entity) -> bool:
        accession = accession_in(entity.key.partition(":")[2])
        return accession in self._live if self._live else bool(accession)

    def _by_accession(self, accession: str, name: str, species: str) -> Match:
        latin = self.species_of.get(accession, species)
        named = self._candidates(self._parsed(name, latin), retired_too=True) if name else set()
        if accession not in self.names and len(known := named & self._live) == 1:
            return Match((self._entity(*known),), "accession not in miRBase: the name was used")
        entity = Entity(f"mirna:{accession}", latin)
        if accession not in self.names:
            return Match((entity,), OWN if self.names else "")
        return Match((entity,), CONTRADICTED if named and accession not in named else "")

    def _by_name(self, name: str, species: str, usual: str) -> Match:
        latin, stem, form = parsed = self._parsed(name, species)
        found = self._candidates(parsed)
        if not found and len(targets := self._aliases.get(parsed, set())) == 1:
            target = next(iter(targets))
            if accession := accession_in(target):
                return self._by_accession(accession, "", latin)
            latin, stem, form = parsed = self._parsed(target, latin)
            found = self._candidates(parsed)
        rule = ""
        if not found and LOCUS_NUMBER.search(stem) and (found := self._candidates((latin, stem, PRECURSOR))):
            rule = LOCUS
        if len({form_of(accession) for accession in found}) > 1:
            found, rule = {accession for accession in found if form_of(accession) == usual}, READ_AS[usual]
        if len(found) == 1:
            return Match((self._entity(*found),), rule)
        form = form or (usual if "mir" in stem else MATURE)
        return Match((Entity(f"mirna:{latin}:{stem}:{form}", latin),), SHARED if found else OWN if self.names else "")

    def _entity(self, accession: str) -> Entity:
        return Entity(f"mirna:{accession}", self.species_of[accession])

    def _parsed(self, name: str, species: str) -> Name:
        prefix, stem, form = parse(name, self.species.by_prefix)
        return self.species.by_prefix.get(prefix, species), stem, form

    def _candidates(self, name: Name, retired_too: bool = False) -> set[str]:
        """For each form that the name can be: who has it now, else who had it and lives, else who else was given it."""
        latin, stem, written = name
        self._index(latin)
        found: set[str] = set()
        for form in (MATURE, PRECURSOR) if written == UNDECIDED else (written,):
            current, former, declared = (
                table.get((latin, stem, form), set()) for table in (self._current, self._former, self._declared)
            )
            found |= (current | former) if retired_too else (current or (former & self._live) or former or declared)
        return found

    def _index(self, latin: str) -> None:
        """Parse a species' names when one of them is first asked for: miRBase has 200,000 in all."""
        for accession, name, aliases in self._unread.pop(latin, ()):
            for table, names in ((self._current, [name] if name else []), (self._former, aliases)):
                for known in names:
                    table[latin, self._parsed(known, latin)[1], form_of(accession)].add(accession)
