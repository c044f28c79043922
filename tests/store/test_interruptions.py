"""Commands that are killed, and commands that run at once."""

import itertools
import os
import signal
import subprocess
import sys
import time
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from mirlink.cypher import recipes
from mirlink.server import Server
from mirlink.store.database import Database
from tests import study
from tests.conftest import a_place, connected

RUN_PROPERTIES = ("loaded", "position", "created", "run", "id", "key")


class Died(BaseException):
    pass


def start(*words):
    command = [sys.executable, "-m", "mirlink", *map(str, words)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def outline(place):
    """The graph, less what differs between two runs of one command."""
    return sorted(line for line in place.snapshot(RUN_PROPERTIES) if "result:" not in line), place.cypher(
        "MATCH (r:Run) RETURN r.stale AS stale, COUNT { (r)-[:USED]->() } AS used ORDER BY r.created"
    )


@pytest.mark.parametrize("verb", ["load", "replace", "unload", "predict", "delete"])
def test_dying_at_each_transaction_leaves_before_or_after(graph, place, tmp_path, monkeypatch, verb):
    links = study.drug_links().head(12)
    work = {
        "load": lambda: graph.load_mirbase(*study.mirbase(tmp_path)),
        "replace": lambda: graph.load_interactions(study.drug_links().iloc[6:18], "mirna-ef", name="links"),
        "unload": lambda: graph.unload("links"),
        "predict": lambda: graph.predict("mirna-ef", "degree", top=1),
        "delete": lambda: graph.delete_run(graph.runs()["id"][0]),
    }[verb]

    def prepare():
        place.empty()
        graph.load_interactions(links, "mirna-ef", name="links")
        graph.predict("mirna-ef", "degree", top=2)
        return outline(place)

    before = prepare()
    work()
    after = outline(place)
    assert before != after
    commit, seen = Database.commit, []
    for survives in itertools.count():
        if not seen or seen[-1] == after:
            prepare()
        budget = itertools.count()

        def mortal(*args, budget=budget, survives=survives, **kwargs):
            if next(budget) >= survives:
                raise Died
            return commit(*args, **kwargs)

        with monkeypatch.context() as patch:
            patch.setattr(Database, "commit", mortal)
            try:
                work()
                break
            except Died:
                pass
        graph.sources()
        seen.append(outline(place))
        assert seen[-1] in (before, after), f"died after {survives} transactions"
    assert before in seen
    assert after in seen


@pytest.fixture
def many_links(tmp_path):
    random = np.random.default_rng(0)
    table = pd.DataFrame({"miRNA": random.integers(0, 300, 30_000), "lncRNA": random.integers(0, 2_000, 30_000)})
    table.assign(miRNA="miR-" + table["miRNA"].astype(str), lncRNA="T" + table["lncRNA"].astype(str)).to_csv(
        tmp_path / "many.csv", index=False
    )
    return tmp_path / "many.csv"


def once_it_writes(place, process, edge_type, count=0):
    """Return when the number of these edges has changed, with the command still running."""
    while place.cypher(f"MATCH ()-[r:{edge_type}]->() RETURN count(r) AS n")[0]["n"] == count:
        assert process.poll() is None, process.communicate()
        time.sleep(0.01)


def test_sigkill_and_ctrl_c(graph, place, cli, many_links):
    graph.load_interactions(study.drug_links(), "mirna-ef")
    before, reported = place.snapshot(), len(study.drug_links())
    for how, status in (signal.SIGKILL, -9), (signal.SIGINT, 130):
        with start("load", "interactions", many_links, "--between", "mirna-lncrna") as load:
            once_it_writes(place, load, "REPORTED", reported)
            load.send_signal(how)
            assert "Traceback" not in load.communicate()[1]
            assert load.returncode == status
        assert len(cli.rows("sources")) == 1
        assert place.snapshot() == before

    graph.load_interactions(many_links, "mirna-lncrna")
    with start("predict", "mirna-lncrna", "--method", "degree", "--top", 100) as predict:
        once_it_writes(place, predict, "PREDICTED")
        predict.kill()
    assert place.cypher("MATCH ()-[p:PREDICTED]->() RETURN count(p) > 0 AS left") == [{"left": True}]
    name = place.cypher("MATCH (a)-[:PREDICTED]->() RETURN a.id AS id LIMIT 1")[0]["id"]
    assert place.cypher(recipes()["best"].text, name=name, run=None, limit=None) == []
    assert cli.rows("runs") == []
    assert place.cypher("MATCH ()-[p:PREDICTED]->() RETURN count(p) AS n") == [{"n": 0}]


def test_commands_at_once_all_succeed(graph, place, tmp_path):
    links = study.drug_links()
    for number in range(3):
        links.iloc[number * 20 : number * 20 + 40].to_csv(tmp_path / f"{number}.csv", index=False)
    loads = [start("load", "interactions", tmp_path / f"{number}.csv", "--between", "mirna-ef") for number in range(3)]
    outputs = [load.communicate() for load in loads]
    assert [load.returncode for load in loads] == [0, 0, 0], outputs
    together = place.snapshot()
    place.empty()
    for number in range(3):
        graph.load_interactions(tmp_path / f"{number}.csv", "mirna-ef")
    assert place.snapshot() == together


def test_a_killed_server_and_a_backup(tmp_path, cli, many_links):
    with a_place("managed", tmp_path / "workspace") as place, connected(place) as graph:
        graph.load_interactions(study.drug_links(), "mirna-ef", name="drugs")
        graph.predict("mirna-ef", "degree")
        before = place.snapshot()
        with start("load", "interactions", many_links, "--between", "mirna-lncrna") as load:
            once_it_writes(place, load, "REPORTED", len(study.drug_links()))
            os.kill(Server(place.folder).status()["pid"], signal.SIGKILL)
            assert "does not answer" in load.communicate()[1]
            assert load.returncode == 1
        assert graph.sources()["name"].tolist() == ["drugs"]
        assert replace(place, address=Server(place.folder).start()).snapshot() == before

        with start("load", "interactions", many_links, "--between", "mirna-lncrna") as load:
            once_it_writes(place, load, "REPORTED", len(study.drug_links()))
            cli.rows("db", "backup", tmp_path / "graph.dump")
            assert load.wait() == 0
        before = place.snapshot()
        graph.unload("drugs")
        assert "--overwrite" in cli.error("db", "restore", tmp_path / "graph.dump")
        assert graph.sources()["name"].tolist() == ["many.csv"]
        cli.rows("db", "restore", tmp_path / "graph.dump", "--overwrite")
        assert replace(place, address=Server(place.folder).start()).snapshot() == before
        (status,) = cli.rows("db", "status")
        assert status["running"]
        assert "password" not in status
        assert cli.rows("db", "status", "--show-password")[0]["password"] == place.address.password
        assert not cli.rows("db", "stop")[0]["running"]
