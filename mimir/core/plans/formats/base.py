"""What a plan format declares, and what it is given to read."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from mimir.core.base.errors import Refused
from mimir.core.plans.formats.checkboxes import Box, boxes_in
from mimir.core.plans.formats.draft import Draft
from mimir.core.text import documents
from mimir.core.text.decoding import read_text


class NotAPlan(Refused):
    """The text parses, but is no kind of plan: prose, for example, is valid YAML."""


@dataclass
class Source:
    """A plan as the user gave it: a file, a text or a folder. A folder has no text."""

    text: str
    path: Path | None = None
    tag: str | None = None
    broken_strings: int = 0  # how many held half of a surrogate pair, once `documents` has been read

    @property
    def is_folder(self) -> bool:
        return self.path is not None and not self.text

    @property
    def is_data(self) -> bool:
        return not isinstance(self._parsed, Refused)

    @cached_property
    def boxes(self) -> list[Box]:
        return boxes_in(self.text)

    @property
    def records(self) -> list[Any]:
        """The items of a list, or of several, or else the documents themselves, as in JSON Lines."""
        return [it for each in self.documents for it in (each if isinstance(each, list) else [each])]

    @property
    def documents(self) -> list[Any]:
        """The lists and mappings in a text of JSON, JSON Lines or YAML. Any other text is refused."""
        if isinstance(self._parsed, Refused):
            raise self._parsed
        return self._parsed

    @cached_property
    def _parsed(self) -> list[Any] | Refused:
        """The documents or the refusal, so that the text is parsed once however many formats ask."""
        try:
            found, self.broken_strings = documents.load(self.text)
        except Refused as refusal:
            return refusal
        if found and all(isinstance(document, dict | list) for document in found):
            return found
        return NotAPlan("It holds no list and no mapping.")


class FoundPlan(NamedTuple):
    """A plan in a repository, and the prefix that keeps its ids apart from those of other plans."""

    path: Path
    prefix: str


@dataclass(frozen=True, kw_only=True)
class Format:
    """One plan format. Its module declares it as `FORMAT`."""

    name: str  # as `--format` takes it
    title: str  # as messages name it
    recognises: Callable[[Source], bool]  # a refusal counts as no
    read: Callable[[Source], Draft]

    # Where `mimir init` looks, as globs from the repository's root. The index skips what they match.
    places: Sequence[str] = ()
    # Whether each match is a plan of its own, whose ids get its folder's name. If not, the first match is taken.
    one_per_feature: bool = False
    # Whether other files have those names too, so that only one which it recognises counts.
    has_common_names: bool = False
    # What else the index skips, as lines of a .gitignore, and by a file's path and text.
    unindexed: Sequence[str] = ()
    is_unindexed_text: Callable[[str, str], bool] = lambda path, text: False

    has_tags: bool = False
    # Whether an id can pass to another task, as when a list is numbered again.
    reuses_ids: bool = True
    # Other tools leave links to tasks that are gone, which an import drops. If not, it refuses them.
    needs_repair: bool = True

    def find(self, root: Path) -> list[FoundPlan]:
        """This format's plans in a repository."""
        paths = [path for place in self.places for path in root.glob(place)]
        paths = [path for path in paths if not self.has_common_names or self._is_in(path)]
        if self.one_per_feature:
            return [FoundPlan(path, f"{path.parent.name}:") for path in sorted(paths)]
        return [FoundPlan(path, "") for path in paths[:1]]

    def is_plan(self, path: str, text: str) -> bool:
        """Whether the index should skip a file, by its path from the root and its text."""
        if self.has_common_names and any(fnmatchcase(path, it) for it in self.places):
            with suppress(Refused):
                return self.recognises(Source(text))
        return self.is_unindexed_text(path, text)

    def _is_in(self, path: Path) -> bool:
        with suppress(Refused):
            text = "" if path.is_dir() else read_text(path)
            return (path.is_dir() or bool(text)) and self.recognises(Source(text, path))
        return False
