"""What Mimir has made on this machine. MIMIR_HOME may hold the user's own files too, so it goes by name."""

import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from mimir.core.base.errors import MimirError
from mimir.core.base.record import Record

_DIGEST = "[0-9a-f]" * 32
_IN_HOME = {
    "the database, with every project": ["neo4j"],
    "backups made before migrations and restores": [
        "backups/*-before-migration*",
        "backups/*-before-restore*",
    ],
    "agents' logs, leases and worktrees": ["work/*/logs", "work/*/leases", "work/*/worktrees"],
    "which editors are connected, and what they hold": ["connected/*.txt", "held/*.json"],
    "the demo's repository": ["work/*mimir-demo*/tally"],
    "what was last indexed, synced and planned": [
        f"index/{_DIGEST}.json",
        f"index/{_DIGEST}.lock",
        f"sync/{_DIGEST}.yaml",
        "sync/sync.lock",
        "sync/removed",
        "planning/*.reply",
        "planning/*.log",
    ],
    "the admin key, and the server's state and logs": [
        *(f"server.{suffix}" for suffix in ("json", "lock", "pid", "log", "previous.log")),
        "admin.key",
        "migrations",
        "revoked.json",
        "neo4j.lock",
    ],
}

_ONLY_COPIES = ["work/*/worktrees/*/kept", "work/*/worktrees/*/*.tree", "sync/removed"]


class Made(Record):
    what: str
    paths: list[Path]
    bytes: int


def made(home: Path, cache: Path) -> list[Made]:
    if Path.home().resolve().is_relative_to(home):
        raise MimirError(
            f"MIMIR_HOME is {home}, where Mimir cannot tell its files from yours: remove them by hand."
        )
    found = {
        what: [path for glob in globs for path in sorted(home.glob(glob))] for what, globs in _IN_HOME.items()
    }
    found["Neo4j's jars"] = [*sorted(cache.glob("jars/*.jar")), *cache.glob("jars/download.lock")]
    return [Made(what=what, paths=paths, bytes=sum(_sizes(paths))) for what, paths in found.items() if paths]


def only_copies(home: Path) -> list[Path]:
    """Agents' work that no branch holds, and what syncs have removed."""
    return [path for glob in _ONLY_COPIES for path in sorted(home.glob(glob))]


def rescue(home: Path, folder: Path) -> list[Path]:
    """Move the only copies into `folder`, and list their new places."""
    moved = []
    folder.mkdir(mode=0o700, exist_ok=True)
    for path in only_copies(home):
        place = folder / path.relative_to(home)
        while place.exists():
            place = place.with_name(f"{place.name}_")
        place.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        moved.append(Path(shutil.move(path, place)))
    return moved


def remove(home: Path, cache: Path) -> None:
    """Remove what was made, and then the folders that this empties."""
    for path in (path for each in made(home, cache) for path in each.paths):
        try:
            if path.is_dir() and not path.is_symlink():
                shutil.rmtree(path)
            else:
                path.unlink()
        except OSError as error:
            raise MimirError(f"Cannot remove {error.filename}: {error.strerror}.") from None
        with suppress(OSError):
            for folder in path.parents:
                if folder.is_relative_to(home) or folder.is_relative_to(cache):
                    folder.rmdir()


def _sizes(paths: list[Path]) -> Iterator[int]:
    for path in paths:
        yield from (file.stat().st_size for file in (path, *path.rglob("*")) if file.is_file())
