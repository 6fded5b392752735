"""Keeps a project's index in step with a folder on this machine."""

import shlex
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from mimir.client.code.scan import Progress, Scan, ScanReport
from mimir.client.code.settings import IndexSettings
from mimir.client.code.stamps import Stamps
from mimir.client.history.scan import HistoryScan
from mimir.core.base import limits
from mimir.core.base.errors import Code, Refused
from mimir.core.base.record import is_inside
from mimir.core.base.settings import nearest_file
from mimir.core.code.index import Patterns, Rescan, Whitelist, WhitelistPatch, digest
from mimir.local.repository.discovery import work_settings
from mimir.local.repository.git import Git, GitError
from mimir.local.repository.test_commands import find_test_command

if TYPE_CHECKING:
    from mimir.client.clients import Client
    from mimir.local.process import Presence

_RECENT_COMMITS = 50
_RECENT_SUBMISSIONS = 5
_TICK_MS = 2_000  # how often a watch looks for a request to scan
_QUIET_TICKS = 5


class Indexer:
    """Scans for a client with a PM's or an admin's key. Threads may share one, and take turns."""

    def __init__(self, client: "Client", progress: Progress | None = None) -> None:
        self._client = client
        self._progress = progress
        self._settings = IndexSettings.load()
        self._turn = threading.RLock()
        self._following: Presence | None = None

    def index(self, root: Path | str | None = None, patterns: Patterns | None = None) -> ScanReport:
        """Scan the files and then the history, after setting the project's root and patterns if they are given."""
        with self._turn:
            before = whitelist = self._client.whitelist()
            folder = _existing(Path(root)) if root else self._required(before)
            self._stamps(folder, before).begin()
            changes = ({"root": str(folder), "checkout": None} if root else {}) | dict(patterns or {})
            changes |= {"test_command": _test_command(folder, before)}
            excluded: set[str] = set()
            if any(getattr(before, name) != value for name, value in changes.items()):
                indexed = self._client.index_digests()
                whitelist = self._client.whitelist_update(WhitelistPatch.parse(changes))
                excluded = indexed.keys() - whitelist.taken(indexed)
            with self._answering(whitelist):
                report = self._scan(
                    folder, whitelist, follow_renames=whitelist.root == before.root, deep=True
                )
                self._record_stale_notes(whitelist)
            report.removed = sorted({*report.removed, *excluded})
            return report

    def refresh(self, *, dry_run: bool = False) -> ScanReport | None:
        """Send what has changed. With no root on this machine, or a key that may not index, do nothing."""
        with self._turn:
            try:
                whitelist = self._client.whitelist()
            except Refused as error:
                if error.code is Code.FORBIDDEN:
                    return None
                raise
            folder = self._folder(whitelist)
            return self._scan(folder, whitelist, dry_run=dry_run) if folder else None

    def answer_request(self) -> ScanReport | None:
        """Scan if somebody has asked for that, as from the console, and the root is on this machine."""
        with self._turn:
            whitelist = self._client.whitelist()
            is_ours = whitelist.rescan is Rescan.REQUESTED and self._folder(whitelist)
            return self.index() if is_ours else None

    def follow(self, checkout: Path | None) -> ScanReport | None:
        """Index another checkout of the root's repository, given by its top folder, or with None the root.

        That lasts no longer than this indexer, so a process that is killed leaves no index on a frozen checkout.
        """
        from mimir.local.process import Presence

        with self._turn:
            whitelist = self._client.whitelist()
            if not whitelist.root or not self._is_trusted(Path(whitelist.root), whitelist):
                return None
            folder = _twin(Path(whitelist.root), checkout) if checkout else Path(whitelist.root)
            followed = None if str(folder) == whitelist.root else str(folder)
            self._following = Presence(self._followers(whitelist)) if followed else None
            if followed != whitelist.checkout:
                whitelist = self._client.whitelist_update(WhitelistPatch(checkout=followed))
            return self._scan(folder, whitelist)

    def watch(self, stop: threading.Event | None = None) -> Iterator[ScanReport]:
        """Scan each time that something changes in the folder, and give the reports that show a change."""
        import watchfiles

        folder = self._required(self._client.whitelist())
        changes = watchfiles.watch(
            folder,
            stop_event=stop,
            rust_timeout=_TICK_MS,
            yield_on_timeout=True,
            ignore_permission_denied=True,
        )
        for tick, changed in enumerate(changes, 1):
            # A quiet spell scans too: it finds what changed before the watch began, or was never announced.
            is_due = changed or tick % _QUIET_TICKS == 0
            report = self.answer_request() or (self.refresh() if is_due else None)
            if changed:
                self._record_stale_notes(self._client.whitelist())
            if report and report.differences:
                yield report

    @contextmanager
    def _answering(self, whitelist: Whitelist) -> Iterator[None]:
        """Tells whoever asked for a scan that it runs, and then that it is done, unless they have asked again."""
        is_asked = whitelist.rescan in (Rescan.REQUESTED, Rescan.RUNNING)
        if is_asked:
            self._client.whitelist_update(WhitelistPatch(rescan=Rescan.RUNNING))
        yield
        if is_asked and self._client.whitelist().rescan is Rescan.RUNNING:
            self._client.whitelist_update(WhitelistPatch(rescan=Rescan.DONE))

    def _record_stale_notes(self, whitelist: Whitelist) -> None:
        """Only of files in the repository, in the user's own checkout: the server's word opens no other."""
        from mimir.client.work.sources import stale

        if whitelist.root and self._is_trusted(root := Path(whitelist.root), whitelist):
            notes = (
                it for it in self._client.each(self._client.notes) if it.source and is_inside(it.source.path)
            )
            found = sorted({note.source.sha256 for note in stale(notes, root) if note.source})
            if found != whitelist.stale_sources:
                self._client.whitelist_update(WhitelistPatch(stale_sources=found))

    def _scan(
        self,
        folder: Path,
        whitelist: Whitelist,
        *,
        follow_renames: bool = True,
        dry_run: bool = False,
        deep: bool = False,
    ) -> ScanReport:
        """Unless it is `deep`, a briefing may be waiting, so it reads only the last few commits."""
        git = Git(folder)
        head = git.commit("HEAD")
        scan = Scan(self._client, folder, self._stamps(folder, whitelist), self._settings, dry_run=dry_run)
        report = scan.run(whitelist, head, self._progress, follow_renames=follow_renames)
        if head and not dry_run:
            history = HistoryScan(self._client, git, self._settings)
            history.read_submissions(limits.PAGE_SIZE if deep else _RECENT_SUBMISSIONS)
            with suppress(GitError):  # a history that git cannot read is as good as none
                if deep:
                    report.commit_count = history.read_all(head)
                elif head != whitelist.commit:
                    history.catch_up(head, _RECENT_COMMITS)
        return report

    def _folder(self, whitelist: Whitelist) -> Path | None:
        checkout = whitelist.checkout if whitelist.checkout and self._is_followed(whitelist) else None
        folders = map(Path, filter(None, [checkout, whitelist.root]))
        return next((folder for folder in folders if self._is_trusted(folder, whitelist)), None)

    def _is_followed(self, whitelist: Whitelist) -> bool:
        from mimir.local.process import Presence

        return Presence.at(self._followers(whitelist))

    def _followers(self, whitelist: Whitelist) -> Path:
        return self._client.settings.home / "index" / f"{digest(whitelist.project)[:32]}.lock"

    def _required(self, whitelist: Whitelist) -> Path:
        if folder := self._folder(whitelist):
            return folder
        known = f"{whitelist.root} was not indexed from here" if whitelist.root else "The project has no root"
        raise Refused(f"{known}: name the folder, as in `mimir index .`", Code.NOT_FOUND)

    def _is_trusted(self, folder: Path, whitelist: Whitelist) -> bool:
        """The server's word is not enough to upload a folder: this user must have had it indexed before."""
        return self._stamps(folder, whitelist).exist() and folder.is_dir()

    def _stamps(self, folder: Path, whitelist: Whitelist) -> Stamps:
        return Stamps(self._client.settings.home, whitelist.project, folder)


def _test_command(folder: Path, whitelist: Whitelist) -> str | None:
    """The `check` in mimir.toml, or else what a run has given, or else the usual one for such a project."""
    check = work_settings(file.parent).get("check") if (file := nearest_file(folder)) else None
    if check:
        return shlex.join(map(str, check)) if isinstance(check, list) else str(check)
    return whitelist.test_command or ((found := find_test_command(folder)) and found.check) or None


def _existing(folder: Path) -> Path:
    folder = folder.expanduser().resolve()
    if not folder.is_dir():
        raise Refused(f"Cannot index {folder}: it is not a folder.", Code.NOT_FOUND)
    return folder


def _twin(root: Path, checkout: Path) -> Path:
    """The root's place in another checkout."""
    ours, theirs = (
        Git(at).attempt("rev-parse", "--path-format=absolute", "--git-common-dir") for at in (root, checkout)
    )
    if ours is None or ours != theirs:
        raise Refused(f"{checkout} is not a checkout of the repository that holds {root}.")
    return _existing(checkout / (Git(root).attempt("rev-parse", "--show-prefix") or ""))
