"""What the formats that are Markdown checklists share: finding the boxes, and making a task of each."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from mimir.core.base import limits
from mimir.core.base.errors import Code, Refused
from mimir.core.base.record import distinct, slug
from mimir.core.plans.formats.draft import Data, Draft, headline, is_same_title, renamings, unique_ids
from mimir.core.plans.formats.mentioned_files import mentioned_files
from mimir.core.text.decoding import read_text
from mimir.core.text.formatting import uncoloured

BULLET = r"(?:[-*+•]|\d{1,9}[.)])\s+"
HEADING = re.compile(r" {0,3}(#{1,6})\s+(.*)")
MOST_LINKS = 40 * limits.IMPORT_TASKS

_NUMBER = r"\d{1,4}[a-z]?(?:\.\d{1,4}[a-z]?){0,5}"
_BOX = re.compile(
    rf"\s*+(?:{BULLET}|#{{2,6}}\s+)\[(?P<mark>[^\]\d]\ufe0f?|\s{{0,2}}|\s?[xX]\s?)\](?![(\[:])(?P<optional>\\?\*(?!\*))?\s*+(?P<text>\S.*)"
)
# `2. Title` and `2.1 Title` have numbers, and `3 retries are enough` has none.
_NUMBERED = re.compile(
    rf"(?P<bold>\*\*)?(?:Task )?(?P<number>{_NUMBER}(?=[.:)](?!\d))|(?=\d+[a-z]?\.){_NUMBER})[.:)]?(?:\*\*)?\*?\s+"
)
_PARALLEL = re.compile(r"\s*\(P\)")
_DEPENDS = re.compile(r"\b_?Depends(?: on)?:?\s+((?:(?:tasks? )?[\d.]+(?:, | and )?)+)", re.IGNORECASE)
_PRIORITY = re.compile(
    r"\b(?:(critical|high|medium|low)[ -]priority|priority\W{1,3}(critical|high|medium|low)|(p[0-4]))\b",
    re.IGNORECASE,
)
_DATA = re.compile(r"""\A\s*+[{\[]\s*+["{]|^["']?tasks["']?:|^- +id:""", re.MULTILINE)


@dataclass
class Box:
    """A checkbox, with the lines that are indented under it."""

    line: int  # from 0
    indent: int
    mark: str
    number: str | None
    is_optional: bool
    is_parallel: bool
    headings: list[str]
    lines: list[str]
    above: "Box | None"  # the box that it is indented under
    id: str = ""
    parent: str | None = None
    dependencies: list[str] = field(default_factory=list)


def is_data(text: str) -> bool:
    """Whether it is a YAML or JSON plan, whose texts may quote a checklist."""
    return bool(_DATA.search(text))


def indent_of(line: str) -> int:
    return len(line) - len(line.lstrip())


def lines_of(text: str) -> Iterator[tuple[int, str, bool]]:
    """Each line outside comments, after its number from 0, and whether it is in a block of code."""
    fence = ""
    commented = False
    for number, line in enumerate(uncoloured(text).replace("\xa0", " ").expandtabs(4).split("\n")):
        if not fence and (commented or line.lstrip().startswith("<!--")):
            commented = "-->" not in line
            continue
        marker = re.match(r"\s*+(`{3,}+(?!.*`)|~{3,})", line)
        yield number, line.rstrip(), bool(fence or marker)
        if marker and marker[1].startswith(fence):
            fence = "" if fence else marker[1]


def status_of(mark: str | None) -> str | None:
    if mark is None:
        return None
    meanings = {"": "pending"} | dict.fromkeys("xX✓✔✅", "done")
    return meanings.get(mark.strip().rstrip("\ufe0f"), f"[{mark}]")


def spend(budget: int, links: int) -> int:
    if links > budget:
        raise Refused(f"Its order needs more than {MOST_LINKS:,} dependencies.", Code.TOO_LARGE)
    return budget - links


def boxes_in(text: str) -> list[Box]:
    boxes: list[Box] = []
    headings: dict[int, str] = {}
    open_boxes: list[Box] = []
    for number, line, quoted in () if is_data(text) else lines_of(text):
        found = None if quoted else _BOX.match(line)
        if not found and not quoted and (heading := HEADING.match(line)):
            headings = {level: it for level, it in headings.items() if level < len(heading[1])}
            headings[len(heading[1])], open_boxes = heading[2], []
            continue
        indent = -1 if found and line.lstrip().startswith("#") else indent_of(line)
        while line and open_boxes and open_boxes[-1].indent >= indent:
            open_boxes.pop()
        if found:
            above = open_boxes[-1] if open_boxes else None
            open_boxes.append(_box(found, number, indent, list(headings.values()), above))
            boxes.append(open_boxes[-1])
        elif open_boxes:
            open_boxes[-1].lines.append(line[max(open_boxes[-1].indent, 0) :])
        if len(boxes) > limits.IMPORT_TASKS:
            raise Refused(f"It holds more than {limits.IMPORT_TASKS:,} tasks.", Code.TOO_LARGE)
    return boxes


def draft_of(boxes: Sequence[Box], *, in_order: bool, notes: Sequence[Path] = ()) -> Draft:
    """With `in_order`, each task waits for the one before it. The `notes` are files that inform every task."""
    if not boxes:
        raise Refused("It holds no checkboxes, which look like `- [ ] Add the table`.")
    draft, boxes = Draft(), _each_once(boxes)
    _name(boxes, draft)
    if in_order:
        _put_in_order(boxes)
    for file in notes:
        name = file.parent.name + "-spec" if file.stem == "spec" else file.stem
        draft.share(slug(name), name.capitalize(), read_text(file))
    for box in boxes:
        draft.boxes[box.id] = box.line
        shared = [] if box.parent else distinct([note["id"] for note in draft.notes])  # subtasks inherit them
        draft.add({key: value for key, value in _task(box, shared).items() if value})
    return draft


def beside(path: Path | None, *patterns: str) -> list[Path]:
    """The files of a spec, beside its tasks.md. A link is not followed, since agents are shown them."""
    if path is None or path.name != "tasks.md":
        return []
    found = (it for pattern in patterns for it in sorted(path.parent.glob(pattern)))
    return [it for it in found if it.is_file() and it.resolve().is_relative_to(path.parent.resolve())]


def _box(found: re.Match[str], line: int, indent: int, headings: list[str], above: Box | None) -> Box:
    text, number = found["text"], None
    if numbered := _NUMBERED.match(text):
        still_bold = "**" * (numbered[0].count("**") == 1)
        text, number = still_bold + text[numbered.end() :], numbered["number"]
    is_parallel, lines = bool(_PARALLEL.search(text)), [_PARALLEL.sub("", text).strip()]
    return Box(
        line, indent, found["mark"], number, bool(found["optional"]), is_parallel, headings, lines, above
    )


def _each_once(boxes: Sequence[Box]) -> list[Box]:
    """A numbered task may be listed again, as in a summary."""
    first: dict[str, Box] = {}
    kept = []
    for box in boxes:
        earlier = first.setdefault(box.number, box) if box.number else box
        if earlier is box or not is_same_title(earlier.lines[0], box.lines[0]):
            kept.append(box)
        else:
            box.id = box.number or ""
            earlier.lines += box.lines[1:]
            earlier.mark = box.mark if status_of(box.mark) == "done" else earlier.mark
    return kept


def _name(boxes: Sequence[Box], draft: Draft) -> None:
    """A box's parent is the one whose number starts its own, or else the one that it is indented under."""
    wanted = [box.number or slug(box.lines[0][:200])[:40].strip("-") for box in boxes]
    ids = unique_ids(wanted)
    numbered = [(box.number, id) for box, id in zip(boxes, ids, strict=True) if box.number]
    draft.repairs += renamings((number for number, _ in numbered), (id for _, id in numbered))
    latest: dict[str, str] = {}
    for box, id in zip(boxes, ids, strict=True):
        box.id, stem = id, (box.number or "").rpartition(".")[0]
        box.parent = latest.get(stem) or (box.above and box.above.id) or None
        if box.number:
            latest[box.number] = id
        stated = " ".join(_DEPENDS.findall("\n".join(box.lines).replace("_", " ")))
        box.dependencies = re.findall(_NUMBER, stated)


def _put_in_order(boxes: Sequence[Box]) -> None:
    """Neighbours marked (P) run side by side. Nothing waits for an optional task, or for one that names a later."""
    places = {box.id: place for place, box in enumerate(boxes)}
    siblings: dict[str | None, list[Box]] = defaultdict(list)
    for box in boxes:
        siblings[box.parent].append(box)
    budget = MOST_LINKS
    for family in siblings.values():
        front: list[str] = []
        step: list[str] = []
        for previous, box in zip([None, *family], family, strict=False):
            if not (previous and previous.is_parallel and box.is_parallel):
                front, step = step or front, []
            names_a_later = any(places.get(it, 0) > places[box.id] for it in box.dependencies)
            step += [] if box.is_optional or names_a_later else [box.id]
            box.dependencies = distinct(box.dependencies + front)
            budget = spend(budget, len(front))


def _task(box: Box, notes: list[str]) -> Data:
    text = "\n".join(box.lines).strip()
    ranks = [next(filter(None, it.groups())) for heading in box.headings if (it := _PRIORITY.search(heading))]
    return {
        "id": box.id,
        "title": headline(re.sub(r"^\*\*(.+?)\*\*", r"\1", text)) or box.id,
        "description": " / ".join(box.headings),
        "requirements": text,
        "status": status_of(box.mark),
        "priority": "low" if box.is_optional else ranks[-1] if ranks else None,
        "parent": box.parent,
        "dependencies": box.dependencies,
        "files": mentioned_files(re.sub(r"(?<=\w)_$", "", text, flags=re.MULTILINE)),
        "notes": notes,
        "metadata": {"optional": True} if box.is_optional else None,
    }
