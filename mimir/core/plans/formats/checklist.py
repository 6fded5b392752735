"""Any other Markdown checklist, such as a TODO.md. Its items wait for one another only under phases or steps."""

import re

from mimir.core.plans.formats.base import Format, Source
from mimir.core.plans.formats.checkboxes import draft_of
from mimir.core.plans.formats.draft import Draft

_STAGE = re.compile(r"\W*(?:phase|step|stage|milestone)\s*\d", re.IGNORECASE)


def read(source: Source) -> Draft:
    is_staged = any(_STAGE.match(heading) for box in source.boxes for heading in box.headings)
    return draft_of(source.boxes, in_order=is_staged)


FORMAT = Format(
    name="checklist",
    title="a Markdown checklist",
    recognises=lambda source: bool(source.boxes),
    read=read,
    places=[".ralph/fix_plan.md", "fix_plan.md", "@fix_plan.md", "TODO.md"],
    has_common_names=True,
)
