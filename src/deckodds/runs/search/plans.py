"""Reads what a search is to try: every combination, a climb among too many, or the swaps of one deck."""

from collections.abc import Callable, Mapping, Sequence
from itertools import permutations
from typing import Any, NamedTuple

from deckodds.cards import Deck
from deckodds.errors import InputError, LimitError, brief
from deckodds.runs.params import MAX_POINTS, Point, columns_of, combinations
from deckodds.runs.search.opened import Ranges
from deckodds.runs.search.space import Space, Spot, read_totals

NO_SWAP = "no swap"


class Plan(NamedTuple):
    ranges: Ranges
    points: Sequence[Point] = ()
    """All that there are, unless there is a `space` to climb."""
    space: Space | None = None
    start: Spot | None = None
    swaps: bool = False
    """Whether they are the swaps of one deck. The first point then leaves it as it is."""


def plan(
    values: object,
    fixed: Mapping[str, object],
    defaults: Mapping[str, Any],
    point: Callable[[Mapping[str, object]], Point],
    *,
    total: object,
    climb: bool,
    swap: object,
    swap_in: object,
) -> Plan:
    totals = read_totals(total, defaults)
    if swap is None and swap_in is not None:
        raise InputError("there are cards to swap in, but no deck is named for the swap")
    if not isinstance(values, Mapping):
        if totals or climb or swap is not None:
            raise InputError("a total, a climb or a swap needs a dict with the values of each parameter")
        points = list(map(point, combinations(values, fixed)))
        are_alike = all(each.values.keys() == points[0].values.keys() for each in points)
        return Plan({name: [each.values[name] for each in points] for name in points[0].values if are_alike}, points)
    given = {name: [value] for name, value in fixed.items()} | columns_of(values, fixed)
    given |= {name: list(range(each.sum + 1)) for each in totals for name in each.names if name not in given}
    columns = {name: [point({name: value}) for value in its] for name, its in given.items()}
    if swap is not None:
        swap = _deck_named(swap, defaults)
        if climb or any(len(its) > 1 for its in columns.values()):
            raise InputError("a swap is looked for in one deck", hint="give each parameter one value, and do not climb")
        own = columns[swap][0] if swap in columns else Point({swap: defaults[swap]}, {}, ())
        columns[swap] = _swaps(swap, own, point({swap: Deck() if swap_in is None else swap_in}))
    space = Space(columns, totals)
    if space.size > MAX_POINTS or (climb and space.size > 1):
        return Plan(space.ranges, space=space, start=space.spot_of(defaults))
    return Plan(space.ranges, list(map(space.point, space.listed())), swaps=swap is not None)


def _deck_named(name: object, defaults: Mapping[str, Any]) -> str:
    decks = [its_name for its_name, default in defaults.items() if isinstance(default, Deck)]
    if not isinstance(name, str) or name not in decks:
        hint = f"the model has {', '.join(map(repr, decks))}" if decks else 'write `deck = param(load("my.csv"))`'
        raise InputError(f"a swap needs a parameter that is a deck, and {brief(name)} is none", hint=hint)
    return name


def _swaps(name: str, own: Point, spare: Point) -> list[Point]:
    """One copy of a card goes out, and one of another comes in: of the deck's own, or of the spare cards."""
    held, others = own.values[name], spare.values[name]
    assert isinstance(held, Deck) and isinstance(others, Deck)
    deck, warnings = held.listing(others), (*own.warnings, *spare.warnings)
    if sum(map(bool, deck.values())) * (len(deck) - 1) >= MAX_POINTS:
        raise LimitError(f"`{name}` has {len(deck):,} different cards, which make more than {MAX_POINTS:,} swaps")
    if not (pairs := [(out, new) for out, new in permutations(deck, 2) if deck[out]]):
        raise InputError(f"`{name}` has no two different cards to swap", hint="name some cards to swap in")
    names = [card.name for card in deck]
    words = {card: card.name + f" (card {n})" * (names.count(card.name) > 1) for n, card in enumerate(deck, 1)}
    decks = {f"{words[a]} out, {words[b]} in": Deck(deck | {a: deck[a] - 1, b: deck[b] + 1}) for a, b in pairs}
    return [Point({name: its}, {name: said}, warnings) for said, its in {NO_SWAP: deck, **decks}.items()]
