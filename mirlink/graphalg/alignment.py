"""The sequence similarity of miRNAs: EMBOSS needle's score, from a SIMD aligner."""

import re
from collections.abc import Sequence
from operator import attrgetter

import numpy as np

from mirlink.graphalg.matrices import in_threads, reciprocal
from mirlink.graphalg.network import Floats, Indices, Shelf
from mirlink.graphalg.view import PairwiseView

# Twice needle's values, since the aligner takes whole numbers and a gap's extension costs 0.5.
MATCH, MISMATCH, GAP_OPEN, GAP_EXTEND = 10, -8, 20, 1
BASE_WITH_UNKNOWN, UNKNOWN_WITH_UNKNOWN = -4, -2


def plain(sequence: str) -> str:
    """Upper-case RNA, with N for any other letter."""
    return re.sub("[^ACGU]", "N", sequence.upper().replace("T", "U"))


def needle_scores(sequences: Sequence[str], count: int) -> Floats:
    """The scores of the first ``count`` plain sequences against themselves and all later ones: an upper triangle."""
    import pyopal
    from scoring_matrices import ScoringMatrix

    table = np.full((5, 5), BASE_WITH_UNKNOWN)
    table[:4, :4] = np.where(np.eye(4), MATCH, MISMATCH)
    table[4, 4] = UNKNOWN_WITH_UNKNOWN
    aligner = pyopal.Aligner(ScoringMatrix(table.tolist(), alphabet="ACGUN"), gap_open=GAP_OPEN, gap_extend=GAP_EXTEND)
    database = pyopal.Database(sequences, aligner.alphabet)
    scores = np.zeros((count, len(sequences)), dtype=np.float32)

    def align(row: int) -> None:
        results = aligner.align(sequences[row], database, mode="score", algorithm="ov", start=row)
        scores[row, row:] = np.fromiter(map(attrgetter("score"), results), dtype=np.int32, count=len(results))

    in_threads(align, range(count), "Aligning miRNAs")
    return scores / 2


class AlignmentView(PairwiseView):
    """The global alignment score with free end gaps, over the geometric mean of the two self-scores, floored at 0."""

    def __init__(self, sequences: Sequence[str], shelf: Shelf) -> None:
        texts = [plain(sequence) for sequence in sequences]
        super().__init__([text if _self_score(text) > 0 else "" for text in texts], shelf)

    def _compare(self, order: Indices, count: int) -> Floats:
        texts = [self._texts[number] for number in order]
        scores = np.maximum(needle_scores(texts, count), 0)
        own = np.array([_self_score(text) for text in texts])
        return np.minimum(scores * reciprocal(np.sqrt(np.outer(own[:count], own))), 1)


def _self_score(sequence: str) -> float:
    unknown = sequence.count("N")
    return (MATCH * (len(sequence) - unknown) + UNKNOWN_WITH_UNKNOWN * unknown) / 2
