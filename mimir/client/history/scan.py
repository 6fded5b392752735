"""Sends the graph the commits that it lacks: the repository's latest, and those that attempts submitted."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from mimir.client.code.parser import Parser
from mimir.client.code.settings import IndexSettings
from mimir.client.history.git_log import read_commits
from mimir.core.base import limits
from mimir.core.base.errors import Refused
from mimir.core.base.record import distinct
from mimir.core.code.changes import changed_signatures, signatures, symbols_at
from mimir.core.code.languages import extension_of, language_of
from mimir.core.code.outline import ParsedFile
from mimir.core.code.parsing import parse_plain
from mimir.core.history.commits import CommitUpload, Submitted
from mimir.core.text.decoding import decode
from mimir.core.text.redaction import redact
from mimir.core.work.diffs import split_diff
from mimir.local.repository.git import PLAIN_DIFF, Git, GitError, readable

if TYPE_CHECKING:
    from mimir.client.clients import Client

_HASH = re.compile(r"[0-9a-f]{7,64}")
_BATCH_COMMITS = 500
_BATCH_FILES = 20_000
_MOST_PARSED_FILES = 200  # of one commit
_MOST_SYMBOLS = 500  # of one file


class HistoryScan:
    def __init__(self, client: "Client", git: Git, settings: IndexSettings) -> None:
        self._client, self._git, self._settings = client, git, settings

    def read_all(self, head: str) -> int:
        """Make the stored history the latest commits up to `head`, and count those."""
        latest, stored = self._latest(head, self._settings.history_depth), set(self._client.history_commits())
        self._send([id for id in latest if id not in stored])
        if gone := stored.difference(latest):
            self._client.history_remove(sorted(gone)[: limits.HISTORY_COMMITS])
        return len(latest)

    def catch_up(self, head: str, depth: int) -> None:
        """Add the last few commits. This is quick enough to come before a briefing."""
        latest = self._latest(head, min(depth, self._settings.history_depth))
        stored = set(self._client.history_commits(latest))
        self._send([id for id in latest if id not in stored])

    def read_submissions(self, most: int) -> None:
        """The commits of the latest submissions that this repository has, with the symbols that they changed."""
        unread = [it for it in self._client.history_unread() if all(map(_HASH.fullmatch, (it.base, it.head)))]
        with Parser(self._settings.parse_seconds) as parser:
            for submitted in self._present(unread)[:most]:
                with suppress(GitError):  # its base, or some of its files, were never fetched
                    span = f"{submitted.base}..{submitted.head}"
                    ids = self._git("rev-list", "--reverse", f"--max-count={_BATCH_COMMITS}", span, "--")
                    commits = read_commits(self._git, ids.split())
                    for commit in commits:
                        self._add_symbols(commit, parser)
                    for batch in _batches(commits):
                        self._client.history_upload(batch, submitted.head)

    def _latest(self, head: str, depth: int) -> list[str]:
        """Oldest first. Where a shallow clone ends, a commit seems to add every file, so it is left out."""
        is_shallow, _, prefix = self._git("rev-parse", "--is-shallow-repository", "--show-prefix").partition(
            "\n"
        )
        options = [
            "--reverse",
            "--date-order",
            f"--max-count={depth}",
            f"--min-parents={int(is_shallow == 'true')}",
        ]
        return self._git("rev-list", *options, head, "--", *(["."] if prefix else [])).split()

    def _send(self, ids: Sequence[str]) -> None:
        for at in range(0, len(ids), _BATCH_COMMITS):
            for batch in _batches(read_commits(self._git, ids[at : at + _BATCH_COMMITS])):
                self._client.history_upload(batch)

    def _present(self, unread: Sequence[Submitted]) -> list[Submitted]:
        heads = "".join(f"{it.head}\n" for it in unread)
        kinds = self._git("cat-file", "--batch-check=%(objecttype)", text=heads).split("\n") if heads else []
        return [it for it, kind in zip(unread, kinds, strict=True) if kind == "commit"]

    def _add_symbols(self, commit: CommitUpload, parser: Parser) -> None:
        """Lines that went are looked up in the file as it was, and lines that came in the file as it is."""
        files = {file.path: file for file in commit.files if _has_symbols(file.path)}
        diff = files and self._git("diff-tree", *PLAIN_DIFF, "--relative", "--root", "--unified=0", commit.id)
        parts = [part for part in split_diff(readable(diff or "")) if part.path in files]
        for part in parts[:_MOST_PARSED_FILES]:
            file, hunks = files[part.path], part.hunks()
            old, old_text = self._parsed(f"{commit.id}^", file.renamed_from or file.path, parser)
            new, new_text = self._parsed(commit.id, file.path, parser)
            names = [
                *symbols_at(old.symbols, (line for hunk in hunks for line in hunk.before.edits)),
                *symbols_at(new.symbols, (line for hunk in hunks for line in hunk.after.edits)),
            ]
            file.symbols = [it for it in distinct(names) if len(it) <= limits.SYMBOL_CHARACTERS][
                :_MOST_SYMBOLS
            ]
            file.signatures = changed_signatures(signatures(old, old_text), signatures(new, new_text))[
                :_MOST_SYMBOLS
            ]

    def _parsed(self, commit: str, path: str, parser: Parser) -> tuple[ParsedFile, str]:
        with suppress(GitError, Refused):  # the commit has no such file, or it is not text
            data = self._git.bytes("cat-file", "blob", f"{commit}:./{path}")
            if len(data) <= self._settings.max_file_bytes:
                text = redact(decode(data))
                if parsed := parser.parse(path, text):
                    return ParsedFile.model_validate(parsed), text
        return parse_plain(""), ""


def _has_symbols(path: str) -> bool:
    """A notebook's are in its cells, whose lines are not those that git counts."""
    return bool(language_of(path)) and extension_of(path) != "ipynb"


def _batches(commits: Sequence[CommitUpload]) -> Iterator[list[CommitUpload]]:
    """At least one, so that a submission with no commits is marked as read."""
    batch: list[CommitUpload] = []
    files = 0
    for commit in commits:
        if batch and files + len(commit.files) > _BATCH_FILES:
            yield batch
            batch, files = [], 0
        batch.append(commit)
        files += len(commit.files)
    yield batch
