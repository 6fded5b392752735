"""Go."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

from mimir.core.code.imports import Modules, folder_of
from mimir.core.code.languages.language import Language, Semantics
from mimir.core.code.resolution.expressions import (
    CALL,
    INDEX,
    INSTANCE,
    LIST,
    LOOP,
    METHODS,
    NOTHING,
    UNKNOWN,
    Value,
    mapping_of,
    member_key,
    position,
    then,
    tuple_of,
    wrapped,
)
from mimir.core.code.resolution.reader import Function, Reader, parts, reads, text

if TYPE_CHECKING:
    from tree_sitter import Node

_QUERY = """
(function_declaration name: (_) @name body: (_)? @body) @function
(method_declaration receiver: (_ (parameter_declaration type: (_) @owner)) name: (_) @name body: (_)? @body)
  @function
(type_spec name: (_) @name) @type
(type_alias name: (_) @name) @type
(method_elem name: (_) @name) @declaration
(const_spec . name: (_) @name) @constant
(var_spec . name: (_) @name) @constant
(import_spec path: (_ (interpreted_string_literal_content) @import))
"""

_PLAIN_TYPES = re.compile(r"bool|byte|rune|string|error|u?int\d*|uintptr|float\d+")


class _Reader(Reader):
    literals = """comment int_literal float_literal rune_literal interpreted_string_literal raw_string_literal
        true false nil iota"""

    @reads("package_clause")
    def _package(self, node: Node) -> None:
        self.package = text(node.named_child(0)) if node.named_child_count else ""

    @reads("import_spec")
    def _import(self, node: Node) -> None:
        path, alias = text(node.child_by_field_name("path"))[1:-1], text(node.child_by_field_name("name"))
        module = self.module(path)
        if alias == ".":
            self.stars.append(path)
        for name in [alias] if alias else _package_names(path):
            self.top.names.setdefault(name, module)

    # Types. The value of a type is an instance of it.

    @reads("type_spec")
    def _type_spec(self, node: Node) -> None:
        name, underlying = node.child_by_field_name("name"), node.child_by_field_name("type")
        key = self.key_for(name, node)
        self.bind(name, (f"#{key}",))
        outer = self.enter()
        self._bind_parameters(node.child_by_field_name("type_parameters"))
        if underlying and underlying.type == "struct_type":
            self._struct(underlying, key)
        elif underlying and underlying.type == "interface_type":
            self._interface(underlying, key)
        elif value := self.read(underlying):
            for step in (CALL, INDEX, LOOP):
                self.declare(member_key(key, step), then(value, step))
            if underlying and underlying.type in ("type_identifier", "qualified_type", "generic_type"):
                self.amend(key, bases=value)
        self.scope = outer

    @reads("type_alias")
    def _type_alias(self, node: Node) -> None:
        self.bind(node.child_by_field_name("name"), self.read_field(node, "type"))

    @reads("struct_type")
    def _struct(self, node: Node, key: str = "") -> Value:
        key = key or self.unnamed(node)
        embedded: list[str] = []
        for field in (each for fields in parts(node) for each in parts(fields)):
            kind = field.child_by_field_name("type")
            value, names = self.read(kind), list(map(text, field.children_by_field_name("name")))
            if not names:
                embedded += value
            for name in names or [text(kind).partition("[")[0].rpartition(".")[2]]:
                self.declare(member_key(key, name), value)
        self.amend(key, bases=tuple(embedded))
        return (f"#{key} {INSTANCE}",)

    @reads("interface_type")
    def _interface(self, node: Node, key: str = "") -> Value:
        if not node.named_child_count:
            return UNKNOWN
        key = key or self.unnamed(node)
        embedded: list[str] = []
        for element in parts(node):
            if element.type == "method_elem":
                self._method(element, key)
                self.amend(member_key(key, METHODS), signature="interface")
            else:
                embedded += self.read(element)
        self.amend(key, bases=tuple(embedded))
        return (f"#{key} {INSTANCE}",)

    @reads("type_identifier")
    def _type_name(self, node: Node) -> Value:
        if _PLAIN_TYPES.fullmatch(name := text(node)):
            return NOTHING
        return UNKNOWN if name == "any" else then(self.mention(node, name), INSTANCE)

    @reads("qualified_type")
    def _qualified_type(self, node: Node) -> Value:
        package = self.mention(node, text(node.child_by_field_name("package")))
        return then(self.member(package, node.child_by_field_name("name")), INSTANCE)

    @reads("slice_type array_type implicit_length_array_type channel_type")
    def _list_type(self, node: Node) -> Value:
        return wrapped([UNKNOWN, *map(self.read, parts(node))][-1], LIST)

    @reads("map_type")
    def _map_type(self, node: Node) -> Value:
        return mapping_of(self.read_field(node, "key"), self.read_field(node, "value"))

    # Functions

    @reads("function_declaration")
    def _named_function(self, node: Node) -> None:
        self.bind(node.child_by_field_name("name"), self._function(node))

    @reads("method_declaration")
    def _method_declaration(self, node: Node) -> None:
        receiver = next(iter(parts(node.child_by_field_name("receiver"))), None)
        kind = receiver.child_by_field_name("type") if receiver else None
        owner = text(kind).partition("[")[0].strip("*() ")
        outer = self.enter()
        for name in re.findall(r"\w+", text(kind).partition("[")[2]):
            self.scope.names[name] = UNKNOWN
        if receiver:
            self.bind(receiver.child_by_field_name("name"), (f"#{owner} {INSTANCE}",))
        self._method(node, owner)
        self.scope = outer

    def _method(self, node: Node, owner: str) -> None:
        name = node.child_by_field_name("name")
        key = member_key(owner, text(name))
        self.declare(key, self._function(node), name)
        self.amend(key, signature=_signature(node))
        listed = self.declarations.get(member_key(owner, METHODS))
        self.amend(member_key(owner, METHODS), values=(*(listed.values if listed else ()), key))

    @reads("func_literal function_type")
    def _function(self, node: Node) -> Value:
        outer = self.enter(function=Function())
        self._bind_parameters(node.child_by_field_name("type_parameters"))
        self._bind_parameters(node.child_by_field_name("parameters"))
        result = node.child_by_field_name("result")
        if result and result.type == "parameter_list":
            results = self._bind_parameters(result)
        else:
            results = [self.read(result)] if result else []
        self.read_field(node, "body")
        self.scope = outer
        return wrapped(results[0] if len(results) == 1 else tuple_of(results), CALL)

    def _bind_parameters(self, node: Node | None) -> list[Value]:
        """Gives their values in order. A parameter may hide a package that a later one's type is from."""
        found: list[tuple[Node | None, Value]] = []
        for parameter in parts(node):
            value = self.read_field(parameter, "type")
            if parameter.type == "variadic_parameter_declaration":
                value = wrapped(value, LIST)
            found += [(name, value) for name in parameter.children_by_field_name("name")] or [(None, value)]
        for name, value in found:
            self.bind(name, value)
        return [value for _, value in found]

    # Statements

    @reads("""block if_statement for_statement expression_switch_statement expression_case default_case
        communication_case""")
    def _block(self, node: Node) -> None:
        outer = self.enter()
        self.read_all(node.named_children)
        self.scope = outer

    @reads("var_spec const_spec")
    def _variables(self, node: Node) -> None:
        names = [name for name in node.children_by_field_name("name") if name.is_named]
        values = self._values(node.child_by_field_name("value"), len(names))
        if kind := node.child_by_field_name("type"):
            values = [self.read(kind)] * len(names)
        for name, value in zip(names, values, strict=False):
            self.bind(name, value)

    @reads("short_var_declaration receive_statement")
    def _short_variables(self, node: Node) -> None:
        names = parts(node.child_by_field_name("left"))
        for name, value in zip(
            names, self._values(node.child_by_field_name("right"), len(names)), strict=False
        ):
            if text(name) not in self.scope.names:
                self.bind(name, value)

    def _values(self, node: Node | None, count: int) -> list[Value]:
        """What the right side of an assignment gives to so many names."""
        nodes = parts(node) if node and node.type == "expression_list" else [node] if node else []
        values = [self.read(each) for each in nodes]
        if count > 1 and len(nodes) == 1 and nodes[0].type == "call_expression":
            return [then(values[0], position(at)) for at in range(count)]
        return values + [UNKNOWN if node is None else NOTHING] * (count - len(values))

    @reads("range_clause")
    def _range(self, node: Node) -> None:
        value = self.read_field(node, "right")
        for name, step in zip(parts(node.child_by_field_name("left")), (LOOP, INDEX), strict=False):
            self.bind(name, then(value, step))

    @reads("type_switch_statement")
    def _type_switch(self, node: Node) -> None:
        outer = self.enter()
        self.read_field(node, "initializer")
        alias, value = node.child_by_field_name("alias"), self.read_field(node, "value")
        for case in (child for child in node.named_children if child.type.endswith("_case")):
            switch = self.enter()
            types = [self.read(kind) for kind in case.children_by_field_name("type") if kind.is_named]
            self.bind(alias, types[0] if len(types) == 1 else value)
            self.read_all([child for child in case.named_children if child.type == "statement_list"])
            self.scope = switch
        self.scope = outer

    # Expressions

    @reads("identifier")
    def _identifier(self, node: Node) -> Value:
        return self.mention(node, text(node))

    @reads("selector_expression")
    def _selector(self, node: Node) -> Value:
        return self.member(self.read_field(node, "operand"), node.child_by_field_name("field"))

    @reads("call_expression")
    def _call(self, node: Node) -> Value:
        callee = self.read_field(node, "function")
        arguments = [self.read(each) for each in parts(node.child_by_field_name("arguments"))]
        self.read_field(node, "type_arguments")
        if arguments and callee in (("new",), ("make",), ("append",)):
            return then(arguments[0], INSTANCE)
        return then(callee, CALL)

    @reads("""pointer_type parenthesized_type generic_type parenthesized_expression slice_expression
        binary_expression composite_literal type_conversion_expression type_instantiation_expression""")
    def _first_part(self, node: Node) -> Value:
        return [*map(self.read, parts(node)), UNKNOWN][0]

    @reads("type_elem type_constraint")
    def _any_part(self, node: Node) -> Value:
        return self.read_either(parts(node))

    @reads("unary_expression")
    def _unary(self, node: Node) -> Value:
        value = self.read_field(node, "operand")
        return then(value, LOOP) if text(node.child_by_field_name("operator")) == "<-" else value

    @reads("index_expression")
    def _index(self, node: Node) -> Value:
        self.read_field(node, "index")
        return then(self.read_field(node, "operand"), INDEX)

    @reads("type_assertion_expression")
    def _assertion(self, node: Node) -> Value:
        self.read_field(node, "operand")
        return self.read_field(node, "type")

    @reads("keyed_element")
    def _element(self, node: Node) -> None:
        """A bare name before the colon is taken for a field's."""
        self.read_all([it for at, it in enumerate(parts(node)) if at or not text(it).isidentifier()])


def _package_names(path: str) -> list[str]:
    """What a package may call itself, by convention: `go-yaml/v2` and `yaml.v2` are both `yaml`."""
    last = re.sub(r"[./]v\d+$", "", path).rpartition("/")[2]
    words = [word for word in re.split(r"[-.]", last) if word != "go"]
    return [path.rpartition("/")[2], "".join(words), *words[-1:]]


def _signature(node: Node) -> str:
    """The types that a method takes and gives, without the names of parameters and packages."""

    def types(listed: Node | None) -> str:
        if listed is None or listed.type != "parameter_list":
            return text(listed)
        counted = ((it, len(it.children_by_field_name("name")) or 1) for it in parts(listed))
        return ",".join(text(it.child_by_field_name("type")) for it, count in counted for _ in range(count))

    written = f"{types(node.child_by_field_name('parameters'))}:{types(node.child_by_field_name('result'))}"
    return re.sub(r"\w+\.|\s", "", written).replace("interface{}", "any")


def _roots(manifests: Mapping[str, str]) -> list[tuple[str, str]]:
    """The path and the folder of each module in the project, the longest path first."""
    found = [
        (declared[1], posixpath.dirname(path))
        for path, content in manifests.items()
        if posixpath.basename(path) == "go.mod"
        and (declared := re.search(r'(?m)^module\s+"?([^\s"]+)', content))
    ]
    return sorted(found, key=lambda root: (-len(root[0]), root))


def locate(modules: Modules, importer: str, name: str) -> Iterator[list[str]]:
    """An import is a folder, in the module whose go.mod names the start of its path.

    Where there is no go.mod, the path's end is matched. A short one with no host is the standard library's.
    """
    roots, module = modules.configured(_roots), tuple(name.split("/"))
    folders = [
        modules.exact(tuple(filter(None, f"{folder}/{name.removeprefix(root)}".split("/"))))
        for root, folder in roots
        if f"{name}/".startswith(f"{root}/")
    ]
    governed = any(not folder or importer.startswith(f"{folder}/") for _, folder in roots)
    if not governed and ("." in module[0] or len(module) >= 3):
        folders += [modules.ending(module[start:]) for start in range(len(module))]
    return ([path for path in paths if not path.endswith("_test.go")] for paths in folders)


GO = Language(
    name="go",
    extensions="go",
    grammar="tree_sitter_go:language",
    query=_QUERY,
    locate=locate,
    module=folder_of,
    semantics=Semantics(
        reader=_Reader,
        locate=locate,
        containers={(CALL, INDEX): (CALL,)},  # a generic function, given its type
        builtin_members=frozenset(
            [
                "Add",
                "Bytes",
                "Close",
                "Done",
                "Err",
                "Error",
                "Get",
                "Len",
                "Lock",
                "Name",
                "Next",
                "Read",
                "Reset",
                "Set",
                "String",
                "Unlock",
                "Wait",
                "Write",
            ]
        ),
    ),
    manifests=r"go\.mod",
    test_header=r"^func (\(.*\) )?(Test(?!Main\b)|Benchmark|Fuzz|Example)(?![a-z])",
    test_files=r"_test\.go$",
)
