"""`mimir progress`, `mimir why` and `mimir events`."""

from typing import Annotated

import typer

from mimir.cli.support import session
from mimir.cli.support.options import TaskId
from mimir.cli.support.output import AsJson, report
from mimir.core.text.formatting import printable
from mimir.core.work.events import Event
from mimir.core.work.schedule import schedule_text
from mimir.core.work.tasks import Status
from mimir.core.work.workflow import Progress


def progress(as_json: AsJson = False) -> None:
    """Count the tasks by status, and say whether the plan is finished or stuck.

    Example: `mimir progress`
    """
    found = session.client().progress()
    text = f"{found.state.capitalize()}: {tally(found)}." if found.total else "There are no tasks yet."
    report(found, text, as_json)


def tally(found: Progress) -> str:
    counts = {"ready": found.ready, "blocked": found.pending - found.ready}
    counts |= {status: getattr(found, status) for status in Status if status is not Status.PENDING}
    return ", ".join(f"{count:,} {name}" for name, count in counts.items() if count) or "no tasks"


def schedule(as_json: AsJson = False) -> None:
    """Show the critical path, how many tasks can run side by side, and which ready tasks will collide on files.

    Example: `mimir schedule`
    """
    found = session.client().schedule()
    report(found, schedule_text(found), as_json)


def why(id: TaskId, as_json: AsJson = False) -> None:
    """Say what a task waits for.

    Example: `mimir why 12`
    """
    blockers = session.client().task_blockers(id)
    text = (
        "\n".join(blocker.message for blocker in blockers) or "It waits for nothing: a worker can claim it."
    )
    report({"taskId": id, "ready": not blockers, "blockers": blockers}, text, as_json)


def events(
    task: Annotated[str | None, typer.Option(help="Only this task's events.")] = None,
    after: Annotated[int, typer.Option(help="Start after this event's number.")] = 0,
    follow: Annotated[bool, typer.Option("--follow", "-f", help="Keep waiting for more.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print a JSON object a line.")] = False,
) -> None:
    """Print what has happened in the project, oldest first.

    Example: `mimir events --follow`
    """
    client = session.client()
    while True:
        feed = client.events(after, task_id=task, wait_seconds=30 if follow else 0)
        for event in feed.items:
            print(event.model_dump_json() if as_json else printable(_line(event)), flush=True)
        if not (feed.items or follow):
            return
        after = feed.cursor


def _line(event: Event) -> str:
    change = f" -> {event.to_status}" if event.to_status else ""
    subject = event.task_id or event.subject or ""
    return f"{event.id:>5}  {event.at.astimezone():%F %T}  {event.actor}  {event.kind} {subject}{change}".rstrip()
