"""The tools that do and review tasks."""

from typing import Annotated

from pydantic import Field

from mimir.core.access.roles import AgentType
from mimir.core.base.errors import MimirError, Refused
from mimir.core.base.record import Id
from mimir.core.work.workflow import PlanState, Proposal, Standing, Verdict
from mimir.mcp.agents import Agent
from mimir.mcp.tools.declaration import tool
from mimir.mcp.tools.lookups import Budget, brief

WORKER, QC = AgentType.WORKER, AgentType.QC

_NOTHING_READY = {
    PlanState.WORKING: "Nothing is ready for you yet, but others are at work: try again later.",
    PlanState.FINISHED: "The plan is finished: stop.",
    PlanState.STUCK: "Nothing is ready, and the tasks that are left need the PM: stop.",
}


@tool(WORKER, QC, under_runner=False)
async def claim(
    agent: Agent,
    task_id: Id | None = None,
    role: Annotated[Id | None, Field(description="Your speciality, if tasks name one")] = None,
    budget: Budget = None,
    worktree: bool | None = None,
) -> str:
    """Take the next ready task, or the one named. Gives a lease and the task's briefing."""
    lease = await agent.client.task_claim(task_id, role=role, lease_seconds=agent.lease_seconds)
    if lease is None:
        return _NOTHING_READY[(await agent.client.progress()).state]
    held = f"Your lease: {lease.task_id}:{lease.token}\n{await agent.hold(lease, worktree)}"
    try:
        return f"{held}\n\n{await brief(agent, lease.task_id, budget)}"
    except MimirError as error:  # the agent must still learn of its lease
        return f"{held}\n\nCall `brief` for the briefing, which failed: {error}"


@tool(WORKER, under_runner=False)
async def submit(
    agent: Agent,
    lease: str,
    output: str,
    decisions: tuple[str, ...] = (),
    commit: Annotated[str | None, Field(description="Of the work, if you got no worktree")] = None,
) -> str:
    """Hand in your work. In output, say what you changed and how you checked it. Later tasks follow decisions."""
    return _standing(await agent.submit(*_parts(lease), output, decisions, commit))


@tool(QC, under_runner=False)
async def review(
    agent: Agent,
    lease: str,
    passed: bool,
    feedback: str = "",
    score: Annotated[float | None, Field(description="0-100")] = None,
    issues: tuple[str, ...] = (),
    required_fixes: tuple[str, ...] = (),
) -> str:
    """Give your verdict. A rejection's feedback goes to the next worker."""
    fields = {"passed": passed, "score": score, "feedback": feedback, "issues": issues}
    verdict = Verdict.parse(fields | {"required_fixes": required_fixes})
    return await _ended(agent, await agent.client.task_review(*_parts(lease), verdict))


@tool(WORKER, QC, under_runner=False)
async def release(agent: Agent, lease: str, reason: str, ask_pm: bool = False) -> str:
    """Give the task back. With ask_pm, it waits for the PM to answer reason."""
    give_back = agent.client.task_ask if ask_pm else agent.client.task_release
    return await _ended(agent, await give_back(*_parts(lease), reason))


@tool(WORKER, QC, under_runner=False)
async def renew(agent: Agent, lease: str) -> str:
    """Extend a lease."""
    renewed = await agent.client.task_heartbeat(*_parts(lease))
    return f"It now lasts until {renewed.expires_at.isoformat(timespec='seconds')}."


@tool(WORKER, QC)
async def propose(agent: Agent, title: str, description: str = "") -> str:
    """Suggest other work that you found, for the PM to accept."""
    return _standing(
        await agent.client.task_propose(Proposal.parse({"title": title, "description": description}))
    )


def _parts(lease: str) -> tuple[str, str]:
    task_id, _, token = lease.strip().rpartition(":")
    if not (task_id and token):
        raise Refused("Give the lease just as `claim` gave it: TASK:TOKEN.", field="lease")
    return task_id, token


async def _ended(agent: Agent, standing: Standing) -> str:
    await agent.let_go(standing.task_id)
    return _standing(standing)


def _standing(standing: Standing) -> str:
    return f"Task {standing.task_id} is now {standing}"
