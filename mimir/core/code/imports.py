"""Finds files by the names that imports give them. Each language says how it uses these ways."""

import posixpath
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from typing import Any, TypeVar, cast

Module = tuple[str, ...]
T = TypeVar("T")

# The names of a file that stands for its folder, by extension. Elsewhere it is `index`.
_FOLDER_FILES = {**dict.fromkeys((".py", ".pyi", ".pyw"), ("__init__",)), ".rs": ("mod", "lib")}


def module_of(path: str) -> Module:
    """`a/b/c.py` and `a/b/c/__init__.py` as `a`, `b`, `c`."""
    *folders, name = path.split("/")
    stem, extension = posixpath.splitext(name)
    return tuple(folders) if stem in _FOLDER_FILES.get(extension, ("index",)) else (*folders, stem)


def folder_of(path: str) -> Module:
    return tuple(path.split("/")[:-1])


class Modules:
    """The files of one family of languages, each under the name that `module` gives its path."""

    def __init__(
        self,
        paths: Iterable[str],
        module: Callable[[str], Module],
        extensions: Container[str],
        manifests: Mapping[str, str],
    ) -> None:
        self.manifests = manifests  # the text of each, by path
        self._readings: dict[Callable[..., Any], Any] = {}
        self._module, self._extensions = module, extensions
        self._exact: dict[Module, list[str]] = defaultdict(list)
        self._by_ending: dict[Module, list[str]] = defaultdict(list)
        for path in sorted(paths):
            name = module(path)
            self._exact[name].append(path)
            for start in range(len(name)):
                self._by_ending[name[start:]].append(path)

    def configured(self, read: Callable[[Mapping[str, str]], T]) -> T:
        """What `read` makes of the manifests, worked out once."""
        if read not in self._readings:
            self._readings[read] = read(self.manifests)
        return cast(T, self._readings[read])

    def at(self, path: str) -> list[str]:
        """The files that a path from the root names, with or without its extension."""
        return self.exact(self._written(path))

    def exact(self, module: Module) -> list[str]:
        return self._exact.get(module, [])

    def ending(self, module: Module) -> list[str]:
        return self._by_ending.get(module, [])

    def nearest(self, module: Module, path: str) -> list[str]:
        return _nearest(self.ending(module), path)

    def dotted(self, name: str, importer: str = "") -> Iterator[list[str]]:
        """What `a.b.c` may mean: a module, or the one that defines `c`."""
        module = tuple(name.split("."))
        yield from (_nearest(self._rooted(each), importer) for each in (module, module[:-1]))
        if self.exact(()):  # the root is itself the package that the name starts with
            yield from map(self.exact, filter(None, (module[1:], module[1:-1])))

    def by_path(self, importer: str, name: str) -> Iterator[list[str]]:
        """What `a/b` may mean: a file beside the importer, or else the nearest whose path ends so."""
        yield self.at(posixpath.join(*folder_of(importer), name))
        if not name.startswith("."):
            yield self.nearest(self._written(name.lstrip("@~/")), importer)

    def _rooted(self, module: Module) -> list[str]:
        """Files of that name in a folder that is not itself a package: `import os` is not `app/os.py`."""
        return [path for path in self.ending(module) if not self.exact(module_of(path)[: -len(module)])]

    def _written(self, path: str) -> Module:
        """An import may leave out the extension, so the end of `cart.service` is not one."""
        path = posixpath.normpath(path)
        is_stem = bool(self.ending(module_of(f"{path}.x")))  # as `cart.svelte` is, of cart.svelte.ts
        has_extension = posixpath.splitext(path)[1][1:].lower() in self._extensions and not is_stem
        whole = self._module is not module_of or has_extension
        return () if path == "." else self._module(path if whole else f"{path}.x")


def _nearest(paths: list[str], path: str) -> list[str]:
    if len(paths) < 2:
        return paths
    return [max(paths, key=lambda other: len(posixpath.commonprefix([path, other])))]
