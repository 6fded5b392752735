"""Projects and their settings."""

from collections.abc import Mapping, Sequence
from typing import Any

from mimir.core.access.projects import Project, ProjectSettings
from mimir.core.base import limits
from mimir.core.base.errors import Code, Refused
from mimir.core.base.record import Page, compact, distinct
from mimir.graph.code import index
from mimir.graph.db import nodes
from mimir.graph.db.nodes.projects import MimirProject
from mimir.graph.db.statements import statement
from mimir.graph.db.transaction import Graph, Transaction, already_exists, check_version, decoded, page

_NODES_PER_DELETE = 5_000


async def get(graph: Graph) -> Project:
    for row in await graph.values("access/projects/get"):
        return Project.model_validate(decoded(row, "metadata"))
    message = f"There is no project {graph.project!r} yet: adding or importing a task makes it."
    raise Refused(message, Code.NOT_FOUND, "project")


async def listed(graph: Graph, first: int, after: str | None) -> Page[Project]:
    rows = await graph.values(
        "access/projects/list", only=graph.caller.project, after=after or "", limit=first + 1
    )
    return page([Project.model_validate(decoded(row, "metadata")) for row in rows], first, lambda it: it.id)


async def reserve(graph: Graph) -> None:
    """Call before a long transaction that might make the project.

    While Neo4j applies a commit it holds the last page that it changed in each index. The index of projects is
    about one page, and every context reads it.
    """
    await graph.unlocked().run("access/projects/reserve")


async def create(tx: Transaction, settings: ProjectSettings) -> None:
    if not tx.is_new:
        raise already_exists("project", tx.project)
    await save(tx, settings, version=1)


async def update(tx: Transaction, changes: Mapping[str, Any], expected_version: int | None = None) -> None:
    check_version("project", tx.project, tx.settings.version, expected_version)
    await save(tx, tx.settings.patched(changes), tx.settings.version + 1)
    tx.emit("project_updated")


async def save(tx: Transaction, settings: ProjectSettings, version: int) -> None:
    values = {name: getattr(settings, name) for name in ProjectSettings.model_fields}
    values |= {"metadata": compact(settings.metadata), "version": version}
    await tx.run("access/projects/update", properties=MimirProject.stored(**values))
    if settings.private_files != tx.settings.private_files:
        await index.drop_private(tx)


async def bind(tx: Transaction, fingerprints: Sequence[str]) -> None:
    known = distinct([*tx.settings.fingerprints, *fingerprints])[-limits.LINKS_PER_NODE :]
    await tx.run("access/projects/update", properties=MimirProject.stored(fingerprints=known))


async def delete(graph: Graph) -> Project:
    """Delete in parts, as a large project outgrows one transaction. If that is cut short, repeat it."""

    async def finish(tx: Transaction) -> None:
        await _delete_nodes(tx)  # those that were written meanwhile
        await tx.run("access/projects/delete")

    project = await get(graph)
    await _delete_nodes(graph.unlocked())
    await graph.write(finish)
    return project


async def _delete_nodes(graph: Graph) -> None:
    for kind in nodes.declared():
        key = kind.unique[0]
        key = key if key[0] == "project" else ("project", "id")
        cypher = statement("access/projects/delete_nodes", label=kind.__name__, second=key[1], last=key[-1])
        while await graph.values(cypher, limit=_NODES_PER_DELETE) != [0]:
            pass
