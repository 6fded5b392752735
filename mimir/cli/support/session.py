"""The settings and the client that a command works with."""

from functools import cache
from typing import TYPE_CHECKING, Any

from mimir.core.base.settings import Settings

if TYPE_CHECKING:
    from mimir.client.clients import Client

flags: dict[str, Any] = {}  # --project and --url, which any command takes


def settings(**overrides: Any) -> Settings:
    return Settings.load(**flags | overrides)


@cache
def client(*, uses_repository: bool = False, **overrides: Any) -> "Client":
    """A client for this folder's project, or with `project` for one that the command names."""
    from mimir.client.access.repositories import check_repository
    from mimir.client.clients import Client

    made = Client(settings=settings(**overrides))
    if "project" not in overrides:
        check_repository(made, also_unnamed=uses_repository)
    return made
