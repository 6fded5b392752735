"""All the files' declarations, and the two questions that resolution asks of them: `find` and `named`.

Nothing else about another file is ever read. So a file's links are still true as long as the questions that
were asked for it have the same answers, which `fingerprint` checks.
"""

import posixpath
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from mimir.core.code.languages.language import Language
from mimir.core.code.outline import Declaration
from mimir.core.code.references import Resolver
from mimir.core.code.resolution.expressions import member_key, module_head

# The keys that were looked for in each unit, and under `BY_NAME` the names that were looked for everywhere.
Questions = Mapping[str, Iterable[str]]
BY_NAME = ""


@dataclass(eq=False)
class SourceFile:
    """A file's `Namespace`, with the id of each of its symbols and the paths that it imports."""

    path: str
    language: Language
    imports: Sequence[str]
    symbol_ids: Sequence[str]
    declarations: Mapping[str, Sequence[Any]]  # each has the fields of a `Declaration`
    modules: Sequence[str]
    stars: Sequence[str]
    package: str
    _found: dict[str, "Found"] = field(default_factory=dict, init=False)

    def found(self, key: str) -> "Found":
        if (found := self._found.get(key)) is None:
            found = self._found[key] = Found(self, key)
        return found

    @cached_property
    def unit(self) -> str:
        """The name of the files that share their top level: a Go package, and otherwise this file alone."""
        return f"{posixpath.dirname(self.path)}//{self.package}" if self.package else self.path

    @cached_property
    def exports(self) -> str:
        """The owner of what other files can import from this one."""
        return self.language.semantics.exports if self.language.semantics else ""


class Found:
    """A declaration, with its file and its key there. `SourceFile.found` makes one of each."""

    __slots__ = ("declaration", "file", "key", "symbol_ids")

    def __init__(self, file: SourceFile, key: str) -> None:
        self.file, self.key = file, key
        self.declaration = Declaration(*file.declarations[key])
        self.symbol_ids = [file.symbol_ids[index] for index in self.declaration.symbols]


@dataclass
class _Unit:
    files: list[SourceFile] = field(default_factory=list)
    answers: dict[str, list[Found]] = field(default_factory=dict)
    digests: dict[str, int] = field(default_factory=dict)


class Project:
    def __init__(self, files: Iterable[SourceFile], resolver: Resolver) -> None:
        self.files = {file.path: file for file in sorted(files, key=lambda file: file.path)}
        self._resolver = resolver
        self._units: dict[str, _Unit] = defaultdict(_Unit)
        for file in self.files.values():
            self._units[file.unit].files.append(file)
        self._modules: dict[SourceFile, dict[str, list[SourceFile]]] = {}
        self._starred: dict[str, list[SourceFile]] = {}
        self._by_name: dict[str, dict[str, list[tuple[SourceFile, str]]]] = {}
        self._named: dict[tuple[str, str], list[Found]] = {}
        self._name_digests: dict[tuple[str, str], int] = {}

    def find(self, unit: str, key: str) -> list[Found]:
        """The declarations of a key in a unit, or else in what the unit takes in with `import *`."""
        known = self._units[unit]
        if (found := known.answers.get(key)) is None:
            found = [file.found(key) for file in known.files if key in file.declarations]
            found = known.answers[key] = found or self._taken_in(unit, key)
        return found

    def named(self, family: str, name: str) -> list[Found]:
        """The declarations in a family of languages whose keys end in this name."""
        if (found := self._named.get((family, name))) is None:
            places = self._places(family).get(name, ())
            found = self._named[family, name] = [file.found(key) for file, key in places]
        return found

    def modules(self, file: SourceFile) -> dict[str, list[SourceFile]]:
        """For each head that means a module in a file, one file of each unit that it means.

        Besides its `@` head, a package goes by the name that it gives itself.
        """
        if (found := self._modules.get(file)) is None:
            found = self._modules[file] = {}
            for name in file.modules:
                paths = self._resolver.module(file.path, file.language, name)
                units = {self.files[path].unit: self.files[path] for path in paths if path in self.files}
                found[module_head(name)] = list(units.values())
                found |= {each.package: [each] for each in units.values() if each.package}
        return found

    def passed_on(self, file: SourceFile) -> set[str]:
        """The paths that a file's imports import."""
        return {path for first in file.imports if first in self.files for path in self.files[first].imports}

    def fingerprint(self, file: SourceFile, questions: Questions) -> int:
        """A number that changes when an answer does, or when the file's own imports come to mean other files."""
        near = [] if file.language.semantics else sorted(self.passed_on(file))
        located = [[other.unit for other in files] for files in self.modules(file).values()]
        digests = [_digest([file.imports, near, located])]
        for unit, keys in questions.items():
            if unit == BY_NAME:
                digests += [self._name_digest(file.language.family, name) for name in keys]
            else:
                known = self._units[unit].digests
                digests += [known.get(key) or self._key_digest(unit, key) for key in keys]
        return _digest(digests)

    def _places(self, family: str) -> dict[str, list[tuple[SourceFile, str]]]:
        """By name. Where names are resolved by scope, only a member is ever looked for by its name alone."""
        if (places := self._by_name.get(family)) is None:
            places = self._by_name[family] = defaultdict(list)
            for file in self.files.values():
                for key in file.declarations if file.language.family == family else ():
                    owner, _, name = key.rpartition(".")
                    if not file.language.semantics or owner not in ("", file.exports):
                        places[name].append((file, key))
        return places

    def _taken_in(self, unit: str, key: str) -> list[Found]:
        files = self._units[unit].files
        if not files or key != member_key(files[0].exports, name := key.rpartition(".")[2]):
            return []
        for file in self._star_closure(unit):
            if key in file.declarations:
                return [file.found(key)]
        semantics = files[0].language.semantics
        paths = semantics.submodules(files[0].path, name) if semantics else ()
        return [self.files[path].found("") for path in paths if self._is_module(path)][:1]

    def _is_module(self, path: str) -> bool:
        """A module that a package can hold declares itself, under the blank key."""
        return path in self.files and "" in self.files[path].declarations

    def _star_closure(self, unit: str) -> list[SourceFile]:
        """The files whose names a unit takes in, nearest first."""
        if (files := self._starred.get(unit)) is None:
            files, seen = list(self._units[unit].files), {unit}
            for file in files:
                for other in self._star_units(file):
                    if other not in seen:
                        seen.add(other)
                        files += self._units[other].files
            files = self._starred[unit] = files[len(self._units[unit].files) :]
        return files

    def _star_units(self, file: SourceFile) -> Iterator[str]:
        for name in file.stars:
            yield from (other.unit for other in self.modules(file).get(module_head(name), ()))

    def _key_digest(self, unit: str, key: str) -> int:
        digest = self._units[unit].digests[key] = _digest(list(map(self._described, self.find(unit, key))))
        return digest

    def _name_digest(self, family: str, name: str) -> int:
        if (digest := self._name_digests.get((family, name))) is None:
            described = [
                (it.file.unit, it.key, it.declaration.kind, it.symbol_ids) for it in self.named(family, name)
            ]
            digest = self._name_digests[family, name] = _digest(described)
        return digest

    def _described(self, found: Found) -> object:
        """All that can be learnt from a declaration. It holds no line numbers, so moving code changes nothing."""
        declared = found.declaration
        expressions = [*declared.values, *declared.aliases, *declared.bases, *declared.interfaces]
        heads = [each.partition(" ")[0] for each in expressions]
        modules = [[other.unit for other in self.modules(found.file).get(head, ())] for head in heads]
        file = found.file
        near = () if file.language.semantics or not (declared.bases or declared.interfaces) else file.imports
        return file.path, file.unit, found.symbol_ids, declared.kind, declared[2:], modules, near


def _digest(value: object) -> int:
    return zlib.crc32(repr(value).encode())


class Inquiry:
    """Asks the project on behalf of one file, and keeps the questions."""

    def __init__(self, project: Project, file: SourceFile) -> None:
        self.project, self.file = project, file
        self._questions: dict[str, set[str]] = defaultdict(set)

    @property
    def questions(self) -> dict[str, list[str]]:
        return {unit: sorted(keys) for unit, keys in self._questions.items()}

    def find(self, unit: str, key: str) -> list[Found]:
        # What a file alone decides needs no checking, since a file that changes is linked again.
        if unit != self.file.path or (key not in self.file.declarations and self._is_open):
            self._questions[unit].add(key)
        return self.project.find(unit, key)

    def named(self, name: str) -> list[Found]:
        self._questions[BY_NAME].add(name)
        return self.project.named(self.file.language.family, name)

    @cached_property
    def _is_open(self) -> bool:
        """Whether other files can add to this one's names."""
        semantics = self.file.language.semantics
        return bool(self.file.stars or (semantics and semantics.submodules(self.file.path, "any")))
