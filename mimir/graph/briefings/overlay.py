"""The files of a caller's own worktree, laid over the index for one read."""

import re
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from mimir.core.base.errors import Refused
from mimir.core.briefings.read_request import LocalFiles
from mimir.core.code.index import Whitelist, digest, private_paths
from mimir.core.code.outline import Lines, ParsedFile, split_lines
from mimir.core.compositions.views import Document


@dataclass
class Overlay:
    documents: dict[str, Document] = field(default_factory=dict)
    replaced: set[str] = field(default_factory=set)  # the paths whose indexed text does not count

    @classmethod
    def of(cls, local: LocalFiles, whitelist: Whitelist) -> "Overlay":
        """It holds only what the index would take."""
        root = PurePosixPath(whitelist.root or "/")
        if not root.is_relative_to(local.repository):
            return cls()
        prefix = "".join(f"{name}/" for name in root.relative_to(local.repository).parts)
        uploads = {it.path.removeprefix(prefix): it for it in local.files if it.path.startswith(prefix)}
        overlay = cls(replaced={it.removeprefix(prefix) for it in local.changed if it.startswith(prefix)})
        for path in set(whitelist.taken(uploads)) - private_paths(whitelist):
            text, parsed = uploads[path].text, ParsedFile.parse(uploads[path].parsed)
            if not parsed.fits(len(split_lines(text))):
                raise Refused(f"The lines in the outline of {path} are not those of its text.", field="files")
            if digest(text.rstrip("\n") + "\n") not in whitelist.private_digests:
                overlay.documents[path] = Document(path, text, parsed)
                overlay.replaced.add(path)
        return overlay

    def definitions(self, name: str, path: str | None) -> dict[str, list[Lines]]:
        found = {
            key: [
                Lines(it.start, it.end)
                for it in document.parsed.symbols
                if f".{it.name}".endswith(f".{name}")
            ]
            for key, document in sorted(self.documents.items())
            if path in (None, key)
        }
        return {key: lines for key, lines in found.items() if lines}

    def mentions(self, name: str) -> dict[str, list[Lines]]:
        """The innermost definitions that use a name. These files are not linked, so a namesake's uses count too."""
        word, found = re.compile(rf"\b{re.escape(name.rpartition('.')[2])}\b"), {}
        for path, document in sorted(self.documents.items()):
            places = set()
            for number in (n for n, line in enumerate(document.lines, 1) if word.search(line)):
                around = [it for it in document.parsed.symbols if it.start <= number <= it.end]
                inner = min(around, key=lambda it: it.end - it.start, default=None)
                if inner and not word.fullmatch(inner.short_name):
                    places.add(Lines(inner.start, inner.end))
            if places:
                found[path] = sorted(places)
        return found
