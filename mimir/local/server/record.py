"""What a home remembers about its server, so that a command can find it without a request."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Self

import mimir
from mimir.core.base.settings import Settings
from mimir.local.files import write_private
from mimir.local.process import LOOPBACK

LOCAL_DATABASE = "the local Neo4j"


@dataclass
class ServerRecord:
    host: str
    port: int
    database: str  # as `wanted_database` names it
    bolt: str  # where the server reaches it
    admin_key: str = field(repr=False)
    version: str = mimir.__version__
    foreground: bool = False
    ready: bool = False
    on_demand: bool = False  # a command started it by itself, so it stops when it has been idle

    @classmethod
    def read(cls, path: Path) -> Self | None:
        with suppress(OSError, ValueError, TypeError, AttributeError):
            known = {each.name for each in fields(cls)}  # a newer Mimir may have written more
            return cls(
                **{name: value for name, value in json.loads(path.read_text()).items() if name in known}
            )
        return None

    def write(self, path: Path) -> None:
        write_private(path, json.dumps(vars(self), indent=2))

    @property
    def reachable_host(self) -> str:
        return {"0.0.0.0": LOOPBACK, "::": "::1"}.get(self.host, self.host)

    @property
    def url(self) -> str:
        host = self.reachable_host
        return f"http://[{host}]:{self.port}" if ":" in host else f"http://{host}:{self.port}"

    def conflict(self, settings: Settings) -> str | None:
        """How this server differs from the one that the settings ask for."""
        if self.database != wanted_database(settings):
            return f"uses {self.database}, not {wanted_database(settings)}"
        if settings.port not in (None, self.port):
            return f"listens on port {self.port}, not {settings.port}"
        if settings.admin_key and settings.admin_key.get_secret_value() != self.admin_key:
            return "has another admin key than MIMIR_ADMIN_KEY"
        return None


def wanted_database(settings: Settings) -> str:
    if not settings.neo4j_uri:
        return LOCAL_DATABASE
    name = f"database {settings.neo4j_database} of " if settings.neo4j_database else ""
    return f"{name}{without_credentials(settings.neo4j_uri)} as {settings.neo4j_user}"


def without_credentials(address: str) -> str:
    return re.sub(r"(?<=://).*@", "", address)


def is_outdated(version: str) -> bool:
    """Whether that version is older than this Mimir. `0.2.0.dev1` is older than `0.2.0.dev2` and `0.2.0`."""
    if version == mimir.__version__:  # as on nearly every command, which is spared the import
        return False
    from packaging.version import Version

    return Version(version) < Version(mimir.__version__)
