"""Collections with no order of their own: columns, lists made from a pile, and sets."""

import dataclasses
from collections.abc import Callable, Iterable, Iterator
from enum import Enum
from fractions import Fraction
from typing import Any, NoReturn

from deckodds.plain.cards import UNORDERED, Card, Tags, any_order, describe
from deckodds.plain.now import MODULE, mistake, now

SORT_IT = "write `sorted(...)` around it"


class Column:
    """One attribute of each card of a pile that has it."""

    __slots__ = ("_attribute", "_items")

    def __init__(self, attribute: str, items: list[Any]) -> None:
        self._attribute, self._items = attribute, items

    def _unordered(self) -> list[Any]:
        return self._items[:]

    def __iter__(self) -> Iterator[Any]:
        return now.dice.in_turn(self._items[:])  # type: ignore[no-any-return]

    def __len__(self) -> int:
        return len(self._items)

    def __contains__(self, wanted: Any) -> bool:
        if isinstance(now.stock.missing.get(self._attribute), Tags):
            raise mistake("each item of this column is a list of tags", 'write `pile.count(tags="...") > 0`')
        return wanted in self._items

    def count(self, wanted: Any) -> int:
        return self._items.count(wanted)

    def __bool__(self) -> NoReturn:
        raise mistake("a column is not true or false", "write `any(...)`, `all(...)` or `len(...) > 0`")

    def __eq__(self, other: object) -> NoReturn:
        hint = "a column has a value for each card, in no order: use `in`, `pile.count(...)` or `sorted(...)`"
        raise mistake(f"a column cannot be compared with {describe(other)}", hint)

    __lt__ = __le__ = __gt__ = __ge__ = __eq__

    def __getitem__(self, _: object) -> NoReturn:
        raise mistake("a column has no order, so it cannot be indexed or sliced", SORT_IT)

    def __repr__(self) -> str:
        return repr(in_order(self._items))


class Shuffled(list[Any]):
    """A list in a random order, in a count. It is shuffled when its order first matters, and is then any other list."""

    __slots__ = ()

    def _unordered(self) -> list[Any]:
        return list.copy(self)

    def _settle(self) -> None:
        items = list(now.dice.in_turn(list.copy(self)))
        self.__class__ = Settled  # type: ignore[assignment]
        self[:] = items

    def __radd__(self, other: Any) -> Any:
        self._settle()
        return other + self


class Settled(list[Any]):
    __slots__ = ()


def _after_settling(name: str) -> Callable[..., Any]:
    def method(self: Shuffled, *arguments: Any, **options: Any) -> Any:
        for one in (self, *arguments):
            if type(one) is Shuffled:
                one._settle()
        return getattr(list, name)(self, *arguments, **options)

    return method


for _name in "iter reversed getitem setitem delitem add iadd mul rmul imul eq ne lt le gt ge repr".split():  # noqa: SIM905
    setattr(Shuffled, f"__{_name}__", _after_settling(f"__{_name}__"))
for _name in ("append", "extend", "insert", "remove", "pop", "index", "sort", "reverse", "copy"):
    setattr(Shuffled, _name, _after_settling(_name))
UNORDERED.update((Column, Shuffled))


def in_order(items: Iterable[Any]) -> list[Any]:
    """Sorted where the items can be, and in some fixed order where they cannot."""
    listed = list(items)
    return sorted(listed) if set(map(type, listed)) in ({int}, {str}) else sorted(listed, key=_place)


def _place(item: Any, depth: int = 0) -> tuple[Any, ...]:
    if isinstance(item, int | Fraction | float | str):
        return isinstance(item, str), item
    if isinstance(item, Card):
        return 2, item._order
    if isinstance(item, Enum):
        return 3, type(item).__name__, list(type(item)).index(item)
    if depth > 6 or item is None:
        return (4,)
    if type(item) in UNORDERED:
        return 5, sorted(_place(part, depth + 1) for part in any_order(item))
    if dataclasses.is_dataclass(item) and not isinstance(item, type):
        parts: Iterable[Any] = [getattr(item, field.name, None) for field in dataclasses.fields(item)]
    elif isinstance(item, tuple | list | set | frozenset):
        parts = item
    else:
        parts = [
            type(item).__name__,
            *(vars(item).values() if type(item).__module__ == MODULE and hasattr(item, "__dict__") else ()),
        ]
    return 6, [_place(part, depth + 1) for part in parts]


class Set(set[Any]):
    """Is gone through in sorted order."""

    __slots__ = ()

    def __init__(self, items: Iterable[Any] = ()) -> None:
        super().__init__(any_order(items))

    def __iter__(self) -> Iterator[Any]:
        return iter(in_order(set.__iter__(self)))

    def pop(self) -> Any:
        first = next(iter(self)) if self else super().pop()
        self.remove(first)
        return first

    def __repr__(self) -> str:
        return "{" + ", ".join(map(repr, self)) + "}" if self else "set()"


class FrozenSet(frozenset[Any]):
    __slots__ = ()

    def __new__(cls, items: Iterable[Any] = ()) -> "FrozenSet":
        return super().__new__(cls, any_order(items))

    def __iter__(self) -> Iterator[Any]:
        return iter(in_order(frozenset.__iter__(self)))

    def __repr__(self) -> str:
        return f"frozenset({Set(self)!r})" if self else "frozenset()"


def ordered_set(value: Any) -> Any:
    """Any other value is left as it is."""
    return Set(value) if type(value) is set else FrozenSet(value) if type(value) is frozenset else value


def _keeping_order(method: Callable[..., Any]) -> Callable[..., Any]:
    return lambda self, *others: ordered_set(method(self, *others))


for _own, _python in ((Set, set), (FrozenSet, frozenset)):
    for _name in ("and", "or", "sub", "xor", "rand", "ror", "rsub", "rxor"):
        setattr(_own, f"__{_name}__", _keeping_order(getattr(_python, f"__{_name}__")))
    for _name in ("union", "intersection", "difference", "symmetric_difference", "copy"):
        setattr(_own, _name, _keeping_order(getattr(_python, _name)))
