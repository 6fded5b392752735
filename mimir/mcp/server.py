"""Offers one agent the tools of its role, through the official SDK."""

import asyncio
import os
import signal
from contextlib import suppress
from importlib import import_module
from typing import Any

from mcp import MCPError, types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

import mimir
from mimir.core.base.errors import MimirError, Refused
from mimir.mcp.agents import Agent, LocalAgent
from mimir.mcp.prompts import PROMPTS
from mimir.mcp.tools.declaration import RUNNER_TOOLS, TOOLS, bounded

# The modules under tools/ that declare tools.
CAPABILITIES = ["work", "lookups", "memory", "planning", "under_runner"]
# Codex refuses, when nobody can be asked, a tool that may be destructive or may reach beyond its server.
_READS = types.ToolAnnotations(read_only_hint=True)
_ADDS = types.ToolAnnotations(destructive_hint=False, open_world_hint=False)
_DESTRUCTIVE = ("forget", "update_task", "steer", "reopen", "check")

for _capability in CAPABILITIES:
    import_module(f"mimir.mcp.tools.{_capability}")


def server_for(agent: Agent) -> Server[Any]:
    """An MCP server for the agent. It contacts Mimir only when a tool is called, so the handshake is quick."""
    tools = (RUNNER_TOOLS if agent.under_runner else TOOLS)[agent.role]
    role, prompt = agent.role.lower(), PROMPTS[agent.role]

    async def list_tools(*_: object) -> types.ListToolsResult:
        return types.ListToolsResult(
            tools=[
                types.Tool(
                    name=tool.name,
                    description=tool.description,
                    input_schema=tool.schema,
                    annotations=_READS if tool.read_only else None if tool.name in _DESTRUCTIVE else _ADDS,
                )
                for tool in tools.values()
            ]
        )

    async def call_tool(_: object, call: types.CallToolRequestParams) -> types.CallToolResult:
        try:
            if call.name not in tools:
                raise Refused(f"A {role} has no tool {call.name!r}: it has {', '.join(tools)}.")
            await agent.prepare()
            text, failed = await tools[call.name].call(agent, call.arguments or {}), False
        except MimirError as error:
            text, failed = str(error), True
        return types.CallToolResult(content=[types.TextContent(text=bounded(text))], is_error=failed)

    async def list_prompts(*_: object) -> types.ListPromptsResult:
        return types.ListPromptsResult(
            prompts=[types.Prompt(name=role, description=f"Act as the team's {role}.")]
        )

    async def get_prompt(_: object, asked: types.GetPromptRequestParams) -> types.GetPromptResult:
        if asked.name != role:
            raise MCPError(types.INVALID_PARAMS, f"The only prompt is {role}.")
        message = types.PromptMessage(role="user", content=types.TextContent(text=prompt))
        return types.GetPromptResult(messages=[message])

    return Server(
        "mimir",
        version=mimir.__version__,
        instructions=None
        if agent.under_runner
        else f"When you are asked to work from Mimir's plan:\n{prompt}",
        on_list_tools=list_tools,
        on_call_tool=call_tool,
        on_list_prompts=list_prompts,
        on_get_prompt=get_prompt,
    )


async def serve_stdio(agent: LocalAgent) -> None:
    """Serve until the client closes its end or sends a signal, then give the agent's tasks back."""
    server, ended = server_for(agent), asyncio.Event()

    async def serve() -> None:
        async with stdio_server() as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())

    serving = asyncio.create_task(serve())
    serving.add_done_callback(lambda _: ended.set())
    with suppress(NotImplementedError):  # Windows
        for number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, ended.set)
    await ended.wait()
    await agent.leave()
    if not serving.done():
        os._exit(0)  # the thread that reads standard input cannot be cancelled
    serving.result()
