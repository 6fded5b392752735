"""The detached server's entry point. Whoever starts it puts every setting in its environment."""

import sys

from mimir.api.server.serve import serve
from mimir.core.base.errors import MimirError
from mimir.core.base.settings import Settings
from mimir.local.server.local_server import configured_connection

if __name__ == "__main__":
    try:
        settings = Settings.load()
        connection = configured_connection(settings)
        assert connection and settings.admin_key and settings.port
        serve(connection, settings.admin_key.get_secret_value(), host=settings.host, port=settings.port)
    except MimirError as error:
        sys.exit(f"Error: {error}")
