"""Refuses a job that cannot fit in memory, before it starts."""

from mirlink.errors import MirlinkError
from mirlink.machine import available_memory

ALWAYS_FITS = 2**27


def require_memory(needed: float, job: str, instead: str) -> None:
    """Raise unless this many bytes are free. ``instead`` is a sentence that names the option that would fit."""
    if needed > ALWAYS_FITS and needed > (free := available_memory()):
        raise MirlinkError(
            f"{job} needs about {needed / 2**30:,.1f} GiB of memory, and {free / 2**30:,.1f} GiB is free.\n{instead}"
        )
