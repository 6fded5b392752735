"""Reading one thing on request."""

from mimir.api.schema.fields import query
from mimir.core.access.roles import EVERYONE
from mimir.core.briefings.read_request import LocalFiles, ReadRequest
from mimir.core.text.packing import Packed
from mimir.graph.briefings import read_request
from mimir.graph.db.transaction import Graph


@query(EVERYONE)
async def read(graph: Graph, request: ReadRequest, local: LocalFiles | None = None) -> Packed:
    """A file, a note or a task's text at any level of detail, or a symbol, its callers or a range of lines."""
    return await read_request.read(graph, request, local)
