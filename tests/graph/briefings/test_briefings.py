import pytest

from mimir import Change, NewNote, NewTask, ReadRequest, Refused, Verdict
from mimir.core.text.tokens import count_tokens


@pytest.fixture
def rejected(pm, worker, qc, add):
    """A subtask in review for the second time, with a finished dependency and notes from its parent."""
    add("coupons")
    pm.task_close("coupons", "Added Coupon.")
    add("checkout", dependencies=["coupons"])
    add("total", parent="checkout", requirements="Round half up.", verification_criteria="No floats.")
    pm.note_create(NewNote(title="Money", text="Use Decimal.", shared_with=["worker"]), ["checkout"])
    pm.note_create(NewNote(title="Margins", text="Ours is 40%."), ["total"])
    worker.task_submit("total", worker.task_claim("total").token, "First try.")
    qc.task_review("total", qc.task_claim("total").token, Verdict(passed=False, feedback="Off by a cent."))
    change = Change(base="a1", head="b2", diff="+ round(total, 2)\n")
    worker.task_submit("total", worker.task_claim("total").token, "Second try.", change)


UPSTREAM = "## Finished work that it builds on\n\n### Task coupons: Task coupons\n```\nAdded Coupon.\n```\n\n"
ATTEMPT = "## Attempt 2 of 3\n\n## Feedback on the last attempt\nOff by a cent.\n\n"
PARENT = "## Part of task checkout: Task checkout\n\n"
ASK = "To ask the PM: `mimir task ask {} QUESTION`, or MCP `release` with ask_pm. Then stop.\n\n".format


def test_a_worker_gets_feedback_results_and_the_notes_shared_with_it(rejected, pm, worker):
    briefing = worker.task_briefing("total")
    assert briefing.text == (
        "# Task total: Task total\n\n## Requirements\nRound half up.\n\n"
        f"{PARENT}## Notes\n\n### Money\n```\nUse Decimal.\n```\n\n{UPSTREAM}{ASK('total')}{ATTEMPT}"
    )
    assert (briefing.tokens, briefing.budget, briefing.left_out) == (count_tokens(briefing.text), 8000, [])
    assert pm.task_briefing("total", "worker") == briefing


def test_qc_gets_the_criteria_the_output_and_the_change(rejected, pm, qc):
    assert qc.task_briefing("total").text == (
        "# Review task total: Task total\n\n## Requirements\nRound half up.\n\n"
        f"## Verification criteria\nNo floats.\n\n{PARENT}{UPSTREAM}{ATTEMPT}"
        "## The worker's output\n```\nSecond try.\n```\n\n"
        "## The change\nCommits a1..b2\n\n```\n+ round(total, 2)\n```\n\n"
    )
    assert pm.task_briefing("total", "qc") == qc.task_briefing("total")


def test_the_pm_gets_every_note_and_the_tasks_nearby(rejected, pm):
    text = pm.task_briefing("total").text
    for expected in (
        "Ours is 40%.",
        "Use Decimal.",
        "No floats.",
        "Second try.",
        "coupons (done): Task coupons",
    ):
        assert expected in text


def test_criteria_reach_a_worker_once_shared(add, worker):
    add("a", verification_criteria="No floats.", share_criteria=True)
    assert (
        worker.task_briefing("a").text
        == f"# Task a: Task a\n\n## Verification criteria\nNo floats.\n\n{ASK('a')}"
    )


def test_output_that_is_not_accepted_is_no_result_yet(rejected, add, worker):
    add("receipt", dependencies=["total"])
    assert (
        worker.task_briefing("receipt").text
        == f"# Task receipt: Task receipt\n\nDepends on: total\n\n{ASK('receipt')}"
    )


@pytest.mark.slow
def test_a_note_of_five_megabytes_is_left_out_and_can_be_read_in_parts(pm, worker, add):
    add("a")
    text = "# Survey\n\nIn short, use cookies.\n\n" + "A finding, at some length.\n" * 190_000
    pm.note_create(NewNote(title="Survey", text=text, shared_with=["worker"]), ["a"])
    briefing = worker.task_briefing("a", budget=2000)
    assert "In short, use cookies." in briefing.text
    assert briefing.text.endswith("## Left out\n\n- Survey (shown as def): mimir read --note survey\n")
    part = worker.read(ReadRequest(note="survey", budget=500))
    assert part.tokens <= 500
    assert "Cut. For the rest: mimir read --note survey --lines " in part.text


def test_a_models_budget_says_what_it_assumed(add, worker, cli, tmp_path):
    add("a")
    assert worker.task_briefing("a", model="gpt-4").tokenizer == "cl100k_base"
    assert worker.task_briefing("a", budget=500, model="gpt-4o").budget == 500
    assert "is unknown" in worker.task_briefing("a", model="homemade").assumptions[0]
    (tmp_path / "mimir.toml").write_text(
        '[models.limits.homemade]\nwindow = 4000\ntokenizer = "o200k_base"\n'
    )
    briefing = cli("brief", "a", "--model", "homemade", "--json")
    assert (briefing["budget"], briefing["assumptions"]) == (3000, [])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("total", None, 10), r"too small: what must be shown \(title, requirements\)"),
        (("total", None, 0), "budget: input should be greater than or equal to 1"),
        (("total", "qc"), "cannot see the QC view"),
        (("nope",), "There is no task 'nope'"),
    ],
)
def test_refusals(pm, worker, arguments, message):
    pm.task_create(NewTask(id="total", title="Total", requirements="Round half up."))
    with pytest.raises(Refused, match=message):
        worker.task_briefing(*arguments)


def test_reading_keeps_to_the_role(rejected, worker, qc):
    assert (
        qc.read(ReadRequest(task="total", part="output")).text
        == "### Task total: output\n```\nSecond try.\n```\n\n"
    )
    assert "Added Coupon." in worker.read(ReadRequest(task="coupons", part="output")).text
    for part in ("output", "diff", "criteria", "original_requirements"):
        assert qc.read(ReadRequest(task="total", part=part)).tokens > 0
        with pytest.raises(Refused, match="that a worker key may see"):
            worker.read(ReadRequest(task="total", part=part))
    for reader, note in ((worker, "margins"), (qc, "money")):
        with pytest.raises(Refused, match="There is no note"):
            reader.read(ReadRequest(note=note))


def test_the_command_prints_the_very_text_or_its_parts(rejected, worker, cli):
    briefing = worker.task_briefing("total", budget=4000)
    assert cli("brief", "total", "--role", "worker", "--budget", 4000).stdout == briefing.text
    assert cli("brief", "total", "--role", "worker", "--budget", 4000, "--json") == briefing.dump()
    assert "output of coupons" in cli("brief", "total", "--collapsed").stdout
    assert cli("read", "--note", "money", "--lines", "1").stdout == "### Money\n```\nUse Decimal.\n```\n\n"
