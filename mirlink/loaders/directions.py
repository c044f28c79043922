"""Whether a level goes up, goes down or stays, as a column spells it."""

import re

import pandas as pd

from mirlink.loaders import cells

FILLER = re.compile(
    r"\(.*\)|\b(in|by|after|at|with|upon|on|vs|versus)\b.*|[\d.]+\W*(fold|x)\b|\b(\w+ly|very|sig|is|was|mirna|levels?)\b"
    r"|(?<!over)(?<!under)express(ed|ion)|reg(u\w+)?\b"
)
SIDES = {
    "up": r"up|increas\w+|induc\w+|over ?(express\w+)?|elevat\w+|enhanc\w+|raised|high(er)?|[\u2191\u25b2]+",
    "down": r"down|decreas\w+|reduc\w+|(re|sup)press\w+|under ?(express\w+)?|low(er|ered)?|[\u2193\u25bc]+",
}


def in_words(cell: str) -> str:
    """``up`` or ``down`` where the cell says just that. "Reduced resistance" and "not up" say neither."""
    said = re.sub(r"\b(high|low)ly\W+express", r"\1 express", cells.folded(cell).replace("_", " "))
    if re.search(r"\bup.*\bdown|\bdown.*\bup", said):
        return ""
    said = " ".join(re.findall(r"[\w\u2191\u2193\u25b2\u25bc]+", FILLER.sub(" ", said)))
    return next((side for side, spelt in SIDES.items() if re.fullmatch(rf"(({spelt}) ?)+", said)), "")


def read(column: pd.Series) -> pd.Series:
    """Each cell's direction. Signs count only in a column of signs: 1 may be a level, and a dash a blank."""
    distinct = {cells.plain(cell) for cell in column.unique().tolist()}
    signs = {"+": "up", "+1": "up"}
    if "+" in distinct:
        signs["-"] = "down"
    if "-1" in distinct:
        signs |= {"1": "up", "-1": "down"}
    if any(cells.label(cell) == 2 for cell in distinct):
        signs = {}
    return cells.each(column, lambda cell: signs.get(cells.plain(cell)) or in_words(cell))
