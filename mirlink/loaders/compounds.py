"""Compounds with their structures, ATC codes, synonyms and identifiers, from a table or SDF."""

import re

import pandas as pd

from mirlink.errors import MirlinkError
from mirlink.loaders import cells, chemistry, words
from mirlink.loaders.features import name_column
from mirlink.loaders.files import File, read_file
from mirlink.loaders.records import ENTITY_COLUMNS, REJECT_COLUMNS, Records, frame
from mirlink.loaders.sheet import Sheet, Table, open_sheet

REGISTER = r"(?:INN|USAN|BAN|FDA|USP|JAN|JP\d*|MI|DCF|NF|TN|DCIT|prop\.INN)"
REGISTERS = re.compile(rf"\s*\({REGISTER}(?:[,/] ?{REGISTER})*\)$")
SMILES_LIKE = re.compile(r"(\[[^\]]+\]|Cl|Br|[BCNOSPFIcnosp\d()=#/\\.%@+-])+$")
NAMES = (*words.EF, *words.NAME)


def synonyms(cell: str) -> list[str]:
    """The names in a list, without the registers that ChEMBL and KEGG put after each."""
    return list(dict.fromkeys(REGISTERS.sub("", name) for name in cells.parts(cell)))


def read_compounds(table: Table) -> Records:
    """Read a table of compounds, such as ChEMBL's or DrugCentral's, or SDF."""
    source = table if isinstance(table, pd.DataFrame) else read_file(table)
    if isinstance(source, File) and not source.is_workbook and re.search(r"(?m)^M  END", source.text[:200_000]):
        return _read_sdf(source)
    return compound_table(open_sheet(source))


def compound_table(sheet: Sheet, *, trusted: bool = False) -> Records:
    """``trusted`` is for a file whose every SMILES is known to be readable."""
    sheet.require_rows("names with SMILES or ATC codes")
    smiles = _column_like(sheet, words.SMILES, SMILES_LIKE)
    atc = _column_like(sheet, words.ATC, re.compile(r"[A-Z]\d\d[A-Z]"))
    schemes = chemistry.identifier_columns(sheet)
    aliases = [at for at in sheet.columns if sheet.keys[at] in words.ALIASES]
    if smiles is None and atc is None and not schemes and not aliases:
        raise MirlinkError(
            f'{sheet.title} says nothing of compounds. Give names with a column "smiles", "atc" or both.'
        )
    names = sheet.find(NAMES, [at for at in sheet.columns if sheet.share(words.NUMBER, at) < 0.5])
    listed = names is None and bool(aliases) and bool(schemes)  # ChEMBL: the first synonym is the name
    if names is None:
        free = [at for at in sheet.columns if at not in (smiles, atc, *aliases)]
        names = aliases[0] if listed else name_column(sheet, "ef", free)
    sheet.settle(names)
    cells.check_kind(sheet.title, sheet.sample(names), "ef")
    cells.require_names(sheet, names, "ef")
    sheet.require_rows("names with SMILES or ATC codes")
    joined = sheet.column(None)
    for column in aliases:
        joined += ";" + sheet.column(column)
    others = [synonyms(cell) for cell in joined.tolist()]
    name = pd.Series([row.pop(0) if row else "NA" for row in others], dtype="str") if listed else sheet.column(names)
    drug = sheet.find(words.DRUG)
    is_phase = drug is not None and "phase" in sheet.keys[drug]
    entities = frame(
        ENTITY_COLUMNS,
        line=sheet.lines,
        kind="ef",
        name=name,
        aliases=others,
        smiles=sheet.column(smiles) if trusted else chemistry.structures(name, sheet.column(smiles), sheet.notes),
        atc=cells.each(sheet.column(atc), chemistry.atc_codes, object),
        identifiers=chemistry.row_identifiers({s: sheet.column(at).tolist() for s, at in schemes.items()}, len(sheet)),
        drug=cells.each(
            sheet.column(drug), lambda cell: chemistry.is_drug(cell) or (cell == "1" and not is_phase), bool
        ),
    )
    return sheet.records("compounds", entities=entities)


def _column_like(sheet: Sheet, keys: tuple[str, ...], pattern: re.Pattern[str]) -> int | None:
    if (column := sheet.find(keys)) is not None:
        return column
    unnamed = [at for at in sheet.columns[:60] if sheet.keys[at] not in words.KNOWN]
    return next((at for at in unnamed if sheet.share(pattern, at) >= 0.5 > sheet.share(words.NUMBER, at)), None)


def _read_sdf(file: File) -> Records:
    from rdkit import Chem, rdBase

    rows, rejects, lost, line = [], [], [], 1
    for record in re.split(r"(?m)^\$\$\$\$.*\n?", file.text):
        start, line = line, line + record.count("\n") + 1
        if not record.strip():
            continue
        fields = {words.key(tag): text.strip() for tag, text in re.findall(r"(?m)^>.*?<(.+?)>.*\n((?:.+\n?)*)", record)}
        title = record.partition("\n")[0].strip()
        named = (fields[key] for key in (*NAMES, "pubchemiupacname") if fields.get(key))
        if not (name := next(named, title)):
            rejects.append({"file": file.name, "line": start, "reason": "no compound or factor is named", "text": ""})
            continue
        with rdBase.BlockLogs():
            molecule = Chem.MolFromMolBlock(record)
            smiles = Chem.MolToSmiles(molecule) if molecule is not None else ""
        lost += [] if smiles else [name]

        def said(keys: tuple[str, ...], fields: dict[str, str] = fields) -> str:
            return ";".join(fields[key] for key in keys if key in fields)

        schemes = words.IDENTIFIERS.items()
        rows.append(
            {
                "line": start,
                "name": name,
                "smiles": smiles,
                "aliases": [other for other in synonyms(said(words.ALIASES)) if other != name],
                "atc": chemistry.atc_codes(said(words.ATC)),
                "identifiers": [one for scheme, keys in schemes for one in chemistry.identifiers(scheme, said(keys))],
            }
        )
    if not rows:
        raise MirlinkError(f"No structure in {file.name} has a name. Put it in a record's first line or a NAME field.")
    records = Records(file.name, "compounds", {file.name: file.sha256}, len(rows) + len(rejects))
    records.entities = frame(ENTITY_COLUMNS, **pd.DataFrame(rows), kind="ef")
    records.rejects = frame(REJECT_COLUMNS, **pd.DataFrame(rejects))
    chemistry.note_lost(lost, records.notes)
    return records
