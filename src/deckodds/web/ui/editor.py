"""The model: an editor, its files and parameters, and the gallery of examples."""

from collections.abc import Callable
from functools import cache, partial

from nicegui import ui

from deckodds import examples
from deckodds.errors import DeckoddsError
from deckodds.files import decode_model
from deckodds.web.pool import Pool
from deckodds.web.state import MODEL_NAME, TYPED_CUT, Draft, Method
from deckodds.web.ui.code import Code
from deckodds.web.ui.controls import Controls
from deckodds.web.ui.parts import box, button, choice, icon_button, in_words, sentence, tell, text
from deckodds.web.ui.results import Results
from deckodds.web.ui.uploads import file_chip, fits, upload_button
from deckodds.web.updates import Parameters, Shown

FIRST_EXAMPLE = "pocket_pairs"
_METHODS = {"auto": "Auto", "exact": "Exact", "simulate": "Simulate"}


def example(name: str) -> Draft:
    """The example, with the deck files that it names."""
    path = examples.path(name)
    model = path.read_text("utf-8")
    return Draft(model, {file.name: file.read_bytes() for file in path.parent.iterdir() if f'"{file.name}"' in model})


@cache
def _summaries() -> dict[str, str]:
    return {name: examples.summary(name) for name in examples.names()}


class ModelForm:
    def __init__(self, pool: Pool, draft: Draft, edited: Callable[[], None]) -> None:
        self.request = draft
        self._edited = edited
        with box("stack form"):
            with box("card", "section"):
                with box("line spread"):
                    text("Model", tag="h2")
                    with box("line"):
                        button("Examples", self._open_gallery, "auto_stories")
                        upload_button("Add a file", self._take, takes_drops=True)
                        icon_button("save_alt", "Save the model", self._save)
                self._code = Code(draft.text, self._set_text)
                self._chips = box("line")
                with box("line spread"):
                    text("Tab indents. Esc and then Tab leaves the editor.", "quiet small")
                    self._method = choice("Method", _METHODS, draft.method, self._set_method).classes("how")
                phrase_book()
            self._controls = Controls(draft, self._changed)
        self._results = Results(pool, draft, self._heard)
        self._gallery = ui.dialog()
        self._show_files()
        self._results.refresh()

    def open(self, draft: Draft) -> None:
        self._controls.clear()
        self.request.text, self.request.files, self.request.params = draft.text, draft.files, draft.params
        self._code.replace(draft.text)
        self._method.value = draft.method
        self._show_files()
        self._changed()

    def _changed(self) -> None:
        self._results.refresh()
        self._edited()

    def _set_text(self, model: str) -> None:
        self.request.text = model
        self._changed()

    def _set_method(self, method: Method) -> None:
        self.request.method = method
        self._changed()

    def _heard(self, update: object) -> None:
        if isinstance(update, Parameters):
            self._controls.show(update.found)
        elif isinstance(update, DeckoddsError) and update.place and update.place.file == MODEL_NAME:
            self._code.mark(self.request.text, update.place, in_words(update))
        elif isinstance(update, Shown | DeckoddsError):
            self._code.unmark()

    def _show_files(self) -> None:
        with self._chips.clear():
            for name in self.request.files:
                file_chip(name, partial(self._remove, name))

    def _take(self, name: str, data: bytes) -> None:
        if name.lower().endswith(".odds"):
            try:
                model = decode_model(data, name)[0].replace("\r\n", "\n").replace("\r", "\n")[:TYPED_CUT]
            except DeckoddsError as error:
                return tell(in_words(error))
            self.open(Draft(model, self.request.files))
        elif fits(files := self.request.files | {name: data}):
            self.request.files = files
            self._show_files()
            self._changed()

    def _remove(self, name: str) -> None:
        self.request.files.pop(name, None)
        self._show_files()
        self._changed()

    def _save(self) -> None:
        ui.download.content(self.request.text.encode(), "model.odds")

    def _open_gallery(self) -> None:
        if not self._gallery.default_slot.children:
            with self._gallery, box("card dialog gallery"):
                with box("line spread"):
                    text("Examples", tag="h2")
                    icon_button("close", "Close", self._gallery.close)
                with box("examples"):
                    for name, summary in _summaries().items():
                        with box("example", "button").on("click", partial(self._open_example, name), args=[]):
                            text(sentence(name.replace("_", " ")), "name")
                            text(summary, "quiet small")
        self._gallery.open()

    def _open_example(self, name: str) -> None:
        self._gallery.close()
        self.open(example(name))


PHRASES = {
    "lands = param(24)": "a number with a control, which can be swept",
    'deck = Pile({"Land": lands, "Spell": 32})': 'a shuffled pile; also standard(), or load("deck.csv") for a file',
    'deck += cards(4, "Bolt", cost=1)': "more cards, with attributes",
    "hand = deck.draw(7)": "takes cards from the pile; also deal(hands=4, size=5)",
    'given("Land" in hand)': "keeps only the plays where this holds",
    'ask("keep", hand.count("Land") >= 2)': "a yes-or-no question gets its chance",
    'ask("cost", sum(hand.cost))': "a number gets its spread and mean",
    'ask("triple", largest_group(hand.name) >= 3)': "also groups, distinct, longest_run and poker",
    'ask("lucky", roll(6) == 6 or chance(1 / 3))': "a die, and a biased coin",
}
"""The lines make one valid model."""


def phrase_book() -> None:
    with ui.expansion("The language in brief").props("dense").classes("reading"), box("phrases"):
        for phrase, meaning in PHRASES.items():
            text(phrase, tag="code")
            text(meaning, "quiet small")
        text("Write if, for, while and def as in Python. The examples show mulligans and best play.", "small")
