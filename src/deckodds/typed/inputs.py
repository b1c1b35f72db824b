"""Whole-number parameters that native code is told as it starts, so that it serves many points."""

import ast
from collections.abc import Collection, Iterator

from deckodds.model_text import ModelText
from deckodds.typed.core import Core
from deckodds.typed.flow import Value
from deckodds.typed.kinds import INT, Declined


def input_value(c: Core, name: str) -> Value:
    place = c.op(f"getelementptr i64, ptr %inputs, i64 {c.given.inputs.index(name)}")
    return Value(INT, (c.op(f"load i64, ptr {place}"),))


def first_reader(text: ModelText, inputs: Collection[str]) -> int:
    """The number of the first statement that may read one of them. The opening lines must end before it."""
    body, reading = text.tree.body, set(inputs)
    defined = [line for line in body if isinstance(line, ast.FunctionDef | ast.ClassDef)]
    while more := {line.name for line in defined if line.name not in reading and _mentions(line, reading)}:
        reading |= more
    settled_first = [*(part for line in defined for part in _run_as_defined(line)), *(s.value for s in text.params)]
    if any(_mentions(part, reading) for part in settled_first):
        raise Declined("a default or a class that depends on a parameter")
    runs = (line not in text.params and line not in defined and _mentions(line, reading) for line in body)
    return next((number for number, reads in enumerate(runs) if reads), len(body))


def _mentions(node: ast.AST, names: Collection[str]) -> bool:
    return any(isinstance(part, ast.Name) and part.id in names for part in ast.walk(node))


def _run_as_defined(node: ast.AST) -> Iterator[ast.AST]:
    """A decorator may call its function at once."""
    if isinstance(node, ast.FunctionDef):
        yield node if node.decorator_list else node.args
    elif isinstance(node, ast.ClassDef):
        yield from (*node.decorator_list, *node.bases, *node.keywords)
        yield from (line.args if isinstance(line, ast.FunctionDef) else line for line in node.body)
