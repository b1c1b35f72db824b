"""Fills the card index from the page. It is the user's own, so a visitor from another machine cannot change it."""

import ipaddress
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from starlette.requests import ClientDisconnect, HTTPConnection, Request
from starlette.responses import Response

from deckodds.decks.carddata import index
from deckodds.decks.options import INDEXES
from deckodds.errors import DeckoddsError, InputError
from deckodds.files import reason
from deckodds.web.pool import Pool
from deckodds.web.updates import CardIndex, as_json
from deckodds.web.wording import failure

_SECONDS = 3_600
"""A download takes as long as it takes, whatever the limit for a model."""


def state(visitor: HTTPConnection) -> CardIndex:
    return CardIndex(index.exists(INDEXES[0]), _is_local(visitor))


async def fetch(pool: Pool, visitor: HTTPConnection, tell: Callable[[object], None]) -> None:
    _require_local(visitor)
    await pool.run("fetch_cards", tell=tell, seconds=_SECONDS)


async def upload(pool: Pool, request: Request) -> Response:
    """The body is a bulk file, which is far too large for the socket. The reply holds updates, as an order's do."""
    updates: list[object] = []
    try:
        _require_local(request)
        with suppress(ClientDisconnect), TemporaryDirectory(prefix="deckodds-") as folder:
            with (file := Path(folder, "cards")).open("wb") as copy:
                async for chunk in request.stream():
                    copy.write(chunk)
            called = request.query_params.get("name", "the file")
            await pool.run("import_cards", file, called, tell=updates.append, seconds=_SECONDS)
    except OSError as error:
        updates.append(failure(InputError(f"cannot keep a copy of the file: {reason(error)}")))
    except DeckoddsError as error:
        updates.append(failure(error))
    return Response(as_json({type(update).__name__: update for update in updates}), media_type="application/json")


def _is_local(visitor: HTTPConnection) -> bool:
    return visitor.client is not None and ipaddress.ip_address(visitor.client.host).is_loopback


def _require_local(visitor: HTTPConnection) -> None:
    if not _is_local(visitor):
        raise InputError("card data can be added only on the machine that runs deckodds serve")
