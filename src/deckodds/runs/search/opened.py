"""A model compiled once for many points, with its whole numbers and the counts in its decks left open."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, Generic, TypeAlias, TypeVar

from deckodds.cards import Deck
from deckodds.errors import DeckoddsError
from deckodds.language import Compiled, OneOf, OpenDeck
from deckodds.language.state import Impatient
from deckodds.results import Result
from deckodds.runs.dressing import players_of
from deckodds.runs.params import Point
from deckodds.runs.source import Source

T = TypeVar("T")
Ranges: TypeAlias = Mapping[str, Sequence[Any]]
"""The values that each parameter may take."""

_PATIENCE = 400_000
"""The compiler's steps, after which it is quicker to take the points one by one."""


class Unfit(Exception):
    """The parameters matter to more than this way of answering allows."""


class Opened:
    def __init__(self, source: Source, point: Point, opened: Mapping[str, OneOf | OpenDeck]) -> None:
        """`point` is one of those that it serves."""
        self.source, self.point, self.opened = source, point, opened

    @cached_property
    def compiled(self) -> Compiled:
        return self.source.script.compile({**self.point.values, **self.opened}, self.source.load, patience=_PATIENCE)

    @cached_property
    def _faces(self) -> dict[Hashable, dict[int, int]]:
        among: dict[Hashable, OneOf] = {n: it for n, it in self.opened.items() if isinstance(it, OneOf)}
        for name, deck in self.opened.items():
            among |= {(name, card): it for card, it in deck.copies.items()} if isinstance(deck, OpenDeck) else {}
        return {key: {value: face for face, value in enumerate(it.values, 1)} for key, it in among.items()}

    def faces(self, point: Point, keys: Iterable[Any]) -> list[int]:
        """How these rolls come up at a point."""
        values: Mapping[str, Any] = point.values
        return [self._faces[key][values[key] if isinstance(key, str) else values[key[0]][key[1]]] for key in keys]

    def described(self, point: Point) -> dict[str, Any]:
        """The fields of its `Result` that do not come from solving."""
        made = self.compiled
        return self.with_own(point, made.params, made.warnings) | {"players": players_of(made.program)}

    def with_own(self, point: Point, params: Mapping[str, object], warnings: Iterable[str]) -> dict[str, Any]:
        params = {**params, **{name: point.values[name] for name in self.opened}, **point.files}
        return {"params": params, "warnings": (*self.source.warnings, *point.warnings, *warnings)}


class Families(Generic[T]):
    """Sorts points by the parameters that cannot be left open, and makes what serves each such family once."""

    def __init__(self, source: Source, ranges: Ranges, like: Point, result: Result, make: Callable[[Opened], T]):
        """`result` is that of the point `like`. `make` may raise `Unfit`."""
        self.source, self.make = source, make
        self._made: dict[str, T | None] = {}
        found = {name: _left_open(values, result.params.get(name)) for name, values in ranges.items()}
        self.open = wanted = {name: setting for name, setting in found.items() if setting}
        if wanted and not self.serving(like):
            self.open = {n: it for n, it in wanted.items() if len(wanted) > 1 and self._tried(like, {n: it})}

    def sorted(self, points: Sequence[Point]) -> list[list[int]]:
        """The positions of the points of each family."""
        families: dict[str, list[int]] = {}
        for position, point in enumerate(points if self.open else ()):
            families.setdefault(self._name(point), []).append(position)
        return list(families.values())

    def is_made(self, point: Point) -> bool:
        return self._name(point) in self._made

    def serving(self, point: Point) -> T | None:
        if (name := self._name(point)) not in self._made:
            self._made[name] = self._tried(point, self.open)
        return self._made[name]

    def _name(self, point: Point) -> str:
        return repr({name: value for name, value in point.values.items() if name not in self.open})

    def _tried(self, point: Point, opened: Mapping[str, OneOf | OpenDeck]) -> T | None:
        try:
            return self.make(Opened(self.source, point, opened))
        except (DeckoddsError, Impatient, Unfit):
            return None


def _left_open(values: Sequence[Any], example: object) -> OneOf | OpenDeck | None:
    if len(values) > 1 and all(type(value) is int and abs(value) < 2**62 for value in (*values, example)):
        return OneOf(sorted(set(values)))
    if len(values) > 1 and all(isinstance(deck, Deck) and list(deck) == list(values[0]) for deck in values):
        return OpenDeck({card: OneOf(sorted({deck[card] for deck in values})) for card in values[0]})
    return None
