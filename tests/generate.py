"""Writes the files that follow from the code: `make generate`. A test fails when they drift."""

import re
from collections import defaultdict
from pathlib import Path

import typer
from graphql import GraphQLObjectType, GraphQLUnionType, get_named_type, is_non_null_type, parse, print_ast
from graphql.pyutils import Undefined

from mimir.api.schema.fields import GROUPS
from mimir.api.schema.root import schema
from mimir.cli.app import COMMANDS, app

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


def generated():
    files = {"graphql/schema.graphql": schema.as_str() + "\n", "docs/commands.md": command_reference()}
    return files | operations()


if __name__ == "__main__":
    for stale in (ROOT / "graphql/operations").glob("*.graphql"):
        stale.unlink()
    for path, text in generated().items():
        (ROOT / path).parent.mkdir(parents=True, exist_ok=True)
        (ROOT / path).write_text(text, "utf-8")
