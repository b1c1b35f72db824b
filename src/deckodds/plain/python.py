"""Python's own built-in names, as a model gets them. A few are changed, to suit piles and exact numbers."""

import builtins
import math
from collections.abc import Callable, Iterable
from contextlib import suppress
from fractions import Fraction
from itertools import groupby
from typing import Any

from deckodds.plain.cards import UNORDERED, any_order
from deckodds.plain.library import holds_cards
from deckodds.plain.now import mistake, now
from deckodds.plain.piles import Pile
from deckodds.plain.unordered import SORT_IT, Column, FrozenSet, Set, Shuffled

UNCHANGED = """
    abs bin bool callable chr classmethod dict divmod filter hash hex int isinstance issubclass iter len list next
    object oct ord property range repr reversed slice staticmethod str super tuple NotImplemented
    ArithmeticError AssertionError AttributeError Exception IndexError KeyError LookupError NameError
    NotImplementedError OverflowError RuntimeError StopIteration TypeError ValueError ZeroDivisionError
""".split()  # noqa: SIM905
ORDER_FREE = ("sum", "any", "all", "min", "max", "sorted", "set", "frozenset")
"""What these give does not hang on the order of a pile, except for ties, which they settle by themselves."""


def _extreme(best: Callable[..., Any]) -> Callable[..., Any]:
    def extreme(items: Any, /, *more: Any, key: Any = None, **options: Any) -> Any:
        if more:
            return best(items, *more, key=key, **options)
        if type(items) not in UNORDERED:
            return best(items, key=key, **options) if options else best(items, key=key)
        listed = items._unordered()
        if key is None or not listed:
            return best(listed, **options)
        keys = list(map(key, listed))
        top = best(keys)
        tied = [item for item, its_key in zip(listed, keys, strict=True) if its_key == top]
        return best(items, key=key) if _goes_by_its_order(items, tied) else _among_ties(tied, 1)[0]

    return extreme


def _goes_by_its_order(items: Any, tied: list[Any]) -> bool:
    """A shuffled list breaks a tie as any list does, so it must have its order now."""
    return type(items) is Shuffled and len(tied) > 1


def _among_ties(tied: list[Any], wanted: int) -> list[Any]:
    """Plain values go from low to high. Anything else comes in a random order."""
    if len(tied) == 1:
        return tied
    if not any(map(holds_cards, tied)):
        with suppress(TypeError):
            return sorted(tied)
    return [now.dice.take(tied) for _ in range(wanted)]


def _sorted(items: Any, /, *, key: Any = None, reverse: Any = False) -> list[Any]:
    if key is None or type(items) not in UNORDERED:
        return sorted(any_order(items), key=key, reverse=reverse)
    ranked = sorted([(key(item), item) for item in items._unordered()], key=lambda pair: pair[0], reverse=reverse)
    ties = [[item for _, item in pairs] for _, pairs in groupby(ranked, lambda pair: pair[0])]
    if any(_goes_by_its_order(items, tied) for tied in ties):
        return sorted(items, key=key, reverse=reverse)
    return [item for tied in ties for item in _among_ties(tied, len(tied))]


def _sum(items: Any, /, start: Any = 0) -> Any:
    is_ordered = type(items) not in UNORDERED or isinstance(start, list | tuple)
    return sum(items if is_ordered else items._unordered(), start)


def ordered(items: Any, doing: str = "gone through one by one") -> Any:
    if type(items) is Column:
        raise mistake(f"a column has no order, so it cannot be {doing}", SORT_IT)
    return items


def _side_by_side(lists: Iterable[Any]) -> list[Any]:
    """Two lists from one pile are shuffled apart, so their items would not belong together."""
    if sum(type(items) is Shuffled for items in lists) > 1:
        hint = "make one list of pairs, as in `[(card.rank, card.suit) for card in hand]`"
        raise mistake(
            "each of these lists has a shuffled order of its own, so they cannot be paired up", hint, "mistake"
        )
    return [ordered(items, "paired up") for items in lists]


def _map(function: Any, items: Any, /, *more: Any) -> Any:
    return map(function, *_side_by_side((items, *more))) if more else map(function, items)


def listed(items: Any = (), /) -> list[Any]:
    """`list(...)`"""
    return Shuffled(items._unordered()) if now.dice.is_listing and is_all_shuffled(items) else list(items)


def is_all_shuffled(items: Any) -> bool:
    return type(items) is Column or (type(items) is Pile and not items._cuts)


class _Number(type):
    def __instancecheck__(cls, value: object) -> bool:
        return isinstance(value, Fraction | float)


class Float(metaclass=_Number):
    """Gives exact numbers, apart from the infinite ones."""

    def __new__(cls, value: Any = 0) -> Any:
        return Fraction(value) if isinstance(value, int | Fraction) or math.isfinite(float(value)) else float(value)


def formatted(value: Any, spec: str = "", /) -> str:
    return format(float(value) if spec and isinstance(value, Fraction) else value, spec)


def _print(*values: Any, sep: str | None = " ", end: object = None, flush: object = False) -> None:
    if now.tell:
        now.tell((" " if sep is None else sep).join(map(str, values)), True)


NAMES: dict[str, Any] = {name: getattr(builtins, name) for name in UNCHANGED} | {
    "min": _extreme(min),
    "max": _extreme(max),
    "sorted": _sorted,
    "sum": _sum,
    "any": lambda items, /: any(items._unordered() if type(items) in UNORDERED else items),
    "all": lambda items, /: all(items._unordered() if type(items) in UNORDERED else items),
    "zip": lambda *lists, strict=False: zip(*_side_by_side(lists), strict=strict),
    "enumerate": lambda items, start=0: enumerate(ordered(items), start),
    "map": _map,
    "set": Set,
    "frozenset": FrozenSet,
    "float": Float,
    "round": round,
    "pow": lambda base, exponent, modulus=None: pow(base, exact_exponent(exponent), modulus),
    "format": formatted,
    "print": _print,
}


def exact_exponent(exponent: Any) -> Any:
    """A negative power of a whole number is then a fraction."""
    return Fraction(exponent) if type(exponent) is int and exponent < 0 else exponent
