"""The store beside py2neo, on one server with one schema. Each race raises if the graphs or matrices differ."""

from itertools import islice

import numpy as np
import pandas as pd
import py2neo
from py2neo import bulk
from scipy import sparse

from benchmarks import kernels, simulated
from benchmarks.bench import require, timed, workspace
from mirlink.derive import derive
from mirlink.store import pull, results
from mirlink.workflows.load import links_of

TRANSCRIPTS, LINKS, PREDICTIONS, BATCH = 100_000, 500_000, 1_000_000, 10_000
KEY = ("Mirlink", "key")
CONTENTS = """
CALL () { MATCH (n:Mirlink) WHERE n:MiRNA OR n:LncRNA RETURN count(n) AS nodes, sum(size(keys(n))) AS properties }
CALL () { MATCH (a)-[r:REPORTED]->(b) RETURN count(r) AS rows, sum(r.line * size(a.name + b.name)) AS lines }
CALL () { MATCH ()-[r:INTERACTS_WITH]->() RETURN count(r) AS links, sum(size(r.sources)) AS sources }
RETURN *
"""


def peer_of(bench):
    address = bench.graph.connected().address
    return py2neo.Graph(address.uri, auth=(address.user, address.password))


def in_batches(write, peer, rows, *args, **kwargs):
    rows = iter(rows)
    while batch := list(islice(rows, BATCH)):
        write(peer.auto(), batch, *args, **kwargs)


def peer_load(peer, graph):
    """py2neo is handed the finished nodes and edges, so reading the file and resolving names cost it nothing."""
    reported = graph.readings[0].reported
    nodes = {
        label: [node | {"digest": 0} for key, node in graph.nodes.items() if key.startswith(label.lower())]
        for label in ("MiRNA", "LncRNA")
    }
    rows = [
        (a, {"source": "links.tsv", "line": line}, b) for a, b, line in reported[["start", "end", "line"]].to_numpy()
    ]
    links = [
        (a, {"sources": ["links.tsv"], "pmids": []}, b) for a, b in graph.interactions[["start", "end"]].to_numpy()
    ]

    def write():
        for label, own in nodes.items():
            in_batches(bulk.merge_nodes, peer, own, KEY, labels={label})
        in_batches(bulk.merge_relationships, peer, rows, ("REPORTED", "source", "line"), KEY, KEY)
        in_batches(bulk.merge_relationships, peer, links, "INTERACTS_WITH", KEY, KEY)

    return timed(write)[1]


def race_load(bench):
    path, peer = bench.folder / "links.tsv", peer_of(bench)
    peer_s = peer_load(peer, derive([links_of(path, "mirna-lncrna")]))
    theirs = peer.run(CONTENTS).data()
    peer.run("MATCH ()-[r]->() CALL (r) { DELETE r } IN TRANSACTIONS OF 20000 ROWS")
    peer.run("MATCH (n) WHERE n:MiRNA OR n:LncRNA CALL (n) { DELETE n } IN TRANSACTIONS OF 20000 ROWS")
    _, ours_s = timed(lambda: bench.graph.load_interactions(path, "mirna-lncrna"))
    agreement = require(peer.run(CONTENTS).data() == theirs, "same counts and checksums")
    return {
        "work": f"loading {LINKS:,} new links",
        "peer": "py2neo.bulk, merge",
        "ours_s": ours_s,
        "peer_s": peer_s,
        "agreement": agreement,
    }


def race_pull(bench):
    def with_py2neo():
        table = (
            peer_of(bench)
            .run("MATCH (a:MiRNA)-[:INTERACTS_WITH]->(b:LncRNA) RETURN a.id AS a, b.id AS b")
            .to_data_frame()
        )
        (rows, row_ids), (columns, column_ids) = pd.factorize(table["a"]), pd.factorize(table["b"])
        return sparse.csr_array((np.ones(len(table)), (rows, columns))), row_ids, column_ids

    ours, ours_s = timed(lambda: bench.graph.matrix("mirna-lncrna"), repeats=5)
    (theirs, rows, columns), peer_s = timed(with_py2neo, repeats=3)
    same = (theirs[rows.get_indexer(ours.rows)][:, columns.get_indexer(ours.columns)] != ours.links).nnz == 0
    work = f"{LINKS:,} links into a sparse matrix"
    return {
        "work": work,
        "peer": "py2neo, pandas",
        "ours_s": ours_s,
        "peer_s": peer_s,
        "agreement": require(same, "same matrix"),
    }


def race_predictions(bench):
    random, peer = np.random.default_rng(0), peer_of(bench)
    with bench.graph.locked() as database:
        mirnas, lncrnas = (pull.entities_of(database, kind, "Homo sapiens", False) for kind in ("mirna", "lncrna"))
        # As in a run: ten for each transcript, with some miRNAs picked far more often than others.
        fame = random.lognormal(size=len(mirnas))
        rows = random.choice(len(mirnas), PREDICTIONS, p=fame / fame.sum())
        columns = np.arange(PREDICTIONS) // (PREDICTIONS // TRANSCRIPTS)
        scores = random.random(PREDICTIONS)
        values = pd.DataFrame({"score": scores, "precision": scores / 2, "rank": np.arange(PREDICTIONS) % 10 + 1})
        keys = dict(database.ask("MATCH (n:Mirlink) RETURN collect([id(n), n.key]) AS keys", {})[1][0]["keys"])
        starts, ends = mirnas.nodes[rows], lncrnas.nodes[columns]
        theirs = [
            (keys[a], ["theirs00", "ensemble", *own], keys[b])
            for a, b, own in zip(starts.tolist(), ends.tolist(), values.astype(object).to_numpy().tolist(), strict=True)
        ]
        total = "MATCH (a)-[p:PREDICTED]->(b) RETURN [count(p), round(sum(p.score * p.rank * size(a.name + b.name)))]"
        names = ["run", "method", *values]
        _, peer_s = timed(
            lambda: in_batches(bulk.create_relationships, peer, theirs, "PREDICTED", KEY, KEY, keys=names)
        )
        expected = peer.evaluate(total)
        peer.run("MATCH ()-[r:PREDICTED]->() CALL (r) { DELETE r } IN TRANSACTIONS OF 20000 ROWS")
        provenance = pull.provenance(database, ["mirna-lncrna"], [], pull.Scope("Homo sapiens", [], []))
        edges = results.Edges(starts, ends, values, {"method": "ensemble"})
        _, ours_s = timed(lambda: results.write(database, "Run", [{}], provenance, edges))
    agreement = require(peer.evaluate(total) == expected, "same count and checksum")
    return {
        "work": f"writing {PREDICTIONS:,} predictions",
        "peer": "py2neo.bulk, create",
        "ours_s": ours_s,
        "peer_s": peer_s,
        "agreement": agreement,
    }


def race_spm_command(bench, dense_seconds):
    """The whole command, on the kernel's inputs, against the dense kernel alone."""
    links, lncrna_levels, mirna_levels = kernels.spm_study()
    lncrnas, mirnas = [f"T{n:04}" for n in range(links.shape[0])], [f"miR-{n + 1000}" for n in range(links.shape[1])]
    rows, columns = links.nonzero()
    table = pd.DataFrame({"miRNA": np.take(mirnas, columns), "lncRNA": np.take(lncrnas, rows)})
    bench.graph.load_interactions(table, "mirna-lncrna", name="spm-links")
    bench.graph.load_expression(pd.DataFrame(lncrna_levels, lncrnas).add_prefix("s"), "lncrna", name="spm-lncrnas")
    bench.graph.load_expression(pd.DataFrame(mirna_levels, mirnas).add_prefix("s"), "mirna", name="spm-mirnas")
    seconds = []
    for _ in range(3):
        bench.forget()
        ran = bench.run("predict", "mirna-lncrna", "--method", "spm", "--format", "json")
        bench.graph.delete_run(ran.rows[0]["id"])
        seconds.append(ran.seconds)
    for name in bench.graph.sources()["name"]:
        bench.graph.unload(name)
    return {
        "work": "the same SPM as a whole command: start-up, Neo4j and a held-out fit included",
        "peer": "dense NumPy, kernel alone",
        "ours_s": sorted(seconds)[1],
        "peer_s": dense_seconds,
        "agreement": "as the kernel",
    }


def races(dense_seconds=None):
    with workspace() as bench:
        if dense_seconds:
            yield race_spm_command(bench, dense_seconds)
        # Both sides meet a server whose compiler has already seen their kind of work.
        simulated.transcriptome(bench.folder, TRANSCRIPTS // 5, seed=1)
        race_load(bench)
        bench.graph.unload("links.tsv")
        simulated.transcriptome(bench.folder, TRANSCRIPTS, LINKS)
        yield from (race(bench) for race in (race_load, race_pull, race_predictions))
