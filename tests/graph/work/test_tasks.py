from functools import partial

import pytest

from mimir import Link, NewNote, NewTask, Operation, Refused, TaskFilter, TaskPatch
from tests.support.helpers import at_once, ids, refused


def test_a_task_comes_back_as_it_was_written(pm, add):
    add("parent")
    add("b")
    add("a")
    written = NewTask(
        id="'}) DETACH DELETE t //",
        title="  Ünï 😀 ",
        description="line\r\nline\x00",
        requirements="$project `x`",
        verification_criteria="<b>",
        priority="critical",
        parent="parent",
        dependencies=["b", "a"],
        files=["z.py", "a b/ü.py"],
        worker_role="backend",
        qc_role="security",
        max_retries=0,
        metadata={"a": {"b": 1}, "c": [1, "x", None], "": {}, "big": 2**70},
    )
    pm.task_create(written)
    assert pm.task(written.id).dump().items() >= written.dump().items()


def test_a_task_without_an_id_gets_the_next_free_number(pm, add):
    add("7")
    assert [pm.task_create(NewTask(title="T")).id for _ in range(2)] == ["8", "9"]
    with refused("ALREADY_EXISTS", "'7' exists already"):
        add("7")


def test_a_patch_changes_only_its_fields_and_null_resets_one(pm, add):
    add("p")
    before = add("a", description="D", parent="p", priority="low", requirements="first")
    after = pm.task_update(
        "a", TaskPatch(parent=None, priority=None, requirements="second"), expected_version=1
    )
    changed = {
        name: value for name, value in after if value != getattr(before, name) and name != "updated_at"
    }
    assert changed == {"parent": None, "priority": "medium", "requirements": "second", "version": 2}

    with refused("VERSION_CONFLICT", "at version 2, not 1"):
        pm.task_update("a", TaskPatch(title="Late"), expected_version=1)
    with refused("INVALID", "title: must not be null"):
        pm.task_update("a", TaskPatch(title=None))
    with refused("INVALID", "not by hand"):
        pm.task_update("a", TaskPatch(status="in_review"))


@pytest.mark.parametrize(
    "link", [{"parent": "x"}, {"dependencies": ["x"]}, {"notes": ["x"]}, {"subgraphs": ["x"]}]
)
def test_a_link_to_nothing_is_refused_and_nothing_is_written(link, pm, add):
    add("first")
    with refused("NOT_FOUND", "There is no .* 'x'") as refusal:
        add("a", files=["a.py"], **link)
    assert refusal.value.field == next(iter(link))
    assert (ids(pm.tasks()), pm.files().items) == (["first"], [])


def test_lists_are_paged_and_filtered(pm, add):
    add("p", status="done")
    for n in range(5):
        add(f"t{n}", parent="p", priority="high" if n % 2 else "low", files=[f"{n % 3}.py"])
    first = pm.tasks(first=4)
    rest = pm.tasks(first=4, after=first.cursor)
    assert (ids(first), ids(rest), rest.cursor) == (["p", "t0", "t1", "t2"], ["t3", "t4"], None)
    assert ids(pm.tasks(TaskFilter(status="done"))) == ["p"]
    assert ids(pm.tasks(TaskFilter(parent="p", priority="low", file="1.py"))) == ["t4"]
    with refused("INVALID", "first: input should be greater than or equal to 1"):
        pm.tasks(first=-1)


def test_deleting_frees_dependents_and_forgets_unused_paths(pm, add):
    add("a", files=["a.py", "kept.py", "shared.py"])
    add("a.1", parent="a")
    add("b", dependencies=["a.1"], files=["shared.py"])
    pm.file_create("kept.py")
    with refused("INVALID", "has subtasks"):
        pm.task_delete("a")
    assert pm.task_delete("a", recursive=True) == ["a", "a.1"]
    assert ids(pm.ready_tasks()) == ["b"]
    assert [file.path for file in pm.files().items] == ["kept.py", "shared.py"]


@pytest.mark.slow
def test_twenty_clients_lose_no_write(connect, pm, add):
    add("shared")

    def write(client, n):
        client.task_create(NewTask(title=f"Task {n}"))
        client.note_create(NewNote(title="Finding", text=str(n)), ["shared"])

    assert at_once(*(partial(write, connect(), n) for n in range(20))) == [None] * 20
    assert len(pm.tasks().items) == 21
    assert sorted(int(note.text) for note in pm.task_context("shared").context.research) == list(range(20))


def test_a_batch_is_all_or_nothing(pm, add):
    add("old")
    operations = [
        Operation(task_create=NewTask(id="a", title="A")),
        Operation(note_create=NewNote(title="Why not")),
        Operation(link_create=Link(source="a", type="INFORMED_BY", target="why-not")),
        Operation.parse({"taskUpdate": {"id": "a", "patch": {"title": "B"}, "expectedVersion": 2}}),
        Operation.parse({"taskDelete": {"id": "old"}}),
    ]
    with refused("NOT_FOUND", r"operations\[5\].fileDelete: There is no file"):
        pm.batch_apply([*operations, Operation(file_delete="missing.py")])
    assert (ids(pm.tasks()), pm.notes().items) == (["old"], [])

    assert pm.batch_apply(operations) == ["a", "why-not", "a", "a", "old"]
    assert [(task.title, task.notes) for task in pm.tasks().items] == [("B", ["why-not"])]


def test_a_cycle_is_refused_with_its_path(pm, add):
    add("C")
    add("B", dependencies=["C"])
    add("A", dependencies=["B"])
    with refused("CYCLE", "C -> A -> B -> C|A -> B -> C -> A|B -> C -> A -> B"):
        pm.link_create(Link(source="C", type="DEPENDS_ON", target="A"))
    assert pm.task("C").dependencies == []


@pytest.mark.parametrize(
    ("id", "patch"),
    [
        ("parent", {"dependencies": ["child"]}),
        ("child", {"dependencies": ["parent"]}),
        ("child", {"dependencies": ["after"]}),
        ("parent", {"parent": "child"}),
        ("after", {"parent": "child"}),
        ("child", {"dependencies": ["child"]}),
    ],
)
def test_waits_through_subtasks_cannot_freeze_the_plan(id, patch, pm, add):
    add("parent")
    add("child", parent="parent")
    add("after", dependencies=["parent"])
    with refused("CYCLE", "->"):
        pm.task_update(id, TaskPatch(**patch))
    assert ids(pm.ready_tasks()) == ["child"]


@pytest.mark.slow
def test_two_clients_cannot_close_a_cycle_from_both_ends(connect, pm):
    pm.plan_import({"tasks": [{"id": f"{end}{n}", "title": "T"} for n in range(25) for end in "ab"]})
    one, other = connect(), connect()
    for n in range(25):
        results = at_once(
            partial(one.link_create, Link(source=f"a{n}", type="DEPENDS_ON", target=f"b{n}")),
            partial(other.link_create, Link(source=f"b{n}", type="DEPENDS_ON", target=f"a{n}")),
        )
        assert [it.code for it in results if isinstance(it, Refused)] == ["CYCLE"]
