"""JavaScript, with JSX."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

from mimir.core.code import node_manifests
from mimir.core.code.imports import Modules
from mimir.core.code.languages.language import Language, Semantics
from mimir.core.code.resolution.expressions import (
    CALL,
    INDEX,
    INSTANCE,
    KEY,
    LIST,
    LOOP,
    MAP,
    NOTHING,
    PARAMETERS,
    SUPER,
    UNKNOWN,
    Value,
    class_of,
    either,
    member_key,
    methods,
    position,
    then,
    wrapped,
)
from mimir.core.code.resolution.reader import Function, Reader, Scope, parts, reads, text

if TYPE_CHECKING:
    from tree_sitter import Node

FUNCTION_VALUE = """[(arrow_function body: (_) @body) (function_expression body: (_) @body)
  (generator_function body: (_) @body)]"""
# A function that is passed to a wrapper or two, as in `memo(forwardRef(() => {}))`.
_WRAPPED = f"""(call_expression function: (_) @_wrapper
  arguments: (arguments . [{FUNCTION_VALUE} (call_expression arguments: (arguments . {FUNCTION_VALUE}))]))"""
_NOT_A_LOOP = r'(#not-match? @_wrapper "\\.(map|flatMap|filter|find|reduce|some|every|sort|then|catch)$")'
ECMASCRIPT = rf"""
(function_declaration name: (_) @name body: (_) @body) @function
(generator_function_declaration name: (_) @name body: (_) @body) @function
(method_definition name: (_) @name body: (_) @body) @function
(variable_declarator name: (identifier) @name value: {FUNCTION_VALUE}) @function
(assignment_expression left: (member_expression property: (_) @name) right: {FUNCTION_VALUE}) @function
(pair key: (property_identifier) @name value: (function_expression body: (_) @body)) @function
(export_statement "default" @name value: {FUNCTION_VALUE}) @function
((export_statement "default" @name value: {_WRAPPED}) @function {_NOT_A_LOOP})
(program (_ (variable_declarator name: (identifier) @name value: {_WRAPPED}) @function) {_NOT_A_LOOP})
(export_statement (_ (variable_declarator name: (identifier) @name value: {_WRAPPED}) @function) {_NOT_A_LOOP})
((call_expression function: (_) @_runner
  arguments: (arguments . [(string) (template_string)] @title {FUNCTION_VALUE})) @function
  (#match? @_runner "^(it|test)($|\\.(only|skip|each|for|concurrent|serial|failing|fails|skipIf|runIf)\\b)"))
(class_declaration name: (_) @name body: (_) @body) @class
(export_statement "default" @name value: (class body: (_) @body)) @class
(variable_declarator name: (identifier) @name value: (class body: (_) @body)) @class
(program (_ (variable_declarator name: (identifier) @name) @constant))
(export_statement (_ (variable_declarator name: (identifier) @name) @constant))
(import_statement source: (string (string_fragment) @import))
(export_statement source: (string (string_fragment) @import))
(call_expression function: (_) @_loader arguments: (arguments . (string (string_fragment) @import))
  (#any-of? @_loader "require" "import"))
"""
_QUERY = f"""{ECMASCRIPT}
(field_definition property: (_) @name value: {FUNCTION_VALUE}) @function
"""

EXPORTS = "export"  # a reserved word, so no name in a file can be it
GUARDED = "<is>"  # wraps the type in `x is Cart`, which a call of such a function gives its argument
_GUARD = re.compile(r"_?(is|has|assert)[A-Z]")
_DEFAULT = member_key(EXPORTS, "default")
_MOST_GIVEN = 4
_FUNCTIONS = ("arrow_function", "function_expression", "generator_function")
# The methods of arrays, sets and promises that call back with what they hold, and which parameters get it.
_PASSED_AS = {
    **dict.fromkeys(
        ["then", "forEach", "map", "flatMap", "filter", "find", "findLast", "findIndex", "some", "every"],
        (0,),
    ),
    **dict.fromkeys(("sort", "toSorted"), (0, 1)),
    "reduce": (1,),
}


class EcmaScriptReader(Reader):
    literals = "comment string number regex true false null undefined jsx_text jsx_closing_element"

    # Modules

    @reads("import_statement")
    def _import(self, node: Node) -> None:
        for clause in node.named_children:
            source = node.child_by_field_name("source") or clause.child_by_field_name("source")
            for each in parts(clause) if source and clause.type.endswith("_clause") else ():
                module = self.module(text(source)[1:-1])
                if each.type == "identifier":
                    self.alias(self.reserve(text(each)), then(module, ".default") + module)
                elif each.type == "namespace_import":
                    self.alias(self.reserve(text(each.named_children[-1])), module)
                for name, local in _specifiers(each):
                    self.alias(self.reserve(local), then(module, f".{name}"))

    @reads("export_statement")
    def _export(self, node: Node) -> None:
        self.read_all(node.children_by_field_name("decorator"))
        default = next((child for child in node.children if child.type in ("default", "=")), None)
        if declaration := node.child_by_field_name("declaration"):
            self.read(declaration)
            for name in _declared_names(declaration) if self.scope is self.top else ():
                self.alias(_DEFAULT if default else member_key(EXPORTS, name), (name,))
        elif default:
            self._export_value(
                node.child_by_field_name("value") or node.named_children[-1], _DEFAULT, default
            )
        elif self.scope is self.top:
            self._export_names(node)

    def _export_names(self, node: Node) -> None:
        source = text(node.child_by_field_name("source"))[1:-1]
        module = self.module(source) if source else NOTHING
        clause = next((each for each in parts(node) if each.type != "string"), None)
        if clause is None:
            self.stars.append(source)
        elif clause.type == "namespace_export":
            self.alias(member_key(EXPORTS, _name(clause.named_children[-1])), module)
        for name, exported in _specifiers(clause):
            self.alias(member_key(EXPORTS, exported), then(module, f".{name}") if module else (name,))

    def _export_value(self, node: Node, key: str, name: Node | None) -> Value:
        """A name is exported as itself, and anything else as a new thing."""
        if node.type in ("identifier", "shorthand_property_identifier"):
            self.alias(key, value := self.peek(text(node)))
        elif node.type == "class":
            self.declare(key, value := self._class_body(node, key), name)
        else:
            self.declare(key, value := self.read(node), name)
            if node.type == "call_expression":  # as in `export default connect(options)(Page)`
                self.alias(
                    key, either(self.peek(text(it)) for it in _arguments(node) if it.type == "identifier")
                )
        return value

    def _export_common(self, node: Node) -> Value:
        """`module.exports = node`."""
        if node.type == "object":
            return self._object(node, EXPORTS)
        if source := _required(node):
            self.stars.append(source)
        return self._export_value(node, _DEFAULT, None)

    # Scopes and variables

    @reads("statement_block switch_body for_statement class_static_block")
    def _block(self, node: Node) -> None:
        outer = self._open(node, self.scope.function)
        self.read_statements(node)
        self.scope = outer

    def _open(self, node: Node, function: Function) -> Scope:
        """Outside a function that is a symbol, as in `describe`, a scope's names may be symbols themselves."""
        return self.enter(None if self.in_function(node) else self.unnamed(node), function)

    def read_statements(self, node: Node) -> None:
        """A name can be used above the statement that declares it."""
        statements = node.named_children
        for name in (name for each in statements for name in _declared_names(each)):
            if self.scope.owner is None:
                self.scope.names.setdefault(name, UNKNOWN)
            else:
                self.reserve(name)
        self.read_all(statements)

    @reads("variable_declarator")
    def _variable(self, node: Node) -> None:
        name, given = node.child_by_field_name("name"), node.child_by_field_name("value")
        if name and given and given.type == "class" and self.scope.owner is not None:
            self.bind(name, self._class_body(given, self.key_for(name, node)))
        elif name and given and _required(given) and self.scope is self.top:
            self._destructure(name, self.read(given), imported=True)
        else:
            declared = self.read_field(node, "type")
            value = self.read_as(given, declared)
            self._destructure(name, value if declared == UNKNOWN else declared, typed=declared != UNKNOWN)

    def _destructure(
        self, pattern: Node | None, value: Value, *, typed: bool = False, imported: bool = False
    ) -> None:
        pending = [(pattern, value)]
        while pending:
            node, value = pending.pop()
            if node is None:
                continue
            if node.type not in ("identifier", "shorthand_property_identifier_pattern"):
                pending += self._subpatterns(node, value, imported=imported)
            elif imported:
                self.alias(self.reserve(text(node)), value)
                self.declare(text(node), NOTHING, node)
            else:
                self.bind(node, value, typed=typed)

    def _subpatterns(
        self, node: Node, value: Value, *, imported: bool
    ) -> Iterator[tuple[Node | None, Value]]:
        match node.type:
            case "object_pattern":
                for each in parts(node):
                    key = each.child_by_field_name("key") or each.child_by_field_name("left") or each
                    if each.type == "rest_pattern" or key.type == "computed_property_name":
                        yield each, value
                    else:
                        yield each, then(value, f".{_name(key)}") if imported else self.member(value, key)
            case "array_pattern":
                at = 0
                for each in node.children:
                    at += each.type == ","
                    yield each, value if each.type == "rest_pattern" else then(value, position(at))
            case "assignment_pattern" | "object_assignment_pattern":
                yield (
                    node.child_by_field_name("left"),
                    either([value, self.read_field(node, "right")]) or value,
                )
            case "pair_pattern":
                yield node.child_by_field_name("value"), value
            case "rest_pattern":
                yield from ((each, value) for each in parts(node))

    @reads("for_in_statement")
    def _for(self, node: Node) -> None:
        outer = self._open(node, self.scope.function)
        items = then(self.read_field(node, "right"), LOOP)
        is_of = text(node.child_by_field_name("operator")) == "of"
        self._destructure(node.child_by_field_name("left"), items if is_of else NOTHING)
        self.read_field(node, "body")
        self.scope = outer

    @reads("catch_clause")
    def _catch(self, node: Node) -> None:
        outer = self.enter()
        self._destructure(node.child_by_field_name("parameter"), UNKNOWN)
        self.read_field(node, "body")
        self.scope = outer

    @reads("assignment_expression")
    def _assignment(self, node: Node) -> Value:
        left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
        if left and right and left.type == "member_expression":
            return self._assign_member(left, right)
        value = self.read(right)
        self.read(left)
        if left and left.type == "identifier":
            if (scope := self.scope_of(text(left))) and scope.owner is not None:
                self.declare(member_key(scope.owner, text(left)), value)
            else:
                self.widen(text(left), value)
        return value

    def _assign_member(self, left: Node, right: Node) -> Value:
        holder, name = text(left.child_by_field_name("object")), left.child_by_field_name("property")
        if text(left) == "module.exports":
            value = self._export_common(right)
            self.declare(_DEFAULT, NOTHING, name)
            return value
        if holder in ("exports", "module.exports"):
            return self._export_value(right, member_key(EXPORTS, text(name)), name)
        is_function = right.type in _FUNCTIONS
        owner = self._extended(holder.removesuffix(".prototype")) if is_function else None
        if owner:
            value = self.read_function(right, Function((f"#{owner} {INSTANCE}",), owner))
        else:
            value, holding = self.read(right), self.read_field(left, "object")
            if not (name and self.is_symbol(name)):
                self.member(holding, name)
            owner = class_of(holding) or (self.unnamed(left) if name and self.is_symbol(name) else None)
        if owner:
            self.declare(member_key(owner, text(name)), value, name)
        return value

    def _extended(self, name: str) -> str | None:
        """The key of a function or object that is given a method, which makes it a class of sorts."""
        scope = self.scope_of(name)
        if scope is None or scope.owner is None:
            return None
        self.declare(key := member_key(scope.owner, name), (f"#{key}",))
        return key

    # Functions and classes

    @reads("function_declaration generator_function_declaration")
    def _named_function(self, node: Node) -> None:
        name = node.child_by_field_name("name")
        is_constructor = text(name)[:1].isupper() and self.scope.owner is not None
        key = self.key_for(name, node) if is_constructor else None
        self.bind(
            name, self.read_function(node, Function((f"#{key} {INSTANCE}",), key) if key else Function())
        )

    @reads("arrow_function function_expression generator_function")
    def _function_value(self, node: Node, given: Sequence[Value] = (), expected: Value = UNKNOWN) -> Value:
        around = self.scope.function
        function = Function(around.this, around.owner) if node.type == "arrow_function" else Function()
        function.expected = expected
        return self.read_function(node, function, given)

    def read_as(self, node: Node | None, expected: Value) -> Value:
        """Reads a value whose type is known from where it stands, which gives a callback its parameters' types."""
        if node is None or not expected or expected == UNKNOWN:
            return self.read(node)
        if node.type in _FUNCTIONS:
            return self.read(
                node, partial(self._function_value, given=_given(expected), expected=then(expected, CALL))
            )
        return self.read(node, partial(self._object, expected=expected) if node.type == "object" else None)

    def _read_arguments(self, call: Node, callee: Value, callback: Value = NOTHING) -> list[Value]:
        """The first may also be a `callback` of that type."""
        return [
            self.read_as(each, then(callee, f"{PARAMETERS} .{at}") + (NOTHING if at else callback))
            for at, each in enumerate(_arguments(call))
        ]

    def read_function(self, node: Node, function: Function, given: Sequence[Value] = ()) -> Value:
        result = wrapped(self._read_result(node, function, given), CALL)
        return result + wrapped(self._parameters_of(node, function), PARAMETERS)

    def _parameters_of(self, node: Node, function: Function) -> Value:
        """A namespace for the declared types of a function's parameters, if any may be the project's."""
        known = [
            (at, value) for at, value in enumerate(function.parameters) if value not in (UNKNOWN, NOTHING)
        ]
        key = self.unnamed(node) if known else ""
        for at, value in known:
            self.declare(member_key(key, str(at)), value)
        return (f"#{key}",) if known else NOTHING

    def _read_result(self, node: Node, function: Function, given: Sequence[Value] = ()) -> Value:
        """Reads a function whose first parameters are `given` these values, and gives what it returns."""
        body = node.child_by_field_name("body")
        outer = self._open(body, function) if body else self.enter(None, function)
        if node.type == "function_expression":
            self.bind(node.child_by_field_name("name"), UNKNOWN)
        self.read_field(node, "type_parameters")
        single = node.child_by_field_name("parameter")
        for at, each in enumerate([single] if single else parts(node.child_by_field_name("parameters"))):
            self.read_parameter(each, given[at] if at < len(given) else UNKNOWN)
        declared = self.read_field(node, "return_type")
        if declared != UNKNOWN:
            function.expected = declared
        if body and body.type == "statement_block":
            self.read_statements(body)
        else:
            function.results.append(self.read_as(body, function.expected))
        self.scope = outer
        return either(function.results) if declared == UNKNOWN else declared

    def read_parameter(self, node: Node, value: Value, *, typed: bool = False) -> None:
        self._destructure(node, value, typed=typed)

    @reads("return_statement")
    def _return(self, node: Node) -> None:
        function = self.scope.function
        function.results += [self.read_as(each, function.expected) for each in parts(node)]

    @reads("class_declaration abstract_class_declaration")
    def _named_class(self, node: Node) -> None:
        name = node.child_by_field_name("name")
        key = self.key_for(name, node)
        self.bind(name, (f"#{key}",))
        self._class_body(node, key)

    @reads("class")
    def _class_body(self, node: Node, key: str = "") -> Value:
        key = key or self.unnamed(node)
        outer = self.enter(None, Function((f"#{key} {INSTANCE}",), key))
        if node.type == "class":
            self.bind(node.child_by_field_name("name"), (f"#{key}",))
        self.read_all([child for child in node.named_children if not child.type.endswith("identifier")])
        self.scope = outer
        return (f"#{key}",)

    @reads("class_heritage")
    def _heritage(self, node: Node) -> None:
        for clause in parts(node):
            if clause.type == "implements_clause":
                self.inherit("interfaces", parts(clause))
            else:
                self.inherit("bases", [clause.child_by_field_name("value") or clause])
                self.read_field(clause, "type_arguments")

    def inherit(self, field: str, nodes: list[Node]) -> None:
        """Adds to the `bases` or the `interfaces` of the class that is being read."""
        values = [each for node in nodes for each in self.read(node)]
        if key := self.scope.function.owner:
            known = getattr(self.declarations.get(key), field, ())
            self.amend(key, **{field: (*known, *values)})

    @reads("method_definition method_signature abstract_method_signature")
    def _method(self, node: Node, given: Sequence[Value] = ()) -> None:
        around, name = self.scope.function, node.child_by_field_name("name")
        value = self.read_function(node, Function(around.this, around.owner), given)
        keywords = {child.type for child in node.children}
        if keywords & {"get", "set"}:
            value = then(value, CALL) if "get" in keywords else NOTHING
        self.declare_member(name, value, typed=True)
        if "Symbol.iterator" in text(name) and around.owner:
            self.declare(member_key(around.owner, LOOP), then(value, f"{CALL} {LOOP}"))
        if text(name) == "constructor" and around.owner:
            self.declare(member_key(around.owner, PARAMETERS), then(value, PARAMETERS))

    @reads("field_definition public_field_definition property_signature")
    def _field(self, node: Node) -> None:
        self.read_all(node.children_by_field_name("decorator"))
        declared = self.read_field(node, "type")
        value = self.read_as(node.child_by_field_name("value"), declared)
        name = node.child_by_field_name("name") or node.child_by_field_name("property")
        self.declare_member(name, value if declared == UNKNOWN else declared, typed=declared != UNKNOWN)

    def declare_member(self, name: Node | None, value: Value, *, typed: bool = False) -> None:
        if name and name.type == "computed_property_name":
            self.read(name)
        if name and (owner := self.scope.function.owner):
            self.declare(member_key(owner, _name(name)), value, name, typed=typed)

    @reads("object")
    def _object(self, node: Node, key: str = "", expected: Value = NOTHING) -> Value:
        """An object is a namespace of its own, which inherits from whatever is spread into it."""
        key = key or self.unnamed(node)
        this = (f"#{key} {INSTANCE}",)
        spread: list[Value] = []
        for each in parts(node):
            name = each.child_by_field_name("key") or each.child_by_field_name("name") or each
            given, wanted = each.child_by_field_name("value") or each, then(expected, f":{_name(name)}")
            if each.type == "method_definition":
                outer = self.enter(None, Function(this, key))
                self._method(each, _given(wanted))
                self.scope = outer
            elif each.type == "spread_element":
                spread.append(self.read_either(parts(each)))
            elif key == EXPORTS:
                self._export_value(given, member_key(key, _name(name)), name)
            elif given.type == "function_expression":
                value = self.read_function(given, Function(this, key), _given(wanted))
                self.declare(member_key(key, _name(name)), value, name)
            elif value := self.read_as(given, wanted):
                self.declare(member_key(key, _name(name)), value)
            if name.type == "computed_property_name":
                self.read(name)
        if spread:
            self.amend(key, bases=either(spread))
        return this if node.named_child_count else UNKNOWN

    # Expressions

    @reads("identifier shorthand_property_identifier")
    def _identifier(self, node: Node) -> Value:
        return self.mention(node, text(node))

    @reads("this")
    def _this(self, _: Node) -> Value:
        return self.scope.function.this

    @reads("super")
    def _super(self, _: Node) -> Value:
        return (f"#{owner} {SUPER}",) if (owner := self.scope.function.owner) else UNKNOWN

    @reads("member_expression")
    def _member(self, node: Node) -> Value:
        holder, name = self.read_field(node, "object"), node.child_by_field_name("property")
        return holder if text(name) in ("prototype", "constructor") else self.member(holder, name)

    @reads("subscript_expression")
    def _subscript(self, node: Node) -> Value:
        holder, index = self.read_field(node, "object"), node.child_by_field_name("index")
        self.read(index)
        if index and index.type == "string":
            return self.use(index, then(holder, f".{_name(index)}"))
        return then(holder, position(int(text(index))) if re.fullmatch(r"\d", text(index)) else INDEX)

    @reads("call_expression")
    def _call(self, node: Node) -> Value:
        function = node.child_by_field_name("function")
        if source := _required(node):
            return (module := self.module(source)) + then(module, ".default")
        self.read_field(node, "type_arguments")
        if function and function.type == "member_expression":
            return self._call_method(function, node)
        callee = self.read(function)
        if function and function.type == "super":
            self.use(node, then(callee, ".constructor"))
        self._read_arguments(node, callee)
        result = then(callee, CALL)
        if _GUARD.match(text(function)) and (arguments := _arguments(node)):
            self.widen(text(arguments[0]), then(result, GUARDED))
        return result

    def _call_method(self, function: Node, call: Node) -> Value:
        """The standard methods that pass a value on, to a callback or as their result, are known."""
        holder, property = self.read_field(function, "object"), function.child_by_field_name("property")
        name = text(property)
        callee = self.member(holder, property)
        values = self._read_arguments(call, callee, _callback(name, holder))
        result = then(callee, CALL)
        match holder, name, values:
            case (("Object",), "assign" | "freeze" | "create" | "seal", _) | (("Promise",), "resolve", _):
                return either(values)
            case ("Object",), "values", [first]:
                return wrapped(then(first, INDEX), LIST)
            case ("Object",), "entries", [first]:
                return wrapped(wrapped(then(first, INDEX), position(1)), LIST)
            case ("Array",), "from", [first]:
                return wrapped(then(first, LOOP), LIST)
            case _, "map", [callback]:
                return either([result, wrapped(then(callback, CALL), LIST)])
        return result

    @reads("new_expression")
    def _new(self, node: Node) -> Value:
        built = self.read_field(node, "constructor")
        arguments = self._read_arguments(node, then(built, INSTANCE))
        self.use(node, then(built, CALL))
        if built == ("Proxy",) and arguments:
            return arguments[0]
        if built in (("Set",), ("Map",)) and not node.child_by_field_name("type_arguments"):
            return arguments[0] if arguments else wrapped(UNKNOWN, LIST if built == ("Set",) else MAP)
        return self.instance(built, node)

    def instance(self, built: Value, node: Node) -> Value:
        return then(built, INSTANCE)

    @reads("parenthesized_expression await_expression non_null_expression")
    def _any_part(self, node: Node) -> Value:
        return self.read_either(parts(node))

    @reads("ternary_expression")
    def _ternary(self, node: Node) -> Value:
        self.read_field(node, "condition")
        return either([self.read_field(node, "consequence"), self.read_field(node, "alternative")])

    @reads("binary_expression")
    def _binary(self, node: Node) -> Value:
        left, right = self.read_field(node, "left"), self.read_field(node, "right")
        match text(node.child_by_field_name("operator")):
            case "||" | "??":
                return either([left, right])
            case "&&":
                return right
            case "instanceof":
                self.widen(text(node.child_by_field_name("left")), then(right, INSTANCE))
        return NOTHING

    @reads("array")
    def _array(self, node: Node) -> Value:
        return wrapped(self.read_either(parts(node)) if node.named_child_count else UNKNOWN, LIST)

    @reads("spread_element")
    def _spread(self, node: Node) -> Value:
        return then(self.read_either(parts(node)), LOOP)

    @reads("jsx_opening_element jsx_self_closing_element")
    def _element(self, node: Node) -> None:
        """A tag in lower case is HTML's."""
        self.read_all(
            [it for it in node.named_children if it.type != "identifier" or not text(it)[:1].islower()]
        )


def _callback(method: str, holder: Value) -> Value:
    """The type of the function that a standard method calls back, as `forEach` does with each item."""
    passed = holder if method == "then" else then(holder, INDEX)
    return either(wrapped(wrapped(passed, f".{at}"), PARAMETERS) for at in _PASSED_AS.get(method, ()))


def _given(function: Value) -> list[Value]:
    """The values of the first parameters of a function of this type."""
    return [then(function, f"{PARAMETERS} .{at}") or UNKNOWN for at in range(_MOST_GIVEN)]


def _name(node: Node | None) -> str:
    return "".join(text(node).strip("'\"").split())


def _arguments(call: Node) -> list[Node]:
    """Those of a tagged template are its substitutions."""
    return parts(call.child_by_field_name("arguments"))


def _required(node: Node) -> str:
    """The module in `require("module")` or `import("module")`."""
    if node.type != "call_expression" or text(node.child_by_field_name("function")) not in (
        "require",
        "import",
    ):
        return ""
    return next((text(each)[1:-1] for each in _arguments(node) if each.type == "string"), "")


def _specifiers(node: Node | None) -> Iterator[tuple[str, str]]:
    """Each name in `{a, b as c}`, with what it becomes."""
    for each in parts(node):
        if name := _name(each.child_by_field_name("name")):
            yield name, _name(each.child_by_field_name("alias")) or name


def _declared_names(statement: Node) -> Iterator[str]:
    if not statement.type.endswith(("_declaration", "_signature", "module", "export_statement")):
        return
    pending = [statement]
    while pending:
        node = pending.pop()
        if node.type.endswith(("identifier", "identifier_pattern")):
            yield text(node).partition(".")[0]
        elif inner := next(
            filter(None, map(node.child_by_field_name, ("name", "declaration", "left"))), None
        ):
            pending.append(inner)
        elif node.type == "pair_pattern":
            pending += node.children_by_field_name("value")
        elif node.type.endswith(("_declaration", "_pattern")):
            pending += node.named_children


def locate(modules: Modules, importer: str, name: str) -> Iterator[list[str]]:
    """A name that is not relative is a package, unless a manifest says otherwise or it starts `@/` or `~/`."""
    if not name.startswith("."):
        yield from map(modules.at, modules.configured(node_manifests.NodeManifests).places(importer, name))
    if name.partition("/")[0] == "$lib":  # SvelteKit's, whose tsconfig is generated
        name = name.replace("$lib", "~/src/lib", 1)
    if name.startswith((".", "@/", "~/")):
        for written in (name, f"{name}.d"):
            yield from modules.by_path(importer, written)


_BUILTIN_MEMBERS = """
abort add addEventListener append apply assign at bind call catch clear close concat debug delete emit end
entries error every exec fill filter finally find findIndex flat flatMap focus forEach get has includes indexOf
info join json keys length log map match next off on once parse pipe pop push read reduce reject remove
removeEventListener replace resolve reverse send set shift size slice some sort splice split startsWith test
text then toJSON toString trim unshift valueOf values warn write
"""
SEMANTICS = Semantics(
    reader=EcmaScriptReader,
    locate=locate,
    exports=EXPORTS,
    constructor="constructor",
    containers={
        **methods(LIST, "at find findLast pop shift"),
        **methods(LIST, "concat filter reverse slice sort splice toReversed toSorted values", LIST),
        **methods(LIST, "entries", LIST, position(1)),
        **methods(MAP, "get"),
        **methods(MAP, "values", LIST),
        **methods(MAP, "entries", LIST, position(1)),
        **methods(KEY, "keys", LIST),
        **methods(KEY, "entries", LIST, position(0)),
        (MAP, LOOP): (position(1),),
        (KEY, LOOP): (position(0),),
        **methods(CALL, "call apply"),
        **methods(CALL, "bind", CALL),
    },
    builtin_members=frozenset(_BUILTIN_MEMBERS.split()),
)

JAVASCRIPT = Language(
    name="javascript",
    extensions="js jsx mjs cjs",
    grammar="tree_sitter_javascript:language",
    query=_QUERY,
    locate=locate,
    semantics=SEMANTICS,
    manifests=node_manifests.PATTERN,
)
