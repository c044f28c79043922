"""A workspace's store to one file and back, with Neo4j's dump and load. Callers hold the lock."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from mirlink.errors import MirlinkError
from mirlink.progress import note
from mirlink.server import lifecycle
from mirlink.server.folders import write_private
from mirlink.server.home import DATABASE, Home, State
from mirlink.server.java import Java
from mirlink.server.release import Release


def dump(home: Home, release: Release, path: Path, overwrite: bool) -> None:
    """Write the store to `path`, which appears whole or not at all."""
    if path.is_dir():
        raise MirlinkError(f"{path} is a folder. Name a file for the backup, such as {path / 'mirlink.dump'}.")
    if path.exists() and not overwrite:
        raise MirlinkError(f"{path} exists. Choose another name, or add --overwrite.")
    if not path.parent.is_dir():
        raise MirlinkError(f"There is no folder {path.parent}. Make it, or choose another place for the backup.")
    if not home.has_database(DATABASE):
        raise MirlinkError(f"The workspace {home.folder.parent} has nothing to back up. Name another with --workspace.")
    java = Java(release)
    partial = path.with_name(f".{path.name}.mirlink-partial")
    partial.touch()  # fail before the server is disturbed
    try:
        with _stopped(home, release):
            note("Writing the backup.")
            if cause := _dump_to(partial, home, java):  # after a crash, only a server can recover the store
                lifecycle.start(home, release)
                lifecycle.stop(home)
                cause = _dump_to(partial, home, java)
            if cause:
                raise MirlinkError(f"The backup failed: {cause}.\nCheck the free space in {path.parent}.")
            partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def _dump_to(path: Path, home: Home, java: Java) -> str | None:
    with path.open("wb") as target:
        return java.admin(home, "database", "dump", DATABASE, "--to-stdout", target=target)


def load(home: Home, release: Release, path: Path, overwrite: bool) -> None:
    """Replace the store, once the backup has been loaded aside and a server has run on it there."""
    if not path.is_file():
        raise MirlinkError(f"There is no file {path}. Name one that `mirlink db backup` wrote.")
    if home.has_database(DATABASE) and not overwrite:
        raise MirlinkError(
            f"The workspace {home.folder.parent} already has a store.\n"
            "Add --overwrite to replace it, or restore into a new --workspace."
        )
    note("Reading the backup.")
    try:
        _load_aside(home, release, path)
        with _stopped(home, release):
            write_private(home.password_file, home.aside.password() or "")
            if home.data.exists():
                home.data.rename(home.replaced)
            home.aside.data.rename(home.data)
    finally:
        lifecycle.tidy(home)


def _load_aside(home: Home, release: Release, path: Path) -> None:
    aside = home.aside
    lifecycle.prepare(aside, release, State())
    if home.password():
        shutil.copy(home.password_file, aside.password_file)
    with path.open("rb") as source:
        cause = Java(release).admin(aside, "database", "load", DATABASE, "--from-stdin", source=source)
    if not cause and not aside.has_database(DATABASE):
        cause = "it holds no graph"
    if not cause:
        try:
            lifecycle.start(aside, release)
        except lifecycle.UnreadableStoreError:
            cause = f"Neo4j {release.version} cannot open the graph in it"
        lifecycle.stop(aside)
    if cause:
        raise MirlinkError(
            f"Could not restore {path}: {cause}.\n"
            "The workspace is as it was. Use a whole file that `mirlink db backup` wrote."
        )


@contextmanager
def _stopped(home: Home, release: Release) -> Iterator[None]:
    was_running = lifecycle.stop(home)
    try:
        yield
    finally:
        if was_running:
            lifecycle.start(home, release)
