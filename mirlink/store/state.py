"""The schema and its version, the write lock, and recovery from a command that died."""

import json
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from neo4j import exceptions

from mirlink.cypher import statement, statements
from mirlink.errors import MirlinkError
from mirlink.kinds import STORED_PAIRS
from mirlink.progress import note
from mirlink.store.database import LANES, Database, Row, Step, run_steps

FORMAT = 1
_LOCK = "lock"


def check(database: Database) -> Row | None:
    """The store's state, or None if mirlink has written nothing here. A newer format is refused."""
    rows = database.read(statement("state.read"))
    if rows and rows[0]["format"] > FORMAT:
        raise MirlinkError(
            f"This graph has format version {rows[0]['format']}; this mirlink reads up to {FORMAT}. Upgrade mirlink."
        )
    return rows[0] if rows else None


def settle(database: Database) -> None:
    """Before reading: wait for a command that is writing, or clear up after one that died."""
    if database.lock is None and (state := check(database)) and state["unsettled"]:
        with locked(database):
            pass


@contextmanager
def locked(database: Database) -> Iterator[None]:
    """Have the graph alone, and whole.

    The lock is an open transaction, so it holds across machines, and the server frees it when its holder dies.
    """
    if database.lock is not None:
        yield
        return
    if check(database) is None:
        _create(database)
    with database.errors():
        session = database.session(write=True)
        try:
            waiting = threading.Timer(2, note, ["Waiting for another command, which is busy with this graph."])
            waiting.start()
            try:
                lock = session.begin_transaction(timeout=0)
                lock.run(statement("state.lock"), key=_LOCK).consume()
            finally:
                waiting.cancel()
            database.lock = lock
            _recover(database)
            yield
            database.leave_lanes()
        finally:
            # After a failure the lanes stay claimed, which tells the next command to look for leftovers.
            database.lock = database.holder = None
            with suppress(exceptions.DriverError, exceptions.Neo4jError, OSError):
                session.close()


def digests(database: Database) -> dict[str, dict[str, Any]]:
    """``written``: the groups of derived edges that are in the graph. ``inputs``: see ``Graph.inputs``."""
    return {name: json.loads(text) for name, text in database.read(statement("state.digests"))[0].items()}


def linked_pairs(database: Database, species: str) -> list[str]:
    """The pairs of kinds that have links in this species."""
    held = {tuple(part.split("|")[:2]) for part in digests(database)["inputs"]}
    return [pair for pair in STORED_PAIRS if (pair, species) in held]


def update(**properties: Any) -> Step:
    values = {name: json.dumps(v, sort_keys=True) if isinstance(v, dict) else v for name, v in properties.items()}
    return statement("state.update"), {"properties": values}


def is_empty(database: Database) -> bool:
    return not database.read(statement("state.anything"))[0]["found"]


def _create(database: Database) -> None:
    steps: list[Step] = [(text, {}) for text in statements("schema").values()]
    steps.append((statement("state.create"), {"locks": [_LOCK, *LANES], "format": FORMAT}))
    with database.errors(), database.session(write=True) as session:
        for step in steps:
            try:
                session.execute_write(run_steps, [step])
            except exceptions.ClientError as error:
                if "AlreadyExists" not in (error.code or ""):  # Another command is making the same schema.
                    raise


def _recover(database: Database) -> None:
    if not ((state := check(database)) and state["unsettled"]):
        return
    from mirlink.store import cleanup, sync

    note("Clearing up after a command that did not finish.")
    database.claim_lanes()
    if (state := check(database)) and state["syncing"]:
        sync.restore(database)
    else:
        cleanup.sweep(database)
    database.leave_lanes()
