"""Orders over the socket, without a browser."""

import asyncio
import json

import pytest
from websockets.sync.client import connect

from deckodds import LimitError
from deckodds.web.catalogue import example
from deckodds.web.limits import Limits
from deckodds.web.session import Session
from deckodds.web.state import Draft
from deckodds.web.updates import Shown, as_json
from deckodds.web.work import jobs


def test_every_order_ends_in_a_reply_and_no_results_reach_the_browser(server):
    def ask(**order):
        socket.send(as_json({"slot": "a", "id": 7, **order}))
        heard = {}
        while not heard.keys() & {"Done", "Failed"}:
            heard |= json.loads(socket.recv(60))
        return heard

    with connect(f"ws{server[4:]}socket", proxy=None) as socket:
        socket.send("junk")
        assert "reload it" in ask(job="no such job")["Failed"]["hint"].lower()
        assert "out of date" in ask(job="export", answer=1, text="csv")["Failed"]["message"]
        assert "empty.txt: the file is empty" in ask(job="open_deck", text="empty.txt", data=b"")["Failed"]["message"]
        assert ask(job="answer", model=Draft('ask("a", roll(2) == 1)'))["Shown"]["results"] == ""
        assert ask(job="export", answer=7, text="csv")["Download"]["name"] == "odds.csv"


@pytest.mark.parametrize("quick", [1e-9, 60])
def test_a_game_too_large_to_keep_its_strategy_is_still_answered(monkeypatch, quick):
    class Inline:
        async def run(self, job, *arguments, tell):
            for update in getattr(jobs, job)(jobs.Setting(Limits(60, 2000), lambda *_: None), *arguments):
                tell(update)

    def too_large(*_, **__):
        raise LimitError("the time limit was reached")

    monkeypatch.setattr("deckodds.Model.strategy", too_large)
    monkeypatch.setattr(jobs, "QUICK_GAME_SECONDS", quick)
    told = []
    asyncio.run(Session(Inline(), None)._answer(example("monty_hall"), told.append))
    assert [update.figures[1].details[0] for update in told if isinstance(update, Shown)] == ["2/3"]
