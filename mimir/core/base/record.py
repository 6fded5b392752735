"""The base of every record, and the kinds of value that records share."""

import json
import posixpath
import re
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from enum import StrEnum
from pathlib import PureWindowsPath
from typing import Annotated, Any, Generic, NewType, Self, TypeVar

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError
from pydantic.alias_generators import to_camel

from mimir.core.base import limits
from mimir.core.base.errors import Refused, invalid

T = TypeVar("T")

_COMPACT = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), allow_nan=False)


class Record(BaseModel):
    """A record: snake_case in Python, camelCase in JSON, GraphQL and Neo4j."""

    model_config = ConfigDict(
        alias_generator=to_camel,
        validate_by_name=True,
        serialize_by_alias=True,
        extra="forbid",
        defer_build=True,
    )

    @classmethod
    def parse(cls, data: object) -> Self:
        """Validate what a user gave, refusing it in one sentence."""
        try:
            return cls.model_validate(data)
        except ValidationError as error:
            raise invalid(error) from None

    def dump(self, **options: Any) -> dict[str, Any]:
        """This record as JSON data."""
        return self.model_dump(mode="json", **options)

    def given(self) -> dict[str, Any]:
        """The fields that were set on purpose, by their Python names."""
        return {name: value for name, value in self if name in self.model_fields_set}

    def patched(self, changes: Mapping[str, Any]) -> Self:
        """A copy with these fields changed, where None stands for a field's default."""
        update = dict(changes)
        for name in (name for name, value in changes.items() if value is None):
            field = type(self).model_fields[name]
            if field.is_required():
                raise Refused(f"{field.alias}: must not be null.", field=field.alias)
            update[name] = field.get_default()
        return self.model_copy(update=update)


class Choice(StrEnum):
    """An enum that is read in any case, with hyphens or underscores."""

    @classmethod
    def _missing_(cls, value: object) -> Self | None:
        return cls.__members__.get(str(value).upper().replace("-", "_"))


class Page(Record, Generic[T]):
    """Part of a list. Pass `cursor` as `after` for the next part; the last has none."""

    items: list[T]
    cursor: str | None = None


def compact(value: object) -> str:
    """JSON as Mimir measures it: no spaces, and non-ASCII characters as they are."""
    return _COMPACT.encode(value)


def _one_line(text: str) -> str:
    if not text.strip():
        raise ValueError("must not be blank")
    if re.search(r"[\x00-\x1f\x7f]", text):
        raise ValueError("must not hold control characters")
    return text.strip()


def _not_blank(text: str) -> str:
    if not text.strip():
        raise ValueError("must not be blank")
    return text


def _path(text: str) -> str:
    return posixpath.normpath(_one_line(text).replace("\\", "/"))


def is_inside(path: str) -> bool:
    """Whether a `FilePath` names something below the project's root."""
    return not PureWindowsPath(path).root and path.partition("/")[0] not in (".", "..")


def check_inside(paths: Iterable[str], field: str) -> None:
    for path in paths:
        if not is_inside(path):
            raise Refused(
                f"{path!r} is outside the project: give a path below its root, relative to it.", field=field
            )


def _storable(data: dict[str, Any]) -> dict[str, Any]:
    level: list[Any] = [data]
    for _ in range(limits.NESTING):
        containers = (item for item in level if isinstance(item, dict | list))
        level = [
            child for item in containers for child in (item.values() if isinstance(item, dict) else item)
        ]
        if not level:
            break
    else:
        raise ValueError(f"must not nest more than {limits.NESTING} levels deep")
    try:
        size = len(compact(data).encode())
    except (TypeError, ValueError) as error:
        raise ValueError(f"must be plain JSON ({error})") from None
    if size > limits.TEXT_CHARACTERS:
        raise ValueError(f"must be at most {limits.TEXT_CHARACTERS:,} bytes")
    return data


def slug(title: str) -> str:
    """An id made from a title."""
    return "-".join(re.findall(r"\w+", title.lower()))[:60].strip("-") or "untitled"


def distinct(items: list[T]) -> list[T]:
    """The items without repeats, in order."""
    return list(dict.fromkeys(items))


Id = Annotated[str, Field(max_length=limits.ID_CHARACTERS), AfterValidator(_one_line)]
FilePath = Annotated[str, Field(max_length=limits.PATH_CHARACTERS), AfterValidator(_path)]
Title = Annotated[str, Field(max_length=limits.TITLE_CHARACTERS), AfterValidator(_not_blank)]
Text = Annotated[str, Field(max_length=limits.TEXT_CHARACTERS)]
Metadata = Annotated[dict[str, Any], AfterValidator(_storable)]
Ids = Annotated[list[Id], Field(max_length=limits.LINKS_PER_NODE), AfterValidator(distinct)]
FilePaths = Annotated[list[FilePath], Field(max_length=limits.LINKS_PER_NODE), AfterValidator(distinct)]
Count = Annotated[int, Field(ge=0, lt=2**31)]
Long = NewType("Long", int)  # for what may pass the 32 bits of GraphQL's Int
Moment = Annotated[datetime, AfterValidator(lambda at: at if at.tzinfo else at.replace(tzinfo=UTC))]
PageSize = Annotated[int, Field(ge=1, le=limits.PAGE_SIZE)]
Cursor = Annotated[str, Field(pattern=r"^[0-9]{1,15}$")]
