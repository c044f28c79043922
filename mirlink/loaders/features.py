"""Tables about entities of one kind: expression, similarity and aliases."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from mirlink.errors import MirlinkError
from mirlink.loaders import cells, words
from mirlink.loaders.files import File
from mirlink.loaders.grid import check_cells
from mirlink.loaders.records import ENTITY_COLUMNS, Records, frame
from mirlink.loaders.sheet import Sheet, Table, open_sheet

ANNOTATION = {"chr", "chrom", "chromosome", "start", "end", "strand", "length", "entrezid", *words.GENE_ID, *words.PMID}


def check_rna(kind: str, what: str) -> None:
    if kind not in ("mirna", "lncrna"):
        raise MirlinkError(f"{what} can be loaded for the kinds mirna and lncrna, not {kind}.")


def name_column(sheet: Sheet, kind: str, among: Sequence[int]) -> int:
    """The column that names each row's entity."""
    if kind not in words.KINDS:
        raise MirlinkError(f"There is no kind {kind}. Use mirna, lncrna or ef.")
    textual = [at for at in among[:60] if sheet.sample(at) and sheet.share(words.NUMBER, at) < 0.5]
    column = sheet.find(words.KINDS[kind], textual)
    if column is None:
        alike = [
            at for at in textual if words.kind_of(sheet.sample(at)) == kind and sheet.keys[at] not in words.ALIASES
        ]
        named = sheet.find((*words.NAME, *words.ID) if kind == "ef" else (*words.ID, *words.NAME), textual)
        alike.sort(key=lambda at: sheet.share(words.LNCRNA_ID, at) <= 0.5)
        likely = [at for at in alike if sheet.keys[at] not in words.GENE_SYMBOL and sheet.keys[at] != "gene"]
        column = next((at for at in (*likely, named, *alike, *textual) if at is not None), None)
    if column is None:
        raise MirlinkError(f"{sheet.title} has no column of names. Put each {words.KIND_NAMES[kind]}'s name first.")
    cells.check_kind(sheet.title, sheet.sample(column), kind)
    return column


def read_expression(table: Table | File, kind: str) -> Records:
    """Read levels: RNAs by samples, or samples by RNAs where the header plainly holds the RNAs."""
    check_rna(kind, "Expression")
    sheet = open_sheet(table)
    sheet.settle()
    sheet.require_rows("a name and a level for each sample")
    across = words.kind_of(sheet.header[1:200]) == kind and not words.kind_of(sheet.sample(0))
    names = 0 if across else name_column(sheet, kind, sheet.columns)
    samples = _numeric_columns(sheet, names)
    if not samples or any(sheet.keys[at] in words.LABEL[:2] for at in samples):
        raise MirlinkError(
            f"{sheet.title} has no columns of levels. It should hold names, then a column for each sample."
        )
    if across:
        sheet.set_aside(sheet.column(names) == "", "no sample is named")
    else:
        cells.require_names(sheet, names, kind)
    values = cells.numbers(sheet, samples)
    empty = np.isnan(values).all(axis=1)
    sheet.set_aside(empty, "no values")
    sheet.require_rows("a name and a level for each sample")
    header = [sheet.header[at] or f"sample {number}" for number, at in enumerate(samples, 1)]
    levels = pd.DataFrame(values[~empty], index=pd.Index(sheet.column(names)), columns=header)
    if across:
        levels = levels.T
    if repeats := levels.index.duplicated().sum():
        sheet.notes.append(f"{repeats:,} rows repeat a name. Took the mean of each name's rows.")
        levels = levels.groupby(level=0, sort=False).mean()
    copy = pd.Series(levels.columns).groupby(list(levels.columns)).cumcount()
    levels.columns = pd.Index(
        [f"{name} ({n + 1})" if n else name for name, n in zip(levels.columns, copy, strict=True)]
    )
    return sheet.records("expression", expression={kind: levels})


def _numeric_columns(sheet: Sheet, names: int) -> list[int]:
    others = [at for at in sheet.columns if at != names and not (at < names and sheet.is_row_number(at))]
    rows = sheet.rows[:: len(sheet) // 20 + 1]
    sample = pd.Series(sheet.grid.block(rows, sheet.places[others]), dtype="str").str.normalize("NFKC")
    filled, numeric = (
        mask.to_numpy().reshape(len(rows), len(others)).sum(axis=0)
        for mask in (
            ~sample.str.lower().isin(cells.NO_NUMBER),
            sample.str.match("[-+\u2212]?[.,]?\\d[^A-DF-Za-df-z]*$"),
        )
    )
    kept: list[int] = []
    left: list[int] = []
    for at, is_numeric in zip(others, 2 * numeric >= filled, strict=True):
        is_level = is_numeric and sheet.keys[at] not in ANNOTATION and not re.fullmatch(words.TOTAL, sheet.header[at])
        (kept if is_level else left).append(at)
    if left:
        sheet.notes.append(f"Left out columns that hold no measurements: {', '.join(map(sheet.describe, left[:10]))}.")
    return kept


def read_similarity(table: Table, kind: str, measure: str) -> Records:
    """Read a square matrix or a triangle of one, or a list of two names and a score. A pair left out counts 0."""
    sheet = open_sheet(table)
    sheet.settle()
    sheet.require_rows("a square matrix, or two names and a score in each row")
    side = name_column(sheet, kind, sheet.columns)
    textual = [at for at in sheet.columns[:4] if sheet.sample(at) and sheet.share(words.NUMBER, at) < 0.5]
    is_list = len(textual) > 1 and set(map(_loose, sheet.sample(side))).isdisjoint(map(_loose, sheet.header))
    scores = _score_list(sheet, kind, *textual[:2]) if is_list else _score_matrix(sheet, kind, side)
    values = scores.to_numpy(dtype=float)
    values = np.where(np.isnan(values), values.T, values)
    if not np.allclose(values, values.T, atol=1e-6, equal_nan=True):
        sheet.notes.append("Some pairs have two scores, one for each order. Took their mean.")
    diagonal = np.diagonal(values)
    if (diagonal == 0).all() and (values > 0).any():
        sheet.notes.append(
            "The diagonal is 0. If these are distances, turn them into similarities and load them again."
        )
    np.fill_diagonal(values, np.where(np.isnan(diagonal), np.nanmax(values, initial=1), diagonal))
    square = pd.DataFrame(np.nan_to_num((values + values.T) / 2), index=scores.index, columns=scores.index)
    return sheet.records("similarity", similarities={(kind, measure): square})


def _score_matrix(sheet: Sheet, kind: str, side: int) -> pd.DataFrame:
    cells.require_names(sheet, side, kind)
    body = _numeric_columns(sheet, side)
    if sheet.has_header:  # R respells a header: hsa.miR.21.5p, X5.fluorouracil
        places = {_loose(sheet.header[at]): at for at in body} | {sheet.header[at]: at for at in body}
        columns = cells.each(sheet.column(side), lambda name: places.get(name, places.get(_loose(name), -1)), int)
        sheet.set_aside(columns < 0, "no column has this row's name")
        found = columns[columns >= 0].tolist()
    else:
        found = body if len(body) == len(sheet) else []
    if not found or sorted(found) != body:
        raise MirlinkError(
            f"{sheet.title} is not a square matrix with the same names, each once, on both sides. "
            "Give that, or two names and a score in each row."
        )
    names, lines = pd.Index(sheet.column(side)), sheet.lines
    values = cells.numbers(sheet, found)
    sheet.require_rows("numbers")
    kept = np.isin(lines, sheet.lines)
    return pd.DataFrame(values[:, kept], index=names[kept], columns=names[kept])


def _loose(name: str) -> str:
    return re.sub(r"^X(?=[\d.])|[\W_]", "", name).casefold()


def _score_list(sheet: Sheet, kind: str, first: int, second: int) -> pd.DataFrame:
    numeric = [at for at in sheet.columns if sheet.share(words.NUMBER, at) >= 0.5 and not sheet.is_row_number(at)]
    if not all(_may_name(sheet, column, kind) for column in (first, second)):
        raise MirlinkError(f"{sheet.title} does not pair names of the kind {kind}. For links, use `load interactions`.")
    score = numeric[0] if len(numeric) == 1 else sheet.find(words.SCORE, numeric)
    if score is None:
        raise MirlinkError(f'Cannot tell which column of {sheet.title} holds the scores. Head it "similarity".')
    for column in (first, second):
        cells.check_kind(sheet.title, sheet.sample(column), kind)
        cells.require_names(sheet, column, kind)
    values = cells.numbers(sheet, [score])[:, 0]
    sheet.set_aside(np.isnan(values), "no score")
    sheet.require_rows("two names and a score in each row")
    codes, names = pd.factorize(pd.concat([sheet.column(first), sheet.column(second)]))
    check_cells(f"As a matrix, {sheet.title}", len(names) ** 2)
    means = pd.Series(values[~np.isnan(values)]).groupby(codes[: len(sheet)] * len(names) + codes[len(sheet) :]).mean()
    square = np.full(len(names) ** 2, np.nan)
    square[means.index] = means
    return pd.DataFrame(square.reshape(len(names), -1), index=names, columns=names)


def _may_name(sheet: Sheet, column: int, kind: str) -> bool:
    foreign = {key for other, keys in words.KINDS.items() if other != kind for key in keys} | words.DESCRIBING
    return sheet.keys[column] not in foreign and sheet.share(words.NUCLEOTIDES, column) <= 0.5


def read_aliases(table: Table, kind: str) -> Records:
    """Read ids with their other names and, for lncRNAs, their genes."""
    sheet = open_sheet(table)
    sheet.settle(0 if kind == "ef" else None)
    sheet.require_rows("an id and its other names")
    names = name_column(sheet, kind, sheet.columns)
    species = sheet.find(words.SPECIES)
    rest = [at for at in sheet.columns if at not in (names, species) and sheet.share(words.NUMBER, at) < 0.5]
    gene = sheet.find(words.GENE, rest) if kind == "lncrna" else None
    if kind == "lncrna" and not sheet.has_header and rest and sheet.share(words.LNCRNA_ID, names) > 0.5:
        gene = rest[0] if sheet.share(re.compile(r"[^;|,]+$"), rest[0]) == 1 else None
    rest = [at for at in rest if at != gene]
    naming = re.compile(r"alias|synonym|name|symbol|accession|ids?$|^$")
    others = [at for at in rest if naming.search(sheet.keys[at])] or (rest if len(rest) == 1 and gene is None else [])
    others = [at for at in others if _may_name(sheet, at, kind)]
    for column in others:
        cells.check_kind(sheet.title, sheet.sample(column), kind)
    if not others and gene is None:
        raise MirlinkError(f'{sheet.title} has no column of other names. Head one "aliases" or, for lncRNAs, "gene".')
    if left := [at for at in rest if at not in others]:
        sheet.notes.append(f"Left out columns that hold no names: {', '.join(map(sheet.describe, left[:10]))}.")
    cells.require_names(sheet, names, kind)
    sheet.require_rows("an id and its other names")
    joined = sheet.column(None)
    for column in others:
        joined += ";" + sheet.column(column)
    separators = r"[;|\n]" if kind == "ef" else r"[;|,\n]"
    entities = frame(
        ENTITY_COLUMNS,
        line=sheet.lines,
        kind=kind,
        name=sheet.column(names),
        species=cells.text(sheet.column(species)),
        gene=cells.text(sheet.column(gene)),
        aliases=cells.each(joined, lambda cell: cells.parts(cell, separators), object),
    )
    return sheet.records("aliases", entities=entities)
