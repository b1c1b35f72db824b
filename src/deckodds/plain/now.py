"""The play that is under way, and the ways in which it can be cut short. A process runs one play at a time."""

import sys
from collections.abc import Callable
from itertools import islice
from types import CodeType, FrameType
from typing import Any

from deckodds.errors import Code, DeckoddsError, InputError, LimitError, Place
from deckodds.model_text import ModelText
from deckodds.plain.facts import Job

FILE = "<plain model>"
MODULE = "__model__"


class Now:
    """One namespace, so that the hot paths reach it in a single step."""

    job: Job
    text: ModelText
    dice: Any
    """A `dice.Dice`."""
    stock: Any
    """A `cards.Stock`."""
    answers: dict[str, tuple[Any, str]]
    halt: "Halt | None" = None
    tell: Callable[[str, bool], None] | None = None
    """In a sample play, hears what happens, and whether it was printed."""
    readable: set[tuple[type, str]]
    settable: set[tuple[type, str]]
    """The attributes of the model's own objects that it has been allowed to read, and to set."""
    classes_changed = False
    """Whether the play has set an attribute of a class, so that none may be kept for the next."""
    params: dict[str, Any]
    """The default and the value of each."""
    stand_ins: frozenset[str]
    """The texts that the model uses as values, and does not only look for."""


now = Now()


class Halt(BaseException):
    """Ends a play. No `except` of a model catches it, and `now.halt` outlasts a `finally` that drops it."""

    def __init__(self, why: object) -> None:
        self.why = why
        now.halt = now.halt or self


def mistake(message: str, hint: str | None = None, code: Code | None = None) -> Halt:
    return Halt(InputError(message, here(), hint, code=code))


def limit(message: str, hint: str | None = None) -> Halt:
    return Halt(LimitError(message, here(), hint))


def failing(error: DeckoddsError) -> Halt:
    error.place = error.place or here()
    return Halt(error)


def here() -> Place:
    """Where the model stands."""
    frame: FrameType | None = sys._getframe(1)
    while frame and frame.f_code.co_filename != FILE:
        frame = frame.f_back
    return place_in(frame.f_code, frame.f_lasti) if frame else Place(now.text.file, 1)


_places: dict[tuple[ModelText, int, CodeType, int], Place] = {}


def place_in(code: CodeType, offset: int) -> Place:
    key = now.text, code.co_firstlineno, code, offset
    if key not in _places:
        line, last, start, end = next(islice(code.co_positions(), offset // 2, None))
        _places[key] = now.text.span(line or 1, start or 0, last or line or 1, end or 0)
    return _places[key]
