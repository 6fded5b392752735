"""Writes the code index: contents and symbols as they are uploaded, and their links when a scan ends."""

import asyncio
import json
from collections import defaultdict
from collections.abc import Awaitable, Callable, Mapping, Sequence
from functools import partial
from itertools import chain

from mimir.core.base import limits
from mimir.core.base.errors import Refused
from mimir.core.base.record import compact
from mimir.core.briefings.ranking.purposes import purpose_of
from mimir.core.briefings.ranking.terms import search_text
from mimir.core.code.index import FORMAT, Skipped, Upload, digest
from mimir.core.code.outline import ParsedFile, split_lines
from mimir.core.code.references import Definition, Resolver, Scope
from mimir.graph.code import index
from mimir.graph.db.connection import Row
from mimir.graph.db.nodes.index import MimirContent
from mimir.graph.db.transaction import Graph, Transaction
from mimir.graph.work import files

_FILES_A_WRITE = 500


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
    """Link what has changed. Each part is a write of its own, so that other work goes on between them."""
    rows = await graph.run("code/imports")
    imports = await asyncio.to_thread(_resolve_imports, rows)
    changed = [row["path"] for row in rows if sorted(row["targets"]) != imports[row["path"]]]
    unlinked = sorted({*changed, *(row["path"] for row in rows if not row["linked"])})
    for paths in _parts(changed):
        await _write(graph, partial(_link_imports, {path: imports[path] for path in paths}))
    for paths in _parts(unlinked):
        await _write(graph, partial(_link_references, paths, imports))

    async def record(tx: Transaction) -> None:
        await tx.run("code/finish", skipped=compact([each.dump() for each in skipped]))
        tx.emit("index_updated")

    await _write(graph, record)


async def _write(graph: Graph, work: Callable[[Transaction], Awaitable[None]]) -> None:
    await graph.write(work, seconds=limits.LONG_QUERY_SECONDS)


def _parts(paths: Sequence[str]) -> list[Sequence[str]]:
    return [paths[at : at + _FILES_A_WRITE] for at in range(0, len(paths), _FILES_A_WRITE)]


async def _follow(tx: Transaction, path: str, new_path: str) -> None:
    """A renamed file keeps its node, unless something points at the new path already."""
    if await tx.run("work/files/get", path=path) and not await tx.run("work/files/get", path=new_path):
        await files.move(tx, path, new_path)


def _row(project: str, upload: Upload) -> Row:
    path, parsed = upload.path, ParsedFile.parse(upload.parsed)
    if not parsed.fits(len(split_lines(upload.text))):
        raise Refused(f"The lines in the outline of {path} are not those of its text.", field="files")
    symbols: dict[str, Row] = {}
    ids: dict[str, list[str]] = defaultdict(list)  # overloads share a name
    for symbol in parsed.symbols:
        if len(symbol.name) <= limits.SYMBOL_CHARACTERS:
            id = digest(f"{path}\n{symbol.name}\n{len(ids[symbol.name])}")[:16]
            ids[symbol.name].append(id)
            symbols[id] = {
                "name": symbol.name,
                "shortName": symbol.short_name,
                "kind": symbol.kind.value,
                "startLine": symbol.start,
                "endLine": symbol.end,
            }
    references = defaultdict(list)
    for source, name in parsed.references:
        if source in ids and len(name) <= limits.SYMBOL_CHARACTERS:
            references[ids[source][-1]].append(name)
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
        references=compact(references),
        outline=parsed.model_dump_json(exclude={"imports", "references"}),
        text=upload.text,
        scope=scope_of(project),
        **search._asdict(),
    )
    return {"path": path, "content": content, "symbols": symbols}


def _resolve_imports(rows: Sequence[Row]) -> dict[str, list[str]]:
    """For every file, since a new one may be what an old one was importing all along."""
    resolver = Resolver(row["path"] for row in rows)
    return {row["path"]: resolver.resolve(row["path"], json.loads(row["imports"])) for row in rows}


async def _link_imports(imports: Mapping[str, Sequence[str]], tx: Transaction) -> None:
    await tx.run("code/link_imports", rows=[{"path": path, "targets": imports[path]} for path in imports])


async def _link_references(
    paths: Sequence[str], imports: Mapping[str, Sequence[str]], tx: Transaction
) -> None:
    rows = await tx.run("code/unlink", paths=paths)
    used = {row["path"]: json.loads(row["references"]) for row in rows}
    names = sorted({name for by_source in used.values() for name in chain(*by_source.values())})
    found = await tx.run("code/definitions", names=names)

    def resolve() -> list[tuple[str, list[str]]]:
        definitions = {row["name"]: list(map(Definition._make, row["definitions"])) for row in found}
        links = []
        for row in rows:
            scope, nodes, by_source = Scope(row["path"], imports), dict(row["symbols"]), used[row["path"]]
            own = definitions.keys() & chain(*by_source.values())
            meant = {name: scope.resolve(definitions[name]) for name in own}
            for source, names in by_source.items():
                if targets := [each.node for name in names for each in meant.get(name, ())]:
                    links.append((nodes[source], targets))
        return links

    await tx.run("code/link_references", rows=await asyncio.to_thread(resolve))
