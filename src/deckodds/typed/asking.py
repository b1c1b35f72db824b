"""Questions. A play writes each answer as words, which are counted natively and read back as values here."""

import ast
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple

from deckodds.cards import Card
from deckodds.ir.poker import CATEGORIES
from deckodds.ir.program import By
from deckodds.plain.facts import ThrownOut
from deckodds.typed.calls import Builtin
from deckodds.typed.comparisons import is_none, truth
from deckodds.typed.core import Core
from deckodds.typed.flow import Value, parts
from deckodds.typed.kinds import LARGEST, Declined, Kind
from deckodds.typed.memory import NOTHING_VALUE

Shape = tuple[Any, ...]
"""A sort, whether it may be None, and the shapes of its items or the names of its members."""
_BY = "\0by"
_LISTED = ("list", "pile", "set", "frozenset", "deque")


class Ask(NamedTuple):
    label: tuple[str | None, ...]
    """Words, and None for each value that goes between them. With `_BY` at the end, the last value is a key."""
    shape: Shape
    """Of those values, and then the answer."""
    average: str = ""
    """For an average, its sort in the plain engine."""


class Legend(NamedTuple):
    asks: list[Ask | ThrownOut]
    texts: list[str]
    cards: list[Card]

    def key(self, words: Sequence[int]) -> Any:
        """As the plain engine would tally it."""
        if isinstance(ask := self.asks[words[0]], ThrownOut):
            return ask
        *pieces, value = self._read(ask.shape, iter(words[1:]))
        label: str | By = "".join(str(pieces.pop(0)) if part is None else part for part in ask.label if part != _BY)
        label = By(str(label), *pieces) if pieces else label
        sort = ask.shape[-1][0] if value is not None else ""
        return label, (value, ask.average or ("bool" if sort == "bool" else "list" if sort in _LISTED else "other"))

    def _read(self, shape: Shape, words: Iterator[int]) -> Any:
        sort, nullable, *inner = shape
        if nullable and next(words):
            return None
        if sort == "tuple":
            return tuple([self._read(item, words) for item in inner])
        if sort in (*_LISTED, "seq"):
            items = [self._read(inner[0], words) for _ in range(next(words))]
            return tuple(sorted(items) if sort == "pile" else items)
        word = next(words)
        if sort == "ratio":
            number = Fraction(word, next(words))
            return int(number) if number.denominator == 1 else number
        if sort == "mixed":
            return word if word < LARGEST else self.texts[word - LARGEST]
        if sort in ("int", "bool"):
            return bool(word) if sort == "bool" else word
        return (
            self.cards[word].name
            if sort == "card"
            else {"text": self.texts, "category": CATEGORIES}.get(sort, inner)[word]
        )


def _shape(kind: Kind, depth: int = 0) -> Shape:
    if depth > 6 or kind.sort not in (
        *_LISTED,
        "seq",
        "tuple",
        "bool",
        "int",
        "ratio",
        "text",
        "mixed",
        "card",
        "category",
        "member",
        "nothing",
    ):
        raise Declined(f"a question about {kind}")
    inner = [_shape(item, depth + 1) for item in ([kind.item] if kind.is_list else kind.items)]
    return kind.sort, kind.nullable, *(kind.of.members if kind.sort == "member" else inner)


def _write(c: Core, value: Value) -> None:
    kind = value.kind
    if kind.nullable:
        _word(c, c.boolean(missing := is_none(c, value)).word)
        c.branch(missing, lambda: None, lambda: _write(c, Value(kind.sure, value.words)))
    elif kind.sort == "tuple":
        for number, part in enumerate(parts(value)):
            with c.inside(c.frame, c.once(("part", c.site, number), ast.Pass)):  # Lists at one site would share a kind.
                _write(c, part)
    elif kind.is_list:
        _word(c, c.length(value))
        c.library(
            "for_each",
            c.library("pile__sorted", value) if kind.sort == "pile" else value,
            c.callable(Builtin(lambda item: _written(c, item))),
        )
    else:
        for word in c.finite(c.seen(value)).words:
            _word(c, word)


def _written(c: Core, item: Value) -> Value:
    _write(c, item)
    return NOTHING_VALUE


def _word(c: Core, word: str | int) -> None:
    c.require(c.op(f"call i1 @write(ptr %space, i64 {word})"))


def _record(c: Core, what: Ask | ThrownOut, value: Value | None) -> None:
    c.has_effect()
    if c.routine:
        raise Declined("`ask` or `given` in a recursive function")
    c.asks.append(what)
    start = c.op("call i64 @written(ptr %space)")
    for word in (0, len(c.asks) - 1):
        _word(c, word)
    if value:
        _write(c, value)
    c.lines.append(f"call void @close(ptr %space, i64 {start})")


def _label(c: Core, node: ast.Call, keywords: Sequence[str] = ()) -> tuple[tuple[str | None, ...], list[Value]]:
    """As `Ask.label`, and the values that go between the words."""
    if len(node.args) != 2 or any(keyword.arg not in keywords for keyword in node.keywords):
        raise Declined("these arguments")
    written = node.args[0].values if isinstance(node.args[0], ast.JoinedStr) else node.args[:1]
    if any(getattr(part, "format_spec", None) or getattr(part, "conversion", -1) != -1 for part in written):
        raise Declined("this format")
    pieces = [c.sure(part.value if isinstance(part, ast.FormattedValue) else part) for part in written]
    label = tuple(piece.known if isinstance(piece.known, str) else None for piece in pieces)
    varying = [piece for piece in pieces if not isinstance(piece.known, str)]
    if any(piece.kind.sort not in ("int", "text", "mixed", "card", "category") for piece in varying):
        raise Declined("this label")
    if c.routine or c.is_tabling:
        raise Declined("a question in a recursive function")
    return label, varying


def ask(c: Core, node: ast.Call) -> Value:
    label, varying = _label(c, node)
    answer = c.tuple_of([*varying, c.eval(node.args[1])])
    asked = c.module, f"$asked {label}"
    c.learn(("label", asked), bool(varying))
    if varying:
        c.library("ask_once", c.read(asked), c.tuple_of(varying))
    else:
        c.require(c.compare("eq", c.get(c.slot(asked)), 0))
        c.set(c.slot(asked), 1)
    _record(c, Ask(label, _shape(answer.kind)), answer)
    return NOTHING_VALUE


def average(c: Core, node: ast.Call) -> Value:
    label, varying = _label(c, node, ["by"])
    value = c.sure(node.args[1])
    for key in (c.sure(keyword.value) for keyword in node.keywords):
        if key.kind.sort not in ("bool", "int", "text", "mixed", "card", "member"):
            raise Declined(f"an average by {key.kind}")
        label, varying = (*label, _BY), [*varying, key]
    if value.kind.sort not in ("bool", "int", "ratio"):
        raise Declined(f"an average of {value.kind}")
    c.has_effect()
    c.learn(("average", label))
    if value.kind.sort != "bool":
        c.learn(("of numbers", label))
    if (held := (c.module, f"$averaged {label}")) in c.names:  # It is there from the next pass on.
        c.library("add_to_average", c.read(held), c.tuple_of(varying), value)
    return NOTHING_VALUE


def _averages(c: Core) -> list[tuple[str | None, ...]]:
    return [key[1] for key in c.learnt.facts if isinstance(key, tuple) and key[:1] == ("average",)]


def end_play(c: Core) -> None:
    """Each average gives its sum and its number of times."""

    def give(label: tuple[str | None, ...], entry: Value) -> Value:
        varying, *pair = parts(entry)
        answer = c.tuple_of([*parts(varying), c.tuple_of(pair)])
        _record(
            c, Ask(label, _shape(answer.kind), "mean" if ("of numbers", label) in c.learnt.facts else "chance"), answer
        )
        return NOTHING_VALUE

    for label in _averages(c):
        if (held := (c.module, f"$averaged {label}")) in c.names:
            with c.inside(c.module, c.once(("end of", label), ast.Pass)):  # a site for each
                c.library("for_each", c.read(held), c.callable(Builtin(partial(give, label))))


def begin_play(c: Core) -> None:
    """No question has been asked yet."""
    for label in _averages(c):
        c.names[c.module, f"$averaged {label}"] = c.new_list(("average", label))
    for key, varies in list(c.learnt.facts.items()):
        if isinstance(key, tuple) and key[:1] == ("label",):
            if varies:
                c.names[key[1]] = c.new_list(key)
            else:
                c.set(c.slot(key[1]), 0)


def given(c: Core, condition: Value, /) -> Value:
    def throw_out() -> None:
        c.lines.append("call void @forget(ptr %space)")
        _record(c, ThrownOut(c.text.place(c.line)), None)
        raise c.give_up("played")

    c.branch(truth(c, condition), lambda: None, throw_out)
    return NOTHING_VALUE
