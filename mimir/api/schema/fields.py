"""Declares GraphQL fields from plain async functions.

    @mutation(PLANNERS)
    async def task_delete(tx: Transaction, id: Id) -> list[str]:
        '''Delete a task.'''

The function's name, docstring, parameters and return type make the field. Every field names the roles
that may use it, and pydantic checks its arguments. A function that takes a `Transaction` runs under the
project's lock and takes effect once however often it is sent; one that takes a `Graph` does not.
"""

import dataclasses
import hmac
import inspect
import time
from collections.abc import Awaitable, Callable
from collections.abc import Set as AbstractSet
from functools import cache
from typing import Any, TypeVar

import strawberry
from pydantic import create_model
from pydantic.alias_generators import to_camel
from strawberry.types.field import StrawberryField

from mimir.api.schema.types import given, graphql_type, input_of, name_of
from mimir.api.server import telemetry
from mimir.core.access.roles import Role
from mimir.core.base.errors import Code, Refused
from mimir.core.base.record import Record
from mimir.graph.db.transaction import Graph, Transaction

Resolver = Callable[..., Awaitable[Any]]
F = TypeVar("F", bound=Resolver)

QUERIES: list[StrawberryField] = []
MUTATIONS: list[StrawberryField] = []
GROUPS: dict[str, str] = {}  # of each field: the folder or module under resolvers/ that declares it


class Refusal(Record):
    """Why a mutation changed nothing, and what to do next."""

    code: Code
    field: str | None
    message: str


def query(roles: AbstractSet[Role]) -> Callable[[F], F]:
    """A refusal becomes a GraphQL error, with its code and field under `extensions`."""

    def declare(function: F) -> F:
        field = _Field(function, roles)
        QUERIES.append(field.served_by(field.call, graphql_type(field.returns)))
        return function

    return declare


def mutation(roles: AbstractSet[Role]) -> Callable[[F], F]:
    """The field gives `{result, refusal}`, of which a refused mutation has only the second."""

    def declare(function: F) -> F:
        field = _Field(function, roles, is_mutation=True)
        payload = _payload(name_of(field.returns), graphql_type(field.returns) | None)

        async def answer(info: strawberry.Info, arguments: dict[str, Any]) -> Any:
            try:
                return payload(result=await field.call(info, arguments), refusal=None)
            except Refused as error:
                return payload(
                    result=None, refusal=Refusal(code=error.code, field=error.field, message=str(error))
                )

        MUTATIONS.append(field.served_by(answer, payload))
        return function

    return declare


class _Field:
    def __init__(self, function: Resolver, roles: AbstractSet[Role], *, is_mutation: bool = False) -> None:
        signature = inspect.signature(function)
        first, *parameters = signature.parameters.values()
        definitions: dict[str, Any] = {
            it.name: (it.annotation, ... if it.default is it.empty else it.default) for it in parameters
        }
        self.function = function
        self.roles = roles
        self.is_mutation = is_mutation
        self.name = to_camel(function.__name__)
        GROUPS[self.name] = function.__module__.split(".")[3]
        self.returns = signature.return_annotation
        self.writes = first.annotation is Transaction
        self.arguments = create_model(self.name, __base__=Record, **definitions)

    async def call(self, info: strawberry.Info, values: dict[str, Any]) -> Any:
        graph: Graph = info.context
        if graph.caller.role not in self.roles:
            raise Refused(
                f"A {graph.caller.role} key cannot use {self.name}: it is for {self._for}.", Code.FORBIDDEN
            )
        if graph.request:  # one request may hold several mutations
            request = hmac.new(graph.request.encode(), str(info.path.key).encode(), "sha256").hexdigest()
            graph = dataclasses.replace(graph, request=request)
        arguments = dict(self.arguments.parse(given(values, self.arguments)))
        if graph.caller.task_id and self.is_mutation:
            self._check_own_task(graph.caller.task_id, arguments)
        started = time.perf_counter()
        try:
            if self.writes:
                return await graph.write(lambda tx: self.function(tx, **arguments), self.returns)
            return await self.function(graph, **arguments)
        finally:
            telemetry.FIELD_SECONDS.labels(self.name).observe(time.perf_counter() - started)

    def _check_own_task(self, own: str, arguments: dict[str, Any]) -> None:
        """A lease's key claims nothing, and writes nothing about another task."""
        named = {getattr(value, "task_id", None) for value in arguments.values()}
        named.add(arguments.get("id" if self.name.startswith("task") else "task_id"))
        if self.name == "taskClaim" or named - {None, own}:
            raise Refused(f"This key can act only on the task {own!r}, which it holds.", Code.FORBIDDEN)

    def served_by(self, answer: Resolver, returns: Any) -> StrawberryField:
        async def resolve(info: strawberry.Info, **arguments: Any) -> Any:
            return await answer(info, arguments)

        keyword = inspect.Parameter.KEYWORD_ONLY
        parameters = [inspect.Parameter("info", keyword, annotation=strawberry.Info)]
        for name, field in self.arguments.model_fields.items():
            annotation, default = input_of(field)
            parameters.append(inspect.Parameter(name, keyword, annotation=annotation, default=default))
        resolve.__name__ = self.function.__name__
        resolve.__signature__ = inspect.Signature(parameters, return_annotation=returns)  # type: ignore[attr-defined]
        description = f"{inspect.getdoc(self.function)}\n\nFor {self._for}."
        return strawberry.field(resolve, description=description)

    @property
    def _for(self) -> str:
        return (
            "every role"
            if len(self.roles) == len(Role)
            else ", ".join(role for role in Role if role in self.roles)
        )


@cache
def _payload(name: str, result: Any) -> type:
    annotations = {"result": result, "refusal": graphql_type(Refusal) | None}
    return strawberry.type(type(f"{name}Payload", (), {"__annotations__": annotations}))
