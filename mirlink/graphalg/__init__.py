"""Arrays to arrays: similarities, the methods and their evaluation. No I/O.

The kernels here work alone, on NumPy or SciPy sparse input. Each is imported when it is first used.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from mirlink.graphalg.consistency import structural_consistency
    from mirlink.graphalg.fusion import snf
    from mirlink.graphalg.multilabel import mlknn
    from mirlink.graphalg.perturbation import spm
    from mirlink.graphalg.walks import bi_random_walk

__all__ = ["bi_random_walk", "mlknn", "snf", "spm", "structural_consistency"]

_MODULES = {
    "bi_random_walk": "walks",
    "mlknn": "multilabel",
    "snf": "fusion",
    "spm": "perturbation",
    "structural_consistency": "consistency",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
