"""How to reach a Neo4j."""

from dataclasses import dataclass, field
from ipaddress import ip_address


@dataclass(frozen=True)
class Connection:
    uri: str
    user: str
    password: str = field(repr=False)
    database: str | None = None

    def variables(self) -> dict[str, str]:
        """The settings that point another process at this Neo4j."""
        return {f"MIMIR_NEO4J_{name.upper()}": value or "" for name, value in vars(self).items()}


def is_loopback(host: str) -> bool:
    """Whether traffic to this host stays on this machine."""
    try:
        address = ip_address(host)
    except ValueError:
        return host == "localhost"
    return address.is_loopback or address.is_unspecified
