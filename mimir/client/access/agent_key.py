"""The narrow, expiring key that `mimir work` and `mimir mcp` make for each agent from a planner's."""

import time
from contextlib import suppress

from pydantic import SecretStr

from mimir.client.clients import AsyncClient
from mimir.core.access.keys import IssuedKey
from mimir.core.access.roles import Role
from mimir.core.base.errors import MimirError

RENEWAL_SECONDS = 12 * 3600


class AgentKey:
    """At most one key is valid at a time: making the next revokes the last."""

    def __init__(self, issuer: AsyncClient, name: str, role: Role) -> None:
        self._issuer = issuer
        self._name = name
        self._role = role
        self._held: tuple[IssuedKey, AsyncClient] | None = None
        self._renew_at = 0.0

    async def client(self, seconds: int) -> AsyncClient:
        """A client whose key will last this much longer, however long the agent has been running."""
        if self._held is None or time.time() >= self._renew_at:
            issuer = self._issuer
            key = await issuer.key_create(
                self._name, self._role, expires_in_seconds=RENEWAL_SECONDS + seconds
            )
            await self.revoke()
            settings = issuer.settings.model_copy(update={"key": SecretStr(key.secret)})
            self._held = key, AsyncClient(settings=settings, retry_seconds=issuer.retry_seconds)
            self._renew_at = time.time() + RENEWAL_SECONDS
        return self._held[1]

    async def revoke(self) -> None:
        if self._held:
            (key, client), self._held = self._held, None
            with suppress(MimirError):  # it expires anyway
                await self._issuer.key_revoke(key.id)
            await client.close()
