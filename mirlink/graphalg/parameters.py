"""The methods' parameters: what each may be, and the defaults that the kernels share. Imports nothing heavy."""

import math
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

from mirlink.errors import MirlinkError

SNF_NEIGHBOURS, SNF_STEPS = 20, 20
ALPHA, LEFT, RIGHT = 0.5, 4, 2
MLKNN_NEIGHBOURS = 10
ROUNDS, SHARE, PERTURB = 8, 0.1, "links"
STRUCTURE = "morgan"


@dataclass(frozen=True)
class Parameter:
    """A number in a closed range, or one of some words."""

    type: type
    help: str
    minimum: float = 0
    maximum: float = math.inf
    choices: tuple[str, ...] = ()

    @property
    def allowed(self) -> str:
        if self.choices:
            return f"one of {', '.join(self.choices)}"
        kind = "a whole number" if self.type is int else "a number"
        return f"{kind} from {self.minimum:,}" + (f" to {self.maximum:,}" if self.maximum < math.inf else " up")

    def accepts(self, value: Any) -> bool:
        if self.choices:
            return value in self.choices
        is_number = isinstance(value, Integral if self.type is int else Real) and not isinstance(value, bool)
        return is_number and self.minimum <= value <= self.maximum


PARAMETERS = {
    "neighbours": Parameter(int, "Neighbours of each entity: in SNF, or in ML-KNN for the method mlknn.", 1),
    "steps": Parameter(int, "Steps of SNF.", 0, 10_000),
    "alpha": Parameter(float, "The share of a walk that moves on at each step.", 0, 1),
    "left": Parameter(int, "Steps of the walk on the first side (the miRNAs).", 0, 10_000),
    "right": Parameter(int, "Steps of the walk on the second side.", 0, 10_000),
    "mlknn_neighbours": Parameter(int, "Neighbours of each entity in the ML-KNN part of brwmll.", 1),
    "rounds": Parameter(int, "Perturbations that SPM averages.", 1, 10_000),
    "share": Parameter(float, "The share of the edges that each perturbation removes.", 0, 1),
    "perturb": Parameter(str, "Remove links alone, or similarities too (slow).", choices=("links", "all")),
    "smoothing": Parameter(float, "The weight of the Laplacian in laprls.", 0, 1_000_000),
    "restart": Parameter(float, "The chance that a walk returns to the known links at each step.", 0.01, 1),
    "rank": Parameter(int, "Latent dimensions of kbmf.", 1, 1_000),
    "iterations": Parameter(int, "Variational updates of kbmf.", 1, 10_000),
    "structure": Parameter(str, "How structures are compared; rascal is slow.", choices=("morgan", "rascal")),
    "form": Parameter(str, "The exact form, the large one, or by size.", choices=("auto", "exact", "large")),
}


def check(**values: Any) -> None:
    """Refuse a value that its parameter does not allow."""
    for name, value in values.items():
        if not PARAMETERS[name].accepts(value):
            raise MirlinkError(f"The parameter {name} must be {PARAMETERS[name].allowed}, not {value!r}.")
