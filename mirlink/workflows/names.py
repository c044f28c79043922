"""Finds the entities that a name means."""

from mirlink.cypher import statement
from mirlink.errors import MirlinkError
from mirlink.kinds import TITLES, Pair
from mirlink.names import lncrnas, lookup
from mirlink.names.mirna_spelling import is_cluster, members
from mirlink.names.species import HUMAN, Species
from mirlink.progress import note
from mirlink.store.database import Database, Row


def find(database: Database, name: str, species: str | None = None, pair: Pair | None = None) -> list[Row]:
    """One entity, or the transcripts of one gene. An EF is given the species that was asked for."""
    name, latin = str(name), Species().checked(species) if species else None
    candidates = database.read(statement("entities.candidates"), spellings=lookup.wanted(name))
    found, rule = lookup.choose(name, latin, HUMAN, candidates)
    if pair and found and not (found := [node for node in found if node["kind"] in pair.kinds]):
        raise MirlinkError(f"{name!r} is at neither end of {pair}. Choose another --pair, or leave it out.")
    found = [node for node in found if not node["retired"]] or found
    if not found:
        raise _unknown(database, name, latin or HUMAN)
    genes = {(node["kind"], node["species"], lncrnas.stem(node["gene"] or node["name"])) for node in found}
    if len(genes) > 1:
        choices = ", ".join(f"{node['name']} ({node['species'] or TITLES[node['kind']]})" for node in found[:6])
        raise MirlinkError(f"{name!r} could be any of: {choices}.\nGive the full name or id, or the species.")
    if rule:
        note(f"{name} {rule}.")
    return [{**node, "species": node["species"] or latin or HUMAN} for node in found]


def _unknown(database: Database, name: str, species: str) -> MirlinkError:
    if "mir" in name.lower() and (is_cluster(name) or len(members(name)) > 1):
        return MirlinkError(f"{name!r} names several miRNAs. Ask for one at a time.")
    known = database.read(statement("entities.spellings"), species=species)[0]["known"]
    if not known:
        return MirlinkError(f"Nothing is called {name!r}: no {species} data is loaded. See `mirlink load --help`.")
    close = lookup.suggestions(name, known)
    hint = f"Did you mean {' or '.join(close)}?" if close else "Check the spelling, and --species."
    return MirlinkError(f"Nothing in the graph is called {name!r}. {hint}")
