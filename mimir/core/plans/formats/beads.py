"""Beads' issues.jsonl, or the list that `bd list --json` prints."""

from collections import defaultdict
from typing import Any

from mimir.core.plans.formats.base import Format, Source
from mimir.core.plans.formats.draft import Data, Draft, as_id, as_text, records

_BLOCKING = ("blocks", "conditional-blocks")
_NAMES = {
    "title": "title",
    "description": "description",
    "design": "requirements",
    "acceptance_criteria": "verificationCriteria",
    "status": "status",
    "priority": "priority",
}


def recognises(source: Source) -> bool:
    lines = (line for line in _lines(source.documents) if isinstance(line, dict))
    return any(
        "issue_type" in line or "_type" in line or "depends_on_id" in str(line.get("dependencies"))
        for line in lines
    )


def read(source: Source) -> Draft:
    draft = Draft()
    issues: list[tuple[str, Data]] = []
    for number, line in enumerate(records(_lines(source.documents), "issues"), 1):
        if line.get("_type") == "memory":
            key = as_id(line.get("key"), f"The memory in record {number}")
            draft.share(f"memory-{key}", key, as_text(line.get("value")))
        elif "id" not in line and any(key.startswith("_") for key in line):
            draft.report(f"Record {number} is neither an issue nor a memory, and was left out.")
        elif line.get("status") != "tombstone":
            issues.append((as_id(line.get("id"), f"Record {number}"), line))

    children = defaultdict(list)
    for issue_id, issue in issues:
        for kind, target, _ in _edges(issue_id, issue):
            if kind == "parent-child":
                children[target].append(issue_id)
    for issue_id, issue in issues:
        _add_issue(draft, issue_id, issue, children)
    return draft


def _lines(documents: list[Any]) -> list[Any]:
    return documents[0] if len(documents) == 1 and isinstance(documents[0], list) else documents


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
    rest = {key: value for key, value in issue.items() if key not in ("dependencies", "notes", "_type")}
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
    if notes := as_text(issue.get("notes")):
        links["notes"] = [f"{issue_id}-notes"]
        draft.share(f"{issue_id}-notes", f"Notes on {issue_id}", notes)
    draft.add_foreign(issue_id, rest, _NAMES, **links)


FORMAT = Format(
    name="beads",
    title="Beads",
    recognises=recognises,
    read=read,
    places=[".beads/issues.jsonl", ".beads/beads.jsonl"],  # older versions used the second
    unindexed=[".beads/"],
)
