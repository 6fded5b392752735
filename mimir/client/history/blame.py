"""Follows a line to its commit with git, and from there to its task in the graph."""

from pathlib import Path
from typing import TYPE_CHECKING

from mimir.client.history.git_log import read_commits
from mimir.core.base.errors import Code, Refused
from mimir.core.history.blame import Blame
from mimir.core.history.commits import Commit
from mimir.local.repository.git import Git, GitError

if TYPE_CHECKING:
    from mimir.client.clients import Client


def blame(client: "Client", path: Path | str, line: int, revision: str | None = None) -> Blame:
    """Why a line is there, in the file as it is checked out or as it is at a `revision`."""
    if commit := commit_of(path, line, revision):
        return Blame.of(str(path), line, commit, client.provenance(commit.id, commit.task_id))
    return Blame(path=str(path), line=line)


def commit_of(path: Path | str, line: int, revision: str | None = None) -> Commit | None:
    """The commit that last changed a line, if it is committed. The path starts here, or at the checkout's top."""
    file = Path(path).absolute()
    top = Git(file.parent if file.exists() else Path.cwd()).attempt("rev-parse", "--show-toplevel")
    if top is None:
        raise Refused(f"{path} is not in a git checkout, so it has no history.", Code.NOT_FOUND, "path")
    git, name = Git(Path(top)), file.resolve() if file.exists() else path
    if revision and not (revision := git.commit(named := revision)):
        raise Refused(f"Git knows no revision {named!r}.", Code.NOT_FOUND, "revision")
    if not revision and not (git.folder / name).is_file():
        message = f"There is no file {path}. For one on another branch, name that, as in `--rev mimir/work`."
        raise Refused(message, Code.NOT_FOUND, "path")
    try:
        found = git("blame", "--porcelain", "-L", f"{line},{line}", *filter(None, [revision]), "--", name)
    except GitError as error:
        if not revision and not (git.commit("HEAD") and git.tracks(Path(name))):
            return None
        raise Refused(f"Cannot blame {path}:{line}. {error}", Code.NOT_FOUND, "line") from None
    id = found.partition(" ")[0]
    return read_commits(git, [id], with_files=False)[0] if id.strip("0") else None
