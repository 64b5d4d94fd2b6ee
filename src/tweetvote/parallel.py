"""Running independent jobs on all cores, or on a cluster."""

from collections.abc import Callable, Sequence
from functools import partial
from importlib.util import find_spec
from typing import Any, TypeVar

from joblib import Parallel, delayed, parallel_config
from threadpoolctl import threadpool_limits

from tweetvote.errors import InputError
from tweetvote.progress import progress

T = TypeVar("T")


def run_all(
    function: Callable[..., T], jobs: Sequence[tuple], label: str, *, threads: bool = False
) -> list[T]:
    """`function(*job)` for each job, in order. Ask for `threads` if it releases the GIL."""
    workers = Parallel(-1, prefer="threads" if threads else None, return_as="generator")
    with threadpool_limits(1):  # sums split over threads round differently
        # Passed as arguments, the data would be parked on Dask's workers, and lost with one.
        results = workers(delayed(partial(_on_one_thread, function, *job))() for job in jobs)
        return list(progress(results, label, len(jobs)))


def use_cluster(address: str) -> None:
    """Send all later jobs of `run_all` to the Dask scheduler at `address`."""
    if not find_spec("distributed"):
        raise InputError("A cluster needs Dask; install tweetvote with its `cluster` extra.")
    from distributed import Client

    try:
        Client(address)
    except (OSError, ValueError):
        raise InputError(f"No Dask scheduler answers at {address}; check the address.") from None
    parallel_config(backend="dask", wait_for_workers_timeout=60)


def _on_one_thread(function: Callable[..., T], *arguments: Any) -> T:
    with threadpool_limits(1):
        return function(*arguments)
