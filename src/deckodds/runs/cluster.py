"""Runs tasks on a Dask cluster, whose workers need the same version of deckodds."""

from __future__ import annotations

from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager

from deckodds.errors import InputError, LimitError
from deckodds.extras import require

_PATIENCE = 10
"""Seconds to wait for the scheduler, and then for its first worker."""


@contextmanager
def cluster_executor(address: str) -> Iterator[Executor]:
    """An executor for the Dask scheduler at this address. The tasks of a worker that dies run again on another."""
    distributed = require("distributed", "cluster", "--cluster")
    if not address.strip():  # Dask would start a cluster of its own
        raise InputError("the address of the Dask scheduler is empty", hint="give it as tcp://HOST:PORT")
    try:
        client = distributed.Client(address, timeout=_PATIENCE, set_as_default=False)
    except (OSError, ValueError, TypeError, OverflowError, RuntimeError) as error:
        raise InputError(
            f"no Dask scheduler answers at {address}: {error}", hint="start one with `dask scheduler`"
        ) from None
    with client:
        try:
            client.wait_for_workers(1, timeout=_PATIENCE)
        except TimeoutError:
            raise LimitError(
                f"the Dask cluster at {address} has no workers", hint=f"start one with `dask worker {address}`"
            ) from None
        yield client.get_executor(pure=False)
