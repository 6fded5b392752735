"""Asks git about a folder that need not be in a repository, on a machine that need not have git."""

import os
import re
import subprocess
from pathlib import Path

# Set by git for its hooks, where they would make every folder look like that one checkout.
LOCATING = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX")


def git(folder: Path, *arguments: str) -> str | None:
    """What git prints, or None if it fails or is not installed."""
    command = ["git", "-c", "core.fsmonitor=false", "-C", str(folder), *arguments]
    environment = {name: value for name, value in os.environ.items() if name not in LOCATING}
    try:
        done = subprocess.run(command, env=environment, stdin=subprocess.DEVNULL, capture_output=True)
    except OSError:
        return None
    return None if done.returncode else os.fsdecode(done.stdout)


def keep_out_of_git(path: Path) -> None:
    """If a private file or folder is to lie in a checkout, list it in that checkout's own ignore file."""
    places = git(path.parent, "rev-parse", "--show-prefix", "--git-path", "info/exclude")
    if places is None or git(path.parent, "check-ignore", "--quiet", "--", path.name) is not None:
        return
    prefix, name = places.splitlines()
    exclude = path.parent / name
    exclude.parent.mkdir(exist_ok=True)
    pattern = re.sub(r"[\\*?\[ ]", r"\\\g<0>", f"/{prefix}{path.name}")
    with exclude.open("ab") as file:
        file.write(os.fsencode(f"\n{pattern}\n"))
