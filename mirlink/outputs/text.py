"""Rows as a table, CSV, TSV or JSON."""

import csv
import json
import math
import re
import sys
from collections.abc import Mapping, Sequence
from shutil import get_terminal_size
from typing import Any

FORMATS = ("table", "csv", "tsv", "json")
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
"""A spreadsheet would run a cell that starts so. In CSV and TSV such text gets a leading apostrophe."""
LISTED = 12
"""Items of a list that a table shows. The other formats give all."""
_HASH_OR_TIME = re.compile(r"([0-9a-f]{12})[0-9a-f]{52}|(\d{4}-\d\d-\d\dT\d\d:\d\d):.*")

Rows = Sequence[Mapping[str, Any]]


def show(rows: Rows, format: str, columns: Sequence[str] = ()) -> None:
    """Print to standard output. ``columns`` are needed only to head an empty result."""
    columns = list(dict.fromkeys([*columns, *(name for row in rows for name in row)]))
    if format == "json":
        print(json.dumps(_finite(list(rows)), ensure_ascii=False, indent=1, default=str))
    elif format == "table":
        _table(rows, columns)
    elif columns:
        writer = csv.writer(sys.stdout, delimiter="," if format == "csv" else "\t", lineterminator="\n")
        writer.writerow(map(_inert, columns))
        writer.writerows([_inert(_flat(row.get(name))) for name in columns] for row in rows)


def _finite(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _finite(item) for name, item in value.items()}
    if isinstance(value, list):
        return [_finite(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _flat(value: Any) -> Any:
    value = _finite(value)
    if isinstance(value, list) and not any(isinstance(item, list | dict) for item in value):
        return "; ".join(map(str, value))
    return json.dumps(value, ensure_ascii=False, default=str) if isinstance(value, list | dict) else value


def _inert(value: Any) -> Any:
    return f"'{value}" if isinstance(value, str) and value.startswith(FORMULA_STARTS) else value


def printable(text: str) -> str:
    """The text with no control character that a terminal would act on."""
    return "".join(character if character.isprintable() or character == "\n" else " " for character in text)


def _cell(value: Any) -> str:
    if isinstance(value, list) and len(value) > LISTED:
        value = [*value[:LISTED], f"and {len(value) - LISTED:,} more"]
    value = _flat(value)
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:.4g}" if abs(value) < 1000 else f"{value:.0f}"
    shortened = _HASH_OR_TIME.fullmatch(str(value))
    return "" if value is None else shortened[1] or shortened[2] if shortened else printable(str(value))


def _table(rows: Rows, columns: Sequence[str]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    if not rows:
        print("No rows.", file=sys.stderr)
        return
    columns = [name for name in columns if any(row.get(name) not in (None, "") for row in rows)] or columns
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    cells = {name: [_cell(row.get(name)) for row in rows] for name in columns}
    least = 0
    for name, texts in cells.items():
        # Text wraps between words. A name or an id is never broken, so that it can be copied.
        longest = max(len(word) for text in [name, *texts] for word in text.split() or [""])
        least += longest + 2
        numeric = all(type(row.get(name)) in (int, float, type(None)) for row in rows)
        table.add_column(Text(printable(name)), justify="right" if numeric else "left", min_width=longest)
    for line in zip(*cells.values(), strict=True):
        table.add_row(*map(Text, line))
    width = max(get_terminal_size().columns, least) if sys.stdout.isatty() else 10_000
    Console(width=width, highlight=False).print(table, crop=False)
