"""Notes and progress. The library only reports them; the command line decides how they look."""

import logging
from collections.abc import Callable, Iterable
from contextvars import ContextVar
from typing import Any, TypeVar

T = TypeVar("T")
Tracker = Callable[[Iterable[Any], str, int], Iterable[Any]]

log = logging.getLogger("mirlink")
tracker: ContextVar[Tracker | None] = ContextVar("tracker", default=None)


def note(text: str) -> None:
    """Say what is going on. The command line prints it; Python programs see it at log level INFO."""
    log.info("%s", text)


def warn(text: str) -> None:
    """Say something that bears on how far a result can be trusted. Python programs see it by default."""
    log.warning("%s", text)


def track(items: Iterable[T], description: str, total: int) -> Iterable[T]:
    """Yield the items, under a progress bar where someone is watching."""
    show = tracker.get()
    return items if show is None else show(items, description, total)
