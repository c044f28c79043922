"""A file's bytes, hash and text."""

import gzip
import hashlib
import io
import os
import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import charset_normalizer

from mirlink import FilePath
from mirlink.errors import MirlinkError

MAX_BYTES = 2**30
"""Of one file, unpacked."""

ENCODINGS = ["utf_8", "utf_16", "cp1252"]
"""In order of preference. By its looks alone, UTF-8 with one Greek letter often passes for cp1252."""


@dataclass
class File:
    """``data`` is unpacked; the hash is of the file as it lies on disk."""

    name: str
    sha256: str
    data: bytes

    @property
    def is_workbook(self) -> bool:
        return self.data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))

    @cached_property
    def text(self) -> str:
        """With one kind of line end."""
        matches = charset_normalizer.from_bytes(self.data, cp_isolation=ENCODINGS, threshold=float("inf"))
        match = min(matches, key=lambda match: ENCODINGS.index(match.encoding), default=None)
        if match is None or "\0" in (text := str(match)):
            raise MirlinkError(f"{self.name} is not a text file. Save it as text in UTF-8.")
        return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def read_file(path: FilePath) -> File:
    """Read a file, plain or gzipped."""
    if not isinstance(path, str | os.PathLike):
        raise MirlinkError(f"Cannot read a {type(path).__name__}. Give a file's path or, for a table, a DataFrame.")
    path = Path(path).expanduser()
    try:
        check_size(path.name, path.stat().st_size)
        with path.open("rb") as stream:
            data = stream.read(MAX_BYTES + 1)
    except OSError as error:
        raise MirlinkError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    digest = hashlib.sha256(data).hexdigest()
    if data.startswith(b"\x1f\x8b"):
        data = _unpack(path.name, data)
    check_size(path.name, len(data))
    if not data or data.isspace():
        raise MirlinkError(f"{path.name} is empty. Check that it was saved or downloaded whole.")
    return File(path.name, digest, data)


def read_files(paths: Iterable[FilePath]) -> list[File]:
    """The files of one source, in the order of their names. A file given twice counts once."""
    files: dict[str, File] = {}
    for file in map(read_file, paths):
        if files.setdefault(file.name, file).sha256 != file.sha256:
            raise MirlinkError(f"Two different files are both called {file.name}. Rename one.")
    if not files:
        raise MirlinkError("No file was given. Name at least one.")
    return [files[name] for name in sorted(files)]


def source_name(names: Iterable[str]) -> str:
    return "+".join(sorted(names))


def check_size(name: str, size: int) -> None:
    if size > MAX_BYTES:
        raise MirlinkError(f"{name} holds more than {MAX_BYTES / 2**30:g} GiB, the limit for one file. Split it.")


def _unpack(name: str, packed: bytes) -> bytes:
    pieces, size, source = [], 0, io.BytesIO(packed)
    try:
        with gzip.GzipFile(fileobj=source) as stream:
            while piece := stream.read(2**24):
                pieces.append(piece)
                size += len(piece)
                check_size(name, size)
                if len(pieces) > 4:  # by now the rate of packing shows a file that is many times too large
                    check_size(name, size * len(packed) // source.tell() // 2)
    except (OSError, EOFError, zlib.error) as error:
        raise MirlinkError(f"{name} is a damaged gzip file ({error}). Download or pack it again.") from error
    return b"".join(pieces)
