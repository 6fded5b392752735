"""Reads a conversation from a file."""

import json
from pathlib import Path
from typing import Any

from mimir.core.base.errors import Refused
from mimir.core.text.decoding import read_text
from mimir.core.text.formatting import unfenced


def read_request(file: Path) -> dict[str, Any]:
    """A list of messages, one message a line, or a whole request. The result always has `messages`."""
    text = unfenced(read_text(file))
    if not text.strip():
        raise Refused(f"{file} is empty: it must hold a JSON list of messages.")
    try:
        data = _parse(text)
        # A tool that cuts text by UTF-16 units leaves half of a character, which cannot be written as UTF-8.
        data = json.loads(json.dumps(data, ensure_ascii=False).encode(errors="replace"))
    except ValueError as error:
        raise Refused(f"{file} is not valid JSON: {error}.") from None
    except RecursionError:
        raise Refused(f"{file} nests too deeply to be a conversation.") from None
    if isinstance(data, dict) and "role" in data:
        data = [data]
    request = data if isinstance(data, dict) else {"messages": data}
    for key, kind in {"messages": list, "tools": list | None, "model": str | None}.items():
        if not isinstance(request.get(key), kind):
            raise Refused(f"{file} must hold a JSON list of messages, or a request with valid `{key}`.")
    return request


def _parse(text: str) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        if error.msg != "Extra data" or not text.lstrip().startswith("{"):
            raise
    return [json.loads(line) for line in text.split("\n") if line.strip()]
