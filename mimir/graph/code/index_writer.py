"""Writes the code index: contents and symbols as they are uploaded, and their links when a scan ends."""

import asyncio
import re
from collections import Counter
from collections.abc import Awaitable, Callable, Sequence

from mimir.core.base import limits
from mimir.core.base.errors import Refused
from mimir.core.base.record import compact
from mimir.core.briefings.ranking.purposes import purpose_of
from mimir.core.briefings.ranking.terms import search_text
from mimir.core.code.index import FORMAT, Skipped, Upload, digest
from mimir.core.code.languages import language_of
from mimir.core.code.outline import ParsedFile, split_lines
from mimir.graph.code import index, linker
from mimir.graph.db.connection import Row
from mimir.graph.db.nodes.index import MimirContent
from mimir.graph.db.transaction import Graph, Transaction
from mimir.graph.work import files


def scope_of(project: str) -> str:
    return digest(project)[:32]


async def upload(graph: Graph, uploads: Sequence[Upload]) -> None:
    latest = {each.path: each for each in uploads}.values()
    rows = await asyncio.to_thread(lambda: [_row(graph.project, each) for each in latest])

    async def store(tx: Transaction) -> None:
        for each in latest:
            if each.moved_from:
                await _follow(tx, each.moved_from, each.path)
        await files.add(tx, (each.path for each in latest))
        await tx.run("code/put", rows=rows)
        await tx.run("history/link_files", paths=[each.path for each in latest])
        await index.update(tx, {"complete": False})

    await _write(graph, store)


async def remove(graph: Graph, paths: Sequence[str]) -> None:
    await _write(graph, lambda tx: index.drop(tx, paths))


async def finish(graph: Graph, skipped: Sequence[Skipped]) -> None:
    """Link what has changed, and record the end of the scan."""
    await linker.link_changes(graph)

    async def record(tx: Transaction) -> None:
        await tx.run("code/finish", skipped=compact([each.dump() for each in skipped]))
        tx.emit("index_updated")

    await _write(graph, record)


async def _write(graph: Graph, work: Callable[[Transaction], Awaitable[None]]) -> None:
    await graph.write(work, seconds=limits.LONG_QUERY_SECONDS)


async def _follow(tx: Transaction, path: str, new_path: str) -> None:
    """A renamed file keeps its node, unless something points at the new path already."""
    if await tx.run("work/files/get", path=path) and not await tx.run("work/files/get", path=new_path):
        await files.move(tx, path, new_path)


def _row(project: str, upload: Upload) -> Row:
    path, parsed = upload.path, ParsedFile.parse(upload.parsed)
    if not parsed.fits(len(split_lines(upload.text))):
        raise Refused(f"The lines in the outline of {path} are not those of its text.", field="files")
    ids = _symbol_ids(path, parsed)
    symbols = _symbols(path, parsed, ids)
    search = search_text(path, upload.text, parsed)
    content = MimirContent.stored(
        sha256=digest(upload.text),
        format=FORMAT,
        linked=False,
        language=parsed.language,
        purpose=purpose_of(path).value,
        line_count=parsed.line_count,
        symbol_count=len(symbols),
        term_count=len(set(search.terms.split())),
        imports=compact(parsed.imports),
        namespace=compact([ids, *parsed.namespace]),
        references=compact(parsed.uses),
        outline=parsed.model_dump_json(exclude={"imports", "tests", "namespace", "uses"}),
        text=upload.text,
        scope=scope_of(project),
        **search._asdict(),
    )
    return {"path": path, "content": content, "symbols": symbols}


def _symbol_ids(path: str, parsed: ParsedFile) -> list[str]:
    """An id depends on the name and not on the lines, so it outlasts edits. Overloads are counted."""
    seen: Counter[str] = Counter()
    ids = []
    for symbol in parsed.symbols:
        ids.append(digest(f"{path}\n{symbol.name}\n{seen[symbol.name]}")[:16])
        seen[symbol.name] += 1
    return ids


def _symbols(path: str, parsed: ParsedFile, ids: Sequence[str]) -> dict[str, Row]:
    language = language_of(path)
    tests = set(parsed.tests) if language and re.search(language.test_files, path) else set()
    return {
        ids[at]: {
            "name": symbol.name,
            "shortName": symbol.short_name,
            "kind": symbol.kind.value,
            "startLine": symbol.start,
            "endLine": symbol.end,
            "test": at in tests,
        }
        for at, symbol in enumerate(parsed.symbols)
        if len(symbol.name) <= limits.SYMBOL_CHARACTERS
    }
