"""The index: the whitelist that chooses its files, and what is known of each."""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from pathlib import PurePath
from typing import Annotated, Any

from pydantic import AfterValidator, Field

from mimir.core.base import limits
from mimir.core.base.record import Choice, FilePath, Id, Ids, Record, Title, distinct, is_inside
from mimir.core.code.outline import ParsedFile, SymbolKind, split_lines

# Raise it when parsing or search terms change: the next scan then redoes every file.
FORMAT = 2


def _inside(path: str) -> str:
    if not is_inside(path):
        raise ValueError("must be a path inside the root")
    return path


def _wildcard(pattern: str) -> str:
    from pathspec import PathSpec

    if not pattern.strip("! ") or not pattern.isprintable():
        raise ValueError("must be one line that is not blank")
    PathSpec.from_lines("gitignore", [pattern])
    return pattern


InnerPath = Annotated[FilePath, AfterValidator(_inside)]
Folder = Annotated[str, Field(max_length=4096)]
Wildcard = Annotated[str, Field(max_length=limits.PATH_CHARACTERS), AfterValidator(_wildcard)]
Wildcards = Annotated[list[Wildcard], Field(max_length=limits.LINKS_PER_NODE), AfterValidator(distinct)]


class Patterns(Record):
    """Which files the whitelist takes, as wildcards in the form of a .gitignore."""

    include: Wildcards = Field([], description="Only files that match. With none, every file.")
    exclude: Wildcards = Field([], description="No file that matches, unless a later `!` line takes it back.")

    def taken(self, paths: Iterable[str]) -> list[str]:
        """Those of the paths that the patterns take."""
        from pathspec import PathSpec

        include, exclude = (PathSpec.from_lines("gitignore", it) for it in (self.include, self.exclude))
        paths = filter(include.match_file, paths) if self.include else paths
        return [path for path in paths if not (self.exclude and exclude.match_file(path))]

    def adding(self, pattern: str) -> "Patterns":
        exclude = self._exclude_without(pattern)
        include = [*self.include, pattern] if self.include else []
        return Patterns.parse({"include": include, "exclude": [*exclude, f"!{pattern}"] if exclude else []})

    def removing(self, pattern: str) -> "Patterns":
        return Patterns.parse(
            {"include": self.include, "exclude": [*self._exclude_without(pattern), pattern]}
        )

    def _exclude_without(self, pattern: str) -> list[str]:
        return [other for other in self.exclude if other.removeprefix("!") != pattern]


class SkipReason(Choice):
    """Why a file that the patterns take is not in the index."""

    BINARY = "binary"
    TOO_LARGE = "too_large"
    TOO_COMPLEX = "too_complex"
    LEAVES_ROOT = "leaves_root"
    SECRET = "secret"
    PLAN = "plan"
    PRIVATE = "private"
    UNREADABLE = "unreadable"
    BAD_NAME = "bad_name"


class Skipped(Record):
    """A file that was left out of the index."""

    path: Folder
    reason: SkipReason


class Rescan(Choice):
    """Where a request for a scan stands. The server opens no path, so a process that holds the root answers it."""

    REQUESTED = "requested"
    RUNNING = "running"
    DONE = "done"


class Whitelist(Patterns):
    """Where the project's code is, which of it agents may see, and what the last scan made of it."""

    project: str
    root: str | None = Field(None, description="The folder, on the machine that indexed it.")
    checkout: str | None = Field(
        None, description="The same folder in another checkout, if that is followed."
    )
    test_command: str | None = Field(None, description="How to run the tests, which briefings pass on.")
    private_files: list[str] = Field([], description="The project's, which a scan skips.")
    private_digests: list[str] = Field(
        [], description="Of the private notes. A scan skips a file with such a text."
    )
    file_count: int = 0
    line_count: int = 0
    symbol_count: int = 0
    skipped: list[Skipped] = Field([], description=f"The first {limits.SKIPPED_FILES:,}, by path.")
    indexed_at: datetime | None = Field(None, description="When a scan last changed anything.")
    complete: bool = Field(True, description="False while a scan is under way, or if one was cut short.")
    commit: str | None = Field(
        None, description="The one that was checked out. None outside git, or if two scans were mixed."
    )
    rescan: Rescan | None = None
    rescan_at: datetime | None = Field(None, description="When `rescan` was last set.")
    stale_sources: list[str] = Field(
        [],
        description="The `source.sha256` of each note whose file had changed or gone at the last full scan.",
    )


def below_root(path: str, whitelist: Whitelist) -> list[str]:
    """What a path may be relative to the root, if it is named from the root or from a folder above it."""
    folders = PurePath(whitelist.root or "").parts
    prefixes = ["".join(f"{name}/" for name in folders[start:]) for start in range(1, len(folders))]
    return distinct([path.removeprefix(prefix) for prefix in ["", *prefixes]])


def private_paths(whitelist: Whitelist) -> set[str]:
    return {inner for path in whitelist.private_files for inner in below_root(path, whitelist)}


class Checkout(Record):
    """What a scan read."""

    commit: Id = Field(description="The one that was checked out.")
    digest: Id = Field(
        description="The SHA-256 of a line for each file, in order: its own, a space and its path."
    )


def digest_of_files(digests: Mapping[str, str]) -> str:
    return digest("".join(f"{digests[path]} {path}\n" for path in sorted(digests)))


class WhitelistPatch(Record):
    """The fields of the whitelist to change."""

    include: Wildcards | None = None
    exclude: Wildcards | None = None
    root: Folder | None = None
    checkout: Folder | None = None
    test_command: Title | None = None
    rescan: Rescan | None = Field(None, description="`requested` asks for a scan.")
    stale_sources: Ids | None = None


class Upload(Record):
    """A file for the index, decoded, masked and parsed by the client."""

    path: InnerPath
    text: str = Field(max_length=limits.INDEXED_FILE_BYTES)
    parsed: dict[str, Any] = Field(description="Its symbols, chunks, imports, references and views.")
    moved_from: InnerPath | None = Field(None, description="Its old path, whose links then follow it.")


class IndexEntry(Record):
    """A file on the whitelist."""

    path: str
    language: str
    line_count: int
    symbol_count: int


class SymbolLocation(Record):
    """Where a symbol is defined."""

    path: str
    name: str
    kind: SymbolKind
    start_line: int
    end_line: int


@dataclass
class IndexedFile:
    """A file as it was last indexed: decoded, with `\\n` ending its lines, and with credentials masked."""

    path: str
    sha256: str
    text: str
    parsed: ParsedFile

    @cached_property
    def lines(self) -> list[str]:
        return split_lines(self.text)


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
