"""A user's links: an edge list or a 0/1 matrix."""

import re

import pandas as pd

from mirlink.errors import MirlinkError
from mirlink.loaders import cells, words
from mirlink.loaders.labels import apply_labels
from mirlink.loaders.links import link_records
from mirlink.loaders.matrix import is_matrix, read_matrix, with_one_header
from mirlink.loaders.records import Records
from mirlink.loaders.sheet import Sheet, Table, open_sheet

PAIRS = [("mirna", "lncrna"), ("mirna", "ef"), ("lncrna", "ef")]
NOT_A_NAME = re.compile(
    r"(?i)(up|down)(\W?regulated)?$|(pp|pd|interacts?( with)?|binds?|targets?|sponges?|regulates?|human|mouse|rat)$"
    r"|(homo sapiens|mus musculus|rattus norvegicus)$|MI(MAT)?\d{7}$|pmid\W*\d"
)
PARTNER = re.compile("drug|compound|chemical|ingredient|lncrna")
LIST = r"[;|\n]|, | / | and "


def read_interactions(table: Table, between: tuple[str, str], *, columns: tuple[str, str] | None = None) -> Records:
    """Read links between two kinds. ``columns`` gives the two ends' headers, or their numbers from 1."""
    if between not in PAIRS:
        raise MirlinkError(f"Links cannot be between {between}. Use one of {', '.join(map('-'.join, PAIRS))}.")
    notes: list[str] = []
    sheet = open_sheet(with_one_header(table, between, notes) if isinstance(table, pd.DataFrame) else table)
    sheet.notes += notes
    sheet.require_rows("links")
    data = [column for column in sheet.columns if not sheet.is_row_number(column)]
    read = read_matrix if is_matrix(sheet, data, between, columns) else _read_edges
    records = read(sheet, data, between, columns)
    _note_lists(records, between)
    return records


def _read_edges(sheet: Sheet, data: list[int], between: tuple[str, str], columns: tuple[str, str] | None) -> Records:
    a, b = _chosen_ends(sheet, between, columns) if columns else _find_ends(sheet, data, between)
    if not columns:
        for column, kind in zip((a, b), between, strict=True):
            cells.check_kind(sheet.title, sheet.sample(column), kind)
    sheet.settle(b if between[1] == "ef" else None)
    rest = [column for column in data if column not in (a, b)]
    label = apply_labels(sheet, rest)
    _name_columns(sheet, [column for column in rest if column != label])
    gene = None
    if "lncrna" in between:
        lncrna = (a, b)[between.index("lncrna")]
        gene = sheet.find((*words.GENE_SYMBOL, "gene", "lncrna", *words.GENE_ID), rest)
        if gene is not None and sheet.share(words.LNCRNA_ID, lncrna) <= 0.5 and "transcript" not in sheet.keys[lncrna]:
            sheet.notes.append(
                f"Did not take column {sheet.describe(gene)} as the lncRNA's gene, since it may name a target. "
                f'If it is the gene, head column {sheet.describe(lncrna)} "transcript".'
            )
            gene = None
    index = [column for column in sheet.columns if column not in data]
    return link_records(sheet, "interactions", between, (a, b), gene=gene, skip=[*index, label])


def _chosen_ends(sheet: Sheet, between: tuple[str, str], columns: tuple[str, str]) -> tuple[int, int]:
    found = []
    for wanted in (str(column).strip() for column in columns):
        column = sheet.header.index(wanted) if wanted in sheet.header else sheet.find([words.key(wanted) or "?"])
        if column is None and wanted.isdecimal() and int(wanted) - 1 in sheet.places:
            column = sheet.places.tolist().index(int(wanted) - 1)
        if column is None:
            raise MirlinkError(f'{sheet.title} has no column "{wanted}". Give --columns two of: {_listed(sheet)}.')
        found.append(column)
    if len(set(found)) != 2 or len(found) != 2:
        raise MirlinkError("--columns needs two different columns, such as --columns 1,2.")
    a, b = found
    kinds = words.kind_of(sheet.sample(a)), words.kind_of(sheet.sample(b))
    swapped = kinds[0] != between[0] and kinds[1] != between[1] and (kinds[0] == between[1] or kinds[1] == between[0])
    return (b, a) if swapped else (a, b)


def _find_ends(sheet: Sheet, data: list[int], between: tuple[str, str]) -> tuple[int, int]:
    """By header, then by what the names look like, then by what is left."""
    textual = [column for column in data[:60] if cells.holds_names(sheet, column)]
    ends: dict[str, int] = {}
    for kind in between:
        if (column := _headed(sheet, kind, [at for at in data if at not in ends.values()], textual)) is not None:
            ends[kind] = column
    for kind in between:
        alike = [at for at in textual if at not in ends.values() and words.kind_of(sheet.sample(at)) == kind]
        alike = [at for at in alike if sheet.share(words.MIRBASE_ACCESSION, at) < 0.5] or alike
        alike = [at for at in alike if sheet.share(words.LNCRNA_ID, at) > 0.5] or alike
        if kind not in ends and len(alike) == 1:
            ends[kind] = alike[0]
    left = [at for at in textual if at not in ends.values() and sheet.share(NOT_A_NAME, at) < 0.5]
    left = [at for at in left if not words.role(sheet.header[at]) or PARTNER.search(sheet.keys[at])]
    if not ends and len(left) == 2:
        ends = _by_slight_signs(sheet, left, between)
        left = [at for at in left if at not in ends.values()]
    if len(ends) == 1:
        (kind,) = set(between) - set(ends)
        if not sheet.has_header and len(left) > 1 and set(ends.values()) <= set(textual[:2]):
            left = left[:1]
            sheet.notes.append(f"Took column {sheet.describe(left[0])} as the {words.KIND_NAMES[kind]}; see --columns.")
        if not left:
            raise MirlinkError(
                f"{sheet.title} has no column for the {words.KIND_NAMES[kind]}, only {_listed(sheet)}. "
                f'Add a column "{"compound" if kind == "ef" else words.KIND_NAMES[kind]}" that names it in each row. '
                "If it has one, or is a matrix, check --between and give --columns A,B or --columns rows,columns."
            )
        if len(left) == 1:
            other = next((other for other, keys in words.KINDS.items() if sheet.keys[left[0]] in keys), kind)
            if other != kind or sheet.keys[left[0]] in words.ALIASES:
                raise MirlinkError(
                    f"{sheet.title} has a column {sheet.describe(left[0])} and none for the {words.KIND_NAMES[kind]}. "
                    "Check --between, or name the two columns with --columns A,B."
                )
            ends[kind] = left[0]
            if sheet.has_header:
                sheet.notes.append(f"Took column {sheet.describe(left[0])} as the {words.KIND_NAMES[kind]}.")
    if len(ends) < 2:
        wanted = " and the ".join(words.KIND_NAMES[kind] for kind in between)
        raise MirlinkError(
            f"Cannot tell which columns of {sheet.title} hold the {wanted}. "
            f"If it has such links, give the two in that order with --columns A,B, from: {_listed(sheet)}."
        )
    return ends[between[0]], ends[between[1]]


def _headed(sheet: Sheet, kind: str, among: list[int], textual: list[int]) -> int | None:
    """The column whose header names this kind; one of names before one of serial numbers."""
    keys = words.KINDS[kind]
    for choice in ([at for at in among if at in textual], among):
        if (column := sheet.find(keys, choice)) is not None:
            if len([at for at in choice if sheet.keys[at] == sheet.keys[column]]) > 1:
                raise MirlinkError(
                    f"{sheet.title} has two columns called {sheet.describe(column)}. Give numbers: --columns A,B."
                )
            return column
    if kind == "lncrna":
        return sheet.find((*words.GENE_ID, *words.GENE_SYMBOL), [at for at in among if at in textual])
    return None


def _by_slight_signs(sheet: Sheet, two: list[int], between: tuple[str, str]) -> dict[str, int]:
    """Of two columns, the one that alone has "mir" in its names, or gene symbols."""
    sign = re.compile("(?i).*mir") if between[0] == "mirna" else words.GENE_LIKE
    first, second = (sheet.share(sign, column) for column in two)
    return {between[0]: two[second > first]} if abs(first - second) >= 0.5 else {}


def _listed(sheet: Sheet) -> str:
    def example(column: int) -> str:
        return "".join(f" ({' '.join(cell[:20].split())})" for cell in sheet.sample(column)[:1])

    return ", ".join(sheet.describe(at) + example(at) for at in sheet.columns[:6]) + ", ..." * (len(sheet.header) > 6)


def _note_lists(records: Records, between: tuple[str, str]) -> None:
    for end, kind in zip("ab", between, strict=True):
        names = records.links[end].drop_duplicates()
        if kind != "mirna" and len(lists := names[names.str.contains(LIST)]):
            others = f", and {len(lists) - 1:,} more like it" if len(lists) > 1 else ""
            records.notes.append(
                f'Kept "{" ".join(lists.iloc[0][:60].split())}" as one {words.KIND_NAMES[kind]}{others}. '
                "If it is a list, give each name its own row."
            )


def _name_columns(sheet: Sheet, columns: list[int]) -> None:
    """With no header, PMIDs, years and directions are known by their look."""
    for column in [] if sheet.has_header else columns:
        sample = sheet.sample(column)
        for key, fits in (
            ("pmid", lambda cell: re.fullmatch(r"(\d{7,8};?)+", cells.pmids(cell))),
            ("year", lambda cell: re.fullmatch(r"(19[89]|20[0-4])\d", cells.whole_number(cell))),
            ("direction", lambda cell: re.fullmatch(r"(?i)(up|down)(\W?regulated)?", cell)),
        ):
            if sample and key not in sheet.keys and all(map(fits, sample)):
                sheet.keys[column] = key
                sheet.notes.append(f"Took column {sheet.describe(column)} as the {key}.")
