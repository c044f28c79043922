import stat

import pytest

from mirlink import MirlinkError
from mirlink.server import Server
from mirlink.server.java import is_alive
from tests.server.support import ask, command, kill, wait_for

KEPT = "MATCH (n:Kept) RETURN n.name"


@pytest.fixture(scope="module")
def backup(shared, tmp_path_factory):
    """A backup of one Saved node and a constraint, taken from a server that had crashed."""
    address = shared.start()
    ask(address, "MATCH (n) DETACH DELETE n")
    ask(address, "CREATE CONSTRAINT saved FOR (n:Saved) REQUIRE n.name IS UNIQUE")
    ask(address, "CREATE (n:Saved {name: 'lncRNA-β'})-[:LINK {score: 0.25}]->(n)")
    kill(shared)
    path = tmp_path_factory.mktemp("backups") / "my stüdy.dump"
    shared.backup(path)
    assert not shared.status()["running"]
    assert list(path.parent.iterdir()) == [path]
    return path


def holds_the_backup(address):
    graph = ask(address, "MATCH (n) OPTIONAL MATCH (n)-[link]->() RETURN [n.name, link.score]")
    return graph == [["lncRNA-β", 0.25]] and ask(address, "SHOW CONSTRAINTS YIELD name") == ["saved"]


def test_a_backup_opens_in_a_fresh_workspace(backup, fresh):
    fresh.restore(backup)
    assert not fresh.status()["running"]
    fresh.home.data.rename(fresh.home.replaced)  # as a later restore leaves it, if killed between its two renames
    assert holds_the_backup(fresh.start())
    assert stat.S_IMODE(fresh.home.password_file.stat().st_mode) == 0o600

    process = fresh.home.server()
    moved = Server(fresh.workspace.rename(fresh.workspace.with_name("moved while running")))
    moved.stop()
    assert not is_alive(process)


def test_restore_replaces_a_store_only_when_told_to(backup, server):
    address = server.start()
    with pytest.raises(MirlinkError, match="--overwrite"):
        server.restore(backup)
    assert ask(address, KEPT) == ["miR-β"]
    server.restore(backup, overwrite=True)
    assert holds_the_backup(address)  # running again, on the same port and with the same password


@pytest.mark.parametrize(
    "spoil",
    [
        lambda whole: b"mirna,lncrna\n",
        lambda whole: whole[:-1],
        lambda whole: whole[:5000] + bytes([whole[5000] ^ 1]) + whole[5001:],
    ],
    ids=["another file", "cut short", "one bit wrong"],
)
def test_a_bad_backup_changes_nothing(backup, server, tmp_path, spoil):
    address, pid = server.start(), server.status()["pid"]
    (tmp_path / "bad.dump").write_bytes(spoil(backup.read_bytes()))
    with pytest.raises(MirlinkError, match=r"Could not restore .*\nThe workspace is as it was"):
        server.restore(tmp_path / "bad.dump", overwrite=True)
    assert (ask(address, KEPT), server.status()["pid"]) == (["miR-β"], pid)
    assert not server.home.aside.folder.exists()


def test_a_killed_restore_leaves_the_old_store_and_no_process(backup, server):
    code = "import sys; from mirlink.server import Server; Server(sys.argv[1]).restore(sys.argv[2], overwrite=True)"
    with command(server, code, backup) as restoring:
        wait_for(lambda: server.home.aside.state().pid)
        restoring.kill()
    assert ask(server.start(), KEPT) == ["miR-β"]
    assert not server.home.aside.processes()


def test_backup_keeps_an_existing_file_unless_told_and_leaves_the_server_up(server, tmp_path):
    address, path = server.start(), tmp_path / "mine.dump"
    path.write_text("mine")
    with pytest.raises(MirlinkError, match="--overwrite"):
        server.backup(path)
    assert path.read_text() == "mine"
    server.backup(path, overwrite=True)
    assert path.read_bytes().startswith(b"DZV1")  # a Neo4j dump
    assert ask(address, KEPT) == ["miR-β"]


def test_impossible_requests_name_the_cause(fresh, tmp_path):
    for call, path, cause in [
        (fresh.backup, tmp_path / "a.dump", "nothing to back up"),
        (fresh.backup, tmp_path, "is a folder"),
        (fresh.backup, tmp_path / "absent" / "a.dump", "no folder"),
        (fresh.restore, tmp_path / "absent.dump", "no file"),
    ]:
        with pytest.raises(MirlinkError, match=cause):
            call(path)
