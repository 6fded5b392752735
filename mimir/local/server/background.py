"""The detached server's entry point. Whoever starts it puts every setting in its environment."""

import sys
import threading
import time

from mimir.api.server import activity
from mimir.api.server.serve import serve
from mimir.core.base.errors import MimirError
from mimir.core.base.settings import Settings
from mimir.local.neo4j.settings import LocalSettings
from mimir.local.server.local_server import LocalServer, configured_connection


def _stop_when_idle(server: LocalServer, seconds: int) -> None:
    def is_idle() -> bool:
        return activity.idle_seconds() >= seconds

    while True:
        time.sleep(min(seconds / 4, 60))
        if is_idle():
            server.stop_if(is_idle)


if __name__ == "__main__":
    try:
        settings = Settings.load()
        connection = configured_connection(settings)
        assert connection and settings.admin_key and settings.port
        if idle := LocalSettings.load().idle:
            threading.Thread(target=_stop_when_idle, args=(LocalServer(settings), idle), daemon=True).start()
        serve(connection, settings.admin_key.get_secret_value(), host=settings.host, port=settings.port)
    except MimirError as error:
        sys.exit(f"Error: {error}")
