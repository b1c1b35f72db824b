import json
import pickle
import threading
from fractions import Fraction
from http.server import BaseHTTPRequestHandler, HTTPServer
from math import comb
from pathlib import Path

import pytest

from deckodds import Model
from deckodds.decks import folder_loader, limits, memory_loader
from deckodds.decks.carddata import index, sources
from deckodds.errors import InputError, LimitError
from tests.decks.helpers import read, refusal, said
from tests.decks.magic import BULK, CARDS, DECK, card

ATTRIBUTES = {
    "Kiln Imp": {"tags": ("Creature", "Imp", "Wizard"), "cost": 2, "mana_cost": "{1}{R}", "colors": ("R",)},
    "Landslide": {"tags": ("Sorcery",), "cost": 1, "mana_cost": "{R}", "colors": ("R",)},
    "Deja Flat": {"tags": ("Basic", "Land", "Mountain"), "cost": 0, "makes": ("R",)},
    '"Half" Pint': {"tags": ("Artifact",), "cost": Fraction(1, 2), "mana_cost": "{½}", "makes": ("W", "U")},
    "Dusk": {"tags": ("Instant", "Land"), "cost": 3, "mana_cost": "{2}{U}", "colors": ("U",), "makes": ("U",)},
    "Map/Ruin": {"tags": ("Enchantment",), "cost": 1, "mana_cost": "{G}", "colors": ("G",)},
    "Nobody": {},
}
A_LAND = 1 - Fraction(comb(18, 7), comb(40, 7))
MAGIC = {"attributes": "magic"}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(index, "path", lambda name: tmp_path / "data" / f"{name}.sqlite")
    monkeypatch.setenv("no_proxy", "*")
    (tmp_path / "deck.txt").write_text(DECK, encoding="utf-8")
    (tmp_path / "bulk").write_bytes(BULK["gzipped lines"])
    return tmp_path


def attributes(reading):
    return {each.name: dict(each.attributes) for each in reading.deck}


@pytest.mark.parametrize("form", BULK)
def test_every_form_gives_the_same_attributes_and_names_what_it_lacks(form):
    reading = read(DECK, joined=BULK[form])
    assert attributes(reading) == ATTRIBUTES
    assert "without types: 'Nobody'" in said(reading) and "counts as a Land: 'Dusk'" in said(reading)


def test_a_card_comes_before_another_cards_face_and_a_joke():
    cards = [card("Dusk", "Artifact", set_type="funny"), *CARDS, card("Dusk", "Sorcery")]
    assert attributes(read("4 Dusk #Mine", joined=json.dumps(cards)))["Dusk"]["tags"] == ("Mine", "Sorcery")


@pytest.mark.parametrize("source", ["bulk", "magic"])
def test_lands_in_an_opening_hand(cli, source):
    assert "knows 11 names" in cli("cards", "import", "bulk").out
    done = cli("draw", 7, "--deck", "deck.txt", "--attributes", source, "--want", "Land", "--format", "json")
    assert f'"{A_LAND}"' in done.out
    (answer,) = (
        Model(f'ask("q", load("deck.txt", attributes="{source}").draw(7).count(tags="Land") > 0)').run().values()
    )
    assert answer.probability == A_LAND


def test_card_data_is_past_the_limit_of_a_deck_file_and_has_its_own(cli, monkeypatch):
    Path("bulk").write_bytes(BULK["lines"])
    monkeypatch.setattr(limits, "FILE_BYTES", 500)
    assert cli("deck", "-", "--attributes", "bulk", stdin=DECK).status == 0
    monkeypatch.setattr(limits, "BULK_BYTES", 500)
    with pytest.raises(LimitError, match="bytes of card data"):
        read(DECK, joined=BULK["gzipped lines"])


def test_what_a_deck_takes_from_the_index_can_be_carried_to_a_machine_without_one(folder):
    sources.import_file("magic", folder / "bulk")
    files = {"deck.txt": DECK.encode()}
    load = memory_loader(files)
    here = load.read("deck.txt", MAGIC)
    on_disk = folder_loader(folder)
    on_disk("deck.txt", MAGIC)
    index.path("magic").unlink()
    assert memory_loader(files | load.carried()).read("deck.txt", MAGIC) == here
    assert b"nplayed" not in load.carried()["magic"]
    assert pickle.loads(pickle.dumps(on_disk)).read("deck.txt", MAGIC) == here
    with pytest.raises(InputError, match="deckodds cards fetch magic"):
        folder_loader(folder).read("deck.txt", MAGIC)


def test_a_new_index_is_noticed_and_a_damaged_one_is_named(folder):
    load = folder_loader(folder)
    for type_line in ("Land", "Instant"):
        (folder / "bulk").write_text(json.dumps([card("Dusk", type_line)]))
        sources.import_file("magic", folder / "bulk")
        assert attributes(load.read("deck.txt", MAGIC))["Dusk"]["tags"] == (type_line,)
    index.path("magic").write_bytes(b"rubbish" * 100)
    with pytest.raises(InputError, match="cannot read the card index"):
        load.read("deck.txt", MAGIC)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (BULK["array"][:-40], "damaged or cut short"),
        (BULK["gzipped lines"][:-9], "damaged or cut short"),
        (json.dumps([*CARDS, 4]), "entry 9 is not a card"),
        (json.dumps([*CARDS, card("Owl", ["Land"])]), "entry 9 is not a card"),
        (BULK["lines"] + b"[" * 100_000, "too large for a card"),
        (json.dumps([card("Owl", "Land")]), "no card of deck is in it"),
    ],
    ids=range(6),
)
def test_bad_card_data_is_refused(data, cause):
    assert cause in refusal(DECK, joined=data)


@pytest.mark.parametrize(
    ("file", "cause"), [("deck.txt", "not card data"), ("gone", "cannot read"), (".", "cannot read")]
)
def test_a_wrong_file_is_not_imported(cli, file, cause):
    done = cli("cards", "import", file)
    assert (done.status, cause in done.err, index.exists("magic")) == (2, True, False)


class Mock(BaseHTTPRequestHandler):
    def do_GET(self):
        server = self.server
        server.asked.append((self.path, self.headers["User-Agent"].partition("/")[0], bool(self.headers["Accept"])))
        status, body, missing = server.file if self.path == "/file" else (200, json.dumps(server.about).encode(), 0)
        self.send_response(status)
        self.send_header("Content-Length", str(len(body) + missing))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def scryfall(monkeypatch):
    with HTTPServer(("127.0.0.1", 0), Mock) as server:
        address = f"http://127.0.0.1:{server.server_port}"
        server.asked, server.file = [], (200, BULK["gzipped lines"], 0)
        server.about = {"jsonl_download_uri": f"{address}/file", "updated_at": "Monday"}
        monkeypatch.setattr(sources, "SCRYFALL", f"{address}/about")
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def test_fetch_sends_the_headers_and_downloads_only_what_is_new(cli, scryfall):
    assert "knows 11 names" in cli("cards", "fetch", "magic").out
    assert scryfall.asked == [("/about", "deckodds", True), ("/file", "deckodds", True)]
    assert "up to date" in cli("cards", "fetch", "magic").out
    assert cli("deck", "deck.txt", "--attributes", "magic").status == 0 and len(scryfall.asked) == 3
    scryfall.about = {"download_uri": scryfall.about["jsonl_download_uri"], "updated_at": "Monday"}
    scryfall.file = 200, json.dumps(CARDS[:3]).encode(), 0
    assert "knows 2 names" in cli("cards", "fetch", "magic", "--force").out


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"file": (429, b"", 0)}, "too many requests"),
        ({"file": (200, BULK["lines"], 500)}, "cut short"),
        ({"file": (200, BULK["gzipped lines"][:-20], 0)}, "cut short"),
        ({"file": (200, b"<html>Sign in</html>", 0)}, "not card data"),
        ({"about": {"object": "error"}}, "did not say where"),
        ({"about": {"download_uri": "file:bulk"}}, "not an https address"),
    ],
    ids=range(6),
)
def test_a_failed_download_leaves_the_old_index_whole(cli, scryfall, change, cause):
    cli("cards", "import", "bulk")
    old = index.path("magic").read_bytes()
    vars(scryfall).update(change)
    done = cli("cards", "fetch", "magic")
    assert (done.status, cause in done.err) == (2, True)
    assert [path.read_bytes() for path in index.path("magic").parent.iterdir()] == [old]


def test_a_want_that_a_bare_list_lacks_says_how_to_get_types(cli):
    def says(deck, want, *more):
        return "--attributes" in cli("draw", 7, "--deck", deck, "--want", want, *more).err

    assert all(says("deck.txt", "Land", "--compare", other) for other in ("24 Land, 36 Opt", "60 Opt"))
    assert says("deck.txt", "Land") and says("deck.txt", "cost:1")
    assert not says("deck.txt", "Kiln Imb") and not says("20 Island, 40 Opt", "Land")


def test_a_shown_model_names_the_index_and_not_a_path(cli):
    cli("cards", "import", "bulk")
    shown = cli("draw", 7, "--deck", "deck.txt", "--attributes", "magic", "--want", "Land", "--show-model").out
    assert 'attributes="magic"' in shown and Model(shown).run()["Land>=1"].probability == A_LAND
