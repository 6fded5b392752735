"""POST /graphql, as the specification GraphQL over HTTP has it."""

import asyncio
import hmac
import json
import logging
import re
from typing import Any

from graphql import GraphQLError
from pydantic_core import to_json
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from strawberry.schema.exceptions import CannotGetOperationTypeError

import mimir
from mimir.api.schema.root import schema
from mimir.api.server.authentication import bearer
from mimir.api.server.rate_limit import RateLimited
from mimir.core.access.roles import PLANNERS
from mimir.core.base import limits
from mimir.core.base.errors import Busy, Code, MimirError, Refused, Unavailable, shortened
from mimir.graph.db.transaction import Graph

_STATUS = {Code.UNAUTHENTICATED: 401, Code.FORBIDDEN: 403, Code.TOO_LARGE: 413}
_GRAPHQL_RESPONSE = "application/graphql-response+json"
_RETRY = {"Retry-After": "1"}
_MOST_ERRORS = 10

log = logging.getLogger(__name__)


async def graphql(request: Request) -> Response:
    """A client that asks for GraphQL's own media type also gets the status 400 for a request that never ran."""
    is_strict = _prefers_graphql_response(request.headers.get("accept", ""))
    response = await _answer(request, 400 if is_strict else 200)
    if is_strict:
        response.headers["Content-Type"] = f"{_GRAPHQL_RESPONSE}; charset=utf-8"
    return response


def _prefers_graphql_response(accept: str) -> bool:
    def weight(kind: str) -> float:
        found = re.search(rf"{re.escape(kind)}(?:[^,]*;\s*q=([01](?:\.\d*)?))?", accept.lower())
        return float(found[1] or 1) if found else 0

    return weight(_GRAPHQL_RESPONSE) > 0 and weight(_GRAPHQL_RESPONSE) >= weight("application/json")


async def _answer(request: Request, status_if_invalid: int) -> Response:
    try:
        if request.headers.get("x-mimir-version", mimir.__version__) != mimir.__version__:
            raise Refused(
                f"This server runs Mimir {mimir.__version__}, and serves no other release's client."
            )
        graph: Graph = await request.app.state.authenticator.graph(request.headers)
        request.app.state.rate_limit.count(graph.caller.id)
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
    try:
        result = await schema.execute(query, variables, context_value=graph, operation_name=name)
    except CannotGetOperationTypeError:
        missing = f"The query has no operation named {name!r}." if name else "The query holds no operation."
        return _json({"errors": [_explained(GraphQLError(missing))]}, status_if_invalid)
    if not result.errors:
        return _json({"data": result.data})
    for problem in result.errors:
        if isinstance(problem.original_error, Unavailable):
            return failure(problem.original_error)
    errors = [_explained(problem) for problem in result.errors[:_MOST_ERRORS]]
    if any(problem.path for problem in result.errors):  # only a field that ran has a path
        return _json({"data": result.data, "errors": errors})
    return _json({"errors": errors}, status_if_invalid)


def failure(error: MimirError) -> Response:
    """A whole request's failure, in GraphQL's shape and with the status that fits."""
    extensions: dict[str, object]
    if isinstance(error, Refused):
        status, extensions = _STATUS.get(error.code, 400), {"code": error.code, "field": error.field}
    elif isinstance(error, RateLimited):
        status, extensions = 429, {"code": "RATE_LIMITED", "busy": True}
    else:
        status, extensions = 503, {"code": "UNAVAILABLE", "busy": isinstance(error, Busy)}
    headers = {401: {"WWW-Authenticate": "Bearer"}, 429: _RETRY, 503: _RETRY}.get(status)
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
        message, extensions = shortened(error.message), {"code": Code.INVALID}
    else:
        log.error("A request failed", exc_info=cause or error, extra={"field": error.path[0]})
        message, extensions = (
            "The server failed at that request: its log has the place.",
            {"code": "INTERNAL"},
        )
    return {**error.formatted, "message": message.encode(errors="replace").decode(), "extensions": extensions}


def _json(content: object, status: int = 200, headers: dict[str, str] | None = None) -> Response:
    return Response(to_json(content), status, headers, media_type="application/json")
