"""Questions for the person at the terminal."""

import sys
from typing import Annotated

import typer

from mimir.cli.support.output import say
from mimir.core.text.formatting import printable

Yes = Annotated[bool, typer.Option("--yes", "-y", help="Ask nothing, and take every answer for yes.")]


def agreed(question: str, *, default: bool) -> bool:
    """Where nobody is there to answer, the answer is no."""
    while True:
        print(printable(question), "[Y/n]" if default else "[y/N]", end=" ", file=sys.stderr, flush=True)
        line = sys.stdin.readline() if sys.stdin else ""
        if not line:
            say("no (nobody answered: --yes agrees beforehand)")
            return False
        if (answer := line.strip().lower()) in ("", "y", "yes", "n", "no"):
            return answer.startswith("y") if answer else default
