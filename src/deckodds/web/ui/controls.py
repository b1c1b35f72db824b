"""A control for each parameter of a model."""

import re
from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction

from nicegui import ui

from deckodds.render.values import shown
from deckodds.web.state import Draft
from deckodds.web.ui.parts import box, button, field, icon_button, switch, text
from deckodds.web.updates import Parameter

_BOOLEANS = {"no": "no", "yes": "yes", "no, yes": "sweep both"}
_NUMBER = re.compile(r"\s*-?[0-9]{1,15}(?:[./][0-9]{1,15})?")


class Controls:
    def __init__(self, draft: Draft, changed: Callable[[], None]) -> None:
        self._draft = draft
        self._changed = changed
        self._found: list[Parameter] = []
        with box("card", "section") as self._card:
            text("Parameters", tag="h2")
            self._rows = box("stack")
            text("A range such as 20..26, or values between commas, sweeps into a curve.", "quiet small")
        self._card.visible = False

    def show(self, found: list[Parameter]) -> None:
        """A default that is edited in the model takes effect, so what was set in its place is dropped."""
        if found != self._found:
            before = {parameter.name: parameter for parameter in self._found}
            edited = [new.name for new in found if before.get(new.name, new) != new and new.name in self._draft.params]
            self._found, self._card.visible = found, bool(found)
            for name in edited:
                self._set(name, "")
            with self._rows.clear():
                for parameter in found:
                    self._row(parameter)

    def clear(self) -> None:
        self.show([])

    def _set(self, name: str, value: str) -> None:
        self._draft.params[name] = value
        if not value:
            del self._draft.params[name]
        self._changed()

    def _row(self, parameter: Parameter) -> None:
        name, kind, default = parameter
        typed = self._draft.params.get(name, "")

        def change(value: str) -> None:
            self._set(name, "" if value == default else value)

        with box("line parameter"):
            if kind == "boolean":
                text(name, "grow")
                options = {**_BOOLEANS, typed: _BOOLEANS.get(typed, typed)} if typed else _BOOLEANS
                switch(options, typed or default, change).props["aria-label"] = name
                return
            is_number = kind in ("whole", "number")
            entry = field(name, typed or (default if is_number else ""), change).classes("grow")
            entry.props.update({"placeholder": default, "stack-label": True})
            if is_number:
                _number_buttons(entry, parameter)
            elif kind == "deck":
                entry.props["hint"] = "Such as 24 Land, 36 Spell; or the names of added files"


def _number_buttons(entry: ui.input, parameter: Parameter) -> None:
    name, kind, default = parameter
    step = Fraction(1) if kind == "whole" else Fraction(1, 10)

    def move(by: Fraction) -> None:
        entry.value = shown(_first(entry.value or "", default) + by)

    def sweep() -> None:
        typed = entry.value or ""
        entry.value = default if ".." in typed or "," in typed else around(_first(typed, default), step)

    icon_button("remove", f"Lower {name}", lambda: move(-step))
    icon_button("add", f"Raise {name}", lambda: move(step))
    button("Sweep", sweep, "show_chart").props["aria-label"] = f"Sweep {name}"


def _first(*texts: str) -> Fraction:
    """The number that the first fitting text starts with."""
    for typed in texts:
        if found := _NUMBER.match(typed):
            with suppress(ZeroDivisionError):
                return Fraction(found[0])
    return Fraction(0)


def around(value: Fraction, step: Fraction) -> str:
    """A range to start a sweep with, kept on the value's side of 0.

    >>> around(Fraction(24), Fraction(1)), around(Fraction(2), Fraction(1)), around(Fraction(1, 2), Fraction(1, 10))
    ('20..28', '1..6', '0.1..0.9:0.1')
    """
    below = 4 if value < 0 else min(4, max(0, -(-value // step) - 1))
    ends = f"{shown(value - below * step)}..{shown(value + 4 * step)}"
    return ends if step == 1 else f"{ends}:{shown(step)}"
