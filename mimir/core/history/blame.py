"""Why a line is there: its commit, the task that made it, and what that task was told."""

import textwrap

from pydantic import Field

from mimir.core.base.record import Record
from mimir.core.history.commits import Commit
from mimir.core.text.formatting import one_line
from mimir.core.work.notes import NoteKind
from mimir.core.work.workflow import Verdict

_EXCERPT_CHARACTERS = 400


class NoteExcerpt(Record):
    """The start of a note. `read` gives the rest."""

    id: str
    kind: NoteKind
    title: str
    excerpt: str


class Provenance(Record):
    """The work behind a commit, as far as the caller's role may see it. A commit of no task has none."""

    task_id: str | None = None
    title: str = ""
    description: str = ""
    requirements: str = ""
    verdicts: list[Verdict] = Field(
        [], description="Oldest first. Of a pass, a worker sees only that it passed."
    )
    notes: list[NoteExcerpt] = Field([], description="The research and decisions behind it or its parents.")


class Blame(Provenance):
    """A line, with the commit that last changed it. One that is not committed yet has none."""

    path: str
    line: int
    commit: str | None = None
    message: str = ""
    author: str = ""
    date: str = ""

    @classmethod
    def of(cls, path: str, line: int, commit: Commit, provenance: Provenance) -> "Blame":
        date = commit.at.date().isoformat() if commit.at else ""
        made = {"commit": commit.id, "message": commit.message, "author": commit.author, "date": date}
        return cls(path=path, line=line, **made, **dict(provenance))


def blame_text(blame: Blame) -> str:
    if blame.commit is None:
        return f"{blame.path}:{blame.line} is not committed yet."
    made = f"{blame.path}:{blame.line} is from commit {blame.commit[:12]} ({blame.author}, {blame.date}):"
    message = blame.message.partition("\n")[0] if blame.task_id else blame.message
    return f"{made}\n{textwrap.indent(message, '  ')}\n{provenance_text(blame)}"


def provenance_text(found: Provenance) -> str:
    if found.task_id is None:
        return "No task that you may see made it."
    sections = {
        "Requirements": [found.requirements] if found.requirements else [],
        "Description": [found.description] if found.description and not found.requirements else [],
        "Verdicts": list(map(_verdict_line, found.verdicts)),
        "Notes": [
            f"{it.kind} {it.id}: {one_line(it.title)} | {one_line(it.excerpt, _EXCERPT_CHARACTERS)}"
            for it in found.notes
        ],
    }
    blocks = [
        f"{name}:\n" + textwrap.indent("\n".join(lines), "  ") for name, lines in sections.items() if lines
    ]
    return "\n".join([f"Task {found.task_id}: {one_line(found.title)}", *blocks])


def _verdict_line(verdict: Verdict) -> str:
    outcome, reasons = "passed" if verdict.passed else "rejected", one_line(verdict.text, _EXCERPT_CHARACTERS)
    return f"{outcome}: {reasons}" if reasons else outcome
