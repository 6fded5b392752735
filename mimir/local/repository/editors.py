"""Connects the coding tools in a repository to Mimir, and takes that out again."""

import re
import shlex
import shutil
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from mimir.core.access.keys import digest
from mimir.core.base.errors import Refused
from mimir.core.base.record import Choice
from mimir.core.base.settings import Settings
from mimir.core.text.decoding import read_text
from mimir.local.files import replace_text, write_private
from mimir.local.neo4j.settings import LocalSettings
from mimir.local.repository import settings_files
from mimir.local.repository.settings_files import Data

_NAME = "mimir"
_NOTHING = re.compile(r'\s*(\{\s*("\$schema":\s*"[^"]*",?\s*)?\}\s*)?')  # opencode adds that key by itself
_HOOKS = ("hooks", "SessionStart")
_HOOK_SECONDS = 5
_HOOK_ENDING = " hook 2>/dev/null || true"  # a teammate may not have Mimir
_LEASE_VARIABLES = ("MIMIR_TASK_ID", "MIMIR_STAGE", "MIMIR_TOKEN", "MIMIR_CHECK", "MIMIR_CHECK_FOLDER")


class _Files(NamedTuple):
    label: str
    servers: str  # the file that lists its MCP servers
    table: str  # their key there
    hooks: str | None = None


class Editor(Choice):
    """A tool that can use Mimir over MCP."""

    CLAUDE = "claude"
    CURSOR = "cursor"
    CODEX = "codex"
    GEMINI = "gemini"
    OPENCODE = "opencode"

    @property
    def label(self) -> str:
        return _FILES[self].label

    @property
    def hooks_file(self) -> str | None:
        return _FILES[self].hooks

    def file(self, root: Path) -> str:
        name = _FILES[self].servers
        return f"{name}c" if self is Editor.OPENCODE and (root / f"{name}c").exists() else name


_FILES = {
    Editor.CLAUDE: _Files("Claude Code", ".mcp.json", "mcpServers", ".claude/settings.json"),
    Editor.CURSOR: _Files("Cursor", ".cursor/mcp.json", "mcpServers"),
    Editor.CODEX: _Files("Codex", ".codex/config.toml", "mcp_servers", ".codex/hooks.json"),
    Editor.GEMINI: _Files("Gemini CLI", ".gemini/settings.json", "mcpServers", ".gemini/settings.json"),
    Editor.OPENCODE: _Files("opencode", "opencode.json", "mcp"),
}


def program(project: str) -> list[str]:
    """How a tool starts Mimir. It names the project, as a tool may run it in any folder."""
    return [
        *(["mimir"] if shutil.which("mimir") else [sys.executable, "-P", "-m", "mimir"]),
        "--project",
        project,
    ]


def with_server(editor: Editor, root: Path, command: list[str]) -> str | None:
    """The text of the tool's file with Mimir among its MCP servers, or None if it is there already."""
    name = editor.file(root)
    return settings_files.with_entry(
        name, _read(root, name), _FILES[editor].table, _NAME, _server(editor, command)
    )


def with_hook(editor: Editor, root: Path, program: list[str]) -> str | None:
    """The same for the start hook. With no matcher it runs at each kind of start, as after a compaction."""
    assert editor.hooks_file
    text = _read(root, editor.hooks_file)
    if _our_hooks(text):
        return None
    timeout = _HOOK_SECONDS * (1000 if editor is Editor.GEMINI else 1)
    hook = {"type": "command", "command": shlex.join(program) + _HOOK_ENDING, "timeout": timeout}
    return settings_files.with_first_item(text, _HOOKS, {"hooks": [hook]})


def write(home: Path, root: Path, name: str, text: str) -> None:
    """The home remembers the repository, for `mimir uninstall`."""
    (folder := home / "connected").mkdir(mode=0o700, parents=True, exist_ok=True)
    write_private(folder / f"{digest(str(root))[:32]}.txt", str(root))
    replace_text(root / name, text)


def connected(home: Path) -> list[Path]:
    return [Path(read_text(it)) for it in sorted(home.glob("connected/*.txt"))]


def without_mimir(root: Path) -> Iterator[tuple[Path, str]]:
    """Each file that starts Mimir, and its text without that. One that cannot be read is passed over."""
    texts: dict[str, str] = {}
    for editor, files in _FILES.items():
        with suppress(Refused):
            text = _read(root, name := editor.file(root))
            if (edited := settings_files.without(name, text, (files.table, _NAME))) != text:
                texts[name] = edited
        with suppress(Refused):
            text = texts.get(files.hooks, _read(root, files.hooks)) if files.hooks else ""
            while files.hooks and (places := _our_hooks(text)):
                texts[files.hooks] = text = settings_files.without(files.hooks, text, places[0])
    return ((root / name, text) for name, text in texts.items())


def disconnect(path: Path, text: str) -> None:
    """A file that held nothing else goes, and so does its tool's folder if that is then empty."""
    if _NOTHING.fullmatch(text) and not path.is_symlink():
        path.unlink()
        with suppress(OSError):
            path.parent.rmdir()
    else:
        replace_text(path, text)


def _server(editor: Editor, command: list[str]) -> Data:
    server = {"command": command[0], "args": command[1:]}
    match editor:
        case (
            Editor.CODEX
        ):  # it gives a server only the variables that are named, and goes on without a slow one
            settings = (it.variable(name) for it in (Settings, LocalSettings) for name in it.model_fields)
            others = ("JAVA_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME", *_LEASE_VARIABLES)
            return server | {
                "env_vars": [*settings, *others],
                "startup_timeout_sec": 60,
                "tool_timeout_sec": 600,
            }
        case Editor.GEMINI:  # it keeps back variables with such names
            return server | {
                "env": {name: f"${name}" for name in ("MIMIR_KEY", "MIMIR_TOKEN", "MIMIR_NEO4J_PASSWORD")}
            }
        case Editor.OPENCODE:
            return {"type": "local", "command": command, "timeout": 600_000}
        case _:
            return {"type": "stdio"} | server


def _our_hooks(text: str) -> list[tuple[str | int, ...]]:
    groups = settings_files.list_at(text, _HOOKS)
    return [
        (*_HOOKS, outer, "hooks", inner)
        for outer, group in enumerate(groups)
        if isinstance(group, dict) and isinstance(hooks := group.get("hooks"), list)
        for inner, hook in enumerate(hooks)
        if isinstance(hook, dict)
        and str(hook.get("command")).endswith(_HOOK_ENDING)
        and _NAME in hook["command"]
    ]


def _read(root: Path, name: str) -> str:
    if not (path := root / name).resolve().is_relative_to(root):
        raise Refused(f"{name} is a link to somewhere outside the repository.")
    return read_text(path) if path.exists() else ""
