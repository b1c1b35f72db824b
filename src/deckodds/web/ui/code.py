"""The text editor."""

from collections.abc import Callable

from nicegui import ui

from deckodds.errors import Place
from deckodds.web.state import TYPED_CUT


class Code:
    """The browser owns the text, and sends all of it at each edit.

    NiceGUI's own copy is built from differences and is sent back whenever the element is updated, which would undo a
    keystroke that is still on its way. So the element is never updated, and only its methods are called.
    """

    def __init__(self, text: str, on_change: Callable[[str], None]) -> None:
        self._editor = ui.codemirror(text, language="Python", line_wrapping=True).classes("editor")
        self._editor.props[":theme"] = "Quasar.Dark.isActive ? 'githubDark' : 'githubLight'"
        whole = f"() => emit(getElement({self._editor.id}).editor.state.sliceDoc(0, {TYPED_CUT}))"
        self._editor.on("update:value", lambda event: on_change(str(event.args)), js_handler=whole)

    def replace(self, text: str) -> None:
        """Undo brings the old text back."""
        self._editor.run_method("setEditorValue", text)

    def mark(self, text: str, place: Place, message: str) -> None:
        lines = text.split("\n")
        line = max(1, min(place.line, len(lines)))
        offset, length = sum(len(earlier) + 1 for earlier in lines[: line - 1]), len(lines[line - 1])
        start = max(0, min(place.column, length) - 1)
        end = min(start + max(1, place.width), length)
        under = {"kind": "mark", "from": offset + start, "to": offset + end, "class": "wrong"}
        marks = [{"kind": "line", "line": line, "class": "wrong-line"}, *[under] * (end > start)]
        self._editor.run_method("setDecorations", marks)
        self._editor.run_method("setLineTooltips", {line: message})

    def unmark(self) -> None:
        self._editor.run_method("setDecorations", [])
        self._editor.run_method("setLineTooltips", {})
