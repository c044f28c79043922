"""Frames as CSV, TSV, Parquet or xlsx. A file appears whole or not at all."""

import os
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from mirlink import FilePath
from mirlink.errors import MirlinkError
from mirlink.outputs.text import FORMULA_STARTS

STREAMED = (".csv", ".tsv", ".txt", ".parquet")
TABLES = (*STREAMED, ".xlsx")
XLSX_ROWS = 1_048_575


def check(path: FilePath, endings: Collection[str] = TABLES) -> Path:
    """Refuse, before any work is done, a file that could not be written."""
    file = Path(path).expanduser()
    if file.suffix.lower() not in endings:
        raise MirlinkError(f"Cannot tell which format {file.name} should have. End it in {', '.join(endings)}.")
    if file.is_dir() or not os.access(file.parent, os.W_OK):
        raise MirlinkError(f"Cannot write {file}. Name a file in a folder that exists and that you can write to.")
    return file


@contextmanager
def whole(path: Path) -> Iterator[Path]:
    """A place to write, which becomes the file if all goes well."""
    draft = path.with_name(f".{path.stem}.{os.getpid()}.part{path.suffix}")
    try:
        yield draft
        draft.replace(path)
    except OSError as error:
        raise MirlinkError(f"Cannot write {path}: {error.strerror or error}.") from error
    finally:
        draft.unlink(missing_ok=True)


def write(table: pd.DataFrame, path: FilePath) -> None:
    file = check(path)
    if file.suffix.lower() != ".xlsx":
        with streamed(file) as add:
            add(pa.Table.from_pandas(table, preserve_index=False))
        return
    if len(table) > XLSX_ROWS:
        raise MirlinkError(f"A sheet holds {XLSX_ROWS:,} rows, and there are {len(table):,}. Use .csv or .parquet.")
    options = {"strings_to_formulas": False, "strings_to_urls": False}
    with whole(file) as draft:
        table.to_excel(draft, index=False, engine="xlsxwriter", engine_kwargs={"options": options}, freeze_panes=(1, 0))


@contextmanager
def streamed(path: Path) -> Iterator[Callable[[pa.Table], None]]:
    """A function that adds rows to the file."""
    from pyarrow import csv, parquet

    ending = path.suffix.lower()
    writers: list[Any] = []
    with whole(path) as draft, ExitStack() as stack:

        def add(table: pa.Table) -> None:
            if ending != ".parquet":
                table = pa.table([_inert(column) for column in table.columns], names=table.column_names)
            if not writers:
                options = csv.WriteOptions(delimiter="," if ending == ".csv" else "\t", quoting_header="none")
                writer = (
                    parquet.ParquetWriter(draft, table.schema, compression="zstd")
                    if ending == ".parquet"
                    else csv.CSVWriter(draft, table.schema, write_options=options)
                )
                writers.append(stack.enter_context(writer))
            writers[0].write_table(table)

        yield add


def _inert(column: Any) -> Any:
    if pa.types.is_string(column.type) or pa.types.is_large_string(column.type):
        risky = pc.is_in(pc.utf8_slice_codeunits(column, 0, 1), pa.array(FORMULA_STARTS))
        if pc.any(risky).as_py():
            return pc.if_else(risky, pc.utf8_replace_slice(column, 0, 0, "'"), column)
    return column
