"""How strongly each miRNA is expressed in a tissue or cell line."""

import re
from difflib import get_close_matches

from mirlink.cypher import statement
from mirlink.errors import MirlinkError
from mirlink.names.text import squeeze
from mirlink.progress import note
from mirlink.store import catalog
from mirlink.store.database import Database

_GROUP = re.compile(r".*\((.+)\)|(.+?)[ _.-]+(?:rep(?:licate)?[ _.-]*)?\d{1,2}", re.IGNORECASE)


def levels(database: Database, tissue: str) -> dict[str, float]:
    """The mean over the tissue's samples, by key, from the last of the user's tables that has it, else miRmine."""
    tables = [source for source in catalog.sources(database) if "mirna_samples" in source]
    if not tables:
        raise MirlinkError("No miRNA expression is loaded. Add some with `mirlink load expression FILE --kind mirna`.")
    for source in sorted(tables, key=lambda source: (source["side_information"], -source["position"])):
        samples = source["mirna_samples"]
        columns = [place for place, sample in enumerate(samples) if squeeze(sample) == squeeze(tissue)]
        columns = [
            place for place, sample in enumerate(samples) if squeeze(group_of(sample)) == squeeze(tissue)
        ] or columns
        if columns:
            note(f"The level is the mean of {len(columns)} {tissue} sample(s) in {source['name']}.")
            return dict(database.read(statement("entities.levels"), source=source["key"], columns=columns)[0]["levels"])
    groups = {squeeze(group_of(name)): group_of(name) for source in tables for name in source["mirna_samples"]}
    close = [groups[name] for name in get_close_matches(squeeze(tissue), groups)]
    hint = f"Did you mean {' or '.join(close)}?" if close else f"There are: {', '.join(sorted(groups.values())[:60])}."
    raise MirlinkError(f"No expression table has a tissue or cell line {tissue!r}.\n{hint}")


def group_of(sample: str) -> str:
    """``DRX003170 (Lung)``, ``lung_2`` and ``Lung rep 3`` are all lung."""
    found = _GROUP.fullmatch(sample.strip())
    return (found[1] or found[2]) if found else sample
