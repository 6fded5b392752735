import json

import pytest

from mimir.core.base.errors import Refused
from mimir.core.plans.plan import Plan
from mimir.core.plans.proposals import Spec, prompt, propose
from mimir.core.plans.snapshots import document
from mimir.core.text.tokens import count_tokens

SPEC = Spec("spec:SPEC.md", "Spec: SPEC.md", "Print the menu.")
DETAIL = {"requirements": "Do it.", "verificationCriteria": "It is done."}
PLAN = Plan.parse(
    {
        "notes": [{"id": SPEC.id, "title": SPEC.title, "text": "An older spec."}],
        "tasks": [
            {"id": "done", "title": "Parse", "status": "done", "notes": [SPEC.id]},
            {"id": "open", "title": "Print", "priority": "low", "notes": [SPEC.id]} | DETAIL,
            {"id": "other", "title": "Unrelated", "status": "in_progress"},
        ],
    }
)


def reply(*tasks):
    return json.dumps({"tasks": tasks}, indent=1)


def tasks(proposal):
    assert proposal.faults == []
    return {task.pop("id"): task for task in document(proposal.records)["tasks"]}


@pytest.mark.parametrize(
    "form",
    ["%s", "Here it is:\n```json\n%s\n```\nRun it with:\n```sh\nmake {all}\n```", "Sure. %s Anything else?"],
)
def test_the_plan_is_found_in_a_chatty_reply(form):
    task = {"title": "New", "requirements": "```py\nx = {}\n```", "verificationCriteria": "V"}
    proposal = propose(SPEC, PLAN, form % reply({"id": 7, "status": "done", "maxRetries": 9} | task))
    assert tasks(proposal)["7"] == task | {"notes": [SPEC.id]}


def test_planning_again_keeps_ids_and_finished_work():
    proposal = propose(
        SPEC,
        PLAN,
        reply(
            {"id": "1", "title": "Parse", "requirements": "Otherwise."},
            {"id": "2", "title": "Print", "dependencies": ["1"], "priority": "medium"},
        ),
    )
    assert tasks(proposal) == {
        "done": {"title": "Parse", "status": "done", "notes": [SPEC.id]},
        "open": {"title": "Print", "dependencies": ["done"], "notes": [SPEC.id]} | DETAIL,
        "other": {"title": "Unrelated"},
    }
    assert proposal.kept == ["done"]
    assert document(proposal.records)["notes"] == [{"id": SPEC.id, "title": SPEC.title, "text": SPEC.text}]


def test_a_task_is_dropped_only_by_cancelling_it():
    assert "status" not in tasks(propose(SPEC, PLAN, reply()))["open"]
    cancelled = reply({"id": "open", "title": "Print", "status": "cancelled"})
    assert tasks(propose(SPEC, PLAN, cancelled))["open"]["status"] == "cancelled"


NEW = {"id": "a", "title": "A"} | DETAIL


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("", "empty"),
        ("I cannot do that.", "not a plan"),
        (reply(NEW)[:-9], "not valid JSON"),
        (reply({"id": "a", "title": "A", "requirements": "R"}), "task a has no verificationCriteria"),
        (reply(NEW, NEW), "two tasks have the id a"),
        (reply(NEW | {"dependencies": ["x"]}), "task a names task x, which does not exist"),
        (reply(NEW | {"parent": "open", "dependencies": ["open"]}), "wait in a circle"),
        (reply(NEW | {"files": ["a/../../b"]}), "../b, which is not a path from the repository's root"),
        (reply(NEW | {"id": "other"}), "the id other belongs to 'Unrelated'"),
    ],
)
def test_an_invalid_reply_is_told_why(text, fault):
    (found,) = propose(SPEC, PLAN, text).faults
    assert fault in found


def test_the_prompt_keeps_to_its_budget_and_never_cuts_the_spec():
    many = [{"id": f"t{n}", "title": "Task", "requirements": "word " * 200} for n in range(300)]
    plan = Plan.parse({"tasks": many + PLAN.dump()["tasks"]})
    text = prompt(SPEC, plan, "src/a.py: main\n" * 5000, 3000, "nonsense " * 9000, ["it is not a plan"])
    assert count_tokens(text) <= 3000
    assert all(
        part in text for part in (SPEC.text, "src/a.py", '"id":"open"', "it is not a plan", "Left out")
    )
    with pytest.raises(Refused, match="too small"):
        prompt(SPEC._replace(text="word " * 4000), PLAN, "", 3000, "", [])
