"""Constants, lists and tuples in native code. A list is its length, its room, the address of its items, and a spare.

The spare word holds the layers of a pile, or the greatest length of a deque.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import partial
from itertools import accumulate
from typing import Any

from deckodds.cards import Card
from deckodds.ir.poker import CATEGORIES
from deckodds.typed.flow import UNKNOWN, Flow, Value, parts
from deckodds.typed.kinds import (
    BOOL,
    CARD,
    INT,
    LARGEST,
    NONE,
    NULL,
    RATIO,
    TEXT,
    UNSEEN,
    UNSET,
    Cell,
    Declined,
    Kind,
    Knowledge,
)

NOTHING_VALUE = Value(NULL, (str(NONE),), None)
CATEGORY = Kind("category")
_FIRST_ROOM, LONGEST = 8, 1_000_000
_SLACK = 8
"""Spare words after a list's items, which are moved and searched so many at a time."""
_PARTS = ("length", "room", "items", "spare")


class Memory(Flow):
    def __init__(self, learnt: Knowledge) -> None:
        super().__init__(learnt)
        self.texts: list[str] = sorted(learnt.facts.setdefault("texts", {""}))
        """Every text that a play can hold. One is its position here, so texts compare as numbers do."""
        self.cards: list[Card] = sorted(
            learnt.facts.setdefault("cards", set()), key=lambda c: (c.name, repr(c.attributes))
        )
        self._positions: dict[Any, int] = {
            each: at for table in (self.texts, self.cards) for at, each in enumerate(table)
        }
        self.is_playing = False
        """Or else the values of the opening lines are being built."""
        self.pile = Kind("pile", (), learnt.cell("pile"))
        learnt.widen(self.pile.of, CARD)
        self.cuts = Kind("list", (), learnt.cell("cuts"), nullable=True)
        learnt.widen(self.cuts.of, INT)

    def position(self, thing: str | Card) -> int:
        if thing not in self._positions:
            self.learnt.facts["texts" if isinstance(thing, str) else "cards"].add(thing)
            self.learnt.changed = True
        return self._positions.get(thing, 0)

    def constant(self, value: Any) -> Value:
        if value is None:
            return NOTHING_VALUE
        if isinstance(value, str) and type(value) is not str:
            return Value(CATEGORY, (str(CATEGORIES.index(value)),))
        if isinstance(value, str | Card):
            return Value(TEXT if isinstance(value, str) else CARD, (str(self.position(value)),), value)
        if isinstance(value, tuple):
            return self.tuple_of(list(map(self.constant, value)))
        if value in (math.inf, -math.inf):
            self.learn("infinite")
            return Value(RATIO, ("1" if value > 0 else "-1", "0"))
        if not isinstance(value, int | Fraction) or max(abs(value.numerator), value.denominator) >= LARGEST:
            raise Declined("this value")
        if isinstance(value, Fraction):
            return Value(RATIO, (str(value.numerator), str(value.denominator)), value)
        return Value(BOOL if isinstance(value, bool) else INT, (str(int(value)),), value)

    def boolean(self, test: str) -> Value:
        return (
            self.constant(test == "true")
            if test in ("true", "false")
            else Value(BOOL, (self.op(f"zext i1 {test} to i64"),))
        )

    def either_of(self, test: str, yes: Value, no: Value) -> Value:
        """With no branch."""
        kind = self.learnt.join(self.held(yes).kind, self.held(no).kind)
        return Value(kind, tuple(map(partial(self.select, test), self.fitted(yes, kind), self.fitted(no, kind))))

    def tuple_of(self, items: Sequence[Value], of: Any = None) -> Value:
        items = list(map(self.stored, items))
        known = tuple(item.known for item in items) if all(item.known is not UNKNOWN for item in items) else UNKNOWN
        words = tuple(word for item in items for word in item.words)
        return Value(Kind("tuple", tuple(item.kind for item in items), of), words or ("0",), known, tuple(items))

    def stored(self, value: Value) -> Value:
        """The value, which may now outlive the call that made it."""
        if self.held(value).kind.sort == "function":
            self.learnt.choose(*(("kept", function.node) for function in value.kind.of if function.is_inner))
        return value

    def as_seq(self, value: Value, kind: Kind) -> tuple[str, ...]:
        made = self.filled(kind.sure, list(parts(value))).word
        is_none = self.compare("eq", value.word, value.kind.none) if value.kind.nullable else "false"
        return (self.select(is_none, NONE, made),)

    def narrowed(self, value: Value, sort: str) -> Value:
        """As an "int" or a "text", where it is mixed, or a member of an enum of such. Any other is left as it is."""
        value = self.present(value)
        if value.kind.sort == "member" and value.kind.of.acts_as:
            return self.tabled(value, value.kind.of.members.values(), lambda member: member["value"])
        if value.kind.sort != "mixed":
            return value
        self.require(self.compare("slt" if sort == "int" else "sge", value.word, LARGEST))
        return Value(INT, value.words) if sort == "int" else Value(TEXT, (self.plus(value.word, -LARGEST),))

    def seen(self, value: Value) -> Value:
        """The value, which is about to be looked at."""
        if value.kind.sort in ("text", "mixed") and "unseen" in self.learnt.facts:
            self.require(self.compare("ne", value.word, UNSEEN + LARGEST * (value.kind.sort == "mixed")))
        return value

    def finite(self, value: Value) -> Value:
        """An infinite number has 0 for its denominator. It can only be compared."""
        if value.kind.sort == "ratio" and "infinite" in self.learnt.facts:
            self.require(self.compare("ne", value.words[1], 0))
        return value

    def present(self, value: Value) -> Value:
        if value.kind.sort == "nothing":
            raise self.give_up()
        if not value.kind.nullable:
            return value
        self.require(self.compare("ne", value.word, value.kind.none))
        return Value(value.kind.sure, value.words)

    def tabled(self, index: Value, entries: Iterable[Any], of: Callable[[Any], Any]) -> Value:
        """A function of a text or card, as a table. Where Python would raise, the plain engine takes over."""
        values: list[Value | None] = []
        for entry in entries:
            try:
                values.append(self.constant(of(entry)))
            except (ValueError, LookupError):
                values.append(None)
        kind = Kind("nothing")
        for value in filter(None, values):
            kind = self.learnt.join(kind, value.kind)
        rows = [self.fitted(value, kind) if value else [str(UNSET)] * kind.width for value in values]
        if not any(values):
            raise self.give_up()
        if kind.holds("seq"):
            raise Declined("tuples of several lengths here")
        self.seen(index)
        words = tuple(self.look_up(list(map(int, column)), index.word) for column in zip(*rows, strict=True))
        if None in values:
            self.require(self.compare("ne", words[0], UNSET))
        return Value(kind, words)

    def allot(self, words: str | int) -> str:
        address = self.op(f"call i64 @allot(ptr %space, i64 {words})")
        self.require(self.compare("ne", address, 0))
        return address

    def new_list(self, key: Any, sort: str = "list", room: str | int = _FIRST_ROOM) -> Value:
        return self._empty(self.pile if sort == "pile" else Kind(sort, (), self.learnt.cell(key)), room)

    def _empty(self, kind: Kind, room: str | int) -> Value:
        address = self.allot(self.plus(4 + _SLACK, self.times(room, kind.item.width)))
        made = Value(kind, (address,))
        for part, word in (("length", 0), ("room", room), ("items", self.op(f"add i64 {address}, 32"))):
            self.set_part(made, part, word)
        if kind.sort in ("pile", "deque"):
            self.set_part(made, "spare", NONE)
        return made

    def part(self, items: Value, name: str) -> str:
        return self.load(items.word, _PARTS.index(name), (name, items.kind.of.root))

    def set_part(self, items: Value, name: str, word: str | int) -> None:
        self.store(items.word, _PARTS.index(name), (name, items.kind.of.root), word)

    def list_of(self, key: Any, items: Sequence[Value], sort: str = "list") -> Value:
        return self.filled(self.pile if sort == "pile" else Kind(sort, (), self.learnt.cell(key)), items)

    def filled(self, kind: Kind, items: Sequence[Value]) -> Value:
        for item in (items := list(map(self.stored, items))):
            self.learnt.widen(kind.of, item.kind)
        made = self._empty(kind, len(items) or _FIRST_ROOM)
        words = [word for item in items for word in self.fitted(item, made.kind.item)]
        if len(words) > 4 and not any(word[0] == "%" for word in words):
            target = self.op(f"inttoptr i64 {self.part(made, 'items')} to ptr")
            source = self.table(list(map(int, words)))
            self.lines.append(
                f"call void @llvm.memcpy.p0.p0.i64(ptr {target}, ptr {source}, i64 {8 * len(words)}, i1 0)"
            )
        else:
            for at, word in enumerate(words):
                self.store(made.word, 4 + at, kind.of.root, word)
        self.set_part(made, "length", len(items))
        return made

    def length(self, items: Value) -> str:
        return self.part(items, "length")

    def _place(self, items: Value, at: str) -> tuple[str, list[str]]:
        first = self.times(at, width := items.kind.item.width)
        return self.part(items, "items"), [self.plus(first, n) for n in range(width)]

    def item(self, items: Value, at: str) -> Value:
        """`at` is known to be inside the list."""
        if items.kind.item.sort == "nothing" and not items.kind.item.nullable:
            raise self.give_up()
        base, places = self._place(items, at)
        return Value(items.kind.item, tuple(self.load(base, place, items.kind.of.root) for place in places))

    def put(self, items: Value, at: str, value: Value) -> None:
        value = self.stored(value)
        words = self.fitted(value, self.learnt.widen(items.kind.of, value.kind))
        base, places = self._place(items, at)
        self.changes(items.kind.of)
        for place, word in zip(places, words, strict=True):
            self.store(base, place, items.kind.of.root, word)

    def reserve(self, items: Value, room: str) -> None:
        fits, done = self.compare("sle", room, self.part(items, "room")), self.label()
        self.lines += [f"br i1 {fits}, label %{done}, label %{(grow := self.label())}, !prof !0", f"{grow}:"]
        larger, width = self.plus(self.plus(room, room), _FIRST_ROOM), items.kind.item.width
        self.require(self.compare("ule", room, LONGEST))
        moved, old, used = (
            self.allot(self.plus(self.times(larger, width), _SLACK)),
            self.part(items, "items"),
            self.times(self.length(items), width),
        )
        self.lines.append(f"call void @move_apart(i64 {moved}, i64 {old}, i64 {used}){self.tag(items.kind.of.root)}")
        self.set_part(items, "room", larger)
        self.set_part(items, "items", moved)
        self.lines += [f"br label %{done}", f"{done}:"]

    def append(self, items: Value, value: Value, kept: str | None = None, has_room: bool = False) -> None:
        """`kept` is 0 or 1, for a filter that takes no branch."""
        self.learnt.widen(items.kind.of, (value := self.stored(value)).kind)
        longer = self.plus(at := self.length(items), 1)
        if has_room:
            self.require(self.compare("slt", at, self.part(items, "room")))
        else:
            self.reserve(items, longer)
        self.put(items, at, value)
        self.resize(items, longer if kept is None else self.plus(at, kept))

    def resize(self, items: Value, length: str) -> None:
        self.changes(items.kind.of)
        items.kind.of.root.is_resized |= self.is_playing
        self.set_part(items, "length", length)

    def changes(self, cell: Cell) -> None:
        if self.is_playing and not cell.root.is_changed:
            cell.root.is_changed = self.learnt.changed = True

    def move(self, target: Value, to: str, source: Value, start: str, count: str) -> None:
        """Items of one type, to a lower place or another list. What follows them there is spoilt."""
        width = target.kind.item.width
        self.changes(target.kind.of)
        ends = (
            self.plus(self.part(items, "items"), self.times(at, 8 * width))
            for items, at in ((target, to), (source, start))
        )
        self.lines.append(f"call void @move(i64 {next(ends)}, i64 {next(ends)}, i64 {self.times(count, width)})")

    def inside_list(self, index: str, length: str, error: str) -> str:
        """The position of an index, which may count from the end."""
        at = self.select(self.compare("slt", index, 0), self.plus(index, length), index)
        self.require(self.compare("ult", at, length), error)
        return at

    def field_cell(self, family: Any, name: str) -> tuple[Cell, int]:
        """Where an object keeps a field. Its first word says which class it is."""
        fields: dict[str, Cell] = self.learnt.facts.setdefault(("fields", family), {})
        if name not in fields:
            fields[name], self.learnt.changed = Cell(), True
        return fields[name], 1 + sum(cell.kind.width for cell in list(fields.values())[: list(fields).index(name)])

    def new_object(self, of: Any) -> Value:
        cells = self.learnt.facts.get(("fields", of.family), {}).values()
        starts = list(accumulate((cell.kind.width for cell in cells), initial=1))
        self.store(address := self.allot(starts[-1]), 0, "class", of.number)
        for cell, at in zip(cells, starts, strict=False):
            self.store(address, at, cell.root, UNSET)
        return Value(Kind("object", (), frozenset([of])), (address,))

    def has_field(self, owner: Value, name: str) -> str:
        cell, at = self.field_cell(next(iter(owner.kind.of)).family, name)
        return self.compare("ne", self.load(owner.word, at, cell.root), UNSET)

    def field(self, owner: Value, name: str, error: str = "") -> Value:
        cell, at = self.field_cell(next(iter(owner.kind.of)).family, name)
        if cell.kind.sort == "nothing" and not cell.kind.nullable:
            raise self.fail(error)
        words = tuple(self.load(owner.word, at + n, cell.root) for n in range(cell.kind.width))
        self.require(self.compare("ne", words[0], UNSET), error)
        return Value(cell.kind, words)

    def set_field(self, owner: Value, name: str, value: Value) -> None:
        cell, at = self.field_cell(next(iter(owner.kind.of)).family, name)
        self.changes(cell)
        value = self.stored(value)
        for n, word in enumerate(self.fitted(value, self.learnt.widen(cell, value.kind))):
            self.store(owner.word, at + n, cell.root, word)
