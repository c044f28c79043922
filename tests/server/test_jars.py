import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from xml.etree import ElementTree

import pytest

from mirlink import MirlinkError, progress
from mirlink.server.jars import fetch, pinned, sha256
from mirlink.server.release import NEO4J


@pytest.fixture(scope="module")
def library():
    return fetch(NEO4J)[0].parent


@pytest.fixture
def repository(library, tmp_path, monkeypatch):
    """A Maven repository on loopback, and an empty cache. Yields the file of each jar that it serves."""
    files = []
    for jar in pinned(NEO4J):
        path = tmp_path.joinpath("repository", *jar.group.split("."), jar.artifact, jar.version, jar.name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.symlink_to(library / jar.name)
        files.append(path)
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "repository")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as served:
        threading.Thread(target=served.serve_forever, args=[0.02], daemon=True).start()
        monkeypatch.setenv("MIRLINK_MAVEN_URL", f"http://127.0.0.1:{served.server_port}/")
        monkeypatch.setenv("MIRLINK_CACHE", str(tmp_path / "my cächë"))
        yield files
        served.shutdown()


@pytest.fixture
def counted():
    """The items that pass under a progress bar."""
    seen = []
    token = progress.tracker.set(lambda items, description, total: (seen.append(item) or item for item in items))
    yield seen
    progress.tracker.reset(token)


def are_sound(paths):
    return [sha256(path) for path in paths] == [jar.sha256 for jar in pinned(NEO4J)]


def test_the_pins_follow_the_pom():
    jars = pinned(NEO4J)
    asked = {
        tuple(part.text for part in each)
        for each in ElementTree.parse(NEO4J.pins / "pom.xml").findall(".//{*}dependency")
    }
    assert ("org.neo4j", "neo4j", NEO4J.version) in asked
    assert asked <= {(jar.group, jar.artifact, jar.version) for jar in jars}
    assert len({jar.name for jar in jars}) == len(jars)


def test_jars_come_without_maven_and_only_a_damaged_one_comes_again(repository, counted):
    paths = fetch(NEO4J)
    assert are_sound(paths)
    assert len(counted) == len(paths)
    paths[3].write_bytes(paths[3].read_bytes()[:-1])
    assert are_sound(fetch(NEO4J))
    assert len(counted) == len(paths) + 1


def test_a_broken_download_is_refused_and_the_next_try_works(repository, library):
    shutil.copytree(library, NEO4J.cache / "lib")
    served = repository[0]
    cached = NEO4J.cache / "lib" / served.name
    cached.unlink()
    served.unlink()
    with pytest.raises(MirlinkError, match=rf"Could not download {served.name}.*\n.*MIRLINK_MAVEN_URL"):
        fetch(NEO4J)
    served.write_text("<html>Sign in to the hotel's network</html>")
    with pytest.raises(MirlinkError, match="pinned SHA-256"):
        fetch(NEO4J)
    assert not cached.exists()
    shutil.copy(library / served.name, served)
    assert are_sound(fetch(NEO4J))


def test_jars_come_by_default_through_maven_where_there_is_one(library, tmp_path, monkeypatch, counted, caplog):
    caplog.set_level("INFO", "mirlink")
    monkeypatch.setenv("MIRLINK_CACHE", str(tmp_path / "my cächë"))
    paths = fetch(NEO4J)
    assert are_sound(paths)
    assert len(counted) == len(paths)
    assert "did not deliver" not in caplog.text
