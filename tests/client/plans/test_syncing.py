import re
import subprocess

import pytest
import yaml

from mimir.client.plans.sync_file import sync
from mimir.core.access.projects import ProjectPatch
from mimir.core.base.errors import Refused
from mimir.core.plans.plan import Side
from mimir.core.plans.snapshots import snapshot
from mimir.core.work.tasks import NewTask, TaskPatch

PLAN = {
    "project": {"title": "Menu"},
    "tasks": [
        {"id": "10", "title": "Print", "dependencies": ["2"], "subgraphs": ["s"]},
        {
            "id": "2",
            "title": "Parse",
            "requirements": "One.\nTwo é.",
            "research": [{"id": "r", "title": "R"}],
        },
        {"id": "2.1", "title": "Prices", "parent": "2", "files": ["a.py"], "metadata": {"k": [1, None]}},
    ],
    "subgraphs": [{"id": "s", "title": "S", "members": [{"id": "2"}, {"kind": "file", "id": "a.py"}]}],
}


class Clone:
    """One person's checkout and graph."""

    def __init__(self, client, folder):
        self.client, self.folder, self.path = client, folder, folder / "mimir-plan.yaml"

    def git(self, *arguments, check=True):
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
        return subprocess.run(
            ["git", *identity, *arguments], cwd=self.folder, check=check, capture_output=True
        )

    def sync(self, **options):
        return sync(self.client, self.path, self.folder.with_suffix(".home"), **options)

    def commit(self):
        self.sync()
        self.git("add", ".")
        self.git("commit", "-m", "Plan")

    def update(self, id, **fields):
        self.client.task_update(id, TaskPatch(**fields))

    def filed(self):
        return {task["id"]: task for task in yaml.safe_load(self.path.read_text("utf-8"))["tasks"]}

    def edit(self, changes):
        """Change tasks in the file, where None removes one."""
        tasks = self.filed()
        tasks |= {id: fields and tasks.get(id, {"id": id}) | fields for id, fields in changes.items()}
        data = yaml.safe_load(self.path.read_text("utf-8")) | {"tasks": list(filter(None, tasks.values()))}
        self.path.write_text(yaml.safe_dump(data))

    def graph(self):
        return snapshot(self.client.plan_export())


@pytest.fixture
def ours(admin, tmp_path):
    clone = Clone(admin, tmp_path / "ours")
    clone.folder.mkdir()
    clone.git("init")
    admin.plan_import(PLAN)
    clone.commit()
    return clone


@pytest.fixture
def theirs(ours, connect, project, tmp_path):
    ours.git("clone", ".", "../theirs")
    clone = Clone(connect(project=f"{project}-theirs"), tmp_path / "theirs")
    clone.sync()
    return clone


def test_the_file_is_sorted_and_holds_only_what_was_written(ours, worker):
    worker.task_claim("2.1")
    assert ours.sync().to_file == []
    assert list(ours.filed().values()) == [
        {"id": "2", "title": "Parse", "requirements": "One.\nTwo é.", "notes": ["r"]},
        PLAN["tasks"][2],
        PLAN["tasks"][0],
    ]
    assert ours.client.task("2.1").status == "in_progress"


def test_a_fresh_clone_rebuilds_the_project_and_leaves_the_file_alone(ours, theirs):
    assert theirs.graph() == ours.graph()
    assert theirs.git("status", "--porcelain").stdout == b""


def test_each_side_gets_the_changes_of_the_other(ours):
    ours.edit(
        {"10": {"title": "Print it", "files": ["b.py"]}, "new": {"title": "New", "dependencies": ["10"]}}
    )
    ours.update("10", priority="high", files=["c.py"])
    ours.client.project_update(ProjectPatch(review=False))
    before = ours.graph(), ours.path.read_bytes()
    rehearsal = ours.sync(dry_run=True)
    assert (ours.graph(), ours.path.read_bytes()) == before

    assert ours.sync().patched({"kept": None}) == rehearsal
    task = ours.client.task("10")
    assert (task.title, task.priority, task.files) == ("Print it", "high", ["c.py", "b.py"])
    assert (ours.filed()["10"]["priority"], ours.client.task("new").dependencies) == ("high", ["10"])
    again = ours.sync()
    assert again.to_file == again.to_graph == again.conflicts == []


def test_links_can_be_turned_round_through_a_new_task(ours):
    ours.edit(
        {"10": {"dependencies": []}, "x": {"title": "X", "dependencies": ["10"]}, "2.1": {"parent": "x"}}
    )
    ours.edit({"2": {"dependencies": ["x"]}})
    ours.sync()
    links = {task.id: (task.parent, task.dependencies) for task in ours.client.tasks().items}
    assert links == {"10": (None, []), "x": (None, ["10"]), "2": (None, ["x"]), "2.1": ("x", [])}


def test_deletions_travel(ours, theirs):
    ours.client.task_delete("2", recursive=True)
    ours.client.note_delete("r")
    ours.commit()
    theirs.git("pull")
    theirs.sync()
    assert [task.id for task in theirs.client.tasks().items] == ["10"]
    assert theirs.graph() == ours.graph()


@pytest.mark.parametrize("side", Side)
def test_a_conflict_keeps_both_sides_until_one_is_preferred(ours, side):
    ours.edit({"10": {"title": "file", "priority": "low"}})
    ours.update("10", title="graph")
    for _ in range(2):
        assert [it.dump() for it in ours.sync().conflicts] == [
            {"kind": "task", "id": "10", "field": "title", "file": "file", "graph": "graph"}
        ]
    assert (ours.filed()["10"]["title"], ours.client.task("10").title) == ("file", "graph")
    assert ours.client.task("10").priority == "low"
    assert ours.sync(prefer=side).conflicts == []
    assert ours.filed()["10"]["title"] == ours.client.task("10").title == side


def test_an_old_commit_cannot_undo_or_delete_work(ours, worker):
    ours.client.task_create(NewTask(id="later", title="Later"))
    for id in ("2.1", "later"):
        worker.task_claim(id)
        ours.update(id, status="done")
    ours.commit()
    ours.git("checkout", "HEAD~")
    assert [(it.id, it.field) for it in ours.sync().conflicts] == [("2.1", "status"), ("later", None)]
    assert [ours.client.task(id).status for id in ("2.1", "later")] == ["done", "done"]


def test_a_lost_file_or_project_is_made_again(ours, project):
    before = ours.graph(), ours.path.read_bytes()
    ours.path.unlink()
    ours.sync()
    ours.client.project_delete(project)
    ours.sync()
    assert (ours.graph(), ours.path.read_bytes()) == before


def test_a_secret_stays_in_the_graph_and_out_of_the_file(ours):
    text = "Use postgres://app:hunter2xyz@db/menu"
    ours.update("10", requirements=text)
    ours.sync()
    assert "hunter2xyz" not in ours.path.read_text("utf-8")
    ours.edit({"10": {"title": "Print it"}})
    assert ours.sync().conflicts == []
    assert ours.client.task("10").requirements == text


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        ({"2": {"dependencies": ["10"]}}, "circle: .*10"),
        ({"10": {"dependencies": ["x"]}}, "task 10 names task x, which does not exist"),
        ({"10": {"title": None}}, "title: field required"),
    ],
)
def test_a_file_that_cannot_be_stored_changes_nothing(ours, edit, cause):
    ours.edit(edit | {"new": {"title": "New"}})
    before = ours.graph(), ours.path.read_bytes()
    with pytest.raises(Refused, match=cause):
        ours.sync()
    assert (ours.graph(), ours.path.read_bytes()) == before


def test_git_merges_changes_to_neighbours(ours, theirs):
    ours.update("2", status="deferred")
    theirs.update("2.1", title="Costs")
    ours.commit()
    theirs.commit()
    theirs.git("pull", "--no-rebase", "--no-edit")
    theirs.sync()
    assert (theirs.client.task("2").status, theirs.client.task("2.1").title) == ("deferred", "Costs")


@pytest.mark.parametrize("same_id", [False, True])
def test_tasks_added_on_two_branches_are_merged_where_git_gives_up(ours, theirs, same_id):
    ours.client.task_create(NewTask(id="a", title="Ours"))
    theirs.client.task_create(NewTask(id="a" if same_id else "b", title="Theirs"))
    ours.commit()
    theirs.commit()
    assert theirs.git("pull", "--no-rebase", check=False).returncode
    if same_id:
        with pytest.raises(Refused, match="Both branches changed task a"):
            theirs.sync()
        assert "<<<<<<<" in theirs.path.read_text("utf-8")
    else:
        assert theirs.sync().git_conflict_resolved
        assert list(theirs.filed())[-2:] == ["a", "b"]
        assert theirs.client.task("a").title == "Ours"


def test_the_command(cli, add, pm, tmp_path):
    add("a")
    assert cli("sync").stdout == "Changed in mimir-plan.yaml:\n  + task a: Task a\n"
    path = tmp_path / "mimir-plan.yaml"
    path.write_bytes(path.read_text().replace("Task a", "Filed").replace("\n", "\r\n").encode("utf-16"))
    pm.task_update("a", TaskPatch(title="Stored"))
    assert 'task a, title: the file has "Filed", the graph "Stored"' in cli("sync", status=1).stdout
    assert cli("sync", "--prefer", "file", "--json")["toGraph"] == [
        {"kind": "task", "id": "a", "before": {"title": "Stored"}, "after": {"title": "Filed"}}
    ]


def test_a_cancelled_family_is_synced_in_one_go(ours):
    ours.edit({"2": {"status": "cancelled"}, "2.1": {"status": "cancelled", "title": "No prices"}})
    assert ours.sync().conflicts == []
    assert [(task.status, task.title) for task in map(ours.client.task, ["2", "2.1"])] == [
        ("cancelled", "Parse"),
        ("cancelled", "No prices"),
    ]


def test_an_edit_in_the_file_never_puts_the_mask_in_a_credentials_place(ours):
    text = "Connect to postgres://shop:s3cr3t-Pa55w0rd@db/shop."
    ours.update("2", description=text)
    ours.sync()
    ours.edit({"2": {"description": ours.filed()["2"]["description"] + " Then read."}})
    assert [(it.id, it.field) for it in ours.sync().conflicts] == [("2", "description")]
    assert ours.client.task("2").description == text

    ours.edit({"2": {"description": "Connect to $DATABASE_URL."}})
    assert ours.sync().conflicts == []
    assert ours.client.task("2").description == "Connect to $DATABASE_URL."


@pytest.fixture
def empty(admin, tmp_path):
    clone = Clone(admin, tmp_path / "empty")
    clone.folder.mkdir()
    clone.git("init")
    return clone


COMMENTED = """\
# Ask Ada before changing this.
tasks:  # in order

  # Legal must agree.
  - id: a
    title: 'A'  # short on purpose
    requirements: |
      # A heading, and no comment
      Text.
    dependencies:
      - b  # for the schema

  # Due in May.
  - {id: b, title: B}

  # Perhaps never.
  - id: c
    title: C

# The end.
"""


def test_comments_and_untouched_records_stay_as_they_were_written(empty):
    empty.path.write_text(COMMENTED)
    empty.sync()
    empty.update("a", priority="high")
    empty.client.task_create(NewTask(id="aa", title="New"))
    empty.client.task_delete("c")
    empty.sync()
    text = empty.path.read_text()
    assert "  # Legal must agree.\n  - id: a\n    title: 'A'  # short on purpose\n" in text
    assert "  # Due in May.\n  - {id: b, title: B}\n" in text and re.search("- b +# for the schema\n", text)
    assert set(re.findall("#.*", COMMENTED)) <= set(re.findall("#.*", text))
    assert (list(empty.filed()), empty.filed()["a"]["priority"]) == (["a", "aa", "b"], "high")
    assert empty.sync().to_graph == [] and empty.path.read_text() == text


def test_a_comment_outlasts_a_layout_that_has_to_be_rewritten(empty):
    empty.path.write_text("tasks: [\n  {id: a, title: A},  # keep me\n]\n")
    empty.sync()
    empty.update("a", title="B")
    empty.sync()
    assert "# keep me\n" in empty.path.read_text() and empty.filed()["a"]["title"] == "B"


def test_what_an_older_file_removes_can_be_restored(empty):
    empty.client.plan_import({"tasks": [{"id": "a", "title": "A", "requirements": "Old."}]})
    empty.commit()
    empty.client.plan_import(
        {"tasks": [{"id": "b", "title": "B", "research": [{"title": "R", "text": "Found."}]}]}
    )
    empty.update("a", requirements="New.", dependencies=["b"])
    empty.sync()
    whole = empty.graph()
    empty.git("checkout", ".")
    [kept] = empty.sync().kept
    assert len(empty.graph()) == 2 and kept.stat().st_mode & 0o77 == 0
    empty.sync(restore=True)
    assert empty.graph() == whole and "b" in empty.filed()
    with pytest.raises(Refused, match="No sync"):
        empty.sync(restore=True)


def test_switching_branch_and_back_brings_a_task_back_whole(empty):
    empty.client.task_create(NewTask(id="a", title="A"))
    empty.commit()
    empty.git("checkout", "-b", "feature")
    task = {"id": "b", "title": "B", "requirements": 'Use password="hunter2hunter2"', "remarks": ["Mind."]}
    shown = {"owner": {"id": "b"}, "files": [{"path": "a.py", "view": "sig"}]}
    empty.client.plan_import({"tasks": [task], "compositions": [shown]})
    empty.client.conversation_save("chat", task_id="b")
    empty.commit()
    before = empty.client.plan_export()
    for _ in range(2):
        empty.git("checkout", "-")
        empty.sync()
    after = empty.client.plan_export()
    assert after.compositions == before.compositions and after.conversations[0].task_id == "b"
    assert (after.tasks[1].requirements, after.tasks[1].remarks) == (task["requirements"], ["Mind."])


def test_a_link_is_followed_within_the_repository_only(empty, tmp_path):
    empty.client.task_create(NewTask(id="a", title="A"))
    empty.path.symlink_to(tmp_path / "outside.yaml")
    with pytest.raises(Refused, match="is a link to"):
        empty.sync()
    empty.path.unlink()
    empty.path.symlink_to("inside.yaml")
    empty.sync()
    assert empty.path.is_symlink() and "a" in empty.filed() and not (tmp_path / "outside.yaml").exists()


def test_a_sync_reads_no_history_and_takes_no_lock_to_read(ours, bolt, project):
    def locks_taken():
        return bolt("MATCH (p:MimirProject {id: $id}) RETURN p.commits", id=project).records[0][0]

    ours.sync()
    claimed = ours.client.task_claim().task_id
    ours.client.conversation_append("c", [{"role": "user", "content": "Hello."}])
    before = locks_taken()
    ours.sync()
    plan = ours.client.plan_export(history=False)
    assert locks_taken() == before
    assert (plan.events, plan.attempts, plan.conversations) == ([], [], [])
    assert (snapshot(plan), ours.client.attempted_tasks()) == (ours.graph(), [claimed])
