"""Turns the research written inside a plan's tasks into notes that the tasks link to."""

from itertools import count

from mimir.core.base import limits
from mimir.core.base.errors import Refused
from mimir.core.base.record import distinct, slug
from mimir.core.plans.plan import Plan, PlanNote
from mimir.core.work.notes import Note
from mimir.core.work.tasks import TaskRecord


def extract_notes(plan: Plan) -> tuple[list[TaskRecord], list[Note]]:
    """The plan's tasks and all its notes. The same text on several tasks becomes one note."""
    lifted = _Notes(plan)
    for note in plan.notes:
        lifted.add(note, slug(note.title))
    tasks: list[TaskRecord] = []
    for task in plan.tasks:
        ids = [lifted.add(note, f"{task.id}-{slug(note.title)}") for note in task.research]
        tasks.append(task.model_copy(update={"notes": distinct(task.notes + ids)} if ids else {}))
    return tasks, list(lifted.by_id.values())


class _Notes:
    def __init__(self, plan: Plan) -> None:
        written = [*plan.notes, *(note for task in plan.tasks for note in task.research)]
        self.by_id: dict[str, Note] = {}
        self._taken = {note.id for note in written}
        self._by_text: dict[tuple[str, str], str] = {}

    def add(self, note: PlanNote, stem: str) -> str:
        """Add a note and return its id.

        A note with no id gets one from `stem`, its place in the plan, so that importing an edited text updates
        it.
        """
        text = (note.title, note.text)
        id = note.id or self._by_text.get(text) or self._free(stem[-limits.ID_CHARACTERS + 10 :])
        known = self.by_id.setdefault(id, note.model_copy(update={"id": id}))
        if (known.title, known.text) != text:
            raise Refused(f"Two different notes in the plan have the id {id!r}: rename one.", field="notes")
        self._by_text.setdefault(text, id)
        return id

    def _free(self, stem: str) -> str:
        names = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
        id = next(name for name in names if name not in self._taken)
        self._taken.add(id)
        return id
