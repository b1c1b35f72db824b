"""Small elements that the forms share."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from nicegui import ui
from nicegui.elements.mixins.text_element import TextElement
from nicegui.elements.mixins.value_element import ValueElement

from deckodds.errors import DeckoddsError
from deckodds.web.wording import for_page


class Picker(ValueElement[list[str]], component="picker.js"):
    """Any number of texts, chosen from options or typed."""

    def __init__(self, label: str, value: list[str], on_change: Callable[[list[str]], None]) -> None:
        super().__init__(value=list(value), on_value_change=lambda event: on_change(list(event.value or ())))
        self.props.update(label=label, options=[])

    def offer(self, options: Iterable[str]) -> None:
        if (listed := list(dict.fromkeys(options))) != self.props["options"]:
            self.props["options"] = listed


def box(classes: str, tag: str = "div") -> ui.element:
    return ui.element(tag).classes(classes)


def text(words: str = "", classes: str = "", tag: str = "div") -> TextElement:
    return TextElement(tag=tag, text=words).classes(classes)


def button(label: str, on_click: Callable[[], Any] | None = None, icon: str | None = None) -> ui.button:
    return ui.button(label, on_click=on_click, icon=icon).props("flat dense no-caps")


def icon_button(icon: str, label: str, on_click: Callable[[], Any] | None = None) -> ui.button:
    made = ui.button(icon=icon, on_click=on_click, color=None).props("flat dense round").classes("quiet")
    made.props.update({"aria-label": label, "title": label})
    return made


def field(label: str, value: str, on_change: Callable[[str], None]) -> ui.input:
    made = ui.input(label, value=value, on_change=lambda event: on_change(str(event.value or "")))
    return made.props("dense outlined autocomplete=off spellcheck=false")


def count_field(label: str, value: str, on_change: Callable[[str], None]) -> ui.input:
    return field(label, value, on_change).props("type=number min=0 inputmode=numeric").classes("count")


def choice(label: str, options: Mapping[str, str], value: str, on_change: Callable[[Any], None]) -> ui.select:
    """A value that is no option, as from a link, is shown as it is."""
    known = {**options, value: options.get(value, value)}
    made = ui.select(known, label=label, value=value, on_change=lambda event: on_change(event.value))
    return made.props("dense options-dense outlined behavior=menu")


def switch(options: Mapping[Any, str] | Sequence[str], value: object, on_change: Callable[[Any], None]) -> ui.toggle:
    listed = dict(options) if isinstance(options, Mapping) else list(options)
    made = ui.toggle(listed, value=value, on_change=lambda event: on_change(event.value))
    return made.props("dense no-caps unelevated").classes("switch")


def sentence(words: str) -> str:
    return words[:1].upper() + words[1:]


def in_words(error: DeckoddsError) -> str:
    """The error on one line."""
    return ". ".join(sentence(for_page(part)).rstrip(".") for part in (error.message, error.hint) if part) + "."


def tell(words: str) -> None:
    ui.notify(words, timeout=10_000, icon="error_outline", actions=[{"label": "Close", "color": "white"}])


class Warnings:
    def __init__(self) -> None:
        self._list = box("warnings")
        self._shown: Sequence[str] = ()

    def show(self, warnings: Sequence[str]) -> None:
        if tuple(warnings) != self._shown:
            self._shown = tuple(warnings)
            with self._list.clear():
                for warning in warnings:
                    text(for_page(warning), "warning")
