"""`mimir open`."""

import webbrowser
from typing import Annotated
from urllib.parse import urlencode

import typer

from mimir.cli.support import session
from mimir.cli.support.output import AsJson, report
from mimir.core.access.keys import TICKET_SECONDS
from mimir.core.access.roles import PLANNERS
from mimir.core.base.settings import DEFAULT_PROJECT


def open_console(
    task: Annotated[str | None, typer.Argument(help="A task to show.")] = None,
    launch: Annotated[bool, typer.Option("--open/--no-open", help="Open it, or only print the link.")] = True,
    as_json: AsJson = False,
) -> None:
    """Open the console in a browser, signed in with your key's name and role.

    Example: `mimir --project shop open 7`
    """
    client = session.client()
    me = client.me()
    place = {"project": me.project or client.settings.project or DEFAULT_PROJECT}
    if task:
        place["task"] = client.task(task).id
    page = link = f"{client.url}/#/board?{urlencode(place)}"
    if me.role in PLANNERS:
        link = f"{page}&ticket={client.key_ticket().secret}"
        advice = f"The link signs you in once, within {TICKET_SECONDS // 60} minutes."
    else:
        advice = f"A {me.role} key cannot make a link that signs in: paste the key into the page."
    if launch and not as_json and webbrowser.open(link):
        text = f"Opened {page}" if me.role in PLANNERS else f"Opened {page}\n{advice}"
    else:
        text = f"Open {link}\n{advice}"
    report({"url": link}, text, as_json)
