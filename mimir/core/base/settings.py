"""Settings: flags over MIMIR_* variables over the nearest mimir.toml over defaults.

A capability declares its own `Section`. `threshold` in the section `compaction` is read from
MIMIR_COMPACTION_THRESHOLD, or from the table `[compaction]` in the file.
"""

import json
import logging
import os
import tomllib
from contextlib import suppress
from pathlib import Path
from typing import Any, ClassVar, Self

import platformdirs
from pydantic import BaseModel, ConfigDict, Field, PrivateAttr, SecretStr, ValidationError, field_validator

from mimir.core.base.errors import Refused, invalid
from mimir.core.text.decoding import read_text

FILE_NAME = "mimir.toml"
DEFAULT_PROJECT = "default"

log = logging.getLogger(__name__)


def nearest_file(start: Path | None = None) -> Path | None:
    """The mimir.toml in this directory or the closest one above it."""
    start = (start or Path.cwd()).resolve()
    return next((path for at in (start, *start.parents) if (path := at / FILE_NAME).is_file()), None)


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_text(path))
    except ValueError as error:
        raise Refused(f"{path} is not valid TOML: {error}.") from None


class Section(BaseModel):
    """A group of settings that remembers where each value came from."""

    model_config = ConfigDict(extra="forbid", defer_build=True)

    table: ClassVar[str] = ""
    # A repository is not trusted with these: they could send a key elsewhere, or configure a shared server.
    never_from_file: ClassVar[frozenset[str]] = frozenset()

    _origins: dict[str, str] = PrivateAttr(default_factory=dict)

    @classmethod
    def load(cls, file: Path | None = None, **flags: Any) -> Self:
        """Read the settings, from `file` if one is named. A flag that is None was not given."""
        path = file or nearest_file()
        found = {name: (value, str(path)) for name, value in cls._from_file(path).items()}
        for name in cls.model_fields:
            if text := os.environ.get(cls.variable(name)):
                found[name] = (cls.from_text(name, text), cls.variable(name))
        found |= {name: (value, "flag") for name, value in flags.items() if value is not None}
        try:
            section = cls.model_validate({name: value for name, (value, _) in found.items()})
        except ValidationError as error:
            _, origin = found.get(str(next(iter(error.errors()[0]["loc"]), "")), (None, "the settings"))
            raise Refused(f"Bad setting from {origin}: {invalid(error, cls.table)}") from None
        section._origins = {name: origin for name, (_, origin) in found.items()}
        return section

    @classmethod
    def variable(cls, name: str) -> str:
        return "_".join(filter(None, ("mimir", cls.table, name))).upper()

    def origin(self, name: str) -> str:
        """`flag`, a variable's name, a file's path, or `default`."""
        return self._origins.get(name, "default")

    @classmethod
    def from_text(cls, name: str, text: str) -> Any:
        """Lists and tables are written as JSON in a variable."""
        if text.startswith(("[", "{")) and name not in cls.never_from_file:
            with suppress(ValueError):
                return json.loads(text)
        return text

    @classmethod
    def _from_file(cls, path: Path | None) -> dict[str, Any]:
        document = read_toml(path) if path else {}
        if not cls.table:
            values = {name: value for name, value in document.items() if not isinstance(value, dict)}
        elif not isinstance(values := document.get(cls.table, {}), dict):
            raise Refused(f"{cls.table} in {path} must be a table: write [{cls.table}].")
        for name in sorted(cls.never_from_file & values.keys()):
            log.warning("Ignoring %s in %s: set %s instead.", name, path, cls.variable(name))
            del values[name]
        return values


class Settings(Section):
    """Which project to work on, and where its server and database are."""

    project: str | None = Field(None, description="The project; else the key's own, else `default`.")
    home: Path = Field(
        default_factory=lambda: platformdirs.user_data_path("mimir"), description="Where local data is kept."
    )
    url: str | None = Field(None, description="A running server; else the local one, started on demand.")
    key: SecretStr | None = Field(None, description="The key to show; else the local admin's.")
    allow_http: bool = Field(False, description="Whether the key may cross a network unencrypted.")
    host: str = Field("127.0.0.1", description="The address that `mimir serve` listens on.")
    port: int | None = Field(None, ge=1, le=65535, description="The server's port; else a free one.")
    admin_key: SecretStr | None = Field(None, description="The server's admin key; else a generated one.")
    rate_limit: int = Field(200, ge=0, description="The requests a second that a key may send; 0 for any.")
    neo4j_uri: str | None = Field(None, description="Your own Neo4j; else Mimir runs one.")
    neo4j_user: str = "neo4j"
    neo4j_password: SecretStr | None = None
    neo4j_database: str | None = Field(None, description="Else the user's home database.")

    @field_validator("home")
    @classmethod
    def _absolute(cls, home: Path) -> Path:
        return home.expanduser().resolve()


Settings.never_from_file = frozenset(Settings.model_fields) - {"project"}
