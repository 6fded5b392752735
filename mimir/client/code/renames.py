"""Tells which new files are old ones under another name."""

from collections import Counter
from collections.abc import Callable, Mapping

from mimir.core.code.index import digest

MOST_COMPARED = 100
LEAST_SHARED = 0.6
FEWEST_LINES = 5


def find_renames(
    gone: Mapping[str, str], new: Mapping[str, str], old_text: Callable[[str], str]
) -> dict[str, str]:
    """The old path of each new file that has one, given the digests of the `gone` and the texts of the `new`.

    A file has moved if just one new file has its text, or else if one has most of its lines.
    """
    digests = {path: digest(text) for path, text in new.items()}
    before, after = Counter(gone.values()), Counter(digests.values())
    by_digest = {sha256: path for path, sha256 in gone.items() if before[sha256] == after[sha256] == 1}
    by_digest.pop(digest(""), None)
    moves = {path: by_digest[sha256] for path, sha256 in digests.items() if sha256 in by_digest}
    olds = [path for path, sha256 in gone.items() if sha256 not in after]
    news = {path: _lines(text) for path, text in new.items() if digests[path] not in before}
    if not news or max(len(olds), len(news)) > MOST_COMPARED:
        return moves
    likeness: dict[tuple[str, str], float] = {}
    for old in olds:
        if len(lines := _lines(old_text(old))) >= FEWEST_LINES:
            likeness |= {(old, path): len(lines & news[path]) / len(lines | news[path]) for path in news}
    for old, path in sorted(likeness, key=lambda pair: (-likeness[pair], pair)):
        if likeness[old, path] >= LEAST_SHARED and path not in moves and old not in moves.values():
            moves[path] = old
    return moves


def _lines(text: str) -> set[str]:
    return {line.strip() for line in text.split("\n")} - {""}
