"""The user's folders, and the two ways in which we change files safely."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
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


@contextmanager
def locked(path: Path, waiting: str) -> Iterator[None]:
    """Hold a lock that ends with this process, saying `waiting` if another command has it."""
    from filelock import FileLock, Timeout

    lock = FileLock(path)
    try:
        lock.acquire(timeout=1)
    except Timeout:
        note(waiting)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()
