"""Which compound or other environmental factor a name stands for."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from mirlink.names.text import Entity, Match, plain, squeeze

FILLED_DOWN = "one name with a run of ids, as a spreadsheet's fill-down makes: the first id was used"
CONFLICTING = "one name with different ids: kept as one compound, and none of the ids was used"

# A bracket that holds an oxidation state or a charge is part of the name.
_BRACKET = re.compile(r"(?P<base>.*[^ (]) ?\((?![IVX]+\)|\d*[+-]\))(?P<other>[^()]+)\)")
_GREEK = str.maketrans(
    dict(zip("\u03b1\u03b2\u03b3\u03b4\u03ba", ("alpha", "beta", "gamma", "delta", "kappa"), strict=True))
)
_NUMBERED = re.compile(r"(\D*)(\d+)")


class Statement(NamedTuple):
    """What one row says of a compound."""

    source: str
    name: str
    aliases: Sequence[str]
    identifiers: Sequence[str]
    smiles: str
    side_information: bool = False


def stem(name: str) -> str:
    """The name with no letter case or separators, and a mixture's parts in order."""
    parts = map(squeeze, plain(name).split(" + ")) if "+" in name else [squeeze(name)]
    text = " + ".join(sorted(parts)).replace("hydrochloride", "hcl")
    return text if text.isascii() else text.translate(_GREEK)


def bracketed(name: str) -> list[str]:
    """``Vorinostat (SAHA)`` gives both names; a mixture or a name with no bracket gives none."""
    found = _BRACKET.fullmatch(plain(name)) if name.endswith(")") and " + " not in name else None
    return [found["base"], found["other"]] if found else []


def spellings_of_identifier(identifier: str) -> list[str]:
    """How an identifier is typed: ``drugbank:DB00441`` as DB00441 too, and ``cid:3461`` as CID3461 or 3461."""
    scheme, _, value = identifier.partition(":")
    return [stem(identifier), stem(scheme + value), stem(value)]


def distrusted(statements: Sequence[Statement]) -> dict[int, tuple[set[str], str]]:
    """For the rows where one source gives one name different ids: the ids not to believe, and why."""
    rows: dict[tuple[str, str, str], dict[int, frozenset[str]]] = defaultdict(dict)
    for row, statement in enumerate(statements):
        for scheme in {identifier.partition(":")[0] for identifier in statement.identifiers}:
            ids = frozenset(one for one in statement.identifiers if one.startswith(f"{scheme}:"))
            rows[statement.source, stem(statement.name), scheme][row] = ids
    doubts: dict[int, tuple[set[str], str]] = {}
    for given in rows.values():
        if len(given) == 1 or frozenset.intersection(*given.values()):
            continue
        first = _start_of_run(frozenset.union(*given.values()))
        for row, ids in given.items():
            if first not in ids:
                doubts.setdefault(row, (set(), FILLED_DOWN if first else CONFLICTING))[0].update(ids)
    return doubts


def _start_of_run(identifiers: Iterable[str]) -> str:
    """The lowest of ids that count upwards, though rows in between may be gone; otherwise ""."""
    found = [_NUMBERED.fullmatch(identifier) for identifier in identifiers]
    numbered = sorted((int(match[2]), match[0]) for match in found if match)
    is_run = len(numbered) == len(found) and numbered[-1][0] - numbered[0][0] < 2 * len(numbered)
    return numbered[0][1] if is_run else ""


class Compounds:
    """Joins the names of one compound: on identifiers, then on synonyms, then on a name before a bracket."""

    def __init__(self, statements: Sequence[Statement], other_names: Iterable[str] = ()) -> None:
        self._parent: dict[str, str] = {}
        self._structures: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
        stems = [stem(statement.name) for statement in statements]
        for own, statement in zip(stems, statements, strict=True):
            if statement.smiles:
                self._structures[own][statement.source].add(statement.smiles)
        holders: dict[str, str] = {}
        for own, statement in zip(stems, statements, strict=True):
            for identifier in statement.identifiers:
                self._join(own, holders.setdefault(identifier.lower(), own))

        self._shared: set[str] = set()
        # The user's own synonyms go first, so that a catalogue's ambiguity does not overrule them.
        for side_information in (False, True):
            self._join_synonyms([row for row in statements if row.side_information == side_information])
        self._shared -= {own for own, row in zip(stems, statements, strict=True) if row.smiles or row.identifiers}

        chemicals = {
            self._root(own) for own, row in zip(stems, statements, strict=True) if row.smiles or row.identifiers
        }
        for name in sorted({*other_names, *(statement.name for statement in statements)}):
            if parts := bracketed(name):
                whole, base = self._root(stem(name)), self._root(stem(parts[0]))
                if (whole in chemicals or base in chemicals) and not self._differ(whole, base):
                    self._join(whole, base)
                    chemicals.add(self._root(base))

    def resolve(self, name: str) -> Match:
        own = stem(name)
        root = self._root(own)
        rule = "a synonym of several compounds: kept as an entity of its own" if own in self._shared else ""
        return Match((Entity(f"ef:{root}", ""),), rule if root == own else "")

    def _join_synonyms(self, statements: Sequence[Statement]) -> None:
        meant: dict[str, set[str]] = defaultdict(set)
        for statement in statements:
            typed = [text for one in statement.identifiers for text in spellings_of_identifier(one)]
            for synonym in [*map(stem, statement.aliases), *typed]:
                meant[synonym].add(stem(statement.name))
        # One join can leave another synonym with a single owner.
        while single := sorted(name for name, owners in meant.items() if len(set(map(self._root, owners))) == 1):
            for synonym in single:
                owner = self._root(meant.pop(synonym).pop())
                if not self._differ(self._root(synonym), owner):
                    self._join(synonym, owner)
        self._shared.update(meant)

    def _root(self, name: str) -> str:
        while name in self._parent:
            name = self._parent[name]
        return name

    def _differ(self, one: str, other: str) -> bool:
        """Whether some source gives the two different structures, which no shared synonym outweighs."""
        first, second = self._structures.get(one, {}), self._structures.get(other, {})
        return one != other and any(source in second and not first[source] & second[source] for source in first)

    def _join(self, one: str, other: str) -> None:
        kept, merged = sorted(
            (self._root(one), self._root(other)), key=lambda name: (name not in self._structures, name)
        )
        if kept != merged:
            self._parent[merged] = kept
            for source, structures in self._structures.pop(merged, {}).items():
                self._structures[kept][source] |= structures
