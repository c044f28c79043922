"""Takes a miRNA's name apart, without asking whether there is such a miRNA."""

import re
from collections import defaultdict
from collections.abc import Container, Mapping
from typing import NamedTuple

from mirlink.names.text import plain, squeeze

MATURE, PRECURSOR, UNDECIDED = "mature", "precursor", ""
LOCUS_NUMBER = re.compile(r"(?<=\d)(?:-|([a-z]+))\d+$")
"""In a stem, with the letters before it as its group."""

_ACCESSION = re.compile(r"(MI(?:MAT)?\d{7})(?:_\d+)?")
_BLANKS = re.compile(r"(?<!\d) | (?!\d)")
_NAME = re.compile(
    r"(?P<hairpin>pr[ei]-)?(?:(?P<prefix>(?!mir-)[a-z]{3,5}?\d?)[-_.]*)??"
    r"(?P<word>mir-?let|micro-?rna|mirna|mir|let|lin|lsy|bantam)(?P<rest>[-_.\d].*|)",
    re.IGNORECASE,
)
_ARM = re.compile(r"(?<!\d)[35]p$|\*$")
_CLUSTER = re.compile(r"cluster|~|\D17/92|(?:mir|let)-?\d+[a-z]*-(?:1[2-9]|[2-9]\d|\d{3})(?![\d]*p\b)", re.IGNORECASE)
_BETWEEN_MEMBERS = re.compile(r"/|(?:[,;+&|]| and )(?= ?(?:\w{3}-)?(?:mir|let)-?\d)", re.IGNORECASE)
_MERGED = re.compile(r"(?P<head>.*?(?:mir|let)-?)(?P<number>\d+)(?P<letter>[a-z]*)", re.IGNORECASE)


class Spelling(NamedTuple):
    """``hsa-miR-21-5p`` is (hsa, mir21-5p, mature)."""

    prefix: str
    stem: str
    form: str


def accession_in(text: str) -> str:
    """The text as a miRBase accession, or "" if it is none."""
    found = _ACCESSION.fullmatch(text.strip().upper())
    return found[1] if found else ""


def form_of(accession: str) -> str:
    return MATURE if accession.startswith("MIMAT") else PRECURSOR


def parse(name: str, prefixes: Container[str]) -> Spelling:
    """The name's parts. A prefix that names no species stays in the stem."""
    found = _NAME.fullmatch(_BLANKS.sub("", plain(name)).replace(" ", "-"))
    if not found:
        return Spelling("", squeeze(name), MATURE)
    prefix, word, rest = (found["prefix"] or "").lower(), found["word"], found["rest"]
    tail = squeeze(rest.replace(".", "-")).strip("-")
    family = "let" if word.lower().endswith("let") else "mir" if word[0] in "mM" else word.lower()
    if _ARM.search(tail):
        form = MATURE
    elif found["hairpin"]:
        form = PRECURSOR
    elif family != "mir":
        form = PRECURSOR if word.lower() == "mirlet" else UNDECIDED
    elif word[1:3] == "iR" or len(word) > 3:
        form = MATURE
    else:
        form = PRECURSOR if word == "mir" or rest[:1].isdigit() else UNDECIDED
    return Spelling(prefix, family + tail, form) if prefix in prefixes else Spelling("", prefix + family + tail, form)


def products(precursors: Mapping[int, str], matures: Mapping[int, str]) -> list[tuple[int, int]]:
    """Which of one species' precursors give which mature miRNAs, by name alone: mir-16-1 gives miR-16-5p."""

    def stem(name: str) -> str:
        return parse(re.sub(r"(?i)^(?!mir|let|lin|lsy|pr[ei]-)[a-z]{3,5}\d?-", "", name), ()).stem

    by_stem = defaultdict(list)
    for place, name in matures.items():
        by_stem[_ARM.sub("", stem(name)).rstrip("-")].append(place)
    return [
        (place, mature)
        for place, name in precursors.items()
        for own in dict.fromkeys([stem(name), LOCUS_NUMBER.sub(r"\1", stem(name))])
        for mature in by_stem.get(own, ())
    ]


def is_cluster(name: str) -> bool:
    """Whether the name is written like miR-17~92, miR-106b-25 or "the miR-183 cluster"."""
    return bool(_CLUSTER.search(plain(name)))


def members(name: str) -> list[str]:
    """The names in a merged one, such as miR-192-5p/215-5p or miR-29a/b/c-3p; otherwise the name alone."""
    first, *others = (part.strip() for part in _BETWEEN_MEMBERS.split(plain(name)))
    found = _MERGED.match(first)
    if not found or not all(others):
        return [name]
    names = [first]
    for part in others:
        if _MERGED.match(part):
            prefix = found["head"].rstrip("-")[:-3]
            names.append(prefix + part if part[:3].lower() in ("mir", "let") else part)
        elif re.fullmatch(r"-?[35][pP]", part):
            names.append(f"{re.sub(r'-[35][pP]$', '', names[-1])}-{part.lstrip('-')}")
        elif part.lstrip("-")[:1].isdigit():
            head = found["head"] if part.lstrip("-")[0] == "7" else re.sub("(?i)let", "miR", found["head"])
            names.append(head + part.lstrip("-"))
        else:
            names.append(found["head"] + found["number"] + part)
    # In miR-29a/b/c-3p the arm is written once, for all.
    if arm := re.search(r"-[35][pP]$", names[-1]):
        names = [member if re.search(r"-[35][pP]$|\*$", member) else member + arm[0] for member in names]
    return names
