"""Beads' issues.jsonl, or the list that `bd list --json` prints."""

from collections import defaultdict
from contextlib import suppress
from datetime import UTC, datetime

from mimir.core.plans.formats.base import Format, Source
from mimir.core.plans.formats.draft import Data, Draft, as_id, as_list, as_text, comments_text, records

_BLOCKING = ("blocks", "conditional-blocks")
_NOT_WORK = ("gate", "agent", "role", "rig", "message", "molecule", "merge-request", "event", "convoy")
_NEVER = datetime.min.replace(tzinfo=UTC)
_NAMES = {
    "title": "title",
    "description": "description",
    "design": "requirements",
    "acceptance_criteria": "verificationCriteria",
    "status": "status",
    "priority": "priority",
}


def recognises(source: Source) -> bool:
    lines = (line for line in source.records if isinstance(line, dict))
    return any(
        "issue_type" in line or "_type" in line or "depends_on_id" in str(line.get("dependencies"))
        for line in lines
    )


def read(source: Source) -> Draft:
    """A merge in git can leave two lines for one issue, of which the later update counts."""
    draft = Draft(is_selection=isinstance(source.documents[0], list))
    latest: dict[str, Data] = {}
    memories: dict[str, str] = {}
    for number, line in enumerate(records(source.records, "issues"), 1):
        if line.get("_type") == "memory":
            memories[as_id(line.get("key"), f"The memory in record {number}")] = as_text(line.get("value"))
        elif "id" not in line and any(key.startswith("_") for key in line):
            draft.report(f"Record {number} is neither an issue nor a memory, and was left out.")
        else:
            earlier = latest.setdefault(issue_id := as_id(line.get("id"), f"Record {number}"), line)
            latest[issue_id] = max(line, earlier, key=lambda it: _time(it.get("updated_at")))
    for key, value in memories.items():
        draft.share(f"memory-{key}", key, value)

    issues = [(id, issue) for id, issue in latest.items() if issue.get("status") != "tombstone"]
    children = defaultdict(list)
    for issue_id, issue in issues:
        for kind, target, _ in _edges(issue_id, issue):
            if kind == "parent-child":
                children[target].append(issue_id)
    for issue_id, issue in issues:
        _add_issue(draft, issue_id, issue, children)
    return draft


def _time(value: object) -> datetime:
    with suppress(ValueError):
        at = datetime.fromisoformat(as_text(value))
        return at if at.tzinfo else at.replace(tzinfo=UTC)
    return _NEVER


def _is_held(issue: Data) -> bool:
    """Whether `bd ready` would leave out an issue that is not closed, whatever its status says."""
    is_marked = any(issue.get(key) is True for key in ("pinned", "is_template", "ephemeral"))
    is_later = _time(issue.get("defer_until")) > datetime.now(UTC)
    return issue.get("status") != "closed" and (is_marked or is_later or issue.get("issue_type") in _NOT_WORK)


def _edges(issue_id: str, issue: Data) -> list[tuple[str, str, Data]]:
    """Each link's type and target, with the link as it was written."""
    return [
        (
            as_text(edge.get("type") or edge.get("dependency_type") or "blocks"),
            as_id(edge.get("depends_on_id", edge.get("id")), f"A dependency of {issue_id}"),
            edge,
        )
        for edge in records(issue.get("dependencies"), f"{issue_id}.dependencies")
    ]


def _add_issue(draft: Draft, issue_id: str, issue: Data, children: dict[str, list[str]]) -> None:
    rest = {
        key: value
        for key, value in issue.items()
        if key not in ("dependencies", "notes", "comments", "_type")
    }
    if _is_held(issue):
        rest |= {"status": "deferred", "originalStatus": issue.get("status")}
    links: Data = {"dependencies": []} if "dependencies" in issue else {}
    others = []
    for kind, target, edge in _edges(issue_id, issue):
        if kind in _BLOCKING:
            links["dependencies"].append(target)
        elif kind == "waits-for":
            links["dependencies"] += [child for child in children.get(target, []) if child != issue_id]
        elif kind == "parent-child" and links.setdefault("parent", target) != target:
            draft.report(f"Task {issue_id} has a second parent, {target}, kept as metadata.", issue_id)
        if kind != "blocks" and (kind, target) != ("parent-child", links.get("parent")):
            others.append(edge)
    if others:
        rest["links"] = others
    comments = (it if isinstance(it, dict) else {"text": it} for it in as_list(issue.get("comments") or []))
    said = comments_text((as_text(it.get("author")), as_text(it.get("text"))) for it in comments)
    for kind, text in (("notes", as_text(issue.get("notes"))), ("comments", said)):
        if link := draft.share_on(issue_id, kind, text):
            links["notes"] = links.get("notes", []) + link["notes"]
    draft.add_foreign(issue_id, rest, _NAMES, **links)


FORMAT = Format(
    name="beads",
    title="Beads",
    recognises=recognises,
    read=read,
    places=[".beads/issues.jsonl", ".beads/beads.jsonl"],  # older versions used the second
    unindexed=[".beads/"],
    reuses_ids=False,
)
