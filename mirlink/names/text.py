"""What does not tell two names apart."""

import re
import unicodedata
from typing import NamedTuple

_TYPOGRAPHY = str.maketrans(
    dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2015\u2212\ufe63\uff0d", "-")
    | dict.fromkeys("\u00ad\u200b\u200c\u200d\u2060\ufeff")
)
_PRIMES = str.maketrans("\u2018\u2019\u2032\u2217", "'''*")
_LOOSE_HYPHEN = re.compile(r"(?<!\d)-|-(?!\d)")
_SEPARATORS = re.compile(r"[\s_-]+")


class Entity(NamedTuple):
    """What a name stands for. The key is unique in the graph; an EF has no species."""

    key: str
    species: str


class Match(NamedTuple):
    """The entities for one name, and the rule to report if one was needed. With no entity, the rule is the reason."""

    entities: tuple[Entity, ...]
    rule: str = ""


def tidy(name: str) -> str:
    """The name with plain hyphens and single blanks."""
    return " ".join((name if name.isascii() else name.translate(_TYPOGRAPHY)).split())


def plain(name: str) -> str:
    """The tidy name with typographic forms, such as subscripts and curly quotes, made plain."""
    return tidy(name if name.isascii() else unicodedata.normalize("NFKC", name).translate(_PRIMES))


def fold(name: str) -> str:
    """The plain name in one letter case."""
    return plain(name).casefold()


def squeeze(name: str) -> str:
    """The folded name with no separators, but for those between digits: mir-1-2 is not mir-12."""
    folded = fold(name)
    return _LOOSE_HYPHEN.sub("", _SEPARATORS.sub("-", folded)) or folded
