"""The first wall: a model may name nothing that leads out of it."""

import pytest

from deckodds import InputError, Model
from tests.plain.models import refusal

GENERATOR = "def g():\n    yield 1\n"
FUNCTION = "def f():\n    return 1\n"
CLASS = "class A:\n    pass\n"
GETTER = "from operator import attrgetter\n"

# Each is refused on its last line, with these words.
WRITTEN_OUT = {
    **{f"import {name}": f"`{name}`" for name in ("os", "sys", "builtins", "importlib", "string", "os.path")},
    "from os import getcwd": "`os`",
    "from . import cards": "cannot import",
    "import collections.abc": "`collections.abc`",
    "from operator import methodcaller": "methodcaller",
    "from typing import get_type_hints": "get_type_hints",
    "from functools import update_wrapper": "update_wrapper",
    "from dataclasses import make_dataclass": "make_dataclass",
    "import dataclasses\nx = dataclasses.sys": "sys",
    "import random\nx = random._os": "_os",
    "import random\nrandom.seed(1)": "--seed",
    'x = __import__("math")': "__import__",
    "x = __builtins__": "__builtins__",
    **{
        f"x = {name}": f"`{name}`"
        for name in "open input eval exec compile getattr setattr delattr vars globals locals type breakpoint".split()  # noqa: SIM905
    },
    "x = ().__class__": "__class__",
    'x = f"{().__class__}"': "__class__",
    "x = ().__cl\N{FULLWIDTH LATIN SMALL LETTER A}ss__": "__class__",
    "x = object.__subclasses__()": "__subclasses__",
    "x = ask.__globals__": "__globals__",
    "x = [].append.__self__": "__self__",
    FUNCTION + "x = f.__code__": "__code__",
    FUNCTION + "x = f.__closure__": "__closure__",
    GENERATOR + "x = g().gi_frame": "gi_frame",
    GENERATOR + "x = g().gi_code": "gi_code",
    "x = (n for n in [1]).gi_frame": "gi_frame",
    "def up(frame):\n    return frame.f_back": "f_back",
    "try:\n    x = 1 // 0\nexcept Exception as error:\n    x = error.__traceback__": "__traceback__",
    'x = "{0.real}".format(1)': "f-string",
    'x = str.format("{0.real}", 1)': "f-string",
    'x = "{a.real}".format_map({"a": 1})': "f-string",
    "match 1:\n    case object(__class__=x): pass": "__class__",
    GENERATOR + "match g():\n    case object(gi_frame=x): pass": "gi_frame",
    'match "a":\n    case str(format=x): pass': "format",
    'class A:\n    __match_args__ = ("__class__",)': "__match_args__",
    "class A:\n    def __getattr__(self, name): pass": "__getattr__",
    "class A:\n    def __del__(self): pass": "__del__",
    "class A(metaclass=print): pass": "metaclass",
    "async def f(): pass": "cannot use",
    "with standard(): pass": "`with`",
}
FOUND_IN_PLAY = {
    GETTER + 'x = attrgetter("__class__")(1)': "__class__",
    GETTER + 'x = attrgetter("count.__self__")([])': "__self__",
    GETTER + 'x = attrgetter("__glo" + "bals__")(ask)': "__globals__",
    GETTER + FUNCTION + 'x = attrgetter("__globals__")(f)': "__globals__",
    GETTER + CLASS + 'x = attrgetter("__dict__")(A())': "__dict__",
    GETTER + GENERATOR + 'x = attrgetter("gi_frame")(g())': "gi_frame",
    GETTER + 'x = attrgetter("format")("{0.real}")': "format",
    'x = "{0.real}".format': "format",
    'class A:\n    def format(self): pass\nx = "{0.real}".format(1)': "format",
    'class A(str):\n    pass\nx = A("{0.real}").format': "format",
    'class A(str):\n    def format(self): return super().format(1)\nx = A("{0.real}").format()': "format",
    "class A:\n    gi_frame = 1\n" + GENERATOR + "x = g().gi_frame": "gi_frame",
    CLASS + "x = A.mro()": "mro",
    "x = standard()._unordered": "_unordered",
    "from functools import partial\nx = partial(ask).func": "func",
    "import math\nm = math\nm.pi = 3": "cannot be changed",
    "Pile.draw = print": "cannot be changed",
    "from collections import Counter\nCounter.total = print": "cannot be changed",
    "card = standard().draw()\ncard.rank = 15": "cannot be changed",
    "class A(Pile): pass": "cannot derive",
}


@pytest.mark.parametrize(("text", "words"), WRITTEN_OUT.items())
def test_a_way_out_that_is_written_out_is_refused_with_its_line(text, words):
    with pytest.raises(InputError) as caught:
        Model(text + '\nask("q", 1)').run(engine="plain")
    found = [caught.value, *caught.value.others]

    assert any(words in f"{each.message} {each.hint}" and each.place.line == text.count("\n") + 1 for each in found)


@pytest.mark.parametrize("engine", ["auto", "plain"])
@pytest.mark.parametrize(("text", "words"), FOUND_IN_PLAY.items())
def test_a_way_out_that_shows_only_in_play_is_refused_there(text, words, engine):
    error = refusal(text + '\nask("q", 1)', engine=engine)

    assert isinstance(error, InputError) and words in error.message


def test_a_refusal_cannot_be_caught():
    text = GETTER + 'try:\n    x = attrgetter("__class__")(1)\nexcept:\n    pass\nask("q", 1)'

    assert "__class__" in refusal(text, engine="plain").message


def test_a_models_own_attributes_may_have_any_plain_name():
    text = GETTER + (
        "class Table:\n"
        "    def __init__(self): self.f_back, self._bet = roll(2), 10\n"
        "    def format(self): return self._bet\n"
        "table = Table()\n"
        'ask("q", table.format() + attrgetter("f_back")(table))'
    )

    assert Model(text).run(engine="plain")["q"].mean == 11.5


def test_all_refusals_come_at_once_and_in_order(cli):
    text = 'import os\nx = eval("1")\ny = x.__class__\nz = "{}".format(y)\nask("q", totl)\n'
    status, out, err = cli("run", "model.odds", model=text)

    assert (status, out) == (2, "")
    assert [line.split(":")[1] for line in err.splitlines() if line.startswith("model.odds:")] == list("12345")


@pytest.mark.parametrize(
    "text",
    [
        "class A:\n    n = 0\nA.n += 1\nn = A.n",
        "def f(seen=[]):\n    seen.append(1)\n    return len(seen)\nn = f()",
        "seen = param([])\nseen.append(1)\nn = len(seen)",
        "class A:\n    seen = []\nA.seen.append(1)\nn = len(A().seen)",
        "from functools import cache\n@cache\ndef seen():\n    return []\nseen().append(1)\nn = len(seen())",
    ],
)
def test_one_play_leaves_nothing_to_the_next(text):
    result = Model(text + '\nask("n", n)\nask("die", roll(6))').run(method="simulate", engine="plain", trials=100)

    assert result["n"].mean == 1
