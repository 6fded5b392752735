"""Writes the files that follow from the code: `make generate`. A test fails when they drift."""

import inspect
import json
import re
from collections import defaultdict
from enum import Enum
from pathlib import Path
from pkgutil import resolve_name
from types import NoneType, UnionType
from typing import Annotated, Literal, Union, get_args, get_origin

import typer
from graphql import GraphQLObjectType, GraphQLUnionType, get_named_type, is_non_null_type, parse, print_ast
from graphql.pyutils import Undefined
from pydantic import BaseModel
from pydantic.alias_generators import to_camel

import mimir
from mimir.api.schema.fields import GROUPS
from mimir.api.schema.root import schema
from mimir.cli.app import COMMANDS, app
from mimir.cli.commands.local.config import SECTIONS

ROOT = Path(__file__).parent.parent


def selection(kind, fragments):
    """Every field of a type. A record's are in a fragment of its name, which is added to `fragments`."""
    kind = get_named_type(kind)
    if isinstance(kind, GraphQLUnionType):
        return "{" + " ".join(selection(member, fragments)[1:-1] for member in kind.types) + "}"
    if not isinstance(kind, GraphQLObjectType):
        return ""
    fields = (
        "{" + " ".join(f"{name} {selection(it.type, fragments)}" for name, it in kind.fields.items()) + "}"
    )
    if kind.name.endswith(("Payload", "Page")):
        return fields
    fragments[kind.name] = f"fragment {kind.name} on {kind.name} {fields}"
    return f"{{ ...{kind.name} }}"


def root_fields():
    """(query or mutation, name, field) for every field at the top of the schema."""
    for root in (schema._schema.query_type, schema._schema.mutation_type):
        for name, field in root.fields.items():
            yield root.name.lower(), name, field


def is_required(argument):
    has_default = argument.default_value is not Undefined or getattr(argument, "default", None) is not None
    return is_non_null_type(argument.type) and not has_default


def operation(keyword, name, field, fragments):
    types = {
        it: str(arg.type) if is_required(arg) else str(arg.type).rstrip("!") for it, arg in field.args.items()
    }
    variables = f"({', '.join(f'${it}: {kind}' for it, kind in types.items())})" if types else ""
    arguments = f"({', '.join(f'{it}: ${it}' for it in types)})" if types else ""
    fields = selection(field.type, fragments)
    return f"{keyword} {name[0].upper()}{name[1:]}{variables} {{ {name}{arguments} {fields} }}"


def operations():
    """A file for each group of fields, and one for the fragments that they share."""
    groups, fragments = defaultdict(list), {}
    for keyword, name, field in root_fields():
        groups[GROUPS[name]].append(operation(keyword, name, field, fragments))
    groups["fragments"] = sorted(fragments.values())
    return {
        f"graphql/operations/{group}.graphql": print_ast(parse("\n".join(it))) + "\n"
        for group, it in groups.items()
    }


def command_reference():
    root = typer.main.get_command(app)
    lines = [
        "# Commands",
        "",
        "With any command, `--project NAME` and `--url URL` choose where it acts.",
        "",
    ]
    for heading, names in COMMANDS.items():
        lines += [f"## {heading}", ""] if names else []
        for name in names:
            lines += describe(f"mimir {name}", root.get_command(None, name))
    return "\n".join(lines)


def describe(path, command):
    if children := getattr(command, "commands", None):
        visible = {name: child for name, child in children.items() if not child.hidden}
        return [line for name, child in visible.items() for line in describe(f"{path} {name}", child)]
    arguments = [it for it in command.params if it.param_type_name == "argument"]
    options = [it for it in command.params if it.param_type_name == "option" and not it.hidden]
    usage = [
        (it.metavar or it.name.upper()) if it.required else f"[{it.metavar or it.name.upper()}]"
        for it in arguments
    ]
    lines = [f"### {' '.join([path, *usage])}", "", (command.help or "").strip(), ""]
    for option in options:
        flags = ", ".join(f"`{flag}`" for flag in [*option.opts, *option.secondary_opts])
        shown = isinstance(option.default, str | int | float) and option.default not in ("", False)
        default = f" Default: {option.default}." if shown else ""
        lines.append(re.sub(r":? *$", "", f"- {flags}: {option.help or ''}{default}"))
    return [*lines, ""] if options else lines


def graphql_reference():
    groups = defaultdict(list)
    for keyword, name, field in root_fields():
        arguments = ", ".join(
            f"{it}: {arg.type if is_required(arg) else str(arg.type).rstrip('!')}"
            for it, arg in field.args.items()
        )
        signature = f"{keyword} {name}{f'({arguments})' if arguments else ''}: {field.type}"
        groups[GROUPS[name]] += [f"### {name}", "", f"`{signature}`", "", field.description or "", ""]
    lines = [
        "# GraphQL reference",
        "",
        "Every query and mutation. An argument without `!` may be left out. The types are in",
        "[the schema](../graphql/schema.graphql), and [the API](api.md) says how to send a request.",
        "",
    ]
    for group, fields in sorted(groups.items()):
        lines += [f"## {group.capitalize()}", "", *fields]
    return "\n".join(lines)


def python_reference():
    lines = [
        "# Python reference",
        "",
        "Every name in `mimir.__all__`. A record's field that ends in `= ...` may be left out.",
        "[The API](api.md#python) has an example.",
        "",
    ]
    groups = {"Classes and functions": [], "Records": [], "Choices": []}
    for name in sorted(mimir.__all__, key=lambda it: (it != "Client", it)):
        it = getattr(mimir, name)
        head = [f"### {name}", "", inspect.cleandoc(it.__doc__ or ""), ""]
        if inspect.isfunction(it):
            groups["Classes and functions"] += [*head, f"`{call(name, it)}`", ""]
        elif issubclass(it, Enum):
            groups["Choices"] += [*head, ", ".join(f"`{member.value}`" for member in it), ""]
        elif issubclass(it, BaseModel):
            fields = [
                f"- `{key}: {type_name(field.annotation)}{' = ...' * (not field.is_required())}`"
                + (f": {field.description}" if field.description else "")
                for key, field in it.model_fields.items()
            ]
            groups["Records"] += [*head, *fields, ""]
        else:
            groups["Classes and functions"] += [*head, *([] if it is mimir.AsyncClient else methods(it)), ""]
    for heading, entries in groups.items():
        lines += [f"## {heading}", "", *entries]
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines))


def type_name(kind):
    """An annotation without its modules and constraints, and the same in every version of Python."""
    origin, arguments = get_origin(kind), get_args(kind)
    if origin is Annotated:
        return type_name(arguments[0])
    if origin in (Union, UnionType):
        return " | ".join(map(type_name, arguments))
    if origin is Literal:
        return " | ".join(map(json.dumps, arguments))
    if origin:
        return f"{origin.__name__}[{', '.join(map(type_name, arguments))}]"
    return {NoneType: "None", ...: "..."}.get(kind) or getattr(kind, "__name__", None) or kind.__forward_arg__


def methods(kind):
    """A line for the constructor and each public method. A client's method is described by its field."""
    fields = {name: field.description for _, name, field in root_fields()} if kind is mimir.Client else {}
    for name, member in inspect.getmembers(kind):
        function = member.fget if isinstance(member, property) else member
        is_ours = inspect.isroutine(function) and (getattr(function, "__module__", "") or "").startswith(
            "mimir"
        )
        if not is_ours or (name.startswith("_") and name not in ("__init__", "__call__")):
            continue
        label = {"__init__": kind.__name__, "__call__": kind.__name__.lower()}.get(name, name)
        shown = name if isinstance(member, property) else call(label, function)
        text = function.__doc__ or fields.get(to_camel(name)) or ""
        yield f"- `{shown}`: {' '.join(text.split())}".rstrip(": ")


def call(name, function):
    """The signature as it is written in the source, with no modules and no `self`."""
    signature = inspect.signature(function)
    parameters = [it for it in signature.parameters.values() if it.name != "self"]
    text = str(signature.replace(parameters=parameters))
    text = re.sub(r"<(\w+\.\w+): [^>]*>", r"\1", text)
    text = re.sub(r"<function (\w+) at \w+>", r"\1", text)
    text = re.sub(r"\b(mimir|collections|typing|pathlib|os|datetime|httpx)(\.[a-z_]+)*\.(?=\w)", "", text)
    text = re.sub(r"-> Call\[(.*)\]$", r"-> \1", text).removesuffix(" -> None")
    return f"{'async ' * inspect.iscoroutinefunction(function)}{name}{text}"


def settings_reference():
    lines = [
        "# Settings",
        "",
        "A flag comes first, then a variable, then the nearest `mimir.toml`, then the default. In a variable, a list",
        "or a table is written as JSON. `mimir config` shows each value and where it came from.",
        "",
        "A setting with no key is never read from `mimir.toml`, so that a repository cannot send your key elsewhere.",
        "",
    ]
    for section in map(resolve_name, SECTIONS):
        lines += [f"## [{section.table}]" if section.table else "## Project and server", ""]
        lines += [inspect.cleandoc(section.__doc__), ""] if section.__doc__ else []
        lines += ["| Key | Variable | Default | Meaning |", "|---|---|---|---|"]
        for name, field in section.model_fields.items():
            key = "" if name in section.never_from_file else f"`{name}`"
            is_plain = isinstance(field.default, str | int | float)
            default = f"`{json.dumps(field.default)}`" if is_plain else ""
            lines.append(f"| {key} | `{section.variable(name)}` | {default} | {field.description or ''} |")
        lines.append("")
    return "\n".join(lines)


def generated():
    return {
        "graphql/schema.graphql": schema.as_str() + "\n",
        "docs/commands.md": command_reference(),
        "docs/graphql.md": graphql_reference(),
        "docs/python.md": python_reference(),
        "docs/settings.md": settings_reference(),
    } | operations()


if __name__ == "__main__":
    for stale in (ROOT / "graphql/operations").glob("*.graphql"):
        stale.unlink()
    for path, text in generated().items():
        (ROOT / path).parent.mkdir(parents=True, exist_ok=True)
        (ROOT / path).write_text(text, "utf-8")
