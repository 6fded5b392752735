"""`mimir logs` and `mimir diff`."""

import codecs
import sys
import time
from collections import defaultdict
from typing import Annotated

import typer

from mimir.cli.support import session
from mimir.cli.support.options import TaskId
from mimir.cli.support.output import AsJson, print_json, say
from mimir.core.base.errors import Code, Refused
from mimir.core.text.formatting import printable
from mimir.core.work.workflow import Attempt, Outcome
from mimir.runner.agents.capped_log import CappedLog
from mimir.runner.paths import ProjectPaths

Try = Annotated[int | None, typer.Option("--try", min=1, help="This try; else the latest.")]


class _Log:
    """Reads on from where it stopped. Of an attempt that ran elsewhere, the server has only the result."""

    def __init__(self) -> None:
        self._position = 0
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")

    def more(self, places: ProjectPaths, attempt: Attempt) -> str:
        try:
            data, self._position = CappedLog(places.log(attempt.task_id, attempt.id)).read_from(
                self._position
            )
        except FileNotFoundError:
            return attempt.output
        return self._decoder.decode(data)


def logs(
    id: TaskId,
    follow: Annotated[bool, typer.Option("--follow", "-f", help="Keep printing while it runs.")] = False,
    number: Try = None,
    as_json: AsJson = False,
) -> None:
    """Show what the agents printed in a try at a task: its work, its review and its merge.

    Example: `mimir logs 12 -f`
    """
    if follow and as_json:
        raise Refused("Give --follow or --json, not both.")
    client = session.client()
    places = ProjectPaths.of(client.settings, client.project().id)
    while not (attempts := _attempts(id, number)):
        if not follow:
            raise Refused(
                f"The task {id!r} has had no {f'try {number}' if number else 'try'}.", Code.NOT_FOUND
            )
        time.sleep(0.5)
    if as_json:
        print_json([it.dump(exclude={"change"}) | {"log": _Log().more(places, it)} for it in attempts])
        return

    opened: dict[int, _Log] = defaultdict(_Log)
    shown = 0
    while True:
        for attempt in (it for it in attempts if it.id > shown):
            if attempt.id not in opened:
                print(printable(f"== Try {attempt.attempt_number}: {attempt.stage} by {attempt.agent}"))
            print(printable(opened[attempt.id].more(places, attempt)), end="", flush=True)
            if attempt.outcome is not Outcome.RUNNING:
                said = attempt.reason or (attempt.verdict.feedback if attempt.verdict else "")
                headline = said.partition("\n")[0]  # the rest quotes the log
                print(printable(f"\n== {attempt.outcome.capitalize()}. {headline}".rstrip()), flush=True)
                shown = attempt.id
        if not follow or shown == attempts[-1].id:
            return
        time.sleep(0.3)
        attempts = _attempts(id, attempts[0].attempt_number)


def diff(
    id: TaskId,
    number: Try = None,
    attempt: Annotated[
        int | None, typer.Option(help="This attempt, by its number in `mimir task attempts`.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Show the change that was submitted for a task.

    Example: `mimir diff 12`
    """
    client = session.client()
    changes = [
        it.change
        for it in client.each(client.task_attempts, id)
        if it.change and number in (None, it.attempt_number) and attempt in (None, it.id)
    ]
    if not changes:
        raise Refused(
            f"No change has been submitted for {id!r}{f' in try {number}' if number else ''}.", Code.NOT_FOUND
        )
    change = changes[-1]
    if as_json:
        print_json(change)
        return
    say(f"{change.branch}: {change.base[:10]}..{change.head[:10]}{'' if change.diff else ' changes nothing'}")
    # A pipe gets it exactly, for `git apply`.
    sys.stdout.buffer.write((printable(change.diff) if sys.stdout.isatty() else change.diff).encode())


def _attempts(id: str, number: int | None) -> list[Attempt]:
    client = session.client()
    attempts = list(client.each(client.task_attempts, id))
    return [it for it in attempts if it.attempt_number == (number or attempts[-1].attempt_number)]
