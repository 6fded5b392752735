"""How the text that binds a task has changed since work on it began: its own, its parents' and its rules."""

from collections.abc import Iterable

from pydantic import Field

from mimir.core.base.record import Record, Text
from mimir.core.text.formatting import fence, one_line, some
from mimir.core.text.redaction import redact

_KEPT_CHARACTERS = 100_000


class Difference(Record):
    """One text, as it was and as it is. A rule that was added or removed has one side empty."""

    subject: Text = Field(description="Such as `requirements`, `rule no-floats` or `criteria of task 3`.")
    before: Text = ""
    after: Text = ""
    hidden: bool = Field(False, description="Whether workers may not read it, as with criteria.")

    @classmethod
    def of(cls, subject: str, before: str, after: str, *, hidden: bool = False) -> "Difference":
        before, after = (redact(text[:_KEPT_CHARACTERS]) for text in (before, after))
        return cls(subject=subject, before=before, after=after, hidden=hidden)

    @property
    def text(self) -> str:
        """The old wording beside the new."""
        return f"Was: {self.before or '(nothing)'}\nNow: {self.after or '(nothing)'}"


class Amendment(Record):
    """What one edit changed. Each gives a task its next revision."""

    differences: list[Difference]


class Revised(Record):
    """What changed in a task while an agent held it."""

    task_id: str
    differences: list[Difference]

    def __str__(self) -> str:
        changes = (f"{one_line(it.subject)}:\n{fence(it.text)}" for it in self.differences)
        return "\n".join(
            [f"The PM has changed task {self.task_id}. Keep your work, and go by the new text.", *changes]
        )


class OutdatedTask(Record):
    """A task that was finished under an older text."""

    id: str
    title: str
    subjects: list[str] = Field(description="What has changed since.")


class Outdated(Record):
    """What changes of the plan have touched."""

    finished: list[OutdatedTask] = []
    built_on: list[str] = Field(
        [], description="The other tasks, done or under way, that were built on those."
    )

    def __str__(self) -> str:
        """Empty if there are none."""
        lines = (
            [f"Finished under an older text: {some([it.id for it in self.finished], 20)}."]
            if self.finished
            else []
        )
        return "\n".join(lines + [f"Built on those: {some(self.built_on, 20)}."] * bool(self.built_on))


class Touched(Record):
    """The work that a change of the plan reaches."""

    finished: list[str] = Field([], description="Done under the text or the rule that changes.")
    under_way: list[str] = Field([], description="Started under it. Their agents are told, or review again.")
    built_on: list[str] = Field(
        [], description="The others, done or under way, that were built on the finished."
    )


def net(amendments: Iterable[Amendment], *, for_worker: bool = False) -> list[Difference]:
    """Each text's first and last wording. One that was changed back is left out."""
    found: dict[str, Difference] = {}
    undone: set[str] = set()
    for change in (it for amendment in amendments for it in amendment.differences):
        if for_worker and change.hidden:
            continue
        first = found.get(change.subject)
        found[change.subject] = change.patched({"before": first.before}) if first else change
        # Two long texts may differ only past what is kept of them.
        is_undone = first and first.before == change.after and len(change.after) < _KEPT_CHARACTERS
        (undone.add if is_undone else undone.discard)(change.subject)
    return [change for subject, change in found.items() if subject not in undone]
