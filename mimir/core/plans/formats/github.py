"""What `gh issue list --json number,title,body,state,labels,comments` prints."""

import re
from typing import Any

from mimir.core.plans.formats.base import Format, Source
from mimir.core.plans.formats.draft import Data, Draft, as_id, as_list, as_text, comments_text, records

_NAMES = {"title": "title", "body": "description"}
_PRIORITY = re.compile(
    r"(?:prio(?:rity)?\W*)?(p[0-4]|critical|high|medium|low)(?:\W*priority)?", re.IGNORECASE
)


def recognises(source: Source) -> bool:
    """An issue's `id`, where it was asked for, is GitHub's own and never a number that people use."""
    issues = [it for it in source.records if isinstance(it, dict)]
    return bool(issues) and all(
        "number" in it
        and "title" in it
        and ("id" not in it or {"state", "url", "labels", "body"} & it.keys())
        for it in issues
    )


def read(source: Source) -> Draft:
    draft = Draft(is_selection=True)
    for index, issue in enumerate(records(source.records, "issues"), 1):
        id, rest = as_id(issue.get("number"), f"Issue {index}"), dict(issue)
        if "pull_request" in issue:
            draft.report(f"#{id} is a pull request, and was left out.")
            continue
        labels = rest["labels"] = [_field(it, "name") for it in as_list(issue.get("labels"))]
        links: Data = {"status": _status(rest), "dependencies": _numbers(rest.pop("blockedBy", None))}
        links["priority"] = next((found[1] for it in labels if (found := _PRIORITY.fullmatch(it))), None)
        links["parent"] = next(iter(_numbers(rest.pop("parent", None))), None)
        comments = [it for it in as_list(rest.pop("comments", None)) if isinstance(it, dict)]
        said = comments_text((_field(it.get("author"), "login"), as_text(it.get("body"))) for it in comments)
        draft.add_foreign(id, rest, _NAMES, **links, **draft.share_on(id, "comments", said))
    return draft


def _status(issue: Data) -> str:
    state = as_text(issue.pop("state", None)).strip()
    if state.lower() != "closed" and issue.get("closed") is not True:
        return (
            "pending" if state.lower() in ("", "open") else state
        )  # the import reports a word that it does not know
    reason = as_text(issue.get("stateReason") or issue.get("state_reason")).lower()
    return "cancelled" if reason in ("not_planned", "duplicate") else "done"


def _field(value: Any, name: str) -> str:
    return as_text(value.get(name) if isinstance(value, dict) else value)


def _numbers(issues: Any) -> list[str]:
    listed = issues.get("nodes", issues) if isinstance(issues, dict) else issues
    return [number for it in as_list(listed) if (number := _field(it, "number"))]


FORMAT = Format(
    name="github",
    title="GitHub's issues",
    recognises=recognises,
    read=read,
    places=["issues.json"],
    has_common_names=True,
    reuses_ids=False,
)
