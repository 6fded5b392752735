"""The repository's history. `Indexer` scans it, and `blame` starts from a line."""

from collections.abc import Sequence

from mimir.client.transport.operations import Call, operation
from mimir.core.history.blame import Provenance
from mimir.core.history.commits import CommitUpload, Submitted


class HistoryOperations:
    @operation
    def provenance(self, commit: str, task_id: str | None = None) -> Call[Provenance]:
        return Call("provenance", Provenance, commit=commit, task_id=task_id)

    @operation
    def line_provenance(self, path: str, line: int) -> Call[Provenance]:
        return Call("lineProvenance", Provenance, path=path, line=line)

    @operation
    def history_commits(self, among: Sequence[str] | None = None) -> Call[list[str]]:
        return Call("historyCommits", list[str], among=among)

    @operation
    def history_unread(self) -> Call[list[Submitted]]:
        return Call("historyUnread", list[Submitted])

    @operation
    def history_upload(self, commits: Sequence[CommitUpload], head: str | None = None) -> Call[int]:
        return Call("historyUpload", int, commits=commits, head=head)

    @operation
    def history_remove(self, ids: Sequence[str]) -> Call[int]:
        return Call("historyRemove", int, ids=ids)
