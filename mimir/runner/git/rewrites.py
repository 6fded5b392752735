"""What the user's amends, rebases and squash merges mean for the target, which still holds the commits they replace.

Git would merge from too old a base, and bring back what has been taken out since. So the target merges a bridge:
a commit with the files of the user's branch, whose parents are the replaced commits and then that branch's tip.
"""

from mimir.core.history.commits import TRAILER
from mimir.local.repository.git import Git

_BRIDGES = "refs/mimir/bridges/"  # each name ends with the user's commit
_MOST_COMMITS = "--max-count=5000"
_BY_A_TASK = f"--grep=^{TRAILER}: "


def replaced(git: Git, tip: str, theirs: str, followed: str | None) -> list[str]:
    """The target's commits that `theirs` stands in for. `followed` is where its branch was when last merged."""
    found = []
    is_rewritten = followed and git.holds(tip, followed) and not git.holds(theirs, followed)
    # Where the user has only undone a merge of the target, its tasks must stay.
    if followed and is_rewritten and not git("rev-list", "-1", _BY_A_TASK, f"{theirs}..{followed}", "--"):
        found.append(followed)
    return found + _squashed(git, tip, theirs)


def bridge(git: Git, theirs: str, replaced: list[str], source: str) -> str:
    """Made once, so that each run names the same commit."""
    ref = f"{_BRIDGES}{'-'.join(replaced)}/{theirs}"
    if not (made := git.commit(ref)):
        message = f"Take {source} as it was rewritten or squashed\n"
        made = git.commit_tree(git.tree(theirs), [*dict.fromkeys(replaced), theirs], message, final=True)
        git("update-ref", ref, made)
    return made


def users_commit(git: Git, commit: str) -> str:
    """The commit that a bridge leads to. Any other is itself."""
    return git("for-each-ref", f"--points-at={commit}", "--format=%(refname:lstrip=-1)", _BRIDGES) or commit


def shipped(git: Git, tip: str, base: str) -> list[str]:
    """The target's commits whose changes `base` has under other names."""
    bridges = (it.split() for it in git("for-each-ref", "--format=%(parent)", _BRIDGES).splitlines())
    earlier = [commit for *commits, theirs in bridges if git.holds(base, theirs) for commit in commits]
    return earlier + _squashed(git, tip, base)


def withdrawn(git: Git, tip: str, branch: str) -> list[str]:
    """The user's commits that the target still holds, though they were taken off `branch` and never pushed."""
    ref = f"refs/heads/{branch}"
    if not (once := git.attempt("rev-list", "--walk-reflogs", _MOST_COMMITS, ref, "--")):
        return []
    left = git(
        "rev-list", "--stdin", "--invert-grep", _BY_A_TASK, "--not", ref, "--remotes", text=f"{once}\n"
    )
    # A rebase that changed nothing in a commit has taken nothing back.
    unmatched = {it[2:] for it in git("cherry", ref, tip).splitlines() if it[0] == "+"} if left else set()
    return [it for it in left.split() if it in unmatched]


def _squashed(git: Git, tip: str, theirs: str) -> list[str]:
    """The target's latest commit that has just the files of one of the user's new commits, if there is one."""

    def trees(*commits: str) -> list[list[str]]:
        listed = git("log", "--no-show-signature", _MOST_COMMITS, "--format=%H %T", *commits, "--")
        return [it.split() for it in listed.splitlines()]

    new = {tree for _, tree in trees(f"{tip}..{theirs}")}
    ours = trees("--first-parent", f"{theirs}..{tip}") if new else []
    return [commit for commit, tree in ours if tree in new][:1]
