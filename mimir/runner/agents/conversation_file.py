"""Reads a conversation from a file: messages, a whole request, or what a coding agent has logged or printed."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from mimir.core.base.errors import Refused, as_clause
from mimir.core.text.decoding import read_text
from mimir.core.text.formatting import unfenced
from mimir.core.text.json_reader import load_json
from mimir.runner.agents.programs import PROGRAMS
from mimir.runner.agents.programs.program import Event
from mimir.runner.agents.transcript import Message


def read_request(file: Path) -> dict[str, Any]:
    """The result always has `messages`, and has as `system` what a request for Responses calls `instructions`."""
    text = unfenced(read_text(file))
    if not text.strip():
        raise Refused(f"{file} is empty: it must hold a JSON list of messages.")
    if (logged := logged_messages(text, file)) is not None:
        return {"messages": logged}
    try:
        values, _ = load_json(text)
    except Refused as error:
        raise Refused(f"Cannot read the conversation in {file}: {as_clause(error)}", error.code) from None
    data = values[0] if len(values) == 1 else values
    if isinstance(data, dict) and "role" in data:
        data = [data]
    request = data if isinstance(data, dict) else {"messages": data}
    if "messages" not in request and (given := request.get("input")) is not None:
        request["messages"] = [{"role": "user", "content": given}] if isinstance(given, str) else given
    request["system"] = request.get("system") or request.get("instructions") or ""
    for key, kind in {"messages": list, "tools": list | None, "model": str | None}.items():
        if not isinstance(request.get(key), kind):
            raise Refused(f"{file} must hold a JSON list of messages, or a request with valid `{key}`.")
    return request


def logged_messages(text: str, file: Path) -> list[Message] | None:
    """The messages in a coding agent's log, or None if the text is no such log."""
    records = _records(text)
    for program in PROGRAMS.values() if records else ():
        try:
            if (messages := program.read_log(records)) is not None:
                return messages
        except (LookupError, TypeError, AttributeError):
            raise Refused(
                f"{file} looks like a log of {program.name}'s, but in a layout that is not known."
            ) from None
    return None


def _records(text: str) -> list[Event]:
    """The last line of a session that is still running may be half written."""
    for whole in (text, text.rpartition("\n")[0]) if text.lstrip().startswith(("{", "[")) else ():
        with suppress(Refused):
            values, _ = load_json(whole)
            listed = values[0] if len(values) == 1 and isinstance(values[0], list) else values
            return [it for it in listed if isinstance(it, dict)]
    return []
