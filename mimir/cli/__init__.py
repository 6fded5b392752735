"""The `mimir` command."""

import gc
import io
import logging
import os
import sys
from contextlib import suppress
from typing import NoReturn

from mimir.core.base.errors import MimirError


def main() -> None:
    gc.set_threshold(50_000)  # starting up makes many objects and no garbage
    from mimir.cli.app import app

    if isinstance(out := sys.stdout, io.TextIOWrapper):
        # A locale's encoding may not hold a task's text, and with no buffer a short write goes unnoticed.
        buffering = 1 if out.line_buffering or out.write_through else -1
        sys.stdout = os.fdopen(out.fileno(), "w", buffering, "utf-8", out.errors, closefd=False)
    logging.basicConfig(format="%(message)s")
    try:
        try:
            app(prog_name="mimir")
        finally:
            sys.stdout.flush()  # a full disk shows only now
    except MimirError as error:
        _fail(str(error))
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or the exit would flush it again
        if not isinstance(error, BrokenPipeError):
            _fail(
                f"Cannot use {error.filename}: {error.strerror}."
                if error.filename
                else f"{error.strerror or error}."
            )


def _fail(message: str) -> NoReturn:
    from mimir.cli.support.output import say

    with suppress(OSError):
        say(f"Error: {message}")
    sys.exit(2)  # 1 is kept for a check that ran and failed
