"""Tells the PM what an edit of the plan has touched."""

from mimir.cli.support import session
from mimir.cli.support.output import say


def tell_outdated() -> None:
    if outdated := str(session.client().outdated_tasks()):
        say(
            f"{outdated}\n`mimir task reopen --outdated` sends the first back to work, and `--built-on` the rest "
            "too. `mimir task keep --outdated` leaves them done."
        )
