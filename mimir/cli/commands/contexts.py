"""`mimir context`, `mimir validate` and `mimir scope`."""

import json
import math
from typing import Annotated

import typer

from mimir.cli.support import session
from mimir.cli.support.options import TaskId, given
from mimir.cli.support.output import AsJson, print_json, print_table, report, say
from mimir.client.contexts.operations import ContextOperations
from mimir.client.transport.senders import Sender
from mimir.core.contexts.scopes import ContextOptions, agent_type_named
from mimir.core.contexts.scopes import scope as scope_of
from mimir.core.contexts.validation import TARGET, ProjectValidation, Validation, sum_up
from mimir.core.text.formatting import printable

View = Annotated[str | None, typer.Option("--role", help="pm, worker or qc; else the key's own.")]
MaxFiles = Annotated[int | None, typer.Option(help="Show this many files; else 10.")]
MaxDependencies = Annotated[int | None, typer.Option(help="Show this many dependencies; else 5.")]
WithFeedback = Annotated[
    bool, typer.Option("--error-context/--no-error-context", help="Show the last feedback.")
]

_MISSES_SHOWN = 20
_BRIEFINGS = 50


class _ContextClient(ContextOperations, Sender):
    """Agents run `mimir context` often, and loading every capability's records would be a fifth of its time."""


def context(
    id: TaskId,
    role: View = None,
    max_files: MaxFiles = None,
    max_dependencies: MaxDependencies = None,
    error_context: WithFeedback = True,
    as_json: AsJson = False,
) -> None:
    """Show a task as one role sees it, and how much smaller that is than the PM's view.

    Example: `mimir context 12 --role worker`
    """
    client = _ContextClient(settings=session.settings())
    view = client.task_context(id, role, _options(max_files, max_dependencies, error_context))
    measured, metrics = view.context.as_measured(), view.metrics
    if as_json:
        print_json({"context": measured, "metrics": metrics, "cuts": view.cuts})
        return
    print(printable(json.dumps(measured, ensure_ascii=False, indent=2)))
    say(
        f"{metrics.filtered_size:,} bytes and {metrics.filtered_tokens:,} tokens: "
        f"{percent(metrics.reduction_percent)} less than the PM's {metrics.original_size:,} bytes."
    )
    for cut in view.cuts:
        say(f"{cut.field} shows the first {cut.shown}" + (f" of {cut.total}." if cut.total else "."))


def validate(
    id: Annotated[str | None, typer.Argument(help="One task; else every task.")] = None,
    target: Annotated[float, typer.Option(help="The reduction to reach, in percent.")] = TARGET,
    min_size: Annotated[
        int, typer.Option(min=0, help="Pass over tasks whose PM context has fewer bytes.")
    ] = 0,
    every: Annotated[bool, typer.Option("--all", help="List every task, not just the worst misses.")] = False,
    max_files: MaxFiles = None,
    max_dependencies: MaxDependencies = None,
    error_context: WithFeedback = True,
    as_json: AsJson = False,
) -> None:
    """Check that workers' contexts are at least 90% smaller than the PM's. Exits with 1 on a miss.

    It also counts the tokens of their briefings, which is what an agent reads: of up to 50 tasks, evenly spread.

    Example: `mimir validate --target 85 --min-size 4000`
    """
    client, options = session.client(), _options(max_files, max_dependencies, error_context)
    if id is None:
        client.project()  # a mistyped project must not pass as one with no misses
        results = list(client.each(client.validations, options, target=target))
        for at in range(0, len(results), math.ceil(len(results) / _BRIEFINGS) or 1):  # each takes a search
            results[at] = client.validate_context_reduction(results[at].task_id, options, target=target)
    else:
        results = [client.validate_context_reduction(id, options, target=target)]
    summary = sum_up(results, target, min_size, client.plan_size())
    if as_json:
        print_json(summary)
    else:
        _print_summary(summary, every or id is not None)
    raise typer.Exit(0 if summary.passed == summary.checked else 1)


def scope(
    role: Annotated[str, typer.Option(help="pm, worker or qc.")] = "worker", as_json: AsJson = False
) -> None:
    """List the fields of a role's context.

    Example: `mimir scope --role qc`
    """
    found = scope_of(agent_type_named(role))
    report(found, "\n".join(found.fields), as_json)


def percent(value: float) -> str:
    """Rounded down, so that a miss never reads as 90.0%."""
    return f"{math.floor(value * 10) / 10:.1f}%"


def _options(max_files: int | None, max_dependencies: int | None, error_context: bool) -> ContextOptions:
    return ContextOptions.parse(
        given(maxFiles=max_files, maxDependencies=max_dependencies, includeErrorContext=error_context)
    )


def _print_summary(summary: ProjectValidation, every: bool) -> None:
    misses = sorted(
        (task for task in summary.tasks if not task.valid), key=lambda it: it.metrics.reduction_percent
    )
    if shown := summary.tasks if every else misses[:_MISSES_SHOWN]:
        headers = [
            "Task",
            ">PM bytes",
            ">Worker bytes",
            ">Tokens",
            ">Reduction",
            "Meets it",
            ">Briefing tokens",
            "Heaviest fields",
        ]
        print_table(headers, map(_row, shown))
        if not every and len(misses) > len(shown):
            print(f"... and {len(misses) - len(shown):,} more misses: --all lists every task.")
        print()
    print(f"{summary.passed:,} of {summary.checked:,} tasks meet the {summary.target:g}% target.")
    print(f"{summary.passed_without_all_files:,} would without allFiles in the PM's context.")
    if summary.median_briefing_tokens is not None:
        measured = sum(task.briefing_tokens is not None for task in summary.tasks)
        print(
            f"What a worker reads is its briefing: {summary.median_briefing_tokens:,} tokens"
            + (f" at the median of {measured:,} tasks." if measured > 1 else ".")
        )
    if summary.skipped:
        print(f"{len(summary.skipped):,} with a small PM context were passed over.")
    if summary.median_reduction_percent is not None and summary.median_reduction_against_plan is not None:
        print(
            f"The median reduction is {percent(summary.median_reduction_percent)}. The median worker's context has "
            f"{summary.median_worker_size:,} bytes, {percent(summary.median_reduction_against_plan)} less than "
            f"the whole plan's {summary.plan_size:,}."
        )


def _row(task: Validation) -> list[object]:
    metrics = task.metrics
    sizes = [metrics.original_size, metrics.filtered_size, metrics.filtered_tokens]
    heaviest = ", ".join(f"{size.field} {size.bytes:,}" for size in task.heaviest_fields[:2])
    return [
        task.task_id,
        *sizes,
        percent(metrics.reduction_percent),
        task.valid,
        task.briefing_tokens,
        heaviest,
    ]
