"""Reads one file for the index, or says why not."""

import os
import re
import stat
from pathlib import Path

from pathspec import GitIgnoreSpec

from mimir.core.base import limits
from mimir.core.base.errors import Refused
from mimir.core.code.index import SkipReason
from mimir.core.code.languages import language_of
from mimir.core.code.languages.notebook import NOTEBOOK
from mimir.core.code.notebooks import cells_text
from mimir.core.plans.formats import FORMATS
from mimir.core.text.decoding import decode
from mimir.core.text.redaction import redact
from mimir.core.text.redaction.files import is_secret_file

# Plans hold criteria and research that a role may not see, and would match every task's own words.
_PLANS = GitIgnoreSpec.from_lines(
    line
    for format in FORMATS.values()
    for line in (*(f"/{place}" for place in format.places if not format.has_common_names), *format.unindexed)
)
_BAD_NAME = re.compile(r"[\x00-\x1f\x7f\\\ud800-\udfff]|^\s|\s$")
_NOTEBOOK_BYTES = 64 * limits.MB  # nearly all of a large one is outputs, which are not indexed


def is_good_name(path: str) -> bool:
    return not _BAD_NAME.search(path) and len(path) <= limits.PATH_CHARACTERS


def inspect(folder: Path, path: str, max_bytes: int) -> os.stat_result | SkipReason | None:
    """The status of a file that may be read, a reason not to, or None if it is no file."""
    if not is_good_name(path):
        return SkipReason.BAD_NAME
    try:
        status = os.lstat(f"{folder}/{path}")
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError:
        return SkipReason.UNREADABLE
    if is_secret_file(path):
        return SkipReason.SECRET
    if _PLANS.match_file(path):
        return SkipReason.PLAN
    if stat.S_ISLNK(status.st_mode):
        target = Path(os.path.realpath(folder / path))
        if not target.is_relative_to(folder):
            return SkipReason.LEAVES_ROOT
        return None  # what it points at is indexed under its own name, if that is on the whitelist
    if not stat.S_ISREG(status.st_mode):
        return None
    is_too_large = status.st_size > max_bytes and not (
        _is_notebook(path) and status.st_size <= _NOTEBOOK_BYTES
    )
    return SkipReason.TOO_LARGE if is_too_large else status


def read(folder: Path, path: str) -> str | SkipReason:
    """The text, with its credentials masked. A notebook's text is that of its cells."""
    file = folder / path
    if not Path(os.path.realpath(file)).is_relative_to(folder):  # one of its folders has become a link
        return SkipReason.LEAVES_ROOT
    try:
        text = decode(file.read_bytes())
    except OSError:
        return SkipReason.UNREADABLE
    except Refused:
        return SkipReason.BINARY
    if _is_notebook(path) and len(text := cells_text(text)) > limits.INDEXED_FILE_BYTES:
        return SkipReason.TOO_LARGE
    text = redact(text)
    if any(format.is_plan(path, text) for format in FORMATS.values()):
        return SkipReason.PLAN
    return SkipReason.TOO_LARGE if len(text) > limits.INDEXED_FILE_BYTES else text


def is_skipped(folder: Path, path: str) -> bool:
    """Whether no scan would index this file as it is."""
    status = inspect(folder, path, limits.INDEXED_FILE_BYTES)
    return not isinstance(status, os.stat_result) or isinstance(read(folder, path), SkipReason)


def _is_notebook(path: str) -> bool:
    return language_of(path) is NOTEBOOK
