"""Small models that take each route, and what the tests of them share."""

import pytest

from deckodds import DeckoddsError, Model

PLAIN = """\
sides = param(6)


def rolls():
    try:
        while True:
            yield roll(sides)
    finally:
        print("done")


dice = rolls()
total = next(dice) + next(dice)
ask("seven", total == 7)
ask("total", total)
"""
"""Neither compiler takes it. It has few plays."""

TYPED = """\
import random

size = param(5)
deck = list(range(1, 41))
random.shuffle(deck)
columns = [[], [], []]
while deck and max(map(len, columns)) < size:
    card = deck.pop()
    min(columns, key=lambda column: (sum(column) + card) % 7).append(card)
ask("first is full", len(columns[0]) == size)
ask("left", len(deck))
"""
"""It is compiled to make the very plays that Python makes."""


def refusal(text, **options):
    with pytest.raises(DeckoddsError) as caught:
        Model(text, name="model.odds").run(**options)
    return caught.value
