"""`mimir conversation`."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from mimir.cli.support import session
from mimir.cli.support.chart import chart
from mimir.cli.support.options import After, Limit, Share, fetch, given, print_page, roles_named
from mimir.cli.support.output import AsJson, print_json, report, say
from mimir.client.conversation_import import import_messages
from mimir.core.base import limits
from mimir.core.conversations.settings import CompactionSettings, Strategy
from mimir.core.conversations.stored import Conversation, Usage
from mimir.core.text.llm_models import model_budget
from mimir.runner.agents.conversation_file import read_request

app = typer.Typer(help="Stored conversations: their usage, compaction and checkpoints.")

Name = Annotated[str, typer.Argument(metavar="ID")]
Items = Annotated[list[str] | None, typer.Option(help="Repeatable.")]


@app.command()
def save(
    id: Name,
    title: Annotated[str | None, typer.Option()] = None,
    task: Annotated[str | None, typer.Option(help="The task whose briefing resumes from it.")] = None,
    share: Share = None,
    model: Annotated[str | None, typer.Option(help="The model whose window it must fit.")] = None,
    budget: Annotated[int | None, typer.Option(help="Its limit in tokens, in place of the model's.")] = None,
    auto_checkpoint: Annotated[bool | None, typer.Option(help="Take a checkpoint past 70%.")] = None,
    checkpoint_every: Annotated[int | None, typer.Option(help="Take one every so many iterations.")] = None,
    keep_iterations: Annotated[int | None, typer.Option(help="Those that a checkpoint keeps whole.")] = None,
    as_json: AsJson = False,
) -> None:
    """Start a conversation, or change its options.

    Example: `mimir conversation save login-1 --task login --share worker --model gpt-5 --auto-checkpoint`
    """
    if model and budget is None:  # here, where the user's own rows of the model table are
        allowed = model_budget(model)
        budget = allowed.tokens
        for assumption in allowed.assumptions:
            say(assumption)
    options = given(title=title, task_id=task, shared_with=roles_named(share), model=model, budget=budget)
    options |= given(
        auto_checkpoint=auto_checkpoint, checkpoint_every=checkpoint_every, keep_iterations=keep_iterations
    )
    _report(session.client().conversation_save(id, **options), as_json)


@app.command()
def append(
    id: Name,
    file: Annotated[Path, typer.Argument(help="A JSON list of messages, or - for standard input.")],
    prompt_tokens: Annotated[int | None, typer.Option(help="The total as the provider counted it.")] = None,
    as_json: AsJson = False,
) -> None:
    """Add messages as one iteration.

    Example: `mimir conversation append login-1 turn.json`
    """
    messages = read_request(file)["messages"]
    _report(session.client().conversation_append(id, messages, prompt_tokens=prompt_tokens), as_json)


@app.command("import")
def import_conversation(
    file: Annotated[
        Path, typer.Argument(help="A session's log of Claude Code, Codex or Gemini CLI, or messages.")
    ],
    id: Annotated[str | None, typer.Option(help="Else the file's name.")] = None,
    task: Annotated[str | None, typer.Option(help="The task that it is about.")] = None,
    share: Share = None,
    as_json: AsJson = False,
) -> None:
    """Store a conversation, with credentials masked. Importing it again adds what the file has gained.

    Example: `mimir conversation import ~/.claude/projects/-home-ada-shop/4f1c.jsonl --task login`
    """
    request, name = read_request(file), id or file.stem[-limits.ID_CHARACTERS :]
    system = [{"role": "system", "content": request["system"]}] if request.get("system") else []
    options = given(task_id=task, shared_with=roles_named(share))
    _report(import_messages(session.client(), name, system + request["messages"], **options), as_json)


@app.command("list")
def list_conversations(
    task: Annotated[str | None, typer.Option(help="Only those about this task.")] = None,
    limit: Limit = None,
    after: After = None,
    as_json: AsJson = False,
) -> None:
    """List conversations, oldest first.

    Example: `mimir conversation list --task login`
    """

    def row(it: Conversation) -> list[object]:
        return [it.id, it.owner, it.task_id, it.iteration, it.tokens, f"{it.utilization:.0%}", it.level]

    page = fetch(partial(session.client().conversations, task_id=task), limit, after)
    print_page(page, as_json, ["Id", "Owner", "Task", ">Iterations", ">Tokens", ">Used", "Level"], row)


@app.command()
def stats(id: Name, as_json: AsJson = False) -> None:
    """Show a conversation's size, and its usage over time.

    Example: `mimir conversation stats login-1`
    """
    client = session.client()
    it, usage = client.conversation(id), fetch(partial(client.conversation_history, id), None, None).items
    lines = [
        str(it),
        f"{it.messages_stored:,} messages, {it.messages_archived:,} of them archived. "
        f"The peak was {it.peak_tokens:,} tokens, and {it.tokens_saved:,} have been saved.",
        *(["", chart(it, usage)] if usage else []),
    ]
    report(it.dump() | {"usage": usage}, "\n".join(lines), as_json)


@app.command()
def history(id: Name, limit: Limit = None, after: After = None, as_json: AsJson = False) -> None:
    """List what was done to a conversation: appends, compactions, checkpoints and archivings.

    Example: `mimir conversation history login-1`
    """

    def row(it: Usage) -> list[object]:
        steps = ", ".join(step.name + " (undone)" * step.undone for step in it.steps)
        return [
            f"{it.at.astimezone():%Y-%m-%d %H:%M:%S}",
            it.iteration,
            it.kind,
            f"{it.change:+,}",
            it.tokens,
            steps,
        ]

    page = fetch(partial(session.client().conversation_history, id), limit, after)
    print_page(page, as_json, ["When", ">Iteration", "What", ">Change", ">Tokens", "Steps"], row)


@app.command()
def compact(
    id: Name,
    budget: Annotated[int | None, typer.Option(help="Fit this many tokens, not its own budget.")] = None,
    strategy: Annotated[Strategy | None, typer.Option(help="How to make it smaller.")] = None,
    settings: Annotated[Path | None, typer.Option(help="Read this in place of mimir.toml.")] = None,
    as_json: AsJson = False,
) -> None:
    """Make a conversation smaller. What is cut can be fetched back.

    Example: `mimir conversation compact login-1 --strategy summarize`
    """
    chosen = CompactionSettings.load(settings, strategy=strategy).model_dump(mode="json", exclude_unset=True)
    _report(session.client().conversation_compact(id, budget=budget, **chosen), as_json)


@app.command()
def checkpoint(
    id: Name,
    completed: Items = None,
    in_progress: Items = None,
    pending: Items = None,
    error: Items = None,
    as_json: AsJson = False,
) -> None:
    """Put a summary in the place of the old iterations. Without options, it is drawn from the messages.

    Example: `mimir conversation checkpoint login-1 --completed "The form" --pending "Its tests"`
    """
    items = given(
        completed=completed or None,
        in_progress=in_progress or None,
        pending=pending or None,
        errors=error or None,
    )
    _report(session.client().conversation_checkpoint(id, **items), as_json)


@app.command()
def resume(
    id: Name,
    budget: Annotated[int | None, typer.Option(help="Fit this many tokens, not its own budget.")] = None,
    as_json: AsJson = False,
) -> None:
    """Print the messages that a fresh agent carries on from.

    Example: `mimir conversation resume login-1 > messages.json`
    """
    resumed = session.client().conversation_resume(id, budget=budget)
    print_json(resumed if as_json else resumed.messages)
    for warning in () if as_json else resumed.warnings:
        say(warning)


@app.command()
def archive(
    id: Name,
    keep: Annotated[int | None, typer.Option(help="The iterations to keep; else its own setting, 5.")] = None,
    as_json: AsJson = False,
) -> None:
    """Set old iterations aside, with no summary. They no longer count.

    Example: `mimir conversation archive login-1 --keep 10`
    """
    _report(session.client().conversation_archive(id, keep=keep), as_json)


@app.command()
def cut(reference: str, as_json: AsJson = False) -> None:
    """Print what was cut, by the reference left in its place.

    Example: `mimir conversation cut cut-5e884898da28`
    """
    part = session.client().cut(reference)
    report(part, part.text, as_json)


@app.command()
def delete(id: Name, as_json: AsJson = False) -> None:
    """Delete a conversation with its messages, history and cuts.

    Example: `mimir conversation delete login-1`
    """
    report([session.client().conversation_delete(id)], f"Deleted {id}.", as_json)


def _report(conversation: Conversation, as_json: bool) -> None:
    report(conversation, str(conversation), as_json)
