"""What the graph remembers of each file that was imported: the base for merging the next import of it."""

import hashlib
from typing import Any

from pydantic import Field

from mimir.core.base.record import Id, Record, compact

Data = dict[str, Any]

OWN_FORMAT = "mimir"
_KEPT_WHOLE = {
    "title",
    "status",
    "parent",
    "dependencies",
    "files",
    "notes",
    "subgraphs",
    "members",
    "sharedWith",
}


class Origin(Record):
    """The file of another tool's that a plan was read from."""

    format: Id
    path: str = Field(
        "", max_length=5_000, description="From its repository's root. Empty for standard input."
    )
    label: Id = Field(description="Goes before its ids, if another plan has taken those.")
    prefix: str = Field("", max_length=200, description="What has been put before its ids already.")
    reuses_ids: bool = Field(True, description="Whether one of its ids can pass to another task.")
    is_whole: bool = Field(True, description="Whether a task that it no longer holds has been deleted.")
    is_selection: bool = Field(False, description="Whether it is the result of a query.")


class Imported(Record):
    """One file's records, as it last gave them. All plans in Mimir's own format count as one file."""

    format: Id = OWN_FORMAT
    path: str = ""
    label: str = ""
    scope: str = Field("", description="What goes before the ids of its new records.")
    records: dict[str, Data] = Field(
        {},
        description="By kind and id in the file, as in `task 5`: its `id` here, and the fields of its `base_of`.",
    )

    @property
    def id(self) -> str:
        return digest([self.format, self.path, self.scope])


def base_of(fields: Data) -> Data:
    """A merge needs the items of a list, but of a text only whether it changed. So `#text` holds its digest."""
    return {
        name if name in _KEPT_WHOLE else f"#{name}": value if name in _KEPT_WHOLE else digest(value)
        for name, value in fields.items()
    }


def fields_of(base: Data, *sides: Data) -> Data:
    """The fields that a base stands for. A digest that fits neither side gives a value that differs from both."""
    fields = {name: value for name, value in base.items() if name in _KEPT_WHOLE}
    for name, hashed in ((name[1:], it) for name, it in base.items() if name.startswith("#")):
        values = [side[name] for side in sides if name in side]
        lost = [] if any(isinstance(it, list) for it in values) else hashed
        fields[name] = next((it for it in values if digest(it) == hashed), lost)
    return fields


def digest(value: object) -> str:
    return hashlib.blake2b(compact(value).encode(), digest_size=6).hexdigest()
