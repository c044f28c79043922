"""The Neo4j server of a workspace."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from mirlink.errors import MirlinkError
from mirlink.server.address import Address
from mirlink.server.browser import refresh
from mirlink.server.folders import locked, shared
from mirlink.server.home import DATABASE, USER, Home
from mirlink.server.release import NEO4J, Release

_WAITING = "Waiting for another command, which is busy with this server."


class Server:
    """A real Neo4j Community in the folder `mirlink-neo4j` of a workspace. Nothing else in the workspace is touched."""

    def __init__(self, workspace: Path, release: Release = NEO4J) -> None:
        self.workspace = Path(workspace).expanduser().resolve()
        self.release = release
        self.home = Home(self.workspace / "mirlink-neo4j")

    def start(self) -> Address:
        """Start the server unless it is up, and leave it running."""
        with self._file_errors():
            state = self.home.state()
            if not self.home.answers(state) or self.home.aside.folder.exists():
                from mirlink.server import lifecycle

                with self._alone():
                    state = lifecycle.start(self.home, self.release)
            refresh(self.home.site)
            return self.home.address(state)

    def stop(self) -> bool:
        """Stop the server. Return whether it was running."""
        from mirlink.server import lifecycle

        with self._file_errors():
            if not self.home.folder.is_dir():  # make no workspace just to lock it
                return lifecycle.stop(self.home)
            with self._alone():
                return lifecycle.stop(self.home)

    def status(self) -> dict[str, Any]:
        """Describe the server, starting and changing nothing. What a stopped server lacks is None."""
        with self._file_errors():
            state, server = self.home.state(), self.home.server()
            address = self.home.address(state)
            return {
                "workspace": str(self.workspace),
                "running": server is not None,
                "pid": server.pid if server else None,
                "uri": address.uri if server else None,
                "browser": address.browser if server else None,
                "user": USER,
                "version": state.version if server else self.release.version,
                # Nobody may write to a store that the next start would take for half made.
                "password": self.home.password() if self.home.has_database(DATABASE) else None,
            }

    def backup(self, path: Path, overwrite: bool = False) -> None:
        """Write the whole store to one file. A running server is stopped for it, and started again."""
        from mirlink.server.backup import dump

        with self._file_errors(), self._alone():
            dump(self.home, self.release, Path(path).expanduser(), overwrite)

    def restore(self, path: Path, overwrite: bool = False) -> None:
        """Replace the store with a backup, keeping the password. A bad file changes nothing."""
        from mirlink.server.backup import load

        with self._file_errors(), self._alone():
            load(self.home, self.release, Path(path).expanduser(), overwrite)

    def in_use(self, alone: bool = False) -> ExitStack:
        """A hold, to be closed. Commands hold the server together; one that must stop it waits to hold it alone."""
        hold = ExitStack()
        with self._file_errors():
            self.home.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            hold.enter_context(shared(self.home.folder / "users", alone, _WAITING))
        return hold

    @contextmanager
    def _alone(self) -> Iterator[None]:
        from mirlink.server.lifecycle import tidy

        self.home.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with locked(self.home.folder / "lock", _WAITING):
            tidy(self.home)
            yield

    @contextmanager
    def _file_errors(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise MirlinkError(
                f"Cannot use {error.filename or self.workspace}: {error.strerror or error}.\n"
                "Choose a folder that you can write to, on a disk with free space."
            ) from error
