"""Makes any Python that runs in a worktree import the worktree's code in place of the user's checkout's.

An editable install points at the checkout, so without this a test would pass or fail on code that is not the
change. The runner puts this folder on PYTHONPATH, and Python imports a `sitecustomize` as it starts. That Python
is the user's, so this file keeps to the standard library of old versions.
"""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import module_from_spec, spec_from_file_location
from types import ModuleType

HERE = os.path.dirname(__file__)
CHECKOUT = os.path.join(os.environ.get("MIMIR_CHECKOUT", ""), "")
WORKTREE = os.path.join(os.environ.get("MIMIR_WORKTREE", ""), "")
SIBLINGS = os.path.join(os.path.dirname(WORKTREE[:-1]), "")


def moved(path: str) -> str:
    """The worktree's place for a path of the checkout's code. Any other path stays."""
    real = os.path.join(os.path.realpath(path), "")
    if real.startswith(SIBLINGS) and not real.startswith(WORKTREE):  # another agent has installed its own
        real = CHECKOUT + real[len(SIBLINGS) :].partition("/")[2]
    if not real.startswith(CHECKOUT) or real.startswith(WORKTREE) or "-packages/" in real[len(CHECKOUT) :]:
        return path
    twin = os.path.normpath(WORKTREE + real[len(CHECKOUT) :])
    return twin if os.path.exists(twin) or _is_tracked(real[:-1]) else path


def _is_tracked(path: str) -> bool:
    """A tracked file that the worktree lacks was deleted by the change, and must not be found."""
    command = ["git", "-C", CHECKOUT, "--literal-pathspecs", "ls-files", "--error-unmatch", "--", path]
    quietly = [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_WRONLY, 0) for stream in (1, 2)]
    try:
        return os.waitpid(os.posix_spawnp("git", command, os.environ, file_actions=quietly), 0)[1] == 0
    except OSError:
        return True


class Finder:
    """For installs that map each package to its folder, or link to its files, and leave sys.path alone."""

    @classmethod
    def find_spec(
        cls, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        for finder in sys.meta_path[sys.meta_path.index(cls) + 1 :]:
            spec = finder.find_spec(name, path, target) if hasattr(finder, "find_spec") else None
            if spec is None:
                continue
            if not (spec.has_location and spec.origin) or (twin := moved(spec.origin)) == spec.origin:
                return spec
            if not os.path.exists(twin):
                raise ModuleNotFoundError(f"No module named {name!r}", name=name)
            return spec_from_file_location(name, twin)
        return None


def _run_the_users_own() -> None:
    later = sys.path[sys.path.index(HERE) + 1 :] if HERE in sys.path else []
    spec = PathFinder.find_spec("sitecustomize", [entry for entry in later if entry != HERE])
    if spec and spec.loader:
        spec.loader.exec_module(module_from_spec(spec))


if __name__ == "sitecustomize":
    if CHECKOUT and WORKTREE:
        sys.path[:] = [entry if entry == HERE else moved(entry) for entry in sys.path]
        sys.meta_path.insert(0, Finder)
    _run_the_users_own()
