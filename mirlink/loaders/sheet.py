"""The table that every reader works on: a header, rows of text, and an account of the rows set aside."""

import re
from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from mirlink import FilePath
from mirlink.errors import MirlinkError
from mirlink.loaders import words
from mirlink.loaders.files import File, read_file
from mirlink.loaders.grid import Grid, Indices, check_cells, file_grids, frame_grid
from mirlink.loaders.headers import Start, find_start, is_comment
from mirlink.loaders.records import REJECT_COLUMNS, Records, frame

Table: TypeAlias = FilePath | pd.DataFrame

FOOTNOTE = (
    r"(?i)(\*+\s*\w|\(?\d+ (rows|records)|(generated|exported|downloaded|printed|end of|page \d)\b|[a-z ]+:( |$)).*"
)
LOCANTS = re.compile(r"(^|[-(\[ ])(\d{1,2}[a-zA-Z]?|\d{1,2}(alpha|beta)|[NOSomp]|[a-h])['\u2032]*$")


class Sheet:
    """Columns are numbered from 0, without the empty ones."""

    def __init__(self, name: str, sha256: str, grid: Grid, rows: Indices, start: Start) -> None:
        self.name, self.sha256, self.grid = name, sha256, grid
        self.title = name or "The frame"
        self.notes: list[str] = []
        self.rejects: list[pd.DataFrame] = []
        self.has_header, self.is_pivot = start.is_header, start.is_pivot
        self.rows = rows[start.row + start.is_header + start.is_pivot :]
        self.rows_read = len(self.rows)
        header = grid.row(rows[start.row]) if start.is_header else []
        if start.is_pivot:
            header[0] = grid.row(rows[start.row + 1])[0]
        if start.row:
            self.notes.append(f"Skipped what stands above line {grid.lines[rows[start.row]]} as titles or comments.")
        self._drop_furniture(header)
        if is_comment(header):
            header = [header[0].lstrip("#/ "), *header[1:]]
        self._lay_out(header)

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def lines(self) -> Indices:
        return self.grid.lines[self.rows]

    @property
    def columns(self) -> range:
        return range(len(self.header))

    def find(self, keys: Iterable[str], among: Iterable[int] | None = None) -> int | None:
        """The column under the first of these headers that the table has."""
        places = {self.keys[column]: column for column in reversed(list(self.columns if among is None else among))}
        return next((places[key] for key in keys if key in places), None)

    def block(self, columns: Sequence[int]) -> pa.Array:
        return self.grid.block(self.rows, self.places[list(columns)])

    def column(self, column: int | None) -> pd.Series:
        """Its cells; all blank for a column that the table lacks."""
        if column is None:
            return pd.Series("", index=range(len(self)), dtype="str")
        return pd.Series(self.block([column]), dtype="str")

    def sample(self, column: int) -> list[str]:
        """Up to 200 of a column's cells that hold something, from all over it."""
        rows = self.rows[:: max(len(self) // 200, 1)]
        cells = self.grid.block(rows, self.places[[column]]).to_pylist()
        return [cell[:200] for cell in cells if cell and cell.casefold() not in words.MISSING]

    def share(self, pattern: re.Pattern[str], column: int) -> float:
        return words.share(pattern, self.sample(column))

    def describe(self, column: int) -> str:
        return f'"{self.header[column]}"' if self.header[column] else str(self.places[column] + 1)

    def is_row_number(self, column: int) -> bool:
        """Whether this is the index that pandas, R or a person put before the data."""
        if column or len(self.header) < 3 or self.keys[0] not in ("", "id", *words.ROW_NUMBER):
            return False
        return all(cell.isdigit() for cell in self.sample(0)) and self.column(0).is_unique

    def set_aside(self, mask: Any, reason: str) -> None:
        """Move these rows to the rejects. Columns taken before this no longer line up."""
        mask = np.asarray(mask, dtype=bool)
        if mask.any():
            rows, self.rows = self.rows[mask], self.rows[~mask]
            text = pd.Series(self.grid.texts(rows), dtype="str")
            self.rejects.append(
                frame(REJECT_COLUMNS, line=self.grid.lines[rows], text=text, file=self.name, reason=reason)
            )

    def settle(self, chemical: int | None = None) -> None:
        """Set aside rows that are too long, unless it is only that a chemical's name was split at its commas."""
        if chemical is not None and self.grid.delimiter == ",":
            self._rejoin(int(self.places[chemical]))
        long = np.flatnonzero(self.grid.widths[self.rows] > self.width)
        mask = np.zeros(len(self), dtype=bool)
        mask[long] = [any(self.grid.row(row)[self.width :]) for row in self.rows[long]]
        self.set_aside(mask, "more cells than the table has columns")

    def require_rows(self, wanted: str) -> None:
        if not len(self):
            why = ""
            if self.rejects:
                largest = max(self.rejects, key=len).iloc[0]
                why = f" (line {largest['line']}: {largest['reason']})"
            raise MirlinkError(f"{self.title} has no row that can be used{why}. It should hold {wanted}.")

    def records(self, format: str, **content: Any) -> Records:
        records = Records(self.name, format, {self.name: self.sha256}, self.rows_read, notes=self.notes, **content)
        if self.rejects:
            records.rejects = pd.concat(self.rejects).sort_values("line", kind="stable", ignore_index=True)
        return records

    def _drop_furniture(self, header: list[str]) -> None:
        """Set aside comments, repeats of the header, totals and footnotes."""
        top = header or (self.grid.row(self.rows[0]) if len(self) else [])
        margin = next((place for place, cell in enumerate(top) if cell), 0)

        def matches(pattern: str, place: int) -> Any:
            cells = self.grid.block(self.rows, np.array([place]))
            return pc.match_substring_regex(cells, f"^(?:{pattern})$").to_numpy(zero_copy_only=False)

        if header:
            cells = pc.utf8_lower(self.grid.block(self.rows, np.array([margin])))
            same = pc.equal(cells, header[margin].lower()).to_numpy(zero_copy_only=False)
            keys = [cell.lower() for cell in header if cell]
            same[same] = [[cell.lower() for cell in self.grid.row(row) if cell] == keys for row in self.rows[same]]
            self.set_aside(same, "a repeat of the header")
        if self.name:
            comment = matches(r"(#|//|```).*", 0) & ~matches(r"#(N/A|[A-Z/0]+[!?])", 0)
            self.set_aside(comment | matches(r"[-=_:+]{3,}", margin), "a comment")
        for place in {0, max(margin - 1, 0), margin}:
            self.set_aside(matches(words.TOTAL, place), "a total or a footnote")
        tail = np.zeros(len(self), dtype=bool)
        for at in range(len(self) - 1, max(len(self) - 20, 0), -1):
            cells = [cell for cell in self.grid.row(self.rows[at]) if cell]
            if not self.name or not re.fullmatch(FOOTNOTE, cells[0]) or any(map(words.MIRNA_NAME.match, cells)):
                break
            tail[at] = True
        self.set_aside(tail, "a total or a footnote")

    def _lay_out(self, header: list[str]) -> None:
        widths = self.grid.widths[self.rows]
        usual = int(np.bincount(widths).argmax()) if len(self) else 0
        if header and usual == len(header) + 1:
            header = self._complete(header)
        if not header and self.grid.delimiter == " " and (widths != usual).any():
            raise MirlinkError(
                f"Line {self.lines[widths != usual][0]} of {self.title} has another number of words than the rest, "
                "so spaces do not show where its columns are. Separate them with commas or tabs."
            )
        self.width = len(header) or (usual if self.grid.delimiter in ", " else int(widths.max(initial=0)))
        check_cells(self.title, self.width * len(self))
        header += [""] * (self.width - len(header))
        places = [
            place
            for place, name in enumerate(header)
            if name or pc.any(pc.not_equal(self.grid.block(self.rows, np.array([place])), "")).as_py()
        ]
        self.places = np.array(places, dtype=np.int64)
        self.header = [header[place] for place in places]
        self.keys = [words.key(name) for name in self.header]

    def _complete(self, header: list[str]) -> list[str]:
        """A header that is one cell short lacks its first, if R wrote it above row names, or else its last."""
        rows = [cells for cells in map(self.grid.row, self.rows[:20]) if len(cells) == len(header) + 1]
        split = all(LOCANTS.search(a) and re.match(r"\w{1,2}'?-[A-Za-z]", b) for *_, a, b in rows)
        if split or not any(cells[-1] for cells in rows):
            return header
        heads_names = any(words.key(header[0]) in keys for keys in (*words.KINDS.values(), words.NAME))
        in_place = heads_names and not any(cells[0].isdigit() or cells[0] == cells[1] for cells in rows)
        return [*header, ""] if in_place or len({cells[0] for cells in rows}) < len(rows) else ["", *header]

    def _rejoin(self, place: int) -> None:
        mended = {}
        for row in self.rows[self.grid.widths[self.rows] > self.width]:
            cells = self.grid.row(row)
            end = place + len(cells) - self.width + 1
            parts = cells[place:end]
            if parts[-1] and all(map(LOCANTS.search, parts[:-1])):
                mended[row] = [*cells[:place], ",".join(parts), *cells[end:]]
        if mended:
            self.grid.replace(mended)


def open_sheet(table: Table | File) -> Sheet:
    """Read a table of any supported form. Of several worksheets, take the first with the most telling header."""
    if isinstance(table, pd.DataFrame):
        grid, digest = frame_grid(table)
        rows = _rows_in_use(grid)
        if len(rows) < 2:
            raise MirlinkError("The frame is empty. Give one with rows.")
        if list(table.columns) == list(range(table.shape[1])) and grid.widths[0] == table.shape[1]:
            return Sheet("", digest, grid, rows[1:], _start(grid, rows[1:]) or Start(0, False))
        return Sheet("", digest, grid, rows, Start(0, True))
    file = table if isinstance(table, File) else read_file(table)
    if not file.is_workbook and (other := _other_format(file.text[:2000].lstrip())):
        raise MirlinkError(f"{file.name} is not a table: it looks like {other}.")
    found = []
    for grid in file_grids(file):
        rows = _rows_in_use(grid)
        if start := _start(grid, rows):
            found.append((grid, rows, start))
    if not found:
        raise MirlinkError(
            f"{file.name} has no table of two or more columns. Separate the columns with commas, semicolons or tabs."
        )
    grid, rows, start = max(found, key=lambda item: (len(item[1]) > 1, min(item[2].known, 2)))
    sheet = Sheet(file.name, file.sha256, grid, rows, start)
    if others := [other.title for other, _, _ in found if other is not grid]:
        sheet.notes.append(f'Read the worksheet "{grid.title}" only. Save {", ".join(others)} apart to load them too.')
    if start.is_header and not start.known and sheet.header[0]:
        sheet.notes.append(f"Took line {grid.lines[rows[start.row]]} as the header.")
    return sheet


def _other_format(start: str) -> str:
    if re.match(r">.*\n\s*[A-Za-z]+\s*(\n|$)", start):
        return "FASTA. Use `mirlink load sequences`"
    if re.search(r"V[23]000\s*\n", start):
        return "SDF. Use `mirlink load compounds`"
    if re.match(r'(?i)<(!doctype|html|\?xml)|\{\s*"|\[\s*\{|%PDF', start):
        return "a web page, XML, JSON or PDF. Save the table itself as CSV, TSV or xlsx"
    return ""


def _rows_in_use(grid: Grid) -> Indices:
    sizes = np.concatenate([[0], np.cumsum(pc.binary_length(grid.cells).to_numpy())])
    return np.flatnonzero(sizes[grid.starts + grid.widths] > sizes[grid.starts])


def _start(grid: Grid, rows: Indices) -> Start | None:
    return find_start([grid.cells.slice(grid.starts[row], min(grid.widths[row], 64)).to_pylist() for row in rows[:150]])
