"""Digests that do not depend on the order of rows."""

import hashlib
import json
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

_ENCODER = json.JSONEncoder(
    sort_keys=True, check_circular=False, default=lambda array: hashlib.sha256(array.tobytes()).hexdigest()
)


def of_value(value: Any) -> int:
    """63 bits, which Neo4j stores as an integer, for anything made of JSON's types and NumPy arrays."""
    return int.from_bytes(hashlib.sha256(_ENCODER.encode(value).encode()).digest()[:8]) >> 1


def of_rows(table: pd.DataFrame) -> int:
    return int(np.sum(pd.util.hash_pandas_object(table, index=False).to_numpy(), dtype=np.uint64)) % 2**63


def total(digests: Iterable[int]) -> int:
    return sum(digests) % 2**63
