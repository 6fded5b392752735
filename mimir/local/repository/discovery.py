"""The user's repository: where it starts, what it is called, and what its mimir.toml says."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from mimir.core.base.errors import Refused
from mimir.core.base.settings import FILE_NAME, read_toml
from mimir.core.text.decoding import read_text
from mimir.local.files import replace_text


def find_root(folder: Path | None = None) -> Path:
    """The nearest folder with a mimir.toml or a git checkout, or else the one given, which is by default this one."""
    start = (folder or Path.cwd()).resolve()
    roots = (at for at in (start, *start.parents) if (at / FILE_NAME).is_file() or (at / ".git").exists())
    return next(roots, start)


def in_git(folder: Path) -> bool:
    """Whether a folder is in a checkout, even one that git itself refuses to open."""
    return any((at / ".git").exists() for at in (folder, *folder.parents))


def name_for(root: Path) -> str:
    return re.sub(r"[^\w.+@-]+", "-", root.name).strip(".+@-")[:90] or "project"


def named_project(root: Path) -> str | None:
    name = read_toml(root / FILE_NAME).get("project") if (root / FILE_NAME).exists() else None
    return name if isinstance(name, str) else None


def name_project(root: Path, name: str) -> None:
    """Set the project in mimir.toml, and keep whatever else that holds."""
    if named_project(root) != name:
        with _editing(root) as settings:
            settings["project"] = name


@contextmanager
def _editing(root: Path) -> Iterator[Any]:
    import tomlkit  # here, since every command imports this module

    path = root / FILE_NAME
    settings = tomlkit.parse(read_text(path) if path.exists() else "")
    yield settings
    replace_text(path, settings.as_string())


def work_settings(root: Path) -> dict[str, Any]:
    table = read_toml(root / FILE_NAME).get("work", {})
    if not isinstance(table, dict):
        raise Refused(f"work in {root / FILE_NAME} must be a table: write [work].")
    return table


def add_work_settings(root: Path, values: Mapping[str, str]) -> None:
    """Add to the table [work] in mimir.toml what it does not have yet."""
    with _editing(root) as settings:
        table = settings.setdefault("work", {})
        for name, value in values.items():
            table.setdefault(name, value)
