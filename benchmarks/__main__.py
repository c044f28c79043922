"""Prints the tables that docs/speed.md and docs/accuracy.md show: ``python -m benchmarks [TABLE [ARGUMENT]...]``."""

import sys

from benchmarks import accuracy, commands, kernels, scale, store
from benchmarks.bench import print_table, seconds


def races():
    """Us beside the peers, with the answers compared."""
    spm = kernels.race_spm()
    stored = store.races(spm["peer_s"])
    for rows in [spm], (race() for race in kernels.RACES if race is not kernels.race_spm), stored:
        yield from map(_race_row, rows)


def _race_row(race):
    times = {"mirlink": seconds(race["ours_s"]), "peer's time": seconds(race["peer_s"])}
    ratio = f"{race['peer_s'] / race['ours_s']:.1f}×"
    return {"work": race["work"], "peer": race["peer"], **times, "faster": ratio, "answers": race["agreement"]}


TABLES = {
    "races": races,
    "kernel": lambda name: [_race_row(getattr(kernels, f"race_{name}")())],
    "store": lambda: map(_race_row, store.races()),
    "budgets": commands.budgets,
    "commands": commands.twins,
    "loading": scale.loading,
    "scale": lambda *sizes: scale.transcriptomes(sizes) if sizes else scale.transcriptomes(),
    "scale-papers": scale.papers,
    "hard-splits": accuracy.hard_splits,
    "large-forms": accuracy.large_forms,
}

if __name__ == "__main__":
    name, *arguments = sys.argv[1:] or ["races"]
    if name == "accuracy":
        for table in accuracy.all_methods(*arguments):
            print_table(table)
    elif name in TABLES:
        print_table(TABLES[name](*arguments))
    else:
        sys.exit(f"The tables are: accuracy, {', '.join(TABLES)}.")
