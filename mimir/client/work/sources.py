"""Makes notes from files, and tells when a note's file has changed."""

import hashlib
import os
import re
import shlex
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Literal

from mimir.client.clients import Client
from mimir.client.code.listing import whitelisted
from mimir.client.code.private_files import keep_private
from mimir.core.base import limits
from mimir.core.base.errors import Refused, as_clause
from mimir.core.code.index import Patterns, digest
from mimir.core.text.conversion import to_markdown
from mimir.core.text.redaction.files import is_secret_file
from mimir.core.work.notes import NewNote, Note, NoteKind, NotePatch, Source
from mimir.core.work.subgraphs import Link, LinkType
from mimir.local.repository.discovery import find_root

Outcome = Literal["added", "updated", "unchanged"]


def read_source(file: Path) -> tuple[str, Source]:
    """A file's text, as Markdown if it is a document, and the record of where that came from."""
    try:
        if file.stat().st_size > limits.SOURCE_BYTES:
            raise Refused(f"It is over {limits.SOURCE_BYTES // limits.MB} MB.")
        data = file.read_bytes()
        text = to_markdown(data, file.suffix)
    except OSError as error:
        raise Refused(f"Cannot read {file}: {(error.strerror or str(error)).lower()}.") from None
    except Refused as error:
        raise Refused(f"Cannot read {file}: {as_clause(error)}") from None
    if not text.strip():
        raise Refused(f"{file} is empty, or holds only pictures, so nothing was changed.")
    path, sha256 = os.path.relpath(file.resolve(), find_root()), hashlib.sha256(data).hexdigest()
    return text, Source.parse({"path": path, "sha256": sha256, "text_sha256": digest(text)})


def files_in(folder: Path) -> list[Path]:
    """Those that git does not ignore, but for hidden ones, links and files of credentials."""
    names = (it for it in whitelisted(folder.resolve(), Patterns()) if not re.search(r"(^|/)(\.|~\$)", it))
    files = [folder / name for name in names if not is_secret_file(name) and not (folder / name).is_symlink()]
    if not 0 < len(files) <= limits.BATCH_SIZE:
        raise Refused(f"{folder} holds {len(files):,} files: give a folder with 1 to {limits.BATCH_SIZE:,}.")
    return files


def stale(notes: Iterable[Note], folder: Path | None = None) -> Iterator[Note]:
    """The notes whose file has changed, or gone, in the repository that holds this folder or the current one."""
    root = find_root(folder)
    for note in notes:
        if note.source:
            file = root / note.source.path
            is_there = file.is_file() and os.access(file, os.R_OK)
            if not is_there or hashlib.sha256(file.read_bytes()).hexdigest() != note.source.sha256:
                yield note


class SourcedNotes:
    """Adds files as notes of one kind. A file that was added before updates its note."""

    def __init__(
        self, client: Client, kind: NoteKind, tasks: Sequence[str], roles: Sequence[str] | None
    ) -> None:
        self._client, self._kind, self._tasks, self._roles = client, kind, tasks, roles
        self._known = {it.source.path: it for it in client.each(client.notes, kind=kind) if it.source}

    def add(self, file: Path, title: str | None = None, id: str | None = None) -> tuple[Note, Outcome]:
        text, source = read_source(file)
        known = self._known.get(source.path)
        if known and id in (None, known.id):
            note = self._update(known, file, text, source, title)
            outcome: Outcome = "unchanged" if note.version == known.version else "updated"
        else:
            fields = {"id": id, "kind": self._kind, "title": title or heading_of(text) or file.stem}
            new = NewNote.parse(fields | {"text": text, "source": source, "shared_with": self._roles or []})
            note, outcome = self._client.note_create(new, self._tasks), "added"
        if note.is_private:
            keep_private(self._client, file)
        return note, outcome

    def _update(self, note: Note, file: Path, text: str, source: Source, title: str | None) -> Note:
        assert note.source
        changes: dict[str, object] = {}
        if source.sha256 != note.source.sha256:
            if digest(note.text) != note.source.text_sha256:
                raise Refused(
                    f"{file} has changed, but its note was edited too: "
                    f"`mimir note update {shlex.quote(note.id)} {shlex.quote(str(file))}` replaces those edits."
                )
            changes = {"text": text, "source": source}
            if note.title == heading_of(note.text):
                changes["title"] = heading_of(text) or note.title
        if title not in (None, note.title):
            changes["title"] = title
        if self._roles not in (None, note.shared_with):
            changes["shared_with"] = self._roles
        if note.kind is NoteKind.RULE and not set(self._tasks) <= set(note.tasks):
            changes["tasks"] = [*note.tasks, *self._tasks]
        for task in self._tasks if note.kind is not NoteKind.RULE else ():
            self._client.link_create(Link(source=task, type=LinkType.INFORMED_BY, target=note.id))
        if not changes:
            return note
        return self._client.note_update(note.id, NotePatch.parse(changes), expected_version=note.version)


def heading_of(text: str) -> str | None:
    """The first heading of some Markdown. A comment in code or in front matter is none."""
    prose = re.sub(r"(?ms)^(```|~~~|\A---$).*?(^\1|\Z)", "", text)
    found = re.search(r"(?m)^ {0,3}#{1,6}[ \t]+(\S.*?)(?: +#+)?[ \t]*$|^(\S.*?)[ \t]*\n=+[ \t]*$", prose)
    return found and (found[1] or found[2])
