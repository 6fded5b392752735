"""`mimir config`: every setting, with its value and where that came from."""

import json
from importlib import import_module
from pathlib import Path
from typing import Annotated, Any

import typer
from pydantic_core import to_jsonable_python

from mimir.cli.support import session
from mimir.cli.support.output import AsJson, print_json, print_table
from mimir.core.base.errors import Refused
from mimir.core.base.settings import Section
from mimir.core.text.redaction import redact

# Every Section, as `module:class`.
SECTIONS = [
    "mimir.core.base.settings:Settings",
    "mimir.local.neo4j.settings:LocalSettings",
    "mimir.client.code.settings:IndexSettings",
    "mimir.core.text.llm_models:ModelSettings",
    "mimir.core.conversations.settings:CompactionSettings",
    "mimir.core.conversations.settings:MonitorSettings",
    "mimir.runner.settings:WorkSettings",
]


def config(
    file: Annotated[Path | None, typer.Option(help="Read this file, not the nearest mimir.toml.")] = None,
    assignments: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="NAME=VALUE", help="See the effect of a value. Nothing is saved."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Show every setting and where its value comes from, with secrets masked. Starts nothing.

    Example: `mimir config --set local.heap=4g`
    """
    fields = {
        f"{section.table}.{name}".lstrip("."): (section, name)
        for section in _sections()
        for name in section.model_fields
    }
    flags: dict[type[Section], dict[str, Any]] = {section: {} for section, _ in fields.values()}
    flags[fields["project"][0]] |= session.flags
    for assignment in assignments or []:
        setting, equals, text = assignment.partition("=")
        if not equals:
            raise Refused(f"--set takes NAME=VALUE, not {assignment!r}.")
        if setting not in fields:
            raise Refused(f"There is no setting {setting!r}: `mimir config` lists them.")
        section, name = fields[setting]
        flags[section][name] = section.from_text(name, text)

    loaded = {section: section.load(file, **given) for section, given in flags.items()}
    rows = {setting: _row(loaded[section], name) for setting, (section, name) in fields.items()}
    if as_json:
        print_json(rows)
    else:
        cells = ((name, _text(row["value"]), row["origin"], row["variable"]) for name, row in rows.items())
        print_table(["Setting", "Value", "From", "Variable"], cells)


def _sections() -> list[type[Section]]:
    places = (place.split(":") for place in SECTIONS)
    return [getattr(import_module(module), name) for module, name in places]


def _row(section: Section, name: str) -> dict[str, Any]:
    value = to_jsonable_python(getattr(section, name))  # which masks a SecretStr
    return {
        "value": redact(value) if isinstance(value, str) else value,
        "origin": section.origin(name),
        "variable": section.variable(name),
    }


def _text(value: object) -> str:
    return "" if value is None else value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
