"""A model's text, its checked syntax tree, and places in it."""

import ast
import re
import warnings
from fractions import Fraction
from functools import cache

from deckodds.errors import InputError, LimitError, Place
from deckodds.language import syntax

LONGEST_MODEL = 1_000_000
_LARGEST_EXPONENT = 1_000


class Source:
    def __init__(self, text: str, file: str) -> None:
        if len(text) > LONGEST_MODEL:
            raise LimitError(f"{file}: a model can have at most {LONGEST_MODEL:,} characters")
        self.file = file
        self.lines = re.split(r"\r\n|\r|\n", text.removeprefix("\ufeff"))
        self.tree = self._parse()
        syntax.check(self.tree, self.place)
        self.params = syntax.param_statements(self.tree)
        self.names_of = cache(syntax.names_of)

    def __reduce__(self) -> "tuple[type[Source], tuple[str, str]]":
        return Source, ("\n".join(self.lines), self.file)

    def _parse(self) -> ast.Module:
        for number, line in enumerate(self.lines, 1):
            if found := re.search("[\0\ud800-\udfff]", line):
                raise InputError("this is not a text file", Place(self.file, number, found.start() + 1))
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                return ast.parse("\n".join(self.lines))
        except SyntaxError as error:
            raise self._syntax_error(error) from None
        except (RecursionError, MemoryError):
            raise LimitError("the model is nested too deeply", Place(self.file, 1), "split it into steps") from None

    def _syntax_error(self, error: SyntaxError) -> InputError:
        line = min(error.lineno or 1, len(self.lines))
        text = self.lines[line - 1]
        column = max(1, min(error.offset or 1, len(text) + 1))
        width = (error.end_offset or 0) - column if error.end_lineno == line else 1
        hint = "use straight quotes" if re.search("[“”‘’]", text[column - 1 : column]) else None
        message = "this number has too many digits" if "integer string conversion" in error.msg else error.msg
        return InputError(message, Place(self.file, line, column, max(width, 1), text), hint)

    def place(self, node: ast.AST) -> Place:
        """Where a node stands. For `a.b` that is `b`."""
        line, end_line = getattr(node, "lineno", 1), getattr(node, "end_lineno", 1)
        end = self._characters(end_line, getattr(node, "end_col_offset", 0))
        if isinstance(node, ast.Attribute):
            line, start = end_line, max(end - len(node.attr), 0)
        else:
            start = self._characters(line, getattr(node, "col_offset", 0))
        text = self.lines[line - 1]
        return Place(self.file, line, start + 1, max((end if end_line == line else len(text)) - start, 1), text)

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
