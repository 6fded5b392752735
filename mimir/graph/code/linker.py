"""Links the index when a scan ends: files to those that they import, and symbols to those that they use."""

import asyncio
import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from mimir.core.base import limits
from mimir.core.base.record import compact
from mimir.core.code.index import FORMAT
from mimir.core.code.languages import BY_NAME
from mimir.core.code.outline import Lines
from mimir.core.code.references import MANIFESTS, Resolver
from mimir.core.code.resolution.links import Links, link
from mimir.core.code.resolution.project import Project, SourceFile
from mimir.graph.db.connection import Row
from mimir.graph.db.transaction import Graph, Transaction

_FILES_A_WRITE = 500


async def link_changes(graph: Graph) -> None:
    """Each part is a write of its own, so that other work goes on between them."""
    rows = await graph.run("code/imports", format=FORMAT, manifests=MANIFESTS)
    project, imports = await asyncio.to_thread(_project, rows)
    moved = [row["path"] for row in rows if sorted(row["targets"]) != imports[row["path"]]]
    for paths in _parts(moved):
        changes = [{"path": path, "targets": imports[path]} for path in paths]
        await graph.write(partial(_link_imports, changes), seconds=limits.LONG_QUERY_SECONDS)
    versions = {row["path"]: row["sha256"] for row in rows}
    for paths in _parts(await asyncio.to_thread(_outdated, project, rows)):
        uses = await graph.run("code/uses", rows=[{"path": path, "sha256": versions[path]} for path in paths])
        links = await asyncio.to_thread(_resolve, project, uses)
        await graph.write(partial(_store, links, versions), seconds=limits.LONG_QUERY_SECONDS)


def _parts(paths: Sequence[str]) -> Iterator[Sequence[str]]:
    return (paths[at : at + _FILES_A_WRITE] for at in range(0, len(paths), _FILES_A_WRITE))


def _project(rows: Sequence[Row]) -> tuple[Project, dict[str, list[str]]]:
    """With the imports of every file, since a new one may be what an old one was importing all along."""
    manifests = {row["path"]: row["manifest"] for row in rows if row["manifest"]}
    resolver = Resolver((row["path"] for row in rows), manifests)
    imports = {row["path"]: resolver.resolve(row["path"], json.loads(row["imports"])) for row in rows}
    files = [
        SourceFile(row["path"], language, imports[row["path"]], *json.loads(row["namespace"]))
        for row in rows
        if row["namespace"] and (language := BY_NAME.get(row["language"]))
    ]
    return Project(files, resolver), imports


def _outdated(project: Project, rows: Sequence[Row]) -> list[str]:
    """The files that have changed, and those whose links rest on something that has."""
    return sorted(
        file.path
        for row in rows
        if (file := project.files.get(row["path"]))
        and not (
            row["questions"] and project.fingerprint(file, json.loads(row["questions"])) == row["fingerprint"]
        )
    )


def _resolve(project: Project, rows: Sequence[Row]) -> dict[str, Links]:
    return {row["path"]: link(project, project.files[row["path"]], json.loads(row["uses"])) for row in rows}


async def _link_imports(rows: Sequence[Row], tx: Transaction) -> None:
    await tx.run("code/link_imports", rows=rows)


async def _store(links: Mapping[str, Links], versions: Mapping[str, str], tx: Transaction) -> None:
    """An edge is left out if either end has been deleted since it was worked out."""
    grounds = [
        {
            "path": path,
            "sha256": versions[path],
            "questions": compact(it.questions),
            "fingerprint": it.fingerprint,
        }
        for path, it in links.items()
    ]
    await tx.run("code/unlink", rows=grounds)
    found = await tx.run(
        "code/definitions", paths=sorted(set(links).union(*(it.paths for it in links.values())))
    )
    files = {row["path"]: row["node"] for row in found}
    symbols = {id: node for row in found for id, node in row["symbols"]}
    await tx.run("code/link_references", rows=await asyncio.to_thread(_references, links, files, symbols))
    inheritance = [
        (symbols[source], relation, symbols[target])
        for each in links.values()
        for source, relation, target in each.inheritance
        if source in symbols and target in symbols
    ]
    await tx.run("code/link_inheritance", rows=inheritance)


def _references(
    links: Mapping[str, Links], files: Mapping[str, str], symbols: Mapping[str, str]
) -> list[tuple[str, Row, list[str]]]:
    rows = []
    for path, each in links.items():
        for source, targets in each.references.items():
            node, lines = (
                (files.get(path), {"line": source.start, "endLine": source.end})
                if isinstance(source, Lines)
                else (symbols.get(source), {})
            )
            groups = defaultdict(list)
            for target in targets.keys() & symbols.keys():
                groups[targets[target]].append(symbols[target])
            if node:
                rows += [(node, {"certain": certain, **lines}, nodes) for certain, nodes in groups.items()]
    return rows
