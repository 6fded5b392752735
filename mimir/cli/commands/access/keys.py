"""`mimir key`."""

from typing import Annotated

import typer

from mimir.cli.support import session
from mimir.cli.support.options import After, Limit, fetch, print_page
from mimir.cli.support.output import AsJson, report
from mimir.core.access.keys import Key
from mimir.core.access.roles import Role

app = typer.Typer(help="Keys. Each gives one agent a name and a role in the project.")


@app.command()
def create(
    name: str,
    role: Annotated[Role, typer.Option(case_sensitive=False)],
    expires_in: Annotated[
        int | None, typer.Option(help="Its life in seconds; else it lasts until revoked.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Make a key and print it. It is never shown again.

    Example: `export MIMIR_KEY=$(mimir key create builder --role worker)`
    """
    key = session.client().key_create(name, role, expires_in_seconds=expires_in)
    report(key, key.secret, as_json)


@app.command("list")
def list_keys(limit: Limit = None, after: After = None, as_json: AsJson = False) -> None:
    """List the project's keys.

    Example: `mimir key list`
    """

    def row(key: Key) -> list[object]:
        times = [f"{at.astimezone():%F %T}" if at else "" for at in (key.expires_at, key.revoked_at)]
        return [key.id, key.name, key.role, *times]

    print_page(
        fetch(session.client().keys, limit, after), as_json, ["Id", "Name", "Role", "Expires", "Revoked"], row
    )


@app.command()
def revoke(
    id: Annotated[str, typer.Argument(help="A key's id, or a name.")], as_json: AsJson = False
) -> None:
    """Revoke a key, or every key with a name, and the keys that those made.

    Example: `mimir key revoke builder`
    """
    keys = session.client().key_revoke(id)
    report(keys, f"Revoked {', '.join(f'{key.id} ({key.name})' for key in keys)}.", as_json)
