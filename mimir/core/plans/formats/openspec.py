"""An OpenSpec change: tasks.md, with its proposal, its design and its changes to the specs beside it."""

from mimir.core.plans.formats.base import Format, Source
from mimir.core.plans.formats.checkboxes import beside, draft_of
from mimir.core.plans.formats.draft import Draft


def recognises(source: Source) -> bool:
    """Outside its folder, by boxes like `- [ ] 1.1 Text` with no box 1 above them."""
    if source.path and "openspec" in source.path.absolute().parts:
        return bool(source.boxes)
    numbers = [it.number or "" for it in source.boxes if not it.above]
    is_dotted = 2 * sum("." in it for it in numbers) > len(numbers) and not any(map(str.isdigit, numbers))
    return is_dotted and "_Requirements" not in source.text


def read(source: Source) -> Draft:
    return draft_of(
        source.boxes, in_order=True, notes=beside(source.path, "proposal.md", "design.md", "specs/*/spec.md")
    )


FORMAT = Format(
    name="openspec",
    title="OpenSpec",
    recognises=recognises,
    read=read,
    places=["openspec/changes/*/tasks.md"],  # finished ones move a level down, into archive/
    one_per_feature=True,
    unindexed=["**/openspec/changes/"],
)
