"""`mimir plan`."""

import asyncio
import shlex
from pathlib import Path
from typing import Annotated

import typer

from mimir.cli.support import session
from mimir.cli.support.output import AsJson, report, say
from mimir.cli.support.plan_diff import in_full
from mimir.cli.support.prompts import Yes, agreed
from mimir.client.clients import Client
from mimir.client.code.listing import whitelisted
from mimir.client.code.private_files import keep_private
from mimir.client.plans.apply_snapshot import apply, exported
from mimir.core.base.errors import Refused
from mimir.core.base.settings import DEFAULT_PROJECT
from mimir.core.code.index import Patterns
from mimir.core.plans.proposals import missing_paths
from mimir.core.plans.snapshots import changes, snapshot
from mimir.core.text.formatting import printable
from mimir.local.repository.discovery import find_root

_MOST_OUTLINE_TOKENS = 20_000


def plan(
    spec: Annotated[Path, typer.Argument(help="What is to be built, as text or Markdown.")],
    command: Annotated[list[str], typer.Argument(metavar="-- COMMAND...", help="Your agent.")],
    budget: Annotated[int, typer.Option(min=1, help="The most tokens in its prompt.")] = 50_000,
    retries: Annotated[int, typer.Option(min=0, max=20, help="How often an invalid reply goes back.")] = 2,
    timeout: Annotated[
        int, typer.Option(min=1, max=86_400, help="The seconds that one reply may take.")
    ] = 1800,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show the difference, and store nothing.")
    ] = False,
    yes: Yes = False,
    as_json: AsJson = False,
) -> None:
    """Have your agent turn a spec into tasks, see the difference, and approve it. Exits with 1 if you decline.

    The agent gets the spec, the rules and research, an outline of the code and the current plan on standard input.
    It prints tasks, rules and notes.

    Example: `mimir plan SPEC.md -- claude -p`
    """
    from mimir.client.code.indexer import Indexer
    from mimir.runner.agents.planner import Planner, read_spec
    from mimir.runner.agents.process import Command

    written, agent = read_spec(spec, find_root()), Command.of(command, Path.cwd())
    client = session.client()
    project = client.settings.project or client.me().project or DEFAULT_PROJECT
    planner = Planner(agent, session.settings(project=project), budget, retries, timeout)
    current = exported(client)
    Indexer(client).refresh()
    if not (outline := client.index_outline(min(budget // 4 + 1, _MOST_OUTLINE_TOKENS))):
        say("No code is indexed, so the agent gets no outline of it: `mimir index .` mends that.")
    say(f"Asking {command[0]} for a plan.")
    proposal = asyncio.run(planner.ask(written, current, outline, say))

    before = snapshot(current)
    difference = changes(before, proposal.records)
    kept = [f"= task {id} is finished or under way, and stays as it is" for id in proposal.kept]
    missing = missing_paths(before, proposal.records, whitelisted(_root(client), Patterns()))
    doubts = [
        f"? {path} does not exist" + (f". The nearest that do: {', '.join(near)}" if near else " yet")
        for path, near in missing.items()
    ]
    if lines := "\n".join([*in_full(difference), *kept, *doubts]):
        say(lines) if as_json else print(printable(lines), flush=True)
    again = shlex.join(["mimir", "plan", str(spec), "--", "cat", str(planner.last_reply)])
    reuse = f"To use this reply again, edited or not: {again}"
    offered = bool(difference) and not dry_run
    outcome = f"Nothing was stored. {reuse}" if difference else "The plan needs no change."
    if applied := offered and (yes or agreed("Store these changes?", default=False)):
        try:
            apply(client, current, before, proposal.records)
        except Refused as refusal:  # the project moved on while the agent was thinking
            raise Refused(f"{refusal} {reuse}", refusal.code) from None
        keep_private(client, spec)
        outcome = f"Changes stored: {len(difference):,}."
    report(
        {"applied": applied, "changes": difference, "kept": proposal.kept, "missingPaths": missing},
        outcome,
        as_json,
    )
    if offered and not applied:
        raise typer.Exit(1)


def _root(client: Client) -> Path:
    indexed = client.whitelist().root
    return Path(indexed) if indexed and Path(indexed).is_dir() else find_root()
