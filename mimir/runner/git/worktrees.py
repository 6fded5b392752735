"""Worktrees that last for one job. Each is locked while in use, so one that is not locked was left behind."""

import json
import os
import re
import shutil
import time
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from mimir.core.base.errors import MimirError
from mimir.core.history.commits import TRAILER
from mimir.core.plans.serialization import SYNCED_FILE, SYNCED_MARK
from mimir.core.text.formatting import one_line, printable, some
from mimir.core.text.redaction import redact
from mimir.core.work.tasks import Stage
from mimir.core.work.workflow import Lease
from mimir.local.files import write_private
from mimir.local.locks import try_lock
from mimir.local.repository.git import Git, GitError, readable
from mimir.runner.git.handover import Handover, secret_digest, submodules, unsaved, untracked
from mimir.runner.git.relocation import undo_installs
from mimir.runner.git.salvage import keep_commits, keep_files
from mimir.runner.git.staging import Staged, stage
from mimir.runner.git.stashes import give_own_stash, own_stashes, shared_stashes
from mimir.runner.git.target import Target, changing
from mimir.runner.waiting import locked, run_shielded

_MOST_READ = 1_000  # of the set-up's files, in search of credentials
_EXPORT = re.compile(rb"\W*formatVersion\W+\d+\W+tasks\b")


class Worktree:
    def __init__(self, worktrees: "Worktrees", name: str) -> None:
        self.path = worktrees.folder / name
        self.git = worktrees.repository.at(self.path)
        self.lock = worktrees.folder / f"{name}.lock"
        self._worktrees = worktrees
        # It exists only while an agent may have edits here. A half-made or half-removed worktree has none.
        self._record = worktrees.folder / f"{name}.json"

    @property
    def is_handed_over(self) -> bool:
        return self._record.exists() and self.path.exists()

    @property
    def handover(self) -> Handover:
        return Handover(**json.loads(self._record.read_bytes()))

    def add(self, commit: str, branch: str | None = None) -> None:
        """Check out a commit, and put `branch` there if one is named."""
        options = ["-B", branch] if branch else ["--detach"]
        with changing(self._worktrees.repository):
            self._worktrees.repository(
                "worktree", "add", "--quiet", "--no-checkout", *options, self.path, commit
            )
        self.git("reset", "--quiet", "--hard")

    def put_on(self, branch: str, commit: str) -> None:
        """Have `branch` checked out at `commit`, with the files and the index as they are."""
        self.git("update-ref", "-m", "mimir: keep the work", f"refs/heads/{branch}", commit)
        self.git("symbolic-ref", "HEAD", f"refs/heads/{branch}")
        self.git("merge", "--quit")

    def hide_plans(self) -> list[str]:
        """Take out what `mimir sync` or `export` wrote, which holds research and criteria. Git does not miss it."""
        hidden = [path for path in self.git.paths("ls-files") if _is_plan(self.path, path)]
        self.git("update-index", "--skip-worktree", "-z", "--stdin", text="\0".join(hidden))
        for path in hidden:
            (self.path / path).unlink(missing_ok=True)
        return hidden

    def hand_over(self, lease: Lease, start: str, branch: str, target: str) -> None:
        """From now on edits are work to keep. What differs from `start` already came from the set-up."""
        git = self.git
        git("reset", "--quiet", start)
        git("add", "--update")
        prepared = git("write-tree")
        git("reset", "--quiet")
        give_own_stash(git)
        made = untracked(git)
        reviewing = lease.stage is not Stage.WORK
        trial_merges = git("rev-list", "--walk-reflogs", "HEAD", "--").split() if reviewing else []
        handover = Handover(
            task_id=lease.task_id,
            token=lease.token,
            attempt=lease.attempt,
            target=target,
            branch=branch,
            reviewing=reviewing,
            message=commit_message(lease),
            start=start,
            prepared=prepared,
            untracked=made,
            secrets=[found for path in list(made)[:_MOST_READ] if (found := secret_digest(self.path / path))],
            stashes=shared_stashes(git),
            submodules={path: unsaved(git, path, start) for path in submodules(git)},
            hidden=self.hide_plans(),
            ours=[*trial_merges, start],
            keep_in=str(self._worktrees.kept / f"{self.path.stem}-{time.time_ns()}"),
        )
        self._write(handover)

    def save(self) -> Staged:
        """Make the task's branch hold the agent's work as one commit, whatever the agent has done with git."""
        git, handover = self.git, self.handover
        tip = Target(self._worktrees.repository, handover.target, self._worktrees.warn).tip()
        heads = [it for name in ("HEAD", "MERGE_HEAD") if (it := git.commit(name))]
        base = git.attempt("merge-base", tip, *heads) or git("merge-base", tip, handover.start)
        staged = stage(git, handover, base)
        if handover.reviewing:
            if staged.tree != git.tree("HEAD"):
                edits = git.commit_tree(staged.tree, heads, "A reviewer's edits")
                git("update-ref", "--no-deref", "HEAD", edits)
            return staged
        self._keep_commits(handover)
        handover.message = self._own_messages(handover, base) or handover.message
        last = handover.ours[-1]
        if (git.tree(last), git.commit(f"{last}^")) != (staged.tree, base) or len(handover.ours) == 1:
            last = base if staged.is_empty else git.commit_tree(staged.tree, [base], handover.message)
        self._record_work(handover, last)
        return staged

    def seal(self, staged: Staged, message: str) -> str:
        """Make the commit that is to land."""
        head = self.git.commit_tree(staged.tree, [staged.base], message, final=True)
        self._record_work(self.handover, head)
        return head

    def clear(self) -> None:
        """Remove the worktree, but never work: that is committed, or failing that moved aside."""
        if self.is_handed_over:
            try:
                self._salvage()
            except (GitError, ValueError) as error:  # ValueError: the record cannot be read
                kept = self._worktrees.kept / f"{self.path.stem}-{time.time_ns()}"
                kept.parent.mkdir(mode=0o700, exist_ok=True)
                self.path.rename(kept)
                self._say(f"Some work could not be committed, and is kept in {kept}. {one_line(str(error))}")
        self._record.unlink(missing_ok=True)
        undo_installs(self._worktrees.repository.folder, self.path)
        _remove(self.path)
        with changing(self._worktrees.repository):
            self._worktrees.repository.attempt("worktree", "remove", "--force", "--force", self.path)

    def _salvage(self) -> None:
        staged = self.save()
        handover = self.handover
        self._keep_commits(handover)
        dropped = set(handover.stashes).difference(shared_stashes(self.git))
        if refs := keep_commits(self.git, handover.branch, dropped):
            self._say(f"A stash of yours was dropped while the agent ran, and is kept as {some(refs, 5)}.")
        if paths := keep_files(self.git, handover, [*staged.entangled, *staged.submodules]):
            names = some([one_line(readable(path)) for path in paths], 5)
            self._say(f"What was not committed ({names}) is kept in {handover.keep_in}.")

    def _keep_commits(self, handover: Handover) -> None:
        """The agent's own commits: those that it abandoned, and those that are about to become one."""
        git, branch = self.git, f"refs/heads/{handover.branch}"
        visited = (git.attempt("rev-list", "--walk-reflogs", "HEAD", "--") or "").split()
        commits = [
            *visited,
            *own_stashes(git),
            *filter(None, map(git.commit, ("HEAD", branch))),
            *(f"^{it}" for it in handover.ours),
        ]
        if refs := keep_commits(git, handover.branch, commits, besides="" if handover.reviewing else branch):
            whose = "A reviewer's edits are" if handover.reviewing else "The agent's own commits are"
            self._say(f"{whose} kept as {some(refs, 5)}.")

    def _own_messages(self, handover: Handover, base: str) -> str | None:
        """The messages of the agent's commits, which may follow rules of the repository that Mimir's do not."""
        others = [f"^{commit}" for commit in (base, *handover.ours)]
        said = self.git.attempt(
            "log", "--no-merges", "--reverse", "--no-show-signature", "--format=%B", "HEAD", *others, "--"
        )
        text = re.sub(rf"(?im)^{TRAILER}:.*\n?", "", printable(redact(readable(said or "")))).strip()
        return text and f"{text}\n\n{TRAILER}: {printable(handover.task_id)}\n"

    def _record_work(self, handover: Handover, commit: str) -> None:
        """Each try also keeps a ref of its own, since the next one replaces it on the branch."""
        handover.ours.append(commit)
        self._write(handover)
        self.git("update-ref", f"{tries_of(handover.branch)}/{handover.attempt}", commit)
        self.put_on(handover.branch, commit)

    def _write(self, handover: Handover) -> None:
        write_private(self._record, json.dumps(vars(handover)))

    def _say(self, text: str) -> None:
        """Tell the user now, and the task as soon as the server can be reached."""
        self._worktrees.warn(text)
        with suppress(ValueError):
            remark = {"id": self.handover.task_id, "token": self.handover.token, "text": text}
            write_private(self._worktrees.folder / f"{time.time_ns()}.remark", json.dumps(remark))


class Worktrees:
    """One project's worktrees of one repository, in a folder outside the user's checkout."""

    def __init__(self, repository: Git, folder: Path, warn: Callable[[str], None]) -> None:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.repository = repository
        self.folder = folder.resolve()
        self.kept = self.folder / "kept"
        self.warn = warn

    @asynccontextmanager
    async def open(self, name: str) -> AsyncIterator[Worktree]:
        """A place for a worktree, which `add` fills. Only one job at a time has each name."""
        worktree = Worktree(self, f"{name}.tree")
        async with locked(worktree.lock):
            await run_shielded(worktree.clear)
            try:
                yield worktree
            finally:
                await run_shielded(worktree.clear)

    def sweep(self) -> None:
        for path in self.folder.glob("*.tree"):
            worktree = Worktree(self, path.name)
            with worktree.lock.open("a") as lock:
                if try_lock(lock):
                    worktree.clear()

    def remarks(self) -> Iterator[dict[str, str]]:
        """What tasks have yet to be told of work that was kept. Each is deleted once the caller has handled it."""
        for file in sorted(self.folder.glob("*.remark")):
            with suppress(FileNotFoundError):  # another run was quicker
                yield json.loads(file.read_bytes())
                file.unlink()


def save_abandoned(home: Path, warn: Callable[[str], None]) -> None:
    """Do for every project what its next run would: keep the work in the worktrees of runs that were killed."""
    for folder in sorted({path.parent for path in home.glob("work/*/worktrees/*/*.tree")}):
        for path in folder.glob("*.tree"):
            with suppress(MimirError):  # its repository has gone, so the folder is all there is
                common = Git(path)("rev-parse", "--path-format=absolute", "--git-common-dir")
                Worktrees(Git(Path(common)).with_identity(), folder, warn).sweep()
        for lock in folder.glob("*.tree.lock"):
            with lock.open("a") as file:
                if not try_lock(file):
                    raise MimirError("An agent of `mimir work` is still running: stop that first.")


def tries_of(branch: str) -> str:
    """The folder of refs that keeps each try on a task's branch."""
    return f"refs/mimir/tries/{branch.partition('/')[2]}"


def commit_message(lease: Lease, prefix: str | None = None, trailer: str = TRAILER) -> str:
    prefix = f"{lease.task_id}: " if prefix is None else prefix
    return printable(f"{prefix}{one_line(lease.title, 100)}\n\n{trailer}: {lease.task_id}\n")


def _is_plan(folder: Path, path: str) -> bool:
    if path.rpartition("/")[2] == SYNCED_FILE:
        return True
    if path.endswith((".yaml", ".yml", ".json")) and (folder / path).is_file():
        with (folder / path).open("rb") as file:
            start = file.read(4096)
        is_export = _EXPORT.match(start) and not re.search(r"(^|/)(tests?|fixtures|testdata)/", path)
        return bool(is_export) or SYNCED_MARK.encode() in start
    return False


def _remove(path: Path) -> None:
    shutil.rmtree(path, ignore_errors=True)
    if path.exists():  # some tools make their folders read-only
        for parent, folders, _ in os.walk(path):
            for folder in (Path(parent, name) for name in folders):
                with suppress(OSError):
                    if not folder.is_symlink():
                        folder.chmod(0o700)
        shutil.rmtree(path)
