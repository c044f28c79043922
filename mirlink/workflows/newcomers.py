"""Ranks partners for a sequence or a structure that is not in the graph."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from mirlink import FilePath, loaders
from mirlink.errors import MirlinkError
from mirlink.graphalg.chemistry import skeleton
from mirlink.graphalg.network import Side
from mirlink.kinds import STORED_PAIRS, TITLES, Pair, kind_of
from mirlink.loaders.chemistry import readable
from mirlink.methods import METHODS
from mirlink.progress import note, warn
from mirlink.store import catalog, state
from mirlink.store.database import Database, Row
from mirlink.workflows import rescoring, runs
from mirlink.workflows.workspace import Workspace

LONGEST_MATURE, SHORTEST_LNCRNA = 35, 200
FEWEST_BASES = 8
"""A seed, or a site, with its first base."""
MOST_SEQUENCES = 20


def newcomers(
    workspace: Workspace,
    sequence: FilePath | None,
    smiles: str | None,
    kind: str | None,
    pair: str | None,
    method: str | None,
    run: str | None,
    latin: str,
) -> Iterator[tuple[Row, list[Row]]]:
    """For each newcomer and each kind of partner: what to say of the method, and all partners, best first."""
    entities = _sequences(Path(sequence), kind) if sequence is not None else [_compound(smiles or "")]
    with workspace.locked() as database:
        named = _named_run(database, run, pair, method) if run else None
        pair = named["pair"] if named else pair
        pairs = [Pair.parse(pair)] if pair else [Pair.parse(name) for name in state.linked_pairs(database, latin)]
        for own in sorted({one for one, _, _, _ in entities}):
            if not any(own in kinds.kinds for kinds in pairs):
                wanted = next(name for name in STORED_PAIRS if own in name)
                raise MirlinkError(
                    f"Ranking partners for a new {TITLES[own]} needs known links, such as {wanted}, for {latin}."
                )
        asked = [kinds for kinds in pairs if any(one in kinds.kinds for one, _, _, _ in entities)]
        settings = [named or rescoring.settings(database, kinds, latin, method or "ensemble") for kinds in asked]
        reruns = [rescoring.Rerun.of(workspace, one) for one in settings]
    for rerun in reruns:
        kinds, network = rerun.selection.pair.kinds, rerun.data.network
        for own, name, field, value in entities:
            if own not in kinds:
                continue
            axis = kinds.index(own)
            side = (network.rows, network.columns)[axis]
            if not any(getattr(side, field) or ()):
                warn(
                    f"No {TITLES[own]} in the graph has such a feature to learn from, so this ranking is by popularity."
                )
            elif twin := _twin(side, field, value):
                warn(
                    f"This matches {twin}, but is ranked as new, so known partners may be listed. "
                    "`top` on that name omits them."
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
    return [(_kind(name, bases, kind), name, "sequences", bases) for name, bases in found]


def _kind(name: str, bases: str, given: str | None) -> str:
    if sum(map(bases.count, "ACGU")) < FEWEST_BASES:
        raise MirlinkError(
            f"{name} has fewer than {FEWEST_BASES} known bases, too few to rank. Give the whole sequence."
        )
    kind = kind_of(given) if given else "mirna" if len(bases) <= LONGEST_MATURE else "lncrna"
    taken = f"Took {name} ({len(bases):,} bases) as a"
    if kind == "mirna" and len(bases) > LONGEST_MATURE:
        warn(f"{taken} hairpin, which has no seed. Its mature sequence would get a far better ranking.")
    elif not given and LONGEST_MATURE < len(bases) < SHORTEST_LNCRNA:
        warn(f"{taken} lncRNA, though it is short. If it is a miRNA's hairpin, give the mature sequence instead.")
    elif not given:
        note(f"{taken} {TITLES[kind]}.")
    return kind


def _twin(side: Side, field: str, value: str) -> str | None:
    """The entity that has this sequence, or this structure but for salts, charges and stereochemistry."""
    held = getattr(side, field)
    if field == "smiles":
        value, held = skeleton(value), side.shelf.fetch("skeletons", "\n".join(held), lambda: list(map(skeleton, held)))
    return (side.names or side.ids)[held.index(value)] if value and value in held else None


def _named_run(database: Database, run: str, pair: str | None, method: str | None) -> Row:
    found = runs.find(catalog.results(database, "Run"), run)
    if found["method"] not in METHODS:
        raise MirlinkError(f"Run {run} used your own function, which cannot be called again. Leave --run out.")
    if (pair and Pair.parse(pair) != Pair.parse(found["pair"])) or (method and method.lower() != found["method"]):
        raise MirlinkError(f"Run {run} is of {found['method']} on {found['pair']}. Leave --pair and --method out.")
    return found


def _compound(smiles: str) -> tuple[str, str, str, str]:
    if len(smiles.split()) != 1 or not readable(smiles.strip()):
        raise MirlinkError(f"{smiles!r} is not a SMILES that RDKit can read. Check its brackets and ring numbers.")
    return "ef", smiles.strip(), "smiles", smiles.strip()
