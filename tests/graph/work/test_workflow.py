import time
from functools import partial

import httpx
import pytest

from mimir import Change, Client, ErrorContext, Lease, NewTask, ProjectPatch, Proposal, TaskPatch, Verdict
from mimir.core.base import limits
from mimir.core.work.tasks import Stage, Task
from mimir.core.work.workflow import abandoned
from tests.support.helpers import at_once, ids, refused

REJECTION = Verdict(
    passed=False, score=40, feedback="No tests", issues=["untested"], required_fixes=["add tests"]
)
CHANGE = Change(base="b1", head="h1", diff="+line")


@pytest.fixture
def expire(bolt, project):
    """Moves every lease's end to now, in place of waiting for it."""
    cypher = "MATCH (a:MimirAttempt {project: $project}) WHERE a.expiresAt IS NOT NULL SET a.expiresAt = a.startedAt"
    return lambda: bolt(cypher, project=project)


def submit(worker, id=None, output="Did it", change=None):
    lease = worker.task_claim(id)
    return worker.task_submit(lease.task_id, lease.token, output, change)


def judge(qc, verdict):
    lease = qc.task_claim()
    return qc.task_review(lease.task_id, lease.token, verdict)


def why(client, id):
    return [blocker.message for blocker in client.task_blockers(id)]


def test_a_rejection_reaches_the_next_worker_and_a_pass_frees_dependents(pm, worker, qc, add):
    add("a")
    add("b", dependencies=["a"])
    assert submit(worker).status == "in_review"
    assert qc.task_context("a").context.worker_output == "Did it"
    assert judge(qc, REJECTION).status == "pending"

    context = worker.task_context("a").context
    assert (context.attempt_number, context.error_context) == (2, REJECTION.as_feedback())
    submit(worker, output="With tests")
    assert judge(qc, Verdict(passed=True)).status == "done"
    assert (ids(worker.ready_tasks()), worker.task("a").worker_output) == (["b"], "With tests")

    assert [
        (it.attempt_number, it.agent, it.outcome, it.output, it.verdict) for it in pm.task_attempts("a").items
    ] == [
        (1, "worker", "submitted", "Did it", None),
        (1, "qc", "rejected", "", REJECTION),
        (2, "worker", "submitted", "With tests", None),
        (2, "qc", "passed", "", Verdict(passed=True)),
    ]
    assert [(it.kind, it.actor, it.to_status) for it in worker.events(task_id="a").items][:5] == [
        ("task_created", "pm", "pending"),
        ("task_claimed", "worker", "in_progress"),
        ("task_submitted", "worker", "in_review"),
        ("task_review_claimed", "qc", None),
        ("task_rejected", "qc", "pending"),
    ]


def test_claims_go_by_priority_then_age_and_respect_roles(worker, add):
    add("low", priority="low")
    add("first")
    add("second")
    add("front", priority="critical", worker_role="frontend")
    with refused("NOT_READY", "for the role 'frontend'"):
        worker.task_claim("front", role="backend")
    assert [worker.task_claim(role="backend").task_id for _ in range(3)] == ["first", "second", "low"]
    assert worker.task_claim(role="backend") is None
    assert worker.task_claim().task_id == "front"


def test_a_status_of_cancelled_reaches_the_open_subtasks(pm, add):
    add("parent")
    add("open", parent="parent")
    add("finished", parent="parent", status="done")
    pm.task_update("parent", TaskPatch(status="cancelled"))
    assert [task.status for task in pm.tasks().items] == ["cancelled", "cancelled", "done"]
    assert pm.progress().state == "finished"


def test_parents_subtasks_and_cancelled_dependencies(pm, add):
    add("base")
    add("parent", dependencies=["base"])
    add("child", parent="parent")
    add("next", dependencies=["parent"])
    assert ids(pm.ready_tasks()) == ["base"]
    assert why(pm, "child") == ["It is part of parent, which depends on base (pending)."]
    assert why(pm, "parent") == ["It depends on base (pending).", "It waits for its subtask child (pending)."]

    pm.task_cancel("base")
    assert ids(pm.ready_tasks()) == ["child"]
    pm.task_update("parent", TaskPatch(status="deferred"))
    assert (why(pm, "child"), pm.progress().state) == (["It is part of parent (deferred)."], "stuck")
    pm.task_retry("parent")
    pm.task_close("child")
    assert ids(pm.ready_tasks()) == ["parent"]
    add("late", parent="parent")
    assert ids(pm.ready_tasks()) == ["late"]
    pm.task_cancel("parent")
    assert (pm.task("late").status, ids(pm.ready_tasks())) == ("cancelled", ["next"])


def test_tasks_that_share_a_file_are_not_handed_out_together(pm, worker, qc, add):
    add("a", files=["x.py"])
    add("b", files=["y.py", "x.py"])
    add("c", files=["z.py"])
    add("d", files=["z.py"])
    submit(worker)
    assert (worker.task_claim().task_id, worker.task_claim()) == ("c", None)
    assert why(worker, "b") == ["It shares x.py with a (in_review)."]
    judge(qc, Verdict(passed=True))
    assert worker.task_claim().task_id == "b"
    pm.project_update(ProjectPatch(allow_file_overlap=True))
    assert worker.task_claim().task_id == "d"


@pytest.mark.slow
def test_eight_clients_racing_for_one_task_have_one_winner_each_time(pm, connect):
    pm.plan_import({"tasks": [{"id": str(n), "title": "T"} for n in range(100)]})
    racers = [connect("worker", f"w{n}") for n in range(8)]
    for n in range(100):
        results = at_once(*(partial(racer.task_claim, str(n)) for racer in racers))
        assert sum(isinstance(result, Lease) for result in results) == 1


def test_no_claim_comes_back_empty_while_work_is_ready(pm, connect):
    pm.plan_import({"tasks": [{"id": str(n), "title": "T"} for n in range(16)]})
    leases = at_once(*(connect("worker", f"w{n}").task_claim for n in range(16)))
    assert sorted(int(lease.task_id) for lease in leases) == list(range(16))


def test_one_key_in_two_clients_gets_one_lease(admin, add, server):
    add("a")
    key = admin.key_create("twin", "worker").secret
    assert (
        sum(lease is not None for lease in at_once(*(Client(server.url, key).task_claim for _ in "12"))) == 1
    )


def test_a_late_submission_is_refused_with_the_reason(worker, connect, add, expire):
    add("a")
    late = worker.task_claim()
    expire()
    second = connect("worker", "second").task_claim()
    assert (second.task_id, second.attempt_number) == ("a", 2)
    with refused("LEASE_LOST", "ran out, so another agent may hold the task"):
        worker.task_submit("a", late.token, "Late")
    with refused("LEASE_LOST", "not from a claim"):
        worker.task_heartbeat("a", "guess")


@pytest.mark.slow
def test_a_heartbeat_extends_a_lease_and_the_server_ends_one_without_it(worker, add):
    add("a")
    lease = worker.task_claim(lease_seconds=3)
    assert worker.task_heartbeat("a", lease.token).expires_at > lease.expires_at
    [event] = worker.events(worker.progress().cursor, wait_seconds=30).items
    assert (event.kind, event.actor, event.to_status) == ("task_lapsed", "mimir", "pending")


def test_requeueing_between_rejections_does_not_reset_the_limit(pm, worker, qc, add):
    add("a")
    for _ in range(3):
        worker.task_release("a", worker.task_claim().token, "Interrupted")
        submit(worker)
        standing = judge(qc, REJECTION)
    assert (standing.status, worker.task_claim(), pm.progress().state) == ("needs_pm", None, "stuck")
    assert len(pm.task_attempts("a").items) == 9

    pm.task_retry("a", "Use pytest")
    context = worker.task_context("a").context
    assert (context.attempt_number, context.max_retries) == (4, 3)
    assert context.error_context.feedback.endswith("The PM says: Use pytest")


def test_a_reviewer_that_keeps_crashing_sends_the_task_to_the_pm(pm, worker, qc, add, expire):
    add("a")
    submit(worker)
    for _ in range(3):
        assert qc.task_claim().attempt_number == 1
        expire()
    assert (qc.task_claim(), pm.task("a").status) == (None, "needs_pm")
    assert pm.task_retry("a").status == "in_review"
    assert judge(qc, Verdict(passed=True)).status == "done"


def test_nobody_reviews_their_own_work_unless_review_is_off(pm, connect, add):
    add("a")
    add("b")
    submit(connect("worker", "sam"))
    same = connect("qc", "sam")
    assert same.task_claim() is None
    with refused("FORBIDDEN", "Nobody reviews their own work"):
        same.task_claim("a")
    with refused("FORBIDDEN", "cannot claim the work"):
        same.task_claim(stage="work")
    pm.project_update(ProjectPatch(review=False))
    assert submit(pm).status == "done"


def test_an_answer_reaches_the_role_that_asked(pm, worker, qc, add):
    add("a")
    worker.task_ask("a", worker.task_claim().token, "Which port?")
    assert (
        pm.task_retry("a", "8000").error_context.feedback
        == "The PM was asked: Which port?\nThe PM says: 8000"
    )
    submit(worker)
    qc.task_ask("a", qc.task_claim().token, "Is TLS needed?")
    pm.task_retry("a", "No")
    assert (
        qc.task_context("a").context.verification_criteria
        == "The PM was asked: Is TLS needed?\nThe PM says: No"
    )


def test_a_question_a_proposal_and_a_split(pm, worker, add):
    add("a", priority="high")
    worker.task_ask("a", worker.task_claim().token, "Which database?")
    proposed = worker.task_propose(Proposal(title="Add an index", parent="a"))
    assert (pm.task("a").question, worker.task_claim()) == ("Which database?", None)

    subtasks = pm.task_split("a", [NewTask(title="Choose"), NewTask(title="Use", dependencies=["a.1"])])
    assert [(task.id, task.priority, task.ready) for task in subtasks] == [
        ("a.1", "high", True),
        ("a.2", "high", False),
    ]
    assert pm.task_accept(proposed.task_id).ready
    with refused("WRONG_STATUS", "is pending, so it cannot be accepted"):
        pm.task_accept("a")


def test_the_pm_ends_a_lease_and_rejected_output_is_never_passed_on(pm, worker, qc, add):
    add("a")
    submit(worker, output="Wrong")
    judge(qc, REJECTION)
    lease = worker.task_claim()
    pm.task_close("a")
    with refused("LEASE_LOST", "ended by the PM"):
        worker.task_submit("a", lease.token, "Late")
    assert (worker.task("a").worker_output, pm.progress().state) == ("", "finished")


def test_a_change_is_done_only_once_approved_and_merged(pm, worker, qc, add):
    add("a")
    pm.project_update(ProjectPatch(approve_merges=True))
    for outcome, status in [
        ({"failure": ErrorContext(feedback="Conflict")}, "pending"),
        ({"commit": "m1"}, "done"),
    ]:
        submit(worker, change=CHANGE)
        assert judge(qc, Verdict(passed=True)).stage == "approval"
        assert qc.task_claim(stage="merge") is None
        pm.task_approve("a")
        with refused("FORBIDDEN", "cannot claim the merge"):
            worker.task_claim(stage="merge")
        assert qc.task_submission("a").change == CHANGE
        assert qc.task_merge("a", qc.task_claim(stage="merge").token, **outcome).status == status


def test_a_result_sent_twice_takes_effect_once(pm, worker, qc, add):
    add("a")
    token = worker.task_claim().token
    assert worker.task_submit("a", token, "Did it") == worker.task_submit("a", token, "Did it")
    with refused("LEASE_LOST", r"has ended \(submitted\)"):
        worker.task_submit("a", token, "Something else")
    token = qc.task_claim().token
    assert qc.task_review("a", token, REJECTION) == qc.task_review("a", token, REJECTION)
    assert pm.task("a").attempt_number == 2


@pytest.mark.parametrize(
    "mutation",
    [
        "taskClaim { result { taskId token } }",
        'taskCreate(task: {title: "T"}) { result { id } }',
        'keyCreate(name: "w", role: worker) { result { secret } }',
    ],
)
def test_a_repeated_request_gets_its_first_result(mutation, admin, add, server):
    add("a")
    add("b")
    key = admin.key_create("planner", "pm").secret

    def send(repeat):
        headers = {"Authorization": f"Bearer {key}", "Idempotency-Key": repeat}
        return httpx.post(
            f"{server.url}/graphql", json={"query": f"mutation {{ {mutation} }}"}, headers=headers
        ).json()

    first, again = at_once(partial(send, "one"), partial(send, "one"))
    assert first == again != send("two")


def test_the_feed_waits_and_pages_without_gaps(pm, worker, add):
    def later():
        time.sleep(0.3)
        add("a")

    waited, _ = at_once(partial(worker.events, wait_seconds=30), later)
    assert [event.task_id for event in waited.items] == ["a"]

    pm.file_create("only-for-the-pm.py")
    add("b")
    assert [pm.events(after, first=1).cursor for after in range(4)] == [1, 2, 3, 3]
    assert [event.id for event in worker.events().items] == [1, 3]


def test_a_reviewers_question_stays_out_of_criteria_that_workers_read(pm, worker, qc, add):
    add("a", share_criteria=True)
    submit(worker)
    qc.task_ask("a", qc.task_claim().token, "Is the hidden research right?")
    pm.task_retry("a", "Yes.")
    assert worker.task("a").verification_criteria == "The PM says: Yes."


def test_feedback_that_outgrows_the_limit_keeps_its_end():
    task = Task(id="a", title="A", error_context=ErrorContext(feedback="x" * limits.TEXT_CHARACTERS))
    feedback = abandoned(task, Stage.WORK, "No disk.").error_context.feedback
    assert (len(feedback), feedback[-22:]) == (limits.TEXT_CHARACTERS, "Try 1 failed: No disk.")


def test_claims_and_other_writes_at_once_number_their_events_without_a_gap(pm, connect):
    pm.plan_import({"tasks": [{"id": str(n), "title": "T", "files": [f"{n}.py"]} for n in range(60)]})
    start = pm.progress().cursor

    def claim_and_submit(worker):
        worker.retry_seconds = 0
        while lease := worker.task_claim():
            worker.task_submit(lease.task_id, lease.token, "Done")

    at_once(*(partial(claim_and_submit, connect("worker", f"w{n}")) for n in range(6)))
    events = pm.events(start).items
    assert [event.id for event in events] == list(range(start + 1, start + 121))
    assert sorted(event.task_id for event in events if event.kind == "task_claimed") == sorted(
        map(str, range(60))
    )
