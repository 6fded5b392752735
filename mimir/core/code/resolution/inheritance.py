"""Finds what a file's classes extend and implement, and what their methods override."""

from collections.abc import Iterator

from mimir.core.code.outline import TYPES, SymbolKind
from mimir.core.code.resolution.evaluator import Evaluator, Thing
from mimir.core.code.resolution.expressions import METHODS, member_key
from mimir.core.code.resolution.project import Found, Inquiry

EXTENDS, IMPLEMENTS, OVERRIDES = "EXTENDS", "IMPLEMENTS", "OVERRIDES"
_METHODS = (SymbolKind.METHOD, SymbolKind.DECLARATION)


class Inheritance:
    def __init__(self, inquiry: Inquiry, evaluator: Evaluator) -> None:
        self._inquiry, self._evaluator, self._file = inquiry, evaluator, inquiry.file
        self._parents: dict[str, list[tuple[str, Thing]]] = {}
        self._signatures: dict[Thing, dict[str, str]] = {}

    def relations(self) -> Iterator[tuple[Found, str, Found]]:
        """Each is a declaration in the file, the type of the relationship, and the declaration at its end."""
        semantics = self._file.language.semantics
        constructor = semantics.constructor if semantics else ""
        for found in map(self._file.found, self._file.declarations):
            key, kind = found.key, found.declaration.kind
            owner, _, name = key.rpartition(".")
            if kind in TYPES:
                for relation, parent in self._parents_of(key):
                    for target in self._evaluator.declarations(parent):
                        yield found, self._refined(relation, found, target), target
            elif kind in _METHODS and owner and name != constructor:
                for _, parent in self._parents_of(owner):
                    for target in self._evaluator.member(parent, name):
                        if target != found and target.declaration.kind in _METHODS:
                            yield found, OVERRIDES, target

    def _refined(self, relation: str, source: Found, target: Found) -> str:
        """C# and others list a class's base and its interfaces together."""
        kinds = source.declaration.kind, target.declaration.kind
        return IMPLEMENTS if kinds == (SymbolKind.CLASS, SymbolKind.TYPE) else relation

    def _parents_of(self, key: str) -> list[tuple[str, Thing]]:
        if key not in self._parents:
            thing = Thing(self._file.unit, key)
            interfaces = [*self._evaluator.parents(thing, interfaces=True), *self._satisfied(thing)]
            parents = [
                *((EXTENDS, base) for base in self._evaluator.parents(thing)),
                *((IMPLEMENTS, interface) for interface in interfaces),
            ]
            self._parents[key] = [(relation, parent) for relation, parent in parents if parent.unit]
        return self._parents[key]

    def _satisfied(self, thing: Thing) -> list[Thing]:
        """The interfaces that a type has all the methods of, in a language where that is enough."""
        own = self._methods(thing)
        if not own or self._is_interface(thing):
            return []
        namesakes = (found for name in own for found in self._inquiry.named(name))
        owners = dict.fromkeys(Thing(found.file.unit, found.key.rpartition(".")[0]) for found in namesakes)
        return [it for it in owners if self._is_interface(it) and self._methods(it).items() <= own.items()]

    def _is_interface(self, thing: Thing) -> bool:
        lists = self._inquiry.find(thing.unit, member_key(thing.key, METHODS))
        return any(found.declaration.signature for found in lists)

    def _methods(self, thing: Thing) -> dict[str, str]:
        """The signature of each method, with those that are inherited."""
        if thing not in self._signatures:
            self._signatures[thing] = {
                key.rpartition(".")[2]: method.declaration.signature
                for ancestor in (reversed(self._evaluator.lineage(thing)) if self._file.package else ())
                if ancestor.unit
                for listed in self._inquiry.find(ancestor.unit, member_key(ancestor.key, METHODS))
                for key in listed.declaration.values
                for method in self._inquiry.find(ancestor.unit, key)
            }
        return self._signatures[thing]
