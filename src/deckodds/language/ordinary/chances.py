"""The module `random`."""

import ast
import math
from fractions import Fraction
from typing import cast

from deckodds.errors import InputError
from deckodds.ir.build import ONE, ZERO, at_most, make, subtract
from deckodds.ir.expr import Expr, var
from deckodds.ir.program import Roll
from deckodds.ir.types import INT, RATIO
from deckodds.language import expect, library, sequences
from deckodds.language.context import Compiler
from deckodds.language.drawing import split
from deckodds.language.iteration import as_seq, for_each
from deckodds.language.library.ordering import ascending
from deckodds.language.library.play import chance, roll
from deckodds.language.library.registry import builtin
from deckodds.language.ordinary import shuffles
from deckodds.language.ordinary.counters import Counts
from deckodds.language.ordinary.registry import MODULES
from deckodds.language.reductions import packed
from deckodds.language.shapes import flat, widen
from deckodds.language.values import Compound, Dict, Lazy, Range, Ref, Seq, Value, describe

_RANDOM = MODULES["random"]


@builtin("shuffle(items)", _RANDOM)
def _shuffle(c: Compiler, items: Value, /) -> None:
    owner = expect.present(c, items)
    if not isinstance(owner, Ref):
        raise expect.wrong(c, "what is shuffled", "a list or a pile", owner)
    if held := shuffles.peek(c, owner):
        cards, others = held.pile(c)
        if others.items == ():
            return c.write(owner, shuffles.put_off(c, cards, held.detail))
    found = c.read(owner)
    if expect.is_pile(found):
        return c.write(owner, flat(found))
    if not isinstance(found, Seq) or found.flavor != "list":
        raise expect.wrong(c, "what is shuffled", "a list or a pile", found)
    _refuse_if_private(c, "shuffle")
    if "choose" in c.source.attributes:
        c.warn("`shuffle` is face up, so the players know the order of this list; to hide it, draw from a `Pile`")
    return c.write(owner, _some_of(c, _in_sight(c, found), sequences.length(found)))


def _refuse_if_private(c: Compiler, function: str) -> None:
    if c.universe.is_private:
        message = f"`{function}` is face up, so it cannot put a list in order in a game with private hands"
        raise InputError(message, c.place, "draw from a `Pile`, with `seen_by=` or `face_down=True`", code="mistake")


def _in_sight(c: Compiler, seq: Seq) -> Seq:
    """Where cards lie face down, it would matter whether the players see the item picked or only its place."""
    if "choose" in c.source.attributes and c.universe.has_face_down() and not packed(c, seq)[0].known:
        raise c.declined("with hidden cards, the compiler takes `random` only of constants")
    return seq


def _some_of(c: Compiler, seq: Seq, count: Expr) -> Value:
    """The content of a list of so many of the items, in random order."""
    if as_cards := shuffles.as_pile(c, seq):
        cards, faces = as_cards
        return shuffles.put_off(c, cards if count is make("size", cards) else split(c, cards, count)[0], faces)
    left, found = c.new(Seq("list", seq.items, seq.shape)), c.new(Seq("list", ()))

    def move(_: Value) -> None:
        at = subtract(roll(c, sequences.length(as_seq(c, left, "this"))), ONE)
        sequences.extend(c, found, Seq("list", (shuffles.pop(c, left, at),)))

    for_each(c, Range(ZERO, count, 1), move)
    return c.read(found)


def _population(c: Compiler, items: Value) -> Seq:
    """Its order does not matter."""
    held = shuffles.peek(c, items)
    found = held.column(c) if held else expect.content(c, items)
    seq = as_seq(c, found, "what is picked from")
    if seq.flavor not in ("list", "tuple", "column") or isinstance(found, Dict | Lazy | Counts):
        raise c.declined(f"the compiler does not pick from {describe(found)}")
    return _in_sight(c, seq)


def _as_pile(c: Compiler, items: Value) -> tuple[Expr, shuffles.Faces] | None:
    if (held := shuffles.peek(c, items)) and (found := held.pile(c))[1].items == ():
        return found[0], held.detail
    return shuffles.as_pile(c, _population(c, items))


def _listed(c: Compiler, items: Value) -> Seq:
    seq = _population(c, items)
    return ascending(c, seq) if seq.flavor == "column" else seq


@builtin("choice(items)", _RANDOM)
def _choice(c: Compiler, items: Value, /) -> Value:
    if isinstance(items, Range):
        return _among(c, items)
    if not (as_cards := _as_pile(c, items)):
        return _among(c, _listed(c, items))
    cards, faces = as_cards
    c.check(make("lt", ZERO, make("size", cards)), "there is nothing to pick from")
    return faces.of(c, split(c, cards, None)[0])


def _among(c: Compiler, items: Seq | Range) -> Value:
    c.check(make("lt", ZERO, count := sequences.length(items)), "there is nothing to pick from")
    if not c.universe.is_private:
        return sequences.item_at(c, items, subtract(roll(c, count), ONE))
    c.emit(place := Roll(var(INT, "roll"), count, c.place, made_up=True))  # The players see the item, not its place.
    item = sequences.item_at(c, items, subtract(place.result, ONE))
    c.call(library.FUNCTIONS["reveal"], item)
    return item


@builtin("sample(items, k)", _RANDOM)
def _sample(c: Compiler, population: Value, k: Value) -> Value:
    _refuse_if_private(c, "sample")
    count, size = expect.whole(c, k, "the size of a sample"), sequences.length(_population(c, population))
    c.check(make("and", at_most(ZERO, count), at_most(count, size)), "cannot sample ", count, " from ", size, " items")
    if as_cards := _as_pile(c, population):
        return c.new(shuffles.put_off(c, split(c, as_cards[0], count)[0], as_cards[1]))
    return c.new(_some_of(c, _listed(c, population), count))


@builtin("choices(items, weights, k=1)", _RANDOM)
def _choices(c: Compiler, population: Value, weights: Value = None, *, k: Value = ONE) -> Value:
    if weights is not None:
        population = _weighted(c, population, weights)
    found = c.new(Seq("list", ()))
    for_each(
        c,
        Range(ZERO, expect.whole(c, k, "`k`"), 1),
        lambda _: sequences.extend(c, found, Seq("list", (_choice(c, population),))),
    )
    return found


def _weighted(c: Compiler, population: Value, weights: Value) -> Seq:
    """The items, each as often as its weight says."""
    items, shares = (sequences.ordered(c, as_seq(c, each, "this"), "paired up") for each in (population, weights))
    listed = [Fraction(share) for share in expect.constant(c, Seq("list", shares.items, shares.shape), "a weight")]
    if not isinstance(items.items, tuple) or len(listed) != len(items.items) or min(listed, default=-1) < 0:
        raise c.declined("the compiler needs one constant weight for each item")
    scale = math.lcm(*[share.denominator for share in listed])
    sequences.limit_length(c, int(sum(listed) * scale))
    c.held.append(items)
    return Seq("list", tuple(item for item, n in zip(items.items, listed, strict=True) for _ in range(int(n * scale))))


@builtin("randrange(start, stop, step)", _RANDOM)
def _randrange(c: Compiler, /, *ends: Value) -> Value:
    return _among(c, cast(Range, c.call(library.FUNCTIONS["range"], *ends)))


@builtin("randint(low, high)", _RANDOM)
def _randint(c: Compiler, a: Value, b: Value) -> Value:
    return _randrange(c, a, make("add", expect.whole(c, b, "the end of a range"), ONE))


class Uniform(Compound):
    """What `random()` gives. Its parts are the bounds to which comparisons have narrowed it."""

    what = "a random number"


@builtin("random()", _RANDOM)
def _random(c: Compiler, /) -> Value:
    return c.new(Uniform((widen(ZERO, RATIO), widen(ONE, RATIO))))


def is_below(c: Compiler, owner: Ref, limit: Value) -> Expr:
    node = c.site.node
    operands = [node.left, *node.comparators] if isinstance(node, ast.Compare) else []
    if "choose" in c.source.attributes and not any(_is_random(operand) for operand in operands):
        raise c.declined("with a player who chooses, the compiler takes `random()` only where it is compared at once")
    low, high = cast(tuple[Expr, Expr], cast(Uniform, c.read(owner)).parts)
    bound = make(
        "max", low, make("min", high, widen(expect.number(c, limit, "what `random()` is compared with"), RATIO))
    )
    below = chance(c, make("div", subtract(bound, low), subtract(high, low)))
    c.write(owner, Uniform((make("select", below, low, bound), make("select", below, bound, high))))
    return below


def _is_random(node: ast.expr) -> bool:
    return isinstance(node, ast.Call) and ast.unparse(node.func) in ("random", "random.random")
