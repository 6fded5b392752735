"""`mimir brief` and `mimir read`."""

import sys
from typing import Annotated

import typer

from mimir.cli.commands.contexts import View
from mimir.cli.support import session
from mimir.cli.support.options import TaskId, given
from mimir.cli.support.output import AsJson, print_json, print_table, say
from mimir.core.briefings.read_request import ReadRequest, TaskPart, line_range
from mimir.core.compositions.views import Level
from mimir.core.text.formatting import printable
from mimir.core.text.packing import Packed

Budget = Annotated[int | None, typer.Option(help="The most tokens to print; else 8,000.")]


def brief(
    id: TaskId,
    role: View = None,
    budget: Annotated[
        int | None, typer.Option(help="Fill this many tokens, for a reader that cannot look things up.")
    ] = None,
    model: Annotated[str | None, typer.Option(help="Fill what this model can be sent.")] = None,
    max_files: Annotated[int | None, typer.Option(help="Show at most this many files.")] = None,
    max_file_tokens: Annotated[int | None, typer.Option(help="Spend at most this on one file.")] = None,
    collapsed: Annotated[
        bool, typer.Option("--collapsed", help="List its parts, without their text.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Print what an agent gets for a task: its text, rules, feedback, notes and likeliest code.

    Example: `mimir brief 12 --role worker`
    """
    briefing = session.client().task_briefing(
        id, role, budget, model=model, max_files=max_files, max_file_tokens=max_file_tokens
    )
    if collapsed and not as_json:
        rows = [[part.section, part.name, part.level, part.tokens] for part in briefing.parts]
        rows += [[each.section, each.name, "left out", 0] for each in briefing.left_out if not each.shown]
        print_table(["Section", "Part", "Shown as", ">Tokens"], rows)
    else:
        print_packed(briefing, as_json)
    if not as_json:
        sections = ", ".join(f"{section.name} {section.tokens:,}" for section in briefing.sections)
        limit = f" of {briefing.budget:,}" if budget or model else ""
        say("\n".join([f"{briefing.tokens:,}{limit} tokens: {sections}.", *briefing.assumptions]))


def read(
    path: Annotated[str | None, typer.Argument(help="A file of the index.")] = None,
    note: Annotated[str | None, typer.Option(help="A note's id.")] = None,
    task: Annotated[str | None, typer.Option(help="A task's id.")] = None,
    part: Annotated[TaskPart, typer.Option(help="Which text of the task.")] = TaskPart.DESCRIPTION,
    symbol: Annotated[
        str | None, typer.Option(help="One definition or section; with no file, from any.")
    ] = None,
    callers: Annotated[bool, typer.Option("--callers", help="Show what calls the symbol.")] = False,
    level: Annotated[Level, typer.Option(help="How much detail.")] = Level.FULL,
    lines: Annotated[str | None, typer.Option(help="A range, such as 10-40.")] = None,
    column: Annotated[int | None, typer.Option(help="Where to start in a very long line.")] = None,
    budget: Budget = None,
    as_json: AsJson = False,
) -> None:
    """Print a file, a note, a symbol or its callers, or one of a task's texts, at any level of detail.

    In a worktree of the project's repository, code is read from that worktree's files.

    Example: `mimir read shop/cart.py --symbol Cart.total`
    """
    asked = given(path=path, note=note, task=task, symbol=symbol, column=column, budget=budget)
    request = ReadRequest.parse(
        asked | {"part": part, "callers": callers, "level": level} | line_range(lines)
    )
    from mimir.client.code.local_files import local_files

    print_packed(session.client().read(request, local_files(request)), as_json)


def print_packed(packed: Packed, as_json: bool) -> None:
    """A pipe gets the very bytes that were counted."""
    if as_json:
        print_json(packed)
    else:
        sys.stdout.buffer.write((printable(packed.text) if sys.stdout.isatty() else packed.text).encode())
        sys.stdout.buffer.flush()
