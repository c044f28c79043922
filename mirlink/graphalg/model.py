"""What every method returns."""

from collections.abc import Callable
from dataclasses import dataclass

from mirlink.graphalg.network import Floats, Indices, Mask


@dataclass(frozen=True, eq=False)
class Model:
    """A fitted method. It scores a block of columns at a time, so that no caller needs every pair in memory."""

    scores: Callable[[Indices], Floats]
    """Finite scores of all rows against these columns, on one scale. Higher is likelier."""
    ranked_rows: Mask | None = None
    """The rows that the method can say something about, if not all."""
    ranked_columns: Mask | None = None
    notes: tuple[str, ...] = ()
    """What the user should know, such as a fallback on a tiny network."""
    approximations: tuple[str, ...] = ()
    """The large forms that were picked for the network's size and are not exact."""
    studied: tuple[Floats, Floats] | None = None
    """For rows and for columns, a factor in all the entity's scores: the chance that it is studied at all."""
