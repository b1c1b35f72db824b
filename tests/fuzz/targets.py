"""Each target makes a damaged input from a seed, and uses it as the product would. Only our own errors may come out."""

import base64
import random
import zlib
from contextlib import suppress
from functools import cache

from deckodds import DeckoddsError, LimitError, Model, examples, questions
from deckodds.decks import memory_loader
from deckodds.render import render
from deckodds.runs.literals import read_settings
from deckodds.web import link
from tests import generate
from tests.decks.helpers import FILES
from tests.decks.magic import BULK, DECK
from tests.fuzz import damage

SECONDS = 0.25
"""The time limit of each run. The engines must keep to it, roughly, whatever the model."""

PARAMS = Model(
    "n = param(2)\nrate = param(0.5)\nname = param('a')\nflag = param(True)\nxs = param([1, 2])\n"
    "costs = param({'a': 1})\nask('q', (n + rate, name, flag, xs, len(costs)))"
)
SETTINGS = [
    "n=1..4",
    "n=1,2",
    "rate=0..1:0.25",
    "rate=1/3,25%",
    'name="a,b",c',
    "flag=true",
    "xs=[1,2],[3]",
    "costs={a: 2}",
]
WANTS = ["Land=2..4", "Land|Bolt>=2", "cost:1..2<=1", "type:instant", '"Bolt"=1', "tags:burn"]
WANTS += [
    "(Land>=2 and not Bolt) or Ogre",
    "same:type>=2",
    "run:cost=2",
    "cost<=1",
    "cost:1-2>=2",
    "poker:pair or better",
]
SHEET = b"name,qty,type,cost,tags\nLand,9,land,,\nBolt,4,instant,1,burn\nOgre,3,creature,2,\n"
LINKS = [
    '{"model":{"text":"ask(1)","files":{"a.csv":{"text":"name"}},"params":{"n":"2"}}}',
    '{"question":{"deck":"4 Land","wants":[{"cards":["Land"]}],"groups":[{"name":"g","cards":["Land"]}]}}',
    '{"question":{"others":[[{"terms":["A"]}]],"changes":{"A":1},"pins":[{"name":"p","question":{"without":"A"}}]}}',
]


@cache
def _examples():
    return [Model.example(name).text for name in examples.names()]


@cache
def _deck_files():
    return {path.name: path.read_bytes() for path in sorted(FILES.iterdir()) if path.name != "expected.json"}


def _show(result):
    for format in ("table", "json", "csv", "markdown"):
        render(result._as_sweep(), format)


def model(dice):
    original = dice.choice(_examples()) if dice.random() < 0.3 else generate.model(dice.randrange(10**6))
    return damage.model(dice, original)


def use_model(text):
    model = Model(text, files={})
    with suppress(LimitError):
        _show(model.run(method="exact", time_limit=SECONDS, jobs=1))
    if ".choose(" in text:
        strategy = model.strategy(time_limit=SECONDS, jobs=1)
        str(strategy), strategy.to_csv()
    elif len(text) % 2:
        _show(model.run(method="simulate", trials=200, seed=1, time_limit=SECONDS, jobs=1))
    str(model.play(seed=1, time_limit=SECONDS))


def deck(dice):
    name = dice.choice(list(_deck_files()))
    return name, damage.data(dice, _deck_files()[name])


def use_deck(given):
    name, data = given
    _show(Model(f"ask('q', load({name!r}).draw_up_to(1))", files={name: data}).run(time_limit=10))


def card_data(dice):
    return damage.data(dice, dice.choice(list(BULK.values())))


def use_card_data(data):
    files = {"deck": DECK.encode(), "cards": data}
    _show(Model("ask('q', load('deck', attributes='cards').draw(1))", files=files).run(time_limit=10))


def setting(dice):
    return damage.text(dice, dice.choice(SETTINGS))


def use_setting(text):
    values = read_settings([text], PARAMS.defaults)
    _show(PARAMS.sweep({name: each[:3] for name, each in values.items()}, jobs=1))


def want(dice):
    return damage.text(dice, dice.choice(WANTS)), damage.text(dice, "24 Land, 4 Bolt") if dice.random() < 0.3 else None


def use_want(given):
    text, cards = given
    files = {"deck.csv": SHEET}
    source = questions.from_file("deck.csv", {}, memory_loader(files)) if cards is None else questions.from_text(cards)
    wanted = questions.parse_want(text if cards is None else "Land", source.deck)
    _show(Model(questions.write_model(source, [wanted], [3]), files=files).run(time_limit=10))


def shared_link(dice):
    packed = zlib.compress(damage.text(dice, dice.choice(LINKS)).encode())
    whole = dice.choice(["1.", "2."]) + base64.urlsafe_b64encode(packed).decode().rstrip("=")
    return damage.text(dice, whole) if dice.random() < 0.3 else whole


TARGETS = {
    "models": (model, use_model),
    "decks": (deck, use_deck),
    "cards": (card_data, use_card_data),
    "settings": (setting, use_setting),
    "wants": (want, use_want),
    "links": (shared_link, link.decode),
}


def make(target, seed):
    return TARGETS[target][0](random.Random(f"{target} {seed}"))


def attempt(target, given):
    """Whether the input was accepted."""
    try:
        TARGETS[target][1](given)
    except DeckoddsError as error:
        assert str(error)
        return False
    return True
