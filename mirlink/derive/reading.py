"""One source with its names resolved."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from mirlink.loaders.records import REJECT_COLUMNS, Records, frame
from mirlink.names.mirna_spelling import members
from mirlink.names.text import Entity, Match

Properties = dict[str, Any]


@dataclass
class Reading:
    """What a source adds to the graph, and the account of how its names were read."""

    records: Records
    reported: pd.DataFrame = field(default_factory=lambda: pd.DataFrame({"start": [], "end": []}, dtype=object))
    """A REPORTED edge a row: the keys ``start`` and ``end``, its ``species``, and its properties."""
    describes: dict[str, Properties] = field(default_factory=dict)
    """The properties of each DESCRIBES edge, by the entity's key."""
    species: dict[str, str] = field(default_factory=dict)
    """The species of each entity that the source names, by key."""
    spellings: dict[str, dict[str, int]] = field(default_factory=lambda: defaultdict(lambda: defaultdict(int)))
    """How the source spells each entity, and in how many link rows."""
    remarks: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    """The names to which each rule was applied."""
    set_aside: list[tuple[int, str, str]] = field(default_factory=list)
    """Line, reason and text of the rows whose names could not be used."""

    def mention(self, name: str, match: Match, rows: int = 0) -> tuple[Entity, ...]:
        """Note that the source names these entities so."""
        names = members(name) if len(match.entities) > 1 else [name]
        for place, entity in enumerate(match.entities):
            self.species[entity.key] = entity.species
            self.spellings[entity.key][names[place] if len(names) == len(match.entities) else name] += rows
        if match.rule and match.entities:
            self.remarks[match.rule].add(name)
        return match.entities

    @property
    def pair_count(self) -> int:
        return len(self.reported[["start", "end"]].drop_duplicates())

    @property
    def rejects(self) -> pd.DataFrame:
        """Every row set aside, by the reader or for its names."""
        if not self.set_aside:
            return self.records.rejects
        lines, reasons, texts = zip(*self.set_aside, strict=True)
        file = next(iter(self.records.files), self.records.name)
        own = frame(REJECT_COLUMNS, file=file, line=lines, reason=reasons, text=texts)
        return pd.concat([self.records.rejects, own]).sort_values(["file", "line"], kind="stable", ignore_index=True)

    @property
    def notes(self) -> list[str]:
        """The reader's notes, and each rule that was applied, with examples."""
        remarks = [
            f"{len(names):,} × {rule} ({', '.join(sorted(names)[:3])}{', ...' * (len(names) > 3)})"
            for rule, names in sorted(self.remarks.items())
        ]
        return [*self.records.notes, *remarks]
