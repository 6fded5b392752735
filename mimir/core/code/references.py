"""Decides which files an import means, and which definitions a name does. This goes by paths and nearness."""

import posixpath
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from mimir.core.code.imports import Modules
from mimir.core.code.languages import BY_EXTENSION, LANGUAGES, language_of

MOST_FILES_AN_IMPORT = 20
MOST_TARGETS = 3


def family_of(path: str) -> str:
    """The language, with those that import each other counted as one."""
    language = language_of(path)
    return language.family if language else ""


class Resolver:
    def __init__(self, paths: Iterable[str]) -> None:
        families = {path: family_of(path) for path in paths if (it := language_of(path)) and it.is_importable}
        self._modules = {
            language.name: Modules(
                (path for path in families if families[path] == language.name), language.module, BY_EXTENSION
            )
            for language in LANGUAGES
        }

    def resolve(self, path: str, imports: Iterable[str]) -> list[str]:
        """The project's files that `path` imports. Anything from outside the project is passed over."""
        if not (language := language_of(path)):
            return []
        options = (language.locate(self._modules[language.family], path, name) for name in imports)
        found = (next(filter(None, each), []) for each in options)
        return sorted({file for files in found for file in files[:MOST_FILES_AN_IMPORT]} - {path})


class Definition(NamedTuple):
    path: str
    node: str


class Scope:
    """What one file can see."""

    def __init__(self, path: str, imports: Mapping[str, Sequence[str]]) -> None:
        self._path = path
        self._family = family_of(path)
        self._imported = set(imports.get(path, ()))
        self._passed_on = {second for first in self._imported for second in imports.get(first, ())}

    def resolve(self, definitions: Sequence[Definition]) -> list[Definition]:
        """The nearest: in this file, in one that it imports, in one that those import, or in its folder.

        Failing those, a name means the only definition that it has. If many are as near, it means none.
        """
        paths = {definition.path for definition in definitions}
        near = paths & {self._path} or paths & self._imported or paths & self._passed_on
        if not near and len(paths) <= 100:
            folder = posixpath.dirname(self._path)
            kin = {path for path in paths if family_of(path) == self._family}
            near = kin if len(kin) == 1 else {path for path in kin if posixpath.dirname(path) == folder}
        found = [definition for definition in definitions if definition.path in near]
        return found if len(found) <= MOST_TARGETS else []
