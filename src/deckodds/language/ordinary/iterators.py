"""`map`, `filter`, `next`, and the modules `itertools` and `operator`."""

import ast
import itertools
from collections.abc import Iterable

from deckodds.ir.build import ONE
from deckodds.language import expect, library, sequences
from deckodds.language.context import Compiler
from deckodds.language.iteration import for_each
from deckodds.language.library.registry import OMITTED, builtin
from deckodds.language.ordinary.lists import in_turn
from deckodds.language.ordinary.registry import FUNCTIONS, METHODS, MODULES
from deckodds.language.paths import Exit
from deckodds.language.state import changed
from deckodds.language.syntax import Names
from deckodds.language.values import Builtin, Lazy, Scope, Seq, Subsets, Value, refs_in
from deckodds.language.views import ListView

_ITERTOOLS = MODULES["itertools"]


def written(c: Compiler, expression: str, **values: Value) -> Value:
    """A generator or function that is written in Python, over these values. Its errors are placed at this call."""
    node = ast.parse(expression, mode="eval").body
    for part in ast.walk(node):
        ast.copy_location(part, c.site.node)
        if isinstance(part, ast.Name) and part.id in values:
            part.id = f"${part.id}"
    values = {f"${name}": value for name, value in values.items()}  # A strategy does not show such names.
    c.frames.add(frame := next(c.numbers))
    c.names.update({(frame, name): value for name, value in values.items()})
    with changed(c.site, scope=Scope(frame, Names(frozenset(values)), c.site.scope)):
        return c.eval(node)


def _ordered(c: Compiler, items: Value) -> Value:
    """A comprehension over a pile has no order, where Python's own functions would draw its cards one by one."""
    found = expect.content(c, items)
    has_no_order = (
        expect.is_pile(found) or isinstance(found, Subsets) or (isinstance(found, Seq) and found.flavor == "column")
    )
    if isinstance(found, Lazy):
        has_no_order = found.kind == "combinations of a pile"
        if found.kind == "generator":
            _ordered(c, found.source)
    if has_no_order and c.site.node not in c.site.in_any_order:
        raise c.declined("the compiler does not take this of a pile or column")
    return items


@builtin("map(function, items)", FUNCTIONS)
def _map(c: Compiler, function: Value, items: Value, /, *more: Value) -> Value:
    if not more:
        return written(c, "(function(item) for item in items)", function=function, items=_ordered(c, items))
    return _starmap(c, function, c.call(library.FUNCTIONS["zip"], items, *more))


@builtin("starmap(function, items)", _ITERTOOLS)
def _starmap(c: Compiler, function: Value, items: Value, /) -> Value:
    return written(c, "(function(*item) for item in items)", function=function, items=_ordered(c, items))


@builtin("filter(function, items)", FUNCTIONS)
def _filter(c: Compiler, function: Value, items: Value, /) -> Value:
    test = library.FUNCTIONS["bool"] if function is None else function
    return written(c, "(item for item in items if test(item))", test=test, items=_ordered(c, items))


@builtin("iter(items)", FUNCTIONS)
def _iter(c: Compiler, items: Value, /) -> Value:
    return written(c, "(item for item in items)", items=_ordered(c, items))


@builtin("chain(first, second)", _ITERTOOLS)
def _chain(c: Compiler, /, *parts: Value) -> Value:
    return _from_iterable(c, Seq("tuple", parts))


@builtin("from_iterable(lists)", METHODS["chain"])
def _from_iterable(c: Compiler, parts: Value, /) -> Value:
    in_order = Builtin("ordered(items)", _ordered)
    return written(c, "(item for part in parts for item in check(part))", parts=_ordered(c, parts), check=in_order)


@builtin("next(generator, default)", FUNCTIONS)
def _next(c: Compiler, items: Value, default: Value = OMITTED, /) -> Value:
    """The rest of the generator cannot be had afterwards."""
    if not isinstance(items, Lazy):
        raise expect.wrong(c, "what `next` takes", "a generator", items)

    def run(exit: Exit) -> None:
        def give(item: Value) -> None:
            c.names[frame, 0] = item
            c.leave(exit)

        for_each(c, items, give)
        if default is OMITTED:
            c.fail("`next` found nothing", hint="give it a default, as in `next(items, None)`")
        give(default)

    with c.frame() as frame:
        c.until_exit(run)
        return c.result((frame, 0))


def _pools(c: Compiler, sources: Iterable[Value]) -> list[tuple[Value, ...]]:
    pools = [in_turn(c, _ordered(c, source)).items for source in sources]
    if not all(isinstance(pool, tuple) for pool in pools):
        raise expect.not_constant(c, "the number of these items")
    return [pool for pool in pools if isinstance(pool, tuple)]


def _rows(c: Compiler, rows: Iterable[tuple[Value, ...]]) -> Lazy:
    listed = tuple(Seq("tuple", row) for row in itertools.islice(rows, sequences.LONGEST_WRITTEN_LIST + 1))
    sequences.limit_length(c, len(listed))
    c.step(len(listed) // 10)
    return Lazy("view", seq := Seq("list", listed), ListView(c, seq), c.site.repeated)


def _length(c: Compiler, value: Value) -> int:
    sequences.limit_length(c, count := expect.constant_whole(c, value, "this length"))
    return count


@builtin("product(first, second, repeat=1)", _ITERTOOLS)
def _product(c: Compiler, /, *sources: Value, repeat: Value = ONE) -> Value:
    return _rows(c, itertools.product(*_pools(c, sources), repeat=_length(c, repeat)))


@builtin("permutations(items, size)", _ITERTOOLS)
def _permutations(c: Compiler, items: Value, r: Value = None) -> Value:
    return _rows(c, itertools.permutations(_pools(c, [items])[0], None if r is None else _length(c, r)))


@builtin("combinations_with_replacement(items, size)", _ITERTOOLS)
def _with_replacement(c: Compiler, items: Value, r: Value) -> Value:
    return _rows(c, itertools.combinations_with_replacement(_pools(c, [items])[0], _length(c, r)))


@builtin("combinations(items, size)", _ITERTOOLS)
def _combinations(c: Compiler, items: Value, r: Value) -> Value:
    """Unlike the built-in function, this gives tuples of a pile's cards."""
    return c.call(library.FUNCTIONS["combinations"], in_turn(c, items), r)


@builtin("pairwise(items)", _ITERTOOLS)
def _pairwise(c: Compiler, items: Value, /) -> Value:
    """Python reads the items late, so a list must not change from now on."""
    if isinstance(items, Lazy):
        raise c.declined("the compiler does not take `pairwise` of a generator")
    seq = in_turn(c, _ordered(c, items))
    for ref in refs_in(items):
        c.heap.freeze(ref)
    return c.call(library.FUNCTIONS["zip"], seq, sequences.sliced(c, seq, ONE, None, 1))


@builtin("itemgetter(index)", MODULES["operator"])
def _itemgetter(c: Compiler, index: Value, /) -> Value:
    return written(c, "lambda items: items[index]", index=index)
