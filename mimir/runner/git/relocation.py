"""Makes a command that was written for the user's checkout act on a worktree."""

import os
import re
import shlex
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from mimir.local.repository.git import Git
from mimir.runner.agents.process import Command

_SHIMS = Path(__file__).with_name("shims")
_SETS_PYTHONPATH = re.compile(r"(?<![\w$])PYTHONPATH=")
_SEARCH_PATH = re.compile(r"\w*PATH|\w+LIB")  # such as NODE_PATH and RUBYLIB
_INTERPRETER = re.compile(r"(ba|z|da)?sh|python[\d.]*|node|ruby|perl")


def relocated(command: Command, checkout: Git, worktree: Path) -> Command:
    """A program or a script that git does not track, such as `.venv/bin/pytest`, stays where it is."""
    inside = command.folder.is_relative_to(checkout.folder)
    folder = worktree / (command.folder.relative_to(checkout.folder) if inside else "")
    folder.mkdir(parents=True, exist_ok=True)

    def found(name: str) -> str:
        original = command.folder / name
        stays = os.path.isfile(original) and not (folder / name).exists() and not checkout.tracks(original)  # noqa: PTH113
        return str(original) if stays else name

    program, *rest = command.arguments
    if Path(program).name in ("sh", "bash", "env"):  # the shim must stay on a PYTHONPATH that the line sets
        quoted = str if Path(program).name == "env" else shlex.quote
        rest = [_SETS_PYTHONPATH.sub(lambda it: f"{it[0]}{quoted(str(_SHIMS))}:", part) for part in rest]
    if rest and _INTERPRETER.fullmatch(Path(program).name):
        rest[0] = found(rest[0])
    return replace(command, arguments=[found(program) if "/" in program else program, *rest], folder=folder)


def search_paths(environment: Mapping[str, str], checkout: Git, worktree: Path) -> dict[str, str]:
    """The variables by which programs find code, leading to the worktree's wherever they led to the checkout's."""

    def moved(entry: str) -> str:
        place = Path(os.path.realpath(entry))
        if not (entry.startswith("/") and place.is_relative_to(checkout.folder) and checkout.tracks(place)):
            return entry
        return str(worktree / place.relative_to(checkout.folder))

    paths = {
        name: os.pathsep.join(map(moved, value.split(os.pathsep)))
        for name, value in environment.items()
        if _SEARCH_PATH.fullmatch(name)
    }
    return paths | {
        **{
            name: os.pathsep.join(filter(None, [str(_SHIMS), paths.get(name)]))
            for name in ("PATH", "PYTHONPATH")
        },
        "MIMIR_CHECKOUT": str(checkout.folder),
        "MIMIR_WORKTREE": str(worktree),
    }


def relink_packages(checkout: Git, worktree: Path) -> None:
    """A set-up may link node_modules to the checkout's, whose links to the repository's own packages lead there."""

    def is_own(package: Path) -> bool:
        place = package.resolve()
        return package.is_symlink() and place.is_relative_to(checkout.folder) and checkout.tracks(place)

    def unfold(link: Path) -> None:
        """Replace a link to a folder with a folder of links, if one of those must lead elsewhere."""
        source = link.resolve()
        if not any(map(is_own, [*source.glob("*"), *source.glob("@*/*")])):
            return
        link.unlink()
        link.mkdir()
        for package in source.iterdir():
            own = is_own(package) and worktree / package.resolve().relative_to(checkout.folder)
            (link / package.name).symlink_to(own or package)
            if package.name.startswith("@"):
                unfold(link / package.name)

    for pattern in ("node_modules", "*/node_modules", "*/*/node_modules"):
        for link in list(worktree.glob(pattern)):
            if link.is_symlink() and link.parent.resolve().is_relative_to(worktree):
                unfold(link)


def undo_installs(checkout: Path, worktree: Path) -> None:
    """An agent's `pip install -e .` points the user's own environment at the worktree. Point it at the checkout."""
    programs = map(Path, os.environ.get("PATH", "").split(os.pathsep))
    for environment in {*(folder.parent for folder in programs), checkout / ".venv", checkout / "venv"}:
        for pattern in ("*.pth", "*.egg-link", "__editable__*.py", "_editable_impl*.py"):
            for file in environment.glob(f"lib/python*/site-packages/{pattern}") if worktree.exists() else ():
                with suppress(OSError):
                    if bytes(worktree) in (text := file.read_bytes()):
                        file.write_bytes(text.replace(bytes(worktree), bytes(checkout)))
