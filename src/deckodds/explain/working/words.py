"""Words for a program's kinds of card, its draws, and what it reads of them."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property

from deckodds.cards import Attribute, Card
from deckodds.errors import Place
from deckodds.explain.working.findings import Kind
from deckodds.ir.expr import Expr
from deckodds.ir.naming import kind_names
from deckodds.ir.program import Draw, Program
from deckodds.ir.types import Value, plain
from deckodds.render.values import shown

_ASSIGNED = re.compile(r"\s*(\w+)\s*=\s*(?!=)")
_DEEPEST = 6
_LONGEST = 90
_MOST_NAMED = 3
_MEASURES = {"largest": "largest group of", "distinct": "different", "groups": "groups of", "run": "longest run of"}


def assigned_name(place: Place) -> str | None:
    """The variable that a line sets to this very draw or roll."""
    start = place.column - 1
    before, call, after = place.text[:start], place.text[start:][: place.width], place.text[start + place.width :]
    assigned = _ASSIGNED.fullmatch(before)
    return assigned[1] if assigned and ".deal(" not in call and not after.split("#")[0].strip() else None


def _noun(taken: Expr) -> str:
    return {"card": "card", "pile": "hand", "int": "roll"}.get(taken.type.sort, "chance")


def draw_names(draws: Sequence[tuple[Expr, Place]]) -> dict[Expr, str]:
    """A different name for each."""
    uses = Counter(assigned_name(place) for _, place in draws)
    once = {name: name for name in uses if uses[name] == 1}
    names = {taken: once.get(assigned_name(place)) or _noun(taken) for taken, place in draws}
    uses, numbers = Counter(names.values()), Counter[str]()
    for taken, name in names.items():
        if uses[name] > 1:
            numbers[name] += 1
            names[taken] = f"{name} {numbers[name]}"
    return names


def _short_names(kinds: Sequence[Sequence[Card]]) -> list[str]:
    """As `kind_names`, but "clubs" for "suit clubs", and "other" for the one kind of assorted cards."""
    names = kind_names(kinds)
    for n, cards in enumerate(kinds):
        for attribute, value in cards[0].attributes:
            short = names[n].removeprefix(f"{attribute} ")
            if isinstance(value, str) and short.split("/")[0] == value and short not in names:
                names[n] = short
    mixed = [n for n, cards in enumerate(kinds) if len(cards) > 2 and names[n].startswith(f"{cards[0].name}/")]
    if len(mixed) == 1 and "other" not in map(str.lower, names):
        names[mixed[0]] = "other" if len(names) > 1 else "any card"
    return names


class _Wordless(Exception):
    pass


class Words:
    def __init__(self, program: Program, drawn: Mapping[Expr, str] | None = None) -> None:
        self.program = program
        self.drawn = drawn or {}
        self.names = _short_names(program.kinds)
        self._comma = " + " if any("," in name for name in self.names) else ", "

    def kinds(self) -> tuple[Kind, ...]:
        decks = {s.source for s in self.program.statements() if isinstance(s, Draw) and s.source.known}
        held = dict(decks.pop().data) if len(decks) == 1 else {}
        drawn = any(isinstance(s, Draw) for s in self.program.statements())
        return tuple(
            Kind(name, tuple(dict.fromkeys(card.name for card in cards)), held.get(kind))
            for kind, (name, cards) in enumerate(zip(self.names, self.program.kinds, strict=True))
            if drawn
        )

    def pile(self, cards: Value) -> str:
        return self._comma.join(self.names[kind] + f" ×{n}" * (n > 1) for kind, n in cards) or "nothing"

    def result(self, value: Value, of: Expr) -> str:
        """What a draw, roll or chance gave."""
        return (
            self.pile(value) if of.type.sort == "pile" else self.names[value] if of.type.sort == "card" else str(value)
        )

    @cached_property
    def attributes(self) -> dict[str, tuple[Attribute | None, ...]]:
        """Each attribute on which the cards of every kind agree, as a table by kind."""
        kinds = self.program.kinds
        names = dict.fromkeys(name for cards in kinds for name, _ in cards[0].attributes)
        tables = {name: [{card.get(name) for card in cards} for cards in kinds] for name in [*names, "name"]}
        return {
            name: tuple(each.pop() for each in table) for name, table in tables.items() if max(map(len, table)) == 1
        }

    def formula(self, e: Expr) -> str | None:
        """A short reading of an expression, if there is one."""
        try:
            text = self._read(e, _DEEPEST)
        except _Wordless:
            return None
        return text if len(text) <= _LONGEST else None

    def _read(self, e: Expr, depth: int) -> str:
        if not depth or len(e.args) > _DEEPEST:
            raise _Wordless

        def read(arg: Expr) -> str:
            text = self._read(arg, depth - 1)
            return f"({text})" if arg.op in ("and", "or") else text

        match e.op, e.args:
            case "const", _ if not e.type.holds_cards:
                return shown(plain(e.data, e.type), e.type)
            case "var", _ if e in self.drawn:
                return self.drawn[e]
            case (("lt" | "eq"), _):
                return _comparison(e, True, read)
            case "not", (inner,):
                return _comparison(inner, False, read) if inner.op in ("lt", "eq") else f"not {read(inner)}"
            case "or", args if all(a.op == "eq" and a.args[0] is args[0].args[0] and a.args[1].known for a in args):
                return f"{read(args[0].args[0])} = {' or '.join(read(a.args[1]) for a in args)}"
            case "covers", (masks,) if masks.op == "column":
                return f"{read(masks.args[0])} covers what is wanted"
            case (("and" | "or" | "add" | "union"), args):
                return {"add": " + ", "union": " + "}.get(e.op, f" {e.op} ").join(map(read, args)).replace("+ -", "- ")
            case "mul", (a, b) if b.known:
                return f"-{read(a)}" if b.data == -1 else f"{read(b)} × {read(a)}"
            case (("single" | "ratio"), (inner,)):
                return read(inner)
            case "list", args if all(arg in self.drawn for arg in args):
                return "the hands" if e.type.item.sort == "pile" else ", ".join(map(read, args))
            case (("tally" | "lookup" | "column"), (cards,)):
                return self._table(e, "" if cards.op == "var" and cards not in self.drawn else read(cards))
            case op, (items,) if op in _MEASURES:
                return f"{_MEASURES[op]} {read(items)}"
        raise _Wordless

    def _table(self, e: Expr, cards: str) -> str:
        within = f" in {cards}" if cards else ""
        if e.op != "column" and set(e.data) <= {0, 1}:
            picked = self._picked(e.data)
            return f"{cards or 'the card'} is {picked}" if e.type.sort == "bool" else f"{picked}{within}"
        for name, table in self.attributes.items():
            if e.data == (tuple(entry or 0 for entry in table) if e.op == "tally" else table):
                return f"{'total ' * (e.op == 'tally')}{name}{within}"
        if e.op == "column":
            raise _Wordless
        return f"points{within}"

    def _picked(self, table: Sequence[Value]) -> str:
        for name, values in self.attributes.items():
            inside = {value for value, picked in zip(values, table, strict=True) if picked}
            if len(inside) == 1 < sum(table) == sum(value in inside for value in values) and None not in inside:
                return f"{name} {shown(inside.pop())}"
        names = [name for name, picked in zip(self.names, table, strict=True) if picked]
        if len(names) > _MOST_NAMED:
            raise _Wordless
        return "/".join(names)


def _comparison(e: Expr, holds: bool, read: Callable[[Expr], str]) -> str:
    a, b = e.args
    if e.op == "eq":
        return f"{read(a)} {'=' if holds else 'is not'} {read(b)}"
    if a.known and holds and a.type.sort == "int":
        return f"{read(b)} ≥ {shown(a.data + 1)}"
    if a.known:
        return f"{read(b)} {'>' if holds else '≤'} {read(a)}"
    return f"{read(a)} {'<' if holds else '≥'} {read(b)}"
