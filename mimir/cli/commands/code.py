"""`mimir index`, `mimir impact` and `mimir suggest`."""

import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from mimir.cli.support import session
from mimir.cli.support.options import TaskId, fetch, in_project, print_page
from mimir.cli.support.output import AsJson, print_json, print_table, report, say
from mimir.core.base import limits
from mimir.core.base.errors import Refused
from mimir.core.code.impact import DEFAULT_DEPTH, ImpactRequest, impact_text
from mimir.core.code.index import Patterns, Whitelist
from mimir.core.text.decoding import read_text

if TYPE_CHECKING:
    from mimir.client.code.scan import Progress, ScanReport


def _wildcards(help: str) -> object:
    return typer.Option(metavar="WILDCARD", help=f"{help} May be repeated.")


def index(
    folder: Annotated[Path | None, typer.Argument(metavar="DIR", help="The root; else the last one.")] = None,
    include: Annotated[list[str] | None, _wildcards('Take only these files; "" takes all again.')] = None,
    exclude: Annotated[list[str] | None, _wildcards('Leave out these files; "" leaves none out.')] = None,
    add: Annotated[list[str] | None, _wildcards("Put these on the whitelist, keeping its patterns.")] = None,
    remove: Annotated[list[str] | None, _wildcards("Take these off it, keeping its patterns.")] = None,
    watch: Annotated[bool, typer.Option("--watch", help="Go on indexing changes until interrupted.")] = False,
    listing: Annotated[bool, typer.Option("--list", help="Only list the indexed files.")] = False,
    skipped: Annotated[bool, typer.Option("--skipped", help="Only list the skipped files, and why.")] = False,
    as_json: AsJson = False,
) -> None:
    """Index a folder's code, which makes the whitelist of what agents may see. Only changes are sent.

    Git's ignore rules apply. Wildcards are written as in a .gitignore, and kept for later scans.

    Example: `mimir index . --exclude "*.csv" --watch`
    """
    from mimir.client.code.indexer import Indexer

    client = session.client(uses_repository=True)
    if (listing or skipped) and (folder or include or exclude or add or remove or watch):
        raise Refused("--list and --skipped do not scan: give them with no folder and no wildcards.")
    if listing:
        headers = ["Path", "Language", ">Lines", ">Symbols"]
        return print_page(
            fetch(client.index_entries, None, None), as_json, headers, lambda it: [*dict(it).values()]
        )
    whitelist = client.whitelist()
    if skipped:
        rows = ([each.path, each.reason] for each in whitelist.skipped)
        return print_json(whitelist.skipped) if as_json else print_table(["Path", "Reason"], rows)
    with progress_bar() as progress:
        scanned = Indexer(client, progress).index(folder, _patterns(whitelist, include, exclude, add, remove))
    if folder and whitelist.root not in (None, scanned.folder):
        say(f"The project's root was {whitelist.root}. To index both, give each its own --project.")
    if add and not scanned.added:
        say("That added no file: it is indexed already, skipped, ignored by git, or not under the root.")
    report(scanned, describe_scan(scanned), as_json)
    if watch:
        say("Watching for changes. Press Ctrl-C to stop.")
        sys.stdout.flush()
        with suppress(KeyboardInterrupt):
            for scanned in Indexer(client).watch():
                report(scanned, describe_scan(scanned), as_json)
                sys.stdout.flush()
    return None


def impact(
    path: Annotated[str | None, typer.Argument(metavar="PATH")] = None,
    symbol: Annotated[str | None, typer.Option(metavar="NAME", help="Only this definition.")] = None,
    task: Annotated[
        str | None, typer.Option(metavar="ID", help="A task's change, or else its files.")
    ] = None,
    diff: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A git diff; - for standard input.")
    ] = None,
    depth: Annotated[
        int, typer.Option(min=1, max=limits.IMPACT_DEPTH, help="Follow callers this far.")
    ] = DEFAULT_DEPTH,
    as_json: AsJson = False,
) -> None:
    """Say what a change will reach: its callers, the tests that reach it, and the open tasks in their files.

    Example: `mimir impact src/cart.py --symbol Cart.total`, or `git diff | mimir impact --diff -`
    """
    subject = {
        "path": path and in_project(path),
        "symbol": symbol,
        "task_id": task,
        "diff": diff and read_text(diff),
    }
    found = session.client().impact(ImpactRequest.parse({**subject, "depth": depth}))
    report(found, impact_text(found), as_json)


def suggest(
    id: TaskId,
    limit: Annotated[int, typer.Option(min=1, max=1000, help="List at most this many.")] = 20,
    as_json: AsJson = False,
) -> None:
    """Rank the code that a task is most likely to need, with the reasons. A briefing takes it in this order.

    Example: `mimir suggest 12`
    """
    found = session.client().task_suggestions(id, first=limit)
    if as_json:
        print_json(found)
    elif not found:
        say("No indexed code matches the task's text. `mimir index DIR` indexes a folder.")
    else:
        rows = (
            [
                f"{it.path}:{it.start_line}-{it.end_line}",
                it.symbol,
                it.score,
                it.tokens,
                "; ".join(it.reasons),
            ]
            for it in found
        )
        print_table(["Lines", "Symbol", ">Score", ">Tokens", "Why"], rows)


def _patterns(
    stored: Whitelist,
    include: Sequence[str] | None,
    exclude: Sequence[str] | None,
    add: Sequence[str] | None,
    remove: Sequence[str] | None,
) -> Patterns:
    def cleaned(wildcards: Sequence[str] | None) -> list[str]:
        return [it[1:] if it.startswith("./") else it for it in wildcards or () if it]

    patterns = Patterns.parse(
        {
            "include": cleaned(include) if include else stored.include,
            "exclude": cleaned(exclude) if exclude else stored.exclude,
        }
    )
    for pattern in cleaned(remove):
        patterns = patterns.removing(pattern)
    for pattern in cleaned(add):
        patterns = patterns.adding(pattern)
    return patterns


@contextmanager
def progress_bar() -> Iterator["Progress | None"]:
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Indexing", total=None)
        yield lambda done, total: bar.update(
            task, completed=done, total=total, description="Indexing" if done < total else "Linking"
        )


def describe_scan(scan: "ScanReport") -> str:
    changes = {"added": scan.added, "changed": scan.changed, "renamed": scan.renamed, "removed": scan.removed}
    counts = ", ".join(f"{len(paths):,} {name}" for name, paths in changes.items() if paths)
    size = f"{_many(scan.file_count, 'file')} and {_many(scan.symbol_count, 'symbol')}"
    lines = [f"Indexed {size} in {scan.folder}: {counts or 'nothing changed'}."]
    if scan.commit_count:
        lines.append(f"The history holds {_many(scan.commit_count, 'commit')}.")
    if reasons := Counter(each.reason.replace("_", " ") for each in scan.skipped):
        why = ", ".join(f"{count:,} {reason}" for reason, count in reasons.most_common())
        lines.append(f"Skipped {why}: `mimir index --skipped` lists them.")
    if scan.unparsed:
        lines.append(f"Indexed as plain text, as the parser gave no answer: {', '.join(scan.unparsed)}")
    return "\n".join(lines)


def _many(count: int, thing: str) -> str:
    return f"{count:,} {thing}{'s' * (count != 1)}"
