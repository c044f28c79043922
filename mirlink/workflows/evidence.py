"""What speaks for a pair: the known links of similar entities, and seed sites."""

from collections.abc import Sequence
from dataclasses import asdict

from mirlink.cypher import statement
from mirlink.graphalg.ensemble import support
from mirlink.graphalg.network import Network
from mirlink.graphalg.sites import sites
from mirlink.store.database import Database, Row
from mirlink.store.pull import Pulled

Place = tuple[int, int]
"""A row and a column."""


def reported(database: Database, data: Pulled, pairs: Sequence[Place]) -> list[Row]:
    """For each pair, the ``sources``, ``pmids`` and ``direction`` of its reports, as lists."""
    keys = [(data.rows.keys[row], data.columns.keys[column]) for row, column in pairs]
    rows = database.read(statement("entities.evidence"), pairs=sorted(set(keys)))
    found = {
        (row["start"], row["end"]): {
            "sources": sorted(row["sources"]),
            "pmids": sorted({pmid for cell in row["pmids"] for pmid in cell.split(";")}),
            "direction": sorted(row["directions"]),
        }
        for row in rows
    }
    return [found.get(key, {"sources": [], "pmids": [], "direction": []}) for key in keys]


def supporting(database: Database, data: Pulled, pairs: Sequence[Place], count: int) -> list[list[Row]]:
    """For each pair, up to this many similar entities at each end that are linked to the other end."""
    network = data.network
    found = [support(network, row, column, count) for row, column in pairs]
    reports = iter(reported(database, data, [(one.row, one.column) for own in found for one in own]))
    row_names, column_names = (side.names or side.ids for side in (network.rows, network.columns))
    described: list[list[Row]] = []
    for own in found:
        described.append([])
        for one in own:
            similar, linked = (row_names[one.row], column_names[one.column])[:: 1 if one.side == "row" else -1]
            row = {"similar": similar, "measure": one.measure, "similarity": one.similarity, "linked_to": linked}
            described[-1].append(row | next(reports))
    return described


def why_no_sites(network: Network, row: int, column: int) -> str:
    """Empty if the pair's seed sites can be sought."""
    for side, entity in ((network.rows, row), (network.columns, column)):
        name = (side.names or side.ids)[entity]
        if side.precursor is not None and side.precursor[entity]:
            return f"{name} is a precursor, which has no seed"
        if not (side.sequences and side.sequences[entity]):
            return f"{name} has no sequence"
    return ""


def seed_sites(network: Network, row: int, column: int) -> list[Row]:
    """Each site's ``type``, ``position`` and ``pairing``, where a mature miRNA meets a lncRNA's sequence."""
    mirnas, transcripts = network.rows.sequences, network.columns.sequences
    if not (mirnas and transcripts) or why_no_sites(network, row, column):
        return []
    return [asdict(site) for site in sites(mirnas[row], transcripts[column])]
