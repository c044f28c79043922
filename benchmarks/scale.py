"""Time and memory as the data grows."""

from benchmarks import simulated
from benchmarks.bench import seconds, timed, workspace
from mirlink.cypher import recipes
from tests.real_data import DATA

LNCRNASNP2 = 3_132, 38_161


def _cost(*runs):
    return f"{seconds(sum(ran.seconds for ran in runs))}, {max(ran.gibibytes for ran in runs):.1f} GiB"


def _loaded(bench, transcripts):
    simulated.transcriptome(bench.folder, transcripts)
    return [
        bench.run("load", "mirbase", DATA / "mirbase" / "mature.fa"),
        bench.run("load", "interactions", bench.folder / "links.tsv", "--between", "mirna-lncrna"),
        bench.run("load", "sequences", bench.folder / "transcripts.fa", "--kind", "lncrna"),
    ]


def transcriptomes(sizes=(1_000, 10_000, 100_000)):
    """Load, then predict with the default method; then the quick commands, on what that stored."""
    for size in map(int, sizes):
        with workspace() as bench:
            loads = _loaded(bench, size)
            predict = bench.run("predict", "mirna-lncrna", "--top", 10, "--format", "json")
            (run,) = predict.rows
            tops = sorted(bench.run("top", "hsa-miR-21-5p").seconds for _ in range(5))
            yield {
                "transcripts": f"{size:,}",
                "load": _cost(*loads),
                "predict": _cost(predict),
                "in all": _cost(*loads, predict),
                "predictions": f"{run['predictions']:,}",
                "`top`": seconds(tops[2]),
                "slowest recipe for one entity": _slowest_recipe(bench),
                "`runs delete`": _cost(bench.run("runs", "delete", run["id"])),
            }


def _slowest_recipe(bench):
    database, times = bench.graph.reading(), {}
    for recipe in recipes().values():
        if "name" in recipe.parameters:
            for name, other in ("hsa-miR-21-5p", "sim-lnc-1:1"), ("sim-lnc-1:1", "sim-lnc-2:1"):
                values = dict.fromkeys(recipe.parameters) | {"name": name, "other": other}
                taken = timed(lambda recipe=recipe, values=values: database.ask(recipe.text, values), repeats=5)[1]
                times[taken] = recipe.name
    return f"{max(times) * 1000:.0f} ms ({times[max(times)]})"


def papers(size=100_000):
    """The papers' methods at full size. brwmll is SNF, BRW and ML-KNN. The cache is emptied before each."""
    with workspace() as bench:
        _loaded(bench, int(size))
        for method in ("spm", "brwmll"):
            bench.forget()
            ran = bench.run("predict", "mirna-lncrna", "--method", method, "--format", "json")
            (found,) = bench.graph.query(
                cypher="MATCH (r:Run {id: $id}) RETURN r.approximations AS a", id=ran.rows[0]["id"]
            )["a"]
            yield {"method": method, "predict": _cost(ran), "approximations in the Run": "; ".join(found)}


def loading():
    for factor in (1, 3, 10):
        transcripts, links = (factor * size for size in LNCRNASNP2)
        with workspace() as bench:
            simulated.transcriptome(bench.folder, transcripts, links)
            ran = bench.run("load", "interactions", bench.folder / "links.tsv", "--between", "mirna-lncrna")
            yield {"size": f"{factor} × lncrnasnp2", "links": f"{links:,}", "load": _cost(ran)}
