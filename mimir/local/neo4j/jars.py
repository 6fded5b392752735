"""Downloads the jars that a lock file lists into the user's cache."""

import os
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from rich.console import Console
from rich.progress import BarColumn, DownloadColumn, Progress, TaskID, TimeRemainingColumn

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

    def is_in(self, folder: Path) -> bool:
        import pooch

        return (path := folder / self.name).is_file() and pooch.file_hash(str(path)) == self.sha256


def install(lock: Path, cache: Path, mirror: str | None = None) -> list[Path]:
    """The lock's jars, each checked against its sha256, and downloaded if it is absent or damaged."""
    rows = (line.split() for line in lock.read_text().splitlines() if not line.startswith("#"))
    jars = [Jar(coordinates, int(size), sha256) for coordinates, size, sha256 in rows]
    folder = cache / "jars"
    with exclusive(folder, "download"):
        if missing := [jar for jar in jars if not jar.is_in(folder)]:
            _download(missing, folder, mirror or _central(), f"Downloading Neo4j {lock.stem}")
    return [folder / jar.name for jar in jars]


def _central() -> str:
    """Mimir's source names no registry's host, so the default comes from jgo, a Maven client."""
    from jgo.constants import MAVEN_CENTRAL_URL

    return MAVEN_CENTRAL_URL


@dataclass
class _Meter:
    """Passes one download's progress from pooch to the shared bar, and ends the download once `stop` is set."""

    progress: Progress
    bar: TaskID
    stop: threading.Event
    done: int = 0

    def update(self, size: int) -> None:
        if self.stop.is_set():
            raise InterruptedError
        self.done += size
        self.progress.advance(self.bar, size)

    def reset(self) -> None:
        self.update(-self.done)

    def close(self) -> None:
        pass


def _download(jars: list[Jar], folder: Path, repository: str, title: str) -> None:
    if not repository.startswith(("http://", "https://")):
        raise MimirError("MIMIR_LOCAL_MIRROR must start with https:// or http://.")
    console = Console(stderr=True, soft_wrap=True)
    total = sum(jar.size for jar in jars)
    console.print(f"{title} ({total / 1e6:.0f} MB, once) to {folder}", markup=False, highlight=False)
    columns = BarColumn(), DownloadColumn(), TimeRemainingColumn()
    stop = threading.Event()
    with (
        Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as progress,
        ThreadPoolExecutor(8) as pool,
    ):
        bar = progress.add_task(title, total=total)
        try:
            list(pool.map(lambda jar: _fetch(jar, folder, repository, _Meter(progress, bar, stop)), jars))
        finally:
            stop.set()


def _fetch(jar: Jar, folder: Path, repository: str, meter: _Meter) -> None:
    import pooch
    import requests

    pooch.get_logger().setLevel("WARNING")  # it would print each address, with the mirror's password
    source = pooch.Pooch(
        folder,
        base_url="",
        registry={jar.name: jar.sha256},
        urls={jar.name: f"{repository.rstrip('/')}/{jar.address}"},
        retry_if_failed=ATTEMPTS - 1,
    )
    trusted = os.environ.get("SSL_CERT_FILE") or True  # requests does not read this variable, as httpx does
    downloader = pooch.HTTPDownloader(progressbar=meter, chunk_size=65_536, timeout=30, verify=trusted)
    try:
        source.fetch(jar.name, downloader=downloader)
        return
    except requests.RequestException as error:
        cause = _root_cause(error) if error.response is None else f"HTTP {error.response.status_code}"
    except ValueError:
        cause = "its checksum is not the locked one"
    raise MimirError(
        f"Cannot download {jar.coordinates} from {urlsplit(repository).hostname} ({cause}): "
        "try again, or set MIMIR_LOCAL_MIRROR to another Maven repository."
    )


def _root_cause(error: BaseException) -> str:
    """The innermost cause, such as `Connection refused`. The outer errors quote the address, with any password."""
    while inner := error.__cause__ or error.__context__:
        error = inner
    return getattr(error, "strerror", None) or type(error).__name__
