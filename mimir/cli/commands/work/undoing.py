"""Reopening, keeping and reverting finished tasks, as `mimir task` commands."""

import asyncio
import sys
from pathlib import Path
from typing import Annotated

import typer

from mimir.cli.support import session
from mimir.cli.support.options import TaskId
from mimir.cli.support.output import AsJson, print_json, print_table, report, say
from mimir.cli.support.prompts import Yes, agreed
from mimir.core.base.errors import Refused
from mimir.core.text.formatting import some
from mimir.core.work.tasks import Stage, Status

app = typer.Typer()

Ids = Annotated[list[str] | None, typer.Argument(metavar="[ID...]")]
AllOutdated = Annotated[bool, typer.Option("--outdated", help="Every task that `mimir task outdated` lists.")]
Reason = Annotated[str, typer.Option(help="What its next worker should know.")]


@app.command()
def outdated(as_json: AsJson = False) -> None:
    """List the tasks that were finished under a text or a rule that has changed since, and those built on them.

    Example: `mimir task outdated`
    """
    found = session.client().outdated_tasks()
    if as_json:
        print_json(found)
    elif not found.finished:
        say("Every done task was finished under the text that stands.")
    else:
        rows = [[it.id, it.title, ", ".join(it.subjects)] for it in found.finished]
        print_table(
            ["Id", "Title", "Changed since"], rows + [[id, "", "(built on one)"] for id in found.built_on]
        )


@app.command()
def reopen(
    ids: Ids = None,
    every: AllOutdated = False,
    built_on: Annotated[bool, typer.Option("--built-on", help="Also the done tasks built on them.")] = False,
    reason: Reason = "",
    as_json: AsJson = False,
) -> None:
    """Send done tasks back to work. Their code stays, and their workers see the old text beside the new.

    Example: `mimir task reopen --outdated --built-on`
    """
    done = session.client().task_reopen(_chosen(ids, every), built_on=built_on, reason=reason)
    report(done, f"Reopened {some(done, 50) or 'nothing'}.", as_json)


@app.command()
def keep(ids: Ids = None, every: AllOutdated = False, as_json: AsJson = False) -> None:
    """Leave outdated tasks done, under their new text.

    Example: `mimir task keep --outdated`
    """
    done = session.client().task_keep(_chosen(ids, every))
    report(done, f"Kept {some(done, 50) or 'nothing'}.", as_json)


@app.command()
def revert(
    id: TaskId,
    reason: Reason = "",
    branch: Annotated[str | None, typer.Option(help="The target; else as for `mimir work`.")] = None,
    check: Annotated[str | None, typer.Option(help="The tests; else as for `mimir work`.")] = None,
    yes: Yes = False,
    as_json: AsJson = False,
) -> None:
    """Take a merged task off the target, through the check, and send it back to work.

    It first names the tasks that were built on it, and in a terminal asks whether to go on.
    Example: `mimir task revert 12 --reason "It doubles the start-up time."`
    """
    from mimir.cli.support.run_display import Display
    from mimir.local.repository.git import Git
    from mimir.runner.executor import Commands
    from mimir.runner.settings import WorkSettings
    from mimir.runner.team import Team

    settings, repository = WorkSettings.load(None, branch=branch, check=check), Git.around(Path.cwd())
    commands = Commands(setup=settings.command("setup"), check=settings.command("check"))
    client = session.client(uses_repository=True)
    if not repository.commit(f"refs/heads/{settings.branch}"):
        raise Refused(f"This repository has no branch {settings.branch}: name the target with --branch.")
    if later := client.task_built_on(id):
        say(f"Built on {id}, and staying as they are: {some(later, 50)}.")
        if not yes and sys.stdin.isatty() and not agreed("Revert it all the same?", default=False):
            raise typer.Exit(1)
    if (task := client.task(id)).stage is not Stage.REVERT:
        client.task_revert(id, reason)
    elif task.status is Status.NEEDS_PM:  # an earlier try at it failed
        client.task_retry(id)
    with Display(starts=False) as display:
        asyncio.run(Team(commands, settings, repository).revert(id, session.settings(), display))
    if (task := client.task(id)).stage is Stage.REVERT:
        why = client.task_attempts(id, first=1000).items[-1].reason
        if not task.holder:
            client.task_close(id)
        raise Refused(f"{id} stays on {settings.branch}. {why}")
    said = f"Task {id} is off {settings.branch}, and {task.status}."
    hint = " `mimir task cancel` drops it for good." if task.status is Status.PENDING else ""
    report(task.dump() | {"builtOn": later}, said + hint, as_json)


def _chosen(ids: list[str] | None, every: bool) -> list[str] | None:
    if bool(ids) == every:
        raise Refused("Give the tasks' ids, or --outdated.")
    return ids or None
