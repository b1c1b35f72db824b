"""The server's routes."""

import mimetypes
from functools import partial
from importlib.resources import files
from pathlib import Path

from starlette.responses import FileResponse, HTMLResponse, Response
from starlette.routing import BaseRoute, Mount, Route, WebSocketRoute
from starlette.staticfiles import StaticFiles
from starlette.websockets import WebSocket

from deckodds.web import card_index
from deckodds.web.catalogue import catalogue, language_page
from deckodds.web.guard import CARDS_PATH
from deckodds.web.pool import Pool
from deckodds.web.session import Session
from deckodds.web.updates import as_json

_STATIC = Path(__file__).with_name("static")
_LIBRARIES = {"base": "static", "codemirror": "elements/codemirror/dist", "echarts": "elements/echart/dist"}
"""NiceGUI ships these: Vue and the fonts, the editor, and the charts."""


def routes(pool: Pool) -> list[BaseRoute]:
    async def socket(websocket: WebSocket) -> None:
        await Session(pool, websocket).run()

    mimetypes.add_type("text/javascript", ".js")  # Windows may be set otherwise, and a module needs its type.
    listed, shipped = as_json(catalogue()), Path(str(files("nicegui")))
    return [
        Route("/", lambda _: FileResponse(_STATIC / "index.html")),
        Route("/catalogue.json", lambda _: Response(listed, media_type="application/json")),
        Route("/language", lambda _: HTMLResponse(language_page())),
        Route(CARDS_PATH, partial(card_index.upload, pool), methods=["PUT"]),
        WebSocketRoute("/socket", socket),
        Mount("/static", StaticFiles(directory=_STATIC)),
        *(Mount(f"/lib/{name}", StaticFiles(directory=shipped / folder)) for name, folder in _LIBRARIES.items()),
    ]
