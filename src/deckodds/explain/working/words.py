"""Words for a program's kinds of card, its draws, and what it reads of them."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from types import MappingProxyType
from typing import NamedTuple

from deckodds.cards import Attribute
from deckodds.errors import Place
from deckodds.explain.working.findings import Kind
from deckodds.explain.working.names import OTHER, Called, Cards, Name, Namer
from deckodds.explain.working.products import Classes
from deckodds.ir.expr import Expr, walk
from deckodds.ir.program import Draw, Program
from deckodds.ir.types import Value, plain
from deckodds.render.values import shown

_ASSIGNED = re.compile(r"\s*(\w+)\s*=\s*(?!=)")
_DEEPEST = 6
_LONGEST = 90
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh")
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


class Voice(NamedTuple):
    """How to speak to the reader."""

    called: Called = MappingProxyType({})
    lines: bool = True
    """Whether the reader sees the model."""


AUTHOR = Voice()


class _Wordless(Exception):
    pass


class Words:
    def __init__(self, program: Program, drawn: Mapping[Expr, str] | None = None, voice: Voice = AUTHOR) -> None:
        self.program = program
        self.drawn = drawn or {}
        self.voice = voice
        self._namer = Namer(program.kinds, voice.called)
        tables = (e.data for e in walk(program.roots()) if e.op in ("tally", "lookup"))
        picks = [table for table in dict.fromkeys(tables) if set(table) == {0, 1}]
        self._nouns = self._namer.kinds(list(map(self._cards, picks)))
        self.names = [noun.one for noun in self._nouns]
        self._comma = " + " if any("," in name for name in self.names) else ", "

    def _cards(self, table: Sequence[Value]) -> Cards:
        pairs = zip(self.program.kinds, table, strict=True)
        return frozenset(card for cards, picked in pairs if picked for card in cards)

    def kinds(self) -> tuple[Kind, ...]:
        decks = {s.source for s in self.program.statements() if isinstance(s, Draw) and s.source.known}
        held = dict(decks.pop().data) if len(decks) == 1 else {}
        drawn = any(isinstance(s, Draw) for s in self.program.statements())
        return tuple(
            Kind(name.many, tuple(dict.fromkeys(card.name for card in cards)), held.get(kind))
            for kind, (name, cards) in enumerate(zip(self._nouns, self.program.kinds, strict=True))
            if drawn
        )

    def pile(self, cards: Value) -> str:
        held = sorted(((self._nouns[kind], n) for kind, n in cards), key=lambda pair: pair[0] == OTHER)
        counts = any(n > 1 and noun.one == noun.many for noun, n in held)
        return self._comma.join(noun.of(n, counts) for noun, n in held) or "nothing"

    def hand(self, cards: Value) -> str:
        """As `pile`, but "no aces" for a hand that holds only the other cards."""
        held = {self._nouns[kind] for kind, _ in cards}
        lacks = " and ".join(f"no {noun.many}" for noun in self._nouns if noun not in held)
        return lacks if held == {OTHER} and len(self._nouns) == 2 and cards[0][1] > 1 else self.pile(cards)

    def pattern(self, piles: Sequence[Value], classes: Classes) -> list[str] | None:
        """Hands as "3 of one rank, 2 of a second rank", where any ranks would do. None if no word says that."""
        alike, *others = [members for members in classes if len(members) > 1] or [()]
        telling = (name for name, table in self.attributes.items() if len({table[k] for k in alike}) == len(alike))
        has_singles = len(piles) > 1 and any(n == 1 < sum(dict(cards).values()) for cards in piles for _, n in cards)
        if others or has_singles or not alike or not (attribute := next(telling, None)):
            return None
        met: list[int] = []

        def group(kind: int, n: int) -> str:
            if kind in met:
                return f"{n} of the {_ORDINALS[met.index(kind)] if met[1:] else 'same'} {attribute}"
            met.append(kind)
            return f"{n} of {'one' if len(met) == 1 else f'a {_ORDINALS[len(met) - 1]}'} {attribute}"

        def hand(cards: Value) -> str:
            free = sorted((pair for pair in cards if pair[0] in alike), key=lambda pair: -pair[1])
            fixed = [pair for pair in cards if pair not in free]
            singles = [pair for pair in free if pair[1] == 1]
            words = [group(*pair) for pair in free if pair not in singles or len(singles) == 1]
            words += [f"1 each of {len(singles)} {'other ' * bool(met)}{attribute}s"] * (len(singles) > 1)
            return self._comma.join(words + [self.pile(fixed)] * bool(fixed))

        named = {kind for cards in piles for kind, n in cards if n > 1 or len(piles) > 1}
        return list(map(hand, piles)) if len(named) < len(_ORDINALS) else None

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
                return self._amount(e, True, read) or _comparison(e, True, read)
            case "not", (inner,):
                if inner.op in ("lt", "eq"):
                    return self._amount(inner, False, read) or _comparison(inner, False, read)
                if inner.op == "lookup":
                    return f"{self._whose(inner, read) or 'the card'} is no {self._picked(inner.data).one}"
                return f"not {read(inner)}"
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
            case (("tally" | "lookup" | "column"), _):
                return self._table(e, self._whose(e, read))
            case op, (items,) if op in _MEASURES:
                return f"{_MEASURES[op]} {read(items)}"
        raise _Wordless

    def _whose(self, e: Expr, read: Callable[[Expr], str]) -> str:
        (cards,) = e.args
        return "" if cards.op == "var" and cards not in self.drawn else read(cards)

    def _amount(self, e: Expr, holds: bool, read: Callable[[Expr], str]) -> str | None:
        """A count that is compared with a number, as in "at least 2 aces in hand"."""
        bound, counted = e.args if e.args[0].known else e.args[::-1]
        table = counted.args[0] if counted.op == "largest" else counted
        if not bound.known or bound.type.sort != "int" or (e.op == "eq" and not holds and bound.data):
            return None
        if e.op == "eq":
            how, n = ("exactly", bound.data) if holds else ("at least", 1)
        elif bound is e.args[0]:
            how, n = ("at least", bound.data + 1) if holds else ("at most", bound.data)
        else:
            how, n = ("at most", bound.data - 1) if holds else ("at least", bound.data)
        if counted.op == "tally" and set(counted.data) <= {0, 1}:
            name = self._picked(table.data)
            what = f"{how} {name.counted(n)}" if n or how == "at least" else f"no {name.many}"
        elif counted.op == "largest" and table.op == "column":
            shared = next((name for name, values in self.attributes.items() if _same(values, table.data)), "kind")
            what = f"{how} {n} of one {shared}"
        else:
            return None
        return " in ".join(filter(None, [what, self._whose(table, read)]))

    def _table(self, e: Expr, cards: str) -> str:
        within = f" in {cards}" if cards else ""
        if e.op != "column" and set(e.data) <= {0, 1}:
            picked = self._picked(e.data)
            return f"{cards or 'the card'} is {picked.one}" if e.type.sort == "bool" else f"{picked.many}{within}"
        for name, table in self.attributes.items():
            if e.data == (tuple(entry or 0 for entry in table) if e.op == "tally" else table):
                return f"{'total ' * (e.op == 'tally')}{name}{within}"
        if e.op == "column":
            raise _Wordless
        return f"points{within}"

    def _picked(self, table: Sequence[Value]) -> Name:
        nouns = [noun for noun, picked in zip(self._nouns, table, strict=True) if picked]
        if not (name := nouns[0] if len(nouns) == 1 else self._namer.name(self._cards(table))):
            raise _Wordless
        return name


def _same(one: Sequence[object], other: Sequence[object]) -> bool:
    """Whether two tables group the kinds alike."""
    return len(set(one)) == len(set(other)) == len(set(zip(one, other, strict=True)))


def _comparison(e: Expr, holds: bool, read: Callable[[Expr], str]) -> str:
    a, b = e.args
    if e.op == "eq":
        return f"{read(a)} {'=' if holds else 'is not'} {read(b)}"
    if a.known and holds and a.type.sort == "int":
        return f"{read(b)} ≥ {shown(a.data + 1)}"
    if a.known:
        return f"{read(b)} {'>' if holds else '≤'} {read(a)}"
    return f"{read(a)} {'<' if holds else '≥'} {read(b)}"
