"""Derives GraphQL types from the pydantic records, so that each shape is written once.

Strawberry's own pydantic support cannot tell a field that was left out from one set to null, which a
patch needs, and wants a second class for every record.
"""

import dataclasses
import inspect
import operator
import re
from enum import Enum
from functools import cache, reduce
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

import strawberry
from pydantic import BaseModel
from pydantic.fields import FieldInfo
from strawberry.scalars import JSON

from mimir.core.base.record import Long, compact


def graphql_type(annotation: Any, *, is_input: bool = False) -> Any:
    """The Strawberry annotation for a Python one."""
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return graphql_type(arguments[0], is_input=is_input)
    if origin is Literal:
        return type(arguments[0])
    if origin in (Union, UnionType):
        members = [graphql_type(member, is_input=is_input) for member in arguments if member is not NoneType]
        whole = members[0] if len(members) == 1 else _union(tuple(members))
        return whole | None if NoneType in arguments else whole
    if origin is list:
        return list[graphql_type(arguments[0], is_input=is_input)]  # type: ignore[misc]
    if origin is dict or annotation is Any:
        return JSON
    if annotation is Long:
        return Long
    if issubclass(annotation, Enum):
        return _enum(annotation)
    if issubclass(annotation, BaseModel):
        return _input(annotation) if is_input else _output(annotation)
    return annotation


def input_of(field: FieldInfo) -> tuple[Any, Any]:
    """The annotation and default of an argument or input field. Only plain defaults show in the schema."""
    annotation = graphql_type(field.annotation, is_input=True)
    if field.is_required():
        return annotation, inspect.Parameter.empty
    if isinstance(field.default, int | float | str):
        return annotation, field.default
    return annotation | None, strawberry.UNSET


def plain(value: Any) -> Any:
    """Arguments as data for pydantic, without the fields that were left out."""
    if isinstance(value, list):
        return [plain(item) for item in value]
    if dataclasses.is_dataclass(value):
        return given(vars(value), value._record)  # type: ignore[union-attr]
    return value


def given(values: dict[str, Any], model: type[BaseModel]) -> dict[str, Any]:
    """Where a record has no use for null, null means the same as leaving the field out."""
    fields = model.model_fields
    return {
        fields[name].alias or name: plain(value)
        for name, value in values.items()
        if value is not strawberry.UNSET
        and (value is not None or NoneType in get_args(fields[name].annotation))
    }


def name_of(annotation: Any) -> str:
    """`Task`, `TaskPage` for `Page[Task]`, `TaskList` for `list[Task]`."""
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is list:
        return f"{name_of(arguments[0])}List"
    if origin in (Annotated, Union, UnionType):
        return name_of(arguments[0])
    generic = getattr(annotation, "__pydantic_generic_metadata__", {})
    if generic.get("origin"):
        return name_of(generic["args"][0]) + name_of(generic["origin"])
    return {str: "String", bool: "Boolean", int: "Int"}.get(annotation) or str(annotation.__name__)


@cache
def _output(model: type[BaseModel]) -> type:
    """Resolvers return the records themselves, whose attributes have the names of these fields."""
    model.model_rebuild()
    fields = {
        name: strawberry.field(name=field.alias, description=field.description)
        for name, field in model.model_fields.items()
    }
    annotations = {name: graphql_type(field.annotation) for name, field in model.model_fields.items()}
    cls = type(name_of(model), (), fields | {"__annotations__": annotations, "_record": model})
    return strawberry.type(cls, description=_description(model))


@cache
def _input(model: type[BaseModel]) -> type:
    model.model_rebuild()
    fields, annotations = {}, {}
    for name, field in model.model_fields.items():
        annotation, default = input_of(field)
        if default is inspect.Parameter.empty:
            annotations[name], fields[name] = annotation, strawberry.field(description=field.description)
        else:  # a default in the schema would arrive as if it had been given, so it is only described
            stated = None if default in (strawberry.UNSET, "") else f"Default: {compact(default)}."
            description = " ".join(filter(None, [field.description, stated])) or None
            annotations[name] = annotation | None
            fields[name] = strawberry.field(description=description, default=strawberry.UNSET)
    cls = type(f"{name_of(model)}Input", (), fields | {"__annotations__": annotations, "_record": model})
    return strawberry.input(cls, description=_description(model))


@cache
def _union(members: tuple[Any, ...]) -> Any:
    """`Context` for WorkerContext | QCContext: a union is named by its members' last word."""
    for member in members:
        member.__strawberry_definition__.is_type_of = lambda value, _, model=member._record: (
            type(value) is model
        )
    last_word = re.split(r"(?=[A-Z][a-z]+$)", members[0].__name__)[-1]
    return Annotated[reduce(operator.or_, members), strawberry.union(last_word)]


@cache
def _enum(choices: type[Enum]) -> type[Enum]:
    """Values are spelled in GraphQL as they are everywhere else."""
    return strawberry.enum(choices, description=_description(choices), graphql_name_from="value")


def _description(cls: type) -> str | None:
    generic = getattr(cls, "__pydantic_generic_metadata__", {}).get("origin")
    text = (generic or cls).__doc__
    return inspect.cleandoc(text) if text else None
