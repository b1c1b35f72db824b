"""The compiler's parts for a model that is not classic, in which whatever cannot be compiled is declined."""

import ast
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial, reduce

from deckodds.control import keep_time
from deckodds.errors import LOST, DeckoddsError
from deckodds.ir.build import FALSE
from deckodds.ir.expr import const
from deckodds.ir.types import TEXT
from deckodds.language import expressions, library, sequences, statements
from deckodds.language.context import Compiler, Handler, Language
from deckodds.language.iteration import as_seq
from deckodds.language.ordinary import assigning, calling, classes, dicts, lists, operators, patterns, sets, texts
from deckodds.language.ordinary.registry import FUNCTIONS
from deckodds.language.ordinary.tables import tabled
from deckodds.language.values import Seq, Value

_AS_WRONG_IN_PYTHON = ("mistake", "bad count", "runs out", "assertion")


@contextmanager
def declining(c: Compiler) -> Iterator[None]:
    """The plain engine has the last word on whether such a model is wrong."""
    try:
        yield
    except DeckoddsError as error:
        keep_time()
        error.code = error.code if error.code in _AS_WRONG_IN_PYTHON else "declined"
        raise
    except (ArithmeticError, AssertionError, AttributeError, LookupError, TypeError, ValueError) as error:
        raise c.declined(LOST) from error


def _row(c: Compiler, node: ast.List | ast.Tuple | ast.Set) -> Seq:
    empty = Seq("tuple" if isinstance(node, ast.Tuple) else "list", ())
    if not any(isinstance(item, ast.Starred) for item in node.elts):
        return Seq(empty.flavor, tuple(map(c.eval, node.elts)))
    rows = [
        lists.in_turn(c, c.eval(item.value)) if isinstance(item, ast.Starred) else Seq("list", (c.eval(item),))
        for item in node.elts
    ]
    return reduce(partial(sequences.concat, c), rows, empty)


def _set_comprehension(c: Compiler, node: ast.SetComp) -> Value:
    first = calling.unordered(c, c.eval(node.generators[0].iter))
    return c.new(sets.set_of(c, as_seq(c, expressions.generator_over(c, node, first), "this")))


def _dict(c: Compiler, node: ast.Dict | ast.DictComp) -> Value:
    return dicts.value_of(c, expressions.HANDLERS[type(node)](c, node))


def _assert(c: Compiler, node: ast.Assert) -> None:
    said = node.msg.value if isinstance(node.msg, ast.Constant) else ""
    c.check(expressions.test(c, [node.test]), "this `assert` fails" + f": {said!s}" * bool(said), code="assertion")


def _raise(c: Compiler, node: ast.Raise) -> None:
    c.check(FALSE, "a play gets to this `raise`", code="assertion")


def _starred(c: Compiler, node: ast.Starred) -> None:
    raise c.declined("the compiler does not take `*` here")


_HANDLERS: dict[type, Handler] = {
    ast.List: lambda c, node: c.new(_row(c, node)),
    ast.Tuple: _row,
    ast.Set: lambda c, node: c.new(sets.set_of(c, _row(c, node))),
    ast.SetComp: _set_comprehension,
    ast.Dict: _dict,
    ast.DictComp: _dict,
    ast.Starred: _starred,
    ast.NamedExpr: assigning.named,
    ast.JoinedStr: texts.f_string,
    ast.Attribute: lambda c, node: calling.attribute(c, c.eval(node.value), node.attr),
    ast.Subscript: operators.subscript,
    ast.Call: calling.call_expression,
    ast.AugAssign: assigning.augment,
    ast.AnnAssign: assigning.annotated,
    ast.Delete: assigning.delete,
    ast.For: lambda c, node: statements.for_loop(c, node, calling.gone_through(c, node.iter)),
    ast.Match: patterns.match_statement,
    ast.Assert: _assert,
    ast.Raise: _raise,
    ast.Import: calling.import_statement,
    ast.ImportFrom: calling.import_statement,
    ast.ClassDef: classes.define,
}

LANGUAGE = Language(
    handlers=expressions.HANDLERS | statements.HANDLERS | _HANDLERS,
    builtins={**library.FUNCTIONS, **FUNCTIONS, "property": classes.PROPERTY, "__name__": const("__main__", TEXT)},
    pile_methods=library.PILE_METHODS,
    call=calling.call,
    assign=assigning.assign,
    test=expressions.test,
    operate=operators.operate,
    compare=operators.compare,
    is_classic=False,
    followed=operators.followed,
    tabled=tabled,
)
