"""All that may go into a briefing."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from mimir.core.access.roles import AgentType
from mimir.core.briefings.ranking.shortlist import Shortlist
from mimir.core.briefings.ranking.suggestion import Suggestion
from mimir.core.code.impact import Impact
from mimir.core.compositions.composition import Selection
from mimir.core.compositions.views import Document
from mimir.core.contexts.scopes import NoteText, WorkerContext
from mimir.core.memory.records import NewMemory
from mimir.core.text.redaction import redact
from mimir.core.work.diffs import redact_diff
from mimir.core.work.notes import NewNote
from mimir.core.work.revisions import Difference
from mimir.core.work.tasks import Answer, ErrorContext, Task
from mimir.core.work.workflow import Change, Outcome


class Finished(NamedTuple):
    """A task that another builds on."""

    id: str
    title: str
    output: str
    changes: Mapping[
        str, Sequence[str]
    ] = {}  # each file, with the signatures that it gained, changed or lost


@dataclass
class Material:
    """Whoever fills it in has already applied the role's scope."""

    agent_type: AgentType
    context: WorkerContext
    criteria: str = ""
    question: str = ""
    parents: Sequence[Task] = ()  # the nearest first
    siblings: Sequence[str] = ()  # a line for each
    answers: Sequence[Answer] = ()
    decided: Mapping[str, Sequence[str]] = field(default_factory=dict)  # answers and decisions, by their task
    decisions: Sequence[str] = ()  # those of the submission, for its reviewer
    differences: Sequence[Difference] = ()  # in its text, since it was last worked on
    free_tries: int = 0
    rules: Sequence[NewNote] = ()
    standing: Sequence[NewMemory] = ()
    feedback: ErrorContext | None = None  # without the answers
    change: Change | None = None
    fate: Outcome | None = None  # of that change. The index can be expected to hold one that is merged.
    impact: Impact | None = None  # of that change
    checkpoint: NoteText | None = None  # by the id of its conversation
    memories: Sequence[NewMemory] = ()
    notes: Sequence[NoteText] = ()
    upstream: Sequence[Finished] = ()
    test_command: str = ""
    tests: Sequence[str] = ()
    chosen: Sequence[Selection] = ()
    # To fill a budget:
    touched: Sequence[Selection] = ()
    suggestions: Sequence[Suggestion] = ()
    # With none to fill:
    shortlist: Shortlist | None = None
    documents: Mapping[str, Document] = field(default_factory=dict)


def change_text(change: Change | None) -> str:
    return f"Commits {change.base}..{change.head}\n{redact_diff(change.diff)}" if change else ""


def feedback_text(error: ErrorContext | None) -> str:
    """Why the last attempt did not pass, as Markdown."""
    if error is None:
        return ""
    lists = (("Required fixes", error.required_fixes), ("Issues", error.issues))
    blocks = ["\n- ".join([f"{name}:", *entries]) for name, entries in lists if entries]
    return redact("\n\n".join(filter(None, [error.feedback, *blocks])))
