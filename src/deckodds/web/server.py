"""Starts the server."""

import errno
import ipaddress
import os
import signal
import socket
import threading
import webbrowser
from pathlib import Path

from deckodds.errors import InputError
from deckodds.files import reason
from deckodds.web.limits import Limits

_RECONNECT_SECONDS = 60
"""How long a tab that lost its connection is waited for. After that it reloads."""

_ICON = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32"><rect x="4" y="1" width="24" height="30" rx="4" '
    'fill="#0b6fb0"/><path d="M9 25v-7h4v7zm5 0V8h4v17zm5 0V14h4v11z" fill="#fff"/></svg>'
)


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
    from fastapi import FastAPI
    from nicegui import app, ui

    from deckodds.web.guard import Guard
    from deckodds.web.pool import Pool
    from deckodds.web.ui.page import add_page

    address = ipaddress.ip_address(listener.getsockname()[0])
    name = "localhost" if address.is_unspecified else f"[{host}]" if ":" in host else host
    url = f"http://{name}:{listener.getsockname()[1]}/"

    def started() -> None:
        pool.start()
        print(f"deckodds is at {url} (Ctrl-C stops it)", flush=True)
        if not address.is_loopback:
            print("Anyone who can reach this machine can run models on it.", flush=True)
        if browser and _has_screen():
            threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()

    pool = Pool(limits)
    add_page(pool)
    app.add_static_files("/static", Path(__file__).with_name("static"), max_cache_age=0)
    app.on_startup(started)
    app.on_shutdown(pool.close)
    site = FastAPI(openapi_url=None)
    ui.run_with(
        site,
        title="deckodds",
        favicon=_ICON,
        dark=None,
        language="en-US",
        tailwind=False,
        binding_refresh_interval=None,
        reconnect_timeout=_RECONNECT_SECONDS,
        gzip_middleware_factory=None,
        show_welcome_message=False,
    )
    guarded = Guard(site, host, address.is_loopback)
    config = uvicorn.Config(guarded, log_level="warning", proxy_headers=False, timeout_graceful_shutdown=2)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # Uvicorn raises it again once it has shut down.
    uvicorn.Server(config).run([listener])


def _has_screen() -> bool:
    """Without one, Python would open a text browser in the server's terminal."""
    is_unix_desktop = os.name == "posix" and os.uname().sysname != "Darwin"
    return not is_unix_desktop or any(name in os.environ for name in ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER"))
