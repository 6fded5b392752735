"""`mimir work`."""

import asyncio
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from mimir.cli.commands.work.progress import tally
from mimir.cli.commands.work.workflow import Speciality
from mimir.cli.support import session
from mimir.cli.support.output import AsJson, report, say
from mimir.cli.support.run_display import Display
from mimir.core.base.errors import MimirError, Refused
from mimir.core.base.settings import FILE_NAME
from mimir.core.text.formatting import one_line
from mimir.core.work.tasks import Status, TaskFilter
from mimir.core.work.workflow import Outcome
from mimir.local.repository.discovery import in_git
from mimir.runner.reports import Step, Summary
from mimir.runner.settings import AgentChoice, WorkSettings

if TYPE_CHECKING:
    from mimir.runner.executor import Commands

_STATUSES = {"finished": 0, "limit": 0, "cost": 0, "stuck": 1, "interrupted": 130}
_QUESTIONS_SHOWN = 10


def work(
    command: Annotated[
        list[str] | None, typer.Argument(metavar="[-- COMMAND...]", help="Or further arguments for --agent.")
    ] = None,
    role: Annotated[Literal["worker", "qc"] | None, typer.Option(help="Else worker, or both roles.")] = None,
    agent: Annotated[
        str | None, typer.Option(help="claude, codex, gemini, opencode or aider; else as mimir.toml says.")
    ] = None,
    model: Annotated[str | None, typer.Option(help="That agent's model; else its own choice.")] = None,
    jobs: Annotated[int | None, typer.Option("--jobs", "-j", help="Agents of each role; else 1.")] = None,
    merge: Annotated[
        bool | None,
        typer.Option(
            "--merge/--no-merge", help="Work in worktrees and merge, or in place; else merge, in git."
        ),
    ] = None,
    branch: Annotated[str | None, typer.Option(help="Merge into this branch; else mimir/work.")] = None,
    follow: Annotated[
        str | None,
        typer.Option(help="Merge in this branch's new commits; else the one that it started from."),
    ] = None,
    remote: Annotated[
        str | None, typer.Option(help="Share commits with other machines through this.")
    ] = None,
    setup: Annotated[str | None, typer.Option(help="A shell line that prepares each worktree.")] = None,
    check: Annotated[
        str | None,
        typer.Option(help="A shell line that a change must pass as merged. It can be the only reviewer."),
    ] = None,
    timeout: Annotated[int | None, typer.Option(help="Seconds for each command; else 3600.")] = None,
    budget: Annotated[
        int | None, typer.Option(help="Fill each briefing to this, for an agent that cannot look things up.")
    ] = None,
    max_tasks: Annotated[int | None, typer.Option(min=1, help="Stop after this many attempts.")] = None,
    max_cost: Annotated[float | None, typer.Option(help="Start no agent after so many US dollars.")] = None,
    max_task_cost: Annotated[float | None, typer.Option(help="Give a task to the PM after so many.")] = None,
    wait: Annotated[
        bool | None,
        typer.Option("--wait/--no-wait", help="Stay for answers and new tasks; else yes, in a terminal."),
    ] = None,
    notify: Annotated[str | None, typer.Option(help="A shell line to run when a task needs the PM.")] = None,
    speciality: Speciality = None,
    name: Annotated[str, typer.Option(help="Put this before the agents' names.")] = "",
    as_json: AsJson = False,
) -> None:
    """Run a coding agent, or any command, as a worker or a reviewer on each task, with its briefing as input.

    Unless it waits, it stops when the plan is finished, or with status 1 when it is stuck.
    Example: `mimir work --agent claude -j 4 --max-cost 20`
    """
    if sys.platform == "win32":
        raise MimirError("mimir work needs Linux or macOS: use WSL.")
    from mimir.local.repository.git import Git
    from mimir.runner.team import Team

    flags = {"merge": merge, "branch": branch, "setup": setup, "check": check, "wait": wait, "notify": notify}
    numbers = {"jobs": jobs, "timeout": timeout, "budget": budget, "max_cost": max_cost}
    roles: dict[str, Any] = (
        _agents(role, agent, model, command or []) if agent or model else {role or "worker": command or None}
    )
    settings = WorkSettings.load(
        None, follow=follow, remote=remote, max_task_cost=max_task_cost, **flags, **numbers, **roles
    )
    merging = in_git(Path.cwd()) if settings.merge is None else settings.merge
    if not merging and (branch or setup or follow or remote):
        raise Refused(
            "--branch, --follow, --remote and --setup are for worktrees, which need a git repository "
            "and no --no-merge."
        )
    commands = _commands(
        settings, role, given=bool(command and not (agent or model)), check_given=bool(check)
    )
    repository = Git.around(Path.cwd()) if merging else None
    session.client(uses_repository=True)

    for label, found in (("worker", commands.worker), ("qc", commands.reviewer), ("check", commands.check)):
        if found:
            say(f"{label}: {one_line(str(found))}{f', with {found.model}' if found.model else ''}")
    if settings.wait is None:
        settings.wait = not as_json and sys.stdin.isatty() and sys.stderr.isatty()
    team = Team(commands, settings, repository, name, speciality, max_tasks)
    with Display() as display:
        summary = asyncio.run(team.run(session.settings(), display))
    closing = "" if as_json else _closing(summary, display.steps, settings)
    report(summary.dump() | {"steps": display.steps}, closing, as_json)
    raise typer.Exit(_STATUSES[summary.stopped])


def _agents(
    role: str | None, agent: str | None, model: str | None, further: list[str]
) -> dict[str, AgentChoice]:
    """With no role named, the flags are for the worker, and for the reviewer unless mimir.toml has one."""
    configured, chosen = WorkSettings.load(), {}
    for name in [role] if role else ["worker"] if configured.qc else ["worker", "qc"]:
        known = getattr(configured, name) or (configured.agent and AgentChoice(agent=configured.agent))
        if not isinstance(known, AgentChoice) or agent not in (None, known.agent):
            known = agent and AgentChoice(agent=agent)
        if known:
            chosen[name] = AgentChoice(
                agent=known.agent, model=model or known.model, args=known.args + further
            )
    if not chosen:
        raise Refused("--model is for an --agent. Give another command its model among its own arguments.")
    return chosen


def _commands(settings: WorkSettings, role: str | None, *, given: bool, check_given: bool) -> "Commands":
    """A check reviews alone only where that was asked for, so that it never overtakes another run's reviewer."""
    from mimir.runner.executor import Commands

    has_reviewer = bool(settings.qc or settings.agent)
    reviewing = role == "qc" or (role is None and (not given or (check_given and not has_reviewer)))
    commands = Commands(
        worker=settings.command("worker") if role != "qc" else None,
        reviewer=settings.command("qc") if reviewing else None,
        setup=settings.command("setup"),
        check=settings.command("check"),
        notify=settings.command("notify"),
        reviewing=reviewing and bool(has_reviewer or settings.check),
    )
    if not (commands.worker or commands.reviewing):
        wanted = {"worker": "worker", "qc": "qc or check", None: "worker and qc"}[role]
        raise Refused(f"Give an --agent or a command after --, or set {wanted} under [work] in {FILE_NAME}.")
    return commands


def _closing(summary: Summary, steps: list[Step], settings: WorkSettings) -> str:
    why = {
        "limit": "Stopped at --max-tasks",
        "cost": "Stopped at the spending cap",
        "interrupted": "Interrupted",
    }
    lines = [f"{why.get(summary.stopped, f'The plan is {summary.stopped}')}: {tally(summary.progress)}."]
    if summary.stopped == "stuck":
        waiting = session.client().tasks(TaskFilter(status=Status.NEEDS_PM), first=_QUESTIONS_SHOWN)
        lines += [
            f"  {task.id}: {one_line(task.question, 500) or 'It needs the PM.'}" for task in waiting.items
        ]
        lines.append("`mimir why ID` says what a task waits for, and `mimir task retry ID` sends it on.")
    if merged := sum(step.outcome is Outcome.MERGED for step in steps):
        lines.append(f"This run merged {merged:,} into the branch {settings.branch}.")
    if summary.usage.input_tokens:
        lines.append(f"Cost: {summary.usage}. `mimir report` has the details.")
    return "\n".join(lines)
