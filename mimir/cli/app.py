"""The table of commands. A command's module is imported only when it runs, or for `mimir --help`."""

from copy import copy
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

import mimir

# Heading in the help -> command -> `module:attribute` under commands/, a function or a Typer group.
COMMANDS: dict[str, dict[str, str]] = {
    "Start": {
        "demo": "local.demo:demo",
        "init": "local.init:init",
        "open": "local.console:open_console",
    },
    "Plan": {
        "plan": "plans.planning:plan",
        "import": "plans.import_export:import_plan",
        "export": "plans.import_export:export",
        "sync": "plans.sync:sync",
        "task": "work.tasks:app",
        "research": "work.notes:research",
        "note": "work.notes:app",
        "rule": "work.rules:app",
        "file": "work.files:app",
        "link": "work.links:app",
        "subgraph": "work.subgraphs:app",
        "search": "work.search:search",
        "batch": "plans.import_export:batch",
        "project": "access.projects:app",
        "key": "access.keys:app",
    },
    "Contexts": {
        "context": "contexts:context",
        "brief": "briefings:brief",
        "read": "briefings:read",
        "validate": "contexts:validate",
        "scope": "contexts:scope",
    },
    "Work": {
        "mcp": "work.mcp:mcp",
        "work": "work.run:work",
        "report": "work.report:report",
        "pr": "work.pull_request:pr",
        "hook": "work.start_hook:hook",
        "logs": "work.attempts:logs",
        "diff": "work.attempts:diff",
        "progress": "work.progress:progress",
        "schedule": "work.progress:schedule",
        "why": "work.progress:why",
        "events": "work.progress:events",
    },
    "Code": {
        "index": "code:index",
        "impact": "code:impact",
        "blame": "history:blame",
        "compose": "compositions.compose:app",
        "preset": "compositions.presets:app",
        "suggest": "code:suggest",
    },
    "Conversations and memory": {
        "compact": "conversations.compact:compact",
        "tokens": "conversations.compact:tokens",
        "conversation": "conversations.stored:app",
        "memory": "memory:app",
    },
    "Server": {
        "up": "local.server:up",
        "down": "local.server:down",
        "status": "local.server:status",
        "serve": "local.server:serve",
        "config": "local.config:config",
        "doctor": "local.doctor:doctor",
        "browser": "local.browser:browser",
        "backup": "local.backup:backup",
        "restore": "local.backup:restore",
        "uninstall": "local.uninstall:uninstall",
    },
}


class _LazyGroup(TyperGroup):
    def list_commands(self, ctx: Any) -> list[str]:
        return [name for commands in COMMANDS.values() for name in commands]

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        for heading, commands in COMMANDS.items():
            if cmd_name in commands:
                return self._with_flags(_load(cmd_name, commands[cmd_name], heading))
        # An unknown name: load every command, so that the nearest can be suggested.
        self.commands = {name: self.get_command(ctx, name) for name in self.list_commands(ctx)}
        return None

    def _with_flags(self, command: Any) -> Any:
        """People also write --project and --url after the command's name."""
        for flag in (copy(it) for it in self.params if it.name in ("project", "url")):
            vars(flag).update(hidden=True, expose_value=False)
            command.params.append(flag)
        for subcommand in getattr(command, "commands", {}).values():
            self._with_flags(subcommand)
        return command


def _load(name: str, place: str, heading: str) -> Any:
    module, attribute = place.split(":")
    target = getattr(import_module(f"mimir.cli.commands.{module}"), attribute)
    holder = typer.Typer(rich_markup_mode="markdown")
    if isinstance(target, typer.Typer):
        holder.add_typer(target, name=name, rich_help_panel=heading, no_args_is_help=True)
    else:
        holder.command(name, rich_help_panel=heading)(target)
    return typer.main.get_group(holder).commands[name]


app = typer.Typer(
    cls=_LazyGroup,
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode="markdown",
)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"mimir {mimir.__version__}")
        raise typer.Exit


def _remember(flag: typer.CallbackParam, value: str | None) -> None:
    from mimir.cli.support import session

    if value is not None:
        session.flags[str(flag.name)] = value


@app.callback()
def _root(
    project: Annotated[
        str | None, typer.Option("--project", "-p", callback=_remember, help="The project to work on.")
    ] = None,
    url: Annotated[str | None, typer.Option(callback=_remember, help="A running server to use.")] = None,
    _: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """The shared memory of a team of coding agents. Try `mimir demo` first."""
