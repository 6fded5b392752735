"""Lets a method be written once and serve both clients.

A method marked `@operation` returns the `Call` that it stands for. On `Client` it gives the call's result,
and on `AsyncClient` something to await.
"""

from collections.abc import Awaitable, Callable, Coroutine
from functools import cache, wraps
from typing import Any, Concatenate, Generic, ParamSpec, Protocol, TypeVar, overload

from pydantic import BaseModel, TypeAdapter
from pydantic.alias_generators import to_camel

from mimir.client.transport.documents import document
from mimir.core.base.errors import Code, Refused

P = ParamSpec("P")
T = TypeVar("T")


class Call(Generic[T]):
    """One GraphQL field, its arguments and the type of its result. An argument that is None is left out."""

    def __init__(self, field: str, returns: Any, /, **arguments: Any) -> None:
        self.field = field
        self.returns = returns
        self.variables = {
            to_camel(name): _data(value) for name, value in arguments.items() if value is not None
        }

    @property
    def query(self) -> str:
        return document(self.field)

    def result(self, data: dict[str, Any]) -> T:
        value = data[self.field]
        if self.query.startswith("mutation"):
            if refusal := value["refusal"]:
                raise Refused(refusal["message"], Code(refusal["code"]), refusal["field"])
            value = value["result"]
        return _adapter(self.returns).validate_python(value)  # type: ignore[no-any-return]


class _Blocking(Protocol):
    def _send(self, call: Call[T]) -> T: ...


class _Awaiting(Protocol):
    def _send(self, call: Call[T]) -> Awaitable[T]: ...


class operation(Generic[P, T]):
    def __init__(self, describe: Callable[Concatenate[Any, P], Call[T]]) -> None:
        self._describe = describe

    @overload
    def __get__(self, client: _Blocking, owner: type) -> Callable[P, T]: ...
    @overload
    def __get__(self, client: _Awaiting, owner: type) -> Callable[P, Coroutine[Any, Any, T]]: ...

    def __get__(self, client: Any, owner: type) -> Any:
        if client is None:
            return self._describe
        describe = self._describe.__get__(client)
        return wraps(describe)(lambda *args, **kwargs: client._send(describe(*args, **kwargs)))


def _data(value: Any) -> Any:
    """Only the fields that were set are sent, so that a patch leaves the others alone."""
    if isinstance(value, BaseModel):
        return value.model_dump(mode="json", exclude_unset=True)
    return [_data(item) for item in value] if isinstance(value, list | tuple) else value


@cache
def _adapter(returns: Any) -> TypeAdapter[Any]:
    return TypeAdapter(returns)
