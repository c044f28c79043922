"""Every method on the public sets, one set in the workspace at a time."""

from benchmarks.bench import workspace
from mirlink.methods import METHODS

SETS = {
    "eplmi": "mirna-lncrna",
    "slnpm": "mirna-lncrna",
    "lncrnasnp2": "mirna-lncrna",
    "sm2mir": "mirna-ef",
    "ncdr": "mirna-ef",
}
FIGURES = ("auc", "aupr", "recall_at_10")


def _each_set(names):
    with workspace() as bench:
        for name in names or SETS:
            bench.graph.load_dataset(name)
            yield name, bench.graph
            bench.graph.unload(name)


def _cell(row, spread=False):
    texts = (f"{row[name]:.3f}" + (f" ± {row[name + '_sd']:.3f}" if spread else "") for name in FIGURES)
    return " / ".join(text.replace("0.", ".") for text in texts)


def all_methods(*names):
    """A table for each set: AUC / AUPR / top-10 recall, over 5 folds with seed 0."""
    for name, graph in _each_set(names):
        found = graph.evaluate(SETS[name], "all")
        table = [
            {name: method} | {row["split"]: _cell(row) for row in found[found["method"] == method].to_dict("records")}
            for method in METHODS
        ]
        spreads = found[found["method"] == "ensemble"].to_dict("records")
        spread = {row["split"]: _cell({one: row[f"{one}_sd"] for one in FIGURES}) for row in spreads}
        yield [table[0], {name: "its spread"} | spread, *table[1:]]


def hard_splits():
    """sm2mir's publications and new compounds vary most from fold to fold, so they are judged on five repeats."""
    for name, graph in _each_set(["sm2mir"]):
        for row in graph.evaluate(SETS[name], splits=["publications", "columns"], repeats=5).to_dict("records"):
            yield {
                "split": row["split"],
                "method": row["method"],
                "AUC / AUPR / top-10 recall": _cell(row, spread=True),
            }


def large_forms(*names):
    """What the approximate forms cost, with random pairs hidden."""
    for name, graph in _each_set(names):
        row = {"set": name}
        for method in ("ensemble", "brwmll", "spm"):
            exact, large = (
                graph.evaluate(SETS[name], method, "pairs", form=form).iloc[0] for form in ("exact", "large")
            )
            row[method] = (
                f"{large['auc'] - exact['auc']:+.4f}, {large['recall_at_10'] / exact['recall_at_10'] - 1:+.1%}"
            )
        yield row
