"""Finding where a table starts, among titles and comments, and whether its first row is a header."""

from collections import Counter
from dataclasses import dataclass

from mirlink.loaders import words

SHAPES = {
    "number": words.NUMBER,
    "mirna": words.MIRNA_NAME,
    "lncrna": words.LNCRNA_NAME,
    "sequence": words.NUCLEOTIDES,
}
NAMING = {"mirna", "lncrna", "sequence"}
LOOKED_AT = 40
"""Columns. The first few tell as much as thousands."""


@dataclass
class Start:
    row: int
    is_header: bool
    known: int = 0
    """How many of the header's cells are words that readers know."""
    is_pivot: bool = False
    """Whether the header is a pivot table's last level, with the first column's name on the row below."""


def is_comment(row: list[str]) -> bool:
    return bool(row) and row[0].startswith(("#", "//")) and row[0].casefold() not in words.MISSING


def find_start(rows: list[list[str]]) -> Start | None:
    """Where the table starts in its first rows that are not blank."""
    rows = [row[:LOOKED_AT] for row in rows]
    plain = [at for at, row in enumerate(rows) if not is_comment(row) and _filled(row) > 1]
    if not plain:
        return None
    if pivot := _pivot_header(rows):
        return pivot
    width = max(Counter(_extent(rows[at]) for at in plain).items(), key=lambda item: item[::-1])[0]
    if named := _named_header(rows, width):
        return named
    full = [at for at in plain if _extent(rows[at]) >= width - 1 or _names_something(rows[at])]
    header = None
    for place, at in enumerate(full[:5]):
        below = [rows[later] for later in full[place + 1 :] if rows[later] != rows[at]]
        if not _stands_out(rows[at], below) or (header is not None and not _outranks(rows[at], rows[header])):
            break
        header = at
    if header is not None:
        return Start(header, True)
    first = full[0]
    if first and _extent(rows[first - 1]) == width:  # a header behind a "#", or one sample beside a blank corner
        below = [rows[at] for at in full]
        if _stands_out([rows[first - 1][0].lstrip("#/ "), *rows[first - 1][1:]], below):
            return Start(first - 1, True)
    return Start(first, False)


def _pivot_header(rows: list[list[str]]) -> Start | None:
    """As pandas saves one: a row for each level, the first with repeats, and then the name of the index alone."""
    at = next((at for at, row in enumerate(rows[:5]) if not all(row[1:])), 0)
    top = rows[0]
    if at < 2 or top[0] or len(set(top)) == len(top) or _extent(rows[at]) != 1:
        return None
    is_data = _names_something([row[0] for row in rows[: at + 1]]) or any(map(words.NUMBER.match, rows[at - 1]))
    return None if is_data else Start(at - 1, True, 1, is_pivot=True)


def _named_header(rows: list[list[str]], width: int) -> Start | None:
    """The row with the most known words, above the first row of data."""
    best, best_rank = None, (0, False)
    for at, row in enumerate(rows[:100]):
        known = [words.key(cell) in words.KNOWN for cell in row]
        if _filled(row) < 2 or (is_comment(row) and _extent(row) < width):
            continue
        leads = any(known[: next(place for place, cell in enumerate(row) if cell) + 1])
        wide = _extent(row) >= width - 1
        if not leads and not is_comment(row) and wide and (_names_something(row) or (best and not any(known))):
            break
        rank = (sum(known), wide)
        if any(known) and (wide or sum(known) > 1) and not row[0].endswith(":") and rank > best_rank:
            best, best_rank = Start(at, True, sum(known)), rank
    if best and best.known == 1:  # one known word also turns up in titles, such as "Species, human"
        below = [row for row in rows[best.row + 1 :] if _filled(row) > 1 and not is_comment(row)]
        if len(below) > 1 and _outranks(below[0], rows[best.row]) and _stands_out(below[0], below[1:]):
            return best if _names_something(below[0]) else None
    return best


def _outranks(row: list[str], above: list[str]) -> bool:
    """Whether a row makes a better header than the one above it, which is then a title or a row of groups."""
    cells = [cell for cell in row if cell]
    different = len(set(cells)) == len(cells) >= _filled(above)
    return different and not _names_something(above) and not any(map(words.NUMBER.match, cells))


def _stands_out(row: list[str], below: list[list[str]]) -> bool:
    """Whether a row is unlike those below it, as a header is."""
    if not below:
        return False
    one_short = all(len(other) == len(row) + 1 and other[-1] for other in below[:5])
    if one_short and (len(row) == 1 or any(map(words.NUMBER.match, below[0][:-1]))):  # as R writes it
        row = ["", *row]
    unlike, wordy = False, []
    for place, cell in enumerate(row):
        column = [other[place] for other in below[:50] if place < len(other) and other[place]]
        if not column:
            continue
        usual, shape = Counter(map(_shape, column)).most_common(1)[0][0], _shape(cell)
        if shape == usual and shape in NAMING:
            return False
        if place == 0 and not cell and 2 * len(column) > len(below[:50]):
            unlike = True
        elif cell and cell.casefold() not in words.MISSING:
            odd = shape != usual and (shape, usual) != ("code", "mirna") and cell not in column
            unlike |= odd and usual in ("number", "mirna", "sequence")
            wordy.append(shape == "word" and usual in ("code", "lncrna"))
    return unlike or (len(wordy) > 1 and all(wordy))


def _shape(cell: str) -> str:
    for shape, pattern in SHAPES.items():
        if pattern.match(cell[:100]):
            return shape
    return "code" if any(map(str.isdigit, cell)) else "word"


def _names_something(row: list[str]) -> bool:
    return any(_shape(cell) in NAMING for cell in row)


def _filled(row: list[str]) -> int:
    return sum(map(bool, row))


def _extent(row: list[str]) -> int:
    return max((place + 1 for place, cell in enumerate(row) if cell), default=0)
