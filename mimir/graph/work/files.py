"""The project's paths. Every change goes through here, to keep the project's total of their sizes."""

import asyncio
from collections.abc import Iterable

from mimir.core.base.errors import Code, Refused
from mimir.core.base.record import Page, check_inside, distinct
from mimir.core.work.files import File
from mimir.graph.db import properties
from mimir.graph.db.transaction import Graph, Transaction, not_found, page


async def get(graph: Graph, path: str) -> File:
    for row in await graph.values("work/files/get", path=path):
        return File.model_validate(row)
    raise not_found("file", path, graph.project, "path")


async def listed(graph: Graph, contains: str, first: int, after: str | None) -> Page[File]:
    rows = await graph.values("work/files/list", contains=contains, after=after or "", limit=first + 1)
    return page([File.model_validate(row) for row in rows], first, lambda file: file.path)


async def add(tx: Transaction, paths: Iterable[str], *, keep: bool = False) -> None:
    """Make the files that do not exist yet. Unless told to `keep` them, they go with their last link."""
    if paths := distinct(list(paths)):
        rows = await asyncio.to_thread(list, map(properties.of_file, paths))
        await tx.run("work/files/add", rows=rows, keep=keep)


async def prune(tx: Transaction, paths: Iterable[str]) -> None:
    """Delete those of these files that nothing needs any more."""
    if paths := distinct(list(paths)):
        await tx.run("work/files/remove", paths=paths, unusedOnly=True)


async def create(tx: Transaction, path: str) -> None:
    check_inside([path], "path")
    await add(tx, [path], keep=True)
    tx.emit("file_created", subject=path)


async def move(tx: Transaction, path: str, new_path: str) -> None:
    check_inside([new_path], "newPath")
    await get(tx, path)
    if await tx.run("work/files/get", path=new_path):
        raise Refused(f"The file {new_path!r} exists already.", Code.ALREADY_EXISTS, "newPath")
    await tx.run("code/drop", paths=[path])  # the next scan indexes whichever path is on disk
    await tx.run("work/files/move", path=path, properties=properties.of_file(new_path))
    tx.emit("file_moved", subject=new_path)


async def delete(tx: Transaction, path: str) -> None:
    await get(tx, path)
    await tx.run("code/drop", paths=[path])
    await tx.run("work/files/remove", paths=[path], unusedOnly=False)
    tx.emit("file_deleted", subject=path)
