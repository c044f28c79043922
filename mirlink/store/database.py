"""The connection: reads, writes, and errors that name their fix."""

import logging
import secrets
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import neo4j
from neo4j import exceptions

from mirlink.cypher import statement
from mirlink.errors import MirlinkError
from mirlink.server import Address

Row = dict[str, Any]
Step = tuple[str, Mapping[str, Any]]
LANES = ("lock:lane:0", "lock:lane:1")
"""Each writing thread passes through a lane of its own."""

# The driver warns of each transaction that it retries. That is routine where two lanes meet at a node.
logging.getLogger("neo4j").addHandler(logging.NullHandler())


class Database:
    """One Neo4j database. Writing needs the lock: see ``state.locked``."""

    def __init__(self, address: Address) -> None:
        self.address = address
        self.lock: neo4j.Transaction | None = None
        self.holder: str | None = None
        if not address.uri.startswith(("bolt", "neo4j")):
            raise MirlinkError("NEO4J_URI must be the server's Bolt address, such as bolt://localhost:7687.")
        with self.errors():
            self._driver = neo4j.GraphDatabase.driver(
                address.uri,
                auth=(address.user, address.password) if address.password else None,
                notifications_min_severity="OFF",
                telemetry_disabled=True,
                connection_timeout=10,
                max_transaction_retry_time=5,
                initial_retry_delay=0.05,
            )
        # One chain of bookmarks, so that in a cluster each read sees the writes before it.
        self._bookmarks = neo4j.GraphDatabase.bookmark_manager()

    def close(self) -> None:
        self._driver.close()

    def session(self, write: bool) -> neo4j.Session:
        return self._driver.session(
            database=self.address.database,
            default_access_mode=neo4j.WRITE_ACCESS if write else neo4j.READ_ACCESS,
            bookmark_manager=self._bookmarks,
            fetch_size=-1,
        )

    def read(self, text: str, /, **parameters: Any) -> list[Row]:
        with self.errors(), self.session(write=False) as session:
            return [dict(record.items()) for record in session.run(text, parameters)]

    def write(self, text: str, /, **parameters: Any) -> list[Row]:
        return self.commit([(text, parameters)])

    def commit(self, steps: list[Step], lane: int = 0) -> list[Row]:
        """Run the steps in one transaction, and return the last one's rows.

        The transaction holds its lane, where the next holder of the lock waits for it. So a write that was on its
        way when its command was killed is over before recovery starts, and a command that lost the lock writes no more.
        """

        if self.holder is None:
            self.claim_lanes()

        def work(transaction: neo4j.ManagedTransaction) -> list[Row]:
            holders = transaction.run(statement("state.lock"), key=LANES[lane]).value()
            if holders != [self.holder]:
                raise MirlinkError("This command lost its hold on the graph, so its work does not count. Run it again.")
            return run_steps(transaction, steps)

        with self.errors(), self.session(write=True) as session:
            return session.execute_write(work)

    def claim_lanes(self) -> None:
        """Wait for the last holder's writes, and shut it out. This fails if our own lock has been lost."""
        if self.lock is None:
            raise RuntimeError("Writing needs the lock.")
        holder = secrets.token_hex(8)
        with self.errors(), self.session(write=True) as session:
            self.lock.run("RETURN 1").consume()
            session.execute_write(run_steps, [(statement("state.hand_over"), {"keys": list(LANES), "holder": holder})])
        self.holder = holder

    def leave_lanes(self) -> None:
        if self.holder is not None:
            self.write(statement("state.hand_over"), keys=list(LANES), holder=None)
            self.holder = None

    def ask(self, text: str, parameters: Mapping[str, Any], write: bool = False) -> tuple[list[str], list[Row]]:
        """Run a user's Cypher, for its columns and rows. Unless ``write`` is set, the server refuses any change."""
        with self.errors(), self.session(write) as session:
            result = session.run(text, dict(parameters))
            return list(result.keys()), [{name: _plain(value) for name, value in row.items()} for row in result]

    @contextmanager
    def errors(self) -> Iterator[None]:
        try:
            yield
        except (exceptions.Neo4jError, exceptions.DriverError, exceptions.GqlError) as error:
            raise MirlinkError(self._explained(error)) from error

    def _explained(self, error: Exception) -> str:
        uri, code = self.address.uri, getattr(error, "code", None) or ""
        said = (getattr(error, "message", None) or str(error)).strip().partition("\n")[0]
        if isinstance(error, exceptions.ConfigurationError):
            return f"NEO4J_URI is not a usable address: {said}\nWrite it like bolt://localhost:7687."
        if isinstance(error, exceptions.AuthError) or "AuthenticationRateLimit" in code:
            managed = "Put the password that you set in mirlink-neo4j/password in the workspace, or delete that file."
            fix = managed if self.address.browser else "Check NEO4J_USERNAME and NEO4J_PASSWORD."
            return f"Neo4j at {uri} refused the sign-in.\n{fix}"
        if isinstance(error, exceptions.DriverError) or "DatabaseUnavailable" in code:
            fix = "Run the command again" if self.address.browser else "Check NEO4J_URI, and that the server is up"
            return f"Neo4j at {uri} does not answer. {fix}; nothing half-written will count."
        if "DatabaseNotFound" in code:
            return f"Neo4j at {uri} has no database {self.address.database!r}. Check NEO4J_DATABASE."
        if "AccessMode" in code or "read access mode" in said:
            return "This query would change the graph. Add --write (in Python, write=True) if you mean it."
        return f"Neo4j refused: {said}"


def run_steps(transaction: neo4j.ManagedTransaction, steps: list[Step]) -> list[Row]:
    """Run the steps, for the last one's rows."""
    return [[dict(record.items()) for record in transaction.run(text, dict(values))] for text, values in steps][-1]


def _plain(value: Any) -> Any:
    """The value in JSON's types."""
    if isinstance(value, neo4j.graph.Path):
        return [_plain(node) for node in value.nodes]
    if isinstance(value, neo4j.graph.Entity | dict):
        return {name: _plain(item) for name, item in value.items()}
    if hasattr(value, "iso_format"):
        return value.iso_format()
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return f"<{len(value)} bytes>" if isinstance(value, bytes | bytearray) else value
