"""The text of a pull request. It is public, so it has only what any worker may read, and no reviewer's words."""

import re
from collections.abc import Sequence

from mimir.core.text.formatting import fence, markdown_text, one_line, printable
from mimir.core.text.redaction import redact
from mimir.core.work.tasks import Stage, Task
from mimir.core.work.workflow import Attempt, Outcome

_START, _END = "<!-- mimir:start -->", "<!-- mimir:end -->"
_BODY_CHARACTERS = 50_000  # GitHub takes 65,536, and the user may write some too
_REQUIREMENTS_CHARACTERS = 1_500


def title_of(tasks: Sequence[Task], branch: str) -> str:
    if not tasks:
        return f"Merge {branch}"
    more = len(tasks) - 1
    others = f", and {more:,} more task{'s' * (more > 1)}" if more else ""
    return printable(one_line(redact(tasks[0].title), 120)) + others


def body_of(merged: Sequence[tuple[Task, Sequence[Attempt]]]) -> str:
    """If it would be too long it goes without the requirements, and then without the last tasks."""
    entries = [_entry(task, attempts) for task, attempts in merged]
    detailed = [f"{entry}{_requirements(task)}" for entry, (task, _) in zip(entries, merged, strict=True)]
    shown = detailed if sum(len(it) + 2 for it in detailed) <= _BODY_CHARACTERS else entries
    size = 0
    shown = [it for it in shown if (size := size + len(it) + 2) <= _BODY_CHARACTERS]
    rest = [f"And {len(entries) - len(shown):,} more."] if len(shown) < len(entries) else []
    return "\n\n".join([_START, f"## Tasks ({len(merged):,})", *shown, *rest, _END])


def updated(body: str, ours: str) -> str:
    """Mimir's part is replaced, and what people wrote around it stays."""
    part = re.compile(rf"{_START}.*{_END}", re.DOTALL)
    return part.sub(lambda _: ours, body, 1) if part.search(body) else f"{body.rstrip()}\n\n{ours}".lstrip()


def _entry(task: Task, attempts: Sequence[Attempt]) -> str:
    passes = [it for it in attempts if it.stage is Stage.REVIEW and it.outcome is Outcome.PASSED]
    rejections = sum(it.outcome is Outcome.REJECTED for it in attempts)
    verdict = "Merged with no review"
    if passes:
        score = passes[-1].verdict and passes[-1].verdict.score
        verdict = "Passed review" + ("" if score is None else f", with a score of {score:g}")
    after = f", after {rejections:,} rejection{'s' * (rejections > 1)}" if rejections else ""
    return f"### {markdown_text(f'{task.id}: {one_line(redact(task.title))}')}\n\n{verdict}{after}."


def _requirements(task: Task) -> str:
    text = printable(redact(task.requirements)).strip()
    cut = text[:_REQUIREMENTS_CHARACTERS] + "…" * (len(text) > _REQUIREMENTS_CHARACTERS)
    return f"\n\n{fence(cut, 'text')}" if text else ""
