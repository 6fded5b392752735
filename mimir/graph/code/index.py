"""Reads the code index and keeps its whitelist. `index_writer` writes the files."""

import asyncio
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from mimir.core.base import limits
from mimir.core.base.record import Page, distinct
from mimir.core.code.index import (
    FORMAT,
    Checkout,
    IndexedFile,
    IndexEntry,
    Patterns,
    SymbolLocation,
    Whitelist,
    digest_of_files,
    private_paths,
)
from mimir.core.code.outline import ParsedFile
from mimir.core.code.overview import TOKENS_A_FILE, overview
from mimir.core.plans.plan import Plan
from mimir.graph.db.connection import Row
from mimir.graph.db.nodes.index import MimirWhitelist
from mimir.graph.db.transaction import Graph, Transaction, decoded, page
from mimir.graph.work.files import prune


async def whitelist(graph: Graph) -> Whitelist:
    (row,) = await graph.values("code/whitelist")
    return Whitelist.model_validate(decoded(row, "skipped") | {"project": graph.project})


async def drop(tx: Transaction, paths: Sequence[str]) -> None:
    """A path that a task or a composition points at stays, without its content."""
    await tx.run("code/drop", paths=paths)
    await prune(tx, paths)


async def drop_private(tx: Transaction, digests: Sequence[str] = ()) -> None:
    """Take the private files out of the index at once. A file whose text has one of the digests becomes one."""
    paths = [] if digests else list(private_paths(await whitelist(tx)))
    if found := await tx.values("code/matching", paths=paths, digests=list(digests)):
        await drop(tx, found)
        await tx.run("code/add_private", paths=found if digests else [])


async def update(tx: Transaction, changes: Mapping[str, Any]) -> None:
    await tx.run("code/update", properties=MimirWhitelist.stored(**changes))


async def change_whitelist(tx: Transaction, changes: Mapping[str, Any]) -> None:
    """Files that the new patterns do not take leave the index at once."""
    await update(tx, {**changes, "rescan_at": tx.now} if "rescan" in changes else changes)
    if changes.keys() & Patterns.model_fields.keys():
        indexed = await digests(tx)
        taken = await asyncio.to_thread((await whitelist(tx)).taken, indexed)
        await drop(tx, sorted(indexed.keys() - taken))


async def record_checkout(tx: Transaction, checkout: Checkout | None) -> None:
    """The index holds a scan's commit only if it holds just that scan's files. Another's may have come between."""
    is_whole = checkout and checkout.digest == digest_of_files(await digests(tx))
    await update(tx, {"commit": checkout.commit if checkout and is_whole else None})


async def digests(graph: Graph) -> dict[str, str]:
    (pairs,) = await graph.values("code/digests", format=FORMAT)
    return dict(pairs)


async def listed(graph: Graph, contains: str, first: int, after: str | None) -> Page[IndexEntry]:
    rows = await graph.values("code/list", contains=contains, after=after or "", limit=first + 1)
    return page([IndexEntry.model_validate(row) for row in rows], first, lambda entry: entry.path)


async def files(graph: Graph, paths: Iterable[str]) -> dict[str, IndexedFile]:
    """Those of these files that are on the whitelist."""
    wanted = distinct(list(paths))
    rows = await graph.run("code/files", paths=wanted) if wanted else []
    return {row["path"]: file_of(row) for row in rows}


def file_of(row: Row) -> IndexedFile:
    return IndexedFile(
        row["path"], row["sha256"], row["text"], ParsedFile.model_validate_json(row["outline"])
    )


async def symbols(graph: Graph, name: str, path: str | None = None) -> list[SymbolLocation]:
    """The definitions of `Parser.parse` or of `parse`."""
    rows = await graph.run("code/symbols", name=name, path=path, limit=limits.PAGE_SIZE)
    return [SymbolLocation.model_validate(row) for row in rows]


async def callers(graph: Graph, name: str, path: str | None = None) -> list[SymbolLocation]:
    """The symbols that call, build or extend those."""
    rows = await graph.run("code/callers", name=name, path=path, limit=limits.PAGE_SIZE)
    return [SymbolLocation.model_validate(row) for row in rows]


async def outline(graph: Graph, budget: int) -> str:
    """A line for each of the files that matter most, in the order of their paths."""
    (row,) = await graph.run("code/outline", limit=budget // TOKENS_A_FILE + 1)
    return await asyncio.to_thread(overview, dict(row["files"]), dict(row["folders"]), budget)


async def export(tx: Transaction, plan: Plan) -> None:
    """The root stays behind: it is a path on one machine, and a plan must not choose what is uploaded."""
    stored = await whitelist(tx)
    if stored.include or stored.exclude:
        plan.whitelist = Patterns(include=stored.include, exclude=stored.exclude)


async def restore(tx: Transaction, plan: Plan) -> None:
    """A project's own patterns stay, as they may be keeping files from agents."""
    if plan.whitelist and not ((stored := await whitelist(tx)).include or stored.exclude):
        await change_whitelist(tx, dict(plan.whitelist))
