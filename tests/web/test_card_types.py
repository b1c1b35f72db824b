"""Card data on the page: getting it, using it, and taking it along."""

import os
import sys
import threading
from dataclasses import replace
from http.server import HTTPServer
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from deckodds import InputError, advice
from deckodds.decks.carddata import index, sources
from deckodds.decks.options import Options, setting, type_setting
from deckodds.web import card_index, link
from deckodds.web.state import Draft, Pin, Question, Wanted
from deckodds.web.wording import READING, failure, for_page
from deckodds.web.work import jobs, saving
from tests.decks.helpers import workbook
from tests.decks.magic import BULK, DECK
from tests.decks.test_card_data import A_LAND, Mock
from tests.web.harness import any_of, click, expect_fraction, running_server
from tests.web.test_jobs import SETTING, shown

BARE = Question(text=DECK, seen="7", wants=[Wanted(["Land"])])
TYPED = replace(BARE, reading={"attributes": "magic"})
MODEL = 'ask("q", load("deck.txt", attributes="magic").draw(7).count(tags="Land") > 0)'
PLAIN = f"def throws():\n    yield 1\nnext(throws())\n{MODEL}"


@pytest.fixture
def index_file(tmp_path, monkeypatch):
    monkeypatch.setattr(index, "path", lambda name: tmp_path / name)
    (tmp_path / "bulk").write_bytes(BULK["lines"])
    sources.import_file("magic", tmp_path / "bulk")
    return tmp_path / "magic"


@pytest.fixture
def own_server(tmp_path):
    """It has no index. Its Scryfall is a mock, which is also its proxy, so nothing can go further."""
    if sys.platform != "linux":
        pytest.skip("only on Linux can the data folder be moved")
    with HTTPServer(("127.0.0.1", 0), Mock) as mock:
        address = f"http://127.0.0.1:{mock.server_port}"
        mock.asked, mock.file, mock.about = [], (200, BULK["lines"], 0), {"download_uri": f"{address}/file"}
        threading.Thread(target=mock.serve_forever, args=(0.01,), daemon=True).start()
        patch = f"from deckodds.decks.carddata import sources\nsources.SCRYFALL = '{address}/about'"
        (tmp_path / "sitecustomize.py").write_text(patch)
        path = os.pathsep.join([str(tmp_path), *sys.path])
        proxy = {"https_proxy": address, "no_proxy": "127.0.0.1"}
        with running_server(tmp_path, XDG_DATA_HOME=str(tmp_path), PYTHONPATH=path, **proxy) as server:
            yield server, mock
        mock.shutdown()


@pytest.mark.slow
def test_from_a_bare_list_to_its_lands_and_a_link_that_needs_no_index(visit, server, own_server):
    own, scryfall = own_server
    page = visit(BARE, at=own)
    expect(page.locator(".problem")).to_contain_text("use the button “Magic card types”")
    page.locator(".problem").get_by_role("button", name="Magic card types").click()
    choose = page.locator("dialog input[type=file]").set_input_files
    choose({"name": "deck.txt", "mimeType": "x/y", "buffer": b"4 Owl"})
    expect(page.locator("dialog .problem")).to_contain_text("deck.txt: this is not card data")
    choose({"name": "cards.json", "mimeType": "x/y", "buffer": BULK["lines"] * 2_000})
    expect_fraction(page, A_LAND)
    assert scryfall.asked == []

    click(page, "Share")
    elsewhere = visit(page.get_by_label("Link", exact=True).input_value().replace(own, server), locale="en")
    expect_fraction(elsewhere, A_LAND)

    page.keyboard.press("Escape")
    page.get_by_text("see how it was read").click()
    click(page, "Update card data")
    scryfall.file = 200, BULK["lines"].replace(b"Instant", b"Sorcery").replace(b'"Land"', b'"Sorcery"'), 0
    click(page, "Download from Scryfall")
    expect_fraction(page, any_of(20, 40, 7))


def test_a_visitor_from_another_machine_cannot_change_the_index():
    visitor = SimpleNamespace(client=SimpleNamespace(host="192.0.2.1"))
    assert not card_index.state(visitor).can_fill
    with pytest.raises(InputError, match="only on the machine"):
        card_index.fetch(None, visitor, print).send(None)


@pytest.mark.parametrize(
    "request_",
    [
        replace(TYPED, pins=[Pin("old", replace(TYPED, text="4 Unplayed\n9 Landslide"))]),
        Draft(MODEL, {"deck.txt": DECK.encode()}),
        Draft(PLAIN, {"deck.txt": DECK.encode()}, trusted=True),
    ],
    ids=["question", "model", "plain model"],
)
def test_a_link_carries_the_cards_that_it_uses(index_file, request_):
    text = link.encode(shown(request_, jobs.portable).request)
    index_file.unlink()
    opened = link.decode(text)
    assert b"unplayed" not in opened.files["magic"]
    opened = replace(opened, trusted=True, method="exact") if isinstance(opened, Draft) else opened
    if request_.text != PLAIN:
        assert shown(opened).figures[0].details[0] == str(A_LAND)
    with pytest.raises(InputError) as error:
        shown(request_)
    said = failure(error.value)
    assert said.remedy == "card data" and "deckodds cards" not in said.hint


def test_a_saved_model_carries_the_cards_of_every_point(index_file):
    text = 'n = param(1)\nask("q", load(f"{n}.txt", attributes="magic").draw().cost)'
    draft = Draft(text, {"1.txt": b"2 Kiln Imp", "2.txt": b"2 Landslide"}, {"n": "1..2"}, trusted=True)
    file = shown(draft, jobs.save_model)
    index_file.unlink()
    page = shown(saving.opened(file.name, file.data).form)
    assert len(page.points) == 2 and not page.warnings
    assert list(jobs.save_model(SETTING, replace(draft, text=text + " oops")))


def test_every_option_of_a_deck_file_has_its_place_on_the_page():
    assert {*READING, "attributes", "types"} == set(Options.__slots__)
    for given, words in [
        (setting("pick", 1), "“Which deck of several” set to “1”"),
        (setting("unclear", "skip"), "“Unclear lines” set to “leave them out”"),
        (setting("sideboard", False), "set to “no”"),
        (type_setting('a": "b', "text"), '“Type of a": "b” set to “text”'),
    ]:
        assert for_page(advice.Phrase(given)).endswith(words)


@pytest.mark.parametrize(
    ("fields", "copies", "size"),
    [
        ({"text": "4 A\n6 B\n12 points", "reading": {"unclear": "skip"}}, 4, 10),
        ({"text": "Name: x\n4 A\n6 B\nName: y\n2 A\n7 B", "reading": {"pick": "2"}}, 2, 9),
        ({"text": '[{"name": "A", "count": 3}, {"name": "B", "count": 5}]'}, 3, 8),
        ({"file": "b", "reading": {"sheet": "Red / Blue"}}, 4, 10),
    ],
)
def test_the_options_and_forms_of_a_deck_file_work_on_the_page(fields, copies, size):
    book = workbook(Red=[["name", "count"], ["A", 4]], Blue=[["name", "count"], ["B", 6]])
    page = shown(Question(seen="2", wants=[Wanted(["A"])], files={"b": book}, **fields))
    assert page.figures[0].details[0] == str(any_of(copies, size, 2))
