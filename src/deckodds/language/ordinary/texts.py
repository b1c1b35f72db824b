"""The methods of a text, `str` and f-strings, all as tables."""

import ast
from collections.abc import Callable
from typing import Any

from deckodds.ir.expr import Expr
from deckodds.language import expect, expressions, sequences
from deckodds.language.context import Compiler
from deckodds.language.iteration import as_seq
from deckodds.language.library.registry import builtin
from deckodds.language.ordinary.registry import FUNCTIONS, METHODS
from deckodds.language.ordinary.tables import tabled
from deckodds.language.values import Builtin, Seq, Value

_PURE = """
    capitalize casefold count endswith find index isalnum isalpha isdigit islower isnumeric isspace istitle isupper
    lower lstrip partition removeprefix removesuffix replace rfind rindex rpartition rsplit rstrip split splitlines
    startswith strip swapcase title upper
"""
_LONGEST_CHANGED = 1_000


def _method(name: str) -> Builtin:
    def work(*args: Any) -> object:
        if name == "replace" and len(args[0]) > _LONGEST_CHANGED:
            raise OverflowError
        return getattr(str, name)(*args)

    return Builtin(f"{name}(...)", lambda c, /, *args: tabled(c, f"`{name}`", work, *args))


METHODS["a text"].update({name: _method(name) for name in _PURE.split()})


@builtin("join(texts)", METHODS["a text"])
def _join(c: Compiler, between: Value, texts: Value, /) -> Value:
    seq = sequences.ordered(c, as_seq(c, texts, "what is joined"), "joined")
    return tabled(c, "`join`", str.join, between, Seq("list", seq.items, seq.shape))


@builtin("str(value)", FUNCTIONS)
def _str(c: Compiler, value: Value, /) -> Value:
    return tabled(c, "`str`", str, _scalar(c, value))


def _scalar(c: Compiler, value: Value) -> Expr:
    found = c.read(expressions.by_name(c, value))
    if not isinstance(found, Expr):
        raise c.declined("the compiler makes a text only of a number, boolean, text or card")
    return found


@builtin("ord(character)", FUNCTIONS)
def _ord(c: Compiler, character: Value, /) -> Value:
    return tabled(c, "`ord`", ord, character)


@builtin("chr(number)", FUNCTIONS)
def _chr(c: Compiler, number: Value, /) -> Value:
    return tabled(c, "`chr`", chr, number)


def f_string(c: Compiler, node: ast.JoinedStr) -> Value:
    values: list[Value] = []
    formatters: list[Callable[[object], str]] = []
    for part in node.values:
        is_field = isinstance(part, ast.FormattedValue)
        value = expressions.by_name(c, c.eval(part.value if isinstance(part, ast.FormattedValue) else part))
        formatter = expressions.formatter(c, part) if isinstance(part, ast.FormattedValue) else str
        is_open = is_field and isinstance(value, Expr) and not value.known
        values.append(value if is_open else c.text(formatter(expect.constant(c, value, "an f-string"))))
        formatters.append(formatter if is_open else str)

    def joined(*parts: object) -> str:
        return "".join(formatter(part) for formatter, part in zip(formatters, parts, strict=True))

    return tabled(c, "an f-string", joined, *values)
