"""Seed sites: where a transcript is complementary to a miRNA's bases 2 to 7, with the types of Bartel's scheme."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mirlink.graphalg.network import Floats, Indices, Network, Side

TYPES = ("6mer", "7mer-A1", "7mer-m8", "8mer")
"""From the weakest. ``m8`` adds a pair with base 8, ``A1`` an A across from base 1; an 8mer has both."""
FLANK = 32
"""Unknown bases around each transcript, so that a window about a site never reaches the next one."""
UNKNOWN = 4

_CODES = np.full(256, UNKNOWN, dtype=np.uint8)
_CODES[list(b"ACGUTacgut")] = [0, 1, 2, 3, 3] * 2
_BONDS = {"AU": "|", "UA": "|", "CG": "|", "GC": "|", "GU": ":", "UG": ":"}


@dataclass(frozen=True)
class Site:
    """One site of one miRNA."""

    type: str
    position: int
    """Of the site's first base in the transcript, from 1."""
    pairing: str
    """Three lines: the transcript, the bonds (``|``, or ``:`` for a G:U wobble) and the miRNA, without gaps."""


@dataclass(frozen=True, eq=False)
class Matches:
    """Every site of some miRNAs in some transcripts, in the order of transcripts and positions."""

    mirnas: Indices
    transcripts: Indices
    types: Indices
    """Indices into ``TYPES``."""
    places: Indices
    """Where in ``bases`` the six that pair with bases 7 to 2 begin."""
    bases: Indices
    """The transcripts end to end, with their flanks."""
    starts: Indices
    """Where in ``bases`` each transcript begins."""
    shape: tuple[int, int]
    """The numbers of transcripts and of miRNAs."""

    def counts(self) -> Floats:
        """Types by transcripts by miRNAs."""
        counts = np.zeros((len(TYPES), *self.shape), dtype=np.float32)
        cells = (self.types * self.shape[0] + self.transcripts) * self.shape[1] + self.mirnas
        np.add.at(counts.ravel(), cells, np.float32(1))
        return counts


def encoded(text: str) -> Indices:
    """A, C, G and U as 0 to 3, so that 3 minus a base is its partner."""
    return _CODES[np.frombuffer(text.encode("ascii", "replace"), dtype=np.uint8)]


def guides(mirnas: Sequence[str], length: int = 24) -> Indices:
    """The miRNAs' first bases, a row each."""
    return encoded("".join(text[:length].ljust(length, "N") for text in mirnas)).reshape(len(mirnas), length)


def mature_guides(side: Side) -> Indices:
    """``guides`` of a side. A hairpin has no seed, so its bases count as unknown."""
    if "guides" not in side.memo:
        bases = guides(side.sequences or [""] * len(side))
        if side.precursor is not None:
            bases[side.precursor] = UNKNOWN
        side.memo["guides"] = bases
    return side.memo["guides"]


def has_sites(network: Network) -> bool:
    """Whether the network sets miRNAs against transcripts, with some sequence on both sides."""
    rows, columns = network.rows, network.columns
    kinds = (rows.kind, columns.kind) == ("mirna", "lncrna")
    return kinds and any(rows.sequences or ()) and any(columns.sequences or ())


def find(mirnas: Indices, transcripts: Sequence[str]) -> Matches:
    """The sites of these ``guides``, in one pass over the transcripts: each six bases look up their miRNAs."""
    flank = "N" * FLANK
    bases = encoded(flank + flank.join(transcripts) + flank)
    starts = np.cumsum([FLANK] + [len(text) + FLANK for text in transcripts])[:-1]
    # In base 5, a word with an unknown base has a code that no seed has.
    words = np.zeros(len(bases) - 5, dtype=np.int16)
    for offset in range(6):
        words *= 5
        words += bases[offset : offset + len(words)]
    seeded = np.flatnonzero((mirnas[:, 1:7] != UNKNOWN).all(axis=1))
    wanted = (3 - mirnas[seeded, 1:7].astype(np.int64)) @ 5 ** np.arange(6)
    seekers = np.bincount(wanted, minlength=5**6)
    places = np.flatnonzero((seekers > 0).take(words))
    words = words[places]
    counts = seekers[words]
    firsts = (seekers.cumsum() - seekers)[words] - (counts.cumsum() - counts)
    found = seeded[np.argsort(wanted, kind="stable")][np.repeat(firsts, counts) + np.arange(counts.sum())]
    places = np.repeat(places, counts)
    types = (bases[places + 6] == 0) + 2 * (bases[places - 1] + mirnas[found, 7] == 3)
    owners = np.repeat(np.arange(len(starts)), np.diff(np.searchsorted(places, starts), append=len(places)))
    return Matches(found, owners, types, places, bases, starts, (len(transcripts), len(mirnas)))


def sites(mirna: str, transcript: str) -> list[Site]:
    """Each site of a mature miRNA in a transcript, from the 5' end. Both are sequences, with U or T."""
    mirna, transcript = (text.upper().replace("T", "U") for text in (mirna, transcript))
    matches = find(guides([mirna]), [transcript])
    return [
        Site(TYPES[kind], start + 1 - (kind >= TYPES.index("7mer-m8")), _drawn(mirna, transcript, start))
        for kind, start in zip(matches.types.tolist(), (matches.places - FLANK).tolist(), strict=True)
    ]


def _drawn(mirna: str, transcript: str, start: int) -> str:
    across = range(start + 7 - len(mirna), start + 7)
    target = "".join(transcript[place] if 0 <= place < len(transcript) else " " for place in across)
    # Base 1 is held by Argonaute and pairs with nothing.
    bonds = "".join(_BONDS.get(base + guide, " ") for base, guide in zip(target, mirna[:0:-1], strict=False))
    return f"5' {target} 3' transcript\n   {bonds.rstrip()}\n3' {mirna[::-1]} 5' miRNA"
