"""Finds the files of the caller's own worktree that a read should show in place of the index's."""

import os
from pathlib import Path

from mimir.client.code import file_filter
from mimir.client.code.parser import Parser
from mimir.client.code.settings import IndexSettings
from mimir.core.base import limits
from mimir.core.briefings.read_request import LocalFiles, ReadRequest
from mimir.core.code.index import SkipReason, Upload
from mimir.core.code.parsing import parse_plain
from mimir.local.repository.git import Git

_MOST_FILES = 40
_MOST_CHARACTERS = 2 * limits.MB


def local_files(request: ReadRequest) -> LocalFiles | None:
    """None outside a linked worktree, and for what is not code."""
    if request.note or request.task or not (top := _linked_worktree()):
        return None
    git = Git(top)
    base = git.attempt("merge-base", "HEAD", os.environ.get("MIMIR_BASE") or "HEAD") or "HEAD"
    changed = {
        *git.paths("diff", "--name-only", "--no-renames", base, "--"),
        *git.paths("ls-files", "--others", "--exclude-standard"),
    }
    if request.path and not request.callers:
        listed = {*git.paths("ls-files"), *changed}
        wanted = sorted((it for it in listed if f"/{it}".endswith(f"/{request.path}")), key=len)
        changed &= set(wanted)
    else:
        name = (request.symbol or "").rpartition(".")[2]
        found = git.attempt("grep", "-zlIF", "--untracked", "-e", name) or ""
        hits = sorted(filter(None, found.split("\0")), key=lambda it: it not in changed)
        # The index knows callers better, so it serves for the files that the caller has not changed.
        wanted = [it for it in hits if it in changed or not request.callers]
    settings = IndexSettings.load()
    files = _uploads(top, wanted[:_MOST_FILES], settings)
    gone = sorted(it for it in changed - set(wanted[_MOST_FILES:]) if file_filter.is_good_name(it))
    return LocalFiles(repository=str(git.common.parent), files=files, changed=gone[: limits.PAGE_SIZE])


def _linked_worktree() -> Path | None:
    top = next((it for it in (Path.cwd(), *Path.cwd().parents) if (it / ".git").exists()), None)
    is_linked = top and (top / ".git").is_file() and Git(top).attempt("rev-parse", "--git-path", "commondir")
    return top if top and is_linked and (top / is_linked).exists() else None


def _uploads(top: Path, paths: list[str], settings: IndexSettings) -> list[Upload]:
    uploads, room = [], _MOST_CHARACTERS
    with Parser(settings.parse_seconds) as parser:
        for path in paths:
            if isinstance(file_filter.inspect(top, path, settings.max_file_bytes), os.stat_result):
                text = file_filter.read(top, path)
                if not isinstance(text, SkipReason) and (room := room - len(text)) >= 0:
                    parsed = parser.parse(path, text) or parse_plain(text).dump()
                    if not isinstance(parsed, SkipReason):
                        uploads.append(Upload(path=path, text=text, parsed=parsed))
    return uploads
