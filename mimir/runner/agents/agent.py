"""Each agent's name and key, and the environment that its command gets."""

import math
import os

from mimir.client.access.agent_key import AgentKey
from mimir.client.clients import AsyncClient
from mimir.core.access.roles import Role
from mimir.core.base.settings import Settings
from mimir.local.repository.git import LOCATING

_SHORTEST_SECRET = 8


class Agent:
    """One worker or reviewer of a run. With an `issuer` it gets a key of its own, and else it uses the runner's."""

    def __init__(self, name: str, role: Role, settings: Settings, issuer: AsyncClient | None) -> None:
        self.name = name
        self.client = AsyncClient(settings=settings, retry_seconds=math.inf)
        self._given = settings
        self._key = issuer and AgentKey(issuer, name, role)

    async def sign_in(self, seconds: int) -> None:
        """Hold a key that will last this much longer."""
        if self._key:
            self.client = await self._key.client(seconds)

    async def sign_out(self) -> None:
        await (self._key.revoke() if self._key else self.client.close())

    def environment(self, key: str | None = None) -> dict[str, str]:
        """The variables for its command, which gets this key or else the agent's own."""
        own = self.client.settings
        return inherited_environment(self._given) | {
            "MIMIR_URL": self.client.url,
            "MIMIR_KEY": key or (own.key.get_secret_value() if own.key else ""),
            "MIMIR_PROJECT": own.project or "",
            "MIMIR_AGENT": self.name,
        }


def inherited_environment(given: Settings) -> dict[str, str]:
    """The runner's own variables, less any that give access to Mimir."""
    settings = {Settings.variable(name) for name in Settings.model_fields.keys() - {"allow_http"}}
    keys = (given.key, given.admin_key, given.neo4j_password)
    secrets = [it.get_secret_value().strip() for it in keys if it and len(it) >= _SHORTEST_SECRET]
    return {
        name: value
        for name, value in os.environ.items()
        if name not in {*settings, *LOCATING}
        and not name.startswith("MIMIR_LOCAL_")
        and not any(secret in value for secret in secrets)
    }
