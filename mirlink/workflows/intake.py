"""Takes sources into the graph: what each replaces, what is refused, and the account."""

import hashlib
from collections.abc import Sequence

import pandas as pd

from mirlink import FilePath
from mirlink.derive import Graph, derive, digests
from mirlink.derive.lookalikes import lookalikes
from mirlink.derive.reading import Reading
from mirlink.errors import MirlinkError
from mirlink.loaders.records import Records
from mirlink.outputs import files
from mirlink.progress import note, warn
from mirlink.store import archive, catalog, summaries, sync
from mirlink.store.database import Database, Row
from mirlink.workflows.workspace import Workspace

_ENDS = ["start", "end"]
_UNUSED = {
    "species": "every row is kept. Those of a species other than human become nodes once it has other data.",
    "none": "every row is kept, and describes an entity once another source brings it.",
}


def store(
    workspace: Workspace,
    incoming: Sequence[Records],
    dry_run: bool = False,
    rejects: FilePath | None = None,
    named: bool = False,
) -> list[Row]:
    """Load these sources together, whole or not at all, for the account of each. ``named``: the user chose the name."""
    if rejects and (file := files.check(rejects)).exists():
        digest = hashlib.sha256(file.read_bytes()).hexdigest()
        if any(digest in records.files.values() for records in incoming):
            raise MirlinkError(f"{file} is the file being loaded. Name another for --rejects.")
    with workspace.locked(writing=not dry_run) as database:
        held = {source["name"]: source for source in catalog.sources(database)}
        statuses, keys = {}, {name: source["key"] for name, source in held.items()}
        for records in incoming:
            key, earlier = _key(records), held.get(records.name)
            statuses[records.name] = "loaded" if not earlier else "unchanged" if earlier["key"] == key else "replaced"
            if earlier and earlier["key"] != key:
                _check_replacement(database, earlier, records, named)
                del keys[records.name]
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
    for reading in changed:
        source = reading.records
        for text in [*reading.notes, *([_UNUSED[source.adds]] if source.adds in _UNUSED else [])]:
            note(f"{source.name}: {text}")
        for text in [] if source.credit else lookalikes(graph, reading):
            warn(f"{source.name}: {text}")
    accounts = [_account(one, statuses[one.records.name], added.get(one.records.name, 0)) for one in readings]
    if dry_run:
        note("This was a dry run: nothing was written.")
    return accounts


def _key(records: Records) -> str:
    """The same for the same files read the same way."""
    ends = digests.of_rows(records.links[["a", "b"]])
    reading = [sorted(records.files.values()), archive.contents(records), records.species, records.adds, ends]
    return f"source:{records.name}:{digests.of_value([*reading, int(records.entities['drug'].sum())]):016x}"


def _check_replacement(database: Database, earlier: Row, records: Records, named: bool) -> None:
    """A corrected file replaces its source. Another that only happens to have the same name must not."""
    keep_both = "Give this one another --name to keep both, or unload that one first."
    if earlier["holds"] != archive.contents(records):
        raise MirlinkError(
            f"The source {records.name!r} holds {earlier['holds']}, and this would replace it with "
            f"{archive.contents(records)}.\n{keep_both}"
        )
    if not named and earlier["origin"] != records.origin:
        before = _subjects(archive.read(database, earlier))
        if 2 * len(before & _subjects(records)) < len(before):
            raise MirlinkError(
                f"The source {records.name!r} came from another place, and most of it is not in this file.\n{keep_both}"
            )


def _subjects(records: Records) -> set[object]:
    """The pairs and names that a source speaks of, as it spells them."""
    matrices = [*records.expression.values(), *records.similarities.values()]
    names = [*records.entities["name"], *(name for table in matrices for name in table.index)]
    return {*zip(records.links["a"], records.links["b"], strict=True)} or set(names)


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
    linked = [reading for reading in changed if len(reading.reported)]
    if not linked:
        return {}
    before = [one.reported for one in graph.readings if len(one.reported) and all(one is not new for new in changed)]
    if replacing:
        before = [summaries.read(database, "INTERACTS_WITH")]
        if removed := len(before[0]) - len(before[0].merge(graph.interactions[_ENDS])):
            warn(f"This removes {removed:,} link(s) that only the earlier version had.")
    pairs = [table[_ENDS].assign(source="") for table in before]
    pairs += [reading.reported[_ENDS].assign(source=reading.records.name) for reading in linked]
    return pd.concat(pairs).drop_duplicates(_ENDS)["source"].value_counts().to_dict()


def _account(reading: Reading, status: str, links_added: int) -> Row:
    source, rejects = reading.records, reading.rejects
    for reason, count in (reasons := rejects["reason"].value_counts()).items():
        warn(f"{source.name}: set aside {count:,} × {reason}")
    return {
        "source": source.name,
        "status": status,
        "rows_read": source.rows_read,
        "links": reading.pair_count,
        "links_added": links_added,
        "entities": len(reading.species),
        "set_aside": len(rejects),
        "reasons": "; ".join(f"{count:,} × {reason}" for reason, count in reasons.items()),
    }
