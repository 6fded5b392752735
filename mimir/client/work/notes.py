"""Research, planning notes and decisions."""

from collections.abc import Sequence

from mimir.client.transport.operations import Call, operation
from mimir.core.base.record import Page
from mimir.core.work.notes import NewNote, Note, NoteKind, NotePatch


class NoteOperations:
    @operation
    def note(self, id: str) -> Call[Note]:
        return Call("note", Note, id=id)

    @operation
    def notes(
        self,
        *,
        kind: NoteKind | None = None,
        task_id: str | None = None,
        first: int | None = None,
        after: str | None = None,
    ) -> Call[Page[Note]]:
        return Call("notes", Page[Note], kind=kind, task_id=task_id, first=first, after=after)

    @operation
    def note_create(self, note: NewNote, task_ids: Sequence[str] = ()) -> Call[Note]:
        return Call("noteCreate", Note, note=note, task_ids=task_ids)

    @operation
    def note_update(self, id: str, patch: NotePatch, *, expected_version: int | None = None) -> Call[Note]:
        return Call("noteUpdate", Note, id=id, patch=patch, expected_version=expected_version)

    @operation
    def note_delete(self, id: str, *, expected_version: int | None = None) -> Call[str]:
        return Call("noteDelete", str, id=id, expected_version=expected_version)

    @operation
    def note_binds(self, id: str) -> Call[list[str]]:
        """The tasks that a rule binds."""
        return Call("noteBinds", list[str], id=id)
