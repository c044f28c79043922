"""The meaning of cells, as people and spreadsheets spell them: names, numbers, PMIDs, years, labels."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from mirlink.errors import MirlinkError
from mirlink.loaders import words
from mirlink.loaders.sheet import Sheet

YES = {"yes", "true", "y", "t", "positive", "pos", "x", "+", "\u2713", "\u2714", "wahr", "vrai"}
NO = {"no", "false", "n", "f", "negative", "neg", "\u2717", "\u2718", "falsch", "faux"}
_FOUND = (
    r"hits?|active|sig(nif(icant)?)?\.?|validated|confirmed|verified|detected|pass(ed)?|changed|binding|interaction"
)
FOUND = re.compile(rf"(?!binding|interaction)((strong|weak)(ly)?\W)?({_FOUND})|\*{{1,4}}")
NOTHING_FOUND = re.compile(
    rf"(no|not|non|un|in)[\W_]*(sig\w*[\W_]+)?({_FOUND}|change|effect|affected|differen(ce|t)|altered|regulated|de|link)"
    r"|n\.? ?[sc]\.?|fail(ed)?|miss|stable|same"
)
NO_NUMBER = ["", "-", "--", ".", "\u2013", "\u2014", "?", "nd", "n.d.", "none", *words.MISSING]


def each(cells: pd.Series, read: Callable[[str], Any], dtype: Any = "str") -> pd.Series:
    """Read each distinct cell once."""
    codes, distinct = pd.factorize(cells)
    return pd.Series([read(cell) for cell in distinct.tolist()], dtype=dtype).take(codes).reset_index(drop=True)


def text(cells: pd.Series) -> pd.Series:
    """With blanks for NULL, N/A and the like."""
    return cells.mask(cells.str.lower().isin(words.MISSING), "")


def names(cells: pd.Series) -> pd.Series:
    """Likewise, but NA stays: it is short for several compounds."""
    return cells.mask(cells.str.lower().isin([*words.MISSING, "-", "?"]) & (cells != "NA"), "")


def require_names(sheet: Sheet, column: int, kind: str) -> None:
    """Set aside the rows that name nothing in this column."""
    cells = (text if kind == "mirna" else names)(names(sheet.column(column)))
    if (cells == "NA").any():
        sheet.notes.append('Kept "NA" as a name. If it stands for a missing name, leave those cells blank.')
    sheet.set_aside(cells == "", f"no {words.KIND_NAMES[kind]} is named")


def check_kind(title: str, found: Sequence[str], kind: str) -> None:
    """Refuse names that are plainly of another kind."""
    seen = words.kind_of(found)
    if seen not in ("", kind):
        example = next(name for name in found if words.kind_of([name]) == seen)
        raise MirlinkError(
            f"{title} has {words.KIND_NAMES[seen]}s, such as {example}, where a {words.KIND_NAMES[kind]} "
            "should be named. Check the file, and --kind or --between."
        )


def parts(cell: str, separators: str = r"[;|\n]") -> list[str]:
    """The items of a list in one cell."""
    items = (item.strip() for item in re.split(separators, cell))
    return list(dict.fromkeys(item for item in items if item and item.casefold() not in (*words.MISSING, "-")))


def folded(cell: str) -> str:
    """In lower case, and in ASCII where it was typed in full-width characters."""
    return unicodedata.normalize("NFKC", cell).casefold()


def whole_number(cell: str) -> str:
    """The digits of 12345678, 12345678.0, 1.2345678E7 or 12,345,678; nothing where digits were rounded away."""
    cell = folded(cell)
    if plain := re.fullmatch(r"(\d+)([.,]0{1,2})?", cell, re.ASCII):
        return plain[1]
    if re.fullmatch(r"\d{1,3}([,.'\s]\d{3})+([.,]0{1,2})?", cell):
        return re.sub(r"[.,]0{1,2}$|\D", "", cell)
    if written := re.fullmatch(r"\d[.,](\d+)[eE]\+?(\d{1,2})", cell):
        number = Decimal(cell.replace(",", "."))
        if len(written[1]) >= int(written[2]) - 1 and number == int(number):  # one final zero may be left off
            return str(int(number))
    return ""


def pmids(cell: str) -> str:
    cell = re.sub(r"(?i)https?://\S*(pubmed|gov)/|pmids?\s*:?|pubmed\s*:?|[\[\]'\"]", " ", cell).strip(" /")
    if single := whole_number(cell):
        return single.lstrip("0")
    if re.search(r"(?i)[a-df-z]", cell):  # a citation or a DOI: its numbers are not PMIDs
        return ""
    items = [
        item for part in parts(cell, "[;|]") for item in ([part] if whole_number(part) else parts(part, r"[,\s/]"))
    ]
    return ";".join(dict.fromkeys(filter(None, (whole_number(item).lstrip("0") for item in items))))


def year(cell: str) -> int:
    found = re.search(r"(?<!\d)(19|20)\d\d(?!\d)", whole_number(cell) or cell)
    return int(found[0]) if found else 0


def plain(cell: str) -> str:
    """Folded, with one kind of minus, and with 1.0 as 1."""
    cell = re.sub("^[\u2212\u2013\u2014]", "-", folded(cell))
    return re.sub(r"^([-+]?\d+)([.,]0*)?(e\+00)?$", r"\1", cell)


def label(cell: str) -> float:
    """1 for yes, 0 for no, 2 for any other number, and NaN for anything else."""
    cell = plain(cell)
    if cell in YES or cell in ("1", "+1") or FOUND.fullmatch(cell):
        return 1
    if cell in NO or cell in ("0", "-0", "-1") or NOTHING_FOUND.fullmatch(cell):
        return 0
    return 2 if words.NUMBER.match(cell) else np.nan


def numbers(sheet: Sheet, columns: Sequence[int]) -> NDArray[np.float64]:
    """These columns' values, with NaN where missing. Rows with anything else in them are set aside."""
    cells = sheet.block(columns)
    try:
        values = cells.cast(pa.float64()).to_numpy()
    except pa.ArrowInvalid:
        values = _spelt_numbers(sheet, cells)
    values = values.reshape(len(sheet), len(columns))
    bad = np.isinf(values).any(axis=1)
    sheet.set_aside(bad, "a value is not a number")
    return values[~bad]


def _spelt_numbers(sheet: Sheet, cells: pa.Array) -> NDArray[np.float64]:
    """Infinity marks the cells that are not numbers."""
    encoded = cells.dictionary_encode()
    spelt = pd.Series(encoded.dictionary, dtype="str").str.normalize("NFKC").str.lower()
    missing = spelt.isin(NO_NUMBER)
    spelt = spelt.str.replace("\u2212", "-").str.replace("[ '\u2019\xa0\u202f]([0-9]{3})", r"\1", regex=True)
    percent = spelt.str.endswith("%")
    spelt = spelt.str.rstrip("% \xa0")
    if _has_decimal_commas(sheet, spelt):
        grouped = spelt.str.fullmatch(r"[-+]?[1-9]\d{0,2}(\.\d{3})+(,\d*)?")
        spelt = spelt.mask(grouped, spelt.str.replace(".", "")).str.replace(",", ".")
    else:
        spelt = spelt.mask(
            spelt.str.fullmatch(r"[-+]?[1-9]\d{0,2}(,\d{2,3})*,\d{3}(\.\d*)?"), spelt.str.replace(",", "")
        )
    spelt = spelt.where(spelt.str.fullmatch(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)(e[-+]?[0-9]+)?"), "inf").mask(
        missing, "nan"
    )
    values = np.asarray(pc.cast(pa.array(spelt), pa.float64())) / np.where(percent, 100, 1)
    return values[encoded.indices.to_numpy()]


def _has_decimal_commas(sheet: Sheet, spelt: pd.Series) -> bool:
    commas = spelt[spelt.str.fullmatch(r"[-+]?[\d.]*,\d+(e[-+]?\d+)?")]
    if commas.empty:
        return False
    if not commas.str.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}").all():
        return True
    if spelt.str.fullmatch(r"[-+]?([\d,]*\.\d+(e[-+]?\d+)?|\d+(,\d{3}){2,})").any() or sheet.grid.delimiter == ",":
        return False
    if sheet.grid.delimiter == ";":
        return True
    raise MirlinkError(
        f"In {sheet.title}, the comma in {commas.iloc[0]} may mark decimals or thousands. "
        "Save the numbers with a decimal point and no thousands separator."
    )


def holds_names(sheet: Sheet, column: int) -> bool:
    sample = sheet.sample(column)
    values = sum(not np.isnan(label(cell)) or bool(words.NUCLEOTIDES.match(cell)) for cell in sample)
    return 2 * values < len(sample) and sheet.keys[column] not in words.DESCRIBING
