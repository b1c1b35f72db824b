"""The language in brief, for under the editor. The lines make one valid model."""

from __future__ import annotations

from nicegui import ui

from deckodds.web.ui.parts import box, text

PHRASES = {
    "lands = param(24)": "a number with a control, which can be swept",
    'deck = Pile({"Land": lands, "Spell": 32})': 'a shuffled pile; also standard(), or load("deck.csv") for a file',
    'deck += cards(4, "Bolt", cost=1)': "more cards, with attributes",
    "hand = deck.draw(7)": "takes cards from the pile; also deal(hands=4, size=5)",
    'given("Land" in hand)': "keeps only the plays where this holds",
    'ask("keep", hand.count("Land") >= 2)': "a yes-or-no question gets its chance",
    'ask("cost", sum(hand.cost))': "a number gets its spread and mean",
    'ask("triple", largest_group(hand.name) >= 3)': "also groups, distinct, longest_run and poker",
    'ask("lucky", roll(6) == 6 or chance(1 / 3))': "a die, and a biased coin",
}


def phrase_book() -> None:
    with ui.expansion("The language in brief").props("dense").classes("reading"), box("phrases"):
        for phrase, meaning in PHRASES.items():
            text(phrase, tag="code")
            text(meaning, "quiet small")
        text("Write if, for, while and def as in Python. The examples show mulligans and best play.", "small")
