"""Every card that a model makes, and tables of their attributes."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, reduce

from deckodds.cards import Attribute, Card, Deck, Loader, fold
from deckodds.errors import InputError, Place
from deckodds.ir.expr import Expr, const
from deckodds.ir.types import BOOL, INT, PILE, RATIO, TEXT, Type, Value, list_of, zero
from deckodds.language.shapes import Mismatch, join
from deckodds.spelling import texts_in

TAGS = list_of(TEXT, "list")
_SHAPES = {bool: BOOL, int: INT, Fraction: RATIO, str: TEXT, tuple: TAGS}


class StartAgain(Exception):
    """Something was learnt too late, such as a new card after a table of all cards. The next try knows it."""


@dataclass(frozen=True)
class Column:
    """One attribute of every card."""

    name: str
    shape: Type
    entries: tuple[Value, ...]
    """None where a card lacks it."""
    filled: tuple[Value, ...]
    """With the type's zero in place of None."""

    @cached_property
    def values(self) -> set[Value]:
        present = {entry for entry in self.entries if entry is not None}
        return {tag for tags in present for tag in tags} if self.shape == TAGS else present

    @cached_property
    def spellings(self) -> dict[str, set[str]]:
        """The texts that it holds, by the form in which they match."""
        return _by_fold(sorted(self.values) if self.shape in (TEXT, TAGS) else ())


class Universe:
    def __init__(self, load: Loader | None, earlier: "Universe | None" = None) -> None:
        self.load = load
        self.kinds: dict[Card, int] = dict(earlier.kinds) if earlier else {}
        self._face_down: bool = earlier is not None and earlier._face_down
        self._taken_as_face_up = False
        self.is_private: bool = earlier is not None and earlier.is_private
        """Whether the rules of private hands hold. If they do, this is known from the model's first line."""
        self.in_play: set[Card] = set()
        """Leaves out those of a parameter's default that another deck has replaced."""
        self.given: dict[str, tuple[Deck, Deck]] = {}
        """For each such parameter, its default and that deck."""
        self.texts: set[str] = set()
        self.bare_names: dict[str, Place] = {}
        self.sought: dict[tuple[str, str], Place] = {}
        """Each attribute that is read, alone and with each text that is looked for in it."""
        self.unknown: list[InputError] = []
        """Names that no card has so far. They are errors unless a card made later starts compiling again."""
        self.in_tables: tuple[Card, ...] | None = None
        self.columns: dict[str, Column | None] = {}

    def add(self, cards: Iterable[Card]) -> list[int]:
        """The kind of each card."""
        before = len(self.kinds)
        kinds = [self.kinds.setdefault(card, len(self.kinds)) for card in cards]
        if self.in_tables is not None and len(self.kinds) > before:
            raise StartAgain
        return kinds

    def has_face_down(self) -> bool:
        self._taken_as_face_up = not self._face_down
        return self._face_down

    def lay_face_down(self) -> None:
        self._face_down = True
        if self._taken_as_face_up:
            raise StartAgain

    def keep_private(self) -> None:
        if not self.is_private:
            self.is_private = self._face_down = True
            raise StartAgain

    @property
    def spellings(self) -> dict[str, set[str]]:
        """Every text that the model or its cards hold so far, by the form in which it matches."""
        return _by_fold(self.texts.union(*map(texts_of, self.cards)))

    @property
    def cards(self) -> tuple[Card, ...]:
        """The cards by kind. A table is never empty, so a model without cards gets a blank one."""
        if self.in_tables is None:
            self.in_tables = tuple(self.kinds) or (Card(""),)
        return self.in_tables

    def table(self, entry: Callable[[Card], Value]) -> tuple[Value, ...]:
        return tuple(map(entry, self.cards))

    def column(self, name: str) -> Column | None:
        """None if no card has the attribute."""
        if name not in self.columns:
            self.columns[name] = self._column(name, [card.get(name) for card in self.cards])
        return self.columns[name]

    def only(self, kind: int) -> tuple[bool, ...]:
        return tuple(other == kind for other in range(len(self.cards)))

    def every_card(self) -> Expr:
        """A pile with one copy of each."""
        return const(tuple((kind, 1) for kind in range(len(self.cards))), PILE)

    def named_numbers(self) -> Column:
        """The number that each card is named after, if any."""
        numbers: list[Attribute | None] = [_number_named(card.name) for card in self.cards]
        return self._column("", numbers) or self.blank("")

    def blank(self, name: str) -> Column:
        return Column(name, INT, (None,) * len(self.cards), (0,) * len(self.cards))

    def _column(self, name: str, entries: list[Attribute | None]) -> Column | None:
        examples = {type(entry): card for entry, card in zip(entries, self.cards, strict=True) if entry is not None}
        if not examples:
            return None
        try:
            shape = reduce(join, [_SHAPES[kind] for kind in examples])
        except Mismatch as mismatch:
            names = " and ".join(card.name for card in examples.values())
            raise Mismatch(f"{mismatch} (`{name}` of {names})") from None
        if shape in (INT, RATIO):
            convert = int if shape == INT else Fraction
            entries = [convert(entry) if isinstance(entry, int | Fraction) else None for entry in entries]
        return Column(name, shape, tuple(entries), tuple(zero(shape) if entry is None else entry for entry in entries))

    def column_of(self, table: tuple[Value, ...]) -> Column | None:
        """The attribute whose table this is, if it is one."""
        return next((each for each in self.columns.values() if each and table in (each.filled, each.entries)), None)


def _by_fold(texts: Iterable[str]) -> dict[str, set[str]]:
    found: dict[str, set[str]] = {}
    for text in texts:
        found.setdefault(fold(text), set()).add(text)
    return found


def texts_of(card: Card) -> list[str]:
    return [card.name, *(text for _, attribute in card.attributes for text in texts_in(attribute))]


def _number_named(name: str) -> int | Fraction | None:
    if not re.fullmatch(r"-?[0-9]{1,100}(/[1-9][0-9]{0,100})?", name):
        return None
    number = Fraction(name) if "/" in name else int(name)
    return number if str(number) == name else None
