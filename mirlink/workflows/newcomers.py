"""Ranks partners for a sequence or a structure that is not in the graph."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from mirlink import FilePath, loaders
from mirlink.errors import MirlinkError
from mirlink.kinds import STORED_PAIRS, TITLES, Pair, kind_of
from mirlink.loaders.chemistry import readable
from mirlink.progress import warn
from mirlink.store import state
from mirlink.store.database import Row
from mirlink.workflows import rescoring, runs
from mirlink.workflows.workspace import Workspace

LONGEST_MATURE = 35
MOST_SEQUENCES = 20


def newcomers(
    workspace: Workspace,
    sequence: FilePath | None,
    smiles: str | None,
    kind: str | None,
    pair: str | None,
    method: str | None,
    latin: str,
) -> Iterator[tuple[Row, list[Row]]]:
    """For each newcomer and each kind of partner: what to say of the method, and all partners, best first."""
    entities = _sequences(Path(sequence), kind) if sequence is not None else [_compound(smiles or "")]
    with workspace.locked() as database:
        pairs = [Pair.parse(pair)] if pair else [Pair.parse(name) for name in state.linked_pairs(database, latin)]
        for own in sorted({one for one, _, _, _ in entities}):
            if not any(own in kinds.kinds for kinds in pairs):
                wanted = next(name for name in STORED_PAIRS if own in name)
                raise MirlinkError(
                    f"Ranking partners for a new {TITLES[own]} needs known links, such as {wanted}, for {latin}."
                )
        asked = [kinds for kinds in pairs if any(one in kinds.kinds for one, _, _, _ in entities)]
        settings = [rescoring.settings(database, kinds, latin, method or "ensemble") for kinds in asked]
        reruns = [rescoring.Rerun.of(workspace, one) for one in settings]
    for rerun in reruns:
        kinds, network = rerun.selection.pair.kinds, rerun.data.network
        for own, name, field, value in entities:
            if own not in kinds:
                continue
            axis = kinds.index(own)
            side = (network.rows, network.columns)[axis]
            held = getattr(side, field) or ()
            if not any(held):
                warn(
                    f"No {TITLES[own]} in the graph has such a feature to learn from, so this ranking is by popularity."
                )
            elif value in held:
                twin = (side.names or side.ids)[held.index(value)]
                warn(
                    f"This is {twin}, ranked as if new, so known partners may be listed. `top` on its name omits them."
                )
            features = {field: value} | ({"precursor": True} if own == "mirna" and len(value) > LONGEST_MATURE else {})
            wider = rescoring.with_newcomer(network, axis, ids=name, names=name, **features)
            if not (candidates := rerun.candidates(axis, np.array([len(side)]), wider)):
                raise MirlinkError(
                    f"The method {rerun.choice.name} cannot rank something with no link. Leave --method out."
                )
            yield {"method": rerun.choice.name, "run": None}, candidates
        for text in [
            *rerun.model.notes,
            *runs.cautions(runs.verdict(rerun.calibration) | {"method": rerun.choice.name}),
        ]:
            warn(text)


def _sequences(path: Path, kind: str | None) -> list[tuple[str, str, str, str]]:
    found = loaders.read_query_sequence(path.expanduser())
    if len(found) > MOST_SEQUENCES:
        raise MirlinkError(
            f"{path.name} has {len(found):,} sequences, and `top` takes {MOST_SEQUENCES}.\n"
            "For more, use `mirlink load sequences` and `mirlink predict`."
        )
    by_length = {True: "mirna", False: "lncrna"}
    return [
        (kind_of(kind) if kind else by_length[len(bases) <= LONGEST_MATURE], name, "sequences", bases)
        for name, bases in found
    ]


def _compound(smiles: str) -> tuple[str, str, str, str]:
    if len(smiles.split()) != 1 or not readable(smiles.strip()):
        raise MirlinkError(f"{smiles!r} is not a SMILES that RDKit can read. Check its brackets and ring numbers.")
    return "ef", smiles.strip(), "smiles", smiles.strip()
