"""The plan changes while agents work."""

import pytest

from mimir import (
    Change,
    NewNote,
    NewTask,
    NotePatch,
    Operation,
    ProjectPatch,
    Refused,
    TaskPatch,
    Touched,
    Verdict,
)

PASS, REJECT = Verdict(passed=True), Verdict(passed=False, feedback="No.")


def change(path, head="b"):
    return Change(base="a", head=head, diff=f"diff --git a/{path} b/{path}\n@@ -0,0 +1 @@\n+in {path}\n")


@pytest.fixture
def submit(worker):
    return lambda id, *rest, **more: worker.task_submit(
        id, worker.task_claim(id).token, "Done", *rest, **more
    )


@pytest.fixture
def judge(qc):
    return lambda id, verdict=PASS: qc.task_review(id, qc.task_claim(id).token, verdict)


@pytest.fixture
def finish(submit, judge, qc):
    def run(id, path=None, **more):
        submit(id, path and change(path, f"head-{id}"), **more)
        judge(id)
        if path:
            qc.task_merge(id, qc.task_claim(id, stage="merge").token, commit=f"merge-{id}")

    return run


EDITS = {
    "requirements": lambda pm: pm.task_update("a", TaskPatch(requirements="New.")),
    "criteria": lambda pm: pm.task_update("a", TaskPatch(verification_criteria="New.")),
    "its parent": lambda pm: pm.task_update("epic", TaskPatch(description="New.")),
    "an import": lambda pm: pm.plan_import({"tasks": [{"id": "a", "title": "New."}]}),
    "a rule for all": lambda pm: pm.note_create(NewNote.rule("New.")),
    "a rule for its parent": lambda pm: pm.note_create(NewNote.rule("New.", ["epic"])),
    "a rule for what it changed": lambda pm: pm.note_create(NewNote.rule("New.", paths=["*.py"])),
}


@pytest.mark.parametrize("edit", EDITS)
def test_a_pass_counts_only_for_the_text_that_it_saw(add, pm, qc, submit, judge, edit):
    add("epic")
    add("a", parent="epic")
    submit("a", change("a.py"))
    lease = qc.task_claim("a")
    EDITS[edit](pm)
    standing = qc.task_review("a", lease.token, PASS)
    assert (standing.stage, standing.revised) == ("review", True)
    assert "Now: New." in qc.task_briefing("a").text
    assert judge("a").stage == "merge"
    assert [it.revision for it in pm.task_attempts("a").items] == [1, 1, 2]


def test_other_edits_are_no_revision(add, pm, qc, submit):
    add("a", requirements="Old.")
    add("done", status="done")
    submit("a")
    lease = qc.task_claim("a")
    pm.task_update("a", TaskPatch(priority="high", dependencies=["done"], files=["a.py"]))
    pm.note_create(NewNote.rule("Elsewhere.", paths=["*.go"]))
    for text in ("New.", "Old."):
        pm.task_update("a", TaskPatch(requirements=text))
    assert qc.task_review("a", lease.token, PASS).status == "done"
    assert pm.outdated_tasks().finished == []


@pytest.mark.parametrize("review", [True, False])
def test_a_change_after_the_pass_stops_the_merge(add, pm, qc, submit, judge, review):
    pm.project_update(ProjectPatch(review=review))
    add("a")
    submit("a", change("a.py"))
    if review:
        judge("a")
    lease = qc.task_claim("a", stage="merge")
    pm.task_update("a", TaskPatch(requirements="New."))
    with pytest.raises(Refused, match="ended by the PM"):
        qc.task_heartbeat("a", lease.token)
    task = pm.task("a")
    assert (task.status, task.stage, task.tries_spent) == (
        ("in_review", "review", 0) if review else ("pending", None, 0)
    )


def test_a_worker_keeps_its_work_and_its_try_and_sees_both_texts(add, pm, worker, submit, judge):
    add("a", requirements="Old.", verification_criteria="Secret.", max_retries=0)
    lease = worker.task_claim("a")
    pm.task_update("a", TaskPatch(requirements="New.", verification_criteria="Secret too."))
    assert worker.task_submit("a", lease.token, "Done", change("a.py")).status == "pending"
    text = worker.task_briefing("a").text
    assert "Was: Old.\nNow: New." in text and "+in a.py" in text and "## Attempt 2 of 2" in text
    assert "Secret" not in text + worker.task("a").model_dump_json()
    submit("a")
    assert judge("a", REJECT).status == "needs_pm"


def test_a_worker_that_was_told_goes_on_under_its_lease(add, pm, worker, connect):
    add("a", requirements="Old.")
    lease = worker.task_claim("a")
    pm.task_update("a", TaskPatch(requirements="New.", verification_criteria="Secret."))
    assert connect("worker", "other").task_catch_up() == []
    [told] = worker.task_catch_up()
    assert [(it.before, it.after) for it in told.differences] == [("Old.", "New.")]
    assert worker.task_catch_up() == []
    assert worker.task_submit("a", lease.token, "Done").stage == "review"


def test_a_rejection_of_work_that_was_done_to_an_older_text_is_free(add, pm, submit, judge):
    add("a", max_retries=0)
    submit("a")
    pm.task_update("a", TaskPatch(requirements="New."))
    assert (judge("a", REJECT).status, pm.task("a").tries_spent) == ("pending", 0)


def test_changing_finished_work_names_what_it_touches_and_one_command_reopens_it(
    add, cli, pm, worker, finish
):
    add("epic")
    add("a", requirements="Old.", parent="epic")
    add("sibling", parent="epic")
    add("b", dependencies=["a"])
    add("c", dependencies=["b"])
    add("unstarted", dependencies=["a"])
    for id in ("a", "sibling", "b", "c"):
        finish(id, f"{id}.py")
    said = cli("task", "update", "a", "--requirements", "New.").stderr
    assert said.startswith("Finished under an older text: a.\nBuilt on those: b, c.\n")
    assert cli("task", "reopen", "--outdated", "--built-on", "--json") == ["a", "b", "c"]
    assert [it.id for it in pm.ready_tasks().items] == ["a"]
    assert "### requirements\n```\nWas: Old.\nNow: New." in worker.task_briefing("a").text
    assert "## Your last change, which is merged" in worker.task_briefing("a").text
    assert "### requirements of task a\n```\nWas: Old.\nNow: New." in worker.task_briefing("c").text

    finish("a", "again.py")
    assert "+in a.py" in cli("diff", "a", "--try", 1).stdout
    assert "+in again.py" in cli("diff", "a", "--try", 2).stdout
    assert pm.outdated_tasks().finished == []


def test_a_changed_rule_names_the_tasks_that_it_bound_until_the_pm_keeps_them(
    add, cli, pm, finish, connect, project
):
    add("a", files=["billing/pay.py"])
    add("b")
    pm.note_create(NewNote.rule("Old.", paths=["billing/**"], id="r"))
    finish("a")
    finish("b")
    assert cli("rule", "update", "r", "New.").stderr.startswith("Finished under an older text: a.\n`")
    copy = connect(project=f"{project}-copy")
    copy.plan_import(cli("export", "--json"))
    assert copy.outdated_tasks() == pm.outdated_tasks()
    assert cli("task", "keep", "--outdated", "--json") == ["a"]
    pm.note_update("r", NotePatch(metadata={"seen": True}))
    assert (pm.outdated_tasks().finished, pm.task("a").status) == ([], "done")


def test_a_subtask_is_told_what_the_whole_is_for_and_the_parent_is_reviewed_on_all_of_it(
    add, pm, worker, qc, submit, finish
):
    add("docs", title="Document the cache", requirements="Say why.", verification_criteria="Secret.")
    pm.task_split("docs", [NewTask(title="Manual"), NewTask(title="Changelog")])
    text = worker.task_briefing("docs.1").text
    assert "## Part of task docs: Document the cache\nSay why.\n" in text and "Secret" not in text
    assert "Other subtasks do the rest:\n- docs.2: Changelog\n" in text
    assert "Criteria for the whole:\nSecret." in qc.task_briefing("docs.1").text

    finish("docs.1", "manual.md")
    finish("docs.2", "log.md")
    submit("docs", Change(base="c", head="c"))
    text = qc.task_briefing("docs").text
    assert (
        "- manual.md (changed)\n- log.md (changed)" in text
        and "+in manual.md" in text
        and "+in log.md" in text
    )


def test_answers_and_accepted_decisions_reach_subtasks_and_dependents(add, pm, worker, qc, submit, judge):
    add("a")
    add("b", dependencies=["a"])
    add("c", dependencies=["b"])
    add("part", parent="c")
    add("apart")
    for answer, only_here in (("Keyword-only.", False), ("Use a loop.", True)):
        worker.task_ask("a", worker.task_claim("a").token, "How?")
        pm.task_retry("a", answer, only_here=only_here)
    submit("a", decisions=["Name it ttl."])
    judge("a", REJECT)
    submit("a", decisions=["Name it age."])
    assert "Name it age." in qc.task_briefing("a").text and "Name it" not in worker.task_briefing("b").text
    judge("a")
    for id in ("b", "part"):
        text = worker.task_briefing(id).text
        assert "The PM says: Keyword-only.\n- In task a: Its worker decided: Name it age.\n" in text
        assert "loop" not in text and "ttl" not in text
    text = worker.task_briefing("apart").text
    assert "Keyword" not in text and "`mimir task ask apart QUESTION`" in text


def test_only_a_merged_change_can_be_reverted(add, pm, finish):
    add("a")
    with pytest.raises(Refused, match="is pending, so it cannot be reverted"):
        pm.task_revert("a")
    finish("a")
    with pytest.raises(Refused, match="none to revert"):
        pm.task_revert("a")


def test_a_preview_names_the_work_that_a_change_touches_and_changes_nothing(pm, add, worker):
    add("done", files=["prices.py"])
    add("next", dependencies=["done"])
    add("later", files=["prices.py"])
    pm.task_close("done")
    worker.task_claim("next")
    before = pm.plan_export()
    rule = Operation(note_create=NewNote.rule("No floats", paths=["prices.py"]))
    edit = Operation(task_update={"id": "next", "patch": {"requirements": "More"}})
    assert pm.batch_preview([rule]) == Touched(finished=["done"], built_on=["next"])
    assert pm.batch_preview([rule, edit]) == Touched(finished=["done"], under_way=["next"])
    assert pm.plan_export() == before
