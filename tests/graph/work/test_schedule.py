from mimir import ProjectPatch


def plan(pm, *tasks):
    pm.plan_import({"tasks": [{"title": "T", **task} for task in tasks]})


def test_the_critical_path_runs_through_subtasks_and_what_they_inherit(pm, cli):
    plan(
        pm,
        {"id": "old", "status": "done"},
        {"id": "quick"},
        {"id": "design", "dependencies": ["old"], "files": ["a.py", "b.py"]},
        {"id": "epic", "dependencies": ["design"]},
        {"id": "part", "parent": "epic"},
        {"id": "ship", "dependencies": ["quick", "epic"]},
        {"id": "clash", "files": ["b.py", "a.py", "c.py"]},
        {"id": "someday", "status": "deferred", "dependencies": ["ship"]},
    )
    assert cli("schedule", "--json") == {
        "criticalPath": ["design", "part", "epic", "ship"],
        "ready": 3,
        "sideBySide": 2,
        "widest": 3,
        "collisions": [{"tasks": ["design", "clash"], "paths": ["a.py", "b.py"]}],
    }
    assert cli("schedule").stdout.startswith("Critical path (4): design -> part -> epic -> ship\n")


def test_a_ready_task_collides_with_work_in_hand(pm, worker):
    plan(pm, {"id": "a", "files": ["x.py"]}, {"id": "b", "files": ["x.py"]})
    worker.task_claim("a")
    found = worker.schedule()
    assert (found.side_by_side, [it.tasks for it in found.collisions]) == (0, [["a", "b"]])


def test_no_open_task(cli):
    assert cli("schedule").stdout == "No task is open.\n"


def test_within_a_priority_what_unblocks_most_and_collides_least_comes_first(pm, worker):
    plan(
        pm,
        {"id": "held", "files": ["x.py"]},
        {"id": "leaf"},
        {"id": "clash", "files": ["x.py"]},
        {"id": "wide"},
        {"id": "deep"},
        {"id": "urgent", "priority": "high"},
        {"id": "w1", "dependencies": ["wide", "clash"]},
        {"id": "w2", "dependencies": ["wide", "clash"]},
        {"id": "d1", "dependencies": ["deep"]},
        {"id": "d2", "dependencies": ["d1"]},
        {"id": "d3", "parent": "d2"},
    )
    worker.task_claim("held")
    assert worker.preferred_tasks() == ["urgent", "deep", "wide", "leaf"]
    pm.project_update(ProjectPatch(allow_file_overlap=True))
    assert worker.preferred_tasks() == ["urgent", "deep", "wide", "leaf", "clash"]


def test_a_plan_with_countless_paths_through_it_is_walked_once(pm, worker):
    rungs = [
        {"id": f"{side}{n}", "dependencies": [f"a{n - 1}", f"b{n - 1}"] if n else []}
        for n in range(60)
        for side in "ab"
    ]
    plan(pm, *rungs)
    assert worker.preferred_tasks() == ["a0", "b0"]
    assert worker.schedule().critical_path == [f"a{n}" for n in range(60)]
