"""A source's records as Parquet inside the graph. They are kept as spelt, so that names can be resolved again."""

import io
import json
from collections import defaultdict
from collections.abc import Iterator

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from mirlink.cypher import statement
from mirlink.loaders.records import Records
from mirlink.store.database import Database, Row

_PART_BYTES = 8 << 20
_TABLES = ("links", "entities", "rejects")
_SETTINGS = ("between", "notes", "species", "adds", "identified_only")


def describe(records: Records, key: str) -> Row:
    """The Source's properties that hold the rest of its records, and say what it has."""
    links = records.links
    return {
        "key": key,
        "name": records.name,
        "format": records.format,
        "holds": contents(records),
        "sha256": next(iter(records.files.values())),
        "files": list(records.files),
        "file_hashes": list(records.files.values()),
        "rows_read": records.rows_read,
        "credit": records.credit,
        "origin": records.origin,
        "settings": json.dumps({name: getattr(records, name) for name in _SETTINGS}),
        "pair": "-".join(records.between) if records.between and len(links) else None,
        "cited": bool((links["pmid"] != "").any() or links["year"].any() or (links["direction"] != "").any()),
        "side_information": records.adds != "all",
        "measures": [f"{kind}:{measure}" for kind, measure in records.similarities],
    } | {f"{kind}_samples": [str(name) for name in table.columns] for kind, table in records.expression.items()}


def contents(records: Records) -> str:
    """What sort of data it is, in a few words. A source replaces only one of the same sort."""
    if records.between:
        return f"{'-'.join(records.between)} links"
    if records.format in ("sequences", "expression", "aliases", "similarity"):
        kinds = {*records.entities["kind"].unique(), *records.expression, *map(" ".join, records.similarities)}
        return " ".join([*sorted(kinds), records.format])
    return records.format


def write(database: Database, records: Records, key: str) -> None:
    for name, table in _tables(records):
        file = io.BytesIO()
        pq.write_table(table, file, compression="zstd")
        data = file.getvalue()
        for start in range(0, len(data), _PART_BYTES):
            part = {"source": key, "table": name, "number": start // _PART_BYTES}
            part |= {"key": f"part:{key}:{name}:{part['number']}", "bytes": data[start : start + _PART_BYTES]}
            database.write(statement("sources.write_part"), part=part)


def read(database: Database, source: Row) -> Records:
    settings = json.loads(source["settings"])
    settings["between"] = settings["between"] and tuple(settings["between"])
    files = dict(zip(source["files"], source["file_hashes"], strict=True))
    records = Records(source["name"], source["format"], files, source["rows_read"], credit=source["credit"], **settings)
    for name, table in _read_tables(database, source, None).items():
        what, _, rest = name.partition(":")
        if what == "expression":
            records.expression[rest] = _matrix(table)
        elif what == "similarity":
            kind, _, measure = rest.partition(":")
            records.similarities[kind, measure] = _matrix(table)
        else:
            lists = [field.name for field in table.schema if pa.types.is_list(field.type)]
            plain = table.drop_columns(lists).to_pandas()
            columns = {name: pd.Series(table[name].to_pylist(), dtype=object) for name in lists}
            setattr(records, what, plain.assign(**columns)[table.column_names])
    return records


def read_similarity(database: Database, source: Row, kind: str, measure: str) -> pd.DataFrame:
    name = f"similarity:{kind}:{measure}"
    return _matrix(_read_tables(database, source, name)[name])


def _tables(records: Records) -> Iterator[tuple[str, pa.Table]]:
    for name in _TABLES:
        if len(table := getattr(records, name)):
            yield name, pa.Table.from_pandas(table, preserve_index=False).replace_schema_metadata()
    matrices = {f"expression:{kind}": table for kind, table in records.expression.items()}
    matrices |= {f"similarity:{kind}:{measure}": table for (kind, measure), table in records.similarities.items()}
    for name, table in matrices.items():
        axes = {"index": json.dumps(list(map(str, table.index))), "columns": json.dumps(list(map(str, table.columns)))}
        yield name, pa.table({"value": table.to_numpy(dtype=np.float64).ravel()}, metadata=axes)


def _read_tables(database: Database, source: Row, table: str | None) -> dict[str, pa.Table]:
    parts = defaultdict(list)
    for row in database.read(statement("sources.read_parts"), source=source["key"], table=table):
        parts[row["table"]].append(row["bytes"])
    return {name: pq.ParquetFile(pa.BufferReader(b"".join(data))).read() for name, data in sorted(parts.items())}


def _matrix(table: pa.Table) -> pd.DataFrame:
    index, columns = (json.loads(table.schema.metadata[axis]) for axis in (b"index", b"columns"))
    return pd.DataFrame(table["value"].to_numpy().reshape(len(index), len(columns)), index=index, columns=columns)
