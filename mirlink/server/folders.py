"""The user's folders, and the two ways in which we change files safely."""

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from itertools import count
from pathlib import Path

from mirlink.progress import note


def default_workspace() -> Path:
    """The workspace used when none is named, in the user's data folder."""
    from platformdirs import user_data_path

    return user_data_path("mirlink", appauthor=False) / "workspace"


def cache_folder() -> Path:
    """Where downloads are kept, once for each user. MIRLINK_CACHE names another folder."""
    if chosen := os.environ.get("MIRLINK_CACHE"):
        return Path(chosen).expanduser().resolve()
    from platformdirs import user_cache_path

    return user_cache_path("mirlink", appauthor=False)


def write_private(path: Path, text: str) -> None:
    """Replace a file in one step, even across a power cut, with one that only its owner can read."""
    partial = path.with_name(f".{path.name}.{os.getpid()}.{threading.get_ident()}")
    with open(partial, "w", encoding="utf-8", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.write(text)
        file.flush()
        os.fsync(file.fileno())
    partial.replace(path)


def locked(path: Path, waiting: str) -> AbstractContextManager[None]:
    """Hold a lock that ends with this process, saying `waiting` if another command has it."""
    from filelock import FileLock

    lock = FileLock(path)
    return _held(lock.acquire, lock.release, waiting)


def shared(path: Path, alone: bool, waiting: str) -> AbstractContextManager[None]:
    """The same for a lock that many can hold together, or one alone."""
    from filelock import ReadWriteLock

    lock = ReadWriteLock(path, is_singleton=False)
    return _held(lock.acquire_write if alone else lock.acquire_read, lock.close, waiting)


@contextmanager
def _held(acquire: Callable[..., object], release: Callable[[], None], waiting: str) -> Iterator[None]:
    from filelock import Timeout

    # In turns of a second, since Ctrl-C does not end a wait inside SQLite.
    for turn in count():
        try:
            acquire(timeout=1)
            break
        except Timeout:
            if not turn:
                note(waiting)
    try:
        yield
    finally:
        release()
