"""`mimir rule`."""

from functools import partial
from typing import Annotated

import typer

from mimir.cli.support import session
from mimir.cli.support.options import After, Expect, Limit, fetch, given, print_page
from mimir.cli.support.outdated import tell_outdated
from mimir.cli.support.output import AsJson, report
from mimir.core.base.errors import Refused
from mimir.core.work.notes import NewNote, Note, NoteKind, NotePatch

app = typer.Typer(help="What workers and QC must follow. A rule is in every briefing that it binds, uncut.")

RuleId = Annotated[str, typer.Argument(metavar="ID")]
Tasks = Annotated[
    list[str] | None, typer.Option("--task", help="Bind it, its subtasks and what depends on it. Repeatable.")
]
Paths = Annotated[
    list[str] | None,
    typer.Option("--path", metavar="WILDCARD", help="Bind the tasks that touch these files. Repeatable."),
]


@app.command()
def add(
    text: Annotated[str, typer.Argument(metavar="TEXT")],
    tasks: Tasks = None,
    paths: Paths = None,
    id: Annotated[str | None, typer.Option("--id", help="Else one made from the text.")] = None,
    as_json: AsJson = False,
) -> None:
    """Add a rule. With neither --task nor --path, it binds the whole project.

    Example: `mimir rule add "Prices are never floats." --path "billing/**"`
    """
    if not text.strip():
        raise Refused("That rule says nothing: give its text.", field="text")
    rule = session.client().note_create(NewNote.rule(text, tasks or (), paths or (), id))
    report(rule, f"Added the rule {rule.id}, which binds {_scope(rule)}.", as_json)
    tell_outdated()


@app.command("list")
def list_rules(limit: Limit = None, after: After = None, as_json: AsJson = False) -> None:
    """List the rules, oldest first.

    Example: `mimir rule list`
    """
    page = fetch(partial(session.client().notes, kind=NoteKind.RULE), limit, after)
    print_page(page, as_json, ["Id", "Binds", "Rule"], lambda rule: [rule.id, _scope(rule), rule.statement])


@app.command()
def show(id: RuleId, as_json: AsJson = False) -> None:
    """Print a rule, with the wordings that it has superseded.

    Example: `mimir rule show prices-are-never-floats`
    """
    rule = _rule(id)
    earlier = (
        f"\nUntil {it.until:%Y-%m-%d %H:%M} UTC: {it.text or it.title}" for it in reversed(rule.superseded)
    )
    report(rule, f"{rule.statement}\nIt binds {_scope(rule)}.{''.join(earlier)}", as_json)


@app.command()
def update(
    id: RuleId,
    text: Annotated[str | None, typer.Argument(metavar="TEXT")] = None,
    tasks: Tasks = None,
    paths: Paths = None,
    expected_version: Expect = None,
    as_json: AsJson = False,
) -> None:
    """Supersede a rule's text, or what it binds. The earlier wording is kept. `--path ""` names no paths.

    Example: `mimir rule update prices-are-never-floats "Prices are whole cents."`
    """
    if text is not None and not text.strip():
        raise Refused("That rule says nothing: give its text, or delete it.", field="text")
    title = text and NewNote.rule(text).title
    patch = NotePatch.parse(given(title=title, text=text, tasks=tasks, paths=paths))
    rule = session.client().note_update(_rule(id).id, patch, expected_version=expected_version)
    report(rule, f"The rule {rule.id} is at version {rule.version}, and binds {_scope(rule)}.", as_json)
    tell_outdated()


@app.command()
def delete(id: RuleId, expected_version: Expect = None, as_json: AsJson = False) -> None:
    """Delete a rule, with its earlier wordings.

    Example: `mimir rule delete prices-are-never-floats`
    """
    deleted = session.client().note_delete(_rule(id).id, expected_version=expected_version)
    report([deleted], f"Deleted {id}.", as_json)
    tell_outdated()


def _rule(id: str) -> Note:
    if (note := session.client().note(id)).kind is not NoteKind.RULE:
        raise Refused(f"The note {id!r} is not a rule: `mimir note` has its commands.", field="id")
    return note


def _scope(rule: Note) -> str:
    parts = [
        f"{', '.join(rule.tasks)} with subtasks and dependents" if rule.tasks else "",
        f"the tasks that touch {', '.join(rule.paths)}" if rule.paths else "",
    ]
    return ", and ".join(filter(None, parts)) or "the whole project"
