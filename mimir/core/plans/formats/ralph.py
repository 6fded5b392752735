"""Ralph's prd.json. Ralph takes one story at a time, in the order of their priorities."""

import re

from mimir.core.base.errors import Refused
from mimir.core.plans.formats.base import Format, Source
from mimir.core.plans.formats.draft import Data, Draft, as_id, as_list, as_text, records

_NAMES = {
    "title": "title",
    "description": "description",
    "acceptanceCriteria": "verificationCriteria",
    "acceptance_criteria": "verificationCriteria",
}


def recognises(source: Source) -> bool:
    return _stories_key(source.documents[0]) is not None


def read(source: Source) -> Draft:
    document = source.documents[0]
    if not (key := _stories_key(document)):
        raise Refused('It is not a Ralph plan, which holds {"userStories": [...]}.')
    draft = Draft(edition=as_text(document.get("branchName")))  # the next feature takes the same file
    stories = sorted(records(document[key], key), key=_rank)
    is_linked = any("dependsOn" in it or "dependencies" in it for it in stories)
    before: list[str] = []
    for index, story in enumerate(stories):
        id, rest = as_id(story.get("id"), f"{key}[{index}]"), dict(story)
        stated = as_list(rest.pop("dependsOn", None) or rest.pop("dependencies", None))
        links = {"dependencies": list(map(as_text, stated)) if is_linked else before}
        links |= draft.share_on(id, "notes", as_text(rest.pop("notes", None)))
        status = "done" if as_text(rest.pop("passes", None)).lower() == "true" else "pending"
        draft.add_foreign(id, rest, _NAMES, status=status, shareCriteria=True, **links)
        before = [id]
    draft.describe({name: value for name, value in document.items() if name != key})
    return draft


def _stories_key(document: object) -> str | None:
    keys = ("userStories", "user_stories", "stories")
    return (
        next((it for it in keys if it in document), None)
        if isinstance(document, dict) and "tasks" not in document
        else None
    )


def _rank(story: Data) -> float:
    rank = as_text(story.get("priority"))
    return float(rank) if re.fullmatch(r"\s*-?\d+(\.\d+)?\s*", rank) else float("inf")


FORMAT = Format(
    name="ralph",
    title="Ralph",
    recognises=recognises,
    read=read,
    places=["prd.json", "scripts/ralph/prd.json", "ralph/prd.json", ".ralph/prd.json"],
    has_common_names=True,
)
