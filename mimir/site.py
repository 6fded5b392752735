"""Everything that a server serves: the API, and the clients of it that live at the same address."""

from starlette.applications import Starlette
from starlette.routing import Route

from mimir.api.server.app import create_app
from mimir.api.server.serve import handed_over
from mimir.console.routes import routes as console_routes
from mimir.mcp.endpoint import McpEndpoint


def create() -> Starlette:
    return create_app(*handed_over(), routes=[Route("/mcp", McpEndpoint()), *console_routes()])
