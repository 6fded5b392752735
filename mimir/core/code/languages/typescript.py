"""TypeScript, and TSX, which has a grammar of its own."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import TYPE_CHECKING

from mimir.core.code.languages.javascript import (
    ECMASCRIPT,
    FUNCTION_VALUE,
    GUARDED,
    JAVASCRIPT,
    SEMANTICS,
    EcmaScriptReader,
)
from mimir.core.code.resolution.expressions import (
    CALL,
    INDEX,
    INSTANCE,
    LIST,
    MAP,
    NOTHING,
    PARAMETERS,
    UNKNOWN,
    Value,
    either,
    mapping_of,
    member_key,
    then,
    tuple_of,
    wrapped,
)
from mimir.core.code.resolution.reader import Function, parts, reads, text

if TYPE_CHECKING:
    from tree_sitter import Node

_QUERY = f"""{ECMASCRIPT}
(public_field_definition name: (_) @name value: {FUNCTION_VALUE}) @function
(abstract_class_declaration name: (_) @name body: (_) @body) @class
(interface_declaration name: (_) @name body: (_) @body) @type
(enum_declaration name: (_) @name body: (_) @body) @type
(type_alias_declaration name: (_) @name) @type
(internal_module name: (_) @name body: (_) @body) @module
(function_signature name: (_) @name) @declaration
(method_signature name: (_) @name) @declaration
(abstract_method_signature name: (_) @name) @declaration
"""

# Standard generic types, by what they make of their first argument.
_SAME = """Awaited Exclude Extract InstanceType NoInfer NonNullable Omit Partial Pick Promise PromiseLike
Readonly Required"""
_LISTS = "Array ArrayLike AsyncIterable Generator Iterable IterableIterator ReadonlyArray ReadonlySet Set"
_MAPS = "Map ReadonlyMap Record WeakMap"

# A member that ends with no semicolon, above one that starts `<T>(`.
_UNENDED_MEMBER = re.compile(
    r"""^(?P<above>[ \t]++(?![/*])[^\n/]{0,300}?\):[^\n/]{0,300}[\w>\]])
    (?=[ \t]*\n(?:[ \t]*+(?:(?://|/?\*).*)?\n)*+[ \t]+<[A-Z]\w*(?:[ ,].*|>\(.*)$)""",
    re.VERBOSE | re.MULTILINE,
)
# As in `export type * from` and `interface Box<in out T>`.
_UNKNOWN_KEYWORDS = re.compile(
    r"(?<=export )type(?= \*)|(?:(?<=<)|(?<=[, ] )|(?<=\t))(?:in out|out|(?<=<)in)(?= [A-Z]\w*(?: extends| =|[,>]))"
)


class _Reader(EcmaScriptReader):
    """The value of a type is an instance of it."""

    literals = "literal_type"

    # Declarations

    @reads("interface_declaration")
    def _interface(self, node: Node) -> None:
        name = node.child_by_field_name("name")
        key = self.key_for(name, node)
        self.bind(name, (f"#{key}",))
        self._members(key, [child for child in node.named_children if child != name])

    @reads("object_type")
    def _object_type(self, node: Node) -> Value:
        return self._members(self.unnamed(node), node.named_children)

    def _members(self, key: str, nodes: list[Node]) -> Value:
        instance = (f"#{key} {INSTANCE}",)
        outer = self.enter(None, Function(instance, key))
        self.read_all(nodes)
        self.scope = outer
        return instance

    @reads("extends_type_clause")
    def _extends(self, node: Node) -> None:
        self.inherit("bases", parts(node))

    @reads("call_signature construct_signature index_signature")
    def _operator(self, node: Node) -> None:
        if not (owner := self.scope.function.owner):
            return
        if node.type == "index_signature":
            self.declare(member_key(owner, INDEX), self.read_field(node, "type"))
        else:
            function = self.read_function(node, Function())
            for step in (CALL, PARAMETERS):
                self.declare(member_key(owner, step), then(function, step))

    @reads("type_alias_declaration")
    def _type_alias(self, node: Node) -> None:
        outer = self.enter()
        self.read_field(node, "type_parameters")
        value = self.read_field(node, "value")
        self.scope = outer
        self.bind(node.child_by_field_name("name"), value)

    @reads("enum_declaration")
    def _enum(self, node: Node) -> None:
        self.bind(node.child_by_field_name("name"), NOTHING)
        self.read_field(node, "body")

    @reads("internal_module")
    def _namespace(self, node: Node) -> None:
        name = node.child_by_field_name("name")
        key = self.key_for(name, node)
        self.bind(name, (f"#{key}",))
        if body := node.child_by_field_name("body"):
            outer = self.enter(key)
            self.read_statements(body)
            self.scope = outer

    @reads("function_signature")
    def _overload(self, node: Node) -> None:
        self.bind(node.child_by_field_name("name"), self.read_function(node, Function()))

    @reads("type_parameter")
    def _type_parameter(self, node: Node) -> None:
        name = node.child_by_field_name("name")
        self.scope.names[text(name)] = UNKNOWN
        self.scope.names[text(name)] = either([self.read_field(node, "constraint")]) or UNKNOWN
        self.read_field(node, "value")

    def read_parameter(self, node: Node, value: Value, *, typed: bool = False) -> None:
        pattern = node.child_by_field_name("pattern") or node
        self.read_all(node.children_by_field_name("decorator"))
        default, declared = self.read_field(node, "value"), self.read_field(node, "type")
        value = either([value, default]) if declared == UNKNOWN else declared
        if pattern.type == "this":
            self.scope.function.this = value
            return
        self.scope.function.parameters.append(declared)
        if any(child.type in ("accessibility_modifier", "readonly") for child in node.children):
            self.declare_member(pattern, value, typed=True)
        super().read_parameter(pattern, value, typed=declared != UNKNOWN)

    # Types

    @reads("type_identifier")
    def _type_name(self, node: Node) -> Value:
        return then(self.mention(node, text(node)), INSTANCE)

    @reads("nested_type_identifier nested_identifier")
    def _qualified_name(self, node: Node) -> Value:
        first, *_, last = node.named_children
        return then(self.member(self.read(first), last), INSTANCE)

    @reads("predefined_type")
    def _predefined(self, node: Node) -> Value:
        return UNKNOWN if text(node) in ("any", "unknown", "object") else NOTHING

    @reads("this_type")
    def _this_type(self, _: Node) -> Value:
        return self.scope.function.this

    @reads("""type_annotation union_type intersection_type parenthesized_type readonly_type optional_type
        constraint type_query type_predicate_annotation asserts_annotation asserts""")
    def _any_type(self, node: Node) -> Value:
        return self.read_either(parts(node))

    @reads("conditional_type")
    def _conditional_type(self, node: Node) -> Value:
        self.read_all(parts(node)[:2])
        return self.read_either(parts(node)[2:])

    @reads("generic_type")
    def _generic(self, node: Node) -> Value:
        named = self.read_field(node, "name")
        return self.instance(tuple(each.removesuffix(f" {INSTANCE}") for each in named), node)

    def instance(self, built: Value, node: Node) -> Value:
        arguments = [self.read(each) for each in parts(node.child_by_field_name("type_arguments"))]
        name = built[0] if built and arguments else ""
        if name in _SAME.split():
            return arguments[0]
        if name in _LISTS.split():
            return wrapped(arguments[0], LIST)
        if name in _MAPS.split():
            return (
                wrapped(arguments[-1], MAP) if name == "Record" else mapping_of(arguments[0], arguments[-1])
            )
        return then(arguments[0], CALL) if name == "ReturnType" else then(built, INSTANCE)

    @reads("array_type")
    def _array_type(self, node: Node) -> Value:
        return wrapped(self.read_either(parts(node)), LIST)

    @reads("tuple_type")
    def _tuple_type(self, node: Node) -> Value:
        return tuple_of([self.read(each.child_by_field_name("type") or each) for each in parts(node)])

    @reads("function_type constructor_type")
    def _function_type(self, node: Node) -> Value:
        self.read_field(node, "type")
        return self.read_function(node, Function(self.scope.function.this))

    @reads("lookup_type")
    def _lookup_type(self, node: Node) -> Value:
        holder, *_, index = parts(node)
        self.read(index)
        name = text(index).strip("'\"")
        return then(
            self.read(holder), f".{name}" if index.type == "literal_type" and name.isidentifier() else INDEX
        )

    @reads("type_predicate")
    def _predicate(self, node: Node) -> Value:
        return wrapped(self.read_field(node, "type"), GUARDED)

    @reads("as_expression satisfies_expression")
    def _cast(self, node: Node) -> Value:
        value, *types = map(self.read, parts(node))
        return value if types in ([], [UNKNOWN]) or node.type == "satisfies_expression" else types[0]


def _fit_grammar(source: str) -> str:
    """Mends valid code that the grammar cannot read, since one such place can cost it the rest of the file."""
    source = _UNENDED_MEMBER.sub(r"\g<above>;", source)
    return _UNKNOWN_KEYWORDS.sub(lambda found: " " * len(found[0]), source)


TYPESCRIPT = replace(
    JAVASCRIPT,
    name="typescript",
    extensions="ts mts cts",
    grammar="tree_sitter_typescript:language_typescript",
    query=_QUERY,
    rewrite=_fit_grammar,
    semantics=replace(SEMANTICS, reader=_Reader),
    dialect_of="javascript",
)
TSX = replace(TYPESCRIPT, name="tsx", extensions="tsx", grammar="tree_sitter_typescript:language_tsx")
