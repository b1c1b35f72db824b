"""Takes a value as the type that its use needs, or says why it is not."""

from fractions import Fraction

from deckodds.errors import Code, InputError
from deckodds.ir.build import items_of, make
from deckodds.ir.expr import Expr
from deckodds.ir.types import INT, Value as Constant
from deckodds.language.context import Compiler, NeedsConstant
from deckodds.language.shapes import flat, widen
from deckodds.language.values import Dict, Maybe, Range, Seq, Stack, Value, describe, is_a, is_number

_IS_NONE = "test for it first with `is None` or `is not None`"


def present(c: Compiler, value: Value) -> Value:
    """The value, which it is an error to find None."""
    if value is None:
        c.fail("this is None", hint=_IS_NONE)
    if isinstance(value, Maybe):
        c.check(value.present, f"{value.why}, so this is None" if value.why else "this can be None", hint=_IS_NONE)
        return value.value
    return value


def content(c: Compiler, value: Value) -> Value:
    return c.read(present(c, value))


def wrong(c: Compiler, what: str, wanted: str, value: Value, hint: str | None = None) -> InputError:
    found = c.read(value)
    if hint is None and isinstance(found, Seq) and found.flavor == "column":
        hint = "a column holds one value for each card; use `sum`, `min`, `max`, `len` or `sorted` on it"
    if hint is None and wanted.endswith("number") and is_a(found, "card"):
        hint = "use one of its attributes, such as `card.rank` or `card.value`"
    return c.error(f"{what} must be {wanted}, not {describe(found)}", hint)


def number(c: Compiler, value: Value, what: str) -> Expr:
    """An int or a ratio."""
    found = present(c, value)
    if not isinstance(found, Expr) or not is_number(found):
        raise wrong(c, what, "a number", found)
    return widen(found, INT)


def whole(c: Compiler, value: Value, what: str, code: Code | None = None) -> Expr:
    found = number(c, value, what)
    if found.type == INT:
        return found
    truncated = make("trunc", found)
    exact = make("eq", make("ratio", truncated), found)
    c.check(exact, f"{what} must be a whole number, not ", found, hint="`//` divides and rounds down", code=code)
    return truncated


def is_pile(content: Value) -> bool:
    return isinstance(content, Stack) or is_a(content, "pile")


def cards(c: Compiler, value: Value, what: str) -> Expr:
    """The cards of a pile, or one card as a pile."""
    found = content(c, value)
    if isinstance(found, Expr) and is_a(found, "card"):
        return make("single", found)
    if not is_pile(found):
        hint = (
            'make a card with `cards(1, "name")`, or get one with `pile.take("name")`' if is_a(found, "text") else None
        )
        raise wrong(c, what, "a card or a pile", found, hint)
    return flat(found)


def not_constant(c: Compiler, what: str) -> NeedsConstant:
    return NeedsConstant(f"{what} must be known before play starts, but it depends on chance", c.place)


def constant(c: Compiler, value: Value, what: str) -> Constant:
    """A value that does not depend on chance, as plain Python: None, a number, text, list, tuple or dict."""
    match found := c.read(value):
        case None:
            return None
        case Maybe() if found.present.known:
            return constant(c, found.value, what) if found.present.data else None
        case Expr() if is_a(found, "card", "pile"):
            pass
        case Expr() if found.known:
            return int(found.data) if isinstance(found.data, Fraction) and found.data.denominator == 1 else found.data
        case Seq(items=items) if found.flavor not in ("column", "set"):
            if isinstance(items, Expr):
                if not items.known:
                    raise not_constant(c, what)
                items = tuple(c.heap.unpack(item, found.shape) for item in items_of(items) or ())
            return (list if found.flavor == "list" else tuple)(constant(c, item, what) for item in items)
        case Range(start, stop, step) if start.known and stop.known:
            return range(start.data, stop.data, step)
        case Dict(keys, values):
            return {constant(c, key, what): constant(c, item, what) for key, item in zip(keys, values, strict=True)}
        case Expr() | Maybe() | Range():
            raise not_constant(c, what)
    raise wrong(c, what, "a number, boolean, text or list", found)


def constant_whole(c: Compiler, value: Value, what: str) -> int:
    return int(constant(c, whole(c, value, what), what))


def constant_text(c: Compiler, value: Value, what: str) -> str:
    if not is_a(found := present(c, value), "text"):
        raise wrong(c, what, "a text in quotes", found)
    return str(constant(c, found, what))
