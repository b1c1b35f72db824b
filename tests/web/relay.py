"""Stands between a browser and the tests' own server, and makes the page's socket slow, silent or absent."""

import asyncio
import threading
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit


class Relay:
    def __init__(self, server):
        self.port = urlsplit(server).port
        self.address = None
        self.delay = 0
        """Seconds, each way."""
        self.silent = False
        """Sockets stay open and carry nothing. One that has lost something never carries anything again."""
        self.stopped = False
        """Sockets are closed."""

    async def serve(self, browser_reader, browser_writer):
        with suppress(OSError, asyncio.CancelledError):
            head = await browser_reader.read(1 << 16)
            reader, writer = await asyncio.open_connection("127.0.0.1", self.port)
            is_socket = head.startswith(b"GET /socket")
            await asyncio.gather(
                self._carry(head, browser_reader, writer, is_socket),
                self._carry(b"", reader, browser_writer, is_socket),
            )

    async def _carry(self, data, reader, writer, is_socket):
        loop, broken = asyncio.get_running_loop(), False
        try:
            while (data := data or await reader.read(1 << 16)) and not (is_socket and self.stopped):
                broken |= is_socket and self.silent
                if not broken:
                    loop.call_later(self.delay * is_socket, writer.write, data)
                data = b""
        finally:
            loop.call_later(self.delay, writer.close)


@contextmanager
def running_relay(server):
    relay, started, stop = Relay(server), threading.Event(), threading.Event()

    async def run():
        listener = await asyncio.start_server(relay.serve, "127.0.0.1", 0)
        relay.address = f"http://127.0.0.1:{listener.sockets[0].getsockname()[1]}/"
        started.set()
        await asyncio.to_thread(stop.wait)
        listener.close()

    thread = threading.Thread(target=asyncio.run, args=(run(),))
    thread.start()
    started.wait()
    try:
        yield relay
    finally:
        stop.set()
        thread.join()
