"""A sheet's rows as links, once a reader has said which columns hold the two ends."""

import re
import unicodedata
from collections.abc import Iterable, Mapping

import pandas as pd

from mirlink.loaders import cells, chemistry, directions, words
from mirlink.loaders.records import ENTITY_COLUMNS, LINK_COLUMNS, Records, frame
from mirlink.loaders.sheet import Sheet

MIXTURE = r"\s\+\s|\w\+\w"


def link_records(
    sheet: Sheet,
    format: str,
    between: tuple[str, str],
    ends: tuple[int, int],
    *,
    gene: int | None = None,
    skip: Iterable[int | None] = (),
    rename: Mapping[str, str] = {},
) -> Records:
    """Known columns get their meaning. The others, but for ``skip``, are evidence; ``rename`` goes by header key."""
    a, b = ends
    free = [column for column in sheet.columns if column not in {a, b, gene, *skip}]

    def claim(column: int | None) -> int | None:
        if column in free:
            free.remove(column)
            return column
        return None

    sheet.settle(b if between[1] == "ef" else None)
    accession = claim(_accession_column(sheet, free)) if between[0] == "mirna" else None
    if accession is None:
        cells.require_names(sheet, a, between[0])
    else:
        unnamed = (cells.text(cells.names(sheet.column(a))) == "") & (_accessions(sheet, accession) == "")
        sheet.set_aside(unnamed, "no miRNA is named")
    cells.require_names(sheet, b, between[1])
    sheet.require_rows(f"a {words.KIND_NAMES[between[0]]} and a {words.KIND_NAMES[between[1]]} in each row")

    values = {"line": sheet.lines, "a": sheet.column(a), "b": sheet.column(b)}
    if accession is not None:
        values["accession"] = _accessions(sheet, accession)
        values["a"] = cells.text(cells.names(sheet.column(a))).where(lambda name: name != "", values["accession"])
    values["species"] = cells.text(sheet.column(claim(sheet.find(words.SPECIES, free))))
    for name, keys, read, blank in (
        ("pmid", words.PMID, lambda given: cells.each(given, cells.pmids), ""),
        ("year", words.YEAR, lambda given: cells.each(given, cells.year, "int64"), 0),
        ("direction", words.DIRECTION if between[0] == "mirna" else (), directions.read, ""),
    ):
        if (column := sheet.find(keys, free)) is not None:
            given = cells.text(sheet.column(column))
            values[name] = read(given)
            unread = (given != "") & (values[name] == blank)
            if unread.any():
                sheet.notes.append(
                    f"Column {sheet.describe(column)} has {unread.sum():,} cells with no exact {name}, first on line "
                    f"{sheet.lines[unread][0]}. They are kept as evidence only."
                )
            elif name != "direction" or not given.str.contains(r"\s.*\s|\(").any():  # "up in liver" says more than up
                claim(column)

    entities = frame(ENTITY_COLUMNS)
    if between[1] == "ef":
        facts = {**chemistry.identifier_columns(sheet), "smiles": sheet.find(words.SMILES[:-1])}
        facts |= {"atc": sheet.find(words.ATC), "drug": sheet.find(words.DRUG)}
        entities = _compounds(sheet, b, {fact: at for fact, at in facts.items() if at == b or claim(at) is not None})
    if gene is not None:
        genes = sheet.column(ends[between.index("lncrna")]), cells.text(sheet.column(gene))
        found = frame(ENTITY_COLUMNS, line=sheet.lines, name=genes[0], gene=genes[1], kind="lncrna")
        entities = pd.concat(
            [entities, found[found["gene"] != ""].drop_duplicates(["name", "gene"])], ignore_index=True
        )

    taken = {*LINK_COLUMNS, "source"}
    for column in free:
        evidence = cells.text(sheet.column(column))
        if (evidence != "").any():
            header = rename.get(sheet.keys[column], sheet.header[column])
            values[_evidence_name(header, int(sheet.places[column]) + 1, taken)] = evidence
    links = frame(LINK_COLUMNS, **{name: values[name] for name in LINK_COLUMNS if name in values})
    evidence = pd.DataFrame({name: column for name, column in values.items() if name not in LINK_COLUMNS}, links.index)
    return sheet.records(format, between=between, links=pd.concat([links, evidence], axis=1), entities=entities)


def _accession_column(sheet: Sheet, free: list[int]) -> int | None:
    found = [column for column in free if sheet.share(words.MIRBASE_ACCESSION, column) >= 0.5]
    named = sheet.find(words.ACCESSION, free)
    if named is not None and (sheet.keys[named].startswith("mirbase") or named in found):
        return named
    return next((column for column in found if not re.search("pre|hairpin|stem", sheet.keys[column])), None)


def _accessions(sheet: Sheet, column: int) -> pd.Series:
    return cells.each(sheet.column(column), lambda cell: cell.upper() if words.MIRBASE_ACCESSION.match(cell) else "")


def _evidence_name(header: str, number: int, taken: set[str]) -> str:
    """In snake_case, and unlike any other."""
    plain = unicodedata.normalize("NFKD", header).encode("ascii", "ignore").decode()
    plain = re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", "_", plain)
    name = re.sub(r"[^a-z0-9]+", "_", plain.lower()).strip("_")[:60] or f"column_{number}"
    if name[0].isdigit():
        name = f"column_{name}"
    if name in LINK_COLUMNS or name == "source":
        name = f"reported_{name}"
    while name in taken:
        name += f"_{number}"
    taken.add(name)
    return name


def _compounds(sheet: Sheet, names: int, facts: Mapping[str, int | None]) -> pd.DataFrame:
    """One row for each distinct statement, in the order of the file."""
    rows = pd.DataFrame({"name": sheet.column(names), **{fact: sheet.column(at) for fact, at in facts.items()}})
    rows = rows.assign(line=sheet.lines).drop_duplicates(["name", *facts], ignore_index=True)
    rows.loc[rows["name"].str.contains(MIXTURE), [fact for fact in facts if fact != "drug"]] = ""
    blank = pd.Series("", index=rows.index, dtype="str")
    schemes = {scheme: rows[scheme].tolist() for scheme in words.IDENTIFIERS if scheme in rows}
    found = frame(
        ENTITY_COLUMNS,
        line=rows["line"],
        kind="ef",
        name=rows["name"],
        identifiers=chemistry.row_identifiers(schemes, len(rows)),
        smiles=chemistry.structures(rows["name"], rows.get("smiles", blank), sheet.notes),
        atc=cells.each(rows.get("atc", blank), chemistry.atc_codes, object),
        drug=cells.each(rows.get("drug", blank), lambda cell: chemistry.is_drug(cell) or cell == "1", bool),
    )
    return distinct_compounds(found)


def distinct_compounds(entities: pd.DataFrame) -> pd.DataFrame:
    said = entities[["name", "smiles", "drug"]].assign(ids=(entities["identifiers"] + entities["atc"]).map(tuple))
    return entities[~said.duplicated()].reset_index(drop=True)
