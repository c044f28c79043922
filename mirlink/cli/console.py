"""Notes and progress bars, on standard error."""

import logging
import sys
import threading
import time
from collections.abc import Iterable, Iterator
from typing import Any

from mirlink import progress
from mirlink.outputs.text import printable

QUIET_SECONDS = 1.0
"""Work that is over sooner shows no bar."""
LINE_SECONDS = 15.0
"""Between lines of progress, where standard error is not a terminal."""

_showing = threading.Lock()


class _Notes(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        print(printable(record.getMessage()), file=sys.stderr)


def attach() -> None:
    progress.log.handlers = [_Notes()]
    progress.log.setLevel(logging.INFO)
    progress.log.propagate = False
    progress.tracker.set(_track)


def _track(items: Iterable[Any], description: str, total: int) -> Iterator[Any]:
    """Only the outermost loop is shown."""
    if not _showing.acquire(blocking=False):
        yield from items
        return
    try:
        yield from (_bar if sys.stderr.isatty() else _lines)(iter(items), description, total)
    finally:
        _showing.release()


def _bar(items: Iterator[Any], description: str, total: int) -> Iterator[Any]:
    start = time.monotonic()
    for done, item in enumerate(items, 1):
        yield item
        if time.monotonic() - start > QUIET_SECONDS and done < total:
            from rich.console import Console
            from rich.markup import escape
            from rich.progress import track

            yield from track(items, escape(description), total, done, console=Console(stderr=True), transient=True)


def _lines(items: Iterator[Any], description: str, total: int) -> Iterator[Any]:
    due = time.monotonic() + LINE_SECONDS / 5
    for done, item in enumerate(items, 1):
        yield item
        if time.monotonic() > due:
            print(f"{description}: {done:,} of {total:,}", file=sys.stderr)
            due = time.monotonic() + LINE_SECONDS
