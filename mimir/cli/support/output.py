"""How commands print: results on standard output, everything else on standard error."""

import json
import re
import sys
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated

import typer
from pydantic_core import to_jsonable_python

from mimir.core.text.formatting import printable

AsJson = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]

_CONTROLS_JSON_ALLOWS = re.compile(r"[\x7f-\x9f]")


def print_json(value: object) -> None:
    text = json.dumps(to_jsonable_python(value), ensure_ascii=False, indent=2)
    text = _CONTROLS_JSON_ALLOWS.sub(lambda found: f"\\u{ord(found[0]):04x}", text)
    sys.stdout.flush()
    sys.stdout.buffer.write(text.encode() + b"\n")
    sys.stdout.buffer.flush()


def report(value: object, text: str, as_json: bool) -> None:
    """Print a result as JSON, or as the text that describes it."""
    if as_json:
        print_json(value)
    else:
        print(printable(text))


def say(text: str) -> None:
    """Tell the person something that is not the result."""
    print(printable(text), file=sys.stderr)


def print_table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print rows under headers. A header that starts with `>` is aligned to the right."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for header in headers:
        table.add_column(
            header.lstrip(">"), justify="right" if header[:1] == ">" else "left", overflow="fold"
        )
    for row in rows:
        table.add_row(*(Text(_cell(value)) for value in row))
    Console(width=None if sys.stdout.isatty() else 200).print(table)


def _cell(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int):
        return f"{value:,}"
    return "" if value is None else printable(str(value))


def record_text(fields: Mapping[str, object]) -> str:
    """A line for each field, with text of several lines indented below its name."""
    lines = []
    for name, value in fields.items():
        if isinstance(value, list):
            value = ", ".join(map(str, value))
        text = json.dumps(value, ensure_ascii=False) if isinstance(value, dict) else _cell(value)
        lines.append(f"{name}:\n{textwrap.indent(text.strip(), '  ')}" if "\n" in text else f"{name}: {text}")
    return "\n".join(lines)
