"""The settings of `mimir work`."""

from typing import Annotated

from pydantic import Field

from mimir.core.base.settings import Section
from mimir.core.work.workflow import LEASE_SECONDS, LeaseSeconds

# A list is a program and its arguments. A string is a line for `sh`.
CommandLine = Annotated[str | list[str], Field(min_length=1)]
Seats = Annotated[int, Field(ge=1, le=256)]


class WorkSettings(Section):
    """Which commands do the work, and within what limits."""

    table = "work"

    worker: CommandLine | None = Field(None, description="The command that does a task.")
    qc: CommandLine | None = Field(None, description="The command that reviews a submission.")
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
    branch: str = Field("mimir/work", min_length=1, description="The branch to merge into.")
    setup: CommandLine | None = Field(None, description="The command that prepares each new worktree.")
    check: CommandLine | None = Field(None, description="The tests, which a change must pass as merged.")
