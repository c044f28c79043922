"""What a table says of compounds: structures, identifiers, ATC codes, and which are drugs."""

import re
from collections.abc import Iterable

import pandas as pd

from mirlink.loaders import cells, words
from mirlink.loaders.sheet import Sheet

ATC_CODE = re.compile(r"(?i)\b[A-Z]\d\d(?:[A-Z]{1,2}(?:\d\d)?)?\b")
IDENTIFIER = {
    "drugbank": r"DB\d{5}",
    "chembl": r"CHEMBL\d+",
    "cas": r"\d{2,7}-\d\d-\d",
    "kegg": r"[CD]\d{5}",
    "mesh": r"[CD]\d{6,9}",
    "chebi": r"\d+",
    "inchikey": r"[A-Z]{14}-[A-Z]{10}-[A-Z]",
}
MAX_SMILES = 20_000
"""Characters. The largest peptide drugs have under 2,000."""


def identifiers(scheme: str, cell: str) -> list[str]:
    """Such as ``cid:3461``, for each identifier of this scheme in a cell."""
    if scheme == "cid":
        cell = re.sub(r"(?i)cid\W*", "", cell)
        items = [cell] if cells.whole_number(cell) else cells.parts(cell, r"[;|,\s]")
        found = [cells.whole_number(item).lstrip("0") for item in items]
    else:
        found = re.findall(rf"\b{IDENTIFIER[scheme]}\b", cell.upper())
    return [f"{scheme}:{value}" for value in dict.fromkeys(found) if value]


def atc_codes(cell: str) -> list[str]:
    return list(dict.fromkeys(ATC_CODE.findall(cell.upper())))


def is_drug(cell: str) -> bool:
    """From a column of approval or of development phase."""
    return bool(re.match(r"(?i)(fda\W)?approved|4(\.0)?$", cell)) or cell.casefold() in cells.YES


def identifier_columns(sheet: Sheet) -> dict[str, int]:
    found = {scheme: sheet.find(keys) for scheme, keys in words.IDENTIFIERS.items()}
    return {scheme: column for scheme, column in found.items() if column is not None}


def row_identifiers(columns: dict[str, Iterable[str]], rows: int) -> list[list[str]]:
    found: list[list[str]] = [[] for _ in range(rows)]
    for scheme, column in columns.items():
        for row, cell in zip(found, column, strict=True):
            row += identifiers(scheme, cell) if cell else []
    return found


def readable(smiles: str) -> bool:
    from rdkit import Chem, rdBase

    if not 0 < len(smiles) <= MAX_SMILES or not smiles.isascii() or re.search(r"\s(?!\|)", smiles):
        return False
    with rdBase.BlockLogs():
        molecule = Chem.MolFromSmiles(smiles, sanitize=False)
        checks = Chem.SANITIZE_CLEANUP | Chem.SANITIZE_CLEANUP_ORGANOMETALLICS
        checks |= Chem.SANITIZE_PROPERTIES | Chem.SANITIZE_KEKULIZE  # the steps that can fail; the rest are slow
        return molecule is not None and not Chem.SanitizeMol(molecule, checks, catchErrors=True)


def best_smiles(cell: str) -> str:
    """Of a list, the readable one with no isotopes, the fewest counter-ions and the most stereochemistry."""

    def rank(smiles: str) -> tuple[bool, int, int]:
        return bool(re.search(r"\[\d", smiles)), smiles.count("."), -len(re.findall(r"@+|[/\\]", smiles))

    return next(filter(readable, sorted(cells.parts(cell, ";"), key=rank)), "")


def structures(names: pd.Series, given: pd.Series, notes: list[str]) -> pd.Series:
    """Each row's SMILES, or a blank, with a note, where RDKit cannot read it."""
    given = cells.text(given).replace("-", "")
    smiles = cells.each(given, best_smiles)
    note_lost(names[(smiles == "") & (given != "")].tolist(), notes)
    return smiles


def note_lost(names: list[str], notes: list[str]) -> None:
    if names := list(dict.fromkeys(names)):
        more = f" and {len(names) - 5:,} more" if len(names) > 5 else ""
        notes.append(f"Left out structures that could not be read: those of {'; '.join(names[:5])}{more}.")
