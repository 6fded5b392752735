"""`mimir init`."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from pathlib import Path
from typing import Annotated

import typer

from mimir.cli.commands.code import describe_scan, progress_bar
from mimir.cli.commands.plans.import_export import describe_import
from mimir.cli.commands.plans.sync import describe_sync
from mimir.cli.support import session
from mimir.cli.support.output import AsJson, print_json, say
from mimir.cli.support.prompts import Yes, agreed
from mimir.client.access.repositories import is_free_for
from mimir.client.clients import Client
from mimir.client.code.indexer import Indexer
from mimir.client.code.scan import ScanReport
from mimir.client.plans import sync_file
from mimir.client.plans.import_file import import_reading
from mimir.core.access.projects import check_project_id
from mimir.core.access.roles import AgentType
from mimir.core.base.errors import Refused
from mimir.core.base.settings import FILE_NAME
from mimir.core.plans.formats import find_plans, read_plan
from mimir.core.plans.formats.base import FoundPlan
from mimir.core.plans.serialization import SYNCED_FILE
from mimir.core.text.formatting import printable
from mimir.local.repository import discovery, editors
from mimir.local.repository.editors import Editor
from mimir.local.repository.fingerprints import Checkout
from mimir.local.repository.test_commands import TestCommand, find_test_command


def init(
    mcp: Annotated[list[Editor] | None, typer.Option(help="Offer only this tool. May be repeated.")] = None,
    no_mcp: Annotated[bool, typer.Option("--no-mcp", help="Offer no MCP configuration.")] = False,
    no_hooks: Annotated[bool, typer.Option("--no-hooks", help="Offer no start hook.")] = False,
    role: Annotated[AgentType, typer.Option(case_sensitive=False, help="Its role there.")] = AgentType.WORKER,
    yes: Yes = False,
    as_json: AsJson = False,
) -> None:
    """Set up this repository: name its project, index it, import its plans, find its tests and connect your tools.

    Repeating it is safe. It exits with 1 if it had to pass over a file.

    Example: `mimir init --yes --mcp claude`
    """
    root = discovery.find_root()
    if root in (Path.home().resolve(), Path(root.anchor)):
        raise Refused(f"{root} is not a project's folder: run this inside your repository.")
    name = _project_name(root)
    setup = _Setup(session.client(project=name), root, yes, say if as_json else _show)
    discovery.name_project(root, name)
    setup.client.project_bind(Checkout(root).register())
    setup.tell(f"The project is {name}, as {root / FILE_NAME} says.")
    scan = setup.index()

    # That file already holds what was imported, and has the team's later edits.
    if (root / SYNCED_FILE).exists():
        setup.attempt(SYNCED_FILE, setup.sync)
    else:
        for found in find_plans(root):
            setup.attempt(found.path.relative_to(root).as_posix(), partial(setup.import_plan, found))
    if discovery.in_git(root) and (tests := find_test_command(root)):
        setup.attempt(FILE_NAME, partial(setup.set_check, tests))
    program = editors.program(name)
    for editor in [] if no_mcp else mcp or Editor:
        setup.attempt(
            editor.file(root), partial(setup.connect, editor, [*program, "mcp", "--role", role.lower()])
        )
        if editor.hooks_file and not no_hooks and setup.files[-1]["outcome"] in ("written", "unchanged"):
            setup.attempt(editor.hooks_file, partial(setup.add_hook, editor, program))

    if as_json:
        print_json({"project": name, "root": root, "index": scan, "files": setup.files})
    elif setup.client.tasks(first=1).items:
        setup.tell(
            "Next: `mimir task ready` lists what can start, and `mimir work --agent NAME` runs your agent."
        )
    else:
        setup.tell("Next: `mimir plan SPEC.md -- COMMAND` has your agent write the tasks.")
    if any(file["outcome"] == "failed" for file in setup.files):
        raise typer.Exit(1)


def _show(text: str) -> None:
    print(printable(text), flush=True)


def _project_name(root: Path) -> str:
    """The name that was given, or else that in mimir.toml or the folder's, unless another repository has it."""
    settings, client = session.settings(), session.client(project=None)
    given = settings.project if settings.origin("project") in ("flag", "MIMIR_PROJECT") else None
    if given:
        return check_project_id(given)
    named = discovery.named_project(root)
    if named and is_free_for(session.client(project=check_project_id(named)), root):
        return named
    if own := Client(settings=settings.model_copy(update={"project": None})).me().project:
        return own
    if named:
        say(f"The project {named} belongs to another repository, so this one gets a project of its own.")
    stem, taken = named or discovery.name_for(root), {it.id for it in client.each(client.projects)}
    return next(name for n in count(1) if (name := stem if n == 1 else f"{stem}-{n}") not in taken)


@dataclass
class _Setup:
    """The steps. Each that concerns a file returns its outcome, in a word."""

    client: Client
    root: Path
    yes: bool
    tell: Callable[[str], None]
    files: list[dict[str, str]] = field(default_factory=list)

    def attempt(self, path: str, step: Callable[[str], str]) -> None:
        """A file that cannot be used is left as it is, and does not stop the other steps."""
        try:
            self.files.append({"path": path, "outcome": step(path)})
        except Refused as refusal:
            say(f"Passed over {path}. {refusal}")
            self.files.append({"path": path, "outcome": "failed", "reason": str(refusal)})

    def index(self) -> ScanReport:
        with progress_bar() as progress:
            scan = Indexer(self.client, progress).index(self.root)
        self.tell(describe_scan(scan))
        return scan

    def sync(self, path: str) -> str:
        if not self._agreed(f"Sync the project with {path}?"):
            return "declined"
        result = sync_file.sync(self.client, self.root / path, self.client.settings.home)
        self.tell(describe_sync(result))
        return "failed" if result.conflicts else "synced"

    def import_plan(self, found: FoundPlan, path: str) -> str:
        reading = read_plan(found.path, prefix=found.prefix)
        ids = f", with {found.prefix} before each id" if found.prefix else ""
        if not self._agreed(f"Import {path} ({len(reading.plan.tasks):,} tasks{ids})?"):
            return "declined"
        result = import_reading(self.client, reading)
        self.tell(f"From {path}{ids}:\n{describe_import(result)}")
        return "imported"

    def set_check(self, tests: TestCommand, path: str) -> str:
        if "check" in discovery.work_settings(self.root):
            return "unchanged"
        if not self._agreed(f"Merge only what passes `{tests.check}`?"):
            return "declined"
        discovery.add_work_settings(self.root, {name: it for name, it in tests._asdict().items() if it})
        self.tell(f"A change must pass `{tests.check}` as merged, as {path} says.")
        return "written"

    def connect(self, editor: Editor, command: list[str], path: str) -> str:
        if (text := editors.with_server(editor, self.root, command)) is None:
            self.tell(f"{path} already connects {editor.label} to Mimir.")
            return "unchanged"
        if not self._agreed(f"Connect {editor.label} to Mimir, in {path}?"):
            return "declined"
        editors.write(self.client.settings.home, self.root, path, text)
        local = (
            "" if command[0] == "mimir" else " It names this machine's Python, as mimir is not on the PATH."
        )
        self.tell(f"Connected {editor.label}, in {path}.{local}")
        return "written"

    def add_hook(self, editor: Editor, program: list[str], path: str) -> str:
        if (text := editors.with_hook(editor, self.root, program)) is None:
            return "unchanged"
        if not self._agreed(f"Have {editor.label} reminded of its task and rules when it starts, in {path}?"):
            return "declined"
        editors.write(self.client.settings.home, self.root, path, text)
        self.tell(f"Gave {editor.label} a start hook, in {path}.")
        return "written"

    def _agreed(self, question: str) -> bool:
        return self.yes or agreed(question, default=True)
