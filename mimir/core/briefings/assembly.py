"""Assembles a briefing from what one role may see of a task."""

import shlex
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from mimir.core.access.roles import AgentType
from mimir.core.base.record import compact
from mimir.core.briefings.briefing import Briefing, BriefingOptions
from mimir.core.briefings.excerpts import excerpts
from mimir.core.briefings.ranking.suggestion import Suggestion
from mimir.core.compositions import selections
from mimir.core.compositions.composition import Selection
from mimir.core.compositions.views import GAP_LEGEND, Document, Level
from mimir.core.contexts.scopes import NoteText, PMContext, QCContext, WorkerContext
from mimir.core.memory import prompt
from mimir.core.memory.records import NewMemory
from mimir.core.text.formatting import CUT_MARK, cut, fence, one_line, some
from mimir.core.text.llm_models import Budget
from mimir.core.text.packing import Item, Rendering, Rung, Section, Span, pack
from mimir.core.text.redaction import redact
from mimir.core.text.tokens import count_tokens
from mimir.core.work.diffs import redact_diff, split_diff
from mimir.core.work.tasks import Answer, ErrorContext
from mimir.core.work.workflow import Change

_SHOWN_APART = {
    *("task_id", "title", "requirements", "description", "files", "dependencies", "status", "priority"),
    *("attempt_number", "max_retries", "error_context"),
    *("original_requirements", "verification_criteria", "worker_output"),
}
_LEAST_CUT = 24  # a text cut shorter than this says nothing


@dataclass
class Material:
    """All that may go into a briefing. Whoever fills it in has already applied the role's scope."""

    agent_type: AgentType
    context: WorkerContext
    criteria: str = ""
    question: str = ""
    answers: Sequence[Answer] = ()
    feedback: ErrorContext | None = None  # without the answers
    change: Change | None = None
    checkpoint: NoteText | None = None  # by the id of its conversation
    standing: Sequence[NewMemory] = ()
    memories: Sequence[NewMemory] = ()
    notes: Sequence[NoteText] = ()
    upstream: Sequence[NoteText] = ()  # each finished dependency, with its accepted output as the text
    chosen: Sequence[Selection] = ()
    touched: Sequence[Selection] = ()
    suggestions: Sequence[Suggestion] = ()
    documents: Mapping[str, Document] = field(default_factory=dict)


def assemble(material: Material, budget: Budget, options: BriefingOptions) -> Briefing:
    writer = _Writer(material, budget, options)
    packed = pack(writer.items(), writer.sections(), budget.tokens, budget.tokenizer, writer.related)
    return Briefing(
        **dict(packed),
        task_id=material.context.task_id,
        agent_type=material.agent_type,
        assumptions=budget.assumptions,
    )


class _Writer:
    def __init__(self, material: Material, budget: Budget, options: BriefingOptions) -> None:
        self.material = material
        self.context = material.context
        self.budget = budget
        self.options = options
        self.code = Section("related code", f"## Related code\nFound by search. {GAP_LEGEND}")

    def sections(self) -> list[Section]:
        """In the order of the text: what stays the same from one attempt to the next comes first."""
        ranked = bool(self.material.suggestions)  # the PM did not choose these two, so they leave it room
        return [
            Section("task"),
            Section("standing", "## Standing rules", separator="\n"),
            Section("notes", "## Notes"),
            Section("upstream", "## Finished work that it builds on", self._part(0.3) if ranked else None),
            selections.CHOSEN,
            Section(
                "files to change", f"## Files to change\n{GAP_LEGEND}", self._part(0.5) if ranked else None
            ),
            self.code,
            Section("plan"),
            Section("memories", "## Memories", self._part(0.15), separator="\n"),
            Section("attempt"),
        ]

    def items(self) -> Iterator[Item]:
        """In the order of priority."""
        material, context = self.material, self.context
        verb = "Review task" if material.agent_type is AgentType.QC else "Task"
        title = f"# {verb} {context.task_id}: {one_line(context.title, len(context.title))}"
        yield Item("task", "title", [Rendering(title)], required=True)
        if context.requirements:
            yield self._required("requirements", "Requirements", context.requirements, position=2)
        if material.criteria:
            yield self._required("criteria", "Verification criteria", material.criteria, position=4)
        if material.answers:
            yield self._required(
                "answers", "The PM's answers", "\n\n".join(map(str, material.answers)), position=6
            )
        yield from self._attempt()
        yield from self._text("task", "description", "Description", context.description, 0.5, position=1)
        if isinstance(context, QCContext) and context.original_requirements != context.requirements:
            heading, first = "Requirements as first written", context.original_requirements
            yield from self._text("task", "original_requirements", heading, first, 0.15, position=3)
        if facts := _facts(context):
            yield Item("task", "links", [Rendering(facts)], position=5)
        rules = prompt.items("standing", material.standing)
        share = self._part(0.25 / max(len(rules), 1))
        yield from (replace(it, ask="mimir memory list --kind procedural", share=share) for it in rules)
        yield from map(self._upstream, material.upstream)
        yield from map(self._note, material.notes)
        yield from prompt.items("memories", [it for it in material.memories if it not in material.standing])
        yield from self._files()
        if isinstance(context, PMContext):
            yield from self._plan(context)

    def related(self, room: int, shown: list[Span]) -> Iterator[Item]:
        room -= count_tokens(f"{self.code.heading}\n\n", self.budget.tokenizer)
        material, caps = self.material, (self.options.max_files, self.options.max_file_tokens)
        found = excerpts(material.suggestions, material.documents, room, shown, self.budget.tokenizer, *caps)
        return (Item(self.code.name, path, [rendering]) for path, rendering in found.items())

    def _attempt(self) -> Iterator[Item]:
        context = self.context
        if self.material.agent_type is AgentType.PM or (context.attempt_number or 1) > 1:
            yield Item("attempt", "status", [Rendering(_status(context, self.material.agent_type))])
        yield from self._text("attempt", "question", "Question for the PM", self.material.question, 0.2)
        yield from self._text(
            "attempt", "feedback", "Feedback on the last attempt", feedback_text(self.material.feedback), 0.25
        )
        if saved := self.material.checkpoint:
            ladder = self._cuttable(f"## {saved.title}", saved.text, fenced=False)
            ask = f"mimir conversation resume {shlex.quote(saved.id)}"
            yield Item("attempt", "checkpoint", ladder, ask=ask, share=self._part(0.25))
        if isinstance(context, QCContext):
            yield from self._text(
                "attempt", "output", "The worker's output", redact(context.worker_output), 0.2, fenced=True
            )
        if self.material.change:
            yield from self._change(self.material.change)

    def _change(self, change: Change) -> Iterator[Item]:
        """A reviewer is told of every file. Short diffs are served first, so that a long one hides none."""
        files = split_diff(redact_diff(change.diff))
        listed = "".join(f"\n- {file.path} ({file.how})" for file in files if file.path)
        summary = (
            f"## The change\nCommits {change.base}..{change.head}{listed if files else ' change no file.'}"
        )
        ask = f"mimir read --task {shlex.quote(self.context.task_id)} --part diff"
        required = self.material.agent_type is AgentType.QC
        yield Item("attempt", "changed files", [Rendering(summary)], required=required, ask=ask, position=1)
        items, line = [], 2
        for file in files:
            start, line = line, line + file.text.count("\n")
            items.append(
                Item(
                    "attempt",
                    f"diff of {file.path}" if file.path else "diff",
                    self._cuttable("", file.text, fenced=True),
                    ask=f"{ask} --lines {start}-{max(start, line - 1)}",
                    share=self._part(0.5 / len(files)),
                    position=start,
                )
            )
        yield from (
            item for _, item in sorted(zip(files, items, strict=True), key=lambda it: len(it[0].text))
        )

    def _required(self, name: str, heading: str, text: str, position: int) -> Item:
        return Item(
            "task", name, [Rendering(f"## {heading}\n{_prose(text)}")], required=True, position=position
        )

    def _text(
        self,
        section: str,
        part: str,
        heading: str,
        text: str,
        share: float,
        *,
        position: int = 0,
        fenced: bool = False,
    ) -> Iterator[Item]:
        if text.strip():
            ask = f"mimir read --task {shlex.quote(self.context.task_id)} --part {part}"
            ladder = self._cuttable(f"## {heading}", text, fenced)
            yield Item(section, part, ladder, ask=ask, share=self._part(share), position=position)

    def _upstream(self, result: NoteText) -> Item:
        ladder = self._cuttable(
            f"### Task {result.id}: {one_line(result.title)}", redact(result.text), fenced=True
        )
        ask = f"mimir read --task {shlex.quote(result.id)} --part output"
        share = max(self._part(0.25 / len(self.material.upstream)), 1)
        return Item("upstream", f"output of {result.id}", ladder, ask=ask, share=share)

    def _note(self, note: NoteText) -> Item:
        document = Document(one_line(note.title), note.text)

        def rung(level: Level, _: int) -> Rendering | None:
            ranges = document.at(level)
            return document.render(ranges, level) if ranges or level is Level.FULL else None

        ladder = [partial(rung, level) for level in (Level.FULL, Level.DEF, Level.SIG)]
        return Item(
            "notes",
            document.name,
            [*ladder, lambda _: document.render([], Level.NAME)],
            ask=f"mimir read --note {shlex.quote(note.id)}",
            share=self._part(0.25 / len(self.material.notes)),
        )

    def _files(self) -> Iterator[Item]:
        material, most = self.material, self.options.max_files
        listed = [(selections.CHOSEN.name, each) for each in material.chosen]
        listed += [("files to change", each) for each in material.touched]
        for count, (section, selection) in enumerate(listed):
            item = selections.item(section, selection, material.documents.get(selection.path))
            allowed = most is None or count < most
            yield replace(item, ladder=item.ladder if allowed else [], cap=self.options.max_file_tokens)

    def _plan(self, context: PMContext) -> Iterator[Item]:
        nodes = context.full_subgraph.nodes if context.full_subgraph else []
        around = [f"{node.id} ({node.status}): {one_line(node.title)}" for node in nodes if node.status]
        ask = f"mimir context {shlex.quote(context.task_id)} --role pm"
        for heading, text in (
            ("Tasks nearby", "\n".join(around)),
            ("Metadata", compact(context.metadata) if context.metadata else ""),
            ("Files of the project", "\n".join(context.all_files)),
        ):
            if text:
                ladder = self._cuttable(f"## {heading}", text, fenced=False)
                yield Item("plan", heading.lower(), ladder, ask=ask, cap=self._part(0.1))

    def _cuttable(self, heading: str, text: str, fenced: bool) -> list[Rung]:
        def dressed(body: str) -> str:
            return f"{heading}\n{fence(body) if fenced else _prose(body)}".lstrip("\n")

        def shortened(room: int) -> Rendering | None:
            tokenizer = self.budget.tokenizer
            tokens = room - count_tokens(dressed(CUT_MARK), tokenizer)
            while tokens >= _LEAST_CUT:
                shown = dressed(cut(text, tokens, tail=0.25, tokenizer=tokenizer))
                if (excess := count_tokens(shown, tokenizer) - room) <= 0:
                    return Rendering(shown, "cut")
                tokens -= excess
            return None

        return [Rendering(dressed(text)), shortened]

    def _part(self, share: float) -> int:
        return int(self.budget.tokens * share)


def change_text(change: Change | None) -> str:
    return f"Commits {change.base}..{change.head}\n{redact_diff(change.diff)}" if change else ""


def feedback_text(error: ErrorContext | None) -> str:
    """Why the last attempt did not pass, as Markdown."""
    if error is None:
        return ""
    lists = (("Required fixes", error.required_fixes), ("Issues", error.issues))
    blocks = ["\n- ".join([f"{name}:", *entries]) for name, entries in lists if entries]
    return redact("\n\n".join(filter(None, [error.feedback, *blocks])))


def _facts(context: WorkerContext) -> str:
    """A line for each short field of the context, which includes any that has no place of its own."""
    facts = {"Files to change": some(context.files, 20), "Depends on": some(context.dependencies, 20)}
    for name in (name for name in QCContext.model_fields if name not in _SHOWN_APART):
        label = "Reviewer role" if name == "qc_role" else name.replace("_", " ").capitalize()
        facts[label] = str(getattr(context, name, None) or "")
    return "\n".join(f"{name}: {value}" for name, value in facts.items() if value)


def _status(context: WorkerContext, agent_type: AgentType) -> str:
    number = context.attempt_number or 1
    tries = f"## Attempt {number} of {max(number, (context.max_retries or 0) + 1)}"
    return (
        f"{tries}\nStatus: {context.status}. Priority: {context.priority}."
        if agent_type is AgentType.PM
        else tries
    )


def _prose(text: str) -> str:
    """Users' text for the briefing. It is fenced if it holds a fence, since an unclosed one would swallow the rest."""
    return fence(text) if "```" in text or "~~~" in text else text.strip()
