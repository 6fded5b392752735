"""Reads where tsconfig.json, jsconfig.json and package.json send an import that is not relative."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

# A config that others extend may have any name, so the usual ones are taken.
PATTERN = r"package\.json|[^/]*[tj]sconfig[^/]*(/[^/]*)?\.json|base\.json"
_BUILT = re.compile(r"^(\./)?(dist|lib|build|out)/((esm?|cjs|types)/)?")


class _Options(NamedTuple):
    """With paths from the project's root."""

    base_url: str | None = None
    paths: Mapping[str, Any] | None = None
    paths_folder: str = ""


class NodeManifests:
    def __init__(self, manifests: Mapping[str, str]) -> None:
        self._data = {path: _object(text) for path, text in manifests.items() if path.endswith(".json")}
        self._packages = {
            data["name"]: posixpath.dirname(path)
            for path, data in sorted(self._data.items())
            if posixpath.basename(path) == "package.json" and isinstance(data.get("name"), str)
        }
        self._by_folder: dict[str, list[_Options]] = {}

    def places(self, importer: str, name: str) -> Iterator[str]:
        """The paths that an import may mean, likeliest first. They may lack an extension."""
        for options in self._governing(posixpath.dirname(importer)):
            start = options.paths_folder if options.base_url is None else options.base_url
            yield from (posixpath.join(start, target) for target in _mapped(options.paths or {}, name))
            if options.base_url is not None:
                yield posixpath.join(options.base_url, name)
        yield from self._in_workspace(name)

    def _in_workspace(self, name: str) -> Iterator[str]:
        """A package of the project's own. Its manifest names built files, whose sources are looked for in src/."""
        package, rest = _split(name)
        if (folder := self._packages.get(package)) is None:
            return
        data = self._data[posixpath.join(folder, "package.json")]
        exports = data.get("exports")
        if not (isinstance(exports, dict) and any(key.startswith(".") for key in exports)):
            exports = {".": [exports, data.get("source"), data.get("module"), data.get("main")]}
        for entry in [*_mapped(exports, f"./{rest}" if rest else "."), f"src/{rest}", rest]:
            yield from (posixpath.join(folder, each) for each in (_BUILT.sub("src/", entry), entry))

    def _governing(self, folder: str) -> list[_Options]:
        """The options of the nearest config above a folder, and of the configs that it refers to."""
        if folder not in self._by_folder:
            names = folder.split("/") if folder else []
            above = ("/".join([*names[:end], it]) for end in range(len(names), -1, -1) for it in _CONFIGS)
            nearest = next((path for path in above if path in self._data), None)
            paths = [nearest, *self._linked(nearest, "references")] if nearest else []
            self._by_folder[folder] = [self._options(path) for path in paths]
        return self._by_folder[folder]

    def _options(self, path: str) -> _Options:
        """Each option comes from the first config that has it: this one, or else one that it extends."""
        options, pending, seen = _Options(), [path], {path}
        while pending:
            path = pending.pop()
            given, folder = self._data[path].get("compilerOptions"), posixpath.dirname(path)
            given = given if isinstance(given, dict) else {}
            if options.base_url is None and isinstance(given.get("baseUrl"), str):
                options = options._replace(base_url=posixpath.join(folder, given["baseUrl"]))
            if options.paths is None and isinstance(given.get("paths"), dict):
                options = options._replace(paths=given["paths"], paths_folder=folder)
            pending += [each for each in self._linked(path, "extends") if each not in seen]
            seen.update(pending)
        return options

    def _linked(self, path: str, field: str) -> Iterator[str]:
        for name in _strings(self._data[path].get(field)):
            package, rest = _split(name)
            folder, rest = (self._packages[package], rest) if package in self._packages else (None, name)
            start = posixpath.join(posixpath.dirname(path) if folder is None else folder, rest)
            places = map(posixpath.normpath, (start, f"{start}.json", posixpath.join(start, "tsconfig.json")))
            yield from [place for place in places if place in self._data][:1]


_CONFIGS = ("tsconfig.json", "jsconfig.json")


def _object(text: str) -> dict[str, Any]:
    """A manifest that cannot be read says nothing."""
    import rapidjson

    with suppress(ValueError, RecursionError):
        data = rapidjson.loads(text, parse_mode=rapidjson.PM_COMMENTS | rapidjson.PM_TRAILING_COMMAS)
        if isinstance(data, dict):
            return data
    return {}


def _split(name: str) -> tuple[str, str]:
    """`@shop/ui/button` as `@shop/ui` and `button`."""
    names, length = name.split("/"), 2 if name.startswith("@") else 1
    return "/".join(names[:length]), "/".join(names[length:])


def _mapped(patterns: Mapping[str, Any], name: str) -> Iterator[str]:
    """The targets of the patterns that match, an exact one first and then those with the longest start."""
    yield from _strings(patterns.get(name))
    for pattern in sorted((each for each in patterns if "*" in each), key=lambda each: -each.index("*")):
        start, _, end = pattern.partition("*")
        if name.startswith(start) and name[len(start) :].endswith(end):
            middle = name[len(start) :].removesuffix(end)
            yield from (target.replace("*", middle) for target in _strings(patterns[pattern]))


def _strings(value: object) -> Iterator[str]:
    """The strings in a JSON value, in order."""
    pending = [value]
    while pending:
        match pending.pop():
            case str(found):
                yield found
            case list(items):
                pending += reversed(items)
            case dict(entries):
                pending += reversed(entries.values())
