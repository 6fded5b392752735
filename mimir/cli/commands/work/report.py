"""`mimir report`."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from typing import Annotated, NamedTuple

import typer

from mimir.cli.support import session
from mimir.cli.support.output import AsJson, print_json, print_table
from mimir.core.base.errors import Refused
from mimir.core.text.formatting import markdown_text, one_line
from mimir.core.work.report import Report

_UNITS = {"s": "seconds", "m": "minutes", "h": "hours", "d": "days", "w": "weeks"}
_MOST_ROWS = 50


class _Table(NamedTuple):
    heading: str
    headers: list[str]
    rows: list[list[str]]


def report(
    since: Annotated[
        str | None, typer.Option(help="Such as 90m, 12h, 2d or 2026-03-01T18:00; else from the start.")
    ] = None,
    markdown: Annotated[bool, typer.Option("--markdown", help="Print it as Markdown.")] = False,
    as_json: AsJson = False,
) -> None:
    """Say what was merged, what needs you and why, what was rejected, and what it all took and cost.

    Example: `mimir report --since 12h`
    """
    if markdown and as_json:
        raise Refused("Give --markdown or --json, not both.")
    found = session.client().report(None if since is None else _moment(since))
    if as_json:
        return print_json(found)
    print(f"# Mimir report\n\n{_summary(found)}" if markdown else _summary(found))
    for heading, headers, rows in (it for it in _tables(found) if it.rows):
        print(f"\n## {heading}\n" if markdown else f"\n{heading}")
        (_print_markdown if markdown else print_table)(headers, rows[:_MOST_ROWS])
        if len(rows) > _MOST_ROWS:
            print(f"\nAnd {len(rows) - _MOST_ROWS:,} more, which --json lists.")
    return None


def _moment(text: str) -> datetime:
    try:
        if span := re.fullmatch(r"(\d+(?:\.\d+)?) ?([smhdw])", text.strip().lower()):
            return datetime.now(UTC) - timedelta(**{_UNITS[span[2]]: float(span[1])})
        return datetime.fromisoformat(text.strip()).astimezone()
    except (ValueError, OverflowError):
        raise Refused(f"--since takes a span such as 12h or 2d, or a date, and not {text!r}.") from None


def _summary(found: Report) -> str:
    since = f"Since {found.since.astimezone():%F %H:%M}" if found.since else "So far"
    usage = found.usage
    return (
        f"{since}: {len(found.merged):,} merged, {len(found.needs_pm):,} for you, "
        f"{len(found.rejections):,} rejected.\n"
        f"Attempts: {found.attempts:,}, which took {_span(found.seconds)} within {_span(found.elapsed_seconds)}.\n"
        f"Tokens: {usage.input_tokens:,} in ({usage.cached_tokens:,} cached) and {usage.output_tokens:,} out.\n"
        f"Cost: {usage}."
    )


def _tables(found: Report) -> Iterator[_Table]:
    def named(id: str) -> list[str]:
        return [id, one_line(found.titles[id], 80)]

    yield _Table(
        "Needs you", ["Task", "Title", "Why"], [[*named(it.task_id), it.reason] for it in found.questions]
    )
    for heading, ids in (
        ("Merged", found.merged),
        ("Done, with nothing to merge", found.finished),
        ("Reverted", found.reverted),
    ):
        yield _Table(heading, ["Task", "Title"], list(map(named, ids)))
    for heading, remarks in (("Rejections", found.rejections), ("Failures", found.failures)):
        rows = [[it.task_id, str(it.attempt_number), one_line(it.reason)] for it in remarks]
        yield _Table(heading, ["Task", ">Try", "Why"], rows)
    for kind, totals in (("task", found.by_task), ("role", found.by_role), ("model", found.by_model)):
        rows = [
            [
                *(it.name, f"{it.attempts:,}", _span(it.seconds)),
                *(f"{it.usage.input_tokens:,}", f"{it.usage.output_tokens:,}", str(it.usage)),
            ]
            for it in totals
        ]
        yield _Table(
            f"By {kind}", [kind.title(), ">Attempts", ">Time", ">Tokens in", ">Tokens out", ">Cost"], rows
        )


def _print_markdown(headers: list[str], rows: list[list[str]]) -> None:
    rule = ["--:" if it.startswith(">") else "---" for it in headers]
    for cells in ([it.lstrip(">") for it in headers], rule, *(map(markdown_text, row) for row in rows)):
        print(f"| {' | '.join(cells)} |")


def _span(seconds: float) -> str:
    minutes, seconds = divmod(round(seconds), 60)
    hours, minutes = divmod(minutes, 60)
    return (
        f"{hours} h {minutes} min" if hours else f"{minutes} min {seconds} s" if minutes else f"{seconds} s"
    )
