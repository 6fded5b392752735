"""The code index. `Indexer` scans a folder into it."""

from collections.abc import Sequence

from mimir.client.transport.operations import Call, operation
from mimir.core.base.record import Page
from mimir.core.briefings.ranking.suggestion import Suggestion
from mimir.core.code.impact import Impact, ImpactRequest
from mimir.core.code.index import Checkout, IndexEntry, Skipped, Upload, Whitelist, WhitelistPatch


class IndexOperations:
    @operation
    def whitelist(self) -> Call[Whitelist]:
        return Call("whitelist", Whitelist)

    @operation
    def whitelist_update(self, patch: WhitelistPatch) -> Call[Whitelist]:
        return Call("whitelistUpdate", Whitelist, patch=patch)

    @operation
    def index_entries(
        self, *, contains: str = "", first: int | None = None, after: str | None = None
    ) -> Call[Page[IndexEntry]]:
        return Call("indexEntries", Page[IndexEntry], contains=contains, first=first, after=after)

    @operation
    def index_outline(self, budget: int | None = None) -> Call[str]:
        return Call("indexOutline", str, budget=budget)

    @operation
    def index_digests(self) -> Call[dict[str, str]]:
        return Call("indexDigests", dict[str, str])

    @operation
    def index_upload(self, files: Sequence[Upload]) -> Call[int]:
        return Call("indexUpload", int, files=files)

    @operation
    def index_remove(self, paths: Sequence[str]) -> Call[int]:
        return Call("indexRemove", int, paths=paths)

    @operation
    def index_finish(
        self, skipped: Sequence[Skipped] = (), checkout: Checkout | None = None
    ) -> Call[Whitelist]:
        return Call("indexFinish", Whitelist, skipped=skipped, checkout=checkout)

    @operation
    def impact(self, request: ImpactRequest) -> Call[Impact]:
        return Call("impact", Impact, request=request)

    @operation
    def task_suggestions(self, task_id: str, *, first: int | None = None) -> Call[list[Suggestion]]:
        return Call("taskSuggestions", list[Suggestion], task_id=task_id, first=first)
