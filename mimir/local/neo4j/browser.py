"""Neo4j Browser: the saved queries in cypher/browser/, its style sheet, and links that open them."""

import json
import re
from enum import StrEnum
from urllib.parse import quote

from mimir.core.base import limits
from mimir.core.base.errors import Refused
from mimir.core.code.impact import DEFAULT_DEPTH
from mimir.core.contexts.scopes import ContextOptions
from mimir.graph.db.statements import statement
from mimir.local.neo4j.database import Ports
from mimir.local.process import LOOPBACK


class SavedQuery(StrEnum):
    TASKS = "tasks"
    ROLES = "roles"
    BLOCKERS = "blockers"
    REDUCTION = "reduction"
    BLAME = "blame"
    IMPACT = "impact"
    HOT_SPOTS = "hot-spots"
    CRITICAL_PATH = "critical-path"


def cypher(
    query: SavedQuery,
    project: str,
    task: str | None = None,
    path: str | None = None,
    symbol: str | None = None,
) -> str:
    """A query that runs as it stands. A link cannot carry parameters, so they are written in as literals."""
    if query in (SavedQuery.BLAME, SavedQuery.IMPACT) and not path:
        raise Refused(f"The query `{query}` is about a file: give --path.")
    options = ContextOptions().dump() | {"project": project, "maxNodes": limits.CONTEXT_SUBGRAPH_NODES}
    options |= {"path": path, "symbol": symbol, "reach": DEFAULT_DEPTH, "limit": limits.IMPACT_CALLERS}
    literals = {name: json.dumps(value) for name, value in options.items()}
    every = f"COLLECT {{ MATCH (t:MimirTask {{project: {literals['project']}}}) RETURN t.id ORDER BY t.position }}"
    some = f"{every}[..1]" if query is SavedQuery.ROLES else every
    literals["taskIds"] = json.dumps([task]) if task else some
    code = re.sub(r"^ *//.*\n|^\n", "", statement(f"browser/{query.name.lower()}"), flags=re.MULTILINE)
    return re.sub(r"\$(\w+)", lambda parameter: literals[parameter[1]], code).strip()


def link(ports: Ports, text: str) -> str:
    """A URL that opens Neo4j Browser with `text` in its editor."""
    return f"http://{LOOPBACK}:{ports.http}/browser/?cmd=edit&arg={quote(text, safe='')}"
