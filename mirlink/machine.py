"""The memory and the cores that this process may use."""

from contextlib import suppress
from pathlib import Path

CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")
MOST_WORKERS = 4
"""Each holds a block or a fold in memory."""


def total_memory() -> int:
    """The machine's bytes, or the container's if that is less."""
    import psutil

    total = psutil.virtual_memory().total
    with suppress(OSError, ValueError):
        total = min(total, int(CONTAINER_LIMIT.read_text()))
    return total


def available_memory() -> int:
    """The bytes that are free, and no more than a container allows."""
    import psutil

    return min(psutil.virtual_memory().available, total_memory())


def workers() -> int:
    """How many threads or processes to share work among. A container's or a batch job's share of the cores counts."""
    from joblib import cpu_count

    return min(cpu_count(), MOST_WORKERS)
