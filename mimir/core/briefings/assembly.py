"""Assembles a briefing from what one role may see of a task."""

import shlex
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from mimir.core.access.roles import AgentType
from mimir.core.base.record import compact
from mimir.core.briefings import surroundings
from mimir.core.briefings.briefing import Briefing, BriefingOptions
from mimir.core.briefings.change import change_items
from mimir.core.briefings.cutting import cuttable, prose
from mimir.core.briefings.excerpts import excerpts
from mimir.core.briefings.material import Finished, Material, feedback_text
from mimir.core.compositions import selections
from mimir.core.compositions.views import GAP_LEGEND, Document, Level
from mimir.core.contexts.scopes import NoteText, PMContext, QCContext, WorkerContext
from mimir.core.memory import prompt
from mimir.core.text.formatting import one_line, some
from mimir.core.text.llm_models import Budget
from mimir.core.text.packing import Item, Rendering, Section, Span, pack
from mimir.core.text.redaction import redact
from mimir.core.text.tokens import count_tokens
from mimir.core.work.notes import NewNote
from mimir.core.work.workflow import Outcome

_SHOWN_APART = {
    *("task_id", "title", "requirements", "description", "files", "dependencies", "status", "priority"),
    *("attempt_number", "max_retries", "error_context"),
    *("original_requirements", "verification_criteria", "worker_output"),
}
_SIGNATURES_A_FILE = 20
_HOW_TO_ASK = "To ask the PM: `mimir task ask {id} QUESTION`, or MCP `release` with ask_pm. Then stop."


def assemble(material: Material, budget: Budget, options: BriefingOptions) -> Briefing:
    if options.is_lean:  # nobody chose this limit, so the rules come on top of it
        rules = "\n".join(_rules(material).values())
        budget = budget.model_copy(update={"tokens": budget.tokens + count_tokens(rules, budget.tokenizer)})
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
        is_behind = material.change and not material.change.is_empty and material.fate is Outcome.SUBMITTED
        whose = "your last" if material.agent_type is AgentType.WORKER else "the"
        self.age = f", as it was before {whose} change" if is_behind else ""
        filled = f"## Related code{self.age}\nFound by search. {GAP_LEGEND}"
        self.code = Section("related code", f"## Code to start from{self.age}" if options.is_lean else filled)

    def sections(self) -> list[Section]:
        """In the order of the text: what stays the same from one attempt to the next comes first."""
        ranked = bool(self.material.suggestions)  # the PM did not choose these two, so they leave it room
        return [
            Section("task"),
            surroundings.PARENTS,
            Section("rules", "## Rules", separator="\n"),
            surroundings.DECIDED,
            Section("notes", "## Notes"),
            Section("upstream", "## Finished work that it builds on", self._part(0.3) if ranked else None),
            replace(selections.CHOSEN, heading=selections.CHOSEN.heading.replace("\n", f"{self.age}\n", 1)),
            Section(
                "files to change",
                f"## Files to change{self.age}\n{GAP_LEGEND}",
                self._part(0.5) if ranked else None,
            ),
            self.code,
            Section("map"),
            Section("plan"),
            Section("memories", "## Memories", self._part(0.15), separator="\n"),
            Section("attempt"),
            surroundings.REVISED,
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
        for name, text in _rules(material).items():
            yield Item("rules", name, [Rendering(text)], required=True)
        if tests := _tests_text(material):
            yield Item("map", "tests", [Rendering(tests)], position=1)
        if material.agent_type is AgentType.WORKER:
            yield Item(
                "map",
                "how to ask",
                [Rendering(_HOW_TO_ASK.format(id=shlex.quote(context.task_id)))],
                position=2,
            )
        yield from surroundings.difference_items(material, self.budget)
        yield from self._attempt()
        yield from self._text("task", "description", "Description", context.description, 0.5, position=1)
        if isinstance(context, QCContext) and context.original_requirements != context.requirements:
            heading, first = "Requirements as first written", context.original_requirements
            yield from self._text("task", "original_requirements", heading, first, 0.15, position=3)
        if facts := _facts(context):
            yield Item("task", "links", [Rendering(facts)], position=5)
        yield from surroundings.parent_items(material, self.budget)
        yield from surroundings.decided_items(material, self.budget)
        yield from map(self._upstream, material.upstream)
        yield from map(self._note, material.notes)
        yield from prompt.items("memories", [it for it in material.memories if it not in material.standing])
        yield from self._files()
        yield from self._shortlist()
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
            yield Item("attempt", "status", [Rendering(_status(self.material))])
        yield from self._text("attempt", "question", "Question for the PM", self.material.question, 0.2)
        yield from self._text(
            "attempt", "feedback", "Feedback on the last attempt", feedback_text(self.material.feedback), 0.25
        )
        if saved := self.material.checkpoint:
            ladder = cuttable(f"## {saved.title}", saved.text, self.budget.tokenizer)
            ask = f"mimir conversation resume {shlex.quote(saved.id)}"
            yield Item("attempt", "checkpoint", ladder, ask=ask, share=self._part(0.25))
        if isinstance(context, QCContext):
            yield from self._text(
                "attempt", "output", "The worker's output", redact(context.worker_output), 0.2, fenced=True
            )
        if decisions := "\n".join(f"- {one_line(it, len(it))}" for it in self.material.decisions):
            ladder = cuttable("## The worker's decisions", decisions, self.budget.tokenizer)
            yield Item("attempt", "decisions", ladder, share=self._part(0.1))
        yield from change_items(self.material, self.budget)

    def _required(self, name: str, heading: str, text: str, position: int) -> Item:
        return Item(
            "task", name, [Rendering(f"## {heading}\n{prose(text)}")], required=True, position=position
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
            ladder = cuttable(f"## {heading}", text, self.budget.tokenizer, fenced=fenced)
            yield Item(section, part, ladder, ask=ask, share=self._part(share), position=position)

    def _upstream(self, result: Finished) -> Item:
        """What it changed comes first, since a cut keeps the start."""
        changes = [
            "\n  ".join([path, *lines[:_SIGNATURES_A_FILE], *["…"][: len(lines) > _SIGNATURES_A_FILE]])
            for path, lines in result.changes.items()
        ]
        text = "\n\n".join(filter(None, ["\n".join(changes), redact(result.output).strip()]))
        heading = f"### Task {result.id}: {one_line(result.title)}"
        ladder = cuttable(heading, text, self.budget.tokenizer, fenced=True)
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

    def _shortlist(self) -> Iterator[Item]:
        if not (found := self.material.shortlist):
            return
        room = (
            None
            if self.options.max_files is None
            else max(self.options.max_files - len(self.material.chosen), 0)
        )
        for path in list(found.shown)[:room]:
            ladder = [self.material.documents[path].numbered(found.shown[path])]
            yield Item(self.code.name, path, ladder, cap=self.options.max_file_tokens)
        if found.others:
            yield Item(
                "map",
                "other places",
                cuttable("## Other places", "\n".join(found.others), self.budget.tokenizer),
            )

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
                ladder = cuttable(f"## {heading}", text, self.budget.tokenizer)
                yield Item("plan", heading.lower(), ladder, ask=ask, cap=self._part(0.1))

    def _part(self, share: float) -> int:
        return int(self.budget.tokens * share)


def _rules(material: Material) -> dict[str, str]:
    """The text of each, by its name. A standing memory is a rule too, and says who stored it."""
    written = {f"rule {rule.id}": _rule_text(rule) for rule in material.rules}
    return written | {f"rule {name}": prompt.in_full(it) for name, it in prompt.named(material.standing)}


def _rule_text(rule: NewNote) -> str:
    """Indented, so that none of its lines can pass for a heading."""
    where = f"In {', '.join(rule.paths)}: " if rule.paths and not rule.tasks else ""
    return f"- {where}{redact(rule.statement)}".replace("\n", "\n  ")


def _tests_text(material: Material) -> str:
    lines = [
        f"Run them with: {one_line(redact(material.test_command), 1_000)}" if material.test_command else "",
        f"Nearest: {', '.join(material.tests)}" if material.tests else "",
    ]
    return "\n".join(["## Tests", *filter(None, lines)]) if any(lines) else ""


def _facts(context: WorkerContext) -> str:
    """A line for each short field of the context, which includes any that has no place of its own."""
    facts = {"Files to change": some(context.files, 20), "Depends on": some(context.dependencies, 20)}
    for name in (name for name in QCContext.model_fields if name not in _SHOWN_APART):
        label = "Reviewer role" if name == "qc_role" else name.replace("_", " ").capitalize()
        facts[label] = str(getattr(context, name, None) or "")
    return "\n".join(f"{name}: {value}" for name, value in facts.items() if value)


def _status(material: Material) -> str:
    context, agent_type = material.context, material.agent_type
    number = context.attempt_number or 1
    tries = f"## Attempt {number} of {max(number, material.free_tries + (context.max_retries or 0) + 1)}"
    return (
        f"{tries}\nStatus: {context.status}. Priority: {context.priority}."
        if agent_type is AgentType.PM
        else tries
    )
