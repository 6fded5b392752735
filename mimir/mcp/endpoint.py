"""/mcp. Each request stands alone, so any of several servers can answer it."""

import asyncio
from functools import cached_property
from importlib import import_module

import httpx
from starlette.requests import Request
from starlette.types import ASGIApp, Receive, Scope, Send

from mimir.api.server.authentication import bearer
from mimir.api.server.endpoint import failure
from mimir.client.clients import AsyncClient
from mimir.core.base import limits
from mimir.core.base.connection import is_loopback
from mimir.core.base.errors import Code, MimirError, Refused
from mimir.core.base.settings import Settings
from mimir.mcp.agents import Agent


class McpEndpoint:
    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)
        try:
            _check_origin(request)
            graph = await request.app.state.authenticator.graph(request.headers)
        except MimirError as error:
            await failure(error)(scope, receive, send)
            return
        # The SDK is slow to load, and a server that is never asked should not pay for that.
        await asyncio.to_thread(import_module, "mimir.mcp.server")
        from mcp.server.streamable_http_manager import StreamableHTTPSessionManager

        from mimir.mcp.server import server_for

        async with _InProcessClient(request.app, bearer(request.headers), graph.project) as client:
            server = server_for(Agent(graph.caller.role.agent_type, client))
            manager = StreamableHTTPSessionManager(
                server, json_response=True, stateless=True, max_request_body_size=limits.BODY_BYTES
            )
            async with manager.run():
                await manager.handle_request(scope, receive, send)


def _check_origin(request: Request) -> None:
    """MCP's specification asks for this, against DNS rebinding. Only a browser sends an Origin."""
    if (origin := request.headers.get("origin")) is not None and not (
        origin == f"{request.url.scheme}://{request.url.netloc}" and is_loopback(request.url.hostname or "")
    ):
        raise Refused("/mcp takes no request from a web page of another origin.", Code.FORBIDDEN)


class _InProcessClient(AsyncClient):
    """Goes through /graphql with the agent's own key, as any client does, but over no socket."""

    def __init__(self, app: ASGIApp, key: str, project: str) -> None:
        super().__init__(
            settings=Settings.model_validate({"url": "http://localhost", "key": key, "project": project})
        )
        self._app = app

    @cached_property
    def _http(self) -> httpx.AsyncClient:
        return httpx.AsyncClient(transport=httpx.ASGITransport(self._app), trust_env=False)
