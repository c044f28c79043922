"""Start and stop the server of a home, from whatever state a killed command or server left. Callers hold the lock."""

import json
import secrets
import shutil
import time
from base64 import b64encode
from http.client import HTTPConnection, HTTPException

import psutil

from mirlink.errors import MirlinkError
from mirlink.progress import note
from mirlink.server.folders import write_private
from mirlink.server.home import DATABASE, HOST, USER, Home, State
from mirlink.server.java import Java, cause_in, end, is_alive, outwait
from mirlink.server.release import Release
from mirlink.server.settings import configuration, free_ports

SYSTEM = "system"  # the database of users and passwords
LAUNCHES = 3
SECONDS_TO_STOP = 120


class UnreadableStoreError(MirlinkError):
    """The server runs, but not the graph in it."""


def start(home: Home, release: Release) -> State:
    """Return once the server answers queries."""
    state, server = home.state(), home.server()
    if home.answers(state):
        return state
    if server and state.phase == "starting" and home.password() and _comes_up(home, server):
        return _ready(home, state, server)  # the command that launched it was killed
    stop(home)
    java = Java(release)
    for _ in range(LAUNCHES):
        note("Starting Neo4j.")
        bolt, http = free_ports(state.bolt, state.http)
        state = State("starting", 0, bolt, http, release.version)
        prepare(home, release, state)
        _prepare_databases(home, java)
        home.record(state)
        server = java.serve(home)
        home.record(state._replace(pid=server.pid))
        if _comes_up(home, server):
            return _ready(home, state, server)
        if "already in use" not in _output(home):  # another program took a port in the moment since we chose it
            break
    raise MirlinkError(
        f"Neo4j did not start: {cause_in(_output(home))}.\n"
        f"Check free memory (MIRLINK_HEAP sets Neo4j's share) and disk space, then try again. Its log is {home.log}."
    )


def stop(home: Home) -> bool:
    """End the server and whatever a killed command left running. Return whether there was a server."""
    state, server = home.state(), home.server()
    # A server that we have no record of outlived its folder. Stopped gently, it would write into the new one.
    if server and state.phase != "stopped":
        home.record(state._replace(phase="stopping"))
        end(server, SECONDS_TO_STOP)
        home.record(state._replace(phase="stopped", pid=0))
    for stray in home.processes():
        end(stray, 0)
    outwait(state.pid)
    return server is not None


def tidy(home: Home) -> None:
    """Clear up after a restore. One that was killed between its two renames is undone."""
    if home.replaced.exists() and not home.data.exists():
        home.replaced.rename(home.data)
    shutil.rmtree(home.replaced, ignore_errors=True)
    if home.aside.folder.exists():
        for stray in home.aside.processes():
            end(stray, 0)
        shutil.rmtree(home.aside.folder)


def prepare(home: Home, release: Release, state: State) -> None:
    """Lay out the home and write its configuration."""
    for name in ("conf", "data", "logs", "import"):
        (home.folder / name).mkdir(parents=True, exist_ok=True)
    write_private(home.folder / "conf" / "neo4j.conf", configuration(release, state))


def _prepare_databases(home: Home, java: Java) -> None:
    """Clear away a database that a killed server had half made, and set the password if the users are to be made."""
    if not home.password():
        home.unfinished(SYSTEM).touch()
        write_private(home.password_file, secrets.token_hex(16))
    for name in (SYSTEM, DATABASE):
        if not home.has_database(name):
            home.unfinished(name).touch()
            for folder in home.database_folders(name):
                shutil.rmtree(folder, ignore_errors=True)
    if not home.has_database(SYSTEM):
        shutil.rmtree(home.data / "dbms", ignore_errors=True)
        if cause := java.admin(home, "dbms", "set-initial-password", "--", home.password() or ""):
            raise MirlinkError(f"Could not set Neo4j's password: {cause}.\nDelete {home.password_file} and try again.")


def _output(home: Home) -> str:
    return home.log.read_text(encoding="utf-8", errors="replace") if home.log.exists() else ""


def _comes_up(home: Home, server: psutil.Process) -> bool:
    """Wait for as long as the process lives: recovery after a crash has no limit that we could know."""
    remark_at = time.monotonic() + 20
    while is_alive(server):
        if " Started." in _output(home):
            return True
        if time.monotonic() > remark_at:
            note(f"Still waiting for Neo4j, which after a crash must first recover its store. Its log is {home.log}.")
            remark_at += 60
        time.sleep(0.02)
    return False


def _ready(home: Home, state: State, server: psutil.Process) -> State:
    try:
        _first_query(home, state)
    except MirlinkError:
        stop(home)
        raise
    for name in (SYSTEM, DATABASE):
        home.unfinished(name).unlink(missing_ok=True)
    return home.record(state._replace(phase="ready", pid=server.pid))


def _first_query(home: Home, state: State) -> None:
    """Neo4j reports that it has started even when it could not open the store."""
    sign_in = b64encode(f"{USER}:{home.password()}".encode()).decode()
    headers = {"Authorization": f"Basic {sign_in}", "Content-Type": "application/json"}
    connection = HTTPConnection(HOST, state.http, timeout=300)
    try:
        connection.request("POST", f"/db/{DATABASE}/query/v2", json.dumps({"statement": "RETURN 1"}), headers)
        status = connection.getresponse().status
    except (OSError, HTTPException) as error:
        raise MirlinkError(f"Neo4j ended as it was starting.\nTry again. Its log is {home.log}.") from error
    finally:
        connection.close()
    if status == 401:
        raise MirlinkError(
            f"Neo4j refuses the password in {home.password_file}.\n"
            "Write the right one there, or delete the file to get a new one: the graph is kept."
        )
    if status >= 300:
        raise UnreadableStoreError(
            f"Neo4j cannot open the store in {home.data}; {home.log.with_name('debug.log')} says why.\n"
            "If the disk is not full, the store is damaged: use `mirlink db restore`, or another --workspace."
        )
