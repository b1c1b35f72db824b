"""Starts the server."""

import errno
import ipaddress
import os
import signal
import socket
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from deckodds.errors import InputError
from deckodds.files import reason
from deckodds.web.limits import Limits

_LARGEST_ORDER = 64 << 20


def listen(host: str, port: int) -> socket.socket:
    try:
        family, _, _, _, address = min(socket.getaddrinfo(host, port, type=socket.SOCK_STREAM))  # IPv4 first
        listener = socket.create_server(address[:2], family=family)
    except (OSError, UnicodeError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise InputError(f"port {port} is in use: stop what uses it, or choose another with --port") from None
        raise InputError(f"cannot listen on {host} port {port}: {reason(error).partition(' (')[0]}") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # Connections inherit it.
    return listener


def serve(listener: socket.socket, host: str, limits: Limits, browser: bool) -> None:
    """Serve the page until interrupted."""
    import uvicorn
    from starlette.applications import Starlette

    from deckodds.web.guard import Guard
    from deckodds.web.pool import Pool
    from deckodds.web.site import routes

    address = ipaddress.ip_address(listener.getsockname()[0])
    name = "localhost" if address.is_unspecified else f"[{host}]" if ":" in host else host
    url = f"http://{name}:{listener.getsockname()[1]}/"

    @asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        pool.start()
        print(f"deckodds is at {url} (Ctrl-C stops it)", flush=True)
        if not address.is_loopback:
            print("Anyone who can reach this machine can run models on it.", flush=True)
        if browser and _has_screen():
            threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
        yield
        await pool.close()

    pool = Pool(limits)
    config = uvicorn.Config(
        Guard(Starlette(routes=routes(pool), lifespan=lifespan), host, address.is_loopback),
        log_level="warning",
        proxy_headers=False,
        timeout_graceful_shutdown=2,
        ws_max_size=_LARGEST_ORDER,
        ws_per_message_deflate=False,
    )
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # Uvicorn raises it again once it has shut down.
    uvicorn.Server(config).run([listener])


def _has_screen() -> bool:
    """Without one, Python would open a text browser in the server's terminal."""
    is_unix_desktop = os.name == "posix" and os.uname().sysname != "Darwin"
    return not is_unix_desktop or any(name in os.environ for name in ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER"))
