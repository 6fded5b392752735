"""How a difference between two plans is shown."""

from collections.abc import Iterator, Sequence
from difflib import unified_diff
from typing import Any

from mimir.core.base.record import compact
from mimir.core.plans.plan import Conflict
from mimir.core.plans.snapshots import Change
from mimir.core.text.formatting import one_line

_LISTED = 30


def summary(changes: Sequence[Change]) -> list[str]:
    """A line for each of the first few changes."""
    rest = [f"  and {len(changes) - _LISTED:,} more"] if len(changes) > _LISTED else []
    return [f"  {_heading(change)}" for change in changes[:_LISTED]] + rest


def in_full(changes: Sequence[Change]) -> Iterator[str]:
    """Every change, with the lines that it takes from and adds to each field."""
    for change in changes:
        yield _heading(change)
        before, after = change.before or {}, change.after or {}
        for name in (name for name in after if before or name not in ("title", "notes", "text")):
            old, new = _lines(before.get(name)), _lines(after[name])
            lines = list(unified_diff(old, new, n=1, lineterm=""))[3:] if before else new
            yield f"    {name}: {lines[0]}" if len(lines) == 1 else f"    {name}:"
            yield from (f"      {line}" for line in lines if len(lines) > 1)


def conflict_line(it: Conflict) -> str:
    subject = f"{it.kind} {it.id}" + (f", {it.field}" if it.field else "")
    return f"Conflict in {subject}: the file has {_brief(it.file)}, the graph {_brief(it.graph)}."


def _brief(value: Any) -> str:
    return "nothing" if value is None else one_line(compact(value), 80)


def _heading(change: Change) -> str:
    if change.before is not None and change.after is not None:
        return f"~ {change.kind} {change.id} ({', '.join(change.after)})"
    title = one_line((change.after or change.before or {}).get("title", ""))
    return f"{'+' if change.before is None else '-'} {change.kind} {change.id}: {title}"


def _lines(value: Any) -> list[str]:
    if isinstance(value, list):
        return [", ".join(map(str, value))]
    return [] if value is None else str(value).splitlines()
