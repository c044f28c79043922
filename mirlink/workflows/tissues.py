"""How strongly each miRNA is expressed in a tissue or cell line."""

import re
from difflib import get_close_matches

from mirlink.cypher import statement
from mirlink.errors import MirlinkError
from mirlink.names.text import squeeze
from mirlink.progress import note
from mirlink.store import catalog, state
from mirlink.store.database import Database

_BRACKET = re.compile(r"(.+?) ?\((.+)\)")
_REPLICATE = re.compile(r"(?:[ _.-]r(?:ep(?:licate)?)?)?[ _.-]*(?<!\d)\d{1,2}$", re.IGNORECASE)


def levels(database: Database, tissue: str, species: str) -> dict[str, float]:
    """The mean over the tissue's samples, by key, from the last of the user's tables that has it, else miRmine."""
    parts = state.digests(database)["inputs"] if state.check(database) else {}
    tables = [
        one for one in catalog.sources(database) if "mirna_samples" in one and f"mirna|{species}|{one['name']}" in parts
    ]
    if not tables:
        raise MirlinkError(
            f"No miRNA expression is loaded for {species}. Use `mirlink load expression FILE --kind mirna`."
        )
    for source in sorted(tables, key=lambda source: (source["side_information"], -source["position"])):
        samples = enumerate(map(names_of, source["mirna_samples"]))
        if columns := [place for place, names in samples if squeeze(tissue) in map(squeeze, names)]:
            note(f"The level is the mean of {len(columns)} {tissue} sample(s) in {source['name']}.")
            (found,) = database.read(statement("entities.levels"), source=source["key"], columns=columns)
            return dict(found["levels"])
    likeliest = (names_of(sample)[-1] for source in tables for sample in source["mirna_samples"])
    groups = {squeeze(name): name for name in likeliest}
    close = [groups[name] for name in get_close_matches(squeeze(tissue), groups)]
    hint = f"Did you mean {' or '.join(close)}?" if close else f"There are: {', '.join(sorted(groups.values())[:60])}."
    raise MirlinkError(f"No expression table has a tissue or cell line {tissue!r}.\n{hint}")


def names_of(sample: str) -> list[str]:
    """What a sample answers to, the likeliest tissue last: ``S1 (Lung)``, ``Lung (TPM)`` and ``lung_2`` are lung."""
    if found := _BRACKET.fullmatch(sample):
        outside, inside = found.groups()
        is_remark = inside.isdecimal() or inside.upper() in ("TPM", "RPM", "CPM", "FPKM", "RPKM")
        return [sample, *names_of(outside)] if is_remark else [sample, outside, inside]
    return [sample, _REPLICATE.sub("", sample) or sample]
