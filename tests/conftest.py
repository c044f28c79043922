import json
from contextlib import contextmanager
from dataclasses import dataclass

import neo4j
import pytest
from click.testing import CliRunner
from distributed import LocalCluster
from hypothesis import HealthCheck, settings

import mirlink
from mirlink.cli import main
from mirlink.server import Server
from tests import own_server, study

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption(
        "--neo4j",
        choices=["managed", "2026", "container"],
        default="managed",
        help="The server for tests of the store: mirlink's own, one of the 2026 line, or Docker's, on testcontainers.",
    )


@pytest.fixture(scope="session", autouse=True)
def no_real_workspace(tmp_path_factory):
    """No test reaches the workspace or the server of whoever runs it."""
    with pytest.MonkeyPatch.context() as patch:
        for name in ("NEO4J_URI", "NEO4J_USERNAME", "NEO4J_PASSWORD", "NEO4J_DATABASE"):
            patch.delenv(name, raising=False)
        patch.setenv("MIRLINK_WORKSPACE", str(tmp_path_factory.mktemp("unused")))
        yield


@dataclass
class Place:
    """A workspace and its server."""

    folder: object
    address: object
    managed: bool

    @property
    def environment(self):
        own = {
            "NEO4J_URI": self.address.uri,
            "NEO4J_USERNAME": self.address.user,
            "NEO4J_PASSWORD": self.address.password,
        }
        return {"MIRLINK_WORKSPACE": str(self.folder)} | ({} if self.managed else own)

    def cypher(self, text, **parameters):
        """Ask through the official driver alone."""
        auth = self.address.user, self.address.password
        driver = neo4j.GraphDatabase.driver(self.address.uri, auth=auth, notifications_min_severity="OFF")
        with driver, driver.session() as session:
            return session.run(text, parameters).data()

    def empty(self):
        self.cypher("MATCH ()-[r]->() CALL (r) { DELETE r } IN TRANSACTIONS")
        self.cypher("MATCH (n) CALL (n) { DELETE n } IN TRANSACTIONS")

    def snapshot(self, without=("loaded", "position")):
        """The whole graph, in a form that can be compared."""
        nodes = self.cypher("MATCH (n) RETURN n.key AS key, labels(n) AS labels, properties(n) AS properties")
        edges = self.cypher(
            "MATCH (a)-[r]->(b) RETURN a.key AS a, type(r) AS type, b.key AS b, properties(r) AS properties"
        )
        for item in nodes + edges:
            item["labels"] = sorted(item.get("labels", ()))
            item["properties"] = {name: value for name, value in item["properties"].items() if name not in without}
        return sorted(json.dumps(item, sort_keys=True, default=str) for item in nodes + edges)


@contextmanager
def a_place(kind, folder):
    if kind == "managed":
        server = Server(folder)
        try:
            yield Place(folder, server.start(), managed=True)
        finally:
            server.stop()
    else:
        with own_server.own_server(folder / "own") if kind == "2026" else own_server.container_server() as address:
            yield Place(folder, address, managed=False)


@pytest.fixture(scope="session")
def shared_place(request, tmp_path_factory):
    with a_place(request.config.getoption("--neo4j"), tmp_path_factory.mktemp("workspace")) as place:
        yield place


@contextmanager
def connected(place):
    """An empty graph in this place, which commands and ``mirlink.connect()`` find through the environment."""
    place.empty()
    with pytest.MonkeyPatch.context() as patch:
        for name, value in place.environment.items():
            patch.setenv(name, value)
        with mirlink.connect() as connection:
            yield connection


@pytest.fixture
def place(shared_place):
    return shared_place


@pytest.fixture
def graph(place):
    """A connection to an empty graph."""
    with connected(place) as connection:
        yield connection


@pytest.fixture(scope="module")
def studied(shared_place, tmp_path_factory):
    """A connection to the small study of tests/study.py. A module that uses it does not use ``graph``."""
    with connected(shared_place) as connection:
        study.load(connection, tmp_path_factory.mktemp("study"))
        yield connection


@pytest.fixture(scope="module")
def workers():
    """A real Dask cluster of two worker processes."""
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1"}
    with LocalCluster(
        **options, dashboard_address=None, scheduler_kwargs={"dashboard_address": "127.0.0.1:0"}
    ) as local:
        yield local


class Command:
    """Runs the command line in this process."""

    def __call__(self, *words):
        return CliRunner().invoke(main, [str(word) for word in words], catch_exceptions=False)

    def rows(self, *words):
        result = self(*words, "--format", "json")
        assert result.exit_code == 0, result.stderr
        return json.loads(result.stdout)

    def error(self, *words):
        result = self(*words)
        assert result.exit_code == 1, result.output
        assert result.stdout == ""
        message = result.stderr[result.stderr.index("Error: ") :].strip()
        assert len(message.splitlines()) <= 2
        return message


@pytest.fixture
def cli():
    return Command()
