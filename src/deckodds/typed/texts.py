"""Texts. One is its place among all that a play is known to hold, so whatever is done with it is a table."""

import ast
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial, reduce
from typing import Any

from deckodds.typed.core import Core
from deckodds.typed.flow import UNKNOWN, Value, parts
from deckodds.typed.kinds import BOOL, LARGEST, NUMBERS, TEXT, UNSEEN, Declined

_REWRITING = """
    capitalize casefold center ljust lower lstrip removeprefix removesuffix replace rjust rstrip strip swapcase title
    upper zfill
"""
_METHODS = f"""{_REWRITING}
    count endswith find index isalnum isalpha isdecimal isdigit islower isnumeric isspace istitle isupper partition
    rfind rpartition startswith
"""
_TESTS: dict[str, Callable[[str, str], bool]] = {
    "_contains": str.__contains__,
    "startswith": str.startswith,
    "endswith": str.endswith,
}
_MOST_PAIRED = 1_000
_NUMBERS_WRITTEN = range(-100, 1_000)
_MIXER = 2654435761
"""As in `paired`, in the library."""


def known(value: Value) -> Any:
    if value.known is UNKNOWN or not value.words:
        raise Declined("an argument that is known only in play here")
    return value.known


def of_text(c: Core, text: Value, function: Callable[[str], Any]) -> Value:
    """New texts are made only from those that the model or its cards hold, so there is an end to them."""
    made: dict[str, int] = c.once("made texts", dict)

    def entry(each: str) -> Any:
        result = function(each)
        for new in _texts_in(result):
            if new not in c.learnt.facts["texts"]:
                if made.get(each, 0) > (len(new) < len(each)):
                    raise LookupError
                made[new] = made.get(each, 0) + 1
        return result

    if text.known is UNKNOWN:
        return c.tabled(text, c.texts, entry)
    try:
        return c.constant(function(text.known))
    except (ValueError, LookupError):
        raise c.give_up() from None


def _texts_in(value: object) -> list[str]:
    if isinstance(value, tuple):
        return [text for item in value for text in _texts_in(item)]
    return [value] if isinstance(value, str) else []


def method(c: Core, text: Value, name: str, args: Sequence[Value]) -> Value:
    if name in _TESTS and len(args) == 1 and args[0].known is UNKNOWN:
        return _test(c, name, text, c.narrowed(args[0], "text"))
    if name in ("split", "rsplit"):
        fixed = [known(arg) for arg in args]
        longest = max(len(getattr(each, name)(*fixed)) for each in (c.texts if text.known is UNKNOWN else [text.known]))

        def padded(each: str) -> tuple[Any, ...]:
            words = getattr(each, name)(*fixed)
            return len(words), (*words, *[""] * (longest + 1 - len(words)))

        return c.library("unpadded", *parts(of_text(c, text, padded)))
    if name not in (*_METHODS.split(), "_contains"):
        return c.library(f"text_{name}", text, *args)
    fixed = [known(arg) for arg in args]
    if name in _REWRITING.split() and text.known is UNKNOWN and "unseen" in c.learnt.facts:
        is_seen = c.compare("ne", text.word, UNSEEN)
        return c.branch(is_seen, lambda: _by_table(c, text, name, fixed), lambda: text)  # type: ignore[no-any-return]
    return _by_table(c, text, name, fixed)


def _by_table(c: Core, text: Value, name: str, fixed: Sequence[Any]) -> Value:
    try:
        return of_text(
            c, text, lambda each: _TESTS[name](each, *fixed) if name in _TESTS else getattr(each, name)(*fixed)
        )
    except TypeError:
        raise c.give_up() from None


def _test(c: Core, name: str, text: Value, part: Value) -> Value:
    if part.kind != TEXT:
        raise Declined(f"a search for {part.kind} in a text")
    if text.known is not UNKNOWN:
        return of_text(c, part, lambda each: _TESTS[name](text.known, each))
    if len(c.texts) > _MOST_PAIRED:
        raise Declined("a search among so many texts")

    def pairs() -> dict[tuple[int, int], int]:
        numbered = list(enumerate(c.texts))
        return {(a, b): 1 for a, whole in numbered for b, some in numbered if _TESTS[name](whole, some)}

    return Value(BOOL, _paired(c, name, c.seen(text), c.seen(part), pairs, 0).words)


def _paired(
    c: Core, name: str, a: Value, b: Value, entries: Callable[[], Mapping[tuple[int, int], int]], default: int
) -> Value:
    """Looks two texts up in a hash table of keys and values."""

    def built() -> list[int]:
        found = entries()
        table = [-1, default] * (size := 2 << len(found).bit_length())
        for (first, second), value in found.items():
            at = ((key := first * len(c.texts) + second) * _MIXER >> 16) % size
            while table[2 * at] >= 0:
                at = (at + 1) % size
            table[2 * at : 2 * at + 2] = key, value
        return table

    table = c.once(("pairs", name, len(c.texts)), built)
    address = c.op(f"ptrtoint ptr {c.table(table)} to i64")
    key = c.plus(c.times(a.word, len(c.texts)), b.word)
    return c.library("paired", *map(c.integer, (address, key, str(len(table) // 2 - 1))))


def unseen(c: Core) -> Value:
    """From now on the texts that plain plays put together are known too."""
    if "unseen" not in c.learnt.facts:
        c.learn("unseen")
        c.learnt.facts["texts"].update(c.given.texts())
    return Value(TEXT, (str(UNSEEN),))


def joined(c: Core, a: Value, b: Value) -> Value:
    if a.known == "" or b.known == "":
        return b if a.known == "" else a
    if a.known is not UNKNOWN and b.known is not UNKNOWN:
        return c.constant(a.known + b.known)
    lost = unseen(c)

    def splits() -> dict[tuple[int, int], int]:
        places = {text: at for at, text in enumerate(c.texts)}
        halves = ((text[:cut], text[cut:], at) for text, at in places.items() for cut in range(len(text) + 1))
        return {(places[head], places[tail]): at for head, tail, at in halves if head in places and tail in places}

    are_seen = c.compare("slt", c.plus(a.word, b.word), UNSEEN)
    found: Value = c.branch(are_seen, lambda: Value(TEXT, _paired(c, "+", a, b, splits, UNSEEN).words), lambda: lost)
    return found


def written(c: Core, value: Value, own: Callable[[Core, Value], Value | None]) -> Value:
    """`str(value)`. `own` runs the `__str__` of a class of the model."""
    sort = value.kind.sort
    if value.kind.nullable and sort != "nothing":
        sure = Value(value.kind.sure, value.words)
        found: Value = c.branch(
            c.compare("eq", value.word, value.kind.none), lambda: c.constant("None"), lambda: written(c, sure, own)
        )
        return found
    if sort == "text":
        return value
    if sort in (*NUMBERS, "nothing") and value.known is not UNKNOWN:
        return c.constant(str(value.known))
    if sort == "card":
        return c.tabled(value, c.cards, lambda card: card.name)
    if sort == "mixed":

        def as_one(sort: str) -> Value:
            return written(c, c.narrowed(value, sort), own)

        arms = (partial(as_one, sort) for sort in ("int", "text"))
        return c.branch(c.compare("slt", value.word, LARGEST), *arms)  # type: ignore[no-any-return]
    if sort != "int":
        return own(c, value) or ignored(c, [value])
    unseen(c)
    places = {text: at for at, text in enumerate(c.texts)}
    entries = [*(places.get(str(number), UNSEEN) for number in _NUMBERS_WRITTEN), UNSEEN]
    at = c.plus(value.word, -_NUMBERS_WRITTEN[0])
    return Value(TEXT, (c.look_up(entries, c.select(c.compare("ult", at, len(entries)), at, len(entries) - 1)),))


def ignored(c: Core, values: Iterable[Value]) -> Value:
    """A text that is made of these, and is not worked out. Making it must do nothing else."""
    if any(value.kind.holds("object", "member", "tuple") for value in values) and not c.once(
        "writing", lambda: _is_writing_harmless(c)
    ):
        raise Declined("a `__str__` or `__repr__` that may do something")
    return unseen(c)


def _is_writing_harmless(c: Core) -> bool:
    methods = [node for node in ast.walk(c.text.tree) if getattr(node, "name", "") in ("__str__", "__repr__")]
    nodes = [node for method in methods for node in ast.walk(method)]
    calls = (node.func for node in nodes if isinstance(node, ast.Call))
    harmless = (*_METHODS.split(), "get", "join", "len", "map", "repr", "sorted", "str", "sum", "items", "values")
    changes = any(
        isinstance(node, ast.Attribute | ast.Subscript) and not isinstance(node.ctx, ast.Load) for node in nodes
    )
    return not changes and all(getattr(f, "id", getattr(f, "attr", "")) in harmless for f in calls)


def put_together(c: Core, pieces: Iterable[Value]) -> Value:
    return reduce(lambda so_far, piece: joined(c, so_far, piece), pieces, c.constant(""))
