"""What a worktree held when an agent was let into it. All that differs afterwards is the agent's."""

import os
import re
from collections.abc import Iterator
from fnmatch import translate
from functools import cache
from pathlib import Path

from pydantic.dataclasses import dataclass

from mimir.core.access.keys import digest
from mimir.core.text.redaction import redact
from mimir.local.repository.git import Git

# What tools make again by themselves. It is neither committed nor kept, unless the repository tracks it.
_CACHES = """
    __pycache__ *.py[co] .pytest_cache .mypy_cache .ruff_cache .hypothesis .tox .nox *.egg-info .coverage
    .coverage.*.*.* .npm .pnpm-store .eslintcache .parcel-cache .turbo .next .nyc_output *.tsbuildinfo .gradle
    .terraform .DS_Store .aider.tags.cache.*
"""
_CACHE = re.compile("|".join(map(translate, _CACHES.split())))
# A file by which a folder shows that a build or an installer made it.
_CACHE_MARKS = (
    *("CACHEDIR.TAG", "bin/activate"),
    *(".package-lock.json", ".yarn-integrity", ".yarn-state.yml", ".modules.yaml"),
)
# Not committed either. An agent may have written them itself, so they are kept.
_LITTER = re.compile(
    r"(?!.*(fixture|testdata))(.*/)?(node_modules|\.aider\.\w+\.history(\.md)?|\.claude/settings\.local\.json)"
)
_SECRET_BYTES = 64_000
_SUBMODULE_MODE = "160000"

Stamps = dict[str, str]  # something that changes when the file does, by its path


@dataclass
class Handover:
    """It is on disk for as long as an agent may have work in the worktree, so that it outlasts a kill."""

    task_id: str
    token: str
    attempt: int
    target: str
    branch: str
    reviewing: bool  # a reviewer's edits are kept, but never on the branch
    message: str
    start: str  # the commit that was checked out
    prepared: str  # its tree, with the set-up's edits to tracked files
    untracked: Stamps  # the set-up's new files
    submodules: dict[str, Stamps]  # what the set-up left unsaved in each
    secrets: list[str]  # digests of those that hold credentials, by which a copy is known
    stashes: list[str]  # the user's
    hidden: list[str]  # plan files that were taken out
    ours: list[str]  # the commits that Mimir has made of the work
    keep_in: str  # the folder for what git cannot hold


def untracked(git: Git, *, ignored_too: bool = True) -> Stamps:
    """The files that git does not track, caches aside. A repository of its own is one entry, ending in `/`."""
    paths = git.paths("ls-files", "--others", *([] if ignored_too else ["--exclude-standard"]))
    return _stamps(git.folder, without_caches(git, paths, litter_too=not ignored_too))


def without_caches(git: Git, paths: list[str], commit: str = "HEAD", *, litter_too: bool = True) -> list[str]:
    @cache
    def is_cache(path: str) -> bool:
        folder, _, name = path.rstrip("/").rpartition("/")
        if folder and is_cache(folder):
            return True
        marked = (litter_too and _LITTER.fullmatch(path)) or any(
            os.access(f"{git.folder}/{path}/{mark}", os.F_OK) for mark in _CACHE_MARKS
        )
        return (
            bool(marked or _CACHE.match(name)) and git.attempt("cat-file", "-e", f"{commit}:{path}") is None
        )

    return [path for path in paths if not is_cache(path)]


def secret_digest(file: Path) -> str | None:
    """The digest of a small file that holds a credential."""
    if file.is_symlink() or not file.is_file() or file.stat().st_size > _SECRET_BYTES:
        return None
    text = file.read_text("utf-8", "replace")
    return digest(text) if redact(text) != text else None


def submodules(git: Git) -> dict[str, str]:
    """The commit that the index has for each submodule, by its path."""
    entries = (entry.partition("\t") for entry in git.paths("ls-files", "--stage"))
    return {path: about.split()[1] for about, _, path in entries if about.startswith(_SUBMODULE_MODE)}


def unsaved(outer: Git, path: str, start: str, *, ignored_too: bool = True) -> Stamps:
    """The edits and commits that exist only in this copy of a submodule. `start` is the outer commit."""
    folder = outer.folder / path
    if not (folder / ".git").exists():  # it was never fetched, so git sees nothing that is put there
        return _stamps(folder, [it.relative_to(folder).as_posix() for it in folder.rglob("*")])
    git = outer.at(folder)
    recorded = outer.attempt("rev-parse", "--verify", "--quiet", f"{start}:{path}")
    published = ["--remotes", *([recorded] if recorded and git.commit(recorded) else [])]
    commits = git.attempt("rev-list", "--reflog", "--branches", "HEAD", "--not", *published, "--") or ""
    edited = [*git.paths("ls-files", "--modified"), *git.paths("diff", "--cached", "--name-only")]
    found = (
        dict.fromkeys(commits.split(), "commit")
        | _stamps(folder, edited)
        | untracked(git, ignored_too=ignored_too)
    )
    for inner in submodules(git):
        found |= {
            f"{inner}/{name}": it for name, it in unsaved(git, inner, "HEAD", ignored_too=ignored_too).items()
        }
    return found


def changed(now: Stamps, before: Stamps) -> Iterator[str]:
    return (path for path, stamp in now.items() if before.get(path) != stamp)


def _stamps(folder: Path, paths: list[str]) -> Stamps:
    def stamp(path: str) -> str:
        try:
            status = os.lstat(f"{folder}/{path}")
        except OSError:
            return "gone"
        return f"{status.st_size} {status.st_mtime_ns}"

    return {path: stamp(path) for path in paths}
