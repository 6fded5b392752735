"""Lists the files under a folder that git does not ignore."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from pathspec import GitIgnoreSpec

from mimir.core.base.errors import Refused
from mimir.core.code.index import Patterns
from mimir.core.text.decoding import read_text
from mimir.local.repository.git import Git

# Outside a repository nothing says that these are to be ignored.
_NEVER = {".git", ".hg", ".svn", "node_modules", "__pycache__", ".mypy_cache", ".ruff_cache", ".pytest_cache"}


def whitelisted(folder: Path, patterns: Patterns) -> list[str]:
    """The paths that the patterns take, relative to the folder and in order."""
    return patterns.taken(sorted(set(_unignored(folder))))


def _unignored(folder: Path) -> Iterator[str]:
    """As git decides. Where it has no say, or ignores the folder itself, the .gitignore files decide."""
    listed = Git(folder).attempt("ls-files", "-z", "--cached", "--others", "--exclude-standard")
    if listed is None or (not listed and Git(folder).ignores(".")):
        yield from _walk(folder, "", [])
        return
    for path in filter(None, listed.split("\0")):
        inner = f"{folder}/{path}"
        if not os.path.isdir(inner) or os.path.islink(inner):  # noqa: PTH112, PTH114 (pathlib is slower)
            yield path
        elif Path(inner, ".git").exists() and not _is_linked_worktree(Path(inner)):
            yield from (f"{path.rstrip('/')}/{nested}" for nested in _unignored(Path(inner)))


def _walk(folder: Path, prefix: str, rules: Sequence[tuple[str, GitIgnoreSpec]]) -> Iterator[str]:
    with suppress(Refused, ValueError):
        if (folder / ".gitignore").is_file():
            rules = [(prefix, GitIgnoreSpec.from_lines(read_text(folder / ".gitignore").split("\n"))), *rules]
    try:
        entries = list(os.scandir(folder))
    except OSError:
        return
    for entry in entries:
        is_folder = entry.is_dir(follow_symlinks=False)
        path = prefix + entry.name + "/" * is_folder
        verdicts = (spec.check_file(path.removeprefix(base)).include for base, spec in rules)
        if entry.name in _NEVER or next((verdict for verdict in verdicts if verdict is not None), False):
            continue
        if not is_folder:
            yield path
        elif not (os.access(f"{entry.path}/pyvenv.cfg", os.F_OK) or _is_linked_worktree(Path(entry))):
            yield from _walk(Path(entry), path, rules)


def _is_linked_worktree(folder: Path) -> bool:
    """Its .git is a file that points among another checkout's worktrees. A submodule's points elsewhere."""
    try:
        return Path((folder / ".git").read_text("utf-8", "replace").strip()).parent.name == "worktrees"
    except OSError:
        return False
