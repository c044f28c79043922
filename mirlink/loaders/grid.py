"""Delimited text, a workbook or a frame as rows of trimmed text, with no notion yet of a header."""

import csv
import hashlib
import io
import re
import zipfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from mirlink.errors import MirlinkError
from mirlink.loaders.files import MAX_BYTES, File, check_size

MAX_CELLS = 100_000_000
BLANKS = " \t\n\r\x0b\x0c\x1a\xa0\u2002\u2003\u2007\u2009\u200b\u202f\u3000\ufeff"
TEXT = pa.large_string()
Indices = NDArray[np.integer[Any]]


@dataclass
class Grid:
    """Rows of any length, laid end to end in ``cells``."""

    cells: pa.Array
    starts: Indices
    widths: Indices
    lines: Indices
    delimiter: str = "\t"
    title: str = ""
    """Of the worksheet."""

    def row(self, row: int) -> list[str]:
        return self.cells.slice(self.starts[row], self.widths[row]).to_pylist()

    def block(self, rows: Indices, columns: Indices) -> pa.Array:
        """These rows' cells in these columns, row by row. A cell that a row lacks is blank."""
        absent = (columns >= self.widths[rows, None]) | (columns < 0)
        places = pa.array((self.starts[rows, None] + columns).ravel(), mask=absent.ravel())
        return self.cells.take(places).fill_null("")

    def texts(self, rows: Indices) -> pa.Array:
        """The start of each of these rows, to show."""
        widths = np.minimum(self.widths[rows], 20)
        offsets = np.concatenate([[0], np.cumsum(widths)])
        places = np.repeat(self.starts[rows] - offsets[:-1], widths) + np.arange(offsets[-1])
        cells = pa.LargeListArray.from_arrays(offsets, self.cells.take(places))
        return pc.utf8_slice_codeunits(pc.binary_join(cells, pa.scalar(self.delimiter, TEXT)), 0, 300)

    def replace(self, rows: dict[int, list[str]]) -> None:
        end = len(self.cells)
        for row, cells in rows.items():
            self.starts[row], self.widths[row] = end, len(cells)
            end += len(cells)
        self.cells = pa.concat_arrays([self.cells, pa.array([c for cells in rows.values() for c in cells], TEXT)])


def check_cells(name: str, cells: int) -> None:
    if cells > MAX_CELLS:
        raise MirlinkError(
            f"{name} has more than {MAX_CELLS:,} cells, the limit for one table. Split it, or give a matrix as a list."
        )


def file_grids(file: File) -> list[Grid]:
    """One grid for text; one for each visible worksheet of a workbook."""
    return list(_worksheets(file)) if file.is_workbook else [_split(file.name, file.text)]


def frame_grid(frame: pd.DataFrame) -> tuple[Grid, str]:
    """The frame under its header, with rows numbered from 1, and a hash of its content."""
    check_cells("The frame", frame.size)
    header = [" ".join(map(str, name)) if isinstance(name, tuple) else str(name) for name in frame.columns]
    if len(set(frame.dtypes)) == 1 and frame.dtypes.iloc[0].kind in "biuf":
        pieces = [_as_text(pd.Series(frame.to_numpy().ravel("F")))]
    else:
        pieces = [_as_text(column) for _, column in frame.items()]
    for level in reversed(range(frame.index.nlevels)):
        index = frame.index.get_level_values(level)
        if index.name is not None or not pd.api.types.is_integer_dtype(index):
            header.insert(0, "" if index.name is None else str(index.name))
            pieces.insert(0, _as_text(index.to_series()))
    height, width = len(frame), len(header)
    by_row = np.arange(height * width).reshape(width, height).T.ravel()
    cells = pa.concat_arrays([pa.array(header, TEXT), pa.concat_arrays([pa.array([], TEXT), *pieces]).take(by_row)])
    digest = hashlib.sha256(f"{width} {height}".encode())
    for buffer in cells.buffers()[1:]:
        digest.update(buffer or b"")
    return _grid(cells, np.full(height + 1, width), np.arange(height + 1)), digest.hexdigest()


def _as_text(column: pd.Series) -> pa.Array:
    if column.dtype == object or column.dtype.kind not in "biufO" or isinstance(column.dtype, pd.CategoricalDtype):
        return pa.array([_spell(value) for value in column], TEXT)
    return pa.chunked_array(pa.array(column, from_pandas=True)).combine_chunks().cast(TEXT).fill_null("")


def _spell(value: Any) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, list | tuple | np.ndarray):
        return ";".join(map(_spell, value))
    if pd.isna(value) is True:
        return ""
    return str(int(value)) if isinstance(value, float) and value.is_integer() else str(value)


def _grid(cells: pa.Array, widths: Indices, lines: Indices, delimiter: str = "\t", title: str = "") -> Grid:
    widths = widths.astype(np.int64)
    return Grid(pc.utf8_trim(cells, BLANKS), np.cumsum(widths) - widths, widths, lines, delimiter, title)


def _split(name: str, text: str) -> Grid:
    delimiter = _delimiter(text)
    check_cells(name, text.count(delimiter[0]) + text.count("\n"))
    if delimiter[0] == " ":
        text = re.sub(r"(?m)^ +| +$", "", text)
    if delimiter == "  ":
        text, delimiter = re.sub("  +", "\t", text), "\t"
    if '"' in text or delimiter == " ":
        cells, widths, numbers = [], [], []
        for number, row in _quoted_rows(name, text.split("\n"), delimiter):
            cells += row
            widths.append(len(row))
            numbers.append(number)
        return _grid(pa.array(cells, TEXT), np.array(widths), np.array(numbers), delimiter)
    rows = pc.split_pattern(pc.split_pattern(pa.array([text], TEXT), "\n").flatten(), delimiter)
    return _grid(rows.flatten(), np.diff(rows.offsets.to_numpy()), np.arange(1, len(rows) + 1), delimiter)


def _delimiter(text: str) -> str:
    """The one that is in most of the first lines, and most evenly. Two spaces stand for columns aligned by eye."""
    sample = re.sub(r'(?<![^\s,;|])"[^"]*(?:""[^"]*)*"', "x", text[: 2**20])
    lines = [line.strip(" ") for line in sample.split("\n", 300)[:300] if line.strip() and line[0] != "#"]
    lines = [re.sub(r"(?<=;)-?[\d.]+,\d+(?=;|$)", "0", line) if ";" in line else line for line in lines]

    def score(counts: list[int]) -> int:
        used = Counter(filter(None, counts))
        return used.total() + max(used.values(), default=0)

    scores = {delimiter: score([line.count(delimiter) for line in lines]) for delimiter in "\t;,|"}
    best = max(scores, key=scores.__getitem__)
    if scores["\t"] and 2 * scores["\t"] > scores[best]:
        return "\t"
    if scores[best] <= len(lines):
        for spaces in ("  ", " "):
            if score([len(re.findall(spaces + "+", line)) for line in lines]) > max(1.5 * len(lines), scores[best]):
                return spaces
    return best


def _quoted_rows(name: str, lines: list[str], delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """Rows with their line numbers. A stray quote affects its own line only."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_BYTES))
    done = 0
    while done < len(lines):
        start = done
        rest = (lines[at] + "\n" for at in range(start, len(lines)))
        reader = csv.reader(rest, delimiter=delimiter, skipinitialspace=True, strict=True)
        try:
            for row in reader:
                yield done + 1, row
                done = start + reader.line_num
        except csv.Error as error:
            line = lines[done]
            done += 1
            if line.count('"') % 2 == 0 and (delimiter != "\t" or not re.search(r'(^|\t)"[^"]*" *[^\t "]', line)):
                yield done, next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
            elif delimiter == "\t" or line.startswith("#"):
                yield done, line.split(delimiter)
            else:
                raise MirlinkError(
                    f'Line {done} of {name} opens a quote (") and does not close it. Mend it.'
                ) from error


def _worksheets(file: File) -> Iterator[Grid]:
    import python_calamine as calamine

    try:
        if file.data.startswith(b"PK"):
            with zipfile.ZipFile(io.BytesIO(file.data)) as archive:
                check_size(file.name, sum(member.file_size for member in archive.infolist()))
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(file.data))
        for about in book.sheets_metadata:
            if about.visible != calamine.SheetVisibleEnum.Visible or about.typ != calamine.SheetTypeEnum.WorkSheet:
                continue
            sheet = book.get_sheet_by_name(about.name, load_merged_cells=True)
            check_cells(file.name, (sheet.total_height + 1) * (sheet.total_width + 1))
            rows = sheet.to_python(skip_empty_area=False)
            for (top, left), (bottom, right) in sheet.merged_cell_ranges or []:
                if left == right and rows and left < len(rows[0]):  # one name beside several rows
                    for row in rows[top + 1 : bottom + 1]:
                        row[left] = rows[top][left]
            cells = pa.array([_spell(value) for row in rows for value in row], TEXT)
            yield _grid(cells, np.array([len(row) for row in rows]), np.arange(1, len(rows) + 1), title=about.name)
    except (calamine.CalamineError, zipfile.BadZipFile) as error:
        raise MirlinkError(
            f"{file.name} is not a workbook that can be read ({error}). Unzip it, or save it again as xlsx or CSV."
        ) from error
