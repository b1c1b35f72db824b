"""The quick question's deck: where it comes from, how it was read, and the options that correct that."""

from collections.abc import Callable
from functools import partial

from nicegui import ui

from deckodds.decks.options import TYPES
from deckodds.web.state import MOST_TYPED, PASTED_NAME, TYPED_CUT, Question
from deckodds.web.ui.parts import Warnings, box, choice, field, switch, text
from deckodds.web.ui.uploads import file_chip, fits, upload_button
from deckodds.web.updates import DeckRead

_GUESS = {"": "work it out"}
_OPTIONS: dict[str, tuple[str, dict[str, str] | None]] = {
    "section": ("Section, such as sideboard", None),
    "sideboard": ("Sideboard after a blank line", {"yes": "yes", "no": "no"}),
    "game": ("Game", {"pokemon": "Pokémon", "one-piece": "One Piece", "other": "another"}),
    "sheet": ("Sheet of a workbook", None),
    "name_column": ("Name column", None),
    "quantity_column": ("Quantity column, or none", None),
    "decimal": ("Decimal mark", {".": "point: 1.5", ",": "comma: 1,5"}),
    "encoding": ("Encoding", None),
}
"""For each option of `load`, its label and any choices."""


class DeckForm:
    def __init__(self, question: Question, changed: Callable[[], None]) -> None:
        self._question = question
        self._changed = changed
        self._columns: dict[str, str] = {}
        with box("card", "section"):
            with box("line spread"):
                text("Deck", tag="h2")
                kinds = {False: "My deck", True: "52 playing cards"}
                self._kind = switch(kinds, question.standard, self._set_standard)
            self._list = ui.textarea(value=question.text, on_change=lambda event: self._set_text(event.value))
            self._list.props('outlined dense rows=5 spellcheck=false aria-label="Deck list"').classes("deck-list")
            self._list.props["maxlength"] = TYPED_CUT
            self._list.props["placeholder"] = (
                "Paste a deck list or cells from a spreadsheet, or type:\n24 Land\n36 Spell"
            )
            with box("line"):
                upload_button("Open or drop a deck file", self._take, takes_drops=True)
                self._chips = box("line")
            self._warnings = Warnings()
            with ui.expansion("How it was read").props("dense").classes("reading") as self._reading:
                self._table = ui.html("").classes("tables deck-table")
                self._options = box("stack")
        self._reading.on_value_change(self._show_options)
        self._show_source()

    def show(self, read: DeckRead) -> None:
        self._reading.text = f"{read.summary}: see how it was read"
        self._table.content = read.html
        self._warnings.show(read.warnings)
        if read.types.keys() != self._columns.keys():
            self._columns = read.types
            if self._reading.value:
                self._show_types()

    def unread(self) -> None:
        self._reading.text, self._table.content = "Not read: correct how it is read", ""
        self._warnings.show(())

    def _show_source(self) -> None:
        question = self._question
        self._list.visible = not (question.standard or question.file)
        self._options.visible = self._chips.visible = not question.standard
        with self._chips.clear():
            for name in question.files:
                file_chip(name, partial(self._remove, name))

    def _show_options(self) -> None:
        """Only while they are in view: hidden controls would slow every redrawing of the page."""
        self._options.clear()
        if not self._reading.value:
            return
        with self._options:
            text("Reading options", tag="h3")
            with box("options"):
                for name, (label, choices) in _OPTIONS.items():
                    value, change = self._question.reading.get(name, ""), partial(self._set, "reading", name)
                    _ = choice(label, _GUESS | choices, value, change) if choices else field(label, value, change)
            self._types = box("options")
            upload_button("Add attributes from a sheet", self._take_attributes)
        self._show_types()

    def _show_types(self) -> None:
        kinds = _GUESS | {kind: kind for kind in TYPES}
        with self._types.clear():
            for column in list(self._columns | self._question.types)[:40]:
                chosen = self._question.types.get(column, "")
                choice(f"Type of {column}", kinds, chosen, partial(self._set, "types", column))

    def _set(self, where: str, name: str, value: str) -> None:
        settings: dict[str, str] = getattr(self._question, where)
        settings[name] = value
        if not value:
            del settings[name]
        self._changed()

    def _set_text(self, typed: str | None) -> None:
        self._question.text = typed or ""
        self._changed()

    def _set_standard(self, standard: bool) -> None:
        self._question.standard = standard
        self._show_source()
        self._changed()

    def _take(self, name: str, data: bytes) -> None:
        """A small text goes into the box, where it can be corrected. Options for the last deck do not carry over."""
        question, listed = self._question, _as_text(data)
        if fits({name: data}):
            question.file, question.files = ("", {}) if listed else (name, {name: data})
            question.reading, question.types = {}, {}
            self._list.value = listed or question.text
            self._show_options()
            self._kind.value = False
            self._set_standard(False)

    def _take_attributes(self, name: str, data: bytes) -> None:
        question = self._question
        name = f"attributes of {name}" if name in (question.file, PASTED_NAME) else name
        files = {own: question.files[own] for own in question.files if own == question.file} | {name: data}
        if fits(files):
            question.files, question.reading["attributes"] = files, name
            self._set_standard(False)

    def _remove(self, name: str) -> None:
        question = self._question
        question.files.pop(name, None)
        if name == question.file:
            question.file, question.reading, question.types, question.files = "", {}, {}, {}
            self._show_options()
        else:
            question.reading.pop("attributes", None)
        self._set_standard(False)


def _as_text(data: bytes) -> str:
    """Empty unless this is a list of several lines that a text box would hand back unharmed."""
    try:
        listed = data.decode("utf-8-sig").replace("\r\n", "\n")
    except UnicodeDecodeError:
        return ""
    is_plain = len(data) <= MOST_TYPED and not {"\0", "\r"} & set(listed)
    return listed if is_plain and "\n" in listed.strip() else ""
