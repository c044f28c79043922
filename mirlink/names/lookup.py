"""Finds the entities that a name on the command line means, among nodes that carry their spellings."""

from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches
from typing import Any

from mirlink.names import compounds, lncrnas
from mirlink.names.mirna_spelling import MATURE, PRECURSOR, accession_in, parse
from mirlink.names.mirnas import MiRNAs
from mirlink.names.species import Species
from mirlink.names.text import fold

Node = Mapping[str, Any]


def spellings_of(kind: str, node: Node, species: Species) -> list[str]:
    """What the node's names come to, once all that does not tell names apart is gone."""
    names = [node["name"], *node.get("aliases", ())]
    if kind == "mirna":
        found = {parse(name, species.by_prefix).stem for name in names} | {fold(node["id"]), fold(node["name"])}
    elif kind == "lncrna":
        found = set(map(lncrnas.stem, [*names, node["gene"]] if "gene" in node else names))
    else:
        names += [part for name in names for part in compounds.bracketed(name)]
        found = set(map(compounds.stem, names))
        found.update(text for one in node.get("identifiers", ()) for text in compounds.spellings_of_identifier(one))
    return sorted(found)


class _AnyPrefix:
    """Before the candidates are known, any prefix may turn out to be a species'."""

    def __contains__(self, prefix: object) -> bool:
        return True


def wanted(name: str) -> list[str]:
    """The spellings under which a node of any kind could have this name."""
    stems = {parse(name, prefixes).stem for prefixes in ((), _AnyPrefix())}
    names = [name, *compounds.bracketed(name)[:1]]
    return sorted({fold(name), lncrnas.stem(name), *stems, *map(compounds.stem, names)})


def choose(name: str, species: str | None, default: str, candidates: Sequence[Node]) -> tuple[list[Node], str]:
    """The candidates meant, and a rule to report. Several are a gene's transcripts, or a name that is ambiguous."""
    by_kind = {kind: [node for node in candidates if node["kind"] == kind] for kind in ("mirna", "lncrna", "ef")}
    mirnas, rule = _mirnas(name, species or default, by_kind["mirna"])
    if not mirnas and not species:
        homes = {node["species"] for node in by_kind["mirna"]}
        mirnas = [node for home in sorted(homes) for node in _mirnas(name, home, by_kind["mirna"])[0]]
    transcripts = [node for node in by_kind["lncrna"] if lncrnas.stem(name) in node["spellings"]]
    if species or any(node["species"] == default for node in transcripts):
        transcripts = [node for node in transcripts if node["species"] == (species or default)]
    exact = [node for node in transcripts if lncrnas.stem(node["name"]) == lncrnas.stem(name)]
    if not any(lncrnas.stem(node["gene"] or "") == lncrnas.stem(name) for node in transcripts):
        transcripts = exact or transcripts
    return list(
        {node["key"]: node for node in [*mirnas, *transcripts, *_compounds(name, by_kind["ef"])]}.values()
    ), rule


def _mirnas(name: str, species: str, candidates: Sequence[Node]) -> tuple[list[Node], str]:
    """Ask the resolver that loading uses, with the candidates as its catalogue."""
    catalogued = [node for node in candidates if accession_in(node["id"])]
    prefixed = [node for node in catalogued if parse(node["name"], _AnyPrefix()).prefix]
    mirnas = MiRNAs(Species((node["name"].partition("-")[0], node["species"]) for node in prefixed))
    for node in catalogued:
        mirnas.add(node["id"], node["name"], node["aliases"], node["species"])
    for node in candidates:
        for alias in () if node in catalogued else node["aliases"]:
            mirnas.add_alias(alias, node["name"], node["species"])
    for usual in (PRECURSOR, MATURE):
        match = mirnas.resolve(name, species, usual=usual)
        keys = {entity.key for entity in match.entities} | {
            f"mirna:{one}" for one in mirnas.sharing(name, species, usual)
        }
        if found := [node for node in candidates if node["key"] in keys]:
            return found, match.rule if "could be" in match.rule else ""
    return [node for node in candidates if node["name"] == name and node["species"] == species], ""


def _compounds(name: str, candidates: Sequence[Node]) -> list[Node]:
    """A compound's own name counts before its synonyms, and those before what stands in a bracket."""
    for own in map(compounds.stem, [name, *compounds.bracketed(name)[:1]]):
        for found in (
            [node for node in candidates if compounds.stem(node["name"]) == own],
            [node for node in candidates if own in map(compounds.stem, node["aliases"])],
            [node for node in candidates if own in node["spellings"]],
        ):
            if found:
                return found
    return []


def suggestions(name: str, known: Iterable[tuple[str, Sequence[str]]]) -> list[str]:
    """The names closest to one that was not found, from each node's name and spellings."""
    owners: dict[str, str] = {}
    for shown, spellings in sorted(known, key=lambda node: (not node[0].startswith("hsa-"), node[0])):
        for spelling in spellings:
            owners.setdefault(spelling, shown)
    asked = parse(name, _AnyPrefix()).stem
    longer = sorted((spelling for spelling in owners if spelling.startswith(asked)), key=len)[:3]
    close = get_close_matches(asked, owners, n=6, cutoff=0.75)
    return list(dict.fromkeys(owners[spelling] for spelling in [*close[:1], *longer, *close]))[:3]
