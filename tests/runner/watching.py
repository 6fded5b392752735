"""Waiting for what a run does, and summing it up."""

import time

import psutil

from mimir.local.process import wait_until

# An agent's way to stay alive until the test lets it go.
UNTIL_GO = 'until [ -e "$OUT/go" ]; do sleep 0.05; done'
PASS = """echo '{"passed": true}'"""
REJECT = """echo '{"passed": false, "feedback": "Not yet."}'"""


def eventually(condition, seconds=60):
    assert wait_until(condition, seconds), f"It did not happen within {seconds} s."


def steps(result):
    return [(step["taskId"], step["stage"], step["outcome"]) for step in result["steps"]]


def pids_in(path, count=1):
    eventually(lambda: path.exists() and len(path.read_text().split()) >= count)
    return [int(pid) for pid in path.read_text().split()]


def gone(pids, seconds=10):
    deadline = time.monotonic() + seconds
    return all(wait_until(lambda pid=pid: not _alive(pid), deadline - time.monotonic()) for pid in pids)


def _alive(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def merges(git, branch="mimir/work"):
    format = "--format=%(trailers:key=Mimir-Task,valueonly,separator=)"
    return git("log", "--first-parent", "--merges", "--reverse", format, branch).splitlines()


def is_tidy(git):
    return len(git("worktree", "list").splitlines()) == 1 and not git("branch", "--list", "mimir-tasks/*")
