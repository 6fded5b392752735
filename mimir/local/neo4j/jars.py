"""Downloads the jars that a lock names, once for the user."""

import hashlib
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import httpx
from rich.console import Console
from rich.progress import BarColumn, DownloadColumn, Progress, TimeRemainingColumn

from mimir.core.base.errors import MimirError
from mimir.local.locks import exclusive

ATTEMPTS = 3


@dataclass(frozen=True)
class Jar:
    coordinates: str  # group:artifact:version[:classifier]
    size: int
    sha256: str

    @property
    def name(self) -> str:
        return self.coordinates.replace(":", "-") + ".jar"

    @property
    def address(self) -> str:
        """Its path in a Maven repository."""
        group, artifact, version, *classifier = self.coordinates.split(":")
        return (
            "/".join([*group.split("."), artifact, version, "-".join([artifact, version, *classifier])])
            + ".jar"
        )

    def matches(self, path: Path) -> bool:
        return path.is_file() and hashlib.sha256(path.read_bytes()).hexdigest() == self.sha256


def install(lock: Path, cache: Path, mirror: str | None = None) -> list[Path]:
    """The lock's jars, each checked against its sha256, and downloaded if it is absent or damaged."""
    rows = (line.split() for line in lock.read_text().splitlines() if not line.startswith("#"))
    jars = [Jar(coordinates, int(size), sha256) for coordinates, size, sha256 in rows]
    folder = cache / "jars"
    with exclusive(folder, "download"):
        if missing := [jar for jar in jars if not jar.matches(folder / jar.name)]:
            _download(missing, folder, mirror or _central(), f"Downloading Neo4j {lock.stem}")
    return [folder / jar.name for jar in jars]


def _central() -> str:
    from jgo.constants import MAVEN_CENTRAL_URL

    return MAVEN_CENTRAL_URL


def _download(jars: list[Jar], folder: Path, repository: str, title: str) -> None:
    if not repository.startswith(("http://", "https://")):
        raise MimirError("MIMIR_LOCAL_MIRROR must start with https:// or http://.")
    console = Console(stderr=True, soft_wrap=True)
    total = sum(jar.size for jar in jars)
    console.print(f"{title} ({total / 1e6:.0f} MB, once) to {folder}", markup=False, highlight=False)
    columns = BarColumn(), DownloadColumn(), TimeRemainingColumn()
    abandoned = threading.Event()
    with (
        Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as progress,
        httpx.Client(base_url=repository, follow_redirects=True, timeout=30) as client,
        ThreadPoolExecutor(8) as pool,
    ):
        bar = progress.add_task(title, total=total)

        def advance(size: int) -> None:
            if abandoned.is_set():
                raise InterruptedError
            progress.advance(bar, size)

        try:
            list(pool.map(partial(_fetch, client, folder, advance), jars))
        finally:
            abandoned.set()


def _fetch(client: httpx.Client, folder: Path, advance: Callable[[int], None], jar: Jar) -> None:
    """A jar gets its name only once it is whole and checked."""
    part = folder / f"{jar.name}.part"
    for _ in range(ATTEMPTS):
        try:
            with part.open("wb") as file, client.stream("GET", jar.address) as response:
                for chunk in response.raise_for_status().iter_bytes():
                    advance(file.write(chunk))
            if jar.matches(part):
                part.replace(folder / jar.name)
                return
            cause = "its checksum is not the locked one"
        except httpx.HTTPStatusError as error:
            cause = f"HTTP {error.response.status_code}"
        except httpx.HTTPError as error:
            cause = str(error).rstrip(".") or type(error).__name__
        finally:
            part.unlink(missing_ok=True)
    raise MimirError(
        f"Cannot download {jar.coordinates} from {client.base_url.host} ({cause}): "
        "try again, or set MIMIR_LOCAL_MIRROR to another Maven repository."
    )
