"""The functions and methods that a model can call."""

import ast

from deckodds.errors import InputError, suggestion
from deckodds.language import expect
from deckodds.language.context import Compiler
from deckodds.language.library import (
    averages,
    dice,
    lists,
    looking,
    making,
    ordering,
    params,
    piles,
    play,
    players,
    ranges,
)
from deckodds.language.library.registry import DICT_METHODS, FUNCTIONS, LIST_METHODS, PILE_METHODS, PLAYER_METHODS
from deckodds.language.values import Builtin, Dict, Player, Seq, Value, describe

__all__ = [
    "FUNCTIONS",
    "PILE_METHODS",
    "averages",
    "dice",
    "lists",
    "looking",
    "making",
    "method",
    "ordering",
    "params",
    "piles",
    "play",
    "players",
    "ranges",
]

_INSTEAD = {
    "append": "add cards to a pile with `+=`",
    "add": "add cards to a pile with `+=`",
    "remove": "take cards from a pile with `take(...)`; for a list, use a comprehension",
    "pop": "draw from a pile with `draw()`; for a list, use an index and a slice",
    "count": "on a pile, write `hand.count(rank=14)`; on a list or column, `sum(x == 14 for x in ...)`",
    "sort": "write `sorted(...)`",
    "extend": "write `+=`",
}


def method(c: Compiler, owner: Value, node: ast.Attribute) -> Builtin:
    found = c.read(owner)
    methods: dict[str, Builtin] = {}
    if expect.is_pile(found):
        methods = PILE_METHODS
        piles.refuse_lost_change(c, node)
    elif isinstance(found, Seq) and found.flavor == "list":
        methods = LIST_METHODS
    elif isinstance(found, Dict | Player):
        methods = DICT_METHODS if isinstance(found, Dict) else PLAYER_METHODS
    if node.attr not in methods:
        hint = _INSTEAD.get(node.attr) or suggestion(node.attr, methods, "`")
        if methods is PILE_METHODS or methods is PLAYER_METHODS:
            raise InputError(f"{describe(found)} has no method `{node.attr}`", c.place, hint, code="mistake")
        raise c.beyond_classic(f"the compiler does not take `{node.attr}` of {describe(found)}")
    return methods[node.attr]
