"""Models that only Python itself can run."""

import time
from dataclasses import replace

import psutil
import pytest
from playwright.sync_api import expect

from deckodds import InputError
from deckodds.web.state import Draft
from deckodds.web.wording import failure
from deckodds.web.work import jobs
from tests.web.harness import click, current, expect_fraction, type_model
from tests.web.test_jobs import shown, view

PLAIN = """sides = param(4)
def throws():
    while True:
        yield roll(sides)
least = min(next(throws()), next(throws()))
print("the least is", least)
ask("a one", least == 1)
"""
FAULTY = PLAIN + 'ask("share", 1 / (least - 3))\n'
ENDLESS = PLAIN + "while least:\n    pow(3, 10**9, 10**2000 + 1)\n"


def test_a_model_from_a_link_waits_for_a_click_and_then_has_every_view(visit):
    page = visit(Draft(PLAIN))
    expect(page.locator(".problem")).to_contain_text("only Python itself can run it")
    page.reload()
    click(page, "I trust it: run it")
    expect_fraction(page, "7/16")
    expect(current(page, ".caption")).to_contain_text("Run as plain Python")
    click(page, "Working", "tab")
    expect(current(page, "h4")).to_have_text("Counted play by play")
    click(page, "Sample play", "tab")
    click(page, "Only prints")
    expect(current(page, ".printed")).to_contain_text("the least is")

    click(page, "Answer", "tab")
    type_model(page, "import os\nimport socket\n" + PLAIN)
    expect(page.locator(".problem .message")).to_have_count(2)
    type_model(page, FAULTY)
    click(page, "Show a play that meets this")
    expect(current(page, ".problem")).to_contain_text("This play stops. Line 8")
    expect(current(page, ".printed")).to_have_text("the least is 3")


@pytest.mark.parametrize("params", [{}, {"sides": "2..4"}])
def test_no_job_starts_python_for_a_model_from_a_link(monkeypatch, params):
    draft = Draft(PLAIN + '# "magic"', {"deck.txt": b"1 A"}, params)
    answer = shown(replace(draft, trusted=True))
    monkeypatch.setattr("deckodds.plain.engine.PlainModel", None)
    assert shown(draft, jobs.portable).request == draft
    for job in (
        lambda: shown(draft),
        lambda: shown(draft, jobs.estimate),
        lambda: shown(draft, lambda *arguments: jobs.replay(*arguments, 1)),
        lambda: view(jobs.play, draft, answer, 0, 1, ""),
        lambda: view(jobs.convergence, draft, answer, 0),
        lambda: view(jobs.strategy, draft, answer, 0),
    ):
        with pytest.raises(InputError) as error:
            job()
        assert failure(error.value, in_model=True).remedy == "trust"


def test_the_views_of_a_simulated_sweep_are_of_its_point():
    draft = Draft(PLAIN, params={"sides": "1, 3"}, method="simulate", trusted=True)
    answer = shown(draft)
    assert view(jobs.play, draft, answer, 0, 5, "").printed == "the least is 1"
    assert "Working: a one" in view(jobs.working, draft, answer, 1).html


def test_cancel_ends_the_confined_process(visit):
    def spinning():
        family = psutil.Process().children(recursive=True)
        confined = [each for each in family if each.parent() in family and each.parent().parent() in family]
        return [each for each in confined if "python" in each.name() and each.cpu_times().user > 1]

    page = visit(Draft(ENDLESS))
    click(page, "I trust it: run it")
    deadline = time.monotonic() + 30
    while not (found := spinning()) and time.monotonic() < deadline:
        page.wait_for_timeout(100)
    click(page, "Cancel")
    assert found and psutil.wait_procs(found, timeout=10)[1] == []
