"""The parts of a briefing that tell of a submitted change: its files, what it reaches, and its diff."""

import shlex
from collections.abc import Iterator, Sequence

from mimir.core.access.roles import AgentType
from mimir.core.briefings.cutting import cuttable
from mimir.core.briefings.material import Material
from mimir.core.code.impact import impact_text
from mimir.core.text.llm_models import Budget
from mimir.core.text.packing import Item, Rendering
from mimir.core.work.diffs import FileDiff, redact_diff, split_diff
from mimir.core.work.workflow import Outcome

_IMPACT_TOKENS = 600
_FATES: dict[Outcome | None, str] = {
    Outcome.MERGED: ", which is merged",
    Outcome.REVERTED: ", which was reverted",
}


def change_items(material: Material, budget: Budget) -> Iterator[Item]:
    """A reviewer is told of every file. Short diffs are served first, so that a long one hides none."""
    if not (change := material.change):
        return
    files, task = split_diff(redact_diff(change.diff)), shlex.quote(material.context.task_id)
    is_own = material.agent_type is AgentType.WORKER
    lines = (_line(file, () if is_own else material.context.files) for file in files if file.path)
    listed = "".join(dict.fromkeys(lines))  # several subtasks may have changed one file
    heading = ("Your last change" if is_own else "The change") + _FATES.get(material.fate, "")
    summary = f"## {heading}\nCommits {change.base}..{change.head}{listed if files else ' change no file.'}"
    ask, required = f"mimir read --task {task} --part diff", material.agent_type is AgentType.QC
    yield Item("attempt", "changed files", [Rendering(summary)], required=required, ask=ask, position=1)

    items, line = [], 3
    for file in files:
        start, line = line, line + file.text.count("\n")
        items.append(
            Item(
                "attempt",
                f"diff of {file.path}" if file.path else "diff",
                cuttable("", file.text, budget.tokenizer, fenced=True),
                ask=f"{ask} --lines {start - 1}-{max(start - 1, line - 2)}",
                share=int(budget.tokens * (0.25 if is_own else 0.5) / len(files)),
                position=start,
            )
        )
    yield from (item for _, item in sorted(zip(files, items, strict=True), key=lambda it: len(it[0].text)))
    if (impact := material.impact) and (impact.symbols or impact.tasks):
        ladder = cuttable("## What the change reaches", impact_text(impact, tests_a_file=2), budget.tokenizer)
        yield Item(
            "attempt",
            "impact",
            ladder,
            ask=f"mimir impact --task {task}",
            cap=_IMPACT_TOKENS,
            position=line + 1,
        )


def _line(file: FileDiff, declared: Sequence[str]) -> str:
    """A task's paths start at the project's root, which may be a folder of the repository, and may name folders."""
    paths = [f"/{path}/" for path in (file.path, file.renamed_from) if path]
    is_declared = not declared or any(f"/{name}/" in path for name in declared for path in paths)
    return f"\n- {file.path} ({file.how}{'' if is_declared else '; not declared in the task'})"
