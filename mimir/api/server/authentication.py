"""Works out who a request comes from, and which project it is about."""

import hmac
import time
from collections.abc import Mapping
from urllib.parse import unquote

from mimir.api.server import activity
from mimir.core.access.keys import ADMIN, Key, digest
from mimir.core.access.projects import check_project_id
from mimir.core.base.errors import Code, Refused
from mimir.core.base.settings import DEFAULT_PROJECT
from mimir.graph.access import keys
from mimir.graph.db.connection import Database
from mimir.graph.db.transaction import Graph

_TRUSTED_SECONDS = 1.0  # how long a key that another server revoked may still work here
_recent: dict[tuple[Database, str], tuple[float, Key]] = {}


class Authenticator:
    def __init__(self, database: Database, admin_key: str) -> None:
        self._database = database
        self._admin_digest = digest(admin_key)

    async def graph(self, headers: Mapping[str, str]) -> Graph:
        if self._database.outdated:
            raise self._database.outdated.with_traceback(None)
        activity.note()
        caller = await self.key(bearer(headers))
        named = unquote(headers.get("x-mimir-project", ""))
        if caller.project and named not in ("", caller.project):
            raise Refused(
                f"That key is for the project {caller.project!r}, not {named!r}.", Code.FORBIDDEN, "project"
            )
        return Graph(self._database, caller.project or check_project_id(named or DEFAULT_PROJECT), caller)

    async def key(self, secret: str) -> Key:
        hashed = digest(secret)
        if hmac.compare_digest(hashed, self._admin_digest):
            return ADMIN
        now = time.monotonic()
        checked, key = _recent.get((self._database, hashed), (0.0, None))
        if key is None or now - checked > _TRUSTED_SECONDS:
            key = await keys.find(self._database, secret)
            _recent[self._database, hashed] = (now, key)
        return key


def bearer(headers: Mapping[str, str]) -> str:
    scheme, _, secret = headers.get("authorization", "").partition(" ")
    if scheme.lower() != "bearer" or not secret.strip():
        raise Refused("Send a key, in the header `Authorization: Bearer KEY`.", Code.UNAUTHENTICATED)
    return secret.strip()


def forget_keys() -> None:
    _recent.clear()
