"""Small tools that many tests share."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import pytest

from mimir import Refused

SHARED = Path(__file__).parents[3] / "shared"


@contextmanager
def refused(code, match=None):
    with pytest.raises(Refused, match=match) as caught:
        yield caught
    assert caught.value.code == code


def at_once(*actions):
    """Release the actions together, and give what each returned or was refused with."""
    gate = threading.Barrier(len(actions))

    def run(action):
        gate.wait()
        try:
            return action()
        except Refused as refusal:
            return refusal

    with ThreadPoolExecutor(len(actions)) as pool:
        return list(pool.map(run, actions))


def ids(page):
    return [item.id for item in page.items]
