"""Links given as a matrix of 0s and 1s."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from mirlink.errors import MirlinkError
from mirlink.loaders import cells, words
from mirlink.loaders.records import ENTITY_COLUMNS, LINK_COLUMNS, Records, frame
from mirlink.loaders.sheet import Sheet


def is_matrix(sheet: Sheet, data: list[int], between: tuple[str, str], columns: tuple[str, str] | None) -> bool:
    """Whether the header, rather than a second column, names the links' other ends."""
    if columns:
        return set(columns) == {"rows", "columns"}
    if not sheet.has_header or len(data) < 2:
        return False
    ends = {*words.LABEL, *words.SCORE, *words.DESCRIBING, *words.KINDS[between[0]], *words.KINDS[between[1]]} - {"y"}
    textual = [at for at in data[:20] if cells.holds_names(sheet, at)]
    others = [at for at in data[:20] if at not in (textual or data[:1])]
    if words.kind_of([sheet.header[at] for at in others]):
        return True
    return len(textual) < 2 and not any(sheet.keys[at] in ends for at in others)


def read_matrix(sheet: Sheet, data: list[int], between: tuple[str, str], columns: tuple[str, str] | None) -> Records:
    """Each 1 counts as a row read."""
    textual = [at for at in {*data[:20], *data[-5:]} if cells.holds_names(sheet, at)]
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
    codes = encoded.indices.to_numpy().reshape(len(sheet), len(body))
    if len(odd := np.argwhere(~(meaning < 2)[codes])):
        row, column = odd[0]
        value = spelt[codes[row, column]][:30]
        raise MirlinkError(
            f'{sheet.title} is not a matrix of 0s and 1s: line {sheet.lines[row]} has "{value}". '
            "Mend it or, for a table of levels or scores, use `mirlink load expression` or `similarity`."
        )
    header = pd.Series([sheet.header[column] for column in body], dtype="str")
    a_in_rows = columns[0] == "rows" if columns else _first_kind_in_rows(sheet, side, header[:200].tolist(), between)
    linked, lines = (meaning == 1)[codes], sheet.lines
    sheet.set_aside(~linked.any(axis=1), "no link in this row")
    cells.require_names(sheet, side, between[not a_in_rows])
    sheet.require_rows("a 1 for each link")
    rows, across = np.nonzero(linked[np.isin(lines, sheet.lines)])
    ends = [sheet.column(side).array.take(rows), header.array.take(across)][:: 1 if a_in_rows else -1]
    sheet.rows_read += len(rows) - len(sheet)
    links = frame(LINK_COLUMNS, line=sheet.lines[rows], a=ends[0], b=ends[1])
    compounds = links.drop_duplicates("b") if between[1] == "ef" else links[:0]
    entities = frame(ENTITY_COLUMNS, line=compounds["line"], name=compounds["b"], kind="ef")
    return sheet.records("interactions", between=between, links=links, entities=entities)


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
