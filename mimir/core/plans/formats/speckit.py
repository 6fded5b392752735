"""spec-kit's tasks.md: a checklist whose order is mostly implied by its layout."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from dataclasses import dataclass, field

from mimir.core.base import limits
from mimir.core.base.errors import Code, Refused
from mimir.core.base.record import distinct
from mimir.core.plans.formats.base import Format, Source
from mimir.core.plans.formats.checkboxes import (
    BULLET,
    HEADING,
    MOST_LINKS,
    indent_of,
    is_data,
    lines_of,
    spend,
    status_of,
)
from mimir.core.plans.formats.draft import Data, Draft, headline, is_same_title, renamings, unique_ids
from mimir.core.plans.formats.mentioned_files import mentioned_files

_ID = r"T\d{1,9}(?:[A-Za-z]{1,2}|\.\d{1,9})?\b"
_TASK = re.compile(
    rf"\s*+(?P<heading>#{{2,6}}\s+)?(?:{BULLET})?(?:\[(?P<mark>[^\]]{{0,3}})\]\s*)?"
    rf"[*_`\[]{{0,3}}(?P<id>{_ID})[*_`\]:.]{{0,4}}(?P<text>.*)"
)
_LABEL = re.compile(r"[\s*_:–—-]*+\[(P|US\s?\d+\w?)\]", re.IGNORECASE)
_STORY = r"(?:User Story|US)\s?(\d+)"
_STORY_NEEDS = re.compile(rf"\s*+{BULLET}\**{_STORY}[^:]*:\W*Depends on ([^(.;]*)", re.IGNORECASE)
_NEEDS = re.compile(r"(?:depends(?: on)?|depends_on|dependencies|blocked by)\b([^)\];\n]*)", re.IGNORECASE)
_RANGE = re.compile(rf"\b({_ID})(?:\s*(?:[-–—]|\.\.|to|through)\s*({_ID}))?")


@dataclass
class _Item:
    id: str
    mark: str | None
    labels: list[str]
    section: str
    lines: list[str]
    indent: int  # deeper lines belong to it; -1 for a heading, which takes every line below it
    line: int = 0
    stated: list[str] = field(default_factory=list)
    implied: list[str] = field(default_factory=list)


@dataclass
class _Phase:
    heading: str
    prose: list[str] = field(default_factory=list)
    items: list[_Item] = field(default_factory=list)

    @property
    def story(self) -> str | None:
        found = re.search(rf"\b{_STORY}", self.heading, re.IGNORECASE)
        return found[1] if found else None


def recognises(source: Source) -> bool:
    """Whether the text has lines like `- [ ] T001`, and is not a YAML or JSON plan that quotes some."""
    return not is_data(source.text) and any(_item(line, "") for line in source.text.split("\n"))


def read(source: Source) -> Draft:
    draft = Draft()
    phases = [phase for phase in _each_once(_phases(source.text, draft)) if phase.items]
    items = [item for phase in phases for item in phase.items]
    if not items:
        raise Refused("It holds no spec-kit tasks, which look like `- [ ] T001 Create the project`.")
    if len(items) > limits.IMPORT_TASKS:
        raise Refused(f"It holds more than {limits.IMPORT_TASKS:,} tasks.", Code.TOO_LARGE)
    ids = unique_ids([item.id for item in items])
    draft.repairs += renamings((item.id for item in items), ids)
    for item, task_id in zip(items, ids, strict=True):
        item.id = task_id
    _read_stated(items)
    _imply_order(phases, _story_needs(source.text))
    _drop_redundant(items)
    slugs = (re.sub(r"\W+", "-", phase.heading.partition(":")[0].lower())[:60].strip("-") for phase in phases)
    for phase, note_id in zip(phases, unique_ids([slug or "phase" for slug in slugs]), strict=True):
        _add_phase(draft, phase, note_id)
    return draft


def _item(line: str, section: str) -> _Item | None:
    found = _TASK.match(line)
    if not found or (found["mark"] is None and not found["heading"]):
        return None
    mark, labels, text = found["mark"], [], found["text"]
    if mark == "P":
        mark, labels = None, ["P"]
    while label := _LABEL.match(text):
        labels.append(label[1].upper())
        text = text[label.end() :]
    text = re.sub(r"^(?:\*\*(?=\s))?[\s:–—-]*", "", text).rstrip()
    return _Item(found["id"], mark, labels, section, [text], -1 if found["heading"] else indent_of(line))


def _phases(text: str, draft: Draft) -> list[_Phase]:
    phases, section = [_Phase("")], ""
    current: _Item | None = None
    for number, line, quoted in lines_of(text):
        if not quoted and (item := _item(line, section)):
            item.line = number
            phases[-1].items.append(current := item)
        elif not quoted and (heading := HEADING.match(line)):
            current, section = None, heading[2]
            if len(heading[1]) <= 2 or re.match(r"\W*Phase\b", section):
                phases.append(_Phase(section))
                section = ""
        elif current and (not line or indent_of(line) > current.indent):
            current.lines.append(line)
        else:
            current = None
            phases[-1].prose.append(line)
            if not quoted and re.match(rf"\s*+{BULLET}\[[ xX]\]", line):
                draft.report(f"The checkbox {headline(line)!r} has no id such as T001, so it is not a task.")
    return phases


def _each_once(phases: list[_Phase]) -> list[_Phase]:
    """A task may be written as a heading with its details, and again as a checkbox, as in a summary."""
    first: dict[str, _Item] = {}

    def is_repeat(item: _Item) -> bool:
        earlier = first.setdefault(item.id, item)
        is_same = (earlier.indent < 0) != (item.indent < 0) or is_same_title(earlier.lines[0], item.lines[0])
        if earlier is item or not is_same:
            return False
        if earlier.mark is None or status_of(item.mark) == "done":
            earlier.mark, earlier.line = item.mark, item.line
        earlier.labels = distinct(earlier.labels + item.labels)
        earlier.lines += item.lines[is_same_title(earlier.lines[0], item.lines[0]) :]
        return True

    for phase in phases:
        phase.items = [item for item in phase.items if not is_repeat(item)]
    return phases


def _read_stated(items: list[_Item]) -> None:
    def rank(task_id: str) -> tuple[int, str]:
        digits = re.split(r"\D", task_id[1:])[0]
        return int(digits), task_id[1 + len(digits) :]

    ordered = sorted((item.id for item in items), key=rank)
    budget = MOST_LINKS
    for item in items:
        for first, last in _RANGE.findall(" ; ".join(_NEEDS.findall("\n".join(item.lines)))):
            start = bisect_left(ordered, rank(first), key=rank)
            spanned = ordered[start : bisect_right(ordered, rank(last or first), key=rank)]
            item.stated += [other for other in spanned or [first] if other != item.id]
            budget = spend(budget, len(spanned))


def _story_needs(text: str) -> dict[str, list[str]]:
    """The stories that each story depends on, from lines like `- **User Story 2 (P2)**: Depends on US1`."""
    matches = filter(None, map(_STORY_NEEDS.match, text.split("\n")))
    return {found[1]: re.findall(_STORY, found[2], re.IGNORECASE) for found in matches}


def _steps(phase: _Phase) -> list[list[_Item]]:
    """A phase's tasks in groups that run together: neighbours under one heading marked [P], or one task alone."""
    steps: list[list[_Item]] = []
    for item in phase.items:
        last = steps[-1][-1] if steps else None
        if last and "P" in item.labels and "P" in last.labels and last.section == item.section:
            steps[-1].append(item)
        else:
            steps.append([item])
    return steps


def _imply_order(phases: list[_Phase], story_needs: dict[str, list[str]]) -> None:
    """Each step waits for the one before. Stories run side by side, and any other phase waits for them."""
    places = {item.id: place for place, item in enumerate(item for phase in phases for item in phase.items)}
    base: list[str] = []
    story_ends: dict[str, list[str]] = defaultdict(list)
    held: dict[str, list[str]] = defaultdict(list)  # a task that names a later one takes its place after it
    budget = MOST_LINKS
    for phase in phases:
        awaited = [phase.story, *story_needs.get(phase.story, [])] if phase.story else list(story_ends)
        front = [end for story in awaited for end in story_ends.get(story, [])] or base
        for step in _steps(phase):
            budget = spend(budget, len(step) * len(front))
            reached: list[str] = []
            for item in step:
                item.implied = front
                latest = max([item.id, *item.stated], key=lambda other: places.get(other, -1))
                (reached if latest == item.id else held[latest]).extend([item.id, *held.pop(item.id, [])])
            front = reached or front
        if phase.story:
            story_ends[phase.story] = front
        else:
            base, story_ends = front, {}


def _drop_redundant(items: list[_Item]) -> None:
    """Leave out each implied dependency that another already leads to. Sets of tasks are bits of an int."""
    places = {item.id: place for place, item in enumerate(items)}
    behind: dict[str, int] = {}
    for item in items:
        direct = indirect = 0
        for other in (other for other in item.stated + item.implied if other in places):
            direct |= 1 << places[other]
            indirect |= behind.get(other, 0)
        item.implied = [other for other in item.implied if not indirect >> places[other] & 1]
        behind[item.id] = direct | indirect


def _add_phase(draft: Draft, phase: _Phase, note_id: str) -> None:
    prose = re.sub(r"\n{3,}", "\n\n", "\n".join(line for line in phase.prose if line != "---")).strip()
    goal = re.search(r"^\W*(?:Goal|Purpose)\b[*:\s]*(.+)", prose, re.MULTILINE)
    shared: Data = {}
    if prose:
        draft.share(note_id, phase.heading or "Tasks", prose)
        shared["notes"] = [note_id]
    if rank := re.search(r"Priority\W*P(\d)", phase.heading):
        shared["priority"] = min(int(rank[1]), 3)
    for item in phase.items:
        text = "\n".join(item.lines).strip()
        place = " / ".join(filter(None, [phase.heading, item.section]))
        stories = [label for label in item.labels if label != "P"]
        task = {
            "id": item.id,
            "title": headline(text) or item.id,
            "description": "\n".join(filter(None, [place, goal[1] if goal else ""])),
            "requirements": text,
            "status": status_of(item.mark),
            "dependencies": distinct(item.stated + item.implied),
            "files": mentioned_files(text),
            "metadata": {"stories": stories} if stories else None,
        }
        draft.boxes[item.id] = item.line
        draft.add({key: value for key, value in task.items() if value or key == "dependencies"} | shared)


FORMAT = Format(
    name="speckit",
    title="spec-kit",
    recognises=recognises,
    read=read,
    places=["specs/*/tasks.md", ".specify/specs/*/tasks.md"],
    one_per_feature=True,  # every feature has a T001
    unindexed=["**/specs/*/tasks.md"],
)
