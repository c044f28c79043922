"""Runs folds and blocks of scoring through joblib: on this machine's cores, or on a Dask cluster."""

import pickle
import signal
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

from mirlink import machine
from mirlink.errors import MirlinkError
from mirlink.progress import track

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

WORTH_THREADS, WORTH_PROCESSES = 0.2, 10.0
"""Seconds of work left, from which it is shared out."""
AHEAD = 8
"""Results for each worker that may wait for a slow reader."""
PATIENCE = 10
"""Seconds to wait for a scheduler, and for its first worker."""

_client: ContextVar[Any] = ContextVar("client", default=None)
_working: ContextVar[bool] = ContextVar("working", default=False)


def run(
    function: Callable[[Item], Outcome], items: Iterable[Item], description: str = "", processes: bool = False
) -> Iterator[Outcome]:
    """Yield the function's result for each item, in order.

    On this machine the first item runs alone: it fills the caches, and its time says whether the rest are worth
    sharing out. They go to threads or, for work that must not share memory, to ``processes``. On a cluster, the
    function and all that it holds are sent to each worker once. A description gives a progress bar.
    """
    items = list(items)
    outcomes = _outcomes(function, items, processes)
    return iter(track(outcomes, description, len(items))) if description and len(items) > 1 else outcomes


@contextmanager
def cluster(address: str | None) -> Iterator[None]:
    """Within this block, ``run`` uses the Dask scheduler at this address. With None, nothing changes."""
    if address is None:
        yield
        return
    try:
        from distributed import Client
    except ImportError as error:
        raise MirlinkError("A scheduler needs Dask. Install it with: pip install 'mirlink[dask]'") from error
    try:
        client = Client(address, timeout=PATIENCE, set_as_default=False)
    except (OSError, ValueError) as error:
        raise MirlinkError(
            f"No Dask scheduler answers at {address}.\n"
            "Start one with `dask scheduler`, and give the address that it prints, such as tcp://HOST:8786."
        ) from error
    with client, _setting(_client, client):
        try:
            client.wait_for_workers(1, timeout=PATIENCE)
        except TimeoutError as error:
            raise MirlinkError(f"The scheduler has no worker. Start one with `dask worker {address}`.") from error
        yield


def _outcomes(function: Callable[[Item], Outcome], items: Sequence[Item], processes: bool) -> Iterator[Outcome]:
    if _working.get() or len(items) < 2:
        yield from map(function, items)
    elif (client := _client.get()) is not None:
        # As a task's result rather than scattered data, it can be made again when a worker dies.
        sent = client.submit(pickle.loads, _pickled(function), pure=False)
        # With one job, joblib would run the work here.
        workers = max(sum(client.nthreads().values()), 2)
        yield from _shared_out(sent, items, workers, backend="dask", client=client)
    else:
        start = time.perf_counter()
        first = function(items[0])
        left = (time.perf_counter() - start) * (len(items) - 1)
        yield first
        if len(items) == 2 or left < (WORTH_PROCESSES if processes else WORTH_THREADS):
            yield from map(function, items[1:])
        else:
            yield from _on_all_cores(function, items[1:], processes)


def _on_all_cores(function: Callable[[Item], Outcome], items: Sequence[Item], processes: bool) -> Iterator[Outcome]:
    from threadpoolctl import threadpool_limits

    workers = machine.workers()
    if not processes:
        with threadpool_limits(1, "blas"):
            yield from _shared_out(function, items, workers, backend="threading")
        return
    try:
        _pickled(function)
    except MirlinkError:
        yield from map(function, items)
        return
    # Ctrl-C reaches the whole process group. The parent alone heeds it, and ends the workers.
    deaf = {"initializer": signal.signal, "initargs": (signal.SIGINT, signal.SIG_IGN)}
    yield from _shared_out(function, items, workers, backend="loky", max_nbytes=None, **deaf)


def _shared_out(function: Any, items: Sequence[Any], workers: int, **backend: Any) -> Iterator[Any]:
    from joblib import Parallel, delayed, parallel_config

    with parallel_config(**backend):
        parallel = Parallel(n_jobs=workers, batch_size=1, return_as="generator")
    with parallel:
        for start in range(0, len(items), workers * AHEAD):
            yield from parallel(delayed(_work)(function, item) for item in items[start : start + workers * AHEAD])


def _work(function: Callable[[Item], Outcome], item: Item) -> Outcome:
    with _setting(_working, True):
        return function(item)


def _pickled(function: Callable[..., Any]) -> bytes:
    import cloudpickle

    try:
        return cloudpickle.dumps(function)
    except (TypeError, pickle.PicklingError) as error:
        raise MirlinkError(f"This method cannot be sent to a cluster ({error}). Run it with no scheduler.") from error


@contextmanager
def _setting(variable: ContextVar[Any], value: Any) -> Iterator[None]:
    token = variable.set(value)
    try:
        yield
    finally:
        variable.reset(token)
