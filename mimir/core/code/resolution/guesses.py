"""What a name probably means when no type says so."""

import posixpath

from mimir.core.code.outline import CALLABLE, SymbolKind
from mimir.core.code.resolution.project import Found, Inquiry, SourceFile

MOST_TARGETS = 3
_MOST_NAMESAKES = 100


def guess_member(inquiry: Inquiry, name: str) -> list[Found]:
    """The method that `anything.name` means: the only member of that name, unless a built-in type has one."""
    semantics = inquiry.file.language.semantics
    if semantics is None or name in semantics.builtin_members or name.startswith("__"):
        return []
    members = inquiry.named(name)
    if len(members) != 1:
        return []
    kind = members[0].declaration.kind
    return members if kind in CALLABLE or kind == SymbolKind.DECLARATION else []


def nearest(inquiry: Inquiry, file: SourceFile, name: str) -> list[Found]:
    """The definitions in the file, in one that it imports, in one that those import, or in its folder.

    Failing those, a name means the only definition that it has. If many are as near, it means none.
    """
    definitions = inquiry.named(name)
    paths = {found.file.path for found in definitions}
    near = paths & {file.path} or paths.intersection(file.imports)
    if not near and paths and file is inquiry.file:
        near = paths & inquiry.project.passed_on(file)
    if not near and len(paths) <= _MOST_NAMESAKES:
        folder = posixpath.dirname(file.path)
        near = paths if len(paths) == 1 else {path for path in paths if posixpath.dirname(path) == folder}
    found = [each for each in definitions if each.file.path in near]
    return found if len(found) <= MOST_TARGETS else []


def is_certain(file: SourceFile, found: list[Found]) -> bool:
    """Whether a name has one meaning, in the file or one that it imports. A constructor counts as its class."""
    keys = {each.key for each in found}
    meanings = [each.file.path for each in found if each.key.rpartition(".")[0] not in keys]
    return len(meanings) == 1 and meanings[0] in (file.path, *file.imports)
