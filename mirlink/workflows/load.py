"""Loads and unloads sources."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeAlias, TypedDict, Unpack

import pandas as pd

from mirlink import FilePath, loaders
from mirlink.derive import Graph, derive, digests
from mirlink.derive.reading import Reading
from mirlink.errors import MirlinkError
from mirlink.kinds import Pair, kind_of
from mirlink.loaders.records import ENTITY_COLUMNS, Records, frame
from mirlink.outputs import files
from mirlink.progress import note, warn
from mirlink.server import cache_folder
from mirlink.store import archive, catalog, summaries, sync
from mirlink.store.database import Database, Row
from mirlink.workflows import sources
from mirlink.workflows.workspace import Workspace

Table: TypeAlias = FilePath | pd.DataFrame

_UNUSED = {
    "species": "every row is kept. Those of a species other than human become nodes once it has other data.",
    "none": "every row is kept, and describes an entity once another source brings it.",
}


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
    workspace: Workspace, *names: str, dry_run: bool = False, rejects: FilePath | None = None
) -> list[Row]:
    """Load public data sets, each with its side information."""
    held = catalog.sources(workspace.reading())
    hashes = {source["name"]: dict(zip(source["files"], source["file_hashes"], strict=True)) for source in held}
    incoming: list[Records] = []
    for name in dict.fromkeys(name.lower() for name in names):
        incoming += loaders.read_dataset(name, cache_folder(), hashes | {one.name: one.files for one in incoming})
    return store(workspace, incoming, dry_run, rejects)


def load_interactions(
    workspace: Workspace, table: Table, between: str, columns: Sequence[str] | None = None, **options: Unpack[Options]
) -> list[Row]:
    """Load links from an edge list or a 0/1 matrix. ``columns`` names the two ends where the table is ambiguous."""
    return _load(workspace, links_of(table, between, columns), **options)


def links_of(table: Table, between: str, columns: Sequence[str] | None = None) -> Records:
    pair = Pair.parse(between)
    if columns is not None and len(columns) != 2:
        raise MirlinkError(f"--columns takes the two columns of the {pair} ends, such as --columns 1,2.")
    records = loaders.read_interactions(
        _table(table), pair.kinds, columns=(columns[0], columns[1]) if columns else None
    )
    if pair.drugs_only:
        drugs = frame(ENTITY_COLUMNS, name=records.links["b"].unique(), kind="ef", drug=True)
        records.entities = pd.concat([records.entities, drugs], ignore_index=True)
    return records


def load_sequences(workspace: Workspace, table: Table, kind: str, **options: Unpack[Options]) -> list[Row]:
    """Load RNA sequences from FASTA or a table."""
    return _load(workspace, loaders.read_sequences(_table(table), _rna(kind)), **options)


def load_expression(workspace: Workspace, table: Table, kind: str, **options: Unpack[Options]) -> list[Row]:
    """Load a table of RNAs by samples."""
    return _load(workspace, loaders.read_expression(_table(table), _rna(kind)), **options)


def load_compounds(workspace: Workspace, table: Table, **options: Unpack[Options]) -> list[Row]:
    """Load names with SMILES, ATC codes or both, or an SDF."""
    return _load(workspace, loaders.read_compounds(_table(table)), **options)


def load_aliases(workspace: Workspace, table: Table, kind: str, **options: Unpack[Options]) -> list[Row]:
    """Load ids with their other names and their genes."""
    return _load(workspace, loaders.read_aliases(_table(table), kind_of(kind)), **options)


def load_similarity(
    workspace: Workspace, table: Table, kind: str, measure: str, **options: Unpack[Options]
) -> list[Row]:
    """Load a similarity matrix. Under the name of a built-in measure, it takes that one's place."""
    measure = measure.strip().lower()
    if measure in ("", "fused", "profile"):
        raise MirlinkError(f"A measure cannot be called {measure!r}. Give it another name, such as functional.")
    return _load(workspace, loaders.read_similarity(_table(table), kind_of(kind), measure), **options)


def load_published(workspace: Workspace, format: str, *paths: FilePath, **options: Unpack[Options]) -> list[Row]:
    """Load the files of a public database as one source."""
    if not paths:
        raise MirlinkError(f"Give at least one {format} file.")
    return _load(workspace, getattr(loaders, f"read_{format}")([Path(path).expanduser() for path in paths]), **options)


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


def store(
    workspace: Workspace, incoming: Sequence[Records], dry_run: bool = False, rejects: FilePath | None = None
) -> list[Row]:
    """Load these sources together, whole or not at all, for the account of each."""
    if rejects:
        files.check(rejects)
    if dry_run:
        return _store(workspace.reading(), incoming, dry_run, rejects)
    with workspace.locked() as database:
        return _store(database, incoming, dry_run, rejects)


def _load(
    workspace: Workspace,
    records: Records,
    name: str | None = None,
    species: str | None = None,
    dry_run: bool = False,
    rejects: FilePath | None = None,
) -> list[Row]:
    name = (name or "").strip() or records.name or f"{records.format}-{next(iter(records.files.values()))[:8]}"
    if name == "*":
        raise MirlinkError("A source cannot be called *. Give it another name with --name.")
    return store(workspace, [replace(records, name=name, species=species or "")], dry_run, rejects)


def _store(database: Database, incoming: Sequence[Records], dry_run: bool, rejects: FilePath | None) -> list[Row]:
    held = {source["name"]: source for source in catalog.sources(database)}
    statuses, keys = {}, {name: source["key"] for name, source in held.items()}
    for records in incoming:
        key, earlier = _key(records), held.get(records.name)
        statuses[records.name] = "loaded" if not earlier else "unchanged" if earlier["key"] == key else "replaced"
        if earlier and earlier["holds"] != archive.contents(records):
            raise MirlinkError(
                f"The source {records.name!r} holds {earlier['holds']}, and this would replace it with "
                f"{archive.contents(records)}.\nGive this one another name with --name, or unload that one first."
            )
        if statuses[records.name] != "unchanged":
            keys.pop(records.name, None)
            keys[records.name] = key
    fresh = {records.name: records for records in incoming}
    graph = derive([fresh[name] if name in fresh else archive.read(database, held[name]) for name in keys])
    readings = [reading for reading in graph.readings if reading.records.name in fresh]
    if rejects:
        files.write(pd.concat([reading.rejects for reading in readings]), rejects)
    for reading in readings:
        _refuse_if_empty(reading)
    changed = [reading for reading in readings if statuses[reading.records.name] != "unchanged"]
    added = _links_added(database, graph, changed, "replaced" in statuses.values())
    if changed and not dry_run:
        sync.change(database, graph, list(keys.values()))
    accounts = [_account(one, statuses[one.records.name], added.get(one.records.name, 0)) for one in readings]
    if dry_run:
        note("This was a dry run: nothing was written.")
    return accounts


def _key(records: Records) -> str:
    """The same for the same files read the same way."""
    ends = digests.of_rows(records.links[["a", "b"]])
    reading = [sorted(records.files.values()), archive.contents(records), records.species, records.adds, ends]
    return f"source:{records.name}:{digests.of_value([*reading, int(records.entities['drug'].sum())]):016x}"


def _refuse_if_empty(reading: Reading) -> None:
    """A file of which nothing is usable is a mistake, and must not replace a good one."""
    rejects = reading.rejects
    if len(rejects) and reading.records.adds == "all" and not reading.species:
        first = rejects.iloc[0]
        raise MirlinkError(
            f"No row of {reading.records.name} can be used. Line {first['line']}: {first['reason']}.\n"
            "Nothing was loaded; --rejects FILE lists every row."
        )


def _links_added(database: Database, graph: Graph, changed: Sequence[Reading], replacing: bool) -> dict[str, int]:
    """For each source, the pairs that neither the graph nor a source before it had."""
    ends = ["start", "end"]
    linked = [reading for reading in changed if len(reading.reported)]
    if not linked:
        return {}
    if replacing:
        before = [summaries.read(database, "INTERACTS_WITH")]
    else:
        before = [
            one.reported for one in graph.readings if len(one.reported) and all(one is not new for new in changed)
        ]
    pairs = [table[ends].assign(source="") for table in before]
    pairs += [reading.reported[ends].assign(source=reading.records.name) for reading in linked]
    return pd.concat(pairs).drop_duplicates(ends)["source"].value_counts().to_dict()


def _account(reading: Reading, status: str, links_added: int) -> Row:
    source, rejects = reading.records, reading.rejects
    reasons = "; ".join(f"{count:,} × {reason}" for reason, count in rejects["reason"].value_counts().items())
    if status != "unchanged":
        for text in reading.notes:
            note(f"{source.name}: {text}")
        if source.adds != "all":
            note(f"{source.name}: {_UNUSED[source.adds]}")
    if reasons:
        warn(f"{source.name}: set aside {reasons}")
    return {
        "source": source.name,
        "status": status,
        "rows_read": source.rows_read,
        "links": reading.pair_count,
        "links_added": links_added,
        "entities": len(reading.species),
        "set_aside": len(rejects),
        "reasons": reasons,
    }


def _table(table: Table) -> Path | pd.DataFrame:
    return table if isinstance(table, pd.DataFrame) else Path(table).expanduser()


def _rna(kind: str) -> str:
    if kind_of(kind) == "ef":
        raise MirlinkError("This is for RNAs: the kind is mirna or lncrna. Structures go in with `load compounds`.")
    return kind_of(kind)
