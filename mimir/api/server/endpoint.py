"""POST /graphql."""

import asyncio
import hmac
import json
import logging
from typing import Any

from graphql import GraphQLError
from pydantic_core import to_json
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

import mimir
from mimir.api.schema.root import schema
from mimir.api.server.authentication import bearer
from mimir.core.access.roles import PLANNERS
from mimir.core.base import limits
from mimir.core.base.errors import Code, MimirError, Refused, Unavailable
from mimir.graph.db.transaction import Graph

_STATUS = {Code.UNAUTHENTICATED: 401, Code.FORBIDDEN: 403, Code.TOO_LARGE: 413}
_LONGEST_MESSAGE = 2_000

log = logging.getLogger(__name__)


async def graphql(request: Request) -> Response:
    try:
        if request.headers.get("x-mimir-version", mimir.__version__) != mimir.__version__:
            raise Refused(
                f"This server runs Mimir {mimir.__version__}, and serves no other release's client."
            )
        graph: Graph = await request.app.state.authenticator.graph(request.headers)
        body = await _read(
            request, limits.IMPORT_BODY_BYTES if graph.caller.role in PLANNERS else limits.BODY_BYTES
        )
        query, variables, name = (
            _parse(body) if len(body) < limits.MB else await asyncio.to_thread(_parse, body)
        )
        if len(body) > limits.BODY_BYTES and "planImport" not in query:
            raise _too_large(limits.BODY_BYTES)
    except MimirError as error:
        return failure(error)
    except ClientDisconnect:
        return Response(status_code=400)

    if repeat := request.headers.get("idempotency-key"):
        signed = f"{graph.project}\n{repeat}\n".encode() + body
        graph.request = hmac.new(bearer(request.headers).encode(), signed, "sha256").hexdigest()
    result = await schema.execute(query, variables, context_value=graph, operation_name=name)
    if not result.errors:
        return _json({"data": result.data})
    for problem in result.errors:
        if isinstance(problem.original_error, Unavailable):
            return failure(problem.original_error)
    return _json({"data": result.data, "errors": [_explained(problem) for problem in result.errors]})


def failure(error: MimirError) -> Response:
    """A whole request's failure, in GraphQL's shape and with the status that fits."""
    if isinstance(error, Refused):
        status, extensions = _STATUS.get(error.code, 400), {"code": error.code, "field": error.field}
    else:
        status, extensions = 503, {"code": "UNAVAILABLE"}
    headers = {401: {"WWW-Authenticate": "Bearer"}, 503: {"Retry-After": "1"}}.get(status)
    return _json({"errors": [{"message": str(error), "extensions": extensions}]}, status, headers)


async def _read(request: Request, most: int) -> bytes:
    if int(request.headers.get("content-length", 0)) > most:
        raise _too_large(most)
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > most:
            raise _too_large(most)
    return bytes(body)


def _too_large(most: int) -> Refused:
    return Refused(
        f"The request is over the limit of {most // limits.MB} MB: send it in parts.", Code.TOO_LARGE
    )


def _parse(body: bytes) -> tuple[str, dict[str, Any] | None, str | None]:
    try:
        document = json.loads(body)
    except (ValueError, RecursionError):
        raise Refused("The request's body is not JSON, or is nested too deeply.") from None
    fields = document if isinstance(document, dict) else {}
    query, variables, name = fields.get("query"), fields.get("variables"), fields.get("operationName")
    if not (
        query
        and isinstance(query, str)
        and isinstance(variables, dict | None)
        and isinstance(name, str | None)
    ):
        raise Refused('The request\'s body must be {"query": TEXT, "variables": OBJECT}.')
    return query, variables, name


def _explained(error: GraphQLError) -> dict[str, Any]:
    cause = error.original_error
    if isinstance(cause, Refused):
        message, extensions = str(cause), {"code": cause.code, "field": cause.field}
    elif isinstance(cause, RecursionError) and not error.path:
        message, extensions = "The query is nested too deeply.", {"code": Code.TOO_LARGE}
    elif not error.path or isinstance(cause, MimirError):
        message, extensions = error.message[:_LONGEST_MESSAGE], {"code": Code.INVALID}
    else:
        log.error("A request failed", exc_info=cause or error, extra={"field": error.path[0]})
        message, extensions = (
            "The server failed at that request: its log has the place.",
            {"code": "INTERNAL"},
        )
    return {**error.formatted, "message": message.encode(errors="replace").decode(), "extensions": extensions}


def _json(content: object, status: int = 200, headers: dict[str, str] | None = None) -> Response:
    return Response(to_json(content), status, headers, media_type="application/json")
