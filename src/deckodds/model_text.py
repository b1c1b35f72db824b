"""A model's text, its syntax tree, and places in it. Both engines start from this."""

import ast
import re
import warnings
from collections.abc import Iterable
from fractions import Fraction

from deckodds.errors import InputError, LimitError, Place, suggestion

LONGEST_MODEL = 1_000_000
_LARGEST_EXPONENT = 1_000


class ModelText:
    def __init__(self, text: str, file: str) -> None:
        if len(text) > LONGEST_MODEL:
            raise LimitError(f"{file}: a model can have at most {LONGEST_MODEL:,} characters")
        self.file = file
        self.lines = re.split(r"\r\n|\r|\n", text.removeprefix("\ufeff"))
        self.tree = self._parse()
        self.params = _param_statements(self.tree)

    def _parse(self) -> ast.Module:
        for number, line in enumerate(self.lines, 1):
            if found := re.search("[\0\ud800-\udfff]", line):
                raise InputError("this is not a text file", Place(self.file, number, found.start() + 1))
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                return ast.parse("\n".join(self.lines))
        except SyntaxError as error:
            raise self.syntax_error(error) from None
        except (RecursionError, MemoryError):
            raise LimitError("the model is nested too deeply", Place(self.file, 1), "split it into steps") from None

    def syntax_error(self, error: SyntaxError) -> InputError:
        line = min(error.lineno or 1, len(self.lines))
        text = self.lines[line - 1]
        column = max(1, min(error.offset or 1, len(text) + 1))
        width = (error.end_offset or 0) - column if error.end_lineno == line else 1
        hint = "use straight quotes" if re.search("[“”‘’]", text[column - 1 : column]) else None
        message = "this number has too many digits" if "integer string conversion" in error.msg else error.msg
        return InputError(message, Place(self.file, line, column, max(width, 1), text), hint)

    def require_params(self, names: Iterable[str]) -> None:
        for name in names:
            if name not in (known := self.params.values()):
                hint = suggestion(str(name), known, "`") or f"declare it with `{name} = param(default)`"
                raise InputError(f"{self.file} has no parameter `{name}`", hint=hint, code="mistake")

    def place(self, node: ast.AST) -> Place:
        """Where a node stands. For `a.b` that is `b`."""
        line, end_line = getattr(node, "lineno", 1), getattr(node, "end_lineno", 1)
        start, end = getattr(node, "col_offset", 0), getattr(node, "end_col_offset", 0)
        if isinstance(node, ast.Attribute):
            line, start = end_line, max(end - len(node.attr.encode()), 0)
        return self.span(line, start, end_line, end)

    def span(self, line: int, start: int, end_line: int, end: int) -> Place:
        """From and to these lines and columns, as Python counts them."""
        text, start = self.lines[line - 1], self._characters(line, start)
        end = self._characters(line, end) if end_line == line else len(text)
        return Place(self.file, line, start + 1, max(end - start, 1), text)

    def _characters(self, line: int, offset: int) -> int:
        """`ast` counts columns in UTF-8 bytes."""
        text = self.lines[line - 1]
        return offset if text.isascii() else len(text.encode()[:offset].decode(errors="ignore"))

    def decimal(self, node: ast.Constant) -> Fraction:
        """A decimal literal exactly as it is written."""
        place = self.place(node)
        written = place.text[place.column - 1 :][: place.width].replace("_", "").lower()
        exponent = written.partition("e")[2]
        if len(written) > _LARGEST_EXPONENT or abs(int(exponent or 0)) > _LARGEST_EXPONENT:
            raise LimitError("this number has too many digits", place)
        return Fraction(written)


def calls_param(node: ast.AST) -> bool:
    return isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id == "param"


def _param_statements(tree: ast.Module) -> dict[ast.Assign, str]:
    """The top-level statements of the form `name = param(default)`, each with its name."""
    assigned = ((s, s.targets) for s in tree.body if isinstance(s, ast.Assign) and calls_param(s.value))
    return {s: name.id for s, (name, *others) in assigned if isinstance(name, ast.Name) and not others}
