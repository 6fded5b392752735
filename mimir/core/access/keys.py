"""Keys: each gives one agent a name and a role in one project."""

import base64
import hashlib
from collections.abc import Collection
from datetime import datetime
from itertools import count

from pydantic import Field

from mimir.core.access.roles import Role
from mimir.core.base import limits
from mimir.core.base.record import Record

TICKET_SECONDS = 120
SESSION_SECONDS = 12 * 3600


class Key(Record):
    """What a key allows. The key itself is shown once, and only its hash is kept."""

    id: str
    name: str = Field(description="The agent's name, recorded with what it does.")
    identity: str = Field(
        description="Whose memories and conversations it opens: its name, after that of the key that made it, "
        "as in `ada/worker-1`. A key that the admin made has its name alone."
    )
    role: Role
    project: str | None = Field(None, description="None for an admin, whose key spans them all.")
    task_id: str | None = Field(None, description="For a lease's key, the only task that it can act on.")
    expires_at: datetime | None = None
    revoked_at: datetime | None = None


ADMIN = Key.model_construct(id="admin", name="admin", identity="admin", role=Role.ADMIN)


class IssuedKey(Key):
    """A key that has just been made."""

    secret: str


def identity_of(name: str, issuer: Key, retired: Collection[str]) -> str:
    """Two people can each make a key named `worker-1`, and a name can pass to a newcomer. Those are other agents."""
    identity = name if issuer.identity == ADMIN.identity else f"{issuer.identity}/{name}"
    if len(identity) > limits.ID_CHARACTERS or (identity in retired and len(identity) > 150):
        identity = f"{digest(identity)[:16]}/{name[:100]}"
    return next(it for n in count(1) if (it := identity if n == 1 else f"{identity}#{n}") not in retired)


def secret_from(seed: str) -> str:
    """The key that a random seed stands for."""
    return "mimir_" + base64.b32encode(hashlib.sha256(f"key/{seed}".encode()).digest()).decode().lower()[:48]


def digest(secret: str) -> str:
    """A plain hash will do, since keys are long and random."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
