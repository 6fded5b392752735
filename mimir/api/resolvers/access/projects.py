"""Projects. A request is about its key's project; an admin names one in the header X-Mimir-Project."""

from mimir.api.schema.fields import mutation, query
from mimir.core.access.projects import Project, ProjectPatch, ProjectSettings
from mimir.core.access.roles import ADMINS, EVERYONE, PLANNERS
from mimir.core.base.errors import Refused
from mimir.core.base.record import Count, Id, Ids, Page, PageSize
from mimir.graph.access import projects as store
from mimir.graph.db.transaction import Graph, Transaction


@query(EVERYONE)
async def project(graph: Graph) -> Project:
    """The project."""
    return await store.get(graph)


@query(EVERYONE)
async def projects(graph: Graph, first: PageSize = 50, after: Id | None = None) -> Page[Project]:
    """The projects that the key opens."""
    return await store.listed(graph, first, after)


@mutation(PLANNERS)
async def project_create(tx: Transaction, settings: ProjectSettings | None = None) -> Project:
    """Make the project. Any other first write makes it too, with the default settings."""
    await store.create(tx, settings or ProjectSettings())
    return await store.get(tx)


@mutation(PLANNERS)
async def project_update(
    tx: Transaction, patch: ProjectPatch, expected_version: Count | None = None
) -> Project:
    """Change the project's settings."""
    await store.update(tx, patch.given(), expected_version)
    return await store.get(tx)


@mutation(PLANNERS)
async def project_bind(tx: Transaction, fingerprints: Ids) -> Project:
    """Record that a repository with these fingerprints belongs to the project."""
    await store.bind(tx, fingerprints)
    return await store.get(tx)


@mutation(ADMINS)
async def project_delete(graph: Graph, id: Id) -> Project:
    """Delete the project, with its keys and all that it holds. `id` must name it, as a safeguard."""
    if id != graph.project:
        raise Refused(f"This request is about the project {graph.project!r}, not {id!r}.", field="id")
    return await store.delete(graph)
