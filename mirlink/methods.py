"""The methods by name, with their parameters. Importing this module loads none of them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Method:
    """A way to score pairs."""

    function: str
    """``module:name`` of a ``fit(network, seed, **parameters) -> Model``."""
    summary: str
    defaults: Mapping[str, Any] = field(default_factory=dict)
