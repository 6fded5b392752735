"""Reads a conversation from a file."""

from pathlib import Path
from typing import Any

from mimir.core.base.errors import Refused, as_clause
from mimir.core.text.decoding import read_text
from mimir.core.text.formatting import unfenced
from mimir.core.text.json_reader import load_json


def read_request(file: Path) -> dict[str, Any]:
    """A list of messages, one message a line, or a whole request. The result always has `messages`."""
    text = unfenced(read_text(file))
    if not text.strip():
        raise Refused(f"{file} is empty: it must hold a JSON list of messages.")
    try:
        values, _ = load_json(text)
    except Refused as error:
        raise Refused(f"Cannot read the conversation in {file}: {as_clause(error)}", error.code) from None
    data = values[0] if len(values) == 1 else values
    if isinstance(data, dict) and "role" in data:
        data = [data]
    request = data if isinstance(data, dict) else {"messages": data}
    for key, kind in {"messages": list, "tools": list | None, "model": str | None}.items():
        if not isinstance(request.get(key), kind):
            raise Refused(f"{file} must hold a JSON list of messages, or a request with valid `{key}`.")
    return request
