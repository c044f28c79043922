"""Links given as a matrix of 0s and 1s, of 0s, 1s and -1s, or of ups and downs."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mirlink.errors import MirlinkError
from mirlink.loaders import cells, directions, words
from mirlink.loaders.records import ENTITY_COLUMNS, LINK_COLUMNS, Records, frame
from mirlink.loaders.sheet import Sheet


def with_one_header(table: pd.DataFrame, between: tuple[str, str], notes: list[str]) -> pd.DataFrame:
    """Of a pivot table's levels of header, keep the one that holds the names."""
    header = table.columns
    if header.nlevels == 1:
        return table
    body = header[header.get_level_values(-1) != ""]  # reset_index leaves the lower levels blank
    if table.index.nlevels + len(header) - len(body) > 1 + isinstance(table.index, pd.RangeIndex) and not any(
        header.names
    ):
        return table  # an edge list, as groupby makes it

    def rank(level: int) -> tuple[bool, int, int]:
        names = body.unique(level).astype(str).tolist()
        headed = any(words.key(str(header.names[level])) in words.KINDS[kind] for kind in between)
        return headed or words.kind_of(names) in between, len(names), level

    level = max(range(header.nlevels), key=rank)
    _require_one_each("The frame", body.get_level_values(level))
    notes.append(f"Took the names from level {level + 1} of the header's {header.nlevels}.")
    return table.set_axis([name[level] if name[-1] != "" else name[0] for name in header], axis=1)


def _require_one_each(title: str, names: pd.Index) -> None:
    if names.has_duplicates:
        raise MirlinkError(
            f'{title} has levels of header, and several columns for "{names[names.duplicated()][0]}". '
            "Give one column for each name, as pivot_table does with one of values and one of columns."
        )


def _direction(cell: str) -> str:
    """High and low are left out: in a matrix they may be levels, or grades of evidence."""
    return "" if re.search("(?i)high|low", cell) else directions.in_words(cell)


def _holds_names(sheet: Sheet, column: int) -> bool:
    if not cells.holds_names(sheet, column):
        return False
    texts = [cell for cell in sheet.sample(column) if np.isnan(cells.label(cell))]
    return bool(words.role(sheet.header[column])) or 2 * sum(bool(_direction(cell)) for cell in texts) <= len(texts)


def is_matrix(sheet: Sheet, data: list[int], between: tuple[str, str], columns: tuple[str, str] | None) -> bool:
    """Whether the header, rather than a second column, names the links' other ends."""
    if columns:
        return set(columns) == {"rows", "columns"}
    if not sheet.has_header or len(data) < 2:
        return False
    ends = {*words.LABEL, *words.SCORE, *words.DESCRIBING, *words.KINDS[between[0]], *words.KINDS[between[1]]} - {"y"}
    # A lone column of ups and downs is more likely headed by a word for direction than by a compound.
    holds_names = _holds_names if len(data) > 2 else cells.holds_names
    textual = [at for at in data[:20] if holds_names(sheet, at)]
    others = [at for at in data[:20] if at not in (textual or data[:1])]
    if words.kind_of([sheet.header[at] for at in others]):
        return True
    describing = sum(bool(words.role(sheet.header[at])) for at in others)
    return (
        len(textual) < 2 and 2 * describing < max(len(others), 1) and not any(sheet.keys[at] in ends for at in others)
    )


def read_matrix(sheet: Sheet, data: list[int], between: tuple[str, str], columns: tuple[str, str] | None) -> Records:
    """Each link counts as a row read."""
    textual = [at for at in {*data[:20], *data[-5:]} if _holds_names(sheet, at)]
    if not textual:
        raise MirlinkError(f"{sheet.title} has no column of names. Put a name at the start of each row.")
    side = min(textual, key=lambda at: (words.kind_of(sheet.sample(at)) not in between, at))
    body = [at for at in data if at not in textual and not re.fullmatch(words.TOTAL, sheet.header[at])]
    if left := sorted({*data} - {side, *body}):
        sheet.notes.append(f"Left out columns that hold no links: {', '.join(map(sheet.describe, left))}.")
    if not body or not all(sheet.header[column] for column in body):
        raise MirlinkError(f"{sheet.title} looks like a matrix, but a column has no name. Name each in the first row.")
    sheet.settle(side)
    encoded = sheet.block(body).dictionary_encode()
    spelt = encoded.dictionary.to_pylist()
    meaning = np.array([0 if cell.casefold() in cells.NO_NUMBER else cells.label(cell) for cell in spelt], np.float16)
    said = np.array([_direction(cell) if np.isnan(value) else "" for cell, value in zip(spelt, meaning, strict=True)])
    meaning[said != ""] = 1
    codes = encoded.indices.to_numpy().reshape(len(sheet), len(body))
    if len(odd := np.argwhere(~(meaning < 2)[codes])):
        row, column = odd[0]
        value = spelt[codes[row, column]][:30]
        raise MirlinkError(
            f'{sheet.title} is not a matrix of 0s and 1s: line {sheet.lines[row]} has "{value}". '
            "Mend it or, for a table of levels or scores, use `mirlink load expression` or `similarity`."
        )
    header = pd.Series([sheet.header[column] for column in body], dtype="str")
    if sheet.is_pivot:
        _require_one_each(sheet.title, pd.Index(header))
    a_in_rows = columns[0] == "rows" if columns else _first_kind_in_rows(sheet, side, header[:200].tolist(), between)
    signed = _down(sheet, spelt, meaning)
    said = np.where(signed, "down", np.where((said == "") & signed.any(), "up", said))
    linked, lines = ((meaning == 1) | signed)[codes], sheet.lines
    sheet.set_aside(~linked.any(axis=1), "no link in this row")
    cells.require_names(sheet, side, between[not a_in_rows])
    sheet.require_rows("a 1 for each link")
    kept = np.isin(lines, sheet.lines)
    rows, across = np.nonzero(linked[kept])
    ends = [sheet.column(side).array.take(rows), header.array.take(across)][:: 1 if a_in_rows else -1]
    sheet.rows_read += len(rows) - len(sheet)
    links = frame(LINK_COLUMNS, line=sheet.lines[rows], a=ends[0], b=ends[1])
    if (said != "").any():
        signs = said[codes[kept][rows, across]]
        links["direction" if between[0] == "mirna" else "reported_direction"] = pd.Series(signs, dtype="str")
    compounds = links.drop_duplicates("b") if between[1] == "ef" else links[:0]
    entities = frame(ENTITY_COLUMNS, line=compounds["line"], name=compounds["b"], kind="ef")
    return sheet.records("interactions", between=between, links=links, entities=entities)


def _down(sheet: Sheet, spelt: list[str], meaning: NDArray[np.float16]) -> NDArray[np.bool_]:
    """Which of these spellings are links that go down. A minus is one where something else stands for no link."""
    plain = [cells.plain(cell) for cell in spelt]
    minus = np.isin(plain, ["-1", "negative", "neg", *["-"] * ("+" in plain)])
    if not minus.any():
        return minus
    sign = spelt[minus.argmax()]
    if ((meaning == 0) & ~minus).any():
        sheet.notes.append(f'Took "{sign}" as a link that goes down. If it means no link, replace it with 0.')
        return minus
    if "-1" in plain:
        raise MirlinkError(
            f"In {sheet.title}, -1 may mean no link or a link that goes down, since no cell is 0. "
            'If it means no link, replace it with 0. If it means down, add a column "none" of 0s.'
        )
    sheet.notes.append(f'Took "{sign}" as no link. If it means down, add a column "none" of 0s.')
    return np.zeros_like(minus)


def _first_kind_in_rows(sheet: Sheet, side: int, header: Sequence[str], between: tuple[str, str]) -> bool:
    down = sheet.sample(side)
    corner = words.key(re.split(r"[\\/]", sheet.header[side])[0])
    in_rows = words.kind_of(down) or next((kind for kind in between if corner in words.KINDS[kind]), "")
    in_columns = words.kind_of(header)
    if not in_rows and not in_columns:
        raise MirlinkError(
            f"Cannot tell whether the {words.KIND_NAMES[between[0]]}s of {sheet.title} are its rows or its columns. "
            "Say --columns rows,columns if they are its rows, or else --columns columns,rows."
        )
    first = in_rows == between[0] or in_columns == between[1]
    for found, kind in zip((down, header), between if first else between[::-1], strict=True):
        cells.check_kind(sheet.title, found, kind)
    return first
