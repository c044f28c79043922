"""Every command and its Python twin, on the public sets and on the demo's small study."""

import itertools

from benchmarks.bench import seconds, timed, workspace
from mirlink.workflows.demo import load_simulation


def budgets():
    """In the order in which a new user meets them, on a server that has only just started, with an empty cache."""
    with workspace() as bench:
        steps = [
            ("load dataset lncrnasnp2", 15),
            ("predict mirna-lncrna --method spm", 5),
            ("load dataset sm2mir", None),
            ("predict mirna-ef --method brwmll", 5),
            ("similarity", 30),
        ]
        for words, budget in steps:
            bench.forget()
            yield _row(words, bench.run(*words.split()).seconds, budget)
        for words, budget in ("top gemcitabine", 0.6), ("--help", 0.15):
            yield _row(words, sorted(bench.run(*words.split()).seconds for _ in range(5))[2], budget)
        bench.graph.db_stop()
        yield _row("demo", bench.run("demo").seconds, 25)


def _row(words, taken, budget):
    return {"command": f"`mirlink {words}`", "time": seconds(taken), "budget": f"{budget} s" if budget else ""}


def verbs(folder, ef, mirna, lncrna, tissue):
    """Each as a command line and as a call, and whether it is timed with an empty cache."""
    yield "predict mirna-ef", lambda graph: graph.predict("mirna-ef"), True
    yield "predict mirna-lncrna", lambda graph: graph.predict("mirna-lncrna"), True
    yield "predict mirna-ef --top 20", lambda graph: graph.predict("mirna-ef", top=20), False
    yield f"top {ef}", lambda graph: graph.top(ef), False
    yield f"top {ef} --expressed-in {tissue}", lambda graph: graph.top(ef, expressed_in=tissue), False
    yield "top --smiles CCOc1ccccc1", lambda graph: graph.top(smiles="CCOc1ccccc1"), False
    yield f"explain {mirna} {lncrna}", lambda graph: graph.explain(mirna, lncrna), False
    yield f"query paths name={ef}", lambda graph: graph.query("paths", name=ef), False
    yield "evaluate mirna-ef --method brwmll", lambda graph: graph.evaluate("mirna-ef", "brwmll"), False
    yield "network mirna-lncrna", lambda graph: graph.network("mirna-lncrna"), False
    yield f"report {folder}/r.html", lambda graph: graph.report(folder / "r.html"), False
    yield f"export {folder}/p.csv", lambda graph: graph.export(folder / "p.csv"), False
    yield f"export {folder}/n.graphml", lambda graph: graph.export(folder / "n.graphml"), False
    yield "sources", lambda graph: graph.sources(), False
    yield "runs", lambda graph: graph.runs(), False


def _both(bench, *names):
    for words, call, cold in verbs(bench.folder, *names):
        times = []
        for work in (lambda words=words: bench.run(*words.split()), lambda call=call: call(bench.graph)):
            if cold:
                bench.forget()
            times.append(seconds(timed(work)[1]))
        yield words.replace(f"{bench.folder}/", ""), *times


def twins():
    with workspace() as bench:
        load_simulation(bench.graph)
        small = list(_both(bench, "simulin-1", "sim-miR-3-5p", "sim-lnc-4", "liver"))
    with workspace() as bench:
        bench.graph.load_dataset("sm2mir", "eplmi")
        large = _both(bench, "gemcitabine", "hsa-miR-21-5p", "lnc-PAH-1", "liver")
        heads = ("command", "sm2mir + eplmi, CLI", "Python", "demo, CLI", "Python ")
        for (words, *real), (_, *demo) in zip(large, small, strict=True):
            yield dict(zip(heads, itertools.chain([f"`{words}`"], real, demo), strict=True))
