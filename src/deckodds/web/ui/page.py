"""The page: its header, its two tabs, and keeping what was typed.

The server keeps nothing about a visitor. Each tab's form is saved in the browser as a link, and page.js puts the open
one into the address.
"""

import asyncio
import json
from typing import TypeAlias

from nicegui import Client, background_tasks, ui

from deckodds.errors import InputError
from deckodds.web import link
from deckodds.web.pool import Pool
from deckodds.web.state import Draft, Question, Request, first_question
from deckodds.web.ui.editor import FIRST_EXAMPLE, ModelForm, example
from deckodds.web.ui.parts import box, button, icon_button, in_words, tell, text
from deckodds.web.ui.quick import QuickForm

Form: TypeAlias = QuickForm | ModelForm

QUESTION, MODEL = "question", "model"
_HEAD = '<link rel="stylesheet" href="/static/page.css"><script src="/static/page.js"></script>'
_PIECE = 500_000
"""Characters that one message from the browser can hold."""
_LONGEST_LINK = 500_000
"""Browsers refuse an address of a megabyte or two."""
_WAIT_SECONDS = 60


def add_page(pool: Pool) -> None:
    @ui.page("/")
    async def index(client: Client) -> None:
        ui.add_head_html(_HEAD)
        try:
            await client.connected(_WAIT_SECONDS)
            saved = await _saved(client)
        except TimeoutError:
            return
        if not client.is_deleted:
            Page(pool, *saved)


async def _saved(client: Client) -> list[str]:
    """The link that was opened, the tab that was open, and the links of the question and the model."""
    pieces: list[str] = []
    while len(pieces) * _PIECE <= link.MOST_BYTES and (not pieces or len(pieces[-1]) == _PIECE):
        call = f"deckodds.saved().substr({len(pieces) * _PIECE}, {_PIECE})"
        pieces.append(str(await client.run_javascript(call, timeout=_WAIT_SECONDS) or ""))
    return ("".join(pieces).split(" ") + [""] * 3)[:4]


class Page:
    def __init__(self, pool: Pool, opened: str, tab: str, question: str, model: str) -> None:
        self._pool = pool
        self._client = ui.context.client
        self._forms: dict[str, Form] = {}
        self._unsaved: set[str] = set()
        self._requests: dict[str, Request] = {QUESTION: first_question(), MODEL: example(FIRST_EXAMPLE)}
        with box("line top", "header"):
            text("deckodds", tag="h1")
            with ui.tabs().props("dense no-caps") as self._tabs:
                ui.tab(QUESTION, "Quick question")
                ui.tab(MODEL, "Model")
            button("Share", self._share, "link").classes("last")
            icon_button("contrast", "Light or dark").on("click", js_handler="() => deckodds.toggleDark()")
        self._notice = text(classes="problem notice").props("role=alert")
        self._sides = {name: box("sides", "main") for name in self._requests}
        self._dialog = ui.dialog()
        for saved in filter(None, (question, model)):
            self._restore(saved)
        tab = (self._restore(opened) if opened else None) or (MODEL if tab == MODEL else QUESTION)
        self._tabs.value = tab
        self._open(tab)
        self._tabs.on_value_change(lambda event: self._switch(str(event.value)))
        ui.run_javascript("deckodds.restoreDark()")

    def _restore(self, saved: str) -> str | None:
        """The tab that the link is for."""
        try:
            request = link.decode(saved)
        except InputError as error:
            self._notice.text = f"{in_words(error)} What is shown below is not from that link."
            return None
        tab = QUESTION if isinstance(request, Question) else MODEL
        self._requests[tab] = request
        return tab

    def _switch(self, tab: str) -> None:
        self._notice.text = ""
        self._open(tab)

    def _open(self, tab: str) -> None:
        """A tab is built when it is first opened."""
        for name, side in self._sides.items():
            side.visible = name == tab
        if tab not in self._forms:
            request = self._requests[tab]
            with self._sides[tab]:
                if isinstance(request, Question):
                    self._forms[tab] = QuickForm(self._pool, request, lambda: self._edited(tab), self._open_model)
                else:
                    self._forms[tab] = ModelForm(self._pool, request, lambda: self._edited(tab))
        self._save_soon(tab)

    def _open_model(self, draft: Draft) -> None:
        if isinstance(form := self._forms.get(MODEL), ModelForm):
            form.open(draft)
        else:
            self._requests[MODEL] = draft
        self._tabs.value = MODEL

    def _edited(self, tab: str) -> None:
        self._notice.text = ""
        self._save_soon(tab)

    def _save_soon(self, tab: str) -> None:
        if tab not in self._unsaved:
            self._unsaved.add(tab)
            background_tasks.create(self._save(tab), name="save")

    async def _save(self, tab: str) -> None:
        """At once, but with large files only now and then."""
        request = self._requests[tab]
        await asyncio.sleep((len(request.text) + sum(map(len, request.files.values()))) / 2e6)
        self._unsaved.discard(tab)
        saved = link.encode(request)
        arguments = [tab, saved, tab == self._tabs.value, len(saved) <= _LONGEST_LINK]
        self._client.run_javascript(f"deckodds.save(...{json.dumps(arguments)})")

    def _share(self) -> None:
        saved = link.encode(self._requests[str(self._tabs.value)])
        if len(saved) > _LONGEST_LINK:
            return tell("The files are too large for a link. Save a workbook as CSV to make it smaller.")
        with self._dialog.clear(), box("card dialog"):
            with box("line spread"):
                text("Share", tag="h2")
                icon_button("close", "Close", self._dialog.close)
            text("The link holds everything in this tab, deck included. It opens for anyone who runs deckodds serve.")
            with box("line rest"):
                address = ui.input(value=f"{self._client.request.base_url}#{saved}")
                address.props("readonly dense outlined aria-label=Link").classes("grow share")
                copy = button("Copy", icon="content_copy").props("autofocus")
                copy.on("click", js_handler="() => deckodds.copy('.share input')")
        self._dialog.open()
