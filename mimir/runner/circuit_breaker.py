"""A circuit breaker: pauses a role whose command fails whatever the task, as when its quota is spent."""

import re
import time
from collections import Counter

from mimir.runner.agents.process import Exit

_FAILURES = 3
_LONGEST_PAUSE = 600
_NOTICE_CHARACTERS = 300
_LOCKED_OUT = re.compile(
    r"(hit|reached|exceeded) (your|the) (\w+ ){0,2}(limit|quota)|(usage|weekly|hour|session) limit reached"
    r"|quota (exceeded|exhausted)|credit balance is too low|please run /login|invalid api key",
    re.IGNORECASE,
)
_ACCOUNT = re.compile(
    r"quota|(rate|usage|your).limit|limit reached|credit balance|not logged in|run /login|api.key|unauthorized",
    re.IGNORECASE,
)


def is_locked_out(said: str, prompt: str) -> bool:
    """Whether all that a program said is that it cannot reach its model, in words that are not the task's."""
    found = _LOCKED_OUT.search(said) if len(said) <= _NOTICE_CHARACTERS else None
    return bool(found and found[0].lower() not in prompt.partition("\n## Attempt ")[0].lower())


def _ran_well(ended: Exit) -> bool:
    """Some programs exit with 0 when their quota is spent. With no such words, 0 means that the command works."""
    return ended.ok and not _speaks_of_account(ended)


def _speaks_of_account(ended: Exit) -> bool:
    """A guess from its words, for a command whose events Mimir cannot read."""
    return ended.is_locked_out is None and bool(_ACCOUNT.search(ended.last_words))


class CircuitBreaker:
    """Counts quick failures in a row. From the third on they can pause the role, and then cost no try."""

    def __init__(self, quick: float, first_pause: float, *, failing_is_a_verdict: bool) -> None:
        self.suspects: Counter[str] = Counter()
        self._quick = quick
        self._first_pause = self._next_pause = first_pause
        self._judging = failing_is_a_verdict
        self._words = ""
        self._until = 0.0

    @property
    def seconds_left(self) -> float:
        return max(0, self._until - time.monotonic())

    def blames_command(self, task_id: str, failure: Exit | None) -> bool:
        """Take note of how an attempt ended, and say whether the command is to blame rather than the task."""
        if failure is None or failure.status is None or failure.seconds >= self._quick or _ran_well(failure):
            self._release()
            return False
        words = re.sub(r"\w*\d\w*", "", failure.last_words)
        if self._judging and words != self._words:
            self._release()  # a reviewer that has something else to say of each task is working
        self._words = words
        self.suspects[task_id] += 1
        if self.suspects.total() < _FAILURES or not self._is_general(task_id, failure):
            return False
        self.pause()
        return True

    def pause(self) -> None:
        if not self.seconds_left:
            self._until = time.monotonic() + self._next_pause
            self._next_pause = max(self._first_pause, min(2 * self._next_pause, _LONGEST_PAUSE))

    def _is_general(self, task_id: str, failure: Exit) -> bool:
        several, account = len(self.suspects) > 1, _speaks_of_account(failure)
        if self._judging:  # a rejection may be deserved, so each worker gets one chance to answer it
            return several and (account or self.suspects[task_id] > 1)
        return several or account

    def _release(self) -> None:
        self.suspects.clear()
        self._next_pause, self._until = self._first_pause, 0
