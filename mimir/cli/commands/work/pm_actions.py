"""The PM's decisions, as `mimir task` commands."""

from typing import Annotated

import typer

from mimir.cli.support import session
from mimir.cli.support.options import TaskId
from mimir.cli.support.output import AsJson, report, say
from mimir.core.work.tasks import NewTask, Stage, Task

app = typer.Typer()

Reason = Annotated[str, typer.Option(help="Kept in the task's remarks.")]


@app.command()
def accept(id: TaskId, as_json: AsJson = False) -> None:
    """Make a proposed task part of the plan.

    Example: `mimir task accept 31`
    """
    _report(session.client().task_accept(id), as_json)


@app.command()
def retry(
    id: TaskId,
    answer: Annotated[str, typer.Option(help="An answer or advice for the next attempt.")] = "",
    tries: Annotated[int, typer.Option(help="Leave it at least this many tries.")] = 1,
    only_here: Annotated[
        bool, typer.Option("--only-here", help="Keep the answer from its subtasks and dependents.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Send a task back to the stage where it stopped.

    Example: `mimir task retry 12 --answer "Use the existing OAuth client."`
    """
    _report(session.client().task_retry(id, answer, tries=tries, only_here=only_here), as_json)


@app.command()
def split(
    id: TaskId, titles: Annotated[list[str], typer.Argument(metavar="TITLE...")], as_json: AsJson = False
) -> None:
    """Put subtasks under a task, which comes up again once they are done.

    Example: `mimir task split 12 "Render the form" "Check the password"`
    """
    subtasks = session.client().task_split(id, [NewTask.parse({"title": title}) for title in titles])
    report(subtasks, f"Added {', '.join(task.id for task in subtasks)}.", as_json)


@app.command()
def stop(id: TaskId, reason: Reason = "", as_json: AsJson = False) -> None:
    """Take a task from the agent that is on it. It stays with the PM until `retry`.

    Example: `mimir task stop 12`
    """
    _report(session.client().task_stop(id, reason), as_json)


@app.command()
def approve(id: TaskId, as_json: AsJson = False) -> None:
    """Let a passed change be merged.

    Example: `mimir task approve 12`
    """
    _report(session.client().task_approve(id), as_json)


@app.command()
def decline(id: TaskId, feedback: str, as_json: AsJson = False) -> None:
    """Send a change that waits for approval back, like a rejection.

    Example: `mimir task decline 12 "Keep the old route working."`
    """
    _report(session.client().task_decline(id, feedback), as_json)


@app.command()
def close(
    id: TaskId,
    output: Annotated[str | None, typer.Option(help="What its dependents should know.")] = None,
    merge: Annotated[
        bool | None,
        typer.Option("--merge/--no-merge", help="Merge its submitted change first, or leave that out."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Mark a task done by hand.

    Example: `mimir task close 12`
    """
    task = session.client().task_close(id, output, merge=merge)
    _report(task, as_json)
    if task.stage is Stage.MERGE:
        say("It is done once a run of `mimir work` that reviews has merged it.")


@app.command()
def cancel(id: TaskId, reason: Reason = "", as_json: AsJson = False) -> None:
    """Cancel a task and its open subtasks. Their dependents no longer wait for them.

    Example: `mimir task cancel 12`
    """
    _report(session.client().task_cancel(id, reason), as_json)


def _report(task: Task, as_json: bool) -> None:
    report(task, f"Task {task.id} is {task.status}.", as_json)
