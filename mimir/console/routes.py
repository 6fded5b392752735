"""Serves the console's page and files. None of them holds project data, so none needs a key."""

import mimetypes
from pathlib import Path

from starlette.middleware.gzip import GZipMiddleware
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, PlainTextResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

from mimir.client.transport.documents import documents

_STATIC = Path(__file__).with_name("static")
_POLICY = [
    "default-src 'none'",
    *(f"{kind}-src 'self'" for kind in ("script", "style", "img", "font", "connect")),
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    "require-trusted-types-for 'script'",  # with no policy allowed, no string can become markup
    "trusted-types 'none'",
]
_HEADERS = {
    "Content-Security-Policy": "; ".join(_POLICY),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",  # so that an upgrade never mixes old modules with new
}


def routes() -> list[BaseRoute]:
    mimetypes.add_type("text/javascript", ".js")  # some systems say text/plain, which browsers will not run
    return [
        Route("/", _page),
        Route("/graphql", _explorer),
        Route("/console/examples.json", _examples),
        Mount("/console", GZipMiddleware(_Files(directory=_STATIC), compresslevel=5)),
    ]


async def _page(_: Request) -> Response:
    return FileResponse(_STATIC / "index.html", headers=_HEADERS)


async def _explorer(request: Request) -> Response:
    if "text/html" in request.headers.get("accept", ""):
        return await _page(request)
    return PlainTextResponse("POST a query here, or open this address in a browser.", 405, {"Allow": "POST"})


async def _examples(_: Request) -> Response:
    return JSONResponse(documents(), headers=_HEADERS)


class _Files(StaticFiles):
    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        response.headers.update(_HEADERS)
        return response
