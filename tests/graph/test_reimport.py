"""Importing a file again: which task is which, the three-way merge, and ticking boxes."""

import asyncio
import json
import runpy

import pytest

from mimir import NewTask, TaskPatch
from mimir.core.access.keys import ADMIN
from mimir.core.plans.imports import digest
from mimir.graph.db.connection import Database
from mimir.graph.db.transaction import Graph
from tests.generate import ROOT


@pytest.fixture
def load(cli, tmp_path):
    def run(name, content, *flags):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(content if isinstance(content, str) else json.dumps(content))
        return cli("import", name, "--json", *flags)

    return run


def standing(pm):
    return {task.id: (task.title, task.status) for task in pm.tasks().items}


def master(*tasks):
    return {
        "master": {
            "tasks": [{"id": id, "title": title, "details": f"{title}!", **rest} for id, title, rest in tasks]
        }
    }


def test_edits_and_deletions_on_both_sides_are_kept_and_conflicts_reported(load, pm):
    def plan(a, *others):
        return {"tasks": [{"id": "a", "title": "A", **a}, *({"id": id, "title": id} for id in others)]}

    load(
        "plan.json",
        plan({"requirements": "1", "description": "1", "dependencies": ["b"]}, "b", "c", "d", "e"),
    )
    pm.task_update("a", TaskPatch(requirements="mine", dependencies=["b", "c"], priority="low"))
    pm.task_delete("e")
    second = plan({"requirements": "2", "dependencies": ["d", "e"], "title": "A2"}, "b", "d", "e")

    planned = load("plan.json", second, "--dry-run")
    assert (planned["deleted"], pm.task("a").title) == (["e"], "A")
    assert planned["conflicts"] == [
        {"kind": "task", "id": "a", "field": "requirements", "file": "2", "graph": "mine"}
    ]
    assert (
        load("plan.json", second)["conflicts"]
        == load("plan.json", second)["conflicts"]
        == planned["conflicts"]
    )
    a = pm.task("a")
    assert (a.title, a.requirements, a.description, a.priority, a.dependencies) == (
        "A2",
        "mine",
        "1",
        "low",
        ["c", "d"],
    )
    assert list(standing(pm)) == ["a", "b", "c", "d"]

    assert (
        load("plan.json", second, "--prefer", "graph")["conflicts"]
        == load("plan.json", second)["conflicts"]
        == []
    )
    assert load("plan.json", second, "--prefer", "file")["created"] == ["e"]


def test_another_tools_removals_are_taken_and_a_reused_id_is_a_new_task(load, pm, worker):
    tasks = [(1, "Add the user table", {}), (2, "Sign in", {"dependencies": [1]}), (3, "Sign out", {})]
    load("tasks.json", master(*tasks, (4, "Add the order table", {})))
    pm.task_close("4")
    worker.task_claim("3")

    result = load(
        "tasks.json", master(tasks[0], (2, "Sign in by mail", {}), (4, "Add the invoice table", {}))
    )
    assert (result["created"], result["cancelled"], pm.task("2").dependencies) == (["4-2"], ["3"], [])
    assert standing(pm) == {
        "1": ("Add the user table", "pending"),
        "2": ("Sign in by mail", "pending"),
        "3": ("Sign out", "cancelled"),
        "4": ("Add the order table", "done"),
        "4-2": ("Add the invoice table", "pending"),
    }
    again = load("tasks.json", master(*tasks, (4, "Add the invoice table", {"status": "done"})))
    assert (again["created"], again["cancelled"], again["conflicts"]) == ([], [], [])
    assert (pm.task("3").status, pm.task("4-2").status) == ("pending", "done")


def test_each_feature_has_its_own_tasks_and_notes_even_with_the_same_titles(load, cli, pm, tmp_path):
    text = "## Phase 1: Setup\nFor {0}.\n- [ ] T001 Make the folders\n- [ ] T002 Lint\n- [ ] T003 Add the {0} table\n"
    load("specs/login/tasks.md", text.format("user"))
    pm.task_close("T001")
    created = load("specs/billing/tasks.md", text.format("invoice"))["created"]
    assert created == ["billing:T001", "billing:T002", "billing:T003"]
    assert (pm.task("billing:T001").status, pm.task("billing:T002").dependencies) == (
        "pending",
        ["billing:T001"],
    )
    assert [it.text for it in pm.notes().items] == ["For user.", "For invoice."]
    for feature in ("login", "billing"):
        assert cli("import", f"specs/{feature}", "--json", "--prefix", f"{feature}:")["unchanged"] == 3


def test_a_list_that_is_numbered_again_or_moved_keeps_each_tasks_progress(load, pm):
    load("a/tasks.md", "- [ ] 1.1 Read the menu\n- [ ] 1.2 Print it\n- [ ] 1.3 Mail it\n")
    pm.task_close("1.1")
    renumbered = (
        "- [ ] 1.1 Find the menu\n- [ ] 1.2 Read the menu\n- [ ] 1.3 Print it\n- [ ] 1.4 Mail it out\n"
    )
    assert load("a/tasks.md", renumbered)["finished"] == ["1.2"]
    assert standing(pm) == {
        "1.1": ("Read the menu", "done"),
        "1.2": ("Print it", "pending"),
        "1.3": ("Mail it out", "pending"),
        "1.1-2": ("Find the menu", "pending"),
    }
    assert load("archive/2031-01-02-a/tasks.md", renumbered)["unchanged"] == 4


def test_a_query_of_beads_updates_its_tasks_and_cancels_no_others(load, pm):
    issues = [{"id": f"k-{n}", "title": f"T{n}", "issue_type": "task"} for n in range(3)]
    load("issues.jsonl", "\n".join(map(json.dumps, issues)))
    result = load("ready.json", [issues[0] | {"title": "Renamed"}, issues[1]])
    assert (result["updated"], result["created"], result["cancelled"]) == (["k-0"], [], [])


def test_a_task_made_here_is_never_taken_for_a_files(load, pm):
    pm.task_create(NewTask(title="Fix a typo"))
    assert load("tasks.json", master((1, "Build billing", {})))["created"] == ["taskmaster:1"]


def test_a_copy_of_the_project_knows_where_its_tasks_came_from(load, cli, pm, connect, project):
    load("tasks.json", master((1, "A", {}), (2, "Forgotten", {})))
    pm.task_delete("2")
    assert "Forgotten" not in pm.plan_export().model_dump_json(include={"imports"})
    connect(project=f"{project}-copy").plan_import(pm.plan_export())
    result = cli("--project", f"{project}-copy", "import", "tasks.json", "--json")
    assert (result["unchanged"], result["deleted"]) == (1, ["2"])


def test_tasks_that_release_0_1_imported_keep_their_ids_and_their_base(load, pm, add, bolt, project, neo4j):
    for id in "123":
        add(id, requirements="mine" if id == "2" else f"Task {id}!", dependencies=["1"] * (id == "3"))
        given = {"title": f"Task {id}", "requirements": f"Task {id}!", "dependencies": ["1"] * (id == "3")}
        digests = json.dumps({name: digest(it) for name, it in given.items()})
        bolt("MATCH (t:MimirTask {project: $p, id: $id}) SET t.imported = $d", p=project, id=id, d=digests)
    pm.task_close("1")
    migrate(neo4j, project, "0012_gather_imports.py")

    result = load(
        "tasks.json", master((1, "Task 1", {}), (2, "Task 2", {}), (3, "Task 3", {"details": "new"}))
    )
    assert (result["created"], result["updated"], result["conflicts"]) == ([], ["3"], [])
    assert [(it.status, it.requirements, it.dependencies) for it in pm.tasks().items] == [
        ("done", "Task 1!", []),
        ("pending", "mine", []),
        ("pending", "new", []),
    ]


def migrate(neo4j, project, name):
    async def run():
        async with Database(neo4j) as database:
            for _ in range(2):
                await Graph(database, project, ADMIN).write(
                    runpy.run_path(str(ROOT / "schema" / name))["migrate"]
                )

    asyncio.run(run())


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_boxes_are_ticked_on_request_and_no_other_byte_changes(encoding, cli, pm, tmp_path):
    text = "# Café à la carte  \r\n<!-- - [ ] no -->\r\n\t- [{}] 1. Read [ ] it\r\n- [ ] 2. Print\r\n- [{}] 3. Mail"
    (file := tmp_path / "tasks.md").write_bytes(text.format(" ", "-").encode(encoding))
    cli("import", file)
    pm.task_close("1")
    pm.task_close("3")
    cli("import", file)
    cli("import", file, "--write-back", "--dry-run")
    assert file.read_bytes() == text.format(" ", "-").encode(encoding)
    assert cli("import", file, "--write-back").stdout.endswith("Ticked 1, 3.\n")
    assert file.read_bytes() == text.format("x", "x").encode(encoding)
    assert cli("import", file, "--json")["conflicts"] == []


def test_an_export_that_is_imported_again_undoes_no_later_edit(pm, add, connect, project):
    add("a")
    plan, copy = pm.plan_export(), connect(project=f"{project}-copy")
    copy.plan_import(plan)
    copy.task_update("a", TaskPatch(title="Edited"))
    assert [it.field for it in copy.plan_import(plan).conflicts] == ["title"]
    assert copy.task("a").title == "Edited"
