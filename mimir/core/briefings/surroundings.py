"""The parts of a briefing that come from the plan around the task: its parents, what was decided, what changed."""

import shlex
from collections.abc import Iterator

from mimir.core.briefings.cutting import cuttable
from mimir.core.briefings.material import Material
from mimir.core.text.formatting import one_line
from mimir.core.text.llm_models import Budget
from mimir.core.text.packing import Item, Rendering, Section
from mimir.core.text.redaction import redact

PARENTS = Section("parents")
DECIDED = Section("decided", "## Decided in related tasks", separator="\n")
REVISED = Section("revised", "## Changed since the last work on it")


def difference_items(material: Material, budget: Budget) -> Iterator[Item]:
    for change in material.differences:
        share = budget.tokens // 4 // len(material.differences)
        ladder = cuttable(f"### {one_line(change.subject)}", change.text, budget.tokenizer, fenced=True)
        yield Item(REVISED.name, change.subject, ladder, share=share)


def parent_items(material: Material, budget: Budget) -> Iterator[Item]:
    """A parent's criteria are empty for a role that may not read them."""
    for parent in material.parents:
        criteria = parent.verification_criteria and f"Criteria for the whole:\n{parent.verification_criteria}"
        text = "\n\n".join(filter(str.strip, [parent.description, parent.requirements, criteria]))
        heading = f"## Part of task {parent.id}: {one_line(parent.title)}"
        yield Item(
            PARENTS.name,
            f"task {parent.id}",
            cuttable(heading, text, budget.tokenizer) if text else [Rendering(heading)],
            ask=f"mimir task show {shlex.quote(parent.id)}",
            share=budget.tokens // 4 // len(material.parents),
        )
    if material.siblings:
        ladder = cuttable("Other subtasks do the rest:", "\n".join(material.siblings), budget.tokenizer)
        yield Item(PARENTS.name, "other subtasks", ladder, cap=budget.tokens // 10)


def decided_items(material: Material, budget: Budget) -> Iterator[Item]:
    for id, texts in material.decided.items():
        lines = "\n".join(f"- In task {id}: {redact(text)}".replace("\n", "\n  ") for text in texts)
        yield Item(
            DECIDED.name,
            f"what task {id} decided",
            cuttable("", lines, budget.tokenizer),
            ask=f"mimir task show {shlex.quote(id)}",
            share=max(budget.tokens // 4 // len(material.decided), 1),
        )
