"""The tools for an agent that `mimir work` has started. The runner holds its lease, and hands in its result."""

import os
from pathlib import Path

from mimir.core.access.roles import AgentType
from mimir.core.base.errors import Refused
from mimir.core.text.formatting import cut
from mimir.mcp.agents import Agent
from mimir.mcp.tools.declaration import TEXT_TOKENS, tool

_CHECK_SECONDS = 86_400  # the runner's own limit ends the agent sooner, and the check with it


@tool(AgentType.WORKER, AgentType.QC, under_runner=True)
async def release(agent: Agent, reason: str, ask_pm: bool = True) -> str:
    """Ask the PM a question that blocks the task, and stop. It costs no try. Without ask_pm, give the task up."""
    held = os.environ["MIMIR_TASK_ID"], os.environ.get("MIMIR_TOKEN", "")
    await (
        agent.client.task_ask(*held, reason)
        if ask_pm
        else agent.client.task_release(*held, reason, failed=True)
    )
    return "The task is no longer yours: stop now."


@tool(AgentType.WORKER, AgentType.QC, under_runner=True)
async def check(agent: Agent) -> str:
    """Run the project's tests on the files as they are now."""
    from mimir.runner.agents import process

    if not (line := os.environ.get("MIMIR_CHECK")):
        raise Refused("This run was given no test command.")
    command = process.Command.of(line, Path(os.environ["MIMIR_CHECK_FOLDER"]))
    ended = await process.run(command, "", os.environ, None, _CHECK_SECONDS)
    return cut(ended.describe(f"`{command}`"), TEXT_TOKENS)
