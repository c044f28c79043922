"""Which rows of an edge list are links: the columns that say so, and those that only look as if they did."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from mirlink.errors import MirlinkError
from mirlink.loaders import cells, directions, words
from mirlink.loaders.sheet import Sheet

KEEP_ALL = 'If all rows are links, add a column "label" of 1s.'
NEGATIVE = {"-", "-1", "negative", "neg"}
FRACTION = re.compile(r"[-+]?\d*[.,]\d*[1-9]\d*([eE][-+]?\d+)?$")
TICKS = {"\u2713", "\u2714"}


@dataclass
class Verdicts:
    """What one column says of each row: 1 for a link, 0 for none, and NaN where it is unclear."""

    column: int
    values: pd.Series
    is_evidence: bool = False
    """Whether it says more of the links than that they are links."""


def apply_labels(sheet: Sheet, rest: list[int]) -> int | None:
    """Set aside the rows that are not links. Returns the column that said so, if it says nothing else."""
    named = [at for at in rest if sheet.keys[at] in words.LABEL]
    named.sort(key=lambda at: words.LABEL.index(sheet.keys[at]))
    found = next(filter(None, (_verdicts(sheet, at) for at in named)), None)
    if found is None:
        direction = sheet.find(words.DIRECTION, rest)
        if direction is not None:
            _drop_unchanged(sheet, direction)
        _note_blank_verdicts(sheet, rest)
        found = _likeliest(sheet, [at for at in rest if at == direction or sheet.keys[at] not in words.DESCRIBING])
    if found is None:
        return None
    _require_a_link(sheet, found.column, found.values == 1)
    sheet.set_aside(found.values == 0, "labelled as not a link")
    sheet.set_aside(found.values[found.values != 0] != 1, "the label is neither 0 nor 1")
    return None if found.is_evidence else found.column


def _is_headed(sheet: Sheet, column: int) -> bool:
    """Whether the header is that of a label or a verdict."""
    return sheet.keys[column] in words.LABEL or words.role(sheet.header[column]) == "verdict"


def _note_blank_verdicts(sheet: Sheet, columns: list[int]) -> None:
    for at in columns:
        if _is_headed(sheet, at) and (cells.text(sheet.column(at)) == "").all():
            sheet.notes.append(f"Column {sheet.describe(at)} is empty, so it sets no row aside.")


def _likeliest(sheet: Sheet, columns: list[int]) -> Verdicts | None:
    """A column headed as a verdict, such as Hit, goes before one that has only the look of one."""
    headed = [at for at in columns if words.role(sheet.header[at]) == "verdict"]
    for group in (headed, [at for at in columns if at not in headed and sheet.keys[at] not in words.DRUG]):
        found = [one for at in group if (one := _verdicts(sheet, at)) and not (one.values == 1).all()]
        if any(not one.values.equals(found[0].values) for one in found):
            raise MirlinkError(
                f"In {sheet.title}, columns {' and '.join(sheet.describe(one.column) for one in found)} could each say "
                'which rows are links. Head the one that does "label"; if none does, add a column "label" of 1s.'
            )
        if found:
            sheet.notes.append(f"Took column {sheet.describe(found[0].column)} to say which rows are links. {KEEP_ALL}")
            return found[0]
    return None


def _verdicts(sheet: Sheet, column: int) -> Verdicts | None:
    """Nothing if the column is not a label."""
    key, role = sheet.keys[column], words.role(sheet.header[column])
    if key not in words.LABEL[:2] and sheet.share(FRACTION, column):
        return None
    given = cells.each(cells.text(sheet.column(column)), cells.plain)
    meaning = _meanings(set(given.unique().tolist()) - {""})
    yes, no, numbers = ({cell for cell in meaning if meaning[cell] == value} for value in (1, 0, 2))
    texts = set(meaning) - yes - no - numbers
    values = given.map(meaning).astype(float)
    is_named = key in words.LABEL
    is_headed = _is_headed(sheet, column)
    is_binary = bool(yes or no) and 2 * (values < 2).sum() >= (given != "").sum()

    if role == "context" and not is_named and yes and no - NEGATIVE and not texts and not numbers:
        raise MirlinkError(
            f"In {sheet.title}, column {sheet.describe(column)} may say which rows are links. "
            f'If it does, head it "label". {KEEP_ALL}'
        )
    if role in ("measure", "context") or (key in words.DIRECTION and not is_headed and no <= NEGATIVE):
        if yes and no and not (no & NEGATIVE or texts or numbers):
            _note_doubt(sheet, column)
        return None
    if key in words.LABEL[:2] and is_binary:
        return Verdicts(column, values)
    if numbers:  # grades or counts
        if is_headed and "0" in no and all(map(str.isdecimal, numbers)):
            return Verdicts(column, values.clip(upper=1), is_evidence=True)
        if "0" in no and numbers == {"2"}:
            _note_doubt(sheet, column)
        return None
    is_paired = yes and (no - {"-"} or (no and "+" in yes))  # a lone dash among words is a blank
    if texts and not (is_paired and is_binary):  # findings, of which some are that nothing was found
        nothing = no - NEGATIVE if is_headed or all(map(directions.in_words, texts)) else set()
        return Verdicts(column, (~given.isin(nothing)).astype(float), is_evidence=True) if nothing else None
    if not yes and no <= {"-"}:
        return None
    if role == "denial":
        raise MirlinkError(
            f"In {sheet.title}, column {sheet.describe(column)} may mark the rows that are not links. "
            'Add a column "label" with 1 for each link and 0 for the rest.'
        )
    if no & NEGATIVE and yes:
        _check_signs(sheet, column, no, is_headed)
    if is_headed:
        return Verdicts(column, values if no else values.fillna(0))
    if yes and no:
        return Verdicts(column, values)
    if no - NEGATIVE or (yes and (given == "").any()):
        _note_doubt(sheet, column)
    return None


def _meanings(distinct: set[str]) -> dict[str, float]:
    """As ``cells.label``, but for the cells whose meaning depends on the rest of their column."""
    meaning = {cell: cells.label(cell) for cell in distinct}
    letters = {cell for cell in distinct if len(cell) == 1 and cell.isalpha()}
    if not any(letters <= pair for pair in ({"y", "n"}, {"t", "f"}, {"x"})):  # F and M, or T and N
        meaning |= dict.fromkeys(letters, np.nan)
    if "x" in distinct and distinct & TICKS:
        meaning["x"] = 0
    return meaning | dict.fromkeys(distinct & {"-", "none"}, 0)


def _check_signs(sheet: Sheet, column: int, no: set[str], is_headed: bool) -> None:
    """Refuse a column whose minus may as well mean "down" as "no link"."""
    key = sheet.keys[column]
    has_third_state = bool(no - NEGATIVE)
    if no & NEGATIVE == {"-"} and has_third_state and not (sheet.column(column) == "+").any():
        return  # a dash for a blank
    is_label = is_headed and key not in ("association", "interaction")
    is_numbered = no == {"-1"} and (is_headed or words.UNNAMED.fullmatch(key))
    if has_third_state or not (is_label or is_numbered):
        raise MirlinkError(
            f'In {sheet.title}, "{min(no & NEGATIVE)}" in column {sheet.describe(column)} may or may not be a link. '
            f'Head the column "label" if it is none, or "direction" if it means down. {KEEP_ALL}'
        )


def _drop_unchanged(sheet: Sheet, column: int) -> None:
    """Set aside the rows whose direction is that there is none."""
    given = cells.each(cells.text(sheet.column(column)), cells.plain)
    distinct = set(given.unique().tolist()) - {""}
    if distinct == {"0", "1"} and sheet.keys[column] not in ("effect", "change", "regulation"):
        raise MirlinkError(
            f"In {sheet.title}, 0 in column {sheet.describe(column)} may mean down or no link. "
            'Write "up" and "down" in it, or head it "label".'
        )
    unchanged = {cell for cell in distinct if cells.NOTHING_FOUND.fullmatch(cell)}
    if (directions.read(given) != "").any():
        unchanged |= distinct & {"0", "no", "not", "=", "normal"}
    if unchanged:
        _require_a_link(sheet, column, ~given.isin(unchanged))
        sheet.set_aside(given.isin(unchanged), "no change was found")
        sheet.notes.append(f"Set aside the rows where column {sheet.describe(column)} shows no change. {KEEP_ALL}")


def _require_a_link(sheet: Sheet, column: int, linked: pd.Series) -> None:
    if len(linked) and not linked.any():
        fix = "Put 1 in it for each link." if sheet.keys[column] == "label" else KEEP_ALL
        raise MirlinkError(f"By column {sheet.describe(column)}, no row of {sheet.title} is a link. {fix}")


def _note_doubt(sheet: Sheet, column: int) -> None:
    sheet.notes.append(
        f'Kept column {sheet.describe(column)} as evidence. If it says which rows are links, head it "label".'
    )
