"""Keeps other web sites from using the server through a visitor's browser."""

import ipaddress
import re
import socket

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from deckodds.decks.limits import BULK_BYTES
from deckodds.web.state import MOST_FILE_BYTES

CARDS_PATH = "/cards"
"""Takes a bulk file of card data."""

_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([a-z0-9._-]+))(?::[0-9]{1,5})?")

# Vue compiles its templates in the browser, which needs inline and evaluated scripts. Nothing may come from elsewhere.
_POLICY = (
    "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:; connect-src 'self' ws://{host}; "
    "frame-ancestors 'none'; form-action 'none'; base-uri 'none'; object-src 'none'"
)


class Guard:
    """Refuses requests and sockets whose `Host` is not this machine, or whose `Origin` is not that host.

    Another site can point a name of its own at this machine, but cannot own an address. So where the server listens
    beyond loopback, any address passes, and of names only this machine's.
    """

    def __init__(self, app: ASGIApp, host: str, loopback: bool) -> None:
        self._app = app
        self._loopback = loopback
        self._names = {"localhost", host.lower()}
        if not loopback:
            own = socket.gethostname().lower()
            self._names |= {own, f"{own.partition('.')[0]}.local"}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        headers = Headers(scope=scope)
        if refusal := self._refusal(headers, scope["path"]):
            if scope["type"] == "websocket":
                return await send({"type": "websocket.close", "code": 1008})
            return await refusal(scope, receive, send)

        async def with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                added = MutableHeaders(scope=message)
                added["Content-Security-Policy"] = _POLICY.format(host=headers["host"])
                added["X-Content-Type-Options"] = "nosniff"
                added["Cache-Control"] = "no-cache"  # After an update, no old script may meet the new server.
            await send(message)

        return await self._app(scope, receive, with_policy)

    def _refusal(self, headers: Headers, path: str = "/") -> PlainTextResponse | None:
        hosts = [host.lower() for host in headers.getlist("host")]
        if len(hosts) != 1 or not self._is_own(hosts[0]):
            return PlainTextResponse("deckodds does not answer under this host name.", 403)
        if any(origin.lower() != f"http://{hosts[0]}" for origin in headers.getlist("origin")):
            return PlainTextResponse("deckodds does not answer other sites.", 403)
        most_bytes = BULK_BYTES if path == CARDS_PATH else 2 * MOST_FILE_BYTES
        if "transfer-encoding" in headers or int(headers.get("content-length", 0)) > most_bytes:
            return PlainTextResponse("This upload is too large, or does not state its size.", 413)
        return None

    def _is_own(self, host: str) -> bool:
        found = _HOST.fullmatch(host)
        if not found:
            return False
        name = found[1] or found[2]
        try:
            return ipaddress.ip_address(name).is_loopback or not self._loopback
        except ValueError:
            return name in self._names
