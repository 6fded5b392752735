from datetime import UTC, datetime

import pytest

from mimir import AgentRun, ModelUsage, Refused, Spending, Verdict

KEY = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"


def ran(client, lease, *models, transcript=()):
    return client.task_record_run(lease.task_id, lease.token, AgentRun(models=list(models)), transcript)


def test_a_total_is_the_known_costs_beside_the_number_of_the_unknown(pm, worker, qc, add):
    add("a")
    add("b")
    ran(worker, lease := worker.task_claim("a"), ModelUsage(model="big", input_tokens=2**33, cost_usd=1.5))
    worker.task_submit("a", lease.token, "Done.")
    ran(qc, lease := qc.task_claim("a"), ModelUsage(model="new", output_tokens=7))
    qc.task_review("a", lease.token, Verdict(passed=True))
    between = datetime.now(UTC)
    worker.task_ask("b", worker.task_claim("b").token, "Which port?")

    report = pm.report()
    assert report.usage == Spending(input_tokens=2**33, output_tokens=7, cost_usd=1.5, unpriced_attempts=2)
    assert [(it.name, str(it.usage)) for it in report.by_task] == [
        ("a", "$1.50 (1 unpriced)"),
        ("b", "unknown (1 unpriced)"),
    ]
    assert (report.merged, report.finished, report.questions[0].reason) == ([], ["a"], "Which port?")
    assert (pm.report(between).attempts, pm.report(between).usage.cost_usd) == (1, None)
    assert worker.task_spending("a") == report.by_task[0].usage


def test_a_transcript_is_masked_recorded_once_and_exported(pm, worker, add, connect, project, bolt):
    add("a")
    lease = worker.task_claim("a")
    with pytest.raises(Refused, match="The runner that started you"):
        worker.task_record_run("a", lease.agent_token, AgentRun())
    worker.task_release("a", lease.token)
    run = ran(
        worker, lease, ModelUsage(cost_usd=1), transcript=[{"role": "assistant", "content": f"Use {KEY}."}]
    )
    assert ran(worker, lease) == run
    with pytest.raises(Refused):
        worker.conversation_delete(run.conversation_id)

    copy = connect(project=f"{project}-copy")
    copy.plan_import(pm.plan_export())
    assert copy.task_attempts("a").items[0].run == run
    assert KEY not in str(copy.conversation_messages(run.conversation_id).items[0].message)
    linked = "MATCH (:MimirAttempt {project: $project})-[:RAN]->(c) RETURN c.id"
    assert bolt(linked, project=f"{project}-copy").records[0][0] == run.conversation_id
