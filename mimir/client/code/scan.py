"""One pass over a folder: finds what differs from the index, and sends it."""

import os
import queue
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import Field

from mimir.client.code import file_filter
from mimir.client.code.listing import whitelisted
from mimir.client.code.parser import Parser
from mimir.client.code.renames import find_renames
from mimir.client.code.settings import IndexSettings
from mimir.client.code.stamps import Stamps
from mimir.core.base import limits
from mimir.core.base.record import Record
from mimir.core.code.index import (
    Checkout,
    Skipped,
    SkipReason,
    Upload,
    Whitelist,
    digest,
    digest_of_files,
    private_paths,
)
from mimir.core.code.parsing import parse_plain

if TYPE_CHECKING:
    from mimir.client.clients import Client

Progress = Callable[[int, int], None]  # the files that are done, and all that must be read

_BATCH_BYTES = limits.MB
_BATCH_FILES = 300
_REQUEST_BYTES = limits.BODY_BYTES // 2
_THREADS = 3  # one reads, one waits for its parser and one for the server


class ScanReport(Record):
    """What a scan changed, or in a dry run would change, and what the index then holds."""

    folder: str
    added: list[str] = []
    changed: list[str] = []
    renamed: dict[str, str] = Field({}, description="The new path of each old one.")
    removed: list[str] = []
    skipped: list[Skipped] = []
    unparsed: list[str] = Field([], description="Indexed as plain text, as their parser gave no answer.")
    file_count: int = 0
    symbol_count: int = 0
    commit_count: int = Field(0, description="Of the repository's history, if the scan read that.")
    commit: str | None = Field(None, description="The one that the index then held.")
    indexed_at: datetime | None = None

    @property
    def differences(self) -> int:
        return len(self.added) + len(self.changed) + len(self.renamed) + len(self.removed)


class Scan:
    def __init__(
        self, client: "Client", folder: Path, stamps: Stamps, settings: IndexSettings, *, dry_run: bool
    ) -> None:
        self._client, self._folder, self._stamps, self._settings = client, folder, stamps, settings
        self._dry_run = dry_run
        self._known = client.index_digests()
        self._report = ScanReport(folder=str(folder))
        self._present: dict[str, str] = {}  # the digest of each file that the index is to hold
        self._old_paths: dict[str, str] = {}
        self._parsers: queue.LifoQueue[Parser] = queue.LifoQueue()
        self._stopping = threading.Event()

    def run(
        self, whitelist: Whitelist, commit: str | None, progress: Progress | None, *, follow_renames: bool
    ) -> ScanReport:
        self._stamps.load()
        self._private_paths, self._private_digests = private_paths(whitelist), set(whitelist.private_digests)
        paths = whitelisted(self._folder, whitelist)
        unread = dict(self._unread(paths))
        if follow_renames:
            self._old_paths = self._renames(unread)
        self._send_all(unread, progress or (lambda *_: None))
        report = self._report
        report.removed = sorted(self._known.keys() - self._present - report.renamed.keys())
        for found in (report.added, report.changed, report.unparsed):
            found.sort()
        report.skipped.sort(key=lambda each: each.path)
        if not self._dry_run:
            whitelist = self._finish(whitelist, commit)
            self._stamps.save()
        report.file_count, report.symbol_count = len(self._present), whitelist.symbol_count
        report.commit, report.indexed_at = whitelist.commit, whitelist.indexed_at
        return report

    def _unread(self, paths: list[str]) -> Iterator[tuple[str, os.stat_result]]:
        """The files that only reading can tell from what the index holds."""
        for path in paths:
            status = file_filter.inspect(self._folder, path, self._settings.max_file_bytes)
            if isinstance(status, SkipReason):
                self._skip(path, status)
            elif status is not None and path in self._private_paths:
                self._skip(path, SkipReason.PRIVATE)
            elif status is not None:
                stamp = self._stamps.get(path, status)
                if stamp in (SkipReason.BINARY, SkipReason.TOO_COMPLEX):
                    self._skip(path, SkipReason(stamp))
                elif stamp and stamp == self._known.get(path):
                    self._present[path] = stamp
                else:
                    yield path, status

    def _renames(self, unread: Iterable[str]) -> dict[str, str]:
        """A file that is still on disk has not moved, though it may have left the whitelist."""
        absent = self._known.keys() - self._present
        gone = {path: self._known[path] for path in absent if not os.access(self._folder / path, os.F_OK)}
        texts = {
            path: file_filter.read(self._folder, path) for path in unread if gone and path not in self._known
        }
        new = {path: text for path, text in texts.items() if not isinstance(text, SkipReason)}
        return find_renames(gone, new, lambda path: self._client.file_views(path).text)

    def _send_all(self, unread: dict[str, os.stat_result], progress: Progress) -> None:
        with ExitStack() as stack:
            for _ in range(_THREADS):
                self._parsers.put(stack.enter_context(Parser(self._settings.parse_seconds)))
            threads = stack.enter_context(ThreadPoolExecutor(_THREADS))
            stack.callback(self._stopping.set)
            done = 0
            progress(done, len(unread))
            for count in threads.map(self._send, _batches(unread)):
                done += count
                progress(done, len(unread))

    def _send(self, batch: dict[str, os.stat_result]) -> int:
        parser = self._parsers.get()
        try:
            uploads = [upload for path in batch if (upload := self._prepare(path, batch[path], parser))]
        finally:
            self._parsers.put(parser)
        for request in _requests(uploads):
            self._client.index_upload(request)
        return len(batch)

    def _prepare(self, path: str, status: os.stat_result, parser: Parser) -> Upload | None:
        if self._stopping.is_set():
            return None
        text = file_filter.read(self._folder, path)
        if isinstance(text, SkipReason):
            self._stamps.put(path, status, text)
            self._skip(path, text)
            return None
        sha256 = digest(text)
        self._stamps.put(path, status, sha256)
        if self._private_digests and digest(text.rstrip("\n") + "\n") in self._private_digests:
            self._skip(path, SkipReason.PRIVATE)
            return None
        if sha256 == self._known.get(path):
            self._present[path] = sha256
            return None
        parsed = None if self._dry_run else parser.parse(path, text)
        if isinstance(parsed, SkipReason):
            self._stamps.put(path, status, parsed)
            self._skip(path, parsed)
            return None
        self._present[path] = sha256
        if moved_from := self._old_paths.get(path):
            self._report.renamed[moved_from] = path
        else:
            (self._report.changed if path in self._known else self._report.added).append(path)
        if self._dry_run:
            return None
        if parsed is None:
            self._report.unparsed.append(path)
            parsed = parse_plain(text).dump()
        return Upload(path=path, text=text, parsed=parsed, moved_from=moved_from)

    def _skip(self, path: str, reason: SkipReason) -> None:
        self._report.skipped.append(Skipped(path=os.fsencode(path).decode(errors="replace"), reason=reason))

    def _finish(self, whitelist: Whitelist, commit: str | None) -> Whitelist:
        report = self._report
        gone = [*report.removed, *report.renamed]
        for at in range(0, len(gone), _BATCH_FILES):
            self._client.index_remove(gone[at : at + _BATCH_FILES])
        skipped = report.skipped[: limits.SKIPPED_FILES]
        if (
            report.differences
            or not whitelist.complete
            or (skipped, commit) != (whitelist.skipped, whitelist.commit)
        ):
            checkout = Checkout(commit=commit, digest=digest_of_files(self._present)) if commit else None
            return self._client.index_finish(skipped, checkout)
        return whitelist


def _batches(files: dict[str, os.stat_result]) -> Iterator[dict[str, os.stat_result]]:
    batch: dict[str, os.stat_result] = {}
    size = 0
    for path, status in files.items():
        if batch and (size + status.st_size > _BATCH_BYTES or len(batch) == _BATCH_FILES):
            yield batch
            batch, size = {}, 0
        batch[path] = status
        size += status.st_size
    if batch:
        yield batch


def _requests(uploads: list[Upload]) -> Iterator[list[Upload]]:
    """A batch is measured by its files, whose outlines can be many times their size."""
    if len(uploads) > 1 and sum(len(it.model_dump_json().encode()) for it in uploads) > _REQUEST_BYTES:
        yield from _requests(uploads[: len(uploads) // 2])
        yield from _requests(uploads[len(uploads) // 2 :])
    elif uploads:
        yield uploads
