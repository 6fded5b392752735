"""What the PM says and decides is kept."""

import pytest

from mimir import Change, NewTask, Proposal, Refused, TaskPatch, Verdict
from tests.support.helpers import refused

SECRET = "ghp_" + "q7Zt4LmB9xKc2VwR8nYd5HsJ3fPa6GuE1oTi0"


def test_questions_and_answers_reach_every_later_attempt_once(add, pm, worker, qc):
    add("a", max_retries=5)
    for question, answer in (("Which library?", "Marmalade."), ("Which version?", "The third.")):
        worker.task_ask("a", worker.task_claim("a").token, question)
        pm.task_retry("a", answer)
        worker.task_submit("a", worker.task_claim("a").token, "Done")
        assert answer in qc.task_briefing("a").text
        qc.task_review(
            "a", qc.task_claim("a").token, Verdict(passed=False, feedback=f"Not after {answer[:3]}")
        )
    said = ["Which library?", "Marmalade.", "Which version?", "The third.", "Not after The"]
    for text in (worker.task_briefing("a").text, worker.task_context("a").context.error_context.feedback):
        assert [text.count(words) for words in said] == [1] * 5


def test_a_cancelled_family_keeps_its_reason_and_comes_back_as_it_was(add, pm, worker):
    add("epic")
    for id, status in (("open", "pending"), ("later", "deferred"), ("dropped", "pending")):
        add(id, parent="epic", status=status)
    add("deep", parent="open")
    pm.task_cancel("dropped")
    assert pm.task_cancel("epic", "No budget.").remarks == ["Cancelled by pm: No budget."]
    assert worker.task("epic").remarks == []
    pm.task_retry("epic")
    assert {task.id: task.status for task in pm.tasks().items} == {
        **dict.fromkeys(["epic", "open", "deep"], "pending"),
        "later": "deferred",
        "dropped": "cancelled",
    }
    assert [task.id for task in pm.ready_tasks().items] == ["deep"]


def test_credentials_in_a_diff_or_an_output_reach_no_briefing(add, pm, worker, qc):
    add("a")
    diff = f"diff --git a/a.py b/a.py\n@@ -1 +1 @@\n+KEY = '{SECRET}'\n"
    worker.task_submit(
        "a", worker.task_claim().token, f"Used {SECRET}", Change(base="1", head="2", diff=diff)
    )
    shown = [
        qc.task_briefing("a").text,
        qc.task_context("a").context.to_json(),
        qc.read({"task": "a", "part": "diff"}).text,
    ]
    assert [("[REDACTED]" in text, SECRET in text) for text in shown] == [(True, False)] * 3
    assert pm.task_submission("a").change.diff == diff  # for `git apply`


def test_an_import_does_not_close_a_task_whose_change_is_unmerged(add, pm, worker, qc):
    add("a")
    worker.task_submit("a", worker.task_claim().token, "Done", Change(base="1", head="2"))
    qc.task_review("a", qc.task_claim().token, Verdict(passed=False))
    pm.plan_import({"tasks": [{"id": "a", "title": "Task a", "status": "done"}]})
    assert pm.task("a").status == "pending"


@pytest.mark.parametrize(
    ("link", "code", "message"),
    [
        (
            {"dependencies": ["Bakup"]},
            "NOT_FOUND",
            "Task drop depends on Bakup, which does not exist: did you mean backup?",
        ),
        ({"parent": "zzz"}, "NOT_FOUND", "add that task, or remove the link"),
        ({"dependencies": ["drop"]}, "CYCLE", "a task cannot wait for itself"),
        ({"dependencies": ["last"]}, "CYCLE", "it closes the circle"),
    ],
)
def test_a_bad_link_in_mimirs_own_format_is_refused(add, pm, link, code, message):
    add("backup")
    plan = {
        "tasks": [
            {"id": "drop", "title": "D", **link},
            {"id": "last", "title": "L", "dependencies": ["drop"]},
        ]
    }
    with refused(code, message):
        pm.plan_import(plan)
    assert len(pm.plan_import(plan, repair=True).repairs) == 1


@pytest.mark.parametrize("path", ["../a.py", "src/../../a.py", "/etc/passwd", "..\\a.py", "C:\\a.py"])
def test_no_path_outside_the_project_is_added(add, pm, worker, path):
    add("a", files=["a.py"])
    for write in (
        lambda: pm.file_create(path),
        lambda: pm.file_move("a.py", path),
        lambda: pm.task_create(NewTask(title="B", files=[path])),
        lambda: pm.task_update("a", TaskPatch(files=[path])),
        lambda: worker.task_propose(Proposal(title="B", files=[path])),
    ):
        with refused("INVALID", "outside the project"):
            write()


@pytest.mark.slow
def test_a_standing_memory_is_a_rule_and_is_never_cut(add, pm, worker):
    add("a")
    for number in range(60):
        pm.memory_remember(f"Rule {number}.", kind="procedural", shared_with=["worker"])
    assert worker.task_briefing("a", budget=4_000).text.count("- Rule ") == 60
    with pytest.raises(Refused, match="too small: what must be shown"):
        worker.task_briefing("a", budget=400)


def test_a_memory_stands_in_its_newest_wording(worker):
    for flag in "Dd":
        worker.memory_remember(f"Delete with git branch -{flag}")
    assert [it.text for it in worker.memories().items] == ["Delete with git branch -d"]
