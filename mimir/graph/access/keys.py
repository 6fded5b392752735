"""Making, finding and revoking keys."""

import secrets

from mimir.core.access.keys import (
    SESSION_SECONDS,
    TICKET_SECONDS,
    IssuedKey,
    Key,
    digest,
    identity_of,
    secret_from,
)
from mimir.core.access.roles import Role
from mimir.core.base.errors import Code, Refused
from mimir.core.base.record import Page
from mimir.graph.db.connection import Database
from mimir.graph.db.nodes.projects import MimirKey
from mimir.graph.db.statements import statement
from mimir.graph.db.transaction import Graph, not_found, page


async def find(database: Database, secret: str) -> Key:
    """The key that a secret opens."""
    wanted = {"digest": digest(secret)}
    rows = await database.read(statement("access/keys/find"), wanted) or await database.read(
        statement("access/keys/of_lease"), wanted
    )
    if not rows:
        problem = "is not known to this server, or was for a lease that has ended"
    elif (key := Key.model_validate(rows[0]["key"])).revoked_at:
        problem = "has been revoked"
    elif rows[0]["expired"]:
        problem = "has expired"
    else:
        return key
    raise Refused(f"That key {problem}: make another with `mimir key create`.", Code.UNAUTHENTICATED)


async def create(
    graph: Graph, name: str, role: Role, seconds: int | None, identity: str | None = None
) -> IssuedKey:
    """A key never outlives the one that made it. A repeated request gives the same key, with nothing stored."""
    if role is Role.ADMIN and graph.caller.role is not Role.ADMIN:
        raise Refused("Only an admin's key can make an admin's key.", Code.FORBIDDEN, "role")
    secret = secret_from(graph.request or secrets.token_hex())
    properties = MimirKey.stored(
        uid=digest(digest(secret))[:12],
        digest=digest(secret),
        name=name,
        identity=identity
        or identity_of(name, graph.caller, await graph.values("access/keys/retired", name=name)),
        role=role,
        project=None if role is Role.ADMIN else graph.project,
    )
    latest = MimirKey.stored(expires_at=graph.caller.expires_at)["expiresAt"]
    (row,) = await graph.unlocked().values(
        "access/keys/create", properties=properties, issuer=graph.caller.id, seconds=seconds, latest=latest
    )
    return IssuedKey.model_validate(row | {"secret": secret})


async def ticket(graph: Graph) -> IssuedKey:
    key = await create(graph, graph.caller.name, graph.caller.role, SESSION_SECONDS, graph.caller.identity)
    (row,) = await graph.unlocked().values("access/keys/ticket", id=key.id, seconds=TICKET_SECONDS)
    return IssuedKey.model_validate(row | {"secret": key.secret})


async def redeem(graph: Graph) -> IssuedKey:
    secret = secret_from(secrets.token_hex())
    if rows := await graph.unlocked().values("access/keys/redeem", id=graph.caller.id, digest=digest(secret)):
        return IssuedKey.model_validate(rows[0] | {"secret": secret})
    raise Refused("That key is not an unused ticket: run `mimir open` for a new one.", Code.FORBIDDEN)


async def listed(graph: Graph, first: int, after: str | None) -> Page[Key]:
    rows = await graph.values(
        "access/keys/list", admins=graph.caller.role is Role.ADMIN, after=after or "", limit=first + 1
    )
    return page([Key.model_validate(row) for row in rows], first, lambda key: key.id)


async def revoke(graph: Graph, id: str) -> list[Key]:
    if rows := await graph.unlocked().values(
        "access/keys/revoke", id=id, admins=graph.caller.role is Role.ADMIN
    ):
        return [Key.model_validate(row) for row in rows]
    raise not_found("key", id, graph.project)
