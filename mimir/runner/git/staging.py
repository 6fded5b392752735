"""Stages an agent's work: all that it changed, and nothing that the set-up or a tool left behind."""

import tempfile
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from mimir.local.repository.git import Git, GitError
from mimir.runner.git.handover import (
    Handover,
    changed,
    secret_digest,
    submodules,
    unsaved,
    untracked,
    without_caches,
)


@dataclass
class Staged:
    """The work as a tree, and the paths whose changes a commit cannot hold."""

    tree: str
    base: str
    is_empty: bool
    repositories: list[str] = field(default_factory=list)  # made inside the worktree
    submodules: list[str] = field(default_factory=list)  # with edits or commits of their own
    entangled: list[str] = field(
        default_factory=list
    )  # where the agent and the set-up changed the same lines


def stage(git: Git, handover: Handover, base: str) -> Staged:
    """`base` is the commit of the target that the work builds on."""
    (Path(git("rev-parse", "--absolute-git-dir")) / "index.lock").unlink(missing_ok=True)
    new = untracked(git, ignored_too=False).keys() - handover.untracked.keys()
    repositories = sorted(path for path in new if path.endswith("/"))
    git("add", "--update")
    git("update-index", "--add", "--replace", "-z", "--stdin", text="\0".join(new.difference(repositories)))

    # The agent may have staged or committed these itself.
    added = git.paths(
        "diff", "--cached", "--name-only", "--no-renames", "--diff-filter=A", handover.start, "--"
    )
    caches = set(added).difference(without_caches(git, added, handover.start))
    copies = [
        path for path in added if handover.secrets and secret_digest(git.folder / path) in handover.secrets
    ]
    _restore(git, base, [*caches, *copies, *(handover.untracked.keys() & added), *handover.hidden])

    edited = [
        path
        for path in submodules(git)
        if any(
            changed(unsaved(git, path, handover.start, ignored_too=False), handover.submodules.get(path, {}))
        )
    ]
    _restore(git, handover.start, edited)
    entangled = _take_out_set_up(git, handover)
    tree = git("write-tree")
    return Staged(tree, base, tree == git.tree(base), repositories, edited, entangled)


def _take_out_set_up(git: Git, handover: Handover) -> list[str]:
    """Undo the set-up's edits to tracked files, and list the files where that would undo the agent's too."""
    by_set_up = git.paths("diff", "--name-only", "--no-renames", handover.start, handover.prepared, "--")
    if not by_set_up:
        return []
    by_agent = set(git.paths("diff", "--cached", "--name-only", "--no-renames", handover.prepared, "--"))
    still = set(git.paths("diff", "--cached", "--name-only", "--no-renames", handover.start, "--"))
    entangled = [
        path for path in by_set_up if path in by_agent & still and not _separate(git, handover, path)
    ]
    _restore(git, handover.start, [*set(by_set_up) - by_agent, *entangled])
    return entangled


def _separate(git: Git, handover: Handover, path: str) -> bool:
    """Stage a file with the agent's edits alone. False if they cannot be told from the set-up's."""
    if not (entry := git("ls-files", "--stage", "--", path)):
        return True  # the agent deleted it
    with tempfile.TemporaryDirectory() as folder:
        versions = {Path(folder, str(n)): it for n, it in enumerate([handover.start, handover.prepared, ""])}
        try:
            for file, version in versions.items():
                file.write_bytes(git.bytes("cat-file", "blob", f"{version}:{path}"))
            git("merge-file", *versions)
        except GitError:
            return False
        blob = git("hash-object", "-w", "--no-filters", next(iter(versions)))
    git("update-index", "--cacheinfo", entry.split()[0], blob, path)
    return True


def _restore(git: Git, commit: str, paths: Iterable[str]) -> None:
    """Stage these paths as a commit has them, and leave the files alone."""
    if listed := "\0".join(paths):
        git("reset", "--quiet", commit, "--pathspec-from-file=-", "--pathspec-file-nul", text=listed)
