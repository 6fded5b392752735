"""The `mimir` command."""

import gc
import io
import logging
import os
import sys
from contextlib import suppress

from mimir.core.base.errors import MimirError


def main() -> None:
    gc.set_threshold(50_000)  # starting up makes many objects and no garbage
    if isinstance(out := sys.stdout, io.TextIOWrapper):
        # A locale's encoding may not hold a task's text, and with no buffer a short write goes unnoticed.
        buffering = 1 if out.line_buffering or out.write_through else -1
        sys.stdout = os.fdopen(out.fileno(), "w", buffering, "utf-8", out.errors, closefd=False)
    logging.basicConfig(format="%(message)s")
    status = run(sys.argv[1:])
    try:
        sys.stdout.flush()
    except OSError:  # it has been reported, and the exit would try again
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    sys.exit(status)


def run(arguments: list[str]) -> int:
    """Run a command, and give its exit status: 1 for a check that ran and failed, and 2 for an error."""
    from mimir.cli.app import app

    try:
        try:
            app(arguments, prog_name="mimir")
        finally:
            sys.stdout.flush()  # a full disk shows only now
    except SystemExit as ending:
        return int(ending.code or 0)
    except BrokenPipeError:
        pass
    except MimirError as error:
        return _fail(str(error))
    except OSError as error:
        return _fail(
            f"Cannot use {error.filename}: {error.strerror}."
            if error.filename
            else f"{error.strerror or error}."
        )
    return 0


def _fail(message: str) -> int:
    from mimir.cli.support.output import say

    with suppress(OSError):
        say(f"Error: {message}")
    return 2
