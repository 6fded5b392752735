"""What a briefing recalls for a task from earlier work."""

from collections.abc import Sequence

from mimir.core.base.record import Record
from mimir.core.memory.records import Memory, NewMemory
from mimir.core.memory.terms import terms
from mimir.core.text.formatting import one_line
from mimir.core.work.tasks import ErrorContext, Task


class Rejection(Record):
    """Why QC rejected some work on a file. It holds only what any worker could read on that task then."""

    task_id: str
    title: str
    files: list[str]
    reasons: ErrorContext

    def as_memory(self) -> NewMemory:
        said = [self.reasons.feedback, *self.reasons.issues, *self.reasons.required_fixes]
        where = f" on {', '.join(self.files[:3])}" if self.files else ""
        text = f'QC rejected "{one_line(self.title, 80)}"{where}: {"; ".join(filter(None, said))}'
        return NewMemory(text=one_line(text, 2_000), task_id=self.task_id)


def subject_of(task: Task) -> str:
    """The text that memories are matched against. It holds only fields that every role may see."""
    return "\n".join([task.title, *task.files[:50], task.description[:20_000], task.requirements[:20_000]])


def bearing_on(task: Task, found: Sequence[Memory]) -> list[Memory]:
    """The memories that are relevant to a task: those linked to it or its files, or sharing several terms with it.

    One shared term is not enough, since a long task shares one with almost any memory.
    """
    title, subject = set(terms(task.title)), set(terms(subject_of(task)))

    def bears(memory: Memory) -> bool:
        own = set(terms(f"{memory.key or ''} {memory.text}"))
        shared = len(own & subject) + len(own & title)
        linked = memory.task_id == task.id or not set(memory.files).isdisjoint(task.files)
        return linked or shared >= min(max(2, len(own) // 4), len(own))

    return list(filter(bears, found))
