"""Finds the diff that wrote a line, for a caller that has no git to ask."""

from collections.abc import Mapping, Sequence

from mimir.core.work.diffs import Side, split_diff

_NEIGHBOURS = (-2, -1, 1, 2)


def written_by(diffs: Mapping[str, str], path: str, lines: Sequence[str], line: int) -> str | None:
    """The key of the diff that added this line of a file, among most of its present neighbours. The first wins a tie.

    A line that the file holds more than once, such as a closing bracket, must have kept two neighbours.
    """
    at = line - 1
    needed = 0 if lines.count(lines[at]) == 1 else 2
    scores = {
        key: max(
            (
                _shared_neighbours(side, place, lines, at)
                for part in split_diff(diff)
                if f"/{part.path}".endswith(f"/{path}")
                for _, side in part.hunks()
                for place, text in enumerate(side.lines)
                if text == lines[at] and place in side.changed
            ),
            default=-1,
        )
        for key, diff in diffs.items()
    }
    return max((key for key in scores if scores[key] >= needed), key=scores.__getitem__, default=None)


def _shared_neighbours(side: Side, place: int, lines: Sequence[str], at: int) -> int:
    return sum(
        0 <= place + step < len(side.lines)
        and 0 <= at + step < len(lines)
        and bool(lines[at + step].strip())
        and side.lines[place + step] == lines[at + step]
        for step in _NEIGHBOURS
    )
