"""The names that no frame binds. Most are functions of `library/`, which is built on the few that are here."""

import ast
import inspect
import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial, reduce
from pathlib import Path
from typing import Any

from deckodds.cards import Deck
from deckodds.plain import library, python
from deckodds.plain.scopes import Purity
from deckodds.typed import asking, piles, runtime, texts
from deckodds.typed.calls import Body, Builtin, Iterator
from deckodds.typed.classes import Class
from deckodds.typed.comparisons import equal, in_set_order, negated, truth
from deckodds.typed.core import LAZY, Core
from deckodds.typed.expressions import dict_of, spread, subscript
from deckodds.typed.flow import UNKNOWN, Dead, Meeting, Value, parts
from deckodds.typed.inputs import input_value
from deckodds.typed.kinds import BOOL, DICTS, INT, RATIO, TEXT, Declined, Kind
from deckodds.typed.memory import LONGEST, NOTHING_VALUE
from deckodds.typed.objects import attribute, has_method, method, own_text, replaced
from deckodds.typed.patterns import is_instance
from deckodds.typed.raising import raised
from deckodds.typed.texts import of_text

_FILTERED = ("pile_count", "pile_where", "pile_draw", "pile_draw_up_to", "pile_deal")
_NATIVE: dict[str, Callable[..., Value]] = {}
"""By name. Those in capitals are for the library alone."""


@cache
def library_functions() -> dict[str, ast.FunctionDef]:
    trees = (ast.parse(path.read_text("utf-8")) for path in Path(__file__).with_name("library").glob("*.txt"))
    return {node.name: node for tree in trees for node in tree.body if isinstance(node, ast.FunctionDef)}


def outside(c: Core, name: str, in_library: bool) -> Value:
    """A name that starts with a point is a method, and one with a point inside belongs to a module."""
    if name in c.given.constants:
        return c.constant(c.given.constants[name])
    if name == "NO_DEFAULT" and in_library:
        return Value(Kind("absent"), (), None)
    if name[0] == ".":
        run = partial(piles.filtered, c, name[1:]) if name[1:] in _FILTERED else partial(c.library, name[1:])
        return c.callable(Builtin(run))
    if not in_library and not (name in python.NAMES or name in library.FUNCTIONS or name[0] == "$" or "." in name):
        raise Declined(f"`{name}`")
    if name == "math.inf":
        return c.constant(math.inf)
    if name in _FORMS:
        return c.callable(Builtin(partial(_declined, name), form=_FORMS[name]))
    if name in _NATIVE:
        return c.callable(Builtin(partial(_checked, c, name), name=name))
    if (spelt := name.replace("$", "hook_").replace(".", "_")) in c.language.library:
        return c.function(c.language.library[spelt], c.library_frame)
    raise Declined(f"`{name.lstrip('$')}`")


def _declined(name: str, *_: object, **__: object) -> Value:
    raise Declined(f"`{name}` as a value")


def _checked(c: Core, name: str, /, *args: Value, **keywords: Value) -> Value:
    if not _accepts(name, len(args), tuple(keywords)):
        raise Declined("these arguments")
    return _NATIVE[name](c, *args, **keywords)


@cache
def _accepts(name: str, count: int, keywords: tuple[str, ...]) -> bool:
    try:
        inspect.signature(_NATIVE[name]).bind(*[None] * (count + 1), **dict.fromkeys(keywords))
    except TypeError:
        return False
    return True


def _print(c: Core, node: ast.Call) -> Value:
    """It shows nothing in a run. An argument is worked out only if it may do something, such as shuffle a pile."""
    purity = c.once("purity", lambda: Purity(c.text.tree))
    calls = c.once(
        "calls", lambda: {c.text.place(each): each for each in ast.walk(c.text.tree) if isinstance(each, ast.Call)}
    )
    written = calls[c.text.place(node)]
    for old, new in zip(_arguments(written), _arguments(node), strict=True):
        may_shuffle = any(isinstance(part, ast.comprehension | ast.Starred | ast.Call) for part in ast.walk(old))
        if not purity.is_pure(old) or (may_shuffle and ("not printed", new) not in c.learnt.choices):
            try:
                spread(c, [new])
            except Declined:
                if purity.is_pure(old):
                    c.learnt.choose(("not printed", new))
                raise
    return NOTHING_VALUE


def _arguments(call: ast.Call) -> list[ast.expr]:
    return [*call.args, *(keyword.value for keyword in call.keywords)]


def _param(c: Core, node: ast.Call) -> Value:
    name = ast.literal_eval(node.args[0])
    return input_value(c, name) if name in c.given.inputs else _parameter(c, (name,), c.given.params[name])


def _parameter(c: Core, key: tuple[Any, ...], value: Any) -> Value:
    if isinstance(value, Deck):
        return piles.pile_of(c, [card for card, copies in value.items() for _ in range(copies)])
    if isinstance(value, dict):
        return dict_of(c, key, "dict", [(c.constant(k), _parameter(c, (*key, k), item)) for k, item in value.items()])
    if isinstance(value, list):
        return c.list_of(key, [_parameter(c, (*key, at), item) for at, item in enumerate(value)])
    return c.constant(value)


_FORMS: dict[str, Callable[[Core, ast.Call], Value]] = {
    "ask": asking.ask,
    "average": asking.average,
    "print": _print,
    "$param": _param,
}


def _range(c: Core, *ends: Value) -> Value:
    if not 1 <= len(ends) <= 3:
        raise Declined("these arguments")
    start, stop, step = (*(c.constant(0),) * (len(ends) == 1), *ends, c.constant(1))[:3]
    first, last, stride = map(c.whole, (start, stop, step))
    c.require(c.compare("ne", stride, 0))
    rises = c.compare("sgt", stride, 0)
    span = c.plus(c.select(rises, last, first), c.times(c.select(rises, first, last), -1))
    size = c.select(rises, stride, c.times(stride, -1))
    steps = span if size == "1" else c.op(f"sdiv i64 {c.plus(span, c.plus(size, -1))}, {size}")
    length = c.select(c.compare("sgt", span, 0), steps, 0)

    def each(body: Body) -> None:
        if not c.frame.in_library:
            c.burn("steps", length)
        c.count_up((c.site, "range"), lambda: length, lambda at: body(c.integer(c.plus(first, c.times(at, stride)))))

    return Value(LAZY, (), Iterator(each, c.depth, range=(start, c.integer(length), step)))


def _length(c: Core, items: Value, /) -> Value:
    items = c.present(items)
    if items.kind.sort in ("tuple", "arguments"):
        return c.constant(len(list(parts(items))))
    if isinstance(items.known, Iterator) and items.known.range:
        return items.known.range[1]
    if items.kind.sort in ("text", "mixed"):
        return of_text(c, c.narrowed(items, "text"), len)
    if isinstance(items.known, Class) and items.known.members:
        return c.constant(len(items.known.members))
    if has_method(items, "__len__"):
        return c.call(method(c, items, "__len__"))
    if not items.kind.is_list or items.kind.sort in ("cursor", "uniform", "subsets"):
        raise Declined(f"`len` of {items.kind}")
    return c.integer(c.length(items))


def _is(c: Core, value: Value, *sorts: Value) -> Value:
    sort = "range" if isinstance(value.known, Iterator) and value.known.range else value.kind.sort
    return c.constant(sort in [each.known for each in sorts])


def _viewed(c: Core, items: Value, sort: Value) -> Value:
    """The same list as another sort."""
    items = c.present(items)
    if not items.kind.is_list:
        raise Declined(f"{items.kind} here")
    return Value(replace(items.kind, sort=sort.known), items.words)


def _new(c: Core, sort: Value, room: Value | None = None) -> Value:
    name = sort.known if isinstance(sort.known, str) and not sort.kind.is_list else sort.kind.sort
    if room:
        c.require(c.compare("ule", room.word, LONGEST))
    return c.new_list(c.site, name, *([room.word] if room else []))


def _done(*_: object) -> Value:
    return NOTHING_VALUE


def _give_up(c: Core) -> Value:
    raise c.give_up()


def _refuse(c: Core, what: Value) -> Value:
    raise Declined(what.known)


def _below(c: Core, sides: Value) -> Value:
    c.has_effect()
    c.require(c.compare("ult", c.op(f"sub i64 {c.whole(sides)}, 1"), (1 << 26) - 1))
    return c.integer(c.op(f"call i64 @below(ptr %space, i64 {sides.word})"))


def _character(c: Core, text: Value, at: Value) -> Value:
    longest = min(max(map(len, c.texts)), 40) or 1
    c.require(c.compare("ult", at.word, longest))
    c.seen(text)
    place = c.op(f"add i64 {at.word}, {c.op(f'mul i64 {text.word}, {longest}')}")
    entries = [c.position(each[n : n + 1]) for each in c.texts for n in range(longest)]
    return Value(TEXT, (c.look_up(entries, place),))


def _ratio_parts(c: Core, number: Value) -> Value:
    number = c.finite(c.narrowed(number, "int"))
    if number.kind.sort not in ("bool", "int", "ratio"):
        raise Declined(f"{number.kind} where a number is needed")
    return Value(Kind("tuple", (INT, INT)), c.fitted(number, RATIO))


def _default_dict(c: Core, factory: Value) -> Value:
    made = getattr(getattr(factory.known, "node", None), "name", "").removeprefix("collections_")
    if f"defaultdict_{made}" not in DICTS or not factory.known.frame.in_library:
        raise Declined("this `defaultdict`")
    return c.new_list(c.site, f"defaultdict_{made}")


def _is_ordered_as_words(c: Core, kind: Kind) -> bool:
    if kind.sort == "tuple" and not kind.nullable and not (kind.of and kind.of.methods):
        return bool(kind.items) and all(_is_ordered_as_words(c, item) for item in kind.items)
    return kind in (INT, BOOL) or (kind == TEXT and "unseen" not in c.learnt.facts)


def _alike(c: Core, target: Value, source: Value) -> Value:
    """Makes the first list able to hold the second's items, and says whether it lays them out in the same way."""
    return c.constant(c.learnt.widen(target.kind.of, source.kind.item) == source.kind.item)


def _is_word(c: Core, items: Value, wanted: Value) -> Value:
    """Whether an item is equal to this just where their words are."""
    kind, sorts = items.kind.item, ("int", "card", "member", *["text"] * ("unseen" not in c.learnt.facts))
    return c.constant(kind == wanted.kind and kind.sort in sorts and not getattr(kind.of, "acts_as", ""))


def _find(c: Core, items: Value, wanted: Value) -> Value:
    return c.integer(c.op(f"call i64 @find(i64 {c.part(items, 'items')}, i64 {c.length(items)}, i64 {wanted.word})"))


def _ranked(c: Core, keys: Value, sign: Value, places: Value) -> Value:
    if (width := keys.kind.item.width) > runtime.WIDEST_RANKED:
        return c.constant(False)
    c.learnt.widen(places.kind.of, INT)
    words = c.part(keys, "items"), c.length(keys), sign.word, c.part(places, "items")
    return c.boolean(c.op(f"call i1 @rank{width}({', '.join(f'i64 {word}' for word in words)})"))


def _hints(c: Core, table: Value, key: Value) -> Value:
    """A word for each text, where the dict's keys are texts and never change. Otherwise None."""
    if (
        key.kind != TEXT
        or table.kind.of.root.is_resized
        or "unseen" in c.learnt.facts
        or c.routine
        or len(c.texts) > 200
    ):
        return NOTHING_VALUE
    return c.integer(c.table_room(1 if key.known is not UNKNOWN else len(c.texts)))


def _hash(c: Core, value: Value, /) -> Value:
    """What is hashed stands for its hash, which is only ever compared."""
    caller = c.frame.node
    if getattr(caller, "name", "") != "__hash__" or not isinstance(getattr(caller, "body", [None])[-1], ast.Return):
        raise Declined("`hash` here")
    return value


def _float(c: Core, value: Value, /) -> Value:
    if value.known in ("inf", "-inf"):
        return c.constant(float(value.known))
    return Value(RATIO, _ratio_parts(c, value).words)


def _zip(c: Core, first: Value, /, *others: Value, strict: Value | None = None) -> Value:
    """The first is gone through, and the rest are asked for one item at a time."""
    first = c.library("started", c.library("hook_ordered", first))
    cursors = []
    for at, items in enumerate(others):
        with c.inside(c.frame, c.once((c.node, at), ast.Pass)):
            cursors.append(c.library("beside", items))
    site = c.frame, c.node

    def each(body: Body) -> None:
        def turn(item: Value) -> None:
            row = [item]
            for at, cursor in enumerate(cursors):
                with c.inside(site[0], c.once((site[1], at, "next"), ast.Pass)):
                    has_next = truth(c, c.library("has_next", cursor))
                    c.require(has_next if is_strict else "true")
                    c.fork(has_next, more := Meeting(), ended)
                    c.arrive(more)
                    row.append(c.library("advance", cursor))
            body(c.tuple_of(row))

        ended = Meeting()
        with suppress(Dead):
            c.each(first, turn)
            for at, cursor in enumerate(cursors if is_strict else ()):
                with c.inside(site[0], c.once((site[1], at, "end"), ast.Pass)):
                    c.require(negated(c, truth(c, c.library("has_next", cursor))))
            c.go(ended)
        c.arrive(ended)

    is_strict = strict and texts.known(strict)
    return c.lazily(each)


def _columns(c: Core, rows: Value) -> Value:
    """Of a list of tuples, each of which may have its own type."""
    made = [c.new_list((c.site, at), "seq") for at in range(len(rows.kind.item.items))]
    c.each(rows, lambda row: list(map(c.append, made, parts(c.present(row)))))
    return c.tuple_of(made)


def _partial(c: Core, function: Value, /, *first: Value, **settled: Value) -> Value:
    return c.callable(Builtin(lambda *args, **keywords: c.call(function, [*first, *args], settled | keywords)))


def _getter(c: Core, readers: Sequence[Callable[[Value], Value]]) -> Value:
    def read(owner: Value) -> Value:
        found = [reader(c.present(owner)) for reader in readers]
        return found[0] if len(found) == 1 else c.tuple_of(found)

    return c.callable(Builtin(read))


def _item(c: Core, key: Value, owner: Value) -> Value:
    return subscript(c, owner, key)


def _along(c: Core, path: str, owner: Value) -> Value:
    return reduce(lambda value, name: attribute(c, c.present(value), name), path.split("."), owner)


_NATIVE |= {
    "range": _range,
    "len": _length,
    "str": lambda c, value: texts.written(c, value, own_text),
    "repr": lambda c, value: texts.ignored(c, [value]),
    "format": lambda c, *values: texts.ignored(c, values),
    "$formatted": lambda c, *values: texts.ignored(c, values),
    "hash": _hash,
    "zip": _zip,
    "float": _float,
    "ord": lambda c, text: of_text(c, c.narrowed(text, "text"), lambda each: ord(each if len(each) == 1 else chr(-1))),
    "isinstance": is_instance,
    "dataclasses.replace": replaced,
    "functools.partial": _partial,
    "operator.itemgetter": lambda c, *keys: _getter(c, [partial(_item, c, key) for key in keys]),
    "operator.attrgetter": lambda c, *paths: _getter(c, [partial(_along, c, texts.known(path)) for path in paths]),
    "$pattern_class": lambda c, of, *_: of,
    "given": asking.given,
    "cards": piles.cards,
    "standard": piles.standard,
    "poker_range": piles.poker_range,
    "collections.defaultdict": _default_dict,
    "$turn": lambda c: c.burn("turns"),
    "$readable": lambda c, owner, _: owner,
    "$writable": lambda c, owner, _: owner,
    "$column_or_method": lambda c, owner, name: attribute(c, c.present(owner), name.known),
    "TURN": lambda c: c.burn("turns"),
    "STEPS": lambda c, amount: c.burn("steps", amount.word),
    "RAISE": raised,
    "SAME": lambda c, a, b: c.boolean(equal(c, a, b, "item")),
    "SAME_KEY": lambda c, a, b: c.boolean(equal(c, a, b, "key")),
    "WORD": lambda c, address, at: c.integer(c.op(f"freeze i64 {c.load(address.word, at.word, 'table')}")),
    "WRAPPED": lambda c, a, b: c.integer(c.op(f"mul i64 {a.word}, {b.word}")),
    "LONGEST": lambda c, items: Value(replace(INT, nullable=True), (c.part(items, "spare"),)),
    "SET_LONGEST": lambda c, items, most: _done(c.set_part(items, "spare", most.word)),
    "DICT_OF": lambda c, keywords: dict_of(c, c.site, "dict", [(c.constant(k), v) for k, v in keywords.known.items()]),
    "COLUMNS": _columns,
    "AS_TEXT": lambda c, value: c.narrowed(value, "text"),
    "AS_NUMBER": lambda c, value: c.narrowed(value, "int"),
    "KNOWN": lambda c, value: c.constant(value.known is not UNKNOWN),
    "HOLDS": lambda c, value, *sorts: c.constant(value.kind.holds(*(sort.known for sort in sorts))),
    "IS": _is,
    "AS": _viewed,
    "NEW": _new,
    "SURE": lambda c, value: c.present(value),
    "WHOLE": lambda c, value: c.integer(c.whole(value)),
    "AT": lambda c, items, at: c.item(items, at.word),
    "PUT": lambda c, items, at, value: _done(c.put(items, at.word, value)),
    "APPEND": lambda c, items, value: _done(c.append(items, value)),
    "ADD": lambda c, items, value: _done(c.append(items, value, has_room=True)),
    "ADDRESS": lambda c, items: c.integer(c.part(items, "items")),
    "WIDTH": lambda c, items: c.constant(items.kind.item.width if _is_ordered_as_words(c, items.kind.item) else 0),
    "RESERVE": lambda c, items, room: _done(c.reserve(items, room.word)),
    "RESIZE": lambda c, items, length: _done(c.resize(items, length.word)),
    "PLUS": lambda c, a, b: c.integer(c.plus(a.word, b.word)),
    "SELECT": lambda c, test, yes, no: c.either_of(c.compare("ne", test.word, 0), yes, no),
    "ALIKE": _alike,
    "MOVE": lambda c, target, to, source, start, count: _done(c.move(target, to.word, source, start.word, count.word)),
    "IS_WORD": _is_word,
    "FIND": _find,
    "RANKED": _ranked,
    "HINTS": _hints,
    "SET_WORD": lambda c, address, at, value: _done(c.store(address.word, at.word, "table", value.word)),
    "BEFORE": lambda c, a, b: c.boolean(in_set_order(c, a, b)),
    "HOLDS_CARDS": lambda c, value: c.constant(value.kind.holds("card", "pile")),
    "CUTS": lambda c, pile: Value(c.cuts, (c.part(pile, "spare"),)),
    "SET_CUTS": lambda c, pile, cuts: _done(
        c.set_part(pile, "spare", c.fitted(cuts, c.learnt.join(c.cuts, cuts.kind))[0])
    ),
    "BELOW": _below,
    "PARTS": _ratio_parts,
    "CHARACTER": _character,
    "TEXT_AS_INT": lambda c, text: of_text(c, text, int),
    "BARE_CARD": piles.bare_card,
    "MATCHING": lambda c, pile, wanted: piles.filtered(c, "pile_where", pile, wanted),
    "COUNTED": lambda c, pile, wanted: piles.filtered(c, "pile_count", pile, wanted),
    "POKER_CODE": piles.poker_code,
    "HAND": lambda c, strength: Value(Kind("hand"), strength.words),
    "GIVE_UP": _give_up,
    "DECLINE": _refuse,
}
