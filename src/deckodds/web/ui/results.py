"""The right-hand side of the page: the answer, and the views that are a click away."""

import random
from collections.abc import Callable
from functools import partial

from nicegui import ui

from deckodds.errors import DeckoddsError
from deckodds.web.pool import Pool
from deckodds.web.state import Question, Request
from deckodds.web.ui.parts import box, button, choice, in_words, tell, text
from deckodds.web.ui.run import Run
from deckodds.web.updates import Download, Shown

ANSWER = "answer"
VIEWS = {
    ANSWER: "Answer",
    "working": "Working",
    "strategy": "Strategy",
    "play": "Sample play",
    "convergence": "Convergence",
}
"""Each view's job, and its name."""
_ANY_PLAY = {"": "any play"}


class Results:
    """The answer always follows the form. Another view runs only while it is open."""

    def __init__(self, pool: Pool, request: Request, tell_form: Callable[[object], None]) -> None:
        self._pool = pool
        self._request = request
        self._tell_form = tell_form
        self._seed = 1
        self._peek = text(classes="peek", tag="button")
        """On a narrow screen the results are out of sight below the form, and this stands in for them."""
        self._peek.on("click", js_handler="(event) => event.target.nextElementSibling.scrollIntoView()")
        with box("card results", "section").props("aria-label=Results"):
            with ui.tabs().props("dense no-caps align=left") as self._tabs:
                self._tab = {job: ui.tab(job, name) for job, name in VIEWS.items()}
            with box("line play") as self._play:
                button("Deal again", self._deal_again, "shuffle")
                self._where = choice("Show", _ANY_PLAY, "", lambda _: self._refresh_other()).classes("grow")
            self._answer, self._other = Run(pool, self._heard), Run(pool, self._heard_other)
        with self._answer.actions:
            for format in ("csv", "json", "png"):
                button(format.upper(), partial(self._export, format), "download")
        with self._other.actions:
            self._save = button("CSV", self._save_other, "download")
        self._tab["strategy"].visible = False
        self._tabs.on_value_change(self._open).set_value(ANSWER)

    def refresh(self) -> None:
        counts = isinstance(self._request, Question) or self._request.method != "simulate"
        self._answer.start("answer", self._request, estimate=counts)
        self._refresh_other()

    def _open(self) -> None:
        view = self._tabs.value
        self._answer.element.visible, self._other.element.visible = view == ANSWER, view != ANSWER
        self._play.visible, self._save.visible = view == "play", False
        self._other.clear()
        self._other.element.props["data-view"] = view
        self._refresh_other()

    def _refresh_other(self) -> None:
        view = str(self._tabs.value)
        if view != ANSWER:
            self._other.start(view, self._request, *((self._seed, self._where.value) if view == "play" else ()))

    def _heard(self, update: object) -> None:
        if isinstance(update, Shown):
            self._tab["strategy"].visible = update.has_choices
            self._tab["convergence"].visible = not update.has_choices
            if not self._tab[str(self._tabs.value)].visible:
                self._tabs.value = ANSWER
            plays = _ANY_PLAY | {label: f"a play where: {label}" for label in update.yes_or_no}
            if plays != self._where.options:
                self._where.set_options(plays, value=self._where.value if self._where.value in plays else "")
            lead = [f"{figure.value} {figure.label}" for figure in update.figures] or ["see the answer"]
            self._peek.text = f"{update.mark}: {lead[0]}"
        elif isinstance(update, DeckoddsError):
            self._peek.text = in_words(update)
        self._tell_form(update)

    def _heard_other(self, update: object) -> None:
        if isinstance(update, Shown):
            self._save.visible = update.download is not None

    def _deal_again(self) -> None:
        self._seed = random.getrandbits(32)
        self._refresh_other()

    async def _export(self, format: str) -> None:
        if self._answer.shown:
            try:
                await self._pool.run("export", self._answer.shown.results, format, tell=_download)
            except DeckoddsError as error:
                tell(in_words(error))

    def _save_other(self) -> None:
        if self._other.shown:
            _download(self._other.shown.download)


def _download(update: object) -> None:
    if isinstance(update, Download):
        ui.download.content(update.data, update.name)
