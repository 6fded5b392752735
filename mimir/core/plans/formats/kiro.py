"""A Kiro spec: tasks.md, with requirements.md and design.md beside it."""

import re

from mimir.core.plans.formats.base import Format, Source
from mimir.core.plans.formats.checkboxes import HEADING, beside, draft_of, lines_of
from mimir.core.plans.formats.draft import Draft

_CITED = re.compile(r"_\*{0,2}Requirements?:([^\n]*)", re.IGNORECASE)
_REQUIREMENT = re.compile(r"\D{0,40}(\d+)\b")
_CRITERION = re.compile(r"(\d+)\.\s+(.*)")


def recognises(source: Source) -> bool:
    """Outside its folder, by a box like `- [ ] 2. Title`. OpenSpec has headings in their place."""
    boxes = source.boxes
    if source.path and ".kiro" in source.path.absolute().parts:
        return bool(boxes)
    is_numbered = 2 * sum(it.number is not None for it in boxes if not it.above) > sum(
        not it.above for it in boxes
    )
    return is_numbered and (
        any(it.number and it.number.isdigit() for it in boxes) or bool(_CITED.search(source.text))
    )


def read(source: Source) -> Draft:
    notes = beside(source.path, "requirements.md", "bugfix.md", "design.md")
    draft = draft_of(source.boxes, in_order=True, notes=notes)
    criteria = _criteria(next((it["text"] for it in draft.notes if it["id"] == "requirements"), ""))
    for task in draft.tasks:
        cited = re.findall(r"\d+\.\d+", " ".join(_CITED.findall(task.get("requirements", ""))))
        if quoted := [f"- {it}: {criteria[it]}" for it in dict.fromkeys(cited) if it in criteria]:
            task["requirements"] += "\n\nFrom requirements.md:\n" + "\n".join(quoted)
    return draft


def _criteria(text: str) -> dict[str, str]:
    """Each acceptance criterion by the number that tasks cite: 2.3 is the third under `### Requirement 2`."""
    found, requirement = {}, None
    for _, line, quoted in lines_of(text):
        if not quoted and (heading := HEADING.match(line)) and len(heading[1]) <= 3:
            requirement = _REQUIREMENT.match(heading[2])
        elif not quoted and requirement and (criterion := _CRITERION.match(line)):
            found[f"{requirement[1]}.{criterion[1]}"] = criterion[2]
    return found


FORMAT = Format(
    name="kiro",
    title="Kiro",
    recognises=recognises,
    read=read,
    places=[".kiro/specs/*/tasks.md"],
    one_per_feature=True,
    unindexed=["**/.kiro/specs/"],
)
