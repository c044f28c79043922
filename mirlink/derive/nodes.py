"""Each entity's properties, from all the sources that name it."""

import re
from collections import defaultdict
from collections.abc import Sequence

from mirlink.derive.descriptions import SINGLE
from mirlink.derive.reading import Properties, Reading
from mirlink.derive.resolver import Resolver
from mirlink.kinds import kind_of_key
from mirlink.names import compounds, lncrnas
from mirlink.names.lookup import spellings_of
from mirlink.names.mirna_spelling import PRECURSOR, accession_in, form_of
from mirlink.names.text import tidy

_WELL_SPELT = re.compile(r"[a-z]{3,4}-(mi[Rr]|let)-\d+[a-z]*(-\d+)?(-[35]p|\*)?")


def derive_nodes(readings: Sequence[Reading], resolver: Resolver, species: dict[str, str]) -> dict[str, Properties]:
    """The nodes by key. Where sources disagree the last wins, and side information gives way to all others."""
    nodes: dict[str, Properties] = {key: {"key": key} for key in species}
    spellings: dict[str, dict[str, int]] = {}
    givers: dict[tuple[str, str], str] = {}
    catalogued: dict[str, set[str]] = defaultdict(set)
    for reading in sorted(readings, key=lambda reading: reading.records.adds != "none"):
        source = reading.records
        if source.adds != "none":
            for key, counts in reading.spellings.items():
                spellings[key] = _sum(spellings[key], counts) if key in spellings else counts
        for key, said in reading.describes.items():
            node = nodes[key]
            if key.startswith("ef:"):
                node["aliases"] = [*node.get("aliases", ()), *said["names"]]
                if source.between is None:
                    catalogued[key].update(map(compounds.stem, said["names"]))
            for name in said.keys() & {*SINGLE, "expression"}:
                if name in node and (name == "expression" or node[name] != said[name]) and (key, name) in givers:
                    reading.remarks[f"{name} differs from that in {givers[key, name]}: this one wins"].add(
                        said["names"][0]
                    )
                node[name] = said[name]
                if source.adds != "none":
                    givers[key, name] = source.name
            for name in said.keys() & {"aliases", "atc", "identifiers"}:
                node[name] = sorted({*node.get(name, ()), *said[name]})
            if "expression" in said:
                node["expression_source"] = source.name
            if "drug" in said and source.adds != "none":
                node["drug"] = True
    for key, node in nodes.items():
        _name(node, species[key], spellings[key], catalogued.get(key, set()), resolver)
    # A source that names the gene, where others name its transcripts, makes one more member of that gene.
    for latin, gene in sorted({(node["species"], node["gene"]) for node in nodes.values() if "gene" in node}):
        nodes.get(f"lncrna:{latin}:{lncrnas.stem(gene)}", {}).setdefault("gene", gene)
    return nodes


def _sum(first: dict[str, int], second: dict[str, int]) -> dict[str, int]:
    return {name: first.get(name, 0) + second.get(name, 0) for name in first.keys() | second.keys()}


def _name(node: Properties, species: str, counts: dict[str, int], catalogued: set[str], resolver: Resolver) -> None:
    """Give the node its id, its name, and the spellings by which commands find it."""
    kind, own = kind_of_key(node["key"]), node["key"].rpartition(":")[2]
    aliases, accession = set(node.get("aliases", ())), ""
    if kind == "mirna":
        accession = accession_in(own)
        name = resolver.mirnas.names.get(accession) or min(
            counts, key=lambda name: (bool(accession_in(name)), not _WELL_SPELT.fullmatch(name), -counts[name], name)
        )
        if accession not in resolver.mirnas.names:
            aliases.update(counts if accession else ())
        node["precursor"] = (form_of(accession) if accession else own) == PRECURSOR
    elif kind == "lncrna":
        name = next(iter(counts)) if len(counts) == 1 else max(counts, key=lambda name: _fullness(node, name))
        if "gene" not in node and (gene := lncrnas.gene_in(tidy(name))):
            node["gene"] = gene
    else:
        name = min(
            counts, key=lambda name: (compounds.stem(name) not in catalogued, -counts[name], name.isupper(), name)
        )
        aliases.update(counts)
    name = tidy(name)
    node.update(id=accession or name, name=name, lowercase=name.lower())
    if species:
        node["species"] = species
    if kind != "lncrna" or aliases:
        node["aliases"] = sorted({tidy(alias) for alias in aliases} - {name, accession})
    node["spellings"] = spellings_of(kind, node, resolver.species)


def _fullness(node: Properties, name: str) -> tuple[bool, int, bool, str]:
    """A lncRNA is named by its own id rather than an alias, with the highest version that any source gave."""
    own = lncrnas.stem(name)
    version = name.strip().rpartition(".")[2] if len(own) < len(name.strip()) else ""
    return node["key"].endswith(f":{own}"), int(version) if version.isdecimal() else -1, not name.islower(), name
