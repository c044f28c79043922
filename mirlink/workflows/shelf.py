"""The workspace's cache of costly results, such as alignments and learnt weights. Deleting it loses nothing."""

import hashlib
import pickle
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any, TypeVar

import joblib

from mirlink import graphalg

T = TypeVar("T")
LIMIT = 4 << 30
"""Bytes. Past this, what has gone unused longest is deleted."""


@dataclass(frozen=True)
class DiskShelf:
    """Pickles, in a folder that only its owner can use."""

    workspace: Path

    @property
    def folder(self) -> Path:
        return self.workspace / "mirlink-cache"

    def fetch(self, name: str, inputs: Any, compute: Callable[[], T]) -> T:
        path = self.folder / f"{joblib.hash((name, _code(), inputs), 'sha1')}.pickle"
        # A file that is missing, or that another version of a library wrote, is made again.
        with suppress(Exception), path.open("rb") as file:
            value = pickle.load(file)
            path.touch()
            return value
        value = compute()
        with suppress(OSError):
            self._keep(path, value)
        return value

    def _keep(self, path: Path, value: Any) -> None:
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with NamedTemporaryFile(dir=self.folder, suffix=".pickle", delete=False) as file:
            pickle.dump(value, file, pickle.HIGHEST_PROTOCOL)
        Path(file.name).replace(path)
        size = 0
        for kept in sorted(self.folder.glob("*.pickle"), key=lambda kept: -kept.stat().st_mtime):
            size += kept.stat().st_size
            if size > LIMIT:
                kept.unlink()


@cache
def _code() -> str:
    """A digest of the algorithms, so that no result outlives the code that made it."""
    files = sorted(Path(graphalg.__file__).parent.rglob("*.py"))
    libraries = " ".join(map(version, ("numpy", "scikit-learn")))
    return hashlib.sha256(b"".join(map(Path.read_bytes, files))).hexdigest() + libraries
