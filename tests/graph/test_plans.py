import csv
import json

import pytest

from mimir import Change, NewNote, NewSubgraph, NewTask, NodeRef, ProjectPatch, TaskPatch, Verdict
from mimir.client.plans.import_file import import_reading
from mimir.core.base import limits
from mimir.core.plans.formats import read_plan
from mimir.core.plans.plan import Plan
from tests.support.helpers import SHARED, ids, refused

PLAN = {
    "tasks": [
        {"id": "11", "title": "Top", "research": [{"title": "Why", "text": "Because"}]},
        {
            "id": "2",
            "title": "Parent",
            "requirements": "first",
            "research": [{"title": "Why", "text": "Because"}],
        },
        {"id": "2.2", "title": "Child", "parent": "2", "dependencies": ["11"], "files": ["a.py"]},
    ]
}


def with_changes(**by_index):
    return {"tasks": [task | by_index.get(f"t{n}", {}) for n, task in enumerate(PLAN["tasks"])]}


def test_a_dry_run_reports_and_writes_nothing(pm):
    report = pm.plan_import(PLAN, dry_run=True)
    assert pm.projects().items == []
    assert report == pm.plan_import(PLAN).model_copy(update={"dry_run": True})
    assert (report.created, report.notes, pm.task("2.2").dependencies) == (["11", "2", "2.2"], 1, ["11"])


def test_repeating_an_import_undoes_neither_progress_nor_edits(pm, worker):
    pm.plan_import(PLAN)
    lease = worker.task_claim("11")
    pm.task_update("2", TaskPatch(title="Edited here"))
    pm.task_close("2.2")
    before = pm.plan_export()
    assert pm.plan_import(PLAN).unchanged == 3
    assert pm.plan_export() == before

    changed = with_changes(
        t0={"status": "cancelled"}, t1={"requirements": "second"}, t2={"status": "pending"}
    )
    assert pm.plan_import(changed).updated == ["2"]
    task = pm.task("2")
    assert (task.title, task.requirements, task.original_requirements) == ("Edited here", "second", "first")
    assert pm.task("2.2").status == "done"
    assert worker.task_submit("11", lease.token, "Still mine").status == "in_review"


def test_a_plans_new_task_never_overwrites_one_that_was_numbered_here(pm):
    pm.task_create(NewTask(title="Fix a typo"))
    with refused("ALREADY_EXISTS", "not the task 1 that was made here"):
        pm.plan_import({"tasks": [{"id": "1", "title": "Build billing"}]})
    exported = pm.plan_export()
    exported.tasks[0].title = "Fix two typos"
    assert pm.plan_import(exported).updated == ["1"]


def test_edited_research_is_updated_in_place(pm):
    pm.plan_import({"tasks": [{"id": "a", "title": "T", "research": [{"title": "Why", "text": "old"}]}]})
    pm.plan_import({"tasks": [{"id": "a", "title": "T", "research": [{"title": "Why", "text": "new"}]}]})
    assert [(note.text, note.version) for note in pm.notes().items] == [("new", 2)]


def test_repairs_are_reported_and_leave_work_ready(pm):
    tasks = [
        {"id": "a", "title": "A", "dependencies": ["b", "gone"], "notes": ["missing"]},
        {"id": "b", "title": "B", "dependencies": ["a"]},
        {"id": "b", "title": "B again"},
    ]
    report = pm.plan_import({"tasks": tasks}, repair=True)
    assert sorted(repair.kind for repair in report.repairs) == [
        "cycle",
        "dangling_link",
        "dangling_link",
        "duplicate_id",
    ]
    assert len(pm.ready_tasks().items) == 2
    assert pm.plan_import({"tasks": tasks}, repair=True).unchanged == 3


@pytest.mark.parametrize(
    ("plan", "message"),
    [
        ({"tasks": [*PLAN["tasks"], {"id": "x"}]}, r"tasks\[3\].title: field required"),
        (PLAN | {"formatVersion": 99}, "upgrade Mimir"),
        (PLAN | {"subgraphs": [{"id": "s", "title": "S"}] * 2}, "same id"),
    ],
)
def test_a_bad_plan_writes_nothing(plan, message, pm):
    with refused("INVALID", message):
        pm.plan_import(plan)
    assert (pm.projects().items, pm.notes().items) == ([], [])


def test_a_large_plan_that_is_refused_leaves_no_project(pm, project):
    with refused("INVALID", "title: field required"):
        pm.plan_import({"tasks": [{"id": str(n)} for n in range(1_000)]})
    assert pm.projects().items == []
    with refused("NOT_FOUND", "no project"):
        pm.plan_export()
    assert pm.project_create().id == project


@pytest.mark.parametrize("flags", [[], ["--json"]])
def test_an_export_imported_into_an_empty_project_is_the_same_project(
    flags, pm, worker, qc, connect, project, cli, tmp_path
):
    pm.plan_import(PLAN)
    pm.project_update(ProjectPatch(title="Shop", allow_file_overlap=True, metadata={"k": [None]}))
    pm.task_update(
        "2", TaskPatch(requirements="no\r\n  1.10\n\x00\x85 ", metadata={"a": 1.0, "b": "1", "c": {}})
    )
    pm.note_create(NewNote(title="Only here", text="  indented\n\n", shared_with=["qc"]), ["2.2"])
    pm.note_create(NewNote(kind="decision", title="Unlinked"))
    pm.file_create("kept.py")
    pm.subgraph_create(
        NewSubgraph(id="s", title="S", members=[NodeRef(id="2"), NodeRef(kind="file", id="m.py")])
    )
    pm.task_update("11", TaskPatch(subgraphs=["s"]))
    worker.task_submit("11", worker.task_claim().token, "First")
    qc.task_review("11", qc.task_claim().token, Verdict(passed=False, issues=["x"]))
    worker.task_submit("11", worker.task_claim().token, "Second", Change(base="b", head="h", diff="+x\n"))

    exported = cli("export", *flags)
    (tmp_path / "plan").write_text(json.dumps(exported) if flags else exported.stdout)
    cli("--project", f"{project}-copy", "import", "plan")

    copy = connect(project=f"{project}-copy")
    assert copy.plan_export() == pm.plan_export()
    assert [copy.task_context(id) for id in ids(pm.tasks())] == [
        pm.task_context(id) for id in ids(pm.tasks())
    ]
    assert copy.task_claim(stage="review").attempt == 4


def test_an_imported_task_holds_no_lease(pm, worker, connect, project):
    pm.plan_import(PLAN)
    worker.task_claim()
    copy = connect(project=f"{project}-copy")
    copy.plan_import(pm.plan_export())
    assert (ids(copy.ready_tasks()), copy.task_attempts("11").items[0].outcome) == (["11"], "stopped")


@pytest.mark.skipif(not (SHARED / "plans").is_dir(), reason="the real plans are not beside this checkout")
def test_every_real_plan_imports_with_its_count(connect, project):
    with (SHARED / "plans/SOURCES.tsv").open() as table:
        for number, source in enumerate(csv.DictReader(table, delimiter="\t")):
            count = int(source["tasks"]) + int(source["subtasks"]) * source["file"].startswith("taskmaster")
            pm, reading = connect(project=f"{project}-{number}"), read_plan(SHARED / "plans" / source["file"])
            first, second = import_reading(pm, reading), import_reading(pm, reading)
            assert (len(first.created), second.unchanged, second.conflicts) == (count, count, [])
            assert pm.progress().state != "stuck"


def test_the_limit_on_an_import_is_none_on_an_export(pm):
    plan = {"tasks": [{"id": str(n), "title": "T"} for n in range(limits.IMPORT_TASKS + 1)]}
    with refused("TOO_LARGE", "One import takes 50,000 tasks, not 50,001"):
        pm.plan_import(plan)
    assert len(Plan.parse(plan).tasks) > limits.IMPORT_TASKS
