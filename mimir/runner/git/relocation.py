"""Makes a command that was written for the user's checkout act on a worktree."""

import os
import re
from collections.abc import Mapping
from pathlib import Path

from mimir.local.repository.git import Git
from mimir.runner.agents.process import Command

_REDIRECT = Path(__file__).with_name("redirect")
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
    if rest and _INTERPRETER.fullmatch(Path(program).name):
        rest[0] = found(rest[0])
    return Command([found(program) if "/" in program else program, *rest], folder)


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
        "PYTHONPATH": os.pathsep.join(filter(None, [str(_REDIRECT), paths.get("PYTHONPATH")])),
        "MIMIR_CHECKOUT": str(checkout.folder),
        "MIMIR_WORKTREE": str(worktree),
    }
