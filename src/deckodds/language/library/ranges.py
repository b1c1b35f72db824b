"""Poker ranges, as lists of piles."""

from deckodds.cards import STANDARD
from deckodds.errors import InputError, amended
from deckodds.language import expect
from deckodds.language.context import Compiler
from deckodds.language.library.making import pile_holding
from deckodds.language.library.registry import builtin
from deckodds.language.values import Seq, Value
from deckodds.poker_ranges import hands_in


@builtin('poker_range("TT+, AQs+, KQ")')
def _poker_range(c: Compiler, text: Value, /) -> Value:
    written = expect.constant_text(c, text, "a poker range")
    try:
        hands = hands_in(written)
    except InputError as error:
        raise amended(error, place=c.place) from None
    c.universe.add(STANDARD)
    return c.new(Seq("list", tuple(c.new(pile_holding(c, dict.fromkeys(hand, 1))) for hand in hands)))
