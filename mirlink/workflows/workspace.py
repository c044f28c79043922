"""A workspace: one folder, and the Neo4j that serves it."""

import os
import shlex
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from pathlib import Path
from typing import Self

from mirlink import FilePath
from mirlink.server import Address, Server, default_workspace
from mirlink.store import state
from mirlink.store.database import Database


def folder_of(folder: FilePath | None) -> Path:
    return Path(folder or os.environ.get("MIRLINK_WORKSPACE") or default_workspace()).expanduser().resolve()


def address_in_environment() -> Address | None:
    """The user's own server, if NEO4J_URI names one."""
    get = os.environ.get
    if not (uri := get("NEO4J_URI")):
        return None
    return Address(uri, get("NEO4J_USERNAME") or "neo4j", get("NEO4J_PASSWORD", ""), get("NEO4J_DATABASE") or None)


class Workspace:
    """With no address, the graph is in a managed server, which starts when it is first needed."""

    def __init__(self, folder: Path, address: Address | None = None) -> None:
        self.folder, self.own_address = folder, address
        self._database: Database | None = None
        self._hold: ExitStack | None = None

    def hold(self, alone: bool = False) -> None:
        """Keep other commands from stopping the managed server, or with ``alone`` from using it, until ``rest``."""
        if alone:
            self.rest()
        if self._hold is None and not self.own_address:
            self._hold = Server(self.folder).in_use(alone)

    def rest(self) -> None:
        """End a verb."""
        if self._hold is not None:
            self._hold.close()
            self._hold = None

    def connected(self) -> Database:
        self.hold()
        address = self.own_address or Server(self.folder).start()
        if self._database is None or self._database.address != address:
            self.disconnect()
            self._database = Database(address)
        return self._database

    def reading(self) -> Database:
        """The graph, whole, for a quick read."""
        database = self.connected()
        state.settle(database)
        return database

    @contextmanager
    def locked(self, writing: bool = True) -> Iterator[Database]:
        """The graph, whole, with no other command changing it. Unless ``writing``, a new server is left untouched."""
        database = self.connected()
        with state.locked(database) if writing or state.check(database) else nullcontext():
            yield database

    def command(self, words: str) -> str:
        """The command line that does this in this workspace, to be pasted into a shell."""
        return f"mirlink {words}" + (
            "" if self.folder == folder_of(None) else f" --workspace {shlex.quote(str(self.folder))}"
        )

    def close(self) -> None:
        """Close the connection. A managed server stays up."""
        self.disconnect()
        self.rest()

    def disconnect(self) -> None:
        if self._database is not None:
            self._database.close()
            self._database = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
