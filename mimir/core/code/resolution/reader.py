"""Walks a syntax tree through its scopes, and notes what the file declares and uses.

Each language that is resolved by types has a subclass, whose methods read one kind of node each.
"""

from __future__ import annotations

import re
from collections import Counter, deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar

from mimir.core.code.outline import CALLABLE, Declaration, Namespace
from mimir.core.code.resolution.expressions import (
    NOTHING,
    UNKNOWN,
    Value,
    either,
    member_key,
    module_head,
    then,
)
from mimir.core.code.resolution.regions import Regions

if TYPE_CHECKING:
    from tree_sitter import Node

Handler = TypeVar("Handler", bound=Callable[..., Value | None])

# What lies deeper is read later, from a fresh stack, and its value is unknown.
_DEEPEST = 60
_EMPTY = Declaration()


def reads(node_types: str) -> Callable[[Handler], Handler]:
    """Marks the method that reads these types of node. It returns the node's value, if it has one."""

    def mark(handler: Handler) -> Handler:
        vars(handler)["node_types"] = node_types.split()
        return handler

    return mark


def text(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def parts(node: Node | None) -> list[Node]:
    """The named children, without the comments."""
    return [child for child in node.named_children if not child.is_extra] if node else []


@dataclass(slots=True)
class Function:
    """What the code in a function's body has around it."""

    this: Value = UNKNOWN
    owner: str | None = None  # the class that `this` is an instance of
    parameters: list[Value] = field(default_factory=list)  # their declared types
    expected: Value = UNKNOWN  # the declared type of its result
    results: list[Value] = field(default_factory=list)


@dataclass(slots=True)
class Scope:
    """Names that are bound together. With an `owner` they are declared under it, and otherwise are local."""

    parent: Scope | None
    function: Function
    owner: str | None = None
    names: dict[str, Value] = field(default_factory=dict)


class Reader:
    """Reads one file. A node that no method reads is searched for nodes that one does."""

    literals: ClassVar[str] = ""  # types of node that hold no name
    _handlers: ClassVar[dict[str, Callable[[Any, Node], Value | None]]] = {}

    def __init_subclass__(cls) -> None:
        marked = {kind: it for it in vars(cls).values() for kind in getattr(it, "node_types", ())}
        cls._handlers = cls._handlers | dict.fromkeys(cls.literals.split(), Reader._literal) | marked

    def __init__(self, regions: Regions) -> None:
        self.top = self.scope = Scope(None, Function(), owner="")
        self.package = ""
        self.stars: list[str] = []
        self.declarations: dict[str, Declaration] = {}
        self._regions = regions
        self._modules: dict[str, None] = {}
        self._typed: set[str] = set()
        self._unnamed: Counter[str] = Counter()
        self._depth = 0
        self._postponed: deque[tuple[Node, Scope]] = deque()

    def read_file(self, root: Node) -> Namespace:
        self._postponed.append((root, self.top))
        while self._postponed:
            node, self.scope = self._postponed.popleft()
            self.read(node)
        return Namespace(self.declarations, list(self._modules), self.stars, self.package)

    def read(self, node: Node | None, method: Callable[[Node], Value] | None = None) -> Value:
        """Notes the uses in a node and gives its value, by the `method` for its type unless one is given."""
        if node is None:
            return UNKNOWN
        if self._depth >= _DEEPEST:
            self._postponed.append((node, self.scope))
            return UNKNOWN
        self._depth += 1
        value = None
        if method:
            value = method(node)
        elif handler := self._handlers.get(node.type):
            value = handler(self, node)
        else:
            self.read_all(node.named_children)
        self._depth -= 1
        return UNKNOWN if value is None else value

    def read_field(self, node: Node, name: str) -> Value:
        return self.read(node.child_by_field_name(name))

    def read_all(self, nodes: list[Node]) -> None:
        """Notes the uses in nodes whose values do not matter."""
        if self._depth >= _DEEPEST:
            self._postponed.extend((node, self.scope) for node in nodes)
            return
        self._depth += 1
        pending, handlers = nodes[::-1], self._handlers
        while pending:
            node = pending.pop()
            if handler := handlers.get(node.type):
                handler(self, node)
            else:
                pending += node.named_children[::-1]
        self._depth -= 1

    def read_either(self, nodes: Iterable[Node | None]) -> Value:
        return either([self.read(node) for node in nodes])

    def use(self, node: Node, value: Value) -> Value:
        self._regions.add(node.start_byte, value)
        return value

    def mention(self, node: Node, name: str) -> Value:
        """The value of a name, which is a use unless the name is local."""
        scope: Scope | None = self.scope
        while scope:
            if (value := scope.names.get(name)) is not None:
                return value if scope.owner is None else self.use(node, value)
            scope = scope.parent
        return self.use(node, (name,)) if name else UNKNOWN

    def peek(self, name: str) -> Value:
        """The value of a name, without counting that as a use."""
        return scope.names[name] if (scope := self.scope_of(name)) else (name,)

    def member(self, owner: Value, name: Node | None) -> Value:
        return self.use(name, then(owner, f".{text(name)}")) if name and owner else NOTHING

    def module(self, name: str) -> Value:
        self._modules[name] = None
        return (module_head(name),)

    def enter(self, owner: str | None = None, function: Function | None = None) -> Scope:
        """Opens a scope, and gives the one to go back to."""
        outer = self.scope
        self.scope = Scope(outer, function or outer.function, owner)
        return outer

    def scope_of(self, name: str) -> Scope | None:
        scope: Scope | None = self.scope
        while scope and name not in scope.names:
            scope = scope.parent
        return scope

    def bind(self, name: Node | None, value: Value, *, typed: bool = False) -> None:
        """Gives a name its value in the present scope."""
        if name is None:
            return
        if self.scope.owner is None:
            self.scope.names[text(name)] = value
        else:
            self.declare(self.reserve(text(name)), value, name, typed=typed)

    def reserve(self, name: str) -> str:
        """The key of a name in a scope that has an owner. From here on, the name means that key."""
        key = member_key(self.scope.owner or "", name)
        self.scope.names[name] = (key,)
        return key

    def widen(self, name: str, value: Value) -> None:
        """Notes that a local variable may also have this value."""
        if (scope := self.scope_of(name)) and scope.owner is None:
            scope.names[name] = either([value, scope.names[name]])

    def declare(self, key: str, value: Value, name: Node | None = None, *, typed: bool = False) -> None:
        """Adds to what a key may hold. A declared type, if `typed`, outweighs whatever is assigned."""
        old = self.declarations.get(key, _EMPTY)
        if typed and key not in self._typed:
            self._typed.add(key)
        elif typed or key not in self._typed:
            value = either([old.values, value]) if old.values else value
        else:
            value = old.values
        symbols, kind = old.symbols, old.kind
        if name and (symbol := self._regions.named_at.get(name.start_byte)) is not None:
            symbols, kind = (*symbols, symbol), self._regions.symbols[symbol].kind
        self.declarations[key] = Declaration(kind, symbols, value, *old[3:])

    def alias(self, key: str, value: Value) -> None:
        """Makes a key another name for something, as an import does. Its uses are that thing's."""
        self.amend(key, aliases=either([self.declarations.get(key, _EMPTY).aliases, value]))

    def amend(self, key: str, **fields: Any) -> None:
        self.declarations[key] = self.declarations.get(key, _EMPTY)._replace(**fields)

    def key_for(self, name: Node | None, node: Node) -> str:
        """The key for the members of a class: its own, unless it is local or has no name."""
        if name is None or self.scope.owner is None:
            return self.unnamed(node)
        return member_key(self.scope.owner, text(name))

    def unnamed(self, node: Node) -> str:
        """A new key, such as `{checkout:2}`. Edits outside the symbol that holds the node leave it the same."""
        owner = self._regions.owner(node.start_byte)
        within = "" if owner is None else re.sub(r"\W", "_", self._regions.symbols[owner].name[-60:])
        self._unnamed[within] += 1
        return f"{{{within}:{self._unnamed[within]}}}"

    def is_symbol(self, name: Node) -> bool:
        return name.start_byte in self._regions.named_at

    def in_function(self, node: Node) -> bool:
        """Whether a node is in a symbol that is a function, where no other symbol can be."""
        owner = self._regions.owner(node.start_byte)
        return owner is not None and self._regions.symbols[owner].kind in CALLABLE

    def _literal(self, _: Node) -> Value:
        return NOTHING
