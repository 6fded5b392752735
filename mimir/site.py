"""Everything that a server serves: the API, and the clients of it that live at the same address."""

from starlette.applications import Starlette
from starlette.routing import Route

from mimir.api.server.app import create_app
from mimir.api.server.serve import handed_over
from mimir.console.routes import routes as console_routes
from mimir.core.base.settings import Settings
from mimir.mcp.endpoint import McpEndpoint


def create() -> Starlette:
    routes = [Route("/mcp", McpEndpoint()), *console_routes()]
    return create_app(*handed_over(), routes=routes, rate_limit=Settings.load().rate_limit)
