"""A message leads to the right repair, whichever engine meets the mistake."""

import pytest

from deckodds import Model
from tests.plain.models import PLAIN, TYPED, refusal

YOU = 'you = Player("you")\nyou.maximize(you.choose([1, 2]))\n'
TOP_CARD = 'deck = Pile([1, 2, 3])\nask("q", list(c.value for c in deck)[0])\n'


@pytest.fixture(params=["auto", "plain"])
def engine(request):
    return request.param


def test_a_comprehension_over_a_pile_is_in_shuffled_order(engine):
    answer = Model(TOP_CARD).run(engine=engine)["q"]

    assert [3 * answer[value] for value in (1, 2, 3)] == [1, 1, 1]


def test_where_that_cannot_be_compiled_the_help_does_not_sort_the_deck():
    assert "sorted" not in str(refusal(TOP_CARD + YOU))


def test_a_failed_assert_is_not_told_to_use_given(engine):
    said = str(refusal('n = roll(6)\nassert n < 6\nask("q", n)', engine=engine))

    assert "`assert` fails" in said and "given" not in said


def test_next_and_deque_work(engine):
    text = 'from collections import deque\nline = deque([1, roll(3)])\nask("q", next(n for n in reversed(line)))'

    assert Model(text).run(engine=engine)["q"].mean == 2


@pytest.mark.parametrize(("name", "module"), [("deque", "collections"), ("shuffle", "random")])
def test_a_missing_import_is_named(name, module, engine):
    assert refusal(f'x = {name}([1])\nask("q", 1)', engine=engine).hint == f"write `from {module} import {name}` first"


def test_a_bare_name_is_not_said_to_be_missing_from_the_deck(engine):
    error = refusal('ask("q", len(standard() - Pile(["AH"])))', engine=engine)

    assert "bare" in error.message and "take" in error.hint


def test_values_of_two_types_are_answered_or_else_both_named(engine):
    text = 'x = 17 if roll(2) == 1 else "bust"\nask("q", x)\n'
    message = refusal(text + YOU).message

    assert Model(text).run(engine=engine)["q"]["bust"] == 0.5
    assert "17" in message and "bust" in message


@pytest.mark.parametrize(
    "use", ['deck.take("10C")', '"10C" in deck.draw(5)', 'deck.draw().name == "10C"', 'len(deck - Pile(["10C"]))']
)
def test_a_ten_is_written_t(use, engine):
    assert '"TC"' in str(refusal(f'deck = standard()\nask("q", {use})', engine=engine))


@pytest.mark.parametrize("game", [PLAIN, TYPED], ids=["plain", "compiled"])
@pytest.mark.parametrize(
    "test",
    [
        'pack.count("Lnad")',
        '"Lnad" in pack',
        'pack.draw().name == "Lnad"',
        'pack.draw().name in ("Lnad", "Bolt")',
        'any(card.name == "Lnad" for card in pack)',
        'pack.draw().type == "Mana"',
        'pack.count(type="mnaa")',
        "pack.draw().tpye",
    ],
)
def test_a_misspelt_card_is_the_same_error_in_ordinary_python(game, test):
    text = f'pack = cards(2, "Land", type="mana") + cards(2, "Bolt", type="spell")\nask("q", {test})\n'
    classic, ordinary = refusal(text), refusal(text + game, trials=100)

    assert (ordinary.message, ordinary.hint, ordinary.place.line) == (classic.message, classic.hint, 2)
