"""Adds Mimir to the MCP servers that a coding tool starts in a repository."""

import shutil
import sys
import tomllib
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import tomlkit

from mimir.core.base.errors import Refused
from mimir.core.base.record import Choice
from mimir.core.plans.formats.draft import Data
from mimir.core.text.decoding import read_text
from mimir.core.text.json_editor import with_member
from mimir.core.text.json_reader import load_json
from mimir.local.files import replace_text

_NAME = "mimir"


class Editor(Choice):
    """A tool that can use Mimir over MCP."""

    CLAUDE = "claude"
    CURSOR = "cursor"
    CODEX = "codex"

    @property
    def label(self) -> str:
        return "Claude Code" if self is Editor.CLAUDE else self.title()

    @property
    def file(self) -> str:
        return {"claude": ".mcp.json", "cursor": ".cursor/mcp.json", "codex": ".codex/config.toml"}[self]


def command(project: str, role: str) -> list[str]:
    """The command that starts Mimir's MCP server. It names the project, as a tool may run it in any folder."""
    program = ["mimir"] if shutil.which("mimir") else [sys.executable, "-P", "-m", "mimir"]
    return [*program, "--project", project, "mcp", "--role", role]


def configured(editor: Editor, root: Path, command: list[str]) -> str | None:
    """The text of the tool's file with Mimir added, or None if it has Mimir already."""
    path = root / editor.file
    if not path.resolve().is_relative_to(root):
        raise Refused(f"{editor.file} is a link to somewhere outside the repository.")
    text = read_text(path) if path.exists() else ""
    server: Data = {"command": command[0], "args": command[1:]}
    if editor is Editor.CODEX:
        # Codex gives a server only the variables that are named here.
        server["env_vars"] = ["MIMIR_HOME", "MIMIR_URL", "MIMIR_KEY"]
        return _added(text, "mcp_servers", server, _toml, _toml_edits)
    return _added(
        text if text.strip() else "{}\n", "mcpServers", {"type": "stdio"} | server, _json, _json_edits
    )


def configure(editor: Editor, root: Path, text: str) -> None:
    replace_text(root / editor.file, text)


def _added(
    text: str,
    table: str,
    server: Data,
    read: Callable[[str], Data],
    edits: Callable[[str, Data], Iterator[str]],
) -> str | None:
    """The first of the edited texts that reads back as the old settings plus Mimir's entry."""
    settings = read(text)
    if not isinstance(servers := settings.get(table, {}), dict):
        raise Refused(f"Its {table} does not hold servers by name.")
    if _NAME in servers:
        return None
    for edited in edits(text, server):
        with suppress(Refused):
            if read(edited) == settings | {table: servers | {_NAME: server}}:
                return edited
    raise Refused("Its layout is unusual: add Mimir to it by hand.")


def _toml(text: str) -> Data:
    try:
        return tomllib.loads(text)
    except ValueError as error:
        raise Refused(f"It is not valid TOML: {error}.") from None


def _toml_edits(text: str, server: Data) -> Iterator[str]:
    """Two ways to add the entry: as a table at the end, or as a key in place."""
    yield f"{text.rstrip()}\n\n[mcp_servers.{_NAME}]\n{tomlkit.dumps(server)}".lstrip("\n")
    settings: Any = tomlkit.parse(text)  # an inline table cannot be added to from outside
    settings["mcp_servers"][_NAME] = server
    yield tomlkit.dumps(settings)


def _json(text: str) -> Data:
    documents, _ = load_json(text)
    if len(documents) != 1 or not isinstance(settings := documents[0], dict):
        raise Refused("It is not a JSON object.")
    return settings


def _json_edits(text: str, server: Data) -> Iterator[str]:
    yield with_member(text, ["mcpServers", _NAME], server)
