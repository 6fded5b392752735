"""Shows a run as it goes: a line for each step and, on a terminal, what every agent is doing now."""

import time
from contextlib import suppress
from typing import Self

from rich.console import Console
from rich.live import Live
from rich.text import Text

from mimir.cli.commands.work.progress import tally
from mimir.core.text.formatting import one_line, printable
from mimir.core.work.workflow import Lease, Outcome, Progress
from mimir.runner.reports import Step

_COLOURS = {Outcome.SUBMITTED: "cyan", Outcome.PASSED: "green", Outcome.MERGED: "bold green"}


class Display:
    def __init__(self, *, starts: bool = True, stderr: bool = True) -> None:
        """Off a terminal, the start of each step gets a line too, unless `starts` is false."""
        self.steps: list[Step] = []
        self._console = Console(stderr=stderr, highlight=False)
        self._terse = self._console.is_terminal or not starts
        self._running: dict[tuple[str, int], tuple[str, Lease, float]] = {}
        self._standing = self._last_said = ""
        self._live = Live(console=self._console, get_renderable=self._now, transient=True)

    def __enter__(self) -> Self:
        if self._console.is_terminal:
            self._live.start()
        return self

    def __exit__(self, *_: object) -> None:
        with suppress(OSError):
            self._live.stop()

    def started(self, agent: str, lease: Lease) -> None:
        self._running[lease.task_id, lease.attempt] = (agent, lease, time.monotonic())
        if not self._terse:
            self._print(_line(agent, "started", lease.task_id, lease.attempt_number, one_line(lease.title)))

    def ended(self, step: Step) -> None:
        self.steps.append(step)
        self._running.pop((step.task_id, step.attempt), None)
        line = _line(step.agent, step.outcome, step.task_id, step.attempt_number, _gist(step.detail))
        line.highlight_regex(rf"(?<= ){step.outcome}(?= )", _COLOURS.get(step.outcome, "yellow"))
        self._print(line)

    def counted(self, progress: Progress) -> None:
        self._standing = tally(progress)
        if progress.awaiting_approval:
            self._standing += (
                f"; {progress.awaiting_approval} for you: `mimir diff ID`, `mimir task approve ID`"
            )
        if not (self._terse or self._running) and self._standing != self._last_said:
            self._last_said = self._standing
            self._print(Text(f"{time.strftime('%X')}  {self._standing}"))

    def notice(self, text: str) -> None:
        self._print(Text(f"{time.strftime('%X')}  {printable(text)}", "yellow"))

    def _print(self, line: Text) -> None:
        with suppress(OSError):  # the terminal may be gone, and tasks must still be given back
            self._console.print(line, soft_wrap=True)

    def _now(self) -> Text:
        lines = [
            f"  {agent:<9} {time.monotonic() - since:>4.0f} s  {lease.task_id}: {one_line(lease.title)}"
            for agent, lease, since in list(self._running.values())
        ]
        return Text(printable("\n".join([*lines, self._standing])), "dim", no_wrap=True, overflow="ellipsis")


def _line(agent: str, verb: str, task_id: str, attempt_number: int, detail: str) -> Text:
    again = f" (try {attempt_number})" if attempt_number > 1 else ""
    line = f"{time.strftime('%X')}  {agent:<9} {verb:<9} {task_id}{again}{': ' if detail else ''}{detail}"
    return Text(printable(line))


def _gist(text: str) -> str:
    """The first line says what happened, and a command's last line usually says why."""
    first, *rest = text.strip().splitlines() or [""]
    return " ".join(one_line(line, 400) for line in [first, *rest[-1:]])
