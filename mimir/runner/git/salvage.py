"""Keeps what a worktree holds and no branch does, before the worktree is removed."""

import os
import shutil
from collections.abc import Iterable
from pathlib import Path

from mimir.local.repository.git import Git
from mimir.runner.git.handover import Handover, changed, submodules, unsaved, untracked

KEPT = "refs/mimir/kept"


def keep_commits(git: Git, branch: str, commits: Iterable[str], besides: str = "") -> list[str]:
    """Give a ref to those of the commits that no ref leads to, and list the new refs.

    A commit written as `^ID` is known to be safe. `besides` is a ref that is about to move.
    """
    refs = [*([f"--exclude={besides}"] if besides else []), "--glob=refs/*"]
    rows = git(
        "rev-list", "--parents", "--ignore-missing", "--stdin", "--not", *refs, text="\n".join(commits)
    )
    parents = {parent for row in rows.splitlines() for parent in row.split()[1:]}
    tips = [commit for row in rows.splitlines() if (commit := row.split()[0]) not in parents]
    kept = {f"{KEPT}/{branch.partition('/')[2]}/{tip[:10]}": tip for tip in tips}
    for ref, tip in kept.items():
        git("update-ref", ref, tip)
    return list(kept)


def keep_files(git: Git, handover: Handover, also: Iterable[str]) -> list[str]:
    """Move what the agent wrote and the index does not hold to the handover's folder, and list it."""
    inner = [
        it
        for it in submodules(git)
        if any(changed(unsaved(git, it, handover.start), handover.submodules.get(it, {})))
    ]
    recreated = [path for path in handover.hidden if os.path.lexists(git.folder / path)]
    loose = {*changed(untracked(git), handover.untracked), *inner, *recreated, *also}
    moved = []
    for path in sorted(path.rstrip("/") for path in loose):
        if os.path.lexists(source := git.folder / path):
            kept = Path(handover.keep_in, path)
            kept.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            _detach_submodule(git.at(source))
            source.rename(kept)
            moved.append(path)
    return moved


def _detach_submodule(git: Git) -> None:
    """A submodule's repository lies among the worktree's own records, which go with it. This takes it along."""
    link = git.folder / ".git"
    if link.is_file() and (repository := git.attempt("rev-parse", "--absolute-git-dir")):
        for inner in submodules(git):
            _detach_submodule(git.at(git.folder / inner))
        git.attempt("config", "--unset", "core.worktree")
        link.unlink()
        shutil.copytree(repository, link, symlinks=True)
