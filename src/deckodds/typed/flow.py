"""Writes the lines of one native function, and follows its branches, loops and variables."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count
from operator import eq, ge, gt, le, lt, ne
from typing import Any

from deckodds.control import keep_time
from deckodds.typed.kinds import LARGEST, NOTHING, Cell, Declined, Kind, Knowledge

UNKNOWN: Any = object()
_SIGNED = {"eq": eq, "ne": ne, "slt": lt, "sle": le, "sgt": gt, "sge": ge}
_MOST_LINES = 150_000
STATE_TAG = 10
"""The number of the first kind of memory, which is `runtime`'s own. No two kinds overlap."""


@dataclass(frozen=True, slots=True)
class Value:
    kind: Kind
    words: tuple[str, ...] = ()
    """LLVM's names or numbers. A function or iterator that is known while compiling has none."""
    known: Any = UNKNOWN
    parts: "tuple[Value, ...]" = ()
    """The items of a tuple that was written out."""

    @property
    def word(self) -> str:
        return self.words[0]


class Dead(Exception):
    """No play goes on from here."""


Variable = tuple[Any, str]
"""A frame and a name."""
Names = dict[Variable, frozenset[Cell | None] | Value]
"""For each variable, the assignments that may have set it, or the one value that it always has."""
_NOT_SET: frozenset[Cell | None] = frozenset([None])


@dataclass
class Meeting:
    """Where paths join, each perhaps with a value."""

    ways: list[tuple[str, Names, Value | None]] = field(default_factory=list)


class Flow:
    def __init__(self, learnt: Knowledge) -> None:
        self.learnt = learnt
        self.lines: list[str] = []
        self.slots: dict[Any, str] = {}
        self.tables: dict[tuple[int, ...], str] = {}
        self.tags: dict[Any, int] = {}
        self.cells_read: set[Cell] = set()
        self.rooms: list[int] = []
        self.names: Names = {}
        self.depth = 0
        """Of loops."""
        self.line: object = None
        """The node that is being compiled, but never one of the library."""
        self.exits: set[int] = set()
        self.way_out = ""
        """A label to go to instead of those."""
        self.handlers: tuple[Callable[[Any], Meeting | None], ...] = ()
        """For each `try` around, where it sends an error."""
        self._numbers = count()

    def op(self, text: str) -> str:
        name = f"%v{next(self._numbers)}"
        self.lines.append(f"{name} = {text}")
        return name

    def plus(self, a: str | int, b: str | int) -> str:
        """Of numbers that are known to be small, as is `times`."""
        if _is_number(a) and _is_number(b):
            return str(int(a) + int(b))
        return str(a) if str(b) == "0" else str(b) if str(a) == "0" else self.op(f"add nsw i64 {a}, {b}")

    def times(self, a: str | int, b: str | int) -> str:
        if _is_number(a) and _is_number(b):
            return str(int(a) * int(b))
        return str(a) if str(b) == "1" else self.op(f"mul nsw i64 {a}, {b}")

    def label(self) -> str:
        if len(self.lines) > _MOST_LINES:
            raise Declined("so many calls inside calls")
        keep_time()
        return f"b{next(self._numbers)}"

    def slot(self, key: Any = None) -> str:
        """A word of the function's own, which LLVM turns into a register."""
        key = next(self._numbers) if key is None else key
        return self.slots.setdefault(key, f"%s{len(self.slots)}")

    def get(self, slot: str) -> str:
        return self.op(f"load i64, ptr {slot}")

    def set(self, slot: str, word: str | int) -> None:
        self.lines.append(f"store i64 {word}, ptr {slot}")

    def _at(self, address: str, offset: str | int) -> str:
        start = self.op(f"inttoptr i64 {address} to ptr")
        return start if str(offset) == "0" else self.op(f"getelementptr inbounds i64, ptr {start}, i64 {offset}")

    def tag(self, kind: Any) -> str:
        """Tells LLVM that memory of this kind is not memory of any other."""
        return f", !tbaa !{self.tags.setdefault(kind, STATE_TAG + 2 + 2 * len(self.tags))}"

    def load(self, address: str, offset: str | int, kind: Any) -> str:
        return self.op(f"load i64, ptr {self._at(address, offset)}{self.tag(kind)}")

    def store(self, address: str, offset: str | int, kind: Any, word: str | int) -> None:
        self.lines.append(f"store i64 {word}, ptr {self._at(address, offset)}{self.tag(kind)}")

    def table(self, entries: Sequence[int]) -> str:
        return self.tables.setdefault(tuple(entries) or (0,), f"@t{len(self.tables)}")

    def table_room(self, words: int) -> str:
        """For a table that is filled before the first play."""
        self.rooms.append(words)
        return self.op(f"ptrtoint ptr %room{len(self.rooms) - 1} to i64")

    def look_up(self, entries: Sequence[int], index: str) -> str:
        return self.op(
            f"load i64, ptr {self.op(f'getelementptr inbounds i64, ptr {self.table(entries)}, i64 {index}')}"
        )

    def compare(self, how: str, a: str | int, b: str | int) -> str:
        if how in _SIGNED and _is_number(a) and _is_number(b):
            return "true" if _SIGNED[how](int(a), int(b)) else "false"
        return self.op(f"icmp {how} i64 {a}, {b}")

    def select(self, test: str, yes: str | int, no: str | int) -> str:
        if test in ("true", "false"):
            return str(yes if test == "true" else no)
        return self.op(f"select i1 {test}, i64 {yes}, i64 {no}, !unpredictable !2")

    def require(self, test: str, error: str = "") -> None:
        """Otherwise Python raises this error. Unless the model catches it, the plain engine takes over."""
        if test == "false":
            raise self.fail(error)
        if test != "true" and (caught := self.catcher(error)):
            self.fork(test, onward := Meeting(), caught)
            self.arrive(onward)
        elif test != "true":
            self.lines += [
                f"br i1 {test}, label %{(label := self.label())}, label %{self.exit()}, !prof !0",
                f"{label}:",
            ]

    def fail(self, error: Any) -> Dead:
        return self.go(caught) if (caught := self.catcher(error)) else self.give_up()

    def catcher(self, error: Any) -> Meeting | None:
        return next(filter(None, (handler(error) for handler in reversed(self.handlers))), None) if error else None

    def exit(self) -> str:
        """The label at which a play is given up. Each line of the model has one, so that it can be named."""
        if self.way_out:
            return self.way_out
        self.exits.add(line := getattr(self.line, "lineno", 1))
        return f"line{line}"

    def give_up(self, where: str = "") -> Dead:
        self.lines.append(f"br label %{where or self.exit()}")
        return Dead()

    # Branches.

    def go(self, to: Meeting, value: Value | None = None) -> Dead:
        to.ways.append((label := self.label(), dict(self.names), value))
        return self.give_up(label)

    def fork(self, test: str, yes: Meeting, no: Meeting) -> Dead:
        if test in ("true", "false"):
            return self.go(yes if test == "true" else no)
        first, second = self.label(), self.label()
        yes.ways.append((first, dict(self.names), None))
        no.ways.append((second, dict(self.names), None))
        self.lines.append(f"br i1 {test}, label %{first}, label %{second}")
        return Dead()

    def arrive(self, at: Meeting) -> Any:
        """Goes on from the meeting, and gives its value. Raises `Dead` if no path leads there."""
        if not at.ways:
            raise Dead
        if len(at.ways) == 1:
            label, self.names, value = at.ways[0]
            if self.lines and self.lines[-1] == f"br label %{label}" and label != self.way_out:
                self.lines.pop()
            else:
                self.lines.append(f"{label}:")
            return value
        values = [self.held(value) for _, _, value in at.ways if value]
        kind = NOTHING
        for value in values:
            kind = self.learnt.join(kind, value.kind)
        slots, onward = [self.slot() for _ in range(kind.width * bool(values))], self.label()
        for number, (label, _, _) in enumerate(at.ways):
            self.lines.append(f"{label}:")
            for slot, word in zip(slots, self.fitted(values[number], kind) if values else (), strict=True):
                self.set(slot, word)
            self.lines.append(f"br label %{onward}")
        self.lines.append(f"{onward}:")
        self.names = _merged([names for _, names, _ in at.ways])
        same = values and all(value.known is values[0].known and value.kind == kind for value in values)
        return Value(kind, tuple(map(self.get, slots)), values[0].known if same else UNKNOWN) if values else None

    def is_straight(self, start: int) -> bool:
        """Whether the lines from there on only work out values, so that they may be run even where none is wanted."""
        return all(line[0] == "%" and " = call " not in line for line in self.lines[start:])

    def paths(self, *arms: tuple[Meeting, Callable[[], Value | None]]) -> Any:
        """Runs each arm from its meeting, and joins them."""
        end = Meeting()
        for start, arm in arms:
            with suppress(Dead):
                self.arrive(start)
                self.go(end, arm())
        return self.arrive(end)

    def branch(
        self, test: str, then: Callable[[], Value | None], otherwise: Callable[[], Value | None] = lambda: None
    ) -> Any:
        self.fork(test, yes := Meeting(), no := Meeting())
        return self.paths((yes, then), (no, otherwise))

    def loop(self, key: Any, body: Callable[[Meeting], object]) -> None:
        """Repeats the body until it goes to the meeting that it is given."""
        back = self.learnt.facts.setdefault(("loop", key), {})
        head, done = self.label(), Meeting()
        self.names = _merged([self.names, self.names | back])
        self.lines += [f"br label %{head}", f"{head}:"]
        entry, self.depth = dict(self.names), self.depth + 1
        with suppress(Dead):
            body(done)
            self.lines.append(f"br label %{head}")
            for name, cells in self.names.items():
                before = entry.get(name, _NOT_SET)
                if isinstance(before, Value):
                    if cells is not before:
                        raise Declined(f"a loop that sets a variable which held {before.kind}")
                elif not (cells := _NOT_SET if isinstance(cells, Value) else cells) <= before:
                    back[name], self.learnt.changed = back.get(name, frozenset()) | cells, True
        self.depth -= 1
        self.arrive(done)

    def count_up(self, key: Any, length: Callable[[], str], body: Callable[[str], object]) -> None:
        self.set(position := self.slot(), 0)

        def turn(done: Meeting) -> None:
            self.fork(self.compare("slt", at := self.get(position), length()), more := Meeting(), done)
            self.arrive(more)
            self.set(position, self.plus(at, 1))
            body(at)

        self.loop(key, turn)

    # Variables. Each assignment has a cell, and those that one reading may see become one.

    def assign(self, variable: Variable, site: Any, value: Value) -> None:
        """A value that has no words can be read only where no other assignment may have come since."""
        if not value.words:
            self.names[variable] = value
            return self.mark(variable, 0)
        cell = self.learnt.cell((variable, site))
        is_new, changed = cell.kind == NOTHING and cell.root not in self.cells_read, self.learnt.changed
        kind = self.learnt.widen(cell, value.kind)
        self.learnt.changed = changed if is_new else self.learnt.changed
        for at, word in enumerate(self.fitted(value, kind)):
            self.set(self.slot((cell.root, at)), word)
        self.names[variable] = frozenset([cell])
        self.mark(variable, 1)

    def mark(self, variable: Variable, is_set: int) -> None:
        if ("unset", variable) in self.learnt.facts:
            self.set(self.slot(variable), is_set)

    def read(self, variable: Variable) -> Value:
        cells = self.names.get(variable, _NOT_SET)
        if isinstance(cells, Value):
            return cells
        if not (set_by := [cell for cell in cells if cell]):
            raise self.give_up()
        if None in cells:
            self.learn(("unset", variable))
            self.require(self.compare("ne", self.get(self.slot(variable)), 0))
        for other in set_by[1:]:
            are_alike, changed = set_by[0].kind == other.kind, self.learnt.changed
            self.learnt.unite(set_by[0], other)
            self.learnt.changed = changed if are_alike else self.learnt.changed  # Their slots are made one at the end.
        self.cells_read.add(cell := set_by[0].root)
        return Value(cell.kind, tuple(self.get(self.slot((cell, at))) for at in range(cell.kind.width)))

    def learn(self, key: Any, fact: Any = True) -> None:
        if key not in self.learnt.facts:
            self.learnt.facts[key], self.learnt.changed = fact, True

    def as_seq(self, value: Value, kind: Kind) -> tuple[str, ...]:
        raise NotImplementedError

    def held(self, value: Value) -> Value:
        """The value in words."""
        if not value.words:
            raise Declined(f"{value.kind} that is kept for later")
        return value

    def fitted(self, value: Value, kind: Kind) -> tuple[str, ...]:
        """Its words as those of a wider type."""
        own = value.kind
        if own.sort == "nothing":
            return str(kind.none), *["0"] * (kind.width - 1)
        if _same_layout(own, kind):
            return value.words
        if kind.sort == "seq":
            return self.as_seq(value, kind)
        if kind.sort == "mixed":
            words = [
                self.plus(value.word, LARGEST) if not own.nullable else self.op(f"add i64 {value.word}, {LARGEST}")
            ]
        elif own.items:
            words = [
                word for part, its in zip(parts(value), kind.items, strict=True) for word in self.fitted(part, its)
            ]
        else:
            words = [value.word, "1"]
        if own.nullable:
            words[0] = self.select(self.compare("eq", value.word, own.none), kind.none, words[0])
        return tuple(words)


def _is_number(word: str | int) -> bool:
    return isinstance(word, int) or word[0] != "%"


def _same_layout(a: Kind, b: Kind) -> bool:
    return (
        (a.width, a.none, len(a.items)) == (b.width, b.none, len(b.items))
        and (a.sort, b.sort) not in (("text", "mixed"), ("tuple", "seq"))
        and all(map(_same_layout, a.items, b.items))
    )


def parts(value: Value) -> Iterator[Value]:
    """The items of a tuple."""
    at = 0
    yield from value.parts
    for kind in () if value.parts else value.kind.items:
        yield Value(kind, value.words[at : at + kind.width])
        at += kind.width


def _merged(ways: Sequence[Names]) -> Names:
    merged = dict(ways[0])
    for names in ways[1:]:
        for name in merged.keys() | names.keys():
            ours, theirs = merged.get(name, _NOT_SET), names.get(name, _NOT_SET)
            if ours is not theirs:
                both = isinstance(ours, frozenset) and isinstance(theirs, frozenset)
                merged[name] = ours | theirs if both else _NOT_SET  # type: ignore[operator]
    return merged
