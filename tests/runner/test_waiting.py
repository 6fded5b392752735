"""A run that stays for the PM, and tells them when they are needed."""

import signal
import sys

from tests.runner.watching import eventually, steps


def test_a_question_is_logged_and_sent_on_and_the_run_waits_for_its_answer(start, add, pm, unreviewed, out):
    add("a", title="$(touch pwned)")
    ask = f'{sys.executable} -m mimir task ask a "Which API?"'
    hook = '(echo $MIMIR_TASK_ID; cat) >> "$OUT/sent"'
    run = start(
        "--wait", "--notify", hook, script=f'grep -q "The PM says" || [ $MIMIR_TASK_ID = b ] || {ask}'
    )
    run.says("Waiting for answers")
    eventually(lambda: (out / "sent").exists() and "API" in (out / "sent").read_text())
    pm.task_retry("a", "The old one.")
    run.says("The plan is finished")
    add("b")
    eventually(lambda: run.said.count("The plan is finished") == 2)
    run.signal(signal.SIGINT)
    assert steps(run.result()) == [
        ("a", "work", "asked"),
        ("a", "work", "submitted"),
        ("b", "work", "submitted"),
    ]
    assert (out / "sent").read_text() == "a\nTask a ($(touch pwned)): Which API?\n"
