"""`deckodds serve`"""

from contextlib import suppress

import click

from deckodds.extras import require


@click.command(context_settings={"show_default": True})
@click.option("--host", default="127.0.0.1", metavar="ADDRESS", help="Where to listen. 0.0.0.0 lets other machines in.")
@click.option("--port", type=click.IntRange(0, 65535), default=8052, metavar="N", help="0 takes any free port.")
@click.option("--browser/--no-browser", default=True, help="Whether to open the page.")
@click.option("--time-limit", type=click.IntRange(1, 10**6), default=60, metavar="SECONDS", help="For each run.")
@click.option("--memory-limit", type=click.IntRange(300, 10**7), default=2000, metavar="MB", help="For each run.")
def serve(host: str, port: int, browser: bool, time_limit: int, memory_limit: int) -> None:
    """Open a page for questions and models in the browser. It works offline."""
    from deckodds.web import server
    from deckodds.web.limits import Limits

    with server.listen(host, port) as listener, suppress(KeyboardInterrupt):
        for library in ("nicegui", "psutil"):
            require(library, "web", "the page")
        server.serve(listener, host, Limits(time_limit, memory_limit), browser)
