"""`mimir task`: writing and reading tasks. The steps of the workflow are added by `workflow` and `steering`."""

from functools import partial
from typing import Annotated, Any

import typer

from mimir.cli.commands.work import pm_actions, undoing, workflow
from mimir.cli.support import session
from mimir.cli.support.options import (
    After,
    Expect,
    Limit,
    MetadataJson,
    TaskId,
    fetch,
    given,
    in_project,
    json_of,
    print_page,
)
from mimir.cli.support.outdated import tell_outdated
from mimir.cli.support.output import AsJson, record_text, report, say
from mimir.core.base.errors import Refused
from mimir.core.base.record import Page
from mimir.core.contexts.scopes import without_empty
from mimir.core.work.revisions import net
from mimir.core.work.tasks import NewTask, Priority, Stage, Status, Task, TaskFilter, TaskPatch

app = typer.Typer(help="Add, list and change tasks, and take them through the workflow by hand.")

Text = Annotated[str | None, typer.Option()]
Criteria = Annotated[str | None, typer.Option("--criteria", help="How QC will judge it.")]
Parent = Annotated[str | None, typer.Option(help="The task that it is a subtask of.")]
Dependencies = Annotated[
    list[str] | None, typer.Option("--depends-on", help="A task to wait for. Repeatable.")
]
Files = Annotated[list[str] | None, typer.Option("--file", help="A path that it will change. Repeatable.")]
Share = Annotated[
    bool | None, typer.Option("--share-criteria/--hide-criteria", help="Let workers read them.")
]
AllowEmpty = Annotated[bool | None, typer.Option(help="Whether it can be done without changing a file.")]
Retries = Annotated[int | None, typer.Option(help="Tries after the first; else 2.")]


@app.command()
def add(
    title: Annotated[str, typer.Option()],
    id: Annotated[str | None, typer.Option(help="Else the next free number.")] = None,
    description: Text = None,
    requirements: Text = None,
    verification_criteria: Criteria = None,
    status: Status | None = None,
    priority: Priority | None = None,
    parent: Parent = None,
    dependencies: Dependencies = None,
    files: Files = None,
    worker_role: Text = None,
    qc_role: Text = None,
    max_retries: Retries = None,
    share_criteria: Share = None,
    allow_empty: AllowEmpty = None,
    metadata: MetadataJson = None,
    as_json: AsJson = False,
) -> None:
    """Add a task.

    Example: `mimir task add --id login --title "Add a login form" --file app/login.py --depends-on users`
    """
    fields = {name: value for name, value in _fields(locals()).items() if value is not None}
    task = session.client().task_create(NewTask.parse(fields | {"title": title}))
    report(task, f"Added task {task.id}.", as_json)


@app.command()
def update(
    id: TaskId,
    title: Text = None,
    description: Text = None,
    requirements: Text = None,
    verification_criteria: Criteria = None,
    status: Status | None = None,
    priority: Priority | None = None,
    parent: Parent = None,
    dependencies: Dependencies = None,
    files: Files = None,
    worker_role: Text = None,
    qc_role: Text = None,
    max_retries: Retries = None,
    share_criteria: Share = None,
    allow_empty: AllowEmpty = None,
    metadata: MetadataJson = None,
    expected_version: Expect = None,
    as_json: AsJson = False,
) -> None:
    """Change a task. A list that is given replaces the old one, and an empty value clears a field.

    Example: `mimir task update login --priority high --parent ""`
    """
    patch = TaskPatch.parse(_fields(locals() | {"id": None}))
    task = session.client().task_update(id, patch, expected_version=expected_version)
    report(task, f"Task {task.id} is at version {task.version}.", as_json)
    if patch.model_fields_set & {"title", "description", "requirements", "verification_criteria"}:
        tell_outdated()


@app.command("list")
def list_tasks(
    status: Status | None = None,
    priority: Priority | None = None,
    parent: Annotated[str | None, typer.Option(help="Only this task's subtasks.")] = None,
    worker_role: Text = None,
    file: Annotated[str | None, typer.Option(help="Only tasks that name this path, or changed it.")] = None,
    limit: Limit = None,
    after: After = None,
    as_json: AsJson = False,
) -> None:
    """List tasks, oldest first.

    Example: `mimir task list --status needs_pm`
    """
    only = TaskFilter.parse(
        given(
            status=status,
            priority=priority,
            parent=parent,
            worker_role=worker_role,
            file=file and in_project(file),
        )
    )
    _print(fetch(partial(session.client().tasks, only), limit, after), as_json)


@app.command()
def ready(
    stage: Annotated[Stage | None, typer.Option(help="Else work, or for a QC key review.")] = None,
    speciality: workflow.Speciality = None,
    limit: Limit = None,
    after: After = None,
    as_json: AsJson = False,
) -> None:
    """List the tasks that wait for nothing, in the order that they are handed out.

    Example: `mimir task ready --limit 5`
    """
    _print(fetch(partial(session.client().ready_tasks, stage=stage, role=speciality), limit, after), as_json)


@app.command()
def show(id: TaskId, as_json: AsJson = False) -> None:
    """Show a task.

    Example: `mimir task show login`
    """
    task = session.client().task(id)
    hidden = {"position", "shareCriteria", "reviewsLapsed", "triesSpent", "freeTries"}
    hidden |= set() if task.text_revision > 1 else {"textRevision"}
    hidden |= set() if task.allow_empty else {"allowEmpty"}
    texts = {"answers": "\n".join(map(str, task.answers)), "remarks": "\n".join(task.remarks)}
    texts["acceptedDecisions"] = "\n".join(task.accepted_decisions)
    texts["amendments"] = "\n".join(f"{it.subject}:\n{it.text}" for it in net(task.amendments))
    if task.original_requirements == task.requirements:
        hidden.add("originalRequirements")
    report(
        task,
        record_text(
            {name: texts.get(name, it) for name, it in without_empty(task).items() if name not in hidden}
        ),
        as_json,
    )


@app.command()
def delete(
    id: TaskId,
    recursive: Annotated[bool, typer.Option("--recursive", help="Delete its subtasks too.")] = False,
    expected_version: Expect = None,
    as_json: AsJson = False,
) -> None:
    """Delete a task and its attempts for good. `cancel` keeps them.

    Example: `mimir task delete login --recursive`
    """
    ids = session.client().task_delete(id, expected_version=expected_version, recursive=recursive)
    report(ids, f"Deleted {', '.join(ids)}.", as_json)


app.add_typer(workflow.app)
app.add_typer(pm_actions.app)
app.add_typer(undoing.app)


def _fields(options: dict[str, Any]) -> dict[str, Any]:
    fields = {name: value for name, value in options.items() if name in NewTask.model_fields}
    fields["files"] = options["files"] and [in_project(path) for path in options["files"]]
    return given(**fields | {"metadata": json_of(options["metadata"], "--metadata")})


def _print(page: Page[Task], as_json: bool) -> None:
    def row(task: Task) -> list[object]:
        status = "ready" if task.ready else "blocked" if task.status is Status.PENDING else task.status
        return [task.id, status, task.priority, task.title, task.holder]

    if not page.items and not as_json:
        try:
            session.client().project()
        except Refused as error:  # its name may be mistyped
            return say(str(error))
    return print_page(page, as_json, ["Id", "Status", "Priority", "Title", "Held by"], row)
