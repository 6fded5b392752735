"""`mimir mcp`."""

import os
from typing import Annotated

import typer

from mimir.cli.support import session
from mimir.core.contexts.scopes import agent_type_named
from mimir.core.work.workflow import LEASE_SECONDS


def mcp(
    role: Annotated[str, typer.Option(help="Whose tools to offer: worker, qc or pm.")] = "worker",
    name: Annotated[str | None, typer.Option(help="The agent's name; else mcp-ROLE.")] = None,
    lease: Annotated[
        int, typer.Option(min=1, max=86_400, help="Seconds that a claim outlasts a crash.")
    ] = LEASE_SECONDS,
    idle: Annotated[
        int, typer.Option(min=1, help="Seconds without a call after which claims are no longer renewed.")
    ] = 3600,
) -> None:
    """Serve one agent over MCP, on standard input and output.

    Example: `claude mcp add mimir -- mimir mcp --role worker`
    """
    import asyncio

    from mimir.mcp.agents import LocalAgent
    from mimir.mcp.server import serve_stdio

    stage = os.environ.get("MIMIR_STAGE")  # under `mimir work`, whatever role an editor's own entry names
    view = agent_type_named(role if not stage else "worker" if stage == "work" else "qc")
    asyncio.run(serve_stdio(LocalAgent(view, session.settings(), name or f"mcp-{view.lower()}", lease, idle)))
