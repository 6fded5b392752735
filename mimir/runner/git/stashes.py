"""A worktree's own stash: a repository with no objects or files, at which shims/git points `git stash`."""

from pathlib import Path

from mimir.local.repository.git import Git


def give_own_stash(git: Git) -> None:
    own = _own(git)
    formats = [f"--object-format={git('rev-parse', '--show-object-format')}", "--template="]
    git("init", "--quiet", "--bare", *formats, own)
    for setting in (("include.path", git.common / "config"), ("core.logAllRefUpdates", "always")):
        git("config", "--file", own / "config", *setting)
    git("config", "--file", own / "config", "core.bare", "false")


def own_stashes(git: Git) -> list[str]:
    log = _own(git) / "logs/refs/stash"
    return [line.split()[1].decode() for line in log.read_bytes().splitlines()] if log.exists() else []


def shared_stashes(git: Git) -> list[str]:
    return (git.attempt("rev-list", "--walk-reflogs", "refs/stash", "--") or "").split()


def _own(git: Git) -> Path:
    return Path(git("rev-parse", "--absolute-git-dir"), "mimir-stash")
