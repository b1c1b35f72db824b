"""Reads `NAME=VALUES`, the way to set or sweep a parameter in text."""

import re
from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction

from deckodds.cards import Deck
from deckodds.errors import InputError, amended, suggestion
from deckodds.runs.params import MAX_DEPTH, check_points

_DIGITS = r"[0-9](?:_?[0-9]){0,999}"
_DECIMAL = rf"(?:{_DIGITS}(?:\.(?:{_DIGITS})?)?|\.{_DIGITS})(?:[eE][-+]?[0-9]{{1,3}})?"
_NUMBER = re.compile(rf"([-+]?{_DECIMAL})\s*(?:/\s*({_DECIMAL})|(%))?")
_QUOTED = re.compile(r""""(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'""", re.DOTALL)
_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|.)", re.DOTALL)
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f", "\\": "\\", '"': '"', "'": "'", "/": "/"}
_WORDS = {"true": True, "false": False, "none": None, "null": None}
_BOOLEANS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_CLOSERS = {"[": "]", "(": ")", "{": "}"}


def read_settings(settings: Iterable[str], defaults: Mapping[str, object]) -> dict[str, list[object]]:
    """The values that each `NAME=VALUES` gives its parameter.

    >>> read_settings(["lands=20..22,24", "counts=[2,2],[4]"], {"lands": 24, "counts": [1]})
    {'lands': [20, 21, 22, 24], 'counts': [[2, 2], [4]]}
    """
    values: dict[str, list[object]] = {}
    for setting in settings:
        name, equals, text = setting.partition("=")
        name = name.strip()
        if not (equals and name):
            raise InputError(f"--set needs NAME=VALUES, not `{setting[:60]}`", hint="for example --set lands=20..24")
        if name not in defaults:
            hint = suggestion(name, defaults, "`") or "it has none; make one with a line such as `lands = param(24)`"
            raise InputError(f"the model has no parameter `{name}`", hint=hint)
        if name in values:
            raise InputError(f"`{name}` is set twice", hint=f"to try several values, write --set {name}=A,B")
        try:
            values[name] = read_values(text, defaults[name])
        except InputError as error:
            raise amended(error, before=f"--set {name}: ") from None
    return values


def read_values(text: str, default: object) -> list[object]:
    """The values between commas, each read as the default's type suggests. The compiler checks that they have it."""
    values: list[object] = []
    for item in _split(text, ",", bare_text=isinstance(default, str)):
        values += _read_item(item, default)
        check_points(len(values))
    return values


def _read_item(item: str, default: object) -> Iterable[object]:
    if not item:
        raise InputError("a value is missing", hint='an empty text is written ""')
    if item[0] in "\"'":
        return [_literal(item)]
    if isinstance(default, str) or (isinstance(default, Deck) and item[0] != "{"):
        return [item]
    if isinstance(default, bool):
        if item.lower() not in _BOOLEANS:
            raise InputError(f"`{item}` is not true or false")
        return [_BOOLEANS[item.lower()]]
    is_number = isinstance(default, int | Fraction)
    if ".." in item and item[0] not in _CLOSERS and (is_number or item[0] in "+-.0123456789"):
        return _range(item)
    value = _literal(item)
    if is_number and isinstance(value, str):
        raise InputError(f"`{item}` is not a number", hint="write 24, 0.25, 1/3, a range 20..24, or a list 20,24")
    if isinstance(default, list | tuple) and isinstance(value, list | tuple):
        return [type(default)(value)]
    return [value]


def _range(item: str) -> list[int | Fraction]:
    """`LO..HI` or `LO..HI:STEP`, with both ends."""
    ends, colon, step_text = item.partition(":")
    low_text, _, high_text = ends.partition("..")
    low, high, step = _number(low_text), _number(high_text), _number(step_text) if colon else 1
    if low is None or high is None or step is None or "..." in item:
        raise InputError(f"`{item}` is not a range", hint="write LO..HI, or LO..HI:STEP")
    if low > high or step <= 0:
        raise InputError(f"`{item}` holds no values", hint="put the lower end first, and make any step above 0")
    if not colon and (high - low) % 1:
        raise InputError(f"`{item}` needs a step", hint=f"for example {item}:0.1")
    count = (high - low) // step + 1
    check_points(count)
    return [_whole(low + step * index) for index in range(count)]


def _whole(number: int | Fraction) -> int | Fraction:
    return number.numerator if number.denominator == 1 else number


def _number(text: str) -> int | Fraction | None:
    match = _NUMBER.fullmatch(text.strip())
    if not match:
        return None
    divisor = Fraction(match[2] or (100 if match[3] else 1))
    if not divisor:
        raise InputError(f"`{text}` divides by zero")
    return _whole(Fraction(match[1]) / divisor)


def _literal(text: str, depth: int = 0) -> object:
    """A Python or JSON literal, in which a text needs no quotes."""
    if not text:
        raise InputError("a value is missing")
    if depth > MAX_DEPTH:
        raise InputError(f"the value is nested more than {MAX_DEPTH} deep")
    if text[0] in "\"'":
        return _unquote(text)
    if text[0] in _CLOSERS:
        return _collection(text, depth + 1)
    number = _number(text)
    return _WORDS.get(text.lower(), text) if number is None else number


def _unquote(text: str) -> str:
    if not _QUOTED.fullmatch(text):
        raise InputError(f"a comma is missing after the quoted text in `{text}`")
    plain = _ESCAPE.sub(lambda m: chr(int(m[1][1:], 16)) if m[1][1:] else _ESCAPES.get(m[1], m[0]), text[1:-1])
    return plain.encode("utf-16", "surrogatepass").decode("utf-16", "replace")  # Joins JSON's surrogate pairs.


def _collection(text: str, depth: int) -> object:
    if text[-1] != _CLOSERS[text[0]]:
        raise InputError(f"`{text}` should end with `{_CLOSERS[text[0]]}`")
    items = list(_split(text[1:-1], ","))
    if not items[-1]:
        items.pop()
    if text[0] == "{":
        entries = [_entry(item, depth) for item in items]
        if len(dict(entries)) < len(entries):
            raise InputError(f"`{text}` has the same key twice")
        return dict(entries)
    values = [_literal(item, depth) for item in items]
    return values if text[0] == "[" else tuple(values)


def _entry(item: str, depth: int) -> tuple[object, object]:
    parts = list(_split(item, ":"))
    if len(parts) != 2 or parts[0][:1] in _CLOSERS:
        raise InputError(f"`{item}` is not KEY: VALUE")
    return _literal(parts[0], depth), _literal(parts[1], depth)


def _split(text: str, separator: str, bare_text: bool = False) -> Iterator[str]:
    """Cuts at each separator outside brackets and quotes. A quote in the middle of a word is an apostrophe."""
    closers: list[str] = []
    start = index = 0
    at_word_start = True
    while index < len(text):
        char = text[index]
        if char in "\"'" and at_word_start:
            if not (quoted := _QUOTED.match(text, index)):
                raise InputError(f"a quote is never closed in `{text}`")
            index = quoted.end() - 1
        elif char in _CLOSERS:
            closers.append(_CLOSERS[char])
        elif closers and char == closers[-1]:
            closers.pop()
        elif char in _CLOSERS.values() and not bare_text:
            raise InputError(f"`{char}` closes nothing in `{text}`")
        elif char == separator and not closers:
            yield text[start:index].strip()
            start = index + 1
        at_word_start = char in ",:[({" or (at_word_start and char.isspace())
        index += 1
    if closers:
        raise InputError(f"`{closers[-1]}` is missing in `{text}`", hint="put a text with an odd bracket in quotes")
    yield text[start:].strip()
