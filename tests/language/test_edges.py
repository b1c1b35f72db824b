"""Corners in which a compiled model easily parts from Python. Each answer can be checked by hand."""

from fractions import Fraction
from textwrap import dedent

import pytest

from deckodds import InputError, Model

GENERATORS = {
    "a list is extended by a generator that reads it": (
        "1/6",
        """
        rolls = [roll(6), roll(6)]
        seen = []
        seen += (r for r in rolls if r not in seen)
        ask("q", len(seen) == 1)
        """,
    ),
    "an item that is never reached is no error": (
        "1",
        """
        divisors = [1, roll(2) - 1]
        ask("q", 6 in (6 // d for d in divisors))
        """,
    ),
    "a sum sees one pile as it stood each time": (
        "1/3",
        """
        deck, hand = Pile([1, 2, 3]), Pile()
        def turn():
            hand.shuffle_in(deck.draw())
            return hand
        pool = sum((turn() for _ in range(2)), Pile())
        ask("q", pool.count(1) == 2)
        """,
    ),
    "in stops drawing": (
        "2/3",
        """
        deck = Pile([1, 2, 3])
        found = 2 in (deck.draw().value for _ in range(3))
        ask("q", len(deck) > 0)
        """,
    ),
    "any stops the generator behind its own": (
        "2/3",
        """
        deck = Pile([1, 2, 3])
        draws = (deck.draw() for _ in range(3))
        found = any(card.value == 1 for card in draws)
        ask("q", len(deck) > 0)
        """,
    ),
    "break stops the generator behind enumerate": (
        "3/10",
        """
        deck = Pile({"Land": 2, "Spell": 3})
        for turn, card in enumerate((deck.draw() for _ in range(5)), 1):
            if card.name == "Land":
                break
        ask("q", turn == 2 and len(deck) == 3)
        """,
    ),
    "a generator holds the pile as it stood and reads a name late": (
        "1/2",
        """
        hand, bonus = Pile([1, 2, 3]), 0
        values = (card.value + bonus for card in hand)
        hand.draw()
        bonus = roll(2)
        ask("q", sum(values) == 9)
        """,
    ),
    "sorted draws everything before it calls the key": (
        "1/3",
        """
        deck = Pile([1, 2, 3])
        ranked = sorted((deck.draw().value for _ in range(2)), key=lambda value: value * (len(deck) - 2))
        ask("q", ranked[0] == 2)
        """,
    ),
    "a generator that nobody goes through draws nothing": (
        "2/3",
        """
        deck = Pile([1, 2])
        draws = (deck.draw().value for _ in range(2))
        total = sum(draws) if roll(3) == 1 else 0
        ask("q", len(deck) == 2)
        """,
    ),
}
VIEWS = {
    "keys are equal in any order": (
        "1/2",
        """
        buy, sell = {"ore": 1, "wood": 2}, {"wood": 3, "ore": 2}
        ask("q", roll(2) == 2 and buy.keys() == sell.keys())
        """,
    ),
    "items are equal in any order": ("1/3", 'ask("q", {"a": 1, "b": roll(3)}.items() == {"b": 2, "a": 1}.items())'),
    "keys are not equal to more keys": (
        "1/3",
        'ask("q", roll(3) == 1 or {"a": 1}.keys() == {"a": 1, "b": 2}.keys())',
    ),
    "keys in a list are found in any order": (
        "1/3",
        'ask("q", roll(3) == 1 and {"a": 1, "b": 2}.keys() in [{"b": 1, "a": 2}.keys()])',
    ),
    "a list of keys keeps their order": (
        "1/3",
        'ask("q", roll(3) == 1 or list({"a": 1, "b": 2}.keys()) == list({"b": 1, "a": 2}.keys()))',
    ),
    "values show a later draw": (
        "1/3",
        """
        piles = {"deck": Pile([1, 2, 3])}
        values = piles.values()
        piles["deck"].draw()
        ask("q", Pile([1, 2]) in values)
        """,
    ),
}


def guessing(chance, text):
    """A model in which the player wants `right` to hold."""
    return chance, f'you = Player("you")\n{dedent(text)}\nyou.maximize(right)\nask("q", right)'


PICKS = {
    "a choice of no cards does not show the pile": guessing(
        "1/3",
        """
        deck = Pile([1, 2, 3])
        hidden = deck.draw(face_down=True)
        taken = you.choose(subsets(deck, size=0))
        right = you.choose([1, 2, 3]) == hidden.value
        """,
    ),
    "a tie among hidden piles is not seen": guessing(
        "1/2",
        """
        hand = Pile([1, 1, 1, 2]).draw(2, face_down=True)
        best = max(combinations(hand, 1), key=lambda one: sum(one.value))
        right = you.choose([True, False]) == (2 in hand)
        """,
    ),
    "a refill is not seen, however face_down is spelt": guessing(
        "1/2",
        """
        hide = {"face" + "_down": True}
        secret = Pile(["A", "B"]).draw(**hide)
        deck = Pile({"X": 1 if secret.name == "A" else 0})
        deck.draw(1, refill=Pile({"X": 2}))
        right = you.choose(["A", "B"]) == secret.name
        """,
    ),
    "a pick does not show which branch ran": guessing(
        "1/2",
        """
        hidden, table = Pile([1, 2]).draw(face_down=True), Pile([4, 5])
        if hidden.value == 1:
            highest = max(table, key=lambda card: card.value)
        right = you.choose([1, 2]) == hidden.value
        """,
    ),
    "a pick does not show how often a loop ran": guessing(
        "1/3",
        """
        hidden = Pile([1, 2, 3]).draw(face_down=True)
        for _ in range(hidden.value):
            ranked = sorted(Pile([4, 5]), key=lambda card: 0)
        right = you.choose([1, 2, 3]) == hidden.value
        """,
    ),
    "a pick does not show a hidden key": guessing(
        "1/3",
        """
        hidden = Pile([1, 2, 3]).draw(face_down=True)
        nearest = min(Pile([1, 2, 3]), key=lambda card: abs(card.value - hidden.value))
        right = you.choose([1, 2, 3]) == hidden.value
        """,
    ),
    "a loop over combinations does not show the cards": guessing(
        "2/3",
        """
        hand = Pile([1, 2, 3]).draw(2, face_down=True)
        for one in combinations(hand, 1):
            last = sum(one.value)
        right = you.choose([True, False]) == (1 in hand)
        """,
    ),
    "a pick does not show which roll came before it": guessing(
        "1/2",
        """
        secret = Pile([0, 1]).draw(face_down=True).value
        if secret:
            roll(2)
        top = max(Pile([4, 5]), key=lambda card: 0)
        if not secret:
            roll(2)
        right = you.choose([0, 1]) == secret
        """,
    ),
    "a tie among face-up cards is seen": guessing(
        "1",
        """
        deck = Pile([1, 2, 3, 4])
        deck.draw(face_down=True)
        top = max(deck.draw(2), key=lambda card: 0)
        right = you.choose([1, 2, 3, 4]) == top.value
        """,
    ),
    "a tie is seen after a roll that a hidden card allowed": guessing(
        "1",
        """
        if Pile([0, 1]).draw(face_down=True).value:
            roll(2)
        top = max(Pile([4, 5]), key=lambda card: 0)
        right = you.choose([4, 5]) == top.value
        """,
    ),
}


def dealt(chance, text):
    """A model in which `kind` is a full house two times in three, and else two pair."""
    deal = 'kind = poker(standard().take("AS", "AH", "KS", "KH") + pool.draw()).category'
    pool = 'pool = standard().take("AD", "AC", "KD", "KC", "2C", "3C")'
    return chance, f"{pool}\n{deal}\n{dedent(text)}"


CATEGORIES = {
    "a category is compared by strength": dealt("2/3", 'ask("q", kind >= "three of a kind")'),
    "a name may come first": dealt("1/3", 'ask("q", "pair" < kind < "straight")'),
    "max takes the strongest": dealt("2/3", 'ask("q", max(kind, "straight") == "full house")'),
    "sorted goes by strength": dealt("1/3", 'ask("q", sorted(["flush", kind, "high card"])[-1] == "flush")'),
    "combinations of a column rise in strength": dealt(
        "1",
        """
        kinds = [poker(five).category for five in combinations(standard().take("AS", "AH", "KS", "KH", "KD", "2C"), 5)]
        ask("q", list(combinations(kinds, 1))[-1] == ("full house",))
        """,
    ),
    "a category in a tuple": dealt("5/6", 'ask("q", (kind, roll(2)) > ("two pair", 1))'),
    "a category after a branch": dealt(
        "1/3",
        """
        best = "high card"
        if roll(2) == 1:
            best = kind
        ask("q", best > "flush")
        """,
    ),
}
HOLDINGS = {
    "piles are sorted by a key": (
        "1/2",
        """
        hand = Pile([1, 2, 4, 8]).draw(3)
        ranked = sorted(combinations(hand, 2), key=lambda two: sum(two.value))
        ask("q", sum(ranked[-1].value) == 12)
        """,
    ),
    "piles in no order tie at random": (
        "1/3",
        'ask("q", sorted(combinations(Pile([1, 2, 3]), 2), key=len)[0] == Pile([1, 3]))',
    ),
    "piles in a list tie in their order, even in reverse": (
        "1/2",
        'ask("q", sorted([Pile([1]), Pile({2: roll(2)})], key=len, reverse=True)[0] == Pile([1]))',
    ),
    "the least of a slice of nothing": ("1", 'ask("q", min([][roll(2) :], key=abs, default=7) == 7)'),
    "a stacked pile stays so in a list of fixed length": (
        "2/3",
        """
        decks = [Pile([1, 2]), Pile([1, 2, 3])]
        decks[0].put_on_top(Pile([3]))
        ask("q", decks[roll(2) - 1].draw().value == 3)
        """,
    ),
    "a search in a text that a joker lacks": (
        "13/53",
        """
        card = standard(jokers=1).draw()
        ask("q", card.name != "Joker" and "h" in card.suit)
        """,
    ),
    "a search for a text that a joker lacks": (
        "26/53",
        """
        card = standard(jokers=1).draw()
        ask("q", card.name != "Joker" and card.suit in "hearts and spades")
        """,
    ),
    "a slice of a text that a joker lacks": (
        "13/27",
        """
        card = standard(jokers=2).draw()
        ask("q", card.color is not None and card.color[:2] == "re" and len(card.suit) > 5)
        """,
    ),
}
ANSWERED = GENERATORS | VIEWS | PICKS | CATEGORIES | HOLDINGS
"""The chance of yes, and the model."""

REFUSED = {
    "a zip that is gone through once for each round": (
        "a generator is empty once it has been gone through",
        "1",
        """
        pairs = zip([1, 2], [3, 4])
        ask("q", sum(sum(a * b for a, b in pairs) for _ in range(roll(2))) == 11)
        """,
    ),
    "a zipped generator that reads what the loop changes": (
        "what this generator reads changes while a generator is being gone through",
        "1/2",
        """
        pot, scores = 0, [0, 0]
        for seat, score in zip(range(2), (pot for _ in range(2))):
            scores[seat] = score
            pot += roll(2)
        ask("q", scores[1] == 2)
        """,
    ),
    "stacked piles in a list of uncertain length": (
        "a list whose length depends on chance cannot hold a stacked pile",
        "1",
        """
        def stacked():
            deck = Pile([1, 2])
            deck.put_on_top(Pile([3]))
            return deck
        decks = [stacked() for _ in range(roll(2))]
        ask("q", decks[-1].draw().value == 3)
        """,
    ),
    "a zip of stacked piles, of uncertain length": (
        "a list whose length depends on chance cannot hold these items",
        "1/2",
        """
        deck = Pile([1])
        deck.put_on_top(Pile([2]))
        ask("q", len([pair for pair in zip([deck], range(roll(2) - 1))]) == 1)
        """,
    ),
    "a list that is extended by a zip of itself": (
        "what this generator reads changes while a generator is being gone through",
        "1",
        """
        pairs = [(0, 1)]
        pairs += zip(range(3), (first for first, _ in pairs))
        ask("q", len(pairs) == 4)
        """,
    ),
    "a key that reads what the generator changes": (
        "what the key reads changes while a generator is being gone through",
        "1/3",
        """
        deck = Pile([1, 2, 3])
        ask("q", max((deck.draw().value for _ in range(3)), key=lambda value: -len(deck)) == 1)
        """,
    ),
    "values compared with values": (
        "a dict's values cannot be compared with a dict's values",
        "1/2",
        'ask("q", roll(2) == 1 or {"a": 1}.values() == {"a": 1}.values())',
    ),
}
"""The refusal, the chance of yes in Python, and the model."""


@pytest.mark.parametrize("name", ANSWERED)
def test_answered(name):
    chance, text = ANSWERED[name]
    assert Model(dedent(text)).run(method="exact")["q"].probability == Fraction(chance)


@pytest.mark.parametrize("name", REFUSED)
def test_declined_by_the_compiler_and_answered_plain(name):
    says, chance, text = REFUSED[name]
    with pytest.raises(InputError, match=says):
        Model(dedent(text)).run(method="exact", engine="compiled")
    result = Model(dedent(text)).run(method="exact")
    assert (result.engine, result["q"].probability) == ("plain", Fraction(chance))


@pytest.mark.parametrize("name", [name for name in ANSWERED if name not in PICKS])
def test_answered_plain(name):
    chance, text = ANSWERED[name]
    assert Model(dedent(text)).run(method="exact", engine="plain")["q"].probability == Fraction(chance)


def test_three_of_a_kind_or_better_in_five_cards():
    result = Model('ask("q", poker(standard().draw(5)).category >= "three of a kind")').run(method="exact")
    assert result["q"].probability == Fraction(6219, 216580)
