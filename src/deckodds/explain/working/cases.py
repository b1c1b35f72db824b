"""Lists every case of a deal, with its number of ways as a product of binomials."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice
from typing import NamedTuple

from deckodds.control import Control
from deckodds.explain.working.deal import Deal, Hand
from deckodds.explain.working.probes import interchangeable
from deckodds.explain.working.products import Binomial, Classes, after, likeness, product, shapes, written
from deckodds.explain.working.words import Words
from deckodds.ir.analysis.graph import reached
from deckodds.ir.build import bundle
from deckodds.ir.expr import walk
from deckodds.ir.operations import evaluate
from deckodds.ir.types import Value, plain

_MOST_CASES = 20_000
_FEW_CASES = 12
_WORK_OF_A_LOOP = 300


class Case(NamedTuple):
    kept: bool
    asked: bool
    answer: Value
    deals: int
    text: Callable[[], tuple[str, str]]
    """What the case is, and its product. Only the few that are shown are ever written."""


class Breakdown(NamedTuple):
    """Cases that hold every deal once."""

    cases: Sequence[Case]
    notes: tuple[str, ...] = ()


class _Listed(NamedTuple):
    results: tuple[Value, ...]
    """A pile for each draw, even of one card, and a number for each roll."""
    classes: Classes
    kinds: tuple[Binomial, ...]
    copies: tuple[Binomial, ...]


def list_cases(deal: Deal, words: Words, control: Control) -> Breakdown | None:
    """None where there are too many. Raises `OverBudget`."""
    read = bundle(deal.kept, deal.asked, deal.value)
    classes = interchangeable(deal.program(read))
    each = sum(_WORK_OF_A_LOOP if e.op == "each" else 2 for e in walk([read]))
    each += len(deal.hands) * (20 + len(deal.hands) + sum(map(len, classes)) // 2)
    most = int(min(_MOST_CASES, (control.budget - control.work) / 2 / each))
    listed = [_Listed((), classes, (), ())]
    for hand in deal.hands:
        listed = list(islice((more for case in listed for more in _extended(deal, hand, case, most)), most + 1))
        control.spend(len(listed) * 10)
        if len(listed) > most:
            return None
    outcomes = []
    for case in listed:
        control.spend(each)
        kept, asked, value = evaluate(read, _values(deal, case))
        outcomes.append((kept, kept and asked, plain(value, deal.value.type) if kept and asked else None))
    ways = [product(case.kinds + case.copies) for case in listed]
    orders = _orders(deal, classes, listed, list(zip(outcomes, ways, strict=True)))
    cases = [
        Case(*outcomes[n], ways[n] * times, partial(_text, deal, words, classes, listed[n], times))
        for n, times in orders.items()
    ]
    notes = []
    if any(len(members) > 1 for members in classes):
        notes.append("A row stands for every case of its pattern. Its product picks the kinds, then their cards.")
    if len(orders) < len(listed):
        notes.append("Where the hands can change places, it starts with the number of orders that makes.")
    return Breakdown(cases, tuple(notes))


def _values(deal: Deal, case: _Listed) -> dict[Value, Value]:
    pairs = zip(deal.hands, case.results, strict=False)
    return {hand.taken: result[0][0] if hand.taken.type.sort == "card" else result for hand, result in pairs}


def _extended(deal: Deal, hand: Hand, case: _Listed, most: int) -> Iterator[_Listed]:
    if hand.source is None:
        return (case._replace(results=(*case.results, side)) for side in range(1, hand.out_of + 1))
    last = hand is deal.hands[-1]
    return (
        _Listed(
            (*case.results, shape.cards),
            () if last else after(case.classes, shape.cards),
            case.kinds + shape.kinds,
            case.copies + shape.copies,
        )
        for shape in shapes(evaluate(hand.source, _values(deal, case)), hand.size, case.classes, most)
    )


def _orders(deal: Deal, classes: Classes, listed: Sequence[_Listed], facts: Sequence[object]) -> dict[int, int]:
    """One case for all that differ only by which hand is which, with how many those are.

    Two hands count as interchangeable only if swapping them leaves the `facts` of every case as they are.
    """
    if len(listed) <= _FEW_CASES or any(hand.source is None for hand in deal.hands):
        return dict.fromkeys(range(len(listed)), 1)
    numbers = {likeness(classes, case.results): n for n, case in enumerate(listed)}
    swaps: list[list[int]] = []
    for at in range(len(deal.hands) - 1):
        swap = []
        for n, (piles, *_) in enumerate(listed):
            twin = numbers.get(likeness(classes, (*piles[:at], piles[at + 1], piles[at], *piles[at + 2 :])))
            if twin is None or facts[twin] != facts[n]:
                break
            swap.append(twin)
        else:
            swaps.append(swap)
    orders: dict[int, int] = {}
    seen: set[int] = set()
    for first in range(len(listed)):
        if first not in seen:
            seen |= (alike := reached([first], lambda n: [swap[n] for swap in swaps]))
            orders[first] = len(alike)
    return orders


def _text(deal: Deal, words: Words, classes: Classes, case: _Listed, times: int) -> tuple[str, str]:
    pairs = zip(deal.hands, case.results, strict=True)
    hands = [words.hand(result) if hand.source else str(result) for hand, result in pairs]
    is_one_of_many = times * product(case.kinds) > 1
    is_short = len(deal.hands) <= 2 and all(hand.source for hand in deal.hands)
    if is_one_of_many and is_short and (pattern := words.pattern(case.results, classes)):
        text = " | ".join(pattern) + ", in either order" * (times > 1)
    else:
        text = "such as " * is_one_of_many + " | ".join(hands)
    return text, written(case.kinds, case.copies, times)
