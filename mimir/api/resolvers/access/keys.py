"""Keys."""

from typing import Annotated

from pydantic import Field

from mimir.api.schema.fields import mutation, query
from mimir.api.server import authentication
from mimir.core.access.keys import IssuedKey, Key
from mimir.core.access.roles import EVERYONE, PLANNERS, Role
from mimir.core.base.record import Id, Page, PageSize
from mimir.graph.access import keys as store
from mimir.graph.db.transaction import Graph


@query(EVERYONE)
async def me(graph: Graph) -> Key:
    """The key that this request showed."""
    return graph.caller


@query(PLANNERS)
async def keys(graph: Graph, first: PageSize = 200, after: Id | None = None) -> Page[Key]:
    """The project's keys."""
    return await store.listed(graph, first, after)


@mutation(PLANNERS)
async def key_create(
    graph: Graph, name: Id, role: Role, expires_in_seconds: Annotated[int, Field(ge=1)] | None = None
) -> IssuedKey:
    """Make a key for an agent. Its secret is never shown again."""
    return await store.create(graph, name, role, expires_in_seconds)


@mutation(PLANNERS)
async def key_ticket(graph: Graph) -> IssuedKey:
    """Make a key like this one that lasts two minutes, for a link that signs in to the console."""
    return await store.ticket(graph)


@mutation(PLANNERS)
async def key_redeem(graph: Graph) -> IssuedKey:
    """Trade the ticket that this request showed for a key that lasts twelve hours. The ticket stops working."""
    key = await store.redeem(graph)
    authentication.forget_keys()
    return key


@mutation(PLANNERS)
async def key_revoke(graph: Graph, id: Id) -> list[Key]:
    """Revoke the key with this id, or every key with this name, and the keys that those made."""
    revoked = await store.revoke(graph, id)
    authentication.forget_keys()
    return revoked
