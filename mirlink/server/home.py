"""The folder that a server lives in, and what we remember of the server."""

import json
import socket
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from mirlink.server.address import Address
from mirlink.server.folders import write_private

HOST = "127.0.0.1"
USER = "neo4j"
DATABASE = "neo4j"
HOME_MARK = "-Dmirlink.home="
SERVER_MARK = "--console-mode"


class State(NamedTuple):
    """The last launch. The ports outlive the process, because Browser keeps its settings by port."""

    phase: str = "stopped"  # or starting, ready, stopping
    pid: int = 0
    bolt: int = 0
    http: int = 0
    version: str = ""


class Home:
    """Neo4j's home folder. Everything in it is ours."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.data = folder / "data"
        self.replaced = folder / "data.replaced"  # the old store, for a moment of a restore
        self.site = folder / "site"  # Browser
        self.password_file = folder / "password"
        self.state_file = folder / "state.json"
        self.log = folder / "logs" / "console.log"
        self.mark = f"{HOME_MARK}{folder}"  # on the command line of each Java process that works here

    @property
    def aside(self) -> "Home":
        """Where a backup is loaded and tried before it replaces the store."""
        return Home(self.folder / "restoring")

    def state(self) -> State:
        try:
            state = State(**json.loads(self.state_file.read_bytes()))
            return state._replace(pid=int(state.pid), bolt=int(state.bolt), http=int(state.http))
        except (OSError, ValueError, TypeError):
            return State()

    def record(self, state: State) -> State:
        write_private(self.state_file, json.dumps(state._asdict()))
        return state

    def password(self) -> str | None:
        try:
            return self.password_file.read_text(encoding="utf-8-sig").strip() or None
        except FileNotFoundError:
            return None

    def address(self, state: State) -> Address:
        browser = f"http://{HOST}:{state.http}/browser/"
        return Address(f"bolt://{HOST}:{state.bolt}", USER, self.password() or "", DATABASE, browser)

    def database_folders(self, name: str) -> list[Path]:
        return [self.data / "databases" / name, self.data / "transactions" / name]

    def unfinished(self, name: str) -> Path:
        """A file that is there while the named database is being made, and so holds nothing of the user's."""
        return self.data / f"{name}.unfinished"

    def has_database(self, name: str) -> bool:
        return self.database_folders(name)[0].exists() and not self.unfinished(name).exists()

    def processes(self) -> list[psutil.Process]:
        """The Java processes that work here, found without trusting any file, even if the folder has been moved."""
        found = []
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                marks = [word for word in process.cmdline() if word.startswith(HOME_MARK)]
                if marks and (self.mark in marks or Path(process.cwd()) == self.folder):
                    found.append(process)
        return found

    def server(self) -> psutil.Process | None:
        """The server's process. A pid that has passed to another program does not count."""
        recorded = self._server_at(self.state().pid)
        return recorded or next(filter(None, map(self._server_at, psutil.pids())), None)

    def answers(self, state: State) -> bool:
        """Whether the server is up and in use as recorded: the quick check that most commands stop at."""
        if state.phase != "ready" or not self._server_at(state.pid) or not self.password():
            return False
        with socket.socket() as probe:
            probe.settimeout(5)
            return probe.connect_ex((HOST, state.bolt)) == 0

    def _server_at(self, pid: int) -> psutil.Process | None:
        try:
            process = psutil.Process(pid)
            return process if {self.mark, SERVER_MARK} <= set(process.cmdline()) else None
        except (psutil.Error, ValueError, OverflowError):
            return None
