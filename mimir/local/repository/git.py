"""The one way to run git, and the questions that Mimir asks of a repository."""

import os
import re
import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Self

from mimir.core.base.errors import MimirError

# Set by git for its hooks, where they would make every folder look like that one checkout.
LOCATING = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX")

# The user's settings must not change what these commands do. `Hooks` and `Git.commit_tree` obey those that
# concern a commit which is to land.
_NO_HOOKS = f"core.hooksPath={os.devnull}"
_OVERRIDES = (
    "core.fsmonitor=false",
    "core.quotePath=false",
    "core.logAllRefUpdates=true",
    "diff.relative=false",
    "gc.auto=0",
    "maintenance.auto=false",
    "merge.autoStash=false",
    "merge.verifySignatures=false",
    "rerere.enabled=false",
    "submodule.recurse=false",
)
# Whatever the user's settings say, every file is listed, in the form that `git apply` reads.
PLAIN_DIFF = (
    *("--no-color", "--no-ext-diff", "--no-textconv", "--src-prefix=a/", "--dst-prefix=b/"),
    *("--find-renames", "--submodule=short", "--ignore-submodules=none"),
)
_SIGNING_SECONDS = 120  # a passphrase may be asked for, with nobody there
NETWORK_SECONDS = 900


class GitError(MimirError):
    """Git refused, in its own words, or is not installed."""


@dataclass(frozen=True)
class Git:
    """Git in one folder."""

    folder: Path
    variables: Mapping[str, str] = field(default_factory=dict)
    runs_hooks: bool = False

    @classmethod
    def around(cls, folder: Path) -> Self:
        """The checkout that holds a folder."""
        try:
            return cls(Path(cls(folder)("rev-parse", "--show-toplevel"))).with_identity()
        except GitError as error:
            raise MimirError(f"Worktrees need a git checkout (--no-merge works in place). {error}") from None

    def with_identity(self) -> Self:
        """Where git knows no author, commits are Mimir's."""
        if self.attempt("var", "GIT_AUTHOR_IDENT") and self.attempt("var", "GIT_COMMITTER_IDENT"):
            return self
        identity = {"NAME": "Mimir", "EMAIL": "mimir@localhost"}
        variables = {
            f"GIT_{who}_{what}": identity[what] for who in ("AUTHOR", "COMMITTER") for what in identity
        }
        return replace(self, variables=variables)

    def __call__(self, *arguments: str | Path, text: str = "", seconds: int | None = None) -> str:
        return os.fsdecode(self.bytes(*arguments, text=text, seconds=seconds)).removesuffix("\n")

    def bytes(self, *arguments: str | Path, text: str = "", seconds: int | None = None) -> bytes:
        """In a session of its own, so that neither Ctrl-C nor the runner's death stops it half-way."""
        inherited = {name: value for name, value in os.environ.items() if name not in LOCATING}
        settings = _OVERRIDES if self.runs_hooks else (*_OVERRIDES, _NO_HOOKS)
        options = [part for setting in settings for part in ("-c", setting)]
        try:
            done = subprocess.run(
                ["git", "-C", self.folder, *options, *arguments],
                input=os.fsencode(text),
                capture_output=True,
                env=inherited | {"GIT_TERMINAL_PROMPT": "0", "GIT_LITERAL_PATHSPECS": "1", **self.variables},
                start_new_session=True,
                timeout=seconds,
            )
        except subprocess.TimeoutExpired:
            raise GitError(f"git {arguments[0]} gave no answer in {seconds} s.") from None
        except FileNotFoundError:
            raise GitError("Git is not on the PATH.") from None
        if done.returncode:
            printed = done.stdout + done.stderr if self.runs_hooks else done.stderr or done.stdout
            said = re.sub(r"(?m)^hint:.*", "", printed.decode(errors="replace"))
            raise GitError(f"git {arguments[0]} said: {' '.join(said.split())[:2000]}")
        return done.stdout

    def attempt(self, *arguments: str | Path) -> str | None:
        """What git prints, or None if it fails."""
        try:
            return self(*arguments)
        except GitError:
            return None

    def at(self, folder: Path) -> "Git":
        """Git in a worktree. If that is damaged, it must not take a repository further up for it."""
        return Git(folder, {**self.variables, "GIT_CEILING_DIRECTORIES": str(folder.parent)})

    def paths(self, command: str, *arguments: str) -> list[str]:
        return list(filter(None, self(command, "-z", *arguments).split("\0")))

    def commit(self, name: str) -> str | None:
        return self.attempt("rev-parse", "--verify", "--quiet", "--end-of-options", f"{name}^{{commit}}")

    def tree(self, name: str) -> str:
        return self("rev-parse", "--verify", "--end-of-options", f"{name}^{{tree}}")

    def commit_tree(self, tree: str, parents: Sequence[str], message: str, *, final: bool = False) -> str:
        """Make a commit that no branch has yet. A `final` one is signed, if the repository signs."""
        signs = final and self.attempt("config", "--type=bool", "commit.gpgSign") == "true"
        options = [
            "--gpg-sign" if signs else "--no-gpg-sign",
            *(part for it in parents for part in ("-p", it)),
        ]
        return self("commit-tree", *options, tree, text=message, seconds=_SIGNING_SECONDS)

    def push(self, remote: str, refspec: str, *options: str) -> None:
        """With the user's pre-push hook, which may look for secrets or upload large files."""
        git = replace(self, runs_hooks=True, variables={**self.variables, "GIT_LITERAL_PATHSPECS": "0"})
        plainly = ("--quiet", "--no-follow-tags", "--recurse-submodules=no")
        git("push", *plainly, *options, "--", remote, refspec, seconds=NETWORK_SECONDS)

    def current_branch(self) -> str | None:
        return self.attempt("branch", "--show-current") or None

    def tracks(self, path: Path) -> bool:
        """Whether this is a tracked file, or a folder that holds one."""
        return self.attempt("ls-files", "--error-unmatch", "--", path) is not None

    def ignores(self, name: str) -> bool:
        git = replace(self, variables={**self.variables, "GIT_LITERAL_PATHSPECS": "0"})  # or it would refuse
        return git.attempt("check-ignore", "--quiet", "--", f"./{name}") is not None

    def exclude(self, name: str) -> None:
        """If this folder is in a checkout, list a file of it in the ignore file that is never committed."""
        places = self.attempt("rev-parse", "--show-prefix", "--git-path", "info/exclude")
        if places is not None and not self.ignores(name):
            prefix, _, file = places.rpartition("\n")
            (self.folder / file).parent.mkdir(exist_ok=True)
            pattern = re.sub(r"[\\*?\[ ]", r"\\\g<0>", f"/{prefix}{name}")
            with (self.folder / file).open("ab") as excluded:
                excluded.write(os.fsencode(f"\n{pattern}\n"))

    def hooks(self) -> Path:
        """The folder of the hooks that the user's own commits run."""
        *users, _ = self("config", "--type=path", "--get-all", "core.hooksPath").split(
            "\n"
        )  # the last is ours
        return self.folder / users[-1] if users else self.common / "hooks"

    def holds(self, descendant: str, ancestor: str) -> bool:
        return self.attempt("merge-base", "--is-ancestor", ancestor, descendant) is not None

    @cached_property
    def common(self) -> Path:
        """The folder that all of the repository's worktrees share."""
        return (self.folder / self("rev-parse", "--git-common-dir")).resolve()


def readable(text: str) -> str:
    """Git's output as text that can be sent: bytes that were not UTF-8 are replaced."""
    return os.fsencode(text).decode(errors="replace")
