"""Notes: research, planning notes and decisions, which are the PM's, and rules, which bind workers and QC."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import Any, Self

from pydantic import Field, model_validator

from mimir.core.access.roles import AgentType
from mimir.core.base.record import Choice, Count, FilePath, Id, Ids, Metadata, Record, Text, Title
from mimir.core.code.index import Patterns, Wildcards
from mimir.core.text.formatting import one_line


class NoteKind(Choice):
    """The first three are the lists of the PM's context. A rule is in the briefing of every task that it binds."""

    RESEARCH = "research"
    PLANNING = "planning"
    DECISION = "decision"
    RULE = "rule"


class Source(Record):
    """The file that a note was read from, as it was then."""

    path: FilePath = Field(description="Relative to the repository's top.")
    sha256: Id
    text_sha256: Id = Field(
        description="Of the text that it gave, which tells whether the note was edited since."
    )


class Wording(Record):
    """What a rule said, and bound, until it was superseded."""

    title: Title
    text: Text = ""
    tasks: Ids = []
    paths: Wildcards = []
    until: datetime


class NewNote(Record):
    """A note as it is written. Without an id it gets one made from its title."""

    id: Id | None = None
    kind: NoteKind = NoteKind.RESEARCH
    title: Title
    text: Text = ""
    shared_with: list[AgentType] = Field([], description="Who may read it, besides the PM.")
    tasks: Ids = Field([], description="A rule binds these, their subtasks and whatever depends on them.")
    paths: Wildcards = Field(
        [],
        description="A rule binds the tasks that touch these. With no tasks or paths, it binds every task.",
    )
    source: Source | None = None
    metadata: Metadata = {}

    @classmethod
    def rule(
        cls, text: str, tasks: Iterable[str] = (), paths: Iterable[str] = (), id: str | None = None
    ) -> Self:
        title = one_line(text, 80)
        scope = {"tasks": list(tasks), "paths": [path.removeprefix("./") for path in paths]}
        return cls.parse({"id": id, "kind": NoteKind.RULE, "title": title, "text": text.strip(), **scope})

    @model_validator(mode="after")
    def _rules_are_for_everyone(self) -> Self:
        if self.kind is NoteKind.RULE:
            self.shared_with = [AgentType.WORKER, AgentType.QC]
            if outside := [path for path in self.paths if path.partition("/")[0] == ".."]:
                raise ValueError(f"{outside[0]} is outside the project, so the rule would bind nothing there")
        elif self.tasks or self.paths:
            raise ValueError("only a rule has tasks or paths: link another note from its task's `notes`")
        return self

    @property
    def statement(self) -> str:
        """A rule as it is shown: its text, after its title unless that only repeats how the text starts."""
        text = self.text.strip()
        is_repeated = " ".join(text.split()).startswith(self.title.removesuffix("…"))
        return text if is_repeated else "\n".join(filter(None, [self.title, text]))

    def covers(self, paths: Iterable[str]) -> bool:
        """Whether a rule's wildcards match one of these files, or what is in one of these folders."""
        named = (name for path in paths for name in (path, f"{path}/"))
        return bool(self.paths and Patterns(include=self.paths).taken(named))

    @property
    def is_private(self) -> bool:
        """Whether a role may not read it."""
        return not {AgentType.WORKER, AgentType.QC} <= set(self.shared_with)


class NotePatch(Record):
    """The fields of a note to change. One that is left out stays, and null resets one."""

    kind: NoteKind | None = None
    title: Title | None = None
    text: Text | None = None
    shared_with: list[AgentType] | None = None
    tasks: Ids | None = None
    paths: Wildcards | None = None
    source: Source | None = None
    metadata: Metadata | None = None


class Note(NewNote):
    """Research, a planning note, a decision or a rule."""

    id: Id
    superseded: list[Wording] = Field(
        [], description="A rule's earlier wordings, oldest first. The PM's alone."
    )
    position: Count = Field(0, description="Its place in the order of creation.")
    version: Count = 0
    created_at: datetime | None = None
    updated_at: datetime | None = None

    def revised(self, changes: Mapping[str, Any], now: datetime) -> "Note":
        """The next version. A rule keeps the wording that this supersedes."""
        after = self.patched({**changes, "version": self.version + 1, "updated_at": None})
        if self.kind is NoteKind.RULE:
            if after.kind is not NoteKind.RULE:
                after.tasks, after.paths = [], []
            elif "title" not in changes and after.text and self.statement == self.text.strip() != after.text:
                after.title = one_line(after.text, 80)
            wording = {name: getattr(self, name) for name in Wording.model_fields.keys() - {"until"}}
            if any(getattr(after, name) != value for name, value in wording.items()):
                after.superseded = [*self.superseded, Wording(**wording, until=now)]
        return Note.parse(dict(after))
