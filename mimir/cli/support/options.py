"""Options that several commands share."""

import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, TypeVar

import typer

from mimir.cli.support.output import print_json, print_table, say
from mimir.core.base.errors import Refused
from mimir.core.base.record import Page
from mimir.core.base.settings import nearest_file
from mimir.core.contexts.scopes import agent_type_named
from mimir.core.text.decoding import read_text

T = TypeVar("T")

TaskId = Annotated[str, typer.Argument(metavar="ID")]
Limit = Annotated[int | None, typer.Option(min=1, help="List at most this many; else all.")]
After = Annotated[str | None, typer.Option(help="Start after this cursor.")]
Expect = Annotated[int | None, typer.Option("--expect-version", help="Refuse unless it is at this version.")]
Share = Annotated[list[str] | None, typer.Option(help="Let this role read it: worker or qc. Repeatable.")]
MetadataJson = Annotated[str | None, typer.Option("--metadata", help="A JSON object.")]

_PAGE = 500


def given(**values: Any) -> dict[str, Any]:
    """The options that were used. An empty value clears a field, which the API takes as null."""
    return {
        name: None if value in ("", [""]) else value for name, value in values.items() if value is not None
    }


def in_project(path: str) -> str:
    """A file that is named from a subfolder or by its absolute path, as the project knows it."""
    with suppress(OSError, ValueError):  # such as a path outside the project
        if (settings := nearest_file()) and (Path(path).is_absolute() or Path(path).is_file()):
            return Path(path).resolve().relative_to(settings.parent).as_posix()
    return path


def roles_named(names: list[str] | None) -> list[str] | None:
    return None if names is None else [agent_type_named(name) for name in names if name]


def text_of(text: str | None, file: Path | None) -> str | None:
    if text is not None and file is not None:
        raise Refused("Give the text or a file, not both.")
    if file and not (text := read_text(file)).strip():
        raise Refused(f"{'Standard input' if str(file) == '-' else file} is empty, so nothing was changed.")
    return text


def json_of(text: str | None, source: str) -> Any:
    try:
        return json.loads(text) if text else text
    except (ValueError, RecursionError) as error:
        raise Refused(f"{source} is not JSON: {error}.") from None


def fetch(method: Callable[..., Page[T]], limit: int | None, after: str | None) -> Page[T]:
    """Pages of a list joined into one, up to the limit."""
    items: list[T] = []
    while True:
        page = method(first=min(_PAGE, limit - len(items)) if limit else _PAGE, after=after)
        items, after = items + page.items, page.cursor
        if after is None or len(items) == limit:
            return Page[Any](items=items, cursor=after)


def print_page(
    page: Page[T], as_json: bool, headers: Sequence[str], row: Callable[[T], Sequence[object]]
) -> None:
    if as_json:
        print_json(page)
    elif not page.items:
        say("There are none.")
    else:
        print_table(headers, map(row, page.items))
        if page.cursor:
            say(f"There are more: add --after {page.cursor}")
