"""Python."""

from __future__ import annotations

import ast
import io
import re
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from logging import Logger
from typing import TYPE_CHECKING

from mimir.core.code.imports import Modules, folder_of, module_of
from mimir.core.code.languages.language import Language, Semantics
from mimir.core.code.resolution.expressions import (
    CALL,
    ENTER,
    INDEX,
    INSTANCE,
    KEY,
    LIST,
    LOOP,
    MAP,
    NOTHING,
    SUPER,
    UNKNOWN,
    Value,
    class_of,
    either,
    mapping_of,
    member_key,
    methods,
    position,
    then,
    tuple_of,
    wrapped,
)
from mimir.core.code.resolution.reader import Function, Reader, Scope, parts, reads, text
from mimir.core.text.word_cache import word_cache

if TYPE_CHECKING:
    from tree_sitter import Node

_QUERY = """
(function_definition name: (_) @name body: (_) @body) @function
(class_definition name: (_) @name body: (_) @body) @class
(function_definition body: (block . (expression_statement (string)) @doc))
(class_definition body: (block . (expression_statement (string)) @doc))
(module . (comment)* . (expression_statement (string)) @doc)
(module (expression_statement (assignment left: (identifier) @name)) @constant)
(type_alias_statement left: (type [(identifier) @name (generic_type (identifier) @name)])) @type
(import_statement name: [(dotted_name) @import (aliased_import name: (_) @import)])
(import_from_statement module_name: (_) @import
  [name: (dotted_name) @member name: (aliased_import name: (_) @member) (wildcard_import)])
"""

_UNIONS = re.compile(r"Optional|Union|Final|ClassVar|(Not)?Required|Awaitable|InitVar|Mapped|[Tt]ype")
_SEQUENCES = re.compile(
    r"(?i:list|deque|(frozen)?set)|(Mutable|Abstract)?(Sequence|Set)|Collection|(Async)?(Itera(ble|tor)|Generator)"
)
_MAPPINGS = re.compile(r"(?i:(default|ordered)?dict)|(Mutable)?Mapping|ChainMap|Weak\w+Dictionary")
_MARKER_BASES = re.compile(r"(\w+\.)?(object|ABC|Generic|Protocol)\b")
_ALIASED_TYPE = re.compile(r"(\w+\.)?(Optional|Union|Callable|Annotated|[Ll]ist|[Dd]ict|[Tt]uple|Iterable)\[")
# The methods that say what an instance gives when it is called, indexed and so on, with the steps after.
_PROTOCOLS = {
    "__call__": (CALL, ""),
    "__getitem__": (INDEX, ""),
    "__enter__": (ENTER, ""),
    "__aenter__": (ENTER, ""),
    "__iter__": (LOOP, LOOP),
    "__aiter__": (LOOP, LOOP),
    "__next__": (LOOP, ""),
}
_LONGEST_ANNOTATION = 300


class _Reader(Reader):
    literals = "comment integer float true false ellipsis pass_statement future_import_statement"

    _branches = 0  # how many blocks lie between here and the function's own
    _globals: frozenset[str] = frozenset()

    @reads("module")
    def _module(self, node: Node) -> None:
        self.declare("", ("#",))
        self.read_all(node.named_children)

    @reads("block")
    def _block(self, node: Node) -> None:
        self._branches += 1
        self.read_all(node.named_children)
        self._branches -= 1

    # Imports

    @reads("import_statement")
    def _import(self, node: Node) -> None:
        for each in node.children_by_field_name("name"):
            if alias := each.child_by_field_name("alias"):
                self._bind_import(alias, text(alias), self.module(text(each.child_by_field_name("name"))))
            else:
                package = text(each).partition(".")[0]
                self._bind_import(each, package, self.module(package))

    @reads("import_from_statement")
    def _import_from(self, node: Node) -> None:
        source = text(node.child_by_field_name("module_name"))
        module, names = self.module(source), node.children_by_field_name("name")
        if not names:
            self.stars.append(source)
        for each in names:
            name = text(each.child_by_field_name("name") or each)
            submodule = self.module(f"{source}{'' if source.endswith('.') else '.'}{name}")
            local = text(each.child_by_field_name("alias")) or name
            self._bind_import(each, local, then(module, f".{name}") + submodule)

    def _bind_import(self, node: Node, name: str, value: Value) -> None:
        if self.scope.owner is None:
            self.scope.names[name] = self.use(node, value)
        else:
            self.alias(self.reserve(name), value)

    # Definitions

    @reads("decorated_definition")
    def _decorated(self, node: Node) -> None:
        decorators = [child for child in node.named_children if child.type == "decorator"]
        self.read_all(decorators)
        definition = node.child_by_field_name("definition")
        if definition and definition.type == "function_definition":
            self._function(
                definition, [re.split(r"[@.]", text(it).partition("(")[0])[-1] for it in decorators]
            )
        else:
            self.read(definition)

    @reads("class_definition")
    def _class(self, node: Node) -> None:
        name = node.child_by_field_name("name")
        key = self.key_for(name, node)
        bases = [(base, self.read(base)) for base in parts(node.child_by_field_name("superclasses"))]
        real = (
            it
            for base, it in bases
            if base.type != "keyword_argument" and not _MARKER_BASES.match(text(base))
        )
        self.amend(key, bases=tuple(each for value in real for each in value))
        self.bind(name, (f"#{key}",))
        outer = self.enter(key, Function(this=(f"#{key} {INSTANCE}",), owner=key))
        self.read_field(node, "body")
        self.scope = outer

    @reads("function_definition")
    def _function(self, node: Node, decorators: Sequence[str] = ()) -> None:
        name, owner = node.child_by_field_name("name"), self.scope.owner
        first = UNKNOWN
        if owner and "staticmethod" not in decorators:
            on_class = "classmethod" in decorators or text(name) in ("__new__", "__init_subclass__")
            first = (f"#{owner}",) if on_class else self.scope.function.this
        annotation = node.child_by_field_name("return_type")
        declared = self._annotation(annotation) if annotation else UNKNOWN
        if owner is None:
            self.bind(name, wrapped(declared, CALL))
        is_fixture = "fixture" in decorators
        inferred = self._body(node, first, takes_fixtures=is_fixture or text(name).startswith("test_"))
        result = inferred if declared == UNKNOWN else declared
        if is_fixture and re.search(r"\byield\b", text(node)):
            result = _items(result)
        if any(each.endswith("property") for each in decorators):
            self.bind(name, result, typed=True)
        elif "setter" in decorators or "deleter" in decorators:
            self.bind(name, NOTHING)
        else:
            self.bind(name, wrapped(result, CALL), typed=bool(owner))
        if owner and (protocol := _PROTOCOLS.get(text(name))):
            step, after = protocol
            self.declare(member_key(owner, step), then(result, after) if after else result)

    @reads("lambda")
    def _lambda(self, node: Node) -> Value:
        return wrapped(self._body(node, UNKNOWN), CALL)

    def _body(self, node: Node, first: Value, *, takes_fixtures: bool = False) -> Value:
        """Reads a function, and gives what it returns. The names of a class around it are out of its sight."""
        names = dict(self._parameters(node.child_by_field_name("parameters"), first))
        for name in names.keys() - {"self", "cls"} if takes_fixtures else ():
            fixture = self._fixture(node, name)
            names[name] = fixture if names[name] == UNKNOWN else names[name]
        around = outer = self.scope
        while around.owner and around.parent:
            around = around.parent
        function = Function(outer.function.this, outer.function.owner)
        before = self._branches, self._globals
        self.scope, self._branches = Scope(around, function, None, names), -1
        value = self.read_field(node, "body")
        self.scope, (self._branches, self._globals) = outer, before
        return value if node.type == "lambda" else either(function.results)

    def _fixture(self, node: Node, name: str) -> Value:
        """What pytest passes for a parameter: the result of that function here, or in a conftest.py above."""
        conftests = (then(self.module(f"{'.' * climb}conftest"), f".{name}") for climb in (1, 2, 3))
        return then(self.use(node, either([(name,), *conftests])), CALL)

    def _parameters(self, node: Node | None, first: Value) -> Iterator[tuple[str, Value]]:
        for at, each in enumerate(parts(node)):
            if each.type == "identifier":
                yield text(each), UNKNOWN if at else first
                continue
            default = self.read_field(each, "value")
            name = text(each.named_child(0) if each.type.startswith(("typed", "default")) else each)
            if first != UNKNOWN and not at and not name.startswith("*"):
                value = first
            elif annotation := each.child_by_field_name("type"):
                value = self._annotation(annotation)
            else:
                value = default or UNKNOWN
            if name.startswith("*"):
                value = wrapped(value, MAP if name.startswith("**") else LIST)
            yield name.lstrip("*"), value

    @reads("return_statement")
    def _return(self, node: Node) -> None:
        self.scope.function.results += map(self.read, parts(node))

    @reads("yield")
    def _yield(self, node: Node) -> None:
        value = self.read_either(parts(node))
        delegates = any(child.type == "from" for child in node.children)
        self.scope.function.results.append(value if delegates else wrapped(value, LIST))

    # Assignments

    @reads("assignment")
    def _assignment(self, node: Node) -> Value:
        right, annotation = node.child_by_field_name("right"), node.child_by_field_name("type")
        value = self.read(right)
        declared = self._annotation(annotation) if annotation else UNKNOWN
        if right and self.scope.owner == "" and _is_type_alias(annotation, right):
            value, declared = self._annotation(right), UNKNOWN
        typed = declared != UNKNOWN
        self._assign(node.child_by_field_name("left"), declared if typed else value, typed=typed)
        return value

    @reads("type_alias_statement")
    def _type_alias(self, node: Node) -> None:
        name = node.child_by_field_name("left")
        while name and name.named_child_count:
            name = name.named_child(0)
        self.bind(name, self._annotation(node.child_by_field_name("right")))

    @reads("named_expression")
    def _walrus(self, node: Node) -> Value:
        value = self.read_field(node, "value")
        self._assign(node.child_by_field_name("name"), value)
        return value

    @reads("for_statement for_in_clause")
    def _for(self, node: Node) -> None:
        self._assign(node.child_by_field_name("left"), then(self.read_field(node, "right"), LOOP), fresh=True)
        self.read_field(node, "body")
        self.read_field(node, "alternative")

    @reads("as_pattern")
    def _as(self, node: Node) -> None:
        """In `with`, `except` or `case`."""
        source, *_, target = node.named_children
        value = self.read(source)
        if source.type == "tuple":
            value = then(value, LOOP)
        is_with = (parent := node.parent) is not None and parent.type != "except_clause"
        self._assign((parts(target) or [target])[0], then(value, ENTER if is_with else INSTANCE), fresh=True)

    @reads("global_statement")
    def _global(self, node: Node) -> None:
        self._globals |= set(map(text, node.named_children))

    def _assign(self, target: Node | None, value: Value, *, typed: bool = False, fresh: bool = False) -> None:
        """A variable that is set in a branch may still have its old value, unless it is `fresh`."""
        pending = [(target, value)] if target else []
        while pending:
            node, value = pending.pop()
            match node.type:
                case "identifier":
                    self._assign_name(node, value, typed=typed, fresh=fresh or typed)
                case "pattern_list" | "tuple_pattern" | "list_pattern" | "tuple" | "list":
                    pending += [(it, then(value, position(at))) for at, it in enumerate(parts(node))]
                case "list_splat_pattern":
                    pending += [(it, wrapped(value, LIST)) for it in parts(node)]
                case "attribute":
                    holder, name = self.read_field(node, "object"), node.child_by_field_name("attribute")
                    self.member(holder, name)
                    if owner := class_of(holder):
                        self.declare(member_key(owner, text(name)), value, typed=typed)
                case _:
                    self.read(node)

    def _assign_name(self, node: Node, value: Value, *, typed: bool, fresh: bool) -> None:
        name = text(node)
        if name in self._globals:
            self.declare(name, value)
            self.use(node, (name,))
        elif self.scope.owner is not None or name not in self.scope.names or fresh:
            self.bind(node, value, typed=typed)
        elif self._branches or value == UNKNOWN:
            self.widen(name, value)
        else:
            self.bind(node, value)

    # Expressions

    @reads("identifier")
    def _identifier(self, node: Node) -> Value:
        return self.mention(node, text(node))

    @reads("attribute")
    def _attribute(self, node: Node) -> Value:
        holder, name = self.read_field(node, "object"), node.child_by_field_name("attribute")
        return holder if text(name) == "__class__" else self.member(holder, name)

    @reads("dotted_name")
    def _pattern_name(self, node: Node) -> Value:
        first, *rest = node.named_children
        value = self.read(first)
        for name in rest:
            value = self.member(value, name)
        return value

    @reads("call")
    def _call(self, node: Node) -> Value:
        function, arguments = node.child_by_field_name("function"), node.child_by_field_name("arguments")
        callee = self.read(function)
        name = callee[0].rpartition(".")[2] if len(callee) == 1 else ""
        if name in _BUILTINS and arguments and (value := self._builtin(name, callee, arguments)) is not None:
            return value
        self.read(arguments)
        result = then(callee, CALL)
        is_class = name.lstrip("#_")[:1].isupper() or (callee and callee[0].startswith("@"))
        return self.use(node, result) if is_class else result

    def _builtin(self, name: str, callee: Value, arguments: Node) -> Value | None:
        """The result of a standard function that hands back what it is given, if this is one."""
        if " " in callee[0] and not re.match(r"(t|typing|copy|dataclasses|functools) \.\w+$", callee[0]):
            return None
        nodes = [arguments] if arguments.type == "generator_expression" else parts(arguments)
        values = [self.read(node) for node in nodes] or [UNKNOWN]
        match name:
            case "super":
                return (f"#{owner} {SUPER}",) if (owner := self.scope.function.owner) else UNKNOWN
            case "isinstance" if len(values) == 2:
                classes = then(values[1], LOOP) if nodes[1].type == "tuple" else values[1]
                self.widen(text(nodes[0]), then(classes, INSTANCE))
                return NOTHING
            case "cast" if nodes:
                return self._annotation(nodes[0])
            case "TypeVar":
                bounds = [it.child_by_field_name("value") for it in nodes if text(it).startswith("bound")]
                return self._annotation(bounds[0]) if bounds else UNKNOWN
        return _BUILTINS[name](values)

    @reads("keyword_argument")
    def _keyword(self, node: Node) -> Value:
        return self.read_field(node, "value")

    @reads("subscript")
    def _subscript(self, node: Node) -> Value:
        value, *indexes = node.named_children
        container = self.read(value)
        self.read_all(indexes)
        if indexes and indexes[0].type == "slice":
            return container
        is_number = indexes and indexes[0].type == "integer" and len(digits := text(indexes[0])) == 1
        return then(container, position(int(digits)) if is_number else INDEX)

    @reads("string")
    def _string(self, node: Node) -> Value:
        if not (node.text or b"").startswith((b'"', b"'")):
            self.read_all([child for child in node.named_children if child.type == "interpolation"])
        return NOTHING

    @reads("parenthesized_expression await boolean_operator")
    def _any_part(self, node: Node) -> Value:
        return self.read_either(parts(node))

    @reads("conditional_expression")
    def _conditional(self, node: Node) -> Value:
        branches = parts(node)
        self.read_all(branches[1:2])
        return self.read_either(branches[::2])

    @reads("binary_operator")
    def _operator(self, node: Node) -> Value:
        left = self.read_field(node, "left")
        self.read_field(node, "right")
        return left

    @reads("list set")
    def _list(self, node: Node) -> Value:
        return wrapped(self.read_either(parts(node)) if node.named_child_count else UNKNOWN, LIST)

    @reads("tuple expression_list")
    def _tuple(self, node: Node) -> Value:
        return tuple_of([self.read(child) for child in parts(node)])

    @reads("dictionary")
    def _dictionary(self, node: Node) -> Value:
        return wrapped(self.read_either(parts(node)) if node.named_child_count else UNKNOWN, MAP)

    @reads("pair")
    def _pair(self, node: Node) -> Value:
        self.read_field(node, "key")
        return self.read_field(node, "value")

    @reads("list_comprehension set_comprehension generator_expression dictionary_comprehension")
    def _comprehension(self, node: Node) -> Value:
        outer = self.enter()
        body, *clauses = parts(node)
        self.read_all(clauses)
        value = self.read(body)
        self.scope = outer
        return wrapped(value, MAP if body.type == "pair" else LIST)

    # Annotations. Some are strings, so Python's own parser reads them all.

    def _annotation(self, node: Node | None) -> Value:
        if node is None:
            return UNKNOWN
        written = text(node)
        if "(" in written or len(written) > _LONGEST_ANNOTATION:
            self.read(node)
        return self._type(node, _parsed(written))

    def _type(self, node: Node, tree: ast.expr | None) -> Value:
        match tree:
            case ast.Constant(str(written)):
                return self._type(node, _parsed(written))
            case ast.Constant() | ast.Name("str" | "int" | "bool" | "float" | "bytes"):
                return NOTHING
            case ast.BinOp(left, _, right):
                return either([self._type(node, left), self._type(node, right)])
            case ast.Subscript(generic, ast.Tuple(arguments)) if arguments:
                return self._generic(node, generic, arguments)
            case ast.Subscript(generic, argument):
                return self._generic(node, generic, [argument])
            case ast.Name(name) | ast.Attribute(_, name):
                if name in ("Any", "object", "Self"):
                    return self.scope.function.this if name == "Self" else UNKNOWN
                return then(self._dotted(node, tree), INSTANCE)
        return UNKNOWN

    def _dotted(self, node: Node, tree: ast.expr) -> Value:
        if isinstance(tree, ast.Attribute):
            return self.use(node, then(self._dotted(node, tree.value), f".{tree.attr}"))
        return self.mention(node, tree.id) if isinstance(tree, ast.Name) else UNKNOWN

    def _generic(self, node: Node, generic: ast.expr, arguments: list[ast.expr]) -> Value:
        name = getattr(generic, "id", None) or getattr(generic, "attr", "")
        if name == "Literal":
            return NOTHING
        if name in ("Type", "type") and isinstance(arguments[0], ast.Name | ast.Attribute):
            return self._dotted(node, arguments[0])
        types = [self._type(node, argument) for argument in arguments]
        if _UNIONS.fullmatch(name):
            return either(types)
        if _SEQUENCES.fullmatch(name):
            return wrapped(types[0], LIST)
        if _MAPPINGS.fullmatch(name):
            return mapping_of(types[0], types[-1])
        match name:
            case "Tuple" | "tuple":
                return wrapped(types[0], LIST) if isinstance(arguments[-1], ast.Constant) else tuple_of(types)
            case "Callable":
                return wrapped(types[-1], CALL)
            case "ContextManager" | "AsyncContextManager" | "AbstractContextManager":
                return wrapped(types[0], ENTER)
            case "Annotated" | "Coroutine":
                return types[0 if name == "Annotated" else -1]
        return self._type(node, generic)


def _items(value: Value) -> Value:
    return then(value, LOOP)


# What standard functions give, from the values of their arguments.
_BUILTINS: dict[str, Callable[[list[Value]], Value]] = {
    **dict.fromkeys(("super", "isinstance", "cast", "TypeVar"), lambda given: UNKNOWN),
    **dict.fromkeys(("copy", "deepcopy", "replace", "partial", "type"), lambda given: given[0]),
    **dict.fromkeys(
        ("list", "tuple", "set", "frozenset", "sorted", "reversed", "iter"),
        lambda given: wrapped(_items(given[0]), LIST),
    ),
    **dict.fromkeys(("next", "min", "max"), lambda given: _items(given[0])),
    "filter": lambda given: wrapped(_items(given[-1]), LIST),
    "map": lambda given: wrapped(then(given[0], CALL), LIST),
    "enumerate": lambda given: wrapped(tuple_of([NOTHING, _items(given[0])]), LIST),
    "zip": lambda given: wrapped(tuple_of(map(_items, given)), LIST),
}


@word_cache(4096)
def _parsed(annotation: str) -> ast.expr | None:
    try:
        return (
            ast.parse(f"({annotation})", mode="eval").body if len(annotation) <= _LONGEST_ANNOTATION else None
        )
    except (SyntaxError, ValueError, MemoryError):
        return None


def _is_type_alias(annotation: Node | None, right: Node) -> bool:
    return text(annotation).endswith("TypeAlias") or (
        right.type == "subscript" and _ALIASED_TYPE.match(text(right)) is not None
    )


def locate(modules: Modules, importer: str, name: str) -> Iterator[list[str]]:
    """`a.b` is a module, or something that the module `a` defines."""
    if name.startswith("."):
        folder, climbed = folder_of(importer), len(name) - len(name.lstrip(".")) - 1
        module = (*folder[: len(folder) - climbed], *filter(None, name.split(".")))
        yield from map(modules.exact, (module, module[:-1]))
    else:
        yield from modules.dotted(name, importer)


def _locate_module(modules: Modules, importer: str, name: str) -> Iterator[list[str]]:
    """The module itself, never the one above it. Its source comes before its stub."""
    last = name.rpartition(".")[2]
    for paths in locate(modules, importer, name):
        if paths and (not last or module_of(paths[0])[-1:] == (last,)):
            yield paths[:1]


def _submodules(path: str, name: str) -> Sequence[str]:
    folder, found, _ = path.rpartition("__init__.py")
    return (f"{folder}{name}.py", f"{folder}{name}/__init__.py") if found else ()


_BUILTIN_TYPES = (str, bytes, list, dict, set, int, io.TextIOWrapper, re.Pattern, re.Match, datetime, Logger)

PYTHON = Language(
    name="python",
    extensions="py pyi pyw",
    grammar="tree_sitter_python:language",
    query=_QUERY,
    locate=locate,
    semantics=Semantics(
        reader=_Reader,
        locate=_locate_module,
        submodules=_submodules,
        constructor="__init__",
        containers={
            (LIST, ENTER): (),  # a generator that `contextmanager` wraps
            **methods(LIST, "pop popleft"),
            **methods(LIST, "copy", LIST),
            **methods(MAP, "get pop setdefault"),
            **methods(MAP, "copy", MAP),
            **methods(MAP, "values", LIST),
            **methods(MAP, "items", LIST, position(1)),
            **methods(KEY, "keys", LIST),
            **methods(KEY, "items", LIST, position(0)),
        },
        builtin_members=frozenset(name for kind in _BUILTIN_TYPES for name in dir(kind)),
    ),
    test_header=r"\bdef test",
    test_files=r"(^|/)(test[^/]*|[^/]*_tests?\.py|tests?/.*)$",
)
