"""What every reader returns: one source's rows, with names as the source spelt them."""

from dataclasses import dataclass, field
from typing import Any, Literal

import pandas as pd

LINK_COLUMNS = {
    "line": "int64",  # in the file, from 1
    "a": "str",  # the name of the end whose kind comes first in ``Records.between``
    "accession": "str",  # a's miRBase accession, where the row has that beside the name
    "b": "str",
    "species": "str",  # as the row spells it
    "pmid": "str",  # digits; several are joined with ";"
    "year": "int64",  # 0 where unknown
    "direction": "str",  # "up" or "down": how the miRNA's level changes
}
"""Missing text is "". Any further column is evidence: text, under a snake_case name."""

ENTITY_COLUMNS = {
    "line": "int64",
    "kind": "str",  # mirna, lncrna or ef
    "name": "str",
    "accession": "str",  # miRBase's
    "species": "str",
    "aliases": "object",  # a list, as are the other "object" columns
    "sequence": "str",  # upper case, with U for T
    "gene": "str",
    "family": "str",
    "precursors": "object",  # accessions or names of a mature miRNA's hairpins
    "smiles": "str",  # as given, and readable by RDKit
    "atc": "object",
    "identifiers": "object",  # such as cid:3461, drugbank:DB00441, chembl:CHEMBL888, cas:95058-81-4, kegg:, mesh:
    "drug": "bool",
}
"""One row is one statement about an entity. An entity may have several, and a row may have only an accession."""

REJECT_COLUMNS = {"file": "str", "line": "int64", "reason": "str", "text": "str"}
"""The reason is a short phrase with no value from the row, so that an account can count rows by it."""


def frame(columns: dict[str, str], **values: Any) -> pd.DataFrame:
    """A frame with all these columns: those given (each a column or one value for all rows), and blanks."""
    table = pd.DataFrame(values).reset_index(drop=True)
    blanks: dict[str, Any] = {"str": "", "int64": 0, "bool": False, "object": [[]] * len(table)}
    for name, dtype in columns.items():
        if name not in table:
            table[name] = pd.Series(blanks[dtype], index=table.index, dtype=dtype)
    return table[[*columns, *(name for name in values if name not in columns)]].astype(columns)


@dataclass
class Records:
    """One source. Every row read is in these tables or among the rejects."""

    name: str
    format: str
    """The reader: ``interactions``, ``mirbase``, ``sm2mir`` and so on."""
    files: dict[str, str]
    """The SHA-256 of each file, by its name. The file that holds the links comes first."""
    rows_read: int = 0
    between: tuple[str, str] | None = None
    """The kinds of the links' ends: (mirna, lncrna), (mirna, ef) or (lncrna, ef)."""
    links: pd.DataFrame = field(default_factory=lambda: frame(LINK_COLUMNS))
    entities: pd.DataFrame = field(default_factory=lambda: frame(ENTITY_COLUMNS))
    expression: dict[str, pd.DataFrame] = field(default_factory=dict)
    """By kind: names (the index) by samples."""
    similarities: dict[tuple[str, str], pd.DataFrame] = field(default_factory=dict)
    """By kind and measure: a square frame with names on both axes."""
    rejects: pd.DataFrame = field(default_factory=lambda: frame(REJECT_COLUMNS))
    notes: list[str] = field(default_factory=list)
    """What the reader decided or dropped short of a whole row, such as a structure that it could not read."""
    species: str = "human"
    """For RNAs whose row and name state none."""
    adds: Literal["all", "species", "none"] = "all"
    """Which of the entities described become nodes: all; those of humans and of species in use; or none."""
    identified_only: bool = False
    """Set aside the links whose miRNA miRBase lacks, rather than keep it as the user's own."""
    origin: str = ""
    """A digest of where the user's files lie, which tells a corrected file from another of the same name."""
    credit: str = ""
    """Whom to cite for public data, and its terms."""
