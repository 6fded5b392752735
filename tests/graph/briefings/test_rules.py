"""Rules reach the workers and reviewers that they bind, whole."""

import pytest

from mimir import NewNote, NotePatch, Refused, TaskPatch

PLAN = [
    {"id": "epic"},
    {"id": "part", "parent": "epic", "files": ["billing/tax.py"]},
    {"id": "next", "dependencies": ["epic"]},
    {"id": "later", "dependencies": ["next"], "files": ["billing"]},
    {"id": "apart", "files": ["shop/cart.py"]},
]


@pytest.fixture(autouse=True)
def plan(pm):
    pm.plan_import({"tasks": [{"title": "T", **task} for task in PLAN]})


def bound(client, words):
    return [task["id"] for task in PLAN if words in client.task_briefing(task["id"]).text]


@pytest.mark.parametrize(
    ("options", "tasks"),
    [
        ([], ["epic", "part", "next", "later", "apart"]),
        (["--task", "epic"], ["epic", "part", "next", "later"]),
        (["--task", "next", "--path", "*/cart.py"], ["next", "later", "apart"]),
        (["--path", "./billing/"], ["part", "later"]),
    ],
)
def test_what_a_rule_binds(options, tasks, cli, worker, qc, pm):
    before = pm.task_context("part", "worker")
    cli("rule", "add", "Prices are never floats.", *options)
    assert bound(worker, "never floats") == bound(qc, "never floats") == tasks
    assert pm.task_context("part", "worker") == before


def test_a_rule_is_superseded_and_keeps_its_earlier_wording_from_workers(cli, worker, pm):
    cli("rule", "add", "Prices are floats.", "--id", "prices")
    cli("rule", "update", "prices", "Prices are cents.")
    pm.note_update("prices", NotePatch(text="Prices are whole cents.", tasks=["apart"]))
    assert (bound(worker, "- Prices are whole cents.\n"), bound(worker, "floats")) == (["apart"], [])
    assert [it.text for it in pm.note("prices").superseded] == ["Prices are floats.", "Prices are cents."]
    assert "Prices are floats." in cli("rule", "show", "prices").stdout
    assert worker.note("prices").superseded == []


def test_rules_are_never_cut(pm, worker):
    for number in range(30):
        pm.note_create(NewNote.rule(f"Rule {number} says " + "very " * 400 + f"much{number}."))
    text = worker.task_briefing("apart").text
    assert all(f"much{number}." in text for number in range(30))
    with pytest.raises(Refused, match=r"too small: what must be shown .*rule"):
        worker.task_briefing("apart", budget=8_000)


def test_a_note_stays_private_until_it_is_made_a_rule_of_its_tasks(cli, worker, pm):
    said = cli("research", "add", "--title", "Money", "--text", "Never floats", "--task", "apart").stdout
    assert "Only the PM will see it" in said and "`mimir note update money --kind rule`" in said
    assert bound(worker, "Never floats") == []
    cli("note", "update", "money", "--kind", "rule")
    assert bound(worker, "- Money\n  Never floats") == ["apart"]
    assert pm.task_context("apart").context.research == []


def test_a_rule_whose_task_is_deleted_does_not_spread_to_the_project(pm, worker, add):
    add("gone")
    pm.note_create(NewNote.rule("Only there"), ["gone"])
    pm.task_delete("gone")
    assert bound(worker, "Only there") == []


def test_rules_come_with_a_plan_and_go_with_an_export(cli, tmp_path, pm, connect, project):
    (tmp_path / "plan.yaml").write_text(
        "tasks: [{id: new, title: New}]\nrules:\n- Be brief\n- {text: Use tabs, tasks: [new]}\n"
    )
    cli("import", "plan.yaml")
    pm.task_update("apart", TaskPatch(dependencies=["new"]))
    copy = connect(project=f"{project}-copy")
    copy.plan_import(pm.plan_export())
    assert (len(bound(copy, "Be brief")), bound(copy, "Use tabs")) == (5, ["apart"])


@pytest.mark.parametrize(
    ("arguments", "cause"), [([" "], "says nothing"), (["x", "--task", "none"], "no task 'none'")]
)
def test_a_bad_rule_is_refused(arguments, cause, cli, pm):
    assert cause in cli("rule", "add", *arguments, status=2).stderr
    assert pm.notes().items == []
