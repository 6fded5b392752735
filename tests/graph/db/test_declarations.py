"""The classes in mimir/graph/db/nodes/ are the one declaration of the graph, so they must match what is stored."""

from mimir import AgentRun, CompositionChange, Indexer, NewNote, NewSubgraph, NewTask, NodeRef, Owner
from mimir.graph.db import nodes
from tests.support.repositories import Repository

CODE = {
    "base.py": "class Base:\n    def run(self): ...\n",
    "app.py": "from base import Base\n\nclass App(Base):\n    def run(self):\n        return Base()\n\nApp()\n",
    "jar.ts": "interface Lid {}\nclass Jar implements Lid {}\n",
}


def fill(pm, worker, folder):
    """One of everything."""
    repository = Repository(folder)
    repository.commit("Start", CODE)
    pm.task_create(NewTask(id="edit", title="Edit"))
    change = repository.change("Edit", {"base.py": CODE["base.py"].replace("...", "pass")})
    worker.task_submit("edit", worker.task_claim("edit").token, "Done", change)
    Indexer(pm).index(folder)
    task = {"id": "a", "title": "A", "parent": "epic", "dependencies": ["done"], "files": ["app.py"]}
    sources = {"notes": ["n"], "subgraphs": ["s"]}
    others = [{"id": "epic", "title": "Epic"}, {"id": "done", "title": "Done", "status": "done"}]
    members = [{"id": "a"}, {"kind": "file", "id": "app.py"}, {"kind": "note", "id": "n"}]
    pm.plan_import(
        {
            "tasks": [task | sources, *others],
            "notes": [{"id": "n", "title": "N", "text": "Text"}],
            "subgraphs": [{"id": "s", "title": "S", "members": members}],
            "viewPresets": [{"name": "v"}],
        }
    )
    pm.subgraph_create(NewSubgraph(title="Outer", members=[NodeRef(kind="subgraph", id="s")]))
    pm.note_create(NewNote.rule("Be kind.", ["a"]))
    worker.task_record_run("a", worker.task_claim("a").token, AgentRun(), [{"role": "user", "content": "Go"}])
    worker.memory_remember("Remembered", task_id="a")
    pm.conversation_save("chat", task_id="a")
    pm.conversation_append("chat", [{"role": "user", "content": "Hello"}])
    pm.plan_import({"cuts": [{"reference": "c", "text": "Cut", "owner": "pm", "conversationId": "chat"}]})
    for owner in (Owner(id="a"), Owner(kind="conversation", id="chat")):
        pm.composition_update(owner, CompositionChange.parse({"put": [{"path": "app.py"}]}))
    pm.preset_save("p", Owner(id="a"))


def test_what_is_stored_is_what_is_declared(pm, worker, bolt, project, tmp_path):
    fill(pm, worker, tmp_path)
    mine = "MATCH (a) WHERE $id IN [a.project, a.id]"
    links = bolt(f"{mine} MATCH (a)-[r]->(b) RETURN labels(a)[0], type(r), labels(b)[0], keys(r)", id=project)
    found = bolt(f"{mine} RETURN labels(a)[0], keys(a)", id=project).records

    declared = nodes.relationships()
    assert {tuple(row[:3]) for row in links.records} == declared.keys()
    assert [row for row in links.records if not set(row[3]) <= declared[tuple(row[:3])]] == []
    properties = {kind.__name__: kind.stored_names() for kind in nodes.declared()}
    assert {label for label, _ in found} == properties.keys() - {"MimirMigration"}
    assert {
        (label, name) for label, names in found for name in names if name not in properties[label]
    } == set()
