"""A release of Neo4j Community: its jars, its Java, and the commands that run it."""

import json
import os
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from mimir.core.base.errors import MimirError
from mimir.core.base.resources import folder
from mimir.local.neo4j import jars
from mimir.local.neo4j.java import Java, find_java
from mimir.local.neo4j.settings import LocalSettings

LOCKS = Path(__file__).parent / "locks"

_JAVA_OPTIONS = [
    *(
        f"--add-opens=java.base/{package}=ALL-UNNAMED"
        for package in ("java.nio", "java.io", "sun.nio.ch", "java.util.concurrent")
    ),
    "--enable-native-access=ALL-UNNAMED",
    "-Dfile.encoding=UTF-8",
    "-Dio.netty.tryReflectionSetAccessible=true",
    "-Dlog4j2.disable.jmx=true",
    "-XX:+ExitOnOutOfMemoryError",  # the next command restarts a dead database, but not a wedged one
    # The heap is sized for a large import. These give its memory back once Neo4j has been quiet for a minute.
    "-XX:G1PeriodicGCInterval=60000",
    "-XX:MinHeapFreeRatio=10",
    "-XX:MaxHeapFreeRatio=30",
]
_DEFAULT_HEAP = ["-XX:ErgoHeapSizeLimit=3g", "-XX:MaxRAMPercentage=50"]  # whichever is less

# Browser's page would fetch fonts and analytics scripts from outside hosts.
_BROWSER_POLICY = (
    "default-src 'self' 'unsafe-inline' data: blob:; connect-src 'self' ws://127.0.0.1:* http://127.0.0.1:*; "
    "object-src 'none'; frame-ancestors 'none'"
)


@dataclass
class Release:
    settings: LocalSettings

    @property
    def lock(self) -> Path:
        locks = {path.stem: path for path in sorted(LOCKS.glob("*.txt"))}
        if self.settings.neo4j not in locks:
            raise MimirError(f"MIMIR_LOCAL_NEO4J must be {' or '.join(locks)}, not {self.settings.neo4j}.")
        return locks[self.settings.neo4j]

    @cached_property
    def java(self) -> Java:
        return find_java(17 if self._is_five else 21, self.settings.java)

    @cached_property
    def options(self) -> list[str]:
        """What Java needs to run any of Neo4j's programs. The first use downloads them."""
        mirror = self.settings.mirror.get_secret_value() if self.settings.mirror else None
        classpath = os.pathsep.join(map(str, jars.install(self.lock, self.settings.cache, mirror)))
        heap = [f"-Xmx{self.settings.heap}"] if self.settings.heap else _DEFAULT_HEAP
        return [*_JAVA_OPTIONS, *heap, "-cp", classpath]

    @property
    def server_class(self) -> str:
        return "org.neo4j.server." + ("CommunityEntryPoint" if self._is_five else "Neo4jCommunity")

    @property
    def configuration(self) -> dict[str, str]:
        common = {
            "server.https.enabled": "false",
            "server.memory.pagecache.size": "512m",  # the default is half of the machine
            "dbms.usage_report.enabled": "false",
            "client.allow_telemetry": "false",
            "db.tx_log.preallocate": "false",
            "db.tx_log.rotation.retention_policy": "keep_none",
            "db.transaction.monitor.check.interval": "100ms",  # so that timeouts fire on time
            "internal.dbms.bolt.netty_server_shutdown_quiet_period": "0",  # else stopping takes 12 s
            "browser.post_connect_cmd": f"style {_style()}",
            "dbms.security.http_static_content_security_policy_header": _BROWSER_POLICY,
        }
        fleet = {"dbms.fleet_manager.enabled": "false", "server.fleet_discovery.enabled": "false"}
        return common if self._is_five else common | fleet

    @property
    def _is_five(self) -> bool:
        return self.lock.stem.startswith("5.")


def _style() -> str:
    """The style sheet as JSON, since Browser would split its own syntax at the semicolons."""
    rules = re.findall(
        r"(\S+) \{\n(.*?)\n\}", (folder("cypher") / "browser" / "style.grass").read_text(), re.DOTALL
    )
    return json.dumps({selector: dict(re.findall(r'(\S+): "?(.*?)"?;', body)) for selector, body in rules})
