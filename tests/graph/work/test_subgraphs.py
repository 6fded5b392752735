from mimir import Link, NewNote, NewSubgraph, NodeRef, NotePatch, SubgraphPatch
from tests.support.helpers import ids, refused


def test_notes_are_shared_by_tasks_and_reach_subtasks(pm, add):
    add("a")
    add("a.1", parent="a")
    add("b")
    note = pm.note_create(NewNote(kind="decision", title="Use JWT!", text="v1"), ["a", "b"])
    assert (note.id, pm.note_create(NewNote(title="Use JWT")).id) == ("use-jwt", "use-jwt-2")

    pm.note_update(note.id, NotePatch(text="v2"), expected_version=1)
    assert [it.text for it in pm.task_context("a.1").context.architecture_decisions] == ["v2"]
    assert ids(pm.notes(task_id="a.1")) == ids(pm.notes(kind="decision")) == ["use-jwt"]
    with refused("VERSION_CONFLICT"):
        pm.note_delete(note.id, expected_version=1)
    pm.note_delete(note.id)
    assert pm.task("b").notes == []


def test_a_moved_file_keeps_its_tasks(pm, add):
    add("a", files=["./src\\a.py", "b.py"])
    pm.file_move("src/a.py", "lib/a.py")
    assert pm.task("a").files == ["lib/a.py", "b.py"]
    assert [file.dump() for file in pm.files(contains="lib").items] == [{"path": "lib/a.py", "taskCount": 1}]
    with refused("ALREADY_EXISTS"):
        pm.file_move("b.py", "lib/a.py")


def test_every_kind_of_link_is_added_and_removed(pm, add):
    add("a")
    add("b")
    add("p")
    pm.note_create(NewNote(id="n", title="N"))
    pm.subgraph_create(NewSubgraph(id="s", title="S"))
    links = [
        Link(source="a", type="DEPENDS_ON", target="b"),
        Link(source="a", type="SUBTASK_OF", target="p"),
        Link(source="a", type="INFORMED_BY", target="s", target_kind="subgraph"),
        Link(source="s", type="INCLUDES", target="a"),
        Link(source="a", type="INFORMED_BY", target="n"),
        Link(source="a", type="TOUCHES", target="a.py"),
    ]
    for link in links * 2:
        pm.link_create(link)
    assert [(it.type, it.node.id, it.outgoing) for it in pm.each(pm.neighbors, NodeRef(id="a"), first=4)] == [
        ("DEPENDS_ON", "b", True),
        ("SUBTASK_OF", "p", True),
        ("INCLUDES", "s", False),
        ("INFORMED_BY", "s", True),
        ("INFORMED_BY", "n", True),
        ("TOUCHES", "a.py", True),
    ]
    for link in links:
        pm.link_delete(link)
    assert pm.neighbors(NodeRef(id="a")).items == []
    with refused("NOT_FOUND", "There is no link a DEPENDS_ON b"):
        pm.link_delete(links[0])


def test_a_neighborhood_stops_at_its_depth_and_size(pm, add):
    add("c")
    add("b", dependencies=["c"], files=["x.py"])
    add("a", dependencies=["b"])

    def around(**limits):
        found = pm.neighborhood(NodeRef(id="a"), **limits)
        return [node.id for node in found.nodes], len(found.edges), found.cut

    assert around(depth=1) == (["a", "b"], 1, False)
    assert around(depth=5) == (["a", "b", "c", "x.py"], 3, False)
    assert around(depth=5, max_nodes=3) == (["a", "b", "c"], 2, True)


def test_a_saved_subgraphs_members_are_leaves_of_the_context(pm, add):
    add("far", description="never shown")
    members = [NodeRef(id="far"), NodeRef(kind="file", id="x.py")]
    saved = pm.subgraph_create(NewSubgraph(title="Auth flow", members=members))
    add("a", subgraphs=[saved.id])
    assert pm.task_context("a").context.as_measured()["fullSubgraph"]["nodes"][1:] == [
        {"id": "auth-flow", "kind": "subgraph", "title": "Auth flow"},
        {"id": "far", "kind": "task", "title": "Task far"},
        {"id": "x.py", "kind": "file"},
    ]
    with refused("NOT_FOUND", "no note 'n'"):
        pm.subgraph_update(saved.id, SubgraphPatch(members=[NodeRef(kind="note", id="n")]))
    assert pm.subgraphs().items == [saved]
    pm.subgraph_delete(saved.id)
    assert (pm.task("a").subgraphs, pm.files().items) == ([], [])
