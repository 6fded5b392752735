"""The ASGI application."""

import asyncio
import gc
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager
from typing import Any

from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import BaseRoute, Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send

import mimir
from mimir.api.server import activity, endpoint, telemetry
from mimir.api.server.authentication import Authenticator, bearer
from mimir.api.server.rate_limit import RateLimit
from mimir.api.server.sweeper import sweep_forever
from mimir.core.access.roles import Role
from mimir.core.base.connection import Connection
from mimir.core.base.errors import Code, MimirError, Refused
from mimir.core.text import tokens
from mimir.graph.db.connection import Database
from mimir.graph.db.statements import statement

Lifespan = Callable[[Starlette], AbstractAsyncContextManager[Any]]


def create_app(
    connection: Connection,
    admin_key: str,
    routes: Sequence[BaseRoute] = (),
    lifespans: Sequence[Lifespan] = (),
    rate_limit: int = 0,
) -> Starlette:
    """The API on a migrated database, with any further routes, such as the console's and MCP's."""

    @asynccontextmanager
    async def lifespan(app: Starlette) -> AsyncIterator[None]:
        async with AsyncExitStack() as stack:
            loading = asyncio.create_task(asyncio.to_thread(tokens.encoding))
            app.state.database = database = await stack.enter_async_context(Database(connection))
            app.state.authenticator = Authenticator(database, admin_key)
            app.state.rate_limit = RateLimit(rate_limit)
            stack.callback(asyncio.create_task(sweep_forever(database)).cancel)
            for extra in lifespans:
                await stack.enter_async_context(extra(app))
            await loading
            gc.freeze()  # what is loaded by now stays, and need not be walked while requests wait
            gc.set_threshold(50_000)
            activity.note()
            yield

    return Starlette(
        routes=[
            Route("/graphql", endpoint.graphql, methods=["POST"]),
            Route("/health", _ready),
            Route("/health/live", _live),
            Route("/metrics", _metrics),
            *routes,
        ],
        middleware=[Middleware(_VersionHeader)],
        lifespan=lifespan,
    )


async def _live(_: Request) -> Response:
    return JSONResponse({"status": "ok", "version": mimir.__version__})


async def _ready(request: Request) -> Response:
    if outdated := request.app.state.database.outdated:
        return JSONResponse({"status": str(outdated), "version": mimir.__version__}, 503)
    if await request.app.state.database.answers():
        return await _live(request)
    return JSONResponse({"status": "Neo4j is not answering", "version": mimir.__version__}, 503)


async def _metrics(request: Request) -> Response:
    try:
        if (await request.app.state.authenticator.key(bearer(request.headers))).role is not Role.ADMIN:
            raise Refused("Metrics span every project, so they need an admin's key.", Code.FORBIDDEN)
    except MimirError as error:
        return endpoint.failure(error)
    try:
        queues = await request.app.state.database.read(statement("work/workflow/queue_depths"), {})
    except MimirError:
        queues = []  # the other metrics matter most when the database is down
    return Response(telemetry.exposition(queues), media_type="text/plain; version=0.0.4")


class _VersionHeader:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def marked(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [
                    *message.get("headers", ()),
                    (b"x-mimir-version", mimir.__version__.encode()),
                ]
            await send(message)

        await self._app(scope, receive, marked)
