"""Why a pair scores as it does."""

from typing import cast

import numpy as np

from mirlink.errors import MirlinkError
from mirlink.graphalg.ensemble import Ensemble
from mirlink.kinds import TITLES, Pair
from mirlink.progress import note, warn
from mirlink.store import catalog
from mirlink.store.database import Row
from mirlink.workflows import evidence, names, rescoring, runs, selection
from mirlink.workflows.workspace import Workspace

NEIGHBOURS = 5


def explain(workspace: Workspace, first: str, second: str, species: str | None = None) -> list[Row]:
    """The ensemble's reasons for any pair, stored or not, in four sections: pair, signals, support and sites.

    The signals' contributions add up to the score. Of a gene, it takes the transcript that scores best, and one
    that is reported with the other end before any that is not.
    """
    with workspace.locked() as database:
        ends = [names.find(database, name, species) for name in (first, second)]
        if ends[0][0]["kind"] == ends[1][0]["kind"]:
            raise MirlinkError(
                f"Both are {TITLES[ends[0][0]['kind']]}s, and links join two kinds. Try `mirlink query common`."
            )
        pair = Pair.parse(f"{ends[0][0]['kind']}-{ends[1][0]['kind']}")
        ends.sort(key=lambda nodes: pair.kinds.index(nodes[0]["kind"]))
        latin = ends[0][0]["species"]
        if pair.columns == "lncrna" and ends[1][0]["species"] != latin:
            raise MirlinkError(
                f"One is of {latin} and the other of {ends[1][0]['species']}. Name the species with --species."
            )
        held = [
            run
            for run in catalog.results(database, "Run")
            if runs.covers(run, ends[1][0]) and runs.covers(run, ends[0][0])
        ]
        if latest := runs.latest(held, latin):
            pair = Pair.parse(latest[0]["pair"])
            if latest[0]["method"] != "ensemble":
                note(
                    f"These are the ensemble's reasons. The latest run used {latest[0]['method']}, whose scores differ."
                )
        rerun = rescoring.Rerun.of(workspace, rescoring.settings(database, pair, latin, "ensemble"))
        data, keys = rerun.data, {node["key"] for nodes in ends for node in nodes}
        if not keys <= {*data.rows.keys, *data.columns.keys}:
            data = selection.pulled(workspace, rerun.selection, other_links=True, include=keys)
    rows, columns = (np.flatnonzero([key in keys for key in axis.keys]) for axis in (data.rows, data.columns))
    if not len(rows) or not len(columns):
        raise MirlinkError(f"No loaded source names both {first!r} and {second!r} any more. Load them again.")
    network = data.network
    model = cast(Ensemble, rerun.model if data is rerun.data else rerun.model_for(network))
    scores = model.scores(columns)[rows]
    down, across = np.unravel_index((scores + 2 * data.known[:, columns][rows].toarray()).argmax(), scores.shape)
    row, column, score = int(rows[down]), int(columns[across]), float(scores[down, across])

    database = workspace.reading()
    (known,) = evidence.reported(database, data, [(row, column)])
    (through,) = data.known_through(np.array([row]), np.array([column]))
    # The calibration knows the run's own entities, and takes any place past them for a newcomer.
    places = [
        np.array([base.keys.index(key) if key in base.keys else len(base.keys)])
        for base, key in ((rerun.data.rows, data.rows.keys[row]), (rerun.data.columns, data.columns.keys[column]))
    ]
    precision = None if known["sources"] else float(rerun.calibration.precision(np.array([score]), *places)[0])
    status = "known" if known["sources"] else f"known through {through}" if through else "not reported"
    source, target = (side.names or side.ids for side in (network.rows, network.columns))
    if scores.size > 1:
        note(f"Of {scores.size} pairs with these names, this is {source[row]} and {target[column]}.")
    if pair.stored == "mirna-lncrna" and (cause := evidence.why_no_sites(network, row, column)):
        warn(f"Seed sites could not be sought: {cause}.")
    sections = {
        "pair": [
            {"source": source[row], "target": target[column], "status": status, "score": score, "precision": precision}
            | known
        ],
        "signals": [
            {"signal": name, "contribution": value} for name, value in model.contributions(row, column).items()
        ],
        "support": evidence.supporting(database, data, [(row, column)], NEIGHBOURS)[0],
        "sites": evidence.seed_sites(network, row, column),
    }
    for text in model.notes:
        warn(text)
    return [{"section": section} | one for section, found in sections.items() for one in found]
