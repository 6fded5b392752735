"""`mimir demo`."""

import textwrap
from collections.abc import Sequence

import typer

from mimir.cli.commands.contexts import percent
from mimir.cli.commands.work.progress import tally
from mimir.cli.support import session
from mimir.cli.support.output import AsJson, print_json, print_table, say
from mimir.cli.support.run_display import Display
from mimir.core.access.roles import AgentType
from mimir.core.contexts.scopes import TaskContext
from mimir.core.contexts.validation import TARGET, sum_up


def demo(as_json: AsJson = False) -> None:
    """Show a sample task as each role sees it, then have scripted agents build, review and merge the plan.

    The project is `mimir-demo`, and each run makes it and its git repository anew. Example: `mimir demo`
    """
    from mimir.demo import building, sample

    def show(text: str) -> None:
        if not as_json:
            print(text, flush=True)

    admin = session.client(project=sample.PROJECT)
    tasks = sample.load(admin)
    views = sample.views(admin)
    validation = sum_up(list(admin.each(admin.validations)), TARGET, 0, admin.plan_size())
    show(f"Loaded {tasks} tasks into the project {sample.PROJECT}, at {admin.url}.")
    show(f'Three keys fetched the task "{views[0].context.title}" over GraphQL:\n')
    if not as_json:
        _print_views(views)
    show(f"\n{validation.passed} of the project's {validation.checked} tasks meet the target.\n")

    briefing = admin.task_briefing(views[0].context.task_id, AgentType.WORKER)
    rules = "".join(part.text for part in briefing.parts if part.section == "rules" and part.name)
    show(
        f"The PM's research stays with the PM, but a rule reaches the worker's {briefing.tokens} tokens of briefing:\n"
    )
    show(textwrap.indent(rules, "  "))

    folder = building.new_repository(admin)
    show(
        "Two workers and a reviewer now build it, each task in a git worktree. They are scripts, not models.\n"
    )
    with Display(starts=False, stderr=as_json) as display:
        run = building.build(admin.settings, folder, display)
    if run.stopped != "finished":
        say(f"The demo stopped early, with {tally(run.progress)}.")
        raise typer.Exit(1)
    printed = building.try_out(folder)
    show(f"\nAll {run.progress.done} tasks are merged, and the library works:\n")
    show(textwrap.indent(f">>> print({building.EXAMPLE})\n{printed}\n", "  "))
    show(
        f"The repository is {folder}. In it, try `git log`, `mimir logs split --try 1` or `mimir diff split`."
    )
    if as_json:
        metrics = {view.agent_type: view.metrics for view in views}
        built = {"steps": display.steps, "progress": run.progress, "repository": folder, "printed": printed}
        print_json({"views": metrics, "validation": validation, "briefing": briefing.text} | built)


def _print_views(views: Sequence[TaskContext]) -> None:
    print_table(
        ["View", ">Fields", ">Bytes", ">Tokens", ">Reduction", f"Meets {TARGET:g}%"],
        (
            [
                view.agent_type,
                len(view.metrics.fields_retained),
                view.metrics.filtered_size,
                view.metrics.filtered_tokens,
                percent(view.metrics.reduction_percent),
                view.metrics.reduction_percent >= TARGET if view.agent_type is AgentType.WORKER else None,
            ]
            for view in views
        ),
    )
