"""One view's run: its progress, its results or its error."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress

from nicegui import Client, background_tasks, ui

from deckodds.errors import DeckoddsError, LimitError
from deckodds.web.pool import Pool
from deckodds.web.state import MODEL_NAME
from deckodds.web.ui.display import Display
from deckodds.web.ui.parts import box, button, sentence, text
from deckodds.web.updates import Progressed, Shown
from deckodds.web.wording import for_page

SETTLE_SECONDS = 0.02
"""Edits that come together start one run."""
GREY_SECONDS = 0.12
"""Before old results are greyed. Each change redraws the page, which would delay a quick answer."""
PATIENCE_SECONDS = 0.4
"""Before progress, an estimate or an error is shown. Half-typed text is usually wrong."""
ABSENCE_SECONDS = 3


class Run:
    """Results that no longer belong to what is typed are greyed and marked, until new ones replace them."""

    def __init__(self, pool: Pool, tell: Callable[[object], None]) -> None:
        """`tell` hears every update, and any error."""
        self.shown: Shown | None = None
        """Only while it is up to date."""
        self._pool = pool
        self._tell = tell
        self._reports = False
        self._task: asyncio.Task[None] | None = None
        self._last: tuple[str, tuple[object, ...], bool] | None = None
        with box("run") as self.element:
            with box("line status").props("role=status"):
                self._mark = text(classes="mark")
                self._doing = text(classes="doing quiet")
                self._cancel = button("Cancel", self._cancelled, "close").classes("cancel last")
                self._again = button("Run again", self._repeat, "refresh").classes("again")
                self.actions = box("line actions")
            self._bar = ui.linear_progress(show_value=False, size="3px").props("aria-label=Progress").classes("bar")
            self._problem = box("problem").props("role=alert")
            with box("shown"):
                self._display = Display()
        ui.context.client.on_disconnect(self._left)

    def start(self, job: str, *arguments: object, estimate: bool = False) -> None:
        """Whatever was running is out of date, and stops."""
        self._stop()
        self._last = job, arguments, estimate
        self._task = background_tasks.create(self._run(job, arguments, estimate), name=job)

    def _stop(self) -> None:
        if self._task:
            self._task.cancel()
        self.shown, self._reports = None, False

    def clear(self) -> None:
        self._show(Shown(), "")
        self._stop()
        self._wait()

    def _wait(self) -> None:
        self.element.props.update({"data-state": "waiting", "data-fresh": "yes" if self.shown else "no"})

    async def _left(self, client: Client) -> None:
        """A closed tab's run stops. One that only lost its connection for a moment goes on."""
        await asyncio.sleep(ABSENCE_SECONDS)
        if not client.has_socket_connection:
            self._cancelled()

    def _repeat(self) -> None:
        if self._last:
            self.start(self._last[0], *self._last[1], estimate=self._last[2])

    def _cancelled(self) -> None:
        if self._task and self._task.cancel():
            self._end("cancelled", "Cancelled.")

    async def _run(self, job: str, arguments: tuple[object, ...], estimate: bool) -> None:
        began = time.monotonic()
        await asyncio.sleep(SETTLE_SECONDS)
        meanwhile = background_tasks.create(self._meanwhile(arguments if estimate else None), name="meanwhile")
        try:
            await self._pool.run(job, *arguments, tell=self._update)
        except DeckoddsError as error:
            meanwhile.cancel()
            self._wait()
            await asyncio.sleep(began + PATIENCE_SECONDS - time.monotonic())
            self._fail(error)
        else:
            self._end("done")
        finally:
            meanwhile.cancel()

    async def _meanwhile(self, to_estimate: tuple[object, ...] | None) -> None:
        await asyncio.sleep(GREY_SECONDS)
        self._wait()
        await asyncio.sleep(PATIENCE_SECONDS - GREY_SECONDS)
        self._reports = True
        self._problem.clear()
        self._set("running", "Working…")
        self._bar.props["indeterminate"] = True
        if to_estimate and not self.shown:
            with suppress(DeckoddsError):  # The real run will say what is wrong.
                await self._pool.run("estimate", *to_estimate, tell=self._estimated)

    def _estimated(self, update: object) -> None:
        if isinstance(update, Shown) and not self.shown:
            self._show(update, "Quick estimate")

    def _update(self, update: object) -> None:
        if isinstance(update, Shown):
            self._show(update, update.mark)
        elif isinstance(update, Progressed) and self._reports:
            self._doing.text = f"{sentence(update.doing or 'working')}…"
            self._bar.props["indeterminate"], self._bar.value = update.share is None, update.share or 0
        self._tell(update)

    def _show(self, shown: Shown, mark: str) -> None:
        self.shown = shown
        self._problem.clear()
        self._display.show(shown)
        self._mark.text = self._mark.props["data-mark"] = mark
        self.element.props.update({"data-state": "running" if self._reports else "waiting", "data-fresh": "yes"})

    def _set(self, state: str, doing: str = "") -> None:
        self.element.props["data-state"], self._doing.text = state, doing
        self.element.props["data-fresh"] = "yes" if self.shown else "no"
        if not self.shown and self._mark.text:
            self._mark.text = self._mark.props["data-mark"] = "Out of date"

    def _end(self, state: str, doing: str = "") -> None:
        self._problem.clear()
        self._set(state, doing)

    def _fail(self, error: DeckoddsError) -> None:
        """An estimate outlasts a limit, but not a fault in the model that its trials missed."""
        if error.place or not isinstance(error, LimitError):
            self.shown = None
        self._end("failed")
        place = error.place
        where = f"Line {place.line}: " if place and place.file == MODEL_NAME else ""
        if place and place.file not in (MODEL_NAME, "<model>"):  # The quick question's model is out of sight.
            where = f"{place.file}: "
        with self._problem:
            text(where + (for_page(error.message) if where else sentence(for_page(error.message))), "message")
            if error.hint:
                text(sentence(for_page(error.hint)))
        self._tell(error)
