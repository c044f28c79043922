import pytest

from mirlink.server import Server
from tests.server.support import ask


@pytest.fixture(scope="package")
def shared(tmp_path_factory):
    awkward = "my stüdy 日本 'a' \"b\" 100% #1 & $x; c:d,e=f"
    server = Server(tmp_path_factory.mktemp("server") / awkward / ("long" * 50) / ("path" * 50))
    yield server
    server.stop()


@pytest.fixture
def server(shared):
    """A running server that these tests share, in a folder with an awkward name. Its graph is one Kept node."""
    address = shared.start()
    ask(address, "MATCH (n) DETACH DELETE n")
    ask(address, "CREATE (:Kept {name: 'miR-β'})")
    return shared


@pytest.fixture
def fresh(tmp_path):
    """The server of a workspace that does not exist yet."""
    server = Server(tmp_path / "nëw one")
    yield server
    server.stop()
