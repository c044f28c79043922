"""What the seed sites of a pair say: how many there are, and how good the best one looks."""

import numpy as np
from scipy import sparse

from mirlink.graphalg.network import Floats, Indices, Network
from mirlink.graphalg.sites import FLANK, TYPES, UNKNOWN, Matches, find, mature_guides

NEAR = (15, 60, 250)
"""Distances, in bases, within which the site of a known partner counts as near."""
WITHOUT_M8 = 0.25
"""The weight of a 7mer-A1 site beside a 7mer-m8 or an 8mer, so that a pair's context is that of its strongest sites."""
WHOLE = 1000
"""Sites are counted in whole thousandths, so that running sums round alike in any block."""
TAIL = slice(9, 21)
"""The miRNA's bases that may pair beyond the seed."""
LOOPS = range(-1, 5)
"""How many more bases the transcript may have than the miRNA between the seed and the tail."""


def site_signals(network: Network, rows: Indices, columns: Indices, known: sparse.csr_array) -> dict[str, Floats]:
    """Columns by rows, as ``known`` is. The rows must include all that have a link."""
    guides, sequences = mature_guides(network.rows)[rows], network.columns.sequences or ()
    matches = find(guides, [sequences[column] for column in columns])
    counts = matches.counts()
    signals = {name: np.sqrt(count) for name, count in zip(TYPES, counts, strict=True)}
    signals["any of 7"] = (counts[1:].any(axis=0)).astype(np.float32)
    signals["any with m8"] = (counts[2:].any(axis=0)).astype(np.float32)
    strong = np.flatnonzero(matches.types)
    mirnas, owners, places = matches.mirnas[strong], matches.transcripts[strong], matches.places[strong]
    cells = owners * len(rows) + mirnas
    strengths = np.where(matches.types[strong] >= TYPES.index("7mer-m8"), 1, WITHOUT_M8)

    def best(values: Floats) -> Floats:
        result = np.zeros(matches.shape, dtype=np.float32)
        np.maximum.at(result.ravel(), cells, (values * strengths).astype(np.float32))
        return result

    lengths = np.array([len(sequences[column]) for column in columns])
    offsets = places - matches.starts[owners]
    weak = np.cumsum((matches.bases == 0) | (matches.bases == 3), dtype=np.int32)
    inside = np.minimum(offsets, FLANK - 1) + np.minimum(lengths[owners] - offsets, FLANK - 1)
    signals["A and U around"] = best((weak[places + FLANK - 2] - weak[places - FLANK]) / inside)
    signals["pairing of the tail"] = best(_tail_pairing(matches, guides, mirnas, places))
    signals["towards the 3' end"] = best(offsets / lengths[owners])
    signals["from the 5' end"] = best(np.log1p(offsets) / 8)
    signals["from the 3' end"] = best(np.log1p(lengths[owners] - offsets) / 8)

    # Sites are bound in clusters, where the transcript is open. A link is shared among the sites that could explain it,
    # and a strong site of a studied miRNA that has no link shows where the transcript is closed.
    linked = known.astype(bool).toarray()
    bound = linked.ravel()[cells]
    shares = strengths[bound] / np.bincount(cells[bound], strengths[bound])[cells[bound]]
    opened, closed = np.zeros((2, len(matches.bases) + 1), dtype=np.int64)
    np.maximum.at(opened, places[bound] + 1, (shares * WHOLE).astype(np.int64))
    closed[places[(network.row_degrees[rows] > 0)[mirnas] & (strengths == 1)] + 1] = WHOLE
    closed[opened > 0] = 0
    signals["known site at the same place"] = best(opened[places + 1] / WHOLE)
    running = opened.cumsum(), closed.cumsum()
    for reach in NEAR:
        first = np.maximum(places - reach, matches.starts[owners])
        last = np.minimum(places + reach, matches.starts[owners] + lengths[owners])
        used, unused = ((sums[last] - sums[first] - sums[places + 1] + sums[places]) / WHOLE for sums in running)
        signals[f"known sites within {reach}"] = best(np.log1p(2 * used))
        signals[f"share of sites bound within {reach}"] = best(np.log1p(10 * (used + 0.2) / (used + unused + 1)))
    strongly = counts[1:].any(axis=0)
    signals["share of sites bound"] = np.log(((linked & strongly).sum(axis=1) + 0.5) / (strongly.sum(axis=1) + 5))[
        :, None
    ]
    return signals


def _tail_pairing(matches: Matches, guides: Indices, mirnas: Indices, places: Indices) -> Floats:
    """The most stacked Watson-Crick pairs that the tail makes, over the ``LOOPS``. Bases are packed four bits each."""
    width = TAIL.stop - TAIL.start
    flags = np.array([1, 2, 4, 8, 0], dtype=np.uint64)
    shifts = np.arange(0, 4 * width, 4, dtype=np.uint64)
    partners = np.where(guides[:, TAIL] == UNKNOWN, UNKNOWN, 3 - guides[:, TAIL])
    wanted = (flags[partners] << shifts).sum(axis=1)[mirnas]
    distinct, place = np.unique(places, return_inverse=True)
    across = distinct + 6 - TAIL.start - LOOPS[0]
    window = (flags[matches.bases[across[:, None] - np.arange(width)]] << shifts).sum(axis=1)
    most = np.zeros(len(places), dtype=np.uint8)
    for step in range(len(LOOPS)):
        paired = window[place] & wanted
        paired |= paired >> 2
        paired = (paired | paired >> 1) & 0x111111111111
        most = np.maximum(most, np.bitwise_count(paired & paired >> 4))
        window = window >> 4 | flags[matches.bases[across - width - step]] << shifts[-1]
    return most / 4
