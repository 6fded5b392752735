"""Git's unified diffs, taken apart by file."""

import re
from typing import NamedTuple

from mimir.core.text.redaction import MASK, redact
from mimir.core.text.redaction.files import is_secret_file

_START = re.compile(r"^(?=diff --git )", re.MULTILINE)
# A line of a hunk, or the one that its heading quotes. The group keeps its marker, and the NAME of a NAME=value.
_CONTENT = re.compile(
    r"^([ +-](?:(?:export )?[\w.-]{1,64} ?= ?(?=[^=\s]))?|@@ [^@]* @@ ).*\S.*", re.MULTILINE
)
_HUNK = re.compile(
    r"^@@ -(\d{1,9})(,0\b)?\S* \+(\d{1,9})(,0\b)?\S* @@.*\n((?:[ +\\-].*\n?|\r?\n)*)", re.MULTILINE
)
_CUT = "[Cut here. `git diff` has the rest of this file.]\n"


class Side(NamedTuple):
    """What a hunk shows of a file before the change, or after it."""

    start: int
    lines: list[str]
    edits: list[float]  # the lines that only this side has; 4.5 where the other has more after line 4
    changed: set[int]  # the places in `lines` of those that only this side has


class Hunk(NamedTuple):
    before: Side
    after: Side


class FileDiff(NamedTuple):
    path: str
    how: str  # added, deleted, changed, or renamed from another path
    text: str

    @property
    def renamed_from(self) -> str | None:
        return self.how.partition("renamed from ")[2] or None

    def hunks(self) -> list[Hunk]:
        """A side with no lines is numbered by the line before it."""
        return [
            Hunk(_side(int(old) + bool(no_old), "-", body), _side(int(new) + bool(no_new), "+", body))
            for old, no_old, new, no_new, body in _HUNK.findall(self.text)
        ]


def split_diff(diff: str) -> list[FileDiff]:
    """Each file's part, in order. Text that git did not write is one part with no path."""
    return [_file(text) for text in _START.split(diff) if text]


def shorten_diff(diff: str, characters: int) -> str:
    """A diff of about this size. The longest files are cut first, and each keeps its header."""
    texts = [part.text for part in split_diff(diff)]
    shortest_first = sorted(range(len(texts)), key=lambda at: len(texts[at]))
    for served, at in enumerate(shortest_first):
        share, text = characters // (len(texts) - served), texts[at]
        end = max(len(_header(text)), text.rfind("\n", 0, max(share, 0)) + 1)
        if end < len(text):
            texts[at] = text[:end] + _CUT
        characters -= len(texts[at])
    return "".join(texts)


def redact_diff(diff: str) -> str:
    """The diff with its credentials masked. In a file such as `.env`, that is every value."""
    return redact("".join(map(_without_secrets, split_diff(diff))))


def _without_secrets(part: FileDiff) -> str:
    if not is_secret_file(part.path.strip('"')):
        return part.text
    header = _header(part.text)
    return header + _CONTENT.sub(rf"\1{MASK}", part.text[len(header) :])


def _side(start: int, own: str, body: str) -> Side:
    side, previous = Side(start, [], [], set()), ""
    for line in body.removesuffix("\n").split("\n"):
        marker, text, number = line[:1].strip(), line[1:].removesuffix("\r"), start + len(side.lines)
        if marker == own:
            side.changed.add(len(side.lines))
        if marker in ("", own):
            side.lines.append(text)
        if marker == own and text.strip():
            side.edits.append(number)
        elif marker in ("+", "-") and text.strip() and previous in ("", "\\", own):
            # The other side's lines carry on from the line before if they are indented as deep.
            follows = side.lines and _indent(text) >= _indent(side.lines[-1]) > 0 and side.lines[-1].strip()
            side.edits.append(number - 1 if follows else number - 0.5)
        previous = marker
    return side


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _header(text: str) -> str:
    return text[: text.find("\n@@ ") + 1] or text


def _file(text: str) -> FileDiff:
    header = _header(text)
    if not header.startswith("diff --git "):
        return FileDiff("", "changed", text)
    if moved := re.search(r"^(?:rename|copy) from (.*)\n(rename|copy) to (.*)", header, re.MULTILINE):
        return FileDiff(moved[3], f"renamed from {moved[1]}" if moved[2] == "rename" else "added", text)
    both = header.partition("\n")[0].removeprefix("diff --git ")  # a/PATH b/PATH, where PATH may hold spaces
    path = both[len(both) // 2 + 1 :].replace("b/", "", 1)
    how = "added" if "\nnew file " in header else "deleted" if "\ndeleted file " in header else "changed"
    return FileDiff(path, how, text)
