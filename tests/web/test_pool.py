"""Real workers under their limits."""

import asyncio

import psutil
import pytest

from deckodds import LimitError
from deckodds.web import pool as pools
from deckodds.web.limits import Limits
from deckodds.web.state import Draft
from deckodds.web.updates import Progressed
from tests.web.models import ACE, RUNAWAY


@pytest.fixture
def with_pool(monkeypatch):
    """Runs a scene with a pool of one warm worker, and checks that no process is left."""
    monkeypatch.setattr(pools, "WARM", 1)

    async def play(scene):
        before = set(psutil.Process().children())
        pool = pools.Pool(Limits(60, 2000))
        pool.start()
        try:
            await asyncio.wait_for(scene(pool), 60)
        finally:
            await pool.close()
        assert set(psutil.Process().children()) <= before

    return lambda scene: asyncio.run(play(scene))


async def ace(pool):
    updates = []
    await pool.run("answer", Draft(ACE), tell=updates.append)
    return updates[-1].figures[0].details[0]


async def runaway(pool):
    """Gives the run once it is counting, and its process."""
    counting = asyncio.Event()
    draft = Draft(RUNAWAY, method="exact")
    run = asyncio.create_task(pool.run("answer", draft, tell=lambda u: isinstance(u, Progressed) and counting.set()))
    await counting.wait()
    return run, psutil.Process(max(pool._workers, key=lambda worker: worker.busy_for).process.pid)


def test_a_cancelled_run_stops_and_keeps_its_worker_warm(with_pool, monkeypatch):
    monkeypatch.setattr(pools, "SLOW_SECONDS", 60)
    monkeypatch.setattr(pools, "GRACE_SECONDS", 30)

    async def scene(pool):
        run, process = await runaway(pool)
        run.cancel()
        assert await ace(pool) == "1/13"
        assert [worker.process.pid for worker in pool._workers] == [process.pid]

    with_pool(scene)


def test_a_worker_that_hangs_is_ended_at_the_time_limit(with_pool):
    async def scene(pool):
        run, process = await runaway(pool)
        process.suspend()
        pool.limits = Limits(0.1, 2000)
        with pytest.raises(LimitError, match=r"time limit of 0\.1 s"):
            await run
        assert not process.is_running() or process.status() == psutil.STATUS_ZOMBIE

    with_pool(scene)


def test_memory_is_limited_even_where_the_system_sets_no_limit(with_pool):
    async def scene(pool):
        run, _ = await runaway(pool)
        pool.limits = Limits(60, 20)  # The worker keeps its own, higher limit.
        with pytest.raises(LimitError, match="memory limit of 20 MB"):
            await run

    with_pool(scene)


def test_a_worker_that_dies_gives_an_error_and_is_replaced(with_pool):
    async def scene(pool):
        run, process = await runaway(pool)
        process.kill()
        with pytest.raises(LimitError, match="the run stopped"):
            await run
        assert await ace(pool) == "1/13"

    with_pool(scene)


def test_the_oldest_run_gives_way_when_every_worker_is_taken(with_pool, monkeypatch):
    monkeypatch.setattr(pools, "MOST_WORKERS", 1)
    monkeypatch.setattr(pools, "FAIR_SECONDS", 0.1)

    async def scene(pool):
        run, _ = await runaway(pool)
        assert await ace(pool) == "1/13"
        with pytest.raises(LimitError, match="make room"):
            await run

    with_pool(scene)
