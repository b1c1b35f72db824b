"""What the rewritten model calls."""

import dataclasses
import typing
from collections.abc import Callable
from enum import Enum
from fractions import Fraction
from types import SimpleNamespace
from typing import Any

from deckodds.cards import Deck
from deckodds.errors import DeckoddsError
from deckodds.ir.meaning import LARGEST_NUMBER_BITS
from deckodds.parameters import fitted
from deckodds.plain import library, python, reach
from deckodds.plain.cards import UNORDERED, Card, any_order, describe
from deckodds.plain.modules import divisor
from deckodds.plain.now import MODULE, failing, limit, mistake, now
from deckodds.plain.piles import Pile
from deckodds.plain.unordered import Column, Set, Shuffled, ordered_set

_LONGEST_NOTE = 100


def _comprehension(items: Any, run: Callable[[Any], list[Any]]) -> list[Any]:
    """A count need not list the orders of what is made of a pile, unless they come to matter."""
    return Shuffled(run(items._unordered())) if now.dice.is_listing and python.is_all_shuffled(items) else run(items)


def _unordered(items: Any, run: Callable[[Any], Any], any_order: bool) -> Any:
    """Of a shuffled list, the order can be left open only where no tie is to be broken by it."""
    if type(items) in UNORDERED and (any_order or type(items) is not Shuffled):
        return Column("", list(run(items._unordered())))
    return run(items)


def _power(base: Any, exponent: Any) -> Any:
    if isinstance(base, int | Fraction) and isinstance(exponent, int | Fraction):
        bits = max(abs(base.numerator), base.denominator).bit_length() - 1
        if bits * abs(int(exponent)) > LARGEST_NUMBER_BITS:
            raise limit(f"a power has more than {LARGEST_NUMBER_BITS:,} binary digits")
    return base ** python.exact_exponent(exponent)


def _unshared(items: Any) -> Any:
    if type(items) is list and len(piles := [id(item) for item in items if type(item) is Pile]) > len(set(piles)):
        raise mistake("this list would hold one pile several times", "write `[Pile() for _ in range(3)]`")
    return items


def _equal_sequences(a: Any, b: Any) -> Any:
    if isinstance(a, list | tuple) and isinstance(b, list | tuple) and isinstance(a, list) != isinstance(b, list):
        raise mistake(f"{describe(a)} cannot be compared with {describe(b)}", "write both in square brackets")
    return a == b


def _equal_attributes(a: Any, b: Any) -> Any:
    if a is None is b:
        raise mistake("this compares two attributes that are both missing", "test one of them with `is None` first")
    return a == b


def _column_or_method(owner: Any, name: str) -> Any:
    return owner[name] if type(owner) is Pile and name in now.stock.missing else getattr(owner, name)


def _param(name: str, *default: Callable[[], Any]) -> Any:
    if len(default) != 1:
        raise mistake("`param` cannot take these arguments", "write `param(default)`")
    is_set = name in now.job.settings
    now.stock.spare = is_set
    value = default[0]()
    now.stock.spare = False
    if now.params.get(name, None) is None:
        plain = library.constant(value, "a parameter's default")
        try:
            now.params[name] = plain, fitted(name, now.job.settings[name], plain) if is_set else plain
        except DeckoddsError as error:
            raise failing(error) from None
    return _fresh(name, now.params[name][1]) if is_set else list(value) if type(value) is range else value


def _fresh(name: str, value: Any) -> Any:
    """A play may change what it gets."""
    if isinstance(value, Deck):
        return library.given_deck(name, value)
    if isinstance(value, dict):
        return {key: _fresh(f"{name}[{key!r}]", item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return type(value)(_fresh(f"{name}[{at}]", item) for at, item in enumerate(value))
    return value


def _note(values: dict[str, Any]) -> None:
    if now.tell and (told := [f"{name} = {text}" for name, value in values.items() if (text := _brief(value))]):
        now.tell("; ".join(told), False)


def _brief(value: Any, depth: int = 0) -> str:
    """Looking must not change the play, so this settles no order and runs none of the model's code."""
    if type(value) is Pile:
        return repr(value) if len(value) <= 15 else f"{len(value):,} cards"
    if isinstance(value, list | tuple | set | frozenset) and type(value).__module__ != MODULE:
        if len(value) > 15 or depth > 2:
            return f"{len(value):,} items"
        parts = [_brief(item, depth + 1) or "…" for item in any_order(value)]
        return ("({})" if isinstance(value, tuple) else "[{}]" if isinstance(value, list) else "{{{}}}").format(
            ", ".join(parts)
        )
    if isinstance(value, Enum):
        return value._name_
    if type(value).__module__ == MODULE and not isinstance(value, type) and depth < 2:
        held = [*tuple.__iter__(value)] if isinstance(value, tuple) else list(getattr(value, "__dict__", {}).values())
        return (
            f"{type(value).__name__}({', '.join(_brief(part, 3) or '…' for part in held[:4])}{', …' * (len(held) > 4)})"
        )
    is_plain = isinstance(value, int | Fraction | str | Card | library.Hand | None)
    return str(value)[:_LONGEST_NOTE] if is_plain and type(value).__module__ != MODULE else ""


HOOKS: dict[str, Any] = {
    f"${name}": hook
    for name, hook in {
        "any_order": any_order,
        "base": reach.base,
        "boxed": lambda value: SimpleNamespace(value=value),
        "column_or_method": _column_or_method,
        "comprehension": _comprehension,
        "dict": dict,
        "divisor": divisor,
        "equal_attributes": _equal_attributes,
        "equal_sequences": _equal_sequences,
        "exponent": python.exact_exponent,
        "formatted": python.formatted,
        "iter": iter,
        "list": python.listed,
        "note": _note,
        "ordered": python.ordered,
        "ordered_set": ordered_set,
        "param": _param,
        "pattern_class": reach.pattern_class,
        "power": _power,
        "readable": reach.readable,
        "set": Set,
        "sum": sum,
        "unordered": _unordered,
        "unshared": _unshared,
        "writable": reach.writable,
        "object": object,
        "ClassVar": typing.ClassVar,
        "InitVar": dataclasses.InitVar,
        "Exception": Exception,
        "uncatchable": (RecursionError, MemoryError, SystemError, PermissionError),
    }.items()
}
