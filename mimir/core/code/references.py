"""Decides which of the project's files an import means. `resolution` decides what a name does."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from mimir.core.code.imports import Modules
from mimir.core.code.languages import BY_EXTENSION, LANGUAGES, language_of
from mimir.core.code.languages.language import Language

MOST_FILES_AN_IMPORT = 20
# Matches the whole path of each file that says where imports lead.
MANIFESTS = "(.*/)?({})".format("|".join(sorted({it.manifests for it in LANGUAGES if it.manifests})))


class Resolver:
    def __init__(self, paths: Iterable[str], manifests: Mapping[str, str] | None = None) -> None:
        families = defaultdict(list)
        for path in paths:
            if (language := language_of(path)) and language.is_importable:
                families[language.family].append(path)
        self._modules = {
            language.name: Modules(families[language.name], language.module, BY_EXTENSION, manifests or {})
            for language in LANGUAGES
        }

    def resolve(self, path: str, imports: Iterable[str]) -> list[str]:
        """The project's files that `path` imports. Anything from outside the project is passed over."""
        if not (language := language_of(path)):
            return []
        options = (language.locate(self._modules[language.family], path, name) for name in imports)
        found = (next(filter(None, each), []) for each in options)
        return sorted({file for files in found for file in files[:MOST_FILES_AN_IMPORT]} - {path})

    def module(self, path: str, language: Language, name: str) -> list[str]:
        """The files of the module that `path` calls `name`."""
        locate = language.semantics.locate if language.semantics else language.locate
        return next(filter(None, locate(self._modules[language.family], path, name)), [])
