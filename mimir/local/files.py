"""Writing files whole or not at all."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from mimir.core.base.errors import MimirError, Refused

PRIVATE = 0o600


class CannotWrite(MimirError):
    """A file could not be written, and is as it was."""


@contextmanager
def replacing(path: Path, mode: int = PRIVATE) -> Iterator[IO[bytes]]:
    """A new file that takes the place of `path` once the block has ended well.

    On Linux it has no name until then, so that not even a kill leaves half of it behind.
    """
    draft = path.with_name(f".mimir-{secrets.token_hex(8)}.part")
    try:
        nameless = _nameless_file(path.parent, mode)
        with os.fdopen(nameless or os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode), "wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
            if nameless:  # only with a folder's descriptor does `link` follow the entry in /proc
                os.link(f"/proc/self/fd/{nameless}", draft, src_dir_fd=nameless)
        draft.replace(path)
    except OSError as error:
        raise CannotWrite(f"Cannot write {path}: {error.strerror or error}.") from None
    finally:
        with suppress(OSError):
            draft.unlink()


def _nameless_file(folder: Path, mode: int) -> int | None:
    with suppress(AttributeError, OSError):  # not Linux, or not on this file system
        return os.open(folder, os.O_TMPFILE | os.O_WRONLY, mode)
    return None


def write_private(path: Path, text: str) -> None:
    """Write a file that only the user can read."""
    with replacing(path) as file:
        file.write(text.encode())


def private(path: str, flags: int) -> int:
    """An opener for `open`."""
    return os.open(path, flags, PRIVATE)


def replace_text(path: Path, text: str) -> None:
    """Write one of the user's own files, which keeps its permissions, its line ends and any link to it."""
    target = link_target(path)
    target.parent.mkdir(parents=True, exist_ok=True)
    with replacing(target, 0o666) as file:
        if target.exists():
            os.fchmod(file.fileno(), target.stat().st_mode)
            text = text.replace("\r\n", "\n").replace("\n", "\r\n") if b"\r" in target.read_bytes() else text
        file.write(text.encode())


def link_target(path: Path) -> Path:
    """The file that a path leads to. A repository can hold a link to any file, so one that leaves it is refused."""
    target, folder = Path(os.path.realpath(path)), path.parent.resolve()
    root = next((at for at in (folder, *folder.parents) if (at / ".git").exists()), folder)
    if not target.is_relative_to(root) or ".git" in target.relative_to(root).parts:
        raise Refused(f"{path} is a link to {target}, which is not one of the files in {root}.")
    return target
