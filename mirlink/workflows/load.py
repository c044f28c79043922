"""Loads and unloads sources."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeAlias, TypedDict, Unpack

import pandas as pd

from mirlink import FilePath, loaders
from mirlink.derive import derive, digests
from mirlink.errors import MirlinkError
from mirlink.kinds import Pair, kind_of
from mirlink.loaders.records import ENTITY_COLUMNS, Records, frame
from mirlink.names.species import Species
from mirlink.progress import note
from mirlink.server import cache_folder
from mirlink.store import archive, catalog, sync
from mirlink.store.database import Row
from mirlink.workflows import sources
from mirlink.workflows.intake import store
from mirlink.workflows.workspace import Workspace

Table: TypeAlias = FilePath | pd.DataFrame


class Options(TypedDict, total=False):
    """What every load takes."""

    name: str | None
    """The source's name, by default the file's. It replaces an earlier source of that name."""
    species: str | None
    """For RNAs whose name and row give none; by default human."""
    dry_run: bool
    """Give the account, and write nothing."""
    rejects: FilePath | None
    """Write each row that was set aside to this file, with its line and reason."""


def load_dataset(
    workspace: Workspace, *names: str | Sequence[str], dry_run: bool = False, rejects: FilePath | None = None
) -> list[Row]:
    """Load public data sets, each with its side information."""
    held = catalog.sources(workspace.reading())
    hashes = {source["name"]: dict(zip(source["files"], source["file_hashes"], strict=True)) for source in held}
    incoming: list[Records] = []
    asked = [one.lower() for given in names for one in ([given] if isinstance(given, str) else given)]
    for name in dict.fromkeys(asked):
        incoming += loaders.read_dataset(name, cache_folder(), hashes | {one.name: one.files for one in incoming})
    return store(workspace, incoming, dry_run, rejects)


def load_interactions(
    workspace: Workspace, table: Table, between: str, columns: Sequence[str] | None = None, **options: Unpack[Options]
) -> list[Row]:
    """Load links from an edge list or a 0/1 matrix. ``columns`` names the two ends where the table is ambiguous."""
    return _load(workspace, links_of(table, between, columns), table, **options)


def links_of(table: Table, between: str, columns: Sequence[str] | None = None) -> Records:
    pair = Pair.parse(between)
    if columns is not None and len(columns) != 2:
        raise MirlinkError(f"--columns takes the two columns of the {pair} ends, such as --columns 1,2.")
    records = loaders.read_interactions(table, pair.kinds, columns=(columns[0], columns[1]) if columns else None)
    if pair.drugs_only:
        drugs = frame(ENTITY_COLUMNS, name=records.links["b"].unique(), kind="ef", drug=True)
        records.entities = pd.concat([records.entities, drugs], ignore_index=True)
    return records


def load_sequences(workspace: Workspace, table: Table, kind: str, **options: Unpack[Options]) -> list[Row]:
    """Load RNA sequences from FASTA or a table."""
    return _load(workspace, loaders.read_sequences(table, _rna(kind)), table, **options)


def load_expression(workspace: Workspace, table: Table, kind: str, **options: Unpack[Options]) -> list[Row]:
    """Load a table of RNAs by samples."""
    return _load(workspace, loaders.read_expression(table, _rna(kind)), table, **options)


def load_compounds(workspace: Workspace, table: Table, **options: Unpack[Options]) -> list[Row]:
    """Load names with SMILES, ATC codes or both, or an SDF."""
    return _load(workspace, loaders.read_compounds(table), table, **options)


def load_aliases(workspace: Workspace, table: Table, kind: str, **options: Unpack[Options]) -> list[Row]:
    """Load ids with their other names and their genes."""
    return _load(workspace, loaders.read_aliases(table, kind_of(kind)), table, **options)


def load_similarity(
    workspace: Workspace, table: Table, kind: str, measure: str, **options: Unpack[Options]
) -> list[Row]:
    """Load a similarity matrix. Under the name of a built-in measure, it takes that one's place."""
    measure = measure.strip().lower()
    if measure in ("", "fused", "profile"):
        raise MirlinkError(f"A measure cannot be called {measure!r}. Give it another name, such as functional.")
    return _load(workspace, loaders.read_similarity(table, kind_of(kind), measure), table, **options)


def load_published(workspace: Workspace, format: str, *paths: FilePath, **options: Unpack[Options]) -> list[Row]:
    """Load the files of a public database as one source."""
    if not paths:
        raise MirlinkError(f"Give at least one {format} file.")
    return _load(workspace, getattr(loaders, f"read_{format}")(paths), *paths, **options)


def unload(workspace: Workspace, name: str) -> list[Row]:
    """Remove what this source alone brought. Runs that used it stay, marked as stale."""
    with workspace.locked() as database:
        held = catalog.sources(database)
        gone = sources.find(held, name)
        kept = [source for source in held if source is not gone]
        graph = derive([archive.read(database, source) for source in kept])
        sync.change(database, graph, [source["key"] for source in kept])
        stale = [run["id"] for run in catalog.results(database, "Run") if gone["key"] in run["source_keys"]]
    if stale:
        note(f"These runs used it, and are now stale: {', '.join(stale)}.")
    return [{"source": gone["name"], "status": "unloaded", "links": gone["links"], "stale_runs": len(stale)}]


def _load(workspace: Workspace, records: Records, *tables: Table, **options: Unpack[Options]) -> list[Row]:
    if unknown := options.keys() - Options.__annotations__.keys():
        raise MirlinkError(f"A load has no option {min(unknown)}. It takes {', '.join(Options.__annotations__)}.")
    given, species = (options.get("name") or "").strip(), options.get("species")
    if given == "*":
        raise MirlinkError("A source cannot be called *. Give it another name with --name.")
    paths = sorted(str(Path(one).expanduser().resolve()) for one in tables if not isinstance(one, pd.DataFrame))
    records = replace(
        records,
        name=given or records.name or f"{records.format}-{next(iter(records.files.values()))[:8]}",
        species=Species().checked(species) if species else "",
        origin=f"{digests.of_value(paths):016x}" if paths else "",
    )
    return store(workspace, [records], options.get("dry_run", False), options.get("rejects"), named=bool(given))


def _rna(kind: str) -> str:
    if kind_of(kind) == "ef":
        raise MirlinkError("This is for RNAs: the kind is mirna or lncrna. Structures go in with `load compounds`.")
    return kind_of(kind)
