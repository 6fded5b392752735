"""Jira's export to CSV, in English. A field with several values has as many columns of one name."""

import csv
import io
import re
from collections import defaultdict
from unicodedata import normalize

from mimir.core.base import limits
from mimir.core.base.errors import Refused
from mimir.core.plans.formats.base import Format, Source
from mimir.core.plans.formats.draft import Data, Draft, comments_text

Row = dict[str, list[str]]  # the filled cells, by the column's name in lower case

_KEYS = ("issue key", "work item key", "key")
_HEADER = re.compile(
    r'^(?=[^\n]*\bsummary\b)(?=[^\n]*?(?:^|[,;\t|])[ "]*(?:issue[ _]?|work item )?key[ "]*(?:[,;\t|]|$))[^\n]*',
    re.IGNORECASE | re.MULTILINE,
)
_HEAD_CHARACTERS = 50_000
_NAMES = {
    "summary": "title",
    "description": "description",
    "custom field (acceptance criteria)": "verificationCriteria",
}
_PARENTS = ("parent key", "parent", "parent id", "custom field (epic link)")
_PRIORITIES = {"highest": "critical", "blocker": "critical", "major": "high"} | dict.fromkeys(
    ("lowest", "minor", "trivial"), "low"
)
_DROPPED = re.compile(
    r"won.?t (do|fix)|duplicate|cancell?ed|rejected|declined|cannot reproduce", re.IGNORECASE
)
_BLOCKED_BY, _BLOCKS = "inward issue link (blocks)", "outward issue link (blocks)"


def recognises(source: Source) -> bool:
    header, is_csv = _header(source.text), source.path and source.path.suffix.lower() == ".csv"
    return (
        header is not None
        and source.text.count("\n", 0, header.start()) < 10
        and bool(is_csv or not source.text.lstrip().startswith(("{", "[", "#", "-")))
    )


def read(source: Source) -> Draft:
    draft, rows = Draft(is_selection=True), _rows(source.text.replace("\r", "\n"))
    keys = {id: key for key, row in rows for id in row.get("issue id", ())}
    blockers: dict[str, list[str]] = defaultdict(list)
    for key, row in rows:
        blockers[key] += row.pop(_BLOCKED_BY, [])
        for other in row.get(_BLOCKS, ()):
            blockers[keys.get(other, other)].append(key)
    for key, row in rows:
        links: Data = {"status": _status(row), "dependencies": [keys.get(it, it) for it in blockers[key]]}
        parents = [keys.get(it, it) for name in _PARENTS for it in row.pop(name, ())]
        priority, *_ = row.pop("priority", [""])
        links |= {
            "parent": next(iter(parents), None),
            "priority": _PRIORITIES.get(priority.lower(), priority),
        }
        said = comments_text(map(_comment, row.pop("comment", ())))
        record = {name: cells[0] if len(cells) == 1 else cells for name, cells in row.items()}
        draft.add_foreign(key, record, _NAMES, **links, **draft.share_on(key, "comments", said))
    return draft


def _header(text: str) -> re.Match[str] | None:
    return _HEADER.search(text[:_HEAD_CHARACTERS])


def _rows(text: str) -> list[tuple[str, Row]]:
    """Each issue's key and row. A spreadsheet may have put a title above the header, and repeated the header."""
    if not (header := _header(text)):
        raise Refused("It has no row of headings with Summary and Issue key: export it from Jira in English.")
    csv.field_size_limit(limits.TEXT_CHARACTERS)
    above, found = text.count("\n", 0, header.start()), []
    delimiter = max(",;\t|", key=header[0].count)
    reader = csv.reader(
        io.StringIO(text[header.start() :]), delimiter=delimiter, skipinitialspace=True, strict=True
    )
    try:
        names = [_name(it) for it in next(reader)]
        for cells in (it for it in reader if any(map(str.strip, it)) and list(map(_name, it)) != names):
            row: Row = defaultdict(list)
            for name, cell in zip(names, map(str.strip, cells), strict=False):
                row[name] += [cell] if cell else []
            key = next((it for name in _KEYS for it in row.pop(name, ())), None)
            if not key or any(map(str.strip, cells[len(names) :])):
                fault = "more cells than there are headings" if key else "no Issue key"
                raise Refused(f"The row that ends at line {above + reader.line_num} has {fault}.")
            found.append((key, {name: it for name, it in row.items() if it}))
    except csv.Error as error:
        raise Refused(f"It is not valid CSV at line {above + reader.line_num}: {error}.") from None
    return found


def _name(heading: str) -> str:
    return " ".join(normalize("NFKC", heading).replace("_", " ").lower().split()).replace(
        "issuekey", "issue key"
    )


def _status(row: Row) -> str:
    """A team names its own statuses, so their category and the resolution say more."""
    status, category, resolution = (
        "".join(row.pop(name, [""])[:1]) for name in ("status", "status category", "resolution")
    )
    is_resolved = resolution.lower() not in ("", "unresolved") and not category
    if _DROPPED.fullmatch(status) or _DROPPED.fullmatch(resolution):
        return "cancelled"
    if is_resolved or category.lower() == "done" or status.lower() == "resolved":
        return "done"
    return (
        "pending" if status.lower() in ("backlog", "new", "reopened", "selected for development") else status
    )


def _comment(cell: str) -> tuple[str, str]:
    """Jira writes one as `date;author;text`. The author is mostly an account's id, which tells a worker nothing."""
    return "", re.sub(r"^\d[^;\n]{5,30};[^;\n]{0,130};", "", cell)


FORMAT = Format(
    name="jira",
    title="Jira's CSV",
    recognises=recognises,
    read=read,
    places=["Jira*.csv", "jira*.csv"],
    has_common_names=True,
    reuses_ids=False,
)
