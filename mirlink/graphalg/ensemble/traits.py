"""What is known of an entity on its own, whatever its links."""

import re

import numpy as np

from mirlink.graphalg.matrices import reciprocal
from mirlink.graphalg.network import Floats, Side
from mirlink.graphalg.similarity import LARGEST_LOGARITHM


def traits(side: Side) -> dict[str, Floats]:
    """One number for each entity, by name."""
    if "traits" not in side.memo:
        found = _of_expression(side) | _of_sequences(side) | _of_catalogue(side)
        side.memo["traits"] = {name: values.astype(np.float32) for name, values in found.items()}
    return side.memo["traits"]


def _of_expression(side: Side) -> dict[str, Floats]:
    if side.expression is None:
        return {}
    known = np.isfinite(side.expression)
    values = np.where(known, side.expression, 0)
    if values.min(initial=0) >= 0 and values.max(initial=0) > LARGEST_LOGARITHM:
        values = np.log1p(values)
    each = reciprocal(known.sum(axis=1))
    return {
        "mean expression": values.sum(axis=1) * each,
        "peak expression": values.max(axis=1, initial=0),
        "breadth": (values > 0).sum(axis=1) * each,
        "has expression": known.any(axis=1),
    }


def _of_sequences(side: Side) -> dict[str, Floats]:
    if side.sequences is None:
        return {}
    lengths = np.array([len(text) for text in side.sequences])
    strong = np.array([text.count("G") + text.count("C") for text in side.sequences])
    found = {"has sequence": lengths > 0, "length": np.log1p(lengths), "G and C": strong * reciprocal(lengths)}
    if side.kind == "mirna":
        found["G and C in the seed"] = np.array([sum(base in "GC" for base in text[1:8]) for text in side.sequences])
    return found


def _of_catalogue(side: Side) -> dict[str, Floats]:
    """miRBase numbers its entries in order of discovery. The early ones are conserved, and on every assay."""
    matches = [re.fullmatch(r"MI(?:MAT)?(\d{7})", name) for name in side.ids] if side.kind == "mirna" else []
    if not any(matches):
        return {}
    numbers = np.array([int(match[1]) if match else np.nan for match in matches])
    found = {"accession": np.log(50 + np.nan_to_num(numbers, nan=np.nanmedian(numbers)))}
    if side.precursor is not None:
        found["hairpin"] = side.precursor.astype(float)
    return found
