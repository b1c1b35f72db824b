"""Against a real Dask cluster that these tests start on loopback."""

import os
import signal
import socket

import pytest

from deckodds import LimitError, Model
from deckodds.control import Control
from deckodds.errors import InputError
from deckodds.runs import cluster
from tests.simulate.models import DICE, simulated

distributed = pytest.importorskip("distributed")
TRIALS = 20_000_000


def test_a_cluster_gives_the_local_counts_even_when_a_worker_is_killed():
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(**options) as local, cluster.cluster_executor(local.scheduler_address) as executor:
        assert simulated(DICE, trials=100_000, executor=executor) == simulated(DICE, trials=100_000)
        victims = [local.workers[0].pid]

        def kill_midway(doing, share):
            if victims and 0.02 < share < 0.9:
                os.kill(victims.pop(), getattr(signal, "SIGKILL", signal.SIGTERM))

        run = simulated(DICE, Control(progress=kill_midway), trials=TRIALS, executor=executor)
    assert not victims
    assert run == simulated(DICE, trials=TRIALS)


def test_a_port_with_no_scheduler_is_a_clear_error(monkeypatch):
    monkeypatch.setattr(cluster, "_PATIENCE", 0.2)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{ours.getsockname()[1]}"
        with pytest.raises(InputError, match="no Dask scheduler answers"), cluster.cluster_executor(address):
            pass


@pytest.mark.parametrize("address", ["", "nonsense://127.0.0.1"])
def test_a_malformed_address_is_a_clear_error(address):
    with pytest.raises(InputError, match="scheduler"), cluster.cluster_executor(address):
        pass


@pytest.fixture
def one_worker():
    options = {"n_workers": 1, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(**options) as local:
        yield local


def test_losing_the_last_worker_is_a_clear_error(one_worker, monkeypatch):
    monkeypatch.setattr(cluster, "_PATIENCE", 2)
    address = one_worker.scheduler_address
    with pytest.raises(LimitError, match="lost its last worker"), cluster.cluster_executor(address) as executor:
        one_worker.scale(0)
        simulated(DICE, trials=10**12, executor=executor)


def test_a_worker_must_have_the_same_code_and_stops_when_a_sweep_is_interrupted(one_worker, monkeypatch):
    model = Model("n = param(1)\nx = 0\nfor _ in range(n):\n    x = (x * 31 + roll(90)) % 1000003\nask('x', x % 2)")

    def running():
        return sum(len(worker.executing) for worker in one_worker.scheduler.workers.values())

    def interrupt(doing, share):
        if running():
            raise KeyboardInterrupt

    with cluster.cluster_executor(one_worker.scheduler_address) as executor:
        with pytest.raises(KeyboardInterrupt):
            model.sweep({"n": [1, 5000]}, method="exact", executor=executor, progress=interrupt)
        assert executor.submit(int, "7").result(timeout=60) == 7  # Its only thread is free again.
        monkeypatch.setattr("deckodds.runs.points.edition", lambda: "another")
        with pytest.raises(LimitError, match="another version"):
            model.sweep({"n": [1, 2]}, executor=executor)
