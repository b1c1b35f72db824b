"""Runs tasks on a Dask cluster, whose workers need the same version of deckodds."""

import pickle
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Executor, Future
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

from deckodds.control import Control
from deckodds.errors import InputError, LimitError
from deckodds.extras import require

_T = TypeVar("_T")

_PATIENCE = 10
"""Seconds to wait for the scheduler, and for a worker when it has none."""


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
        cluster = _Cluster(client)
        try:
            yield cluster
        except LimitError as error:
            if error.code == "executor failed" and (cluster.deserted or client.status != "running"):
                fate = "lost its last worker" if cluster.deserted else "stopped answering"
                raise LimitError(f"the Dask cluster at {address} {fate}", hint="start it again") from None
            raise


class _Cluster(Executor):
    """Tasks go as bytes, so the scheduler needs no deckodds, and a worker that lacks it gives an ordinary error."""

    def __init__(self, client: Any) -> None:
        self.client, self.executor = client, client.get_executor(pure=False)
        self.deserted = False
        threading.Thread(target=self._watch, daemon=True).start()

    def submit(self, fn: Callable[..., _T], /, *args: Any, **kwargs: Any) -> Future[_T]:
        future: Future[_T] = self.executor.submit(pickle.loads, pickle.dumps(_Call(partial(fn, *args, **kwargs))))
        return future

    def _watch(self) -> None:
        """Dask would wait for ever for a new worker. Closing the client cancels the tasks."""
        seen = time.monotonic()
        with suppress(Exception):  # whatever a closed client raises
            while time.monotonic() - seen < _PATIENCE:
                time.sleep(_PATIENCE / 10)
                seen = time.monotonic() if self.client.nthreads() else seen
            self.deserted = True
            self.client.close()


@dataclass
class _Call:
    """Runs when it is unpickled."""

    task: Callable[[], object]

    def __reduce__(self) -> tuple[object, ...]:
        return _run, (self.task,)


def _run(task: Callable[[], _T]) -> _T:
    """Dask does not stop a running task that is no longer wanted, so the task looks whenever it reports progress."""
    worker = require("distributed", "cluster", "--cluster").get_worker()
    state = worker.state.tasks[worker.get_current_task()]

    def stop_if_cancelled(doing: str, share: float | None) -> None:
        if state.state == "cancelled":
            raise CancelledError

    with Control(progress=stop_if_cancelled).running():
        return task()
