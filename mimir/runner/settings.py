"""The settings of `mimir work`."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Discriminator, Field, Tag

from mimir.core.base.errors import Refused
from mimir.core.base.settings import Section, nearest_file
from mimir.core.work.workflow import LEASE_SECONDS, LeaseSeconds

if TYPE_CHECKING:
    from mimir.runner.agents.process import Command

DEFAULT_BRANCH = "mimir/work"

# A list is a program and its arguments. A string is a line for `sh`.
CommandLine = Annotated[str | list[str], Field(min_length=1)]
Seats = Annotated[int, Field(ge=1, le=256)]
Cap = Annotated[float, Field(gt=0, allow_inf_nan=False)]


class AgentChoice(BaseModel):
    """One of the coding agents that Mimir knows, for one role."""

    model_config = ConfigDict(extra="forbid", defer_build=True)

    agent: str
    model: str | None = None
    args: list[str] = []


def _kind(value: Any) -> str:
    return "table" if isinstance(value, dict | AgentChoice) else "command"


RoleCommand = Annotated[
    Annotated[AgentChoice, Tag("table")] | Annotated[CommandLine, Tag("command")], Discriminator(_kind)
]


class WorkSettings(Section):
    """Which commands do the work, and within what limits."""

    table = "work"

    agent: str | None = Field(None, description="The coding agent for each role that names nothing else.")
    worker: RoleCommand | None = Field(None, description="The agent or the command that does a task.")
    qc: RoleCommand | None = Field(None, description="The agent or the command that reviews a submission.")
    max_cost: Cap | None = Field(None, description="The US dollars after which a run starts no agent.")
    max_task_cost: Cap | None = Field(None, description="The US dollars after which a task goes to the PM.")
    jobs: Seats = Field(1, description="How many agents of each role run at once.")
    reviewers: Seats | None = Field(None, description="How many reviewers run beside workers; else `jobs`.")
    timeout: int = Field(3600, ge=1, le=604_800, description="The seconds that one command may take.")
    lease: LeaseSeconds = Field(LEASE_SECONDS, description="The seconds that a lease outlives its runner.")
    budget: int | None = Field(
        None, ge=200, description="The tokens to fill, for an agent that cannot look up code."
    )
    require_verdict: bool = Field(True, description="Whether only a JSON verdict can decide a review.")
    quick: float = Field(20, ge=0, description="A command that fails within these seconds failed at once.")
    pause: float = Field(10, gt=0, description="The seconds of the first pause. Each is twice the last.")
    wait: bool | None = Field(
        None, description="Whether to stay for answers and new tasks; else in a terminal."
    )
    notify: CommandLine | None = Field(None, description="The command that is told when a task needs the PM.")
    merge: bool | None = Field(None, description="Whether to work in worktrees and merge; else yes, in git.")
    branch: str = Field(DEFAULT_BRANCH, min_length=1, description="The branch to merge into.")
    follow: str | Literal[False] | None = Field(
        None,
        description="The branch whose new commits are merged in; else the one that `branch` started from.",
    )
    remote: str | None = Field(None, description="The git remote through which runners share commits.")
    setup: CommandLine | None = Field(None, description="The command that prepares each new worktree.")
    check: CommandLine | None = Field(None, description="The tests, which a change must pass as merged.")

    def command(self, name: str) -> "Command | None":
        """A command from mimir.toml runs in that file's folder, and any other in this one."""
        from mimir.runner.agents.process import Command
        from mimir.runner.agents.programs import PROGRAMS

        file, given = nearest_file(), getattr(self, name)
        if not given and name in ("worker", "qc") and self.agent:
            name, given = "agent", AgentChoice(agent=self.agent)
        folder = file.parent if file and self.origin(name) == str(file) else Path.cwd()
        if not isinstance(given, AgentChoice):
            return Command.of(given, folder) if given else None
        if given.agent not in PROGRAMS:
            raise Refused(
                f"Mimir knows the agents {', '.join(PROGRAMS)}, and not {given.agent!r}: give that as a command."
            )
        return replace(Command.of([given.agent, *given.args], folder), agent=given.agent, model=given.model)
