"""One browser tab's socket. Orders come in, and what each finds goes back under its number."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Literal

from pydantic import BaseModel, ConfigDict, NonNegativeInt, ValidationError
from starlette.websockets import WebSocket, WebSocketDisconnect

from deckodds.errors import DeckoddsError, InputError, LimitError
from deckodds.web import card_index, link
from deckodds.web.limits import QUICK_GAME_SECONDS
from deckodds.web.pool import Pool
from deckodds.web.state import Draft, Question, Request, uses_index
from deckodds.web.updates import Done, Keeping, KeepingDecisions, Linked, Opened, Portable, Shown, as_json
from deckodds.web.wording import failure

BEAT_SECONDS = 1
"""The browser takes a few seconds of silence for a lost connection."""
PATIENCE_SECONDS = 0.4
"""Before an estimate is made."""
_BEAT = "{}"
_MOST_SLOTS = 32

Tell = Callable[[object], None]


class _Address(BaseModel):
    slot: str
    """An order takes the place of the last one in its slot, which stops."""
    id: int


class Order(_Address):
    model_config = ConfigDict(val_json_bytes="base64")

    job: Literal[
        "stop", "answer", "working", "strategy", "play", "replay", "convergence", "export",
        "encode", "decode", "open_as_model", "open_deck", "open_model", "save_model", "card_index", "fetch_cards",
    ]  # fmt: skip
    question: Question | None = None
    model: Draft | None = None
    answer: int = 0
    """The order whose results a view or an export is of."""
    point: NonNegativeInt = 0
    seed: NonNegativeInt = 1
    text: str = ""
    """A link, a file's name, a format, or the question that a sample play must make true."""
    data: bytes = b""

    @property
    def request(self) -> Request:
        return self.question or self.model or Question()


class Session:
    def __init__(self, pool: Pool, socket: WebSocket) -> None:
        self._pool, self._socket = pool, socket
        self._tasks: dict[str, asyncio.Task[None]] = {}
        self._results: dict[str, tuple[int, bytes]] = {}
        """Of the last answer in each slot."""
        self._keeping: Keeping = "after a quick answer"
        """An edit of a slow game is likely to be slow too."""
        self._outbox: asyncio.Queue[str] = asyncio.Queue()

    async def run(self) -> None:
        """A closed tab's runs stop."""
        await self._socket.accept()
        sender = asyncio.create_task(self._send())
        try:
            while (message := await self._socket.receive())["type"] == "websocket.receive":
                self._take(message.get("text") or "")
        finally:
            for task in (sender, *self._tasks.values()):
                task.cancel()

    async def _send(self) -> None:
        message = _BEAT
        with suppress(WebSocketDisconnect, RuntimeError):
            while True:
                await self._socket.send_text(message)
                message = _BEAT
                with suppress(TimeoutError):
                    async with asyncio.timeout(BEAT_SECONDS):
                        message = await self._outbox.get()

    def _take(self, text: str) -> None:
        with suppress(ValidationError):
            address = _Address.model_validate_json(text)
            if last := self._tasks.pop(address.slot, None):
                last.cancel()
            if len(self._tasks) < _MOST_SLOTS:
                self._tasks[address.slot] = asyncio.create_task(self._fill(address, text))

    async def _fill(self, address: _Address, text: str) -> None:
        def tell(update: object) -> None:
            if isinstance(update, Shown) and update.results:
                self._results[address.slot] = address.id, update.results
                update = replace(update, results=b"")
            self._outbox.put_nowait(as_json({"slot": address.slot, "id": address.id, type(update).__name__: update}))

        try:
            order = Order.model_validate_json(text)
        except ValidationError:
            return tell(failure(InputError("the server does not understand this page", hint="reload it")))
        try:
            await self._do(order, tell)
        except DeckoddsError as error:
            tell(failure(error, in_model=order.model is not None))
        else:
            tell(Done())

    async def _do(self, order: Order, tell: Tell) -> None:
        match order.job:
            case "stop":
                pass
            case "encode":
                tell(Linked(await asyncio.to_thread(link.encode, await self._portable(order.request))))
            case "decode":
                form = await asyncio.to_thread(link.decode, order.text)
                tell(Opened("question" if isinstance(form, Question) else "model", form))
            case "answer":
                await self._answer(order.request, tell)
            case "working" | "strategy" | "convergence":
                await self._pool.run(order.job, order.request, self._shown(order), order.point, tell=tell)
            case "play":
                arguments = order.request, self._shown(order), order.point, order.seed, order.text
                await self._pool.run(order.job, *arguments, tell=tell)
            case "replay":
                await self._pool.run(order.job, order.model or Draft(), order.seed, tell=tell)
            case "card_index":
                tell(card_index.state(self._socket))
            case "fetch_cards":
                await card_index.fetch(self._pool, self._socket, tell)
            case "export":
                await self._pool.run(order.job, self._shown(order), order.text, tell=tell)
            case "open_as_model" | "save_model":
                await self._pool.run(order.job, order.request, tell=tell)
            case "open_deck" | "open_model":
                await self._pool.run(order.job, order.text, order.data, tell=tell)

    async def _portable(self, request: Request) -> Request:
        updates: list[object] = []
        if uses_index(request):
            await self._pool.run("portable", request, tell=updates.append)
        return next((update.request for update in updates if isinstance(update, Portable)), request)

    def _shown(self, order: Order) -> bytes:
        for number, results in self._results.values():
            if number == order.answer:
                return results
        raise InputError("that answer is out of date", hint="run it again")

    async def _answer(self, request: Request, tell: Tell) -> None:
        """While a count is slow, an estimate is shown. A game too large to keep its strategy is solved without."""
        kinds: set[type] = set()
        began = time.monotonic()

        async def estimate() -> None:
            await asyncio.sleep(PATIENCE_SECONDS)
            with suppress(DeckoddsError):  # The real run will say what is wrong.
                await self._pool.run("estimate", request, tell=lambda it: tell(it) if isinstance(it, Shown) else None)

        def heard(update: object) -> None:
            if isinstance(update, Shown):
                meanwhile.cancel()
            kinds.add(type(update))
            tell(update)

        meanwhile = asyncio.create_task(estimate())
        if isinstance(request, Draft) and request.method == "simulate":
            meanwhile.cancel()
        try:
            await self._pool.run("answer", request, self._keeping, tell=heard)
        except LimitError:
            if KeepingDecisions not in kinds:
                raise
            await self._pool.run("answer", request, "never", tell=heard)
        finally:
            meanwhile.cancel()
        is_slow = KeepingDecisions in kinds and time.monotonic() - began > QUICK_GAME_SECONDS
        self._keeping = "at once" if is_slow else "after a quick answer"
