"""`mimir memory`."""

from functools import partial
from typing import Annotated

import typer

from mimir.cli.support import session
from mimir.cli.support.options import After, Limit, Share, fetch, given, print_page, roles_named
from mimir.cli.support.output import AsJson, report, say
from mimir.core.access.roles import AgentType
from mimir.core.base.record import Page
from mimir.core.conversations.messages import read_all
from mimir.core.memory.records import Memory, MemoryKind

app = typer.Typer(help="What agents remember. A memory is its owner's alone until it is shared.")

About = Annotated[str | None, typer.Option(help="The id of the user or agent that it concerns.")]
OfKind = Annotated[MemoryKind | None, typer.Option(help="Only those of this kind.")]


@app.command()
def remember(
    text: str,
    kind: Annotated[
        MemoryKind, typer.Option(help="A procedural one is always recalled.")
    ] = MemoryKind.EPISODIC,
    key: Annotated[str | None, typer.Option(help="Supersede the memory that has this key.")] = None,
    about: About = None,
    source: Annotated[str, typer.Option(help="Where it was learned.")] = "",
    task: Annotated[str | None, typer.Option(help="The task that it came from.")] = None,
    file: Annotated[list[str] | None, typer.Option(help="A file that it bears on. Repeatable.")] = None,
    share: Share = None,
    everyone: Annotated[bool, typer.Option("--everyone", help="Share it with the whole project.")] = False,
    as_json: AsJson = False,
) -> None:
    """Remember something.

    Example: `mimir memory remember "The dev server is on port 9000" --key port --everyone`
    """
    roles = list(AgentType) if everyone else roles_named(share) or []
    fields = given(key=key, about=about, task_id=task) | {"files": file or [], "shared_with": roles}
    stored = session.client().memory_remember(text, kind=kind, source=source, **fields)
    report(stored, str(stored), as_json)


@app.command("list")
def list_memories(
    kind: OfKind = None,
    about: About = None,
    everyone: Annotated[
        bool, typer.Option("--all", help="For a PM: other agents' private ones too.")
    ] = False,
    limit: Limit = None,
    after: After = None,
    as_json: AsJson = False,
) -> None:
    """List current memories, latest first.

    Example: `mimir memory list --kind procedural`
    """
    _print(
        fetch(partial(session.client().memories, kind=kind, about=about, everyone=everyone), limit, after),
        as_json,
    )


@app.command()
def search(
    text: str,
    kind: OfKind = None,
    limit: Annotated[int, typer.Option(help="List at most this many.")] = 10,
    as_json: AsJson = False,
) -> None:
    """Find memories by relevance.

    Example: `mimir memory search "flaky tests"`
    """
    _print(Page[Memory](items=session.client().memory_search(text, kind=kind, first=limit)), as_json)


@app.command()
def recall(
    text: Annotated[str, typer.Argument(help="The message that is being answered.")] = "",
    channel: Annotated[str | None, typer.Option(help="The conversation that it came in.")] = None,
    author: Annotated[str | None, typer.Option(help="The id of who wrote it.")] = None,
    budget: Annotated[int | None, typer.Option(help="The most tokens in all; else 4,000.")] = None,
    as_json: AsJson = False,
) -> None:
    """Print what an agent should know before it answers: text for its system prompt, then recent messages.

    Example: `mimir memory recall "Which port do we use?" --channel support --author 123456`
    """
    found = session.client().recall(text, channel=channel, author=author, budget=budget)
    lines = [f"{message.speaker}> {message.text}" for message in read_all(found.messages)]
    report(found, "\n".join([found.system, *lines]), as_json)
    for failure in found.failures:
        say(str(failure))


@app.command()
def history(
    key: str, about: About = None, limit: Limit = None, after: After = None, as_json: AsJson = False
) -> None:
    """List every value that a key has had, oldest first.

    Example: `mimir memory history port`
    """
    _print(fetch(partial(session.client().memory_history, key, about=about), limit, after), as_json)


@app.command()
def forget(id: str, as_json: AsJson = False) -> None:
    """Delete a memory, with the earlier values under its key.

    Example: `mimir memory forget m-1f3a9c07be`
    """
    gone = session.client().memory_forget(id)
    report(gone, f"Forgot {', '.join(gone)}.", as_json)


def _print(page: Page[Memory], as_json: bool) -> None:
    def row(it: Memory) -> list[object]:
        kind = "superseded" if it.superseded_at else it.kind
        return [it.id, kind, it.key, it.about, it.text, it.owner, ", ".join(it.shared_with).lower()]

    print_page(page, as_json, ["Id", "Kind", "Key", "About", "Text", "Owner", "Shared with"], row)
