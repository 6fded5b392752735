"""The code index. A client scans, parses and uploads: the server opens no path."""

from typing import Annotated, Any

from pydantic import Field

from mimir.api.schema.fields import mutation, query
from mimir.core.access.roles import EVERYONE, PLANNERS
from mimir.core.base import limits
from mimir.core.base.record import Page, PageSize, Text
from mimir.core.code.impact import Impact, ImpactRequest
from mimir.core.code.index import (
    Checkout,
    IndexEntry,
    InnerPath,
    Rescan,
    Skipped,
    Upload,
    Whitelist,
    WhitelistPatch,
)
from mimir.graph.code import impact as impacts
from mimir.graph.code import index, index_writer
from mimir.graph.db.transaction import Graph, Transaction


@query(PLANNERS)
async def whitelist(graph: Graph) -> Whitelist:
    """The index's root and patterns, its size, and the files that the last scan skipped."""
    return await index.whitelist(graph)


@query(EVERYONE)
async def index_entries(
    graph: Graph, contains: Text = "", first: PageSize = 200, after: Text | None = None
) -> Page[IndexEntry]:
    """The files on the whitelist, in order."""
    return await index.listed(graph, contains, first, after)


@query(EVERYONE)
async def index_outline(graph: Graph, budget: Annotated[int, Field(ge=1, le=200_000)] = 2000) -> str:
    """A map of the code within a token budget: the most used files, with their most used definitions."""
    return await index.outline(graph, budget)


@query(EVERYONE)
async def impact(graph: Graph, request: ImpactRequest) -> Impact:
    """What a change will reach: its callers, the tests that reach it, and the open tasks in their files."""
    return await impacts.find(graph, request)


@query(PLANNERS)
async def index_digests(graph: Graph) -> dict[str, Any]:
    """The SHA-256 of each indexed text, by path, from which a scan tells what has changed."""
    return await index.digests(graph)


@mutation(PLANNERS)
async def whitelist_update(tx: Transaction, patch: WhitelistPatch) -> Whitelist:
    """Change the root or the patterns. Files that they leave out go at once, and new ones come with the next scan."""
    await index.change_whitelist(tx, patch.given())
    tx.emit("scan_requested" if patch.rescan is Rescan.REQUESTED else "whitelist_updated")
    return await index.whitelist(tx)


@mutation(PLANNERS)
async def index_upload(
    graph: Graph, files: Annotated[list[Upload], Field(max_length=limits.BATCH_SIZE)]
) -> int:
    """Add or replace those of the files that the patterns take, and count them. End a scan with `indexFinish`."""
    taken = set((await index.whitelist(graph)).taken(file.path for file in files))
    await index_writer.upload(graph, [file for file in files if file.path in taken])
    return len(taken)


@mutation(PLANNERS)
async def index_remove(
    graph: Graph, paths: Annotated[list[InnerPath], Field(max_length=limits.BATCH_SIZE)]
) -> int:
    """Take files out of the index, and count them. End a scan with `indexFinish`."""
    await index_writer.remove(graph, paths)
    return len(paths)


@mutation(PLANNERS)
async def index_finish(
    graph: Graph,
    skipped: Annotated[list[Skipped], Field(max_length=limits.SKIPPED_FILES)],
    checkout: Checkout | None = None,
) -> Whitelist:
    """End a scan: link the imports and references of what changed, and record what was read and skipped."""
    await index_writer.finish(graph, skipped)

    async def record(tx: Transaction) -> Whitelist:
        await index.record_checkout(tx, checkout)
        return await index.whitelist(tx)

    return await graph.write(record)
