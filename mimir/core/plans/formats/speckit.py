"""spec-kit's tasks.md: a checklist whose order is mostly implied by its layout."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from mimir.core.base import limits
from mimir.core.base.errors import Code, Refused
from mimir.core.base.record import distinct
from mimir.core.plans.formats.base import Format, Source
from mimir.core.plans.formats.draft import Data, Draft, headline, renamings, unique_ids
from mimir.core.plans.formats.mentioned_files import mentioned_files

_ID = r"T\d{1,9}(?:[A-Za-z]{1,2}|\.\d{1,9})?\b"
_BULLET = r"(?:[-*+•]|\d{1,9}[.)])\s+"
_TASK = re.compile(
    rf"\s*+(?P<heading>#{{2,6}}\s+)?(?:{_BULLET})?(?:\[(?P<mark>[^\]]{{0,3}})\]\s*)?"
    rf"[*_`\[]{{0,3}}(?P<id>{_ID})[*_`\]:.]{{0,4}}(?P<text>.*)"
)
_LABEL = re.compile(r"[\s*_:–—-]*+\[(P|US\s?\d+\w?)\]", re.IGNORECASE)
_HEADING = re.compile(r" {0,3}(#{1,6})\s+(.*)")
_STORY = r"(?:User Story|US)\s?(\d+)"
_STORY_NEEDS = re.compile(rf"\s*+{_BULLET}\**{_STORY}[^:]*:\W*Depends on ([^(.;]*)", re.IGNORECASE)
_NEEDS = re.compile(r"(?:depends(?: on)?|depends_on|dependencies|blocked by)\b([^)\];\n]*)", re.IGNORECASE)
_RANGE = re.compile(rf"\b({_ID})(?:\s*(?:[-–—]|\.\.|to|through)\s*({_ID}))?")
_MOST_LINKS = 40 * limits.IMPORT_TASKS


@dataclass
class _Item:
    id: str
    mark: str | None
    labels: list[str]
    section: str
    lines: list[str]
    indent: int  # deeper lines belong to it; -1 for a heading, which takes every line below it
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
    if re.search(r"""\A\s*+[{\[]\s*+["{]|^["']?tasks["']?:|^- +id:""", source.text, re.MULTILINE):
        return False
    return any(_item(line, "") for line in source.text.split("\n"))


def read(source: Source) -> Draft:
    draft = Draft()
    phases = [phase for phase in _phases(source.text, draft) if phase.items]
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
    return _Item(found["id"], mark, labels, section, [text], -1 if found["heading"] else _indent(line))


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _lines(text: str) -> Iterator[tuple[str, bool]]:
    """Each line outside comments, and whether it is in a block of code."""
    fence = ""
    commented = False
    for line in text.replace("\xa0", " ").expandtabs(4).split("\n"):
        if not fence and (commented or line.lstrip().startswith("<!--")):
            commented = "-->" not in line
            continue
        marker = re.match(r"\s*+(`{3,}+(?!.*`)|~{3,})", line)
        yield line.rstrip(), bool(fence or marker)
        if marker and marker[1].startswith(fence):
            fence = "" if fence else marker[1]


def _phases(text: str, draft: Draft) -> list[_Phase]:
    phases, section = [_Phase("")], ""
    current: _Item | None = None
    for line, quoted in _lines(text):
        if not quoted and (item := _item(line, section)):
            phases[-1].items.append(current := item)
        elif not quoted and (heading := _HEADING.match(line)):
            current, section = None, heading[2]
            if len(heading[1]) <= 2 or re.match(r"\W*Phase\b", section):
                phases.append(_Phase(section))
                section = ""
        elif current and (not line or _indent(line) > current.indent):
            current.lines.append(line)
        else:
            current = None
            phases[-1].prose.append(line)
            if not quoted and re.match(rf"\s*+{_BULLET}\[[ xX]\]", line):
                draft.report(f"The checkbox {headline(line)!r} has no id such as T001, so it is not a task.")
    return phases


def _read_stated(items: list[_Item]) -> None:
    def rank(task_id: str) -> tuple[int, str]:
        digits = re.split(r"\D", task_id[1:])[0]
        return int(digits), task_id[1 + len(digits) :]

    ordered = sorted((item.id for item in items), key=rank)
    budget = _MOST_LINKS
    for item in items:
        for first, last in _RANGE.findall(" ; ".join(_NEEDS.findall("\n".join(item.lines)))):
            start = bisect_left(ordered, rank(first), key=rank)
            spanned = ordered[start : bisect_right(ordered, rank(last or first), key=rank)]
            item.stated += [other for other in spanned or [first] if other != item.id]
            budget = _spend(budget, len(spanned))


def _spend(budget: int, links: int) -> int:
    if links > budget:
        raise Refused(f"Its order needs more than {_MOST_LINKS:,} dependencies.", Code.TOO_LARGE)
    return budget - links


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
    budget = _MOST_LINKS
    for phase in phases:
        awaited = [phase.story, *story_needs.get(phase.story, [])] if phase.story else list(story_ends)
        front = [end for story in awaited for end in story_ends.get(story, [])] or base
        for step in _steps(phase):
            budget = _spend(budget, len(step) * len(front))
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
            "status": _status(item.mark),
            "dependencies": distinct(item.stated + item.implied),
            "files": mentioned_files(text),
            "metadata": {"stories": stories} if stories else None,
        }
        # With no dependencies left in the file, a second import must take the stored ones away.
        draft.add({key: value for key, value in task.items() if value or key == "dependencies"} | shared)


def _status(mark: str | None) -> str | None:
    if mark is None:
        return None
    meanings = {"": "pending"} | dict.fromkeys("xX✓✔✅", "done")
    return meanings.get(mark.strip().rstrip("\ufe0f"), f"[{mark}]")


FORMAT = Format(
    name="speckit",
    title="spec-kit",
    recognises=recognises,
    read=read,
    places=["specs/*/tasks.md", ".specify/specs/*/tasks.md"],
    one_per_feature=True,  # every feature has a T001
    unindexed=["**/specs/*/tasks.md"],
)
