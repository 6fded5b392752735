"""The steps that an agent takes, as `mimir task` commands."""

from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from mimir.cli.support import session
from mimir.cli.support.options import After, Limit, TaskId, fetch, print_page, text_of
from mimir.cli.support.output import AsJson, print_json, report, say
from mimir.core.work.tasks import Stage
from mimir.core.work.workflow import LEASE_SECONDS, Attempt, Proposal, Standing, Verdict
from mimir.runner import by_hand

if TYPE_CHECKING:
    from mimir.client.clients import AsyncClient

T = TypeVar("T")

_WORKING_DAY = 8 * 3600

app = typer.Typer()

Token = Annotated[str, typer.Option(envvar="MIMIR_TOKEN", help="The token that the claim gave.")]
Speciality = Annotated[
    str | None, typer.Option("--as", help="Skip tasks meant for another workerRole or qcRole.")
]


@app.command()
def claim(
    id: Annotated[str | None, typer.Argument(help="Else the next that is ready.")] = None,
    stage: Annotated[Stage | None, typer.Option(help="Else work, or for a QC key review.")] = None,
    speciality: Speciality = None,
    lease: Annotated[
        int | None, typer.Option(help="The lease's length in seconds; else 300, or with a worktree 8 hours.")
    ] = None,
    worktree: Annotated[
        bool, typer.Option("--worktree", help="Make a git worktree, whose changes `submit` hands in.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Lease a task. Exits with 1 if none is ready.

    Example: `mimir task claim --json`
    """
    if lease is None:
        lease = _WORKING_DAY if worktree else LEASE_SECONDS
    held = session.client().task_claim(id, stage=stage, role=speciality, lease_seconds=lease)
    if held is None:
        own = ", and nobody reviews their own work" if stage is Stage.REVIEW else ""
        why = f"No task is ready for this key{own}: `mimir progress` says where they stand."
        print_json(None) if as_json else say(why)
        raise typer.Exit(1)
    place, advice = _awaited(lambda client: by_hand.take_up(client, held, worktree))
    said = f"Claimed {held.task_id} ({held.title}) for {lease} s, with --token {held.token}\n{advice}"
    report(held.dump() | ({"worktree": place} if place else {}), said.rstrip(), as_json)


@app.command()
def heartbeat(id: TaskId, token: Token, as_json: AsJson = False) -> None:
    """Renew a lease.

    Example: `mimir task heartbeat 12 --token TOKEN`
    """
    held = session.client().task_heartbeat(id, token)
    report(held, f"The lease on {id} lasts until {held.expires_at.astimezone():%H:%M:%S}.", as_json)


@app.command()
def changes(as_json: AsJson = False) -> None:
    """Show what the PM has changed in the tasks that you hold. Your results then count for the new text.

    Example: `mimir task changes`
    """
    found = session.client().task_catch_up()
    report(found, "\n\n".join(map(str, found)) or "Nothing has changed in the tasks that you hold.", as_json)


@app.command()
def submit(
    id: TaskId,
    token: Token,
    output: Annotated[str | None, typer.Option(help="What was done.")] = None,
    file: Annotated[Path | None, typer.Option(help="Read that from a file, or - for standard input.")] = None,
    decisions: Annotated[
        list[str] | None,
        typer.Option("--decision", help="A choice that later tasks must follow. Repeatable."),
    ] = None,
    commit: Annotated[str | None, typer.Option(help="The commit that holds the work, such as HEAD.")] = None,
    as_json: AsJson = False,
) -> None:
    """Hand in the work. With a commit, or a worktree from `claim`, it is reviewed and merged as an agent's is.

    Example: `mimir task submit 12 --token TOKEN --commit HEAD --output "Added the form, with tests."`
    """
    text = text_of(output, file) or ""
    _report(
        _awaited(lambda client: by_hand.hand_in(client, id, token, text, decisions or (), commit)), as_json
    )


@app.command()
def review(
    id: TaskId,
    token: Token,
    passed: Annotated[bool, typer.Option("--pass/--reject")],
    feedback: Annotated[str, typer.Option(help="What the next worker should know.")] = "",
    issues: Annotated[list[str] | None, typer.Option("--issue", help="Something wrong. Repeatable.")] = None,
    fixes: Annotated[list[str] | None, typer.Option("--fix", help="Something to change. Repeatable.")] = None,
    score: Annotated[float | None, typer.Option(help="From 0 to 100.")] = None,
    as_json: AsJson = False,
) -> None:
    """Give a verdict on a submission, after `claim --stage review`.

    Example: `mimir task review 12 --token TOKEN --reject --fix "Escape the user's name"`
    """
    fields = {"feedback": feedback, "issues": issues or [], "requiredFixes": fixes or []}
    _end(
        session.client().task_review(id, token, Verdict.parse(fields | {"passed": passed, "score": score})),
        as_json,
    )


@app.command()
def release(
    id: TaskId,
    token: Token,
    reason: Annotated[str, typer.Option()] = "",
    failed: Annotated[bool, typer.Option("--failed", help="Count it as a try.")] = False,
    as_json: AsJson = False,
) -> None:
    """Give a task back.

    Example: `mimir task release 12 --token TOKEN --reason "Out of quota"`
    """
    _end(session.client().task_release(id, token, reason, failed=failed), as_json)


@app.command()
def ask(id: TaskId, question: str, token: Token, as_json: AsJson = False) -> None:
    """Give a task to the PM with a question.

    Example: `mimir task ask 12 "Which provider signs users in?" --token TOKEN`
    """
    _end(session.client().task_ask(id, token, question), as_json)


@app.command()
def propose(
    title: Annotated[str, typer.Option()],
    description: Annotated[str, typer.Option()] = "",
    requirements: Annotated[str, typer.Option()] = "",
    files: Annotated[list[str] | None, typer.Option("--file", help="A path that it would change.")] = None,
    as_json: AsJson = False,
) -> None:
    """Suggest work for the PM to accept.

    Example: `mimir task propose --title "Rate-limit sign-in"`
    """
    fields = {"title": title, "description": description, "requirements": requirements, "files": files or []}
    _report(session.client().task_propose(Proposal.parse(fields)), as_json)


@app.command()
def attempts(id: TaskId, limit: Limit = None, after: After = None, as_json: AsJson = False) -> None:
    """List every lease that a task has had, with its result.

    Example: `mimir task attempts 12`
    """

    def row(it: Attempt) -> list[object]:
        said = (
            [it.verdict.feedback, *it.verdict.issues, *it.verdict.required_fixes]
            if it.verdict
            else [it.output]
        )
        summary = " ".join(" ".join([*said, it.reason]).split())[:200]
        return [
            it.id,
            it.attempt_number,
            it.stage,
            it.agent,
            f"{it.started_at.astimezone():%F %T}",
            it.outcome,
            summary,
        ]

    page = fetch(partial(session.client().task_attempts, id), limit, after)
    print_page(page, as_json, [">Attempt", ">Try", "Stage", "Agent", "Started", "Outcome", "Said"], row)


def _awaited(step: Callable[["AsyncClient"], Awaitable[T]]) -> T:
    import asyncio

    from mimir.client.clients import AsyncClient

    async def run() -> T:
        async with AsyncClient(settings=session.client().settings) as client:
            return await step(client)

    return asyncio.run(run())


def _end(standing: Standing, as_json: bool) -> None:
    _awaited(lambda client: by_hand.put_down(client, standing.task_id))
    _report(standing, as_json)


def _report(standing: Standing, as_json: bool) -> None:
    report(standing, f"Task {standing.task_id} is {standing}", as_json)
