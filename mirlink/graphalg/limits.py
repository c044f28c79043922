"""Refuses a job that cannot fit in memory, before it starts."""

from pathlib import Path

from mirlink.errors import MirlinkError

CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")
ALWAYS_FITS = 2**27


def available_memory() -> int:
    """The bytes that are free, and no more than a container allows."""
    import psutil

    limit = CONTAINER_LIMIT.read_text().strip() if CONTAINER_LIMIT.exists() else ""
    free = psutil.virtual_memory().available
    return min(free, int(limit)) if limit.isdigit() else free


def require_memory(needed: float, job: str, instead: str) -> None:
    """Raise unless this many bytes are free. ``instead`` is a sentence that names the option that would fit."""
    if needed > ALWAYS_FITS and needed > (free := available_memory()):
        raise MirlinkError(
            f"{job} needs about {needed / 2**30:,.1f} GiB of memory, and {free / 2**30:,.1f} GiB is free.\n{instead}"
        )
