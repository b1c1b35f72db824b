"""Sweeps give the same results here, on worker processes and on any executor."""

import os
import subprocess
import sys
from concurrent.futures import BrokenExecutor, ThreadPoolExecutor
from fractions import Fraction

import pytest

from deckodds import InputError, Interrupted, LimitError, Model, workers
from deckodds.runs import points

DIE = 'sides = param(6)\nover = param(0)\nask("top", roll(sides) + over == sides)'


@pytest.fixture
def eager_workers(monkeypatch):
    monkeypatch.setattr(points, "WORTH_WORKERS", 0)
    monkeypatch.setattr(points, "cores", lambda: 2)


class Counting(ThreadPoolExecutor):
    tasks = 0

    def submit(self, *task):
        self.tasks += 1
        return super().submit(*task)


def chances(sweep):
    return [result["top"].probability for result in sweep]


def test_the_last_name_changes_fastest():
    sweep = Model(DIE).sweep({"sides": [2, 3], "over": range(0, 3, 2)})

    assert sweep.varied == ("sides", "over")
    assert chances(sweep) == [Fraction(1, 2), 0, Fraction(1, 3), Fraction(1, 3)]


def test_a_list_of_points_with_fixed_parameters():
    assert chances(Model(DIE).sweep([{"sides": 2}, {"sides": 4}], {"over": 2})) == [0, Fraction(1, 4)]


@pytest.mark.parametrize("values", [{"sides": 6}, {"sides": "46"}, {"sides": []}, {"over": [1]}, [6], 6])
def test_bad_sweeps(values):
    with pytest.raises(InputError):
        Model(DIE).sweep(values, {"over": 0})


@pytest.mark.parametrize("values", [{"sides": range(10**12)}, {"sides": range(1000), "over": range(1000)}])
def test_too_many_points(values):
    with pytest.raises(LimitError, match="100,000"):
        Model(DIE).sweep(values)


def test_workers_keep_the_order_and_skip_what_is_invalid(eager_workers):
    sweep = Model(DIE).sweep({"sides": range(30, -2, -1)}, skip_invalid=True)

    assert chances(sweep) == [Fraction(1, n) for n in range(30, 0, -1)]
    assert [params for params, _ in sweep.skipped] == [{"sides": 0}, {"sides": -1}]


def test_the_error_is_that_of_the_first_bad_point():
    with Counting(2) as executor, pytest.raises(InputError, match="with sides = 0"):
        Model(DIE).sweep({"sides": range(3, -9, -1)}, executor=executor)


def test_a_failing_executor_is_one_of_our_errors():
    with Counting(1) as closed:
        pass

    with pytest.raises(LimitError, match="after shutdown"):
        Model(DIE).sweep({"sides": [2, 3]}, executor=closed)


def test_without_workers_the_sweep_runs_here(eager_workers, monkeypatch):
    monkeypatch.setattr(sys, "executable", "")

    assert chances(Model(DIE).sweep({"sides": [1, 2, 4, 8]})) == [1, 0.5, 0.25, 0.125]


@pytest.mark.parametrize("few", [0, 8], ids=["points", "blocks"])
def test_an_executor_gives_the_counts_of_a_single_run(monkeypatch, few):
    monkeypatch.setattr(points, "FEW_POINTS", few)
    options = {"method": "simulate", "trials": 300_000, "seed": 5}
    with Counting(2) as executor:
        sweep = Model(DIE).sweep({"sides": [2, 3]}, executor=executor, **options)

    assert executor.tasks
    assert sweep[1] == Model(DIE).run({"sides": 3}, **options)


def test_ctrl_c_keeps_the_points_that_were_done():
    def interrupt(doing, share):
        if doing.startswith("point 3"):
            raise KeyboardInterrupt

    with pytest.raises(Interrupted) as raised:
        Model(DIE).sweep({"sides": range(1, 9)}, progress=interrupt, jobs=1)

    assert chances(raised.value.results) == [1, 0.5]


def test_workers_pass_on_errors_and_report_their_own_end():
    with workers.Workers(1) as pool:
        assert pool.submit(os.getpid).result() != os.getpid()
        assert isinstance(pool.submit(int, "x").exception(), ValueError)
        assert isinstance(pool.submit(os._exit, 1).exception(), BrokenExecutor)


def test_a_script_without_a_main_guard_runs_once(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "from deckodds import Model\nfrom deckodds.runs import points\n"
        "points.WORTH_WORKERS, points.cores = 0, lambda: 2\nprint('start', flush=True)\n"
        f"print(Model({DIE!r}).sweep({{'sides': range(1, 9)}})[-1]['top'].probability)"
    )
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, timeout=60, check=True)

    assert (done.stdout.split(), done.stderr) == (["start", "1/8"], "")
