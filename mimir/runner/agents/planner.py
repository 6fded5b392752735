"""Asks the user's own agent to turn a spec into tasks."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from mimir.client.clients import AsyncClient
from mimir.core.access.roles import Role
from mimir.core.base import limits
from mimir.core.base.errors import MimirError, Refused
from mimir.core.base.settings import Settings
from mimir.core.plans.plan import Plan
from mimir.core.plans.proposals import Proposal, Spec, prompt, propose
from mimir.core.text.decoding import read_text
from mimir.local.files import write_private
from mimir.runner.agents.agent import Agent
from mimir.runner.agents.capped_log import CappedLog
from mimir.runner.agents.process import Command, run


def read_spec(path: Path, root: Path) -> Spec:
    """Read a spec. Its note is named after its path in the repository, so that planning again updates it."""
    if not (text := read_text(path)).strip():
        raise Refused(f"The spec in {path} is empty.")
    place = path.resolve()
    name = place.relative_to(root).as_posix() if place.is_relative_to(root) else place.name
    return Spec(id=f"spec:{name}"[-limits.ID_CHARACTERS :], title=f"Spec: {name}", text=text)


@dataclass(frozen=True)
class Planner:
    """An agent that proposes a plan. Its key is a worker's, so it cannot store one unapproved."""

    command: Command
    settings: Settings
    budget: int
    retries: int
    seconds: int

    @property
    def last_reply(self) -> Path:
        return self.settings.home / "planning" / f"{self.settings.project}.reply"

    async def ask(self, spec: Spec, plan: Plan, outline: str, tell: Callable[[str], None]) -> Proposal:
        """The first valid proposal. An invalid reply goes back to the agent with its errors."""
        reply, faults = "", list[str]()
        for number in range(1, self.retries + 2):
            reply = await self._reply_to(prompt(spec, plan, outline, self.budget, reply, faults))
            proposal = propose(spec, plan, reply)
            if not (faults := proposal.faults):
                return proposal
            more = f" (and {len(faults) - 1} more)" if len(faults) > 1 else ""
            tell(f"Reply {number} is not valid: {faults[0].rstrip('.')}{more}.")
        raise MimirError(
            f"The agent gave no valid plan, so nothing changed. Its reply is in {self.last_reply}."
        )

    async def _reply_to(self, text: str) -> str:
        self.last_reply.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        async with AsyncClient(settings=self.settings) as issuer:
            agent = Agent("planner", Role.WORKER, self.settings, issuer)
            try:
                await agent.sign_in(self.seconds)
                log = CappedLog(self.last_reply.with_suffix(".log"))
                log.begin()
                ended = await run(self.command, text, agent.environment(), log, self.seconds)
            finally:
                await agent.sign_out()
        if not ended.ok:
            raise MimirError(ended.describe("The agent"))
        write_private(self.last_reply, ended.output)
        return ended.output
