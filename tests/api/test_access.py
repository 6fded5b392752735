"""Walks the whole schema with a worker's and a QC's key, so that a new field cannot leak unnoticed."""

import itertools

import httpx
import pytest
from graphql import GraphQLEnumType, GraphQLInputObjectType, GraphQLList, get_nullable_type, is_non_null_type

from mimir import (
    AgentRun,
    Change,
    Client,
    CommitUpload,
    NewNote,
    NewSubgraph,
    NewTask,
    NodeKind,
    NodeRef,
    ProjectPatch,
    Refused,
    TaskPatch,
    Verdict,
)
from mimir.client.transport.documents import document
from mimir.core.briefings.read_request import TaskPart
from mimir.core.compositions.composition import OwnerKind
from mimir.local.process import wait_until
from tests.generate import is_required, root_fields

# Each is written where Access denies it to a role. A capability that stores more adds to these and to `fill`.
FROM_BOTH = ["hiddenresearch", "hiddennotetitle", "hiddensubgraph", "hiddenmetadata", "hiddenelsewhere"]
FROM_WORKER = [
    "hiddenoriginal",
    "hiddencriteria",
    "hiddenoutput",
    "hiddenquestion",
    "hiddenanswer",
    "hiddendiff",
    "hiddencommit",
    "hiddenpass",
    "hiddensymbol",
]
FROM_BOTH += ["hiddenmemory", "hiddenmessage", "hiddencheckpoint", "hiddencut"]
FROM_BOTH += ["hiddenpreset", "hiddenslice", "hiddenremark", "hiddenfile"]
DENIED = {"worker": FROM_BOTH + FROM_WORKER, "qc": FROM_BOTH}
# What the walk gives any string argument: every id, and words that lie beside hidden text.
STRINGS = ["reviewed", "waiting", "asked", "open", "n", "s", "a.py", "beside", "b", "merged"]
# Inputs whose optional fields say what is asked for.
CHOICES = {
    "OwnerInput": [{"kind": kind, "id": id} for kind in OwnerKind for id in ("n", "open")],
    "ImpactRequestInput": [{field: id} for field in ("path", "symbol", "taskId", "diff") for id in STRINGS],
    "ReadRequestInput": [{field: id} for field in ("path", "note", "symbol") for id in STRINGS]
    + [{"task": id, "part": part} for id in STRINGS[:4] for part in TaskPart],
}


def fill(connect, project):
    admin, builder, checker = connect(), connect("worker", "builder"), connect("qc", "checker")
    admin.project_update(ProjectPatch(metadata={"x": "hiddenmetadata"}, private_files=["hiddenfile"]))
    admin.note_create(NewNote(id="n", title="hiddennotetitle", text="beside hiddenresearch"))
    admin.subgraph_create(NewSubgraph(id="s", title="hiddensubgraph", members=[NodeRef(kind="note", id="n")]))
    for id in STRINGS[:4]:
        hidden = {"requirements": "beside hiddenoriginal", "verification_criteria": "beside hiddencriteria"}
        links = {"notes": ["n"], "subgraphs": ["s"], "files": [f"{id}.py"]}
        admin.task_create(NewTask(id=id, title="beside", metadata={"x": "hiddenmetadata"}, **hidden, **links))
        admin.task_update(id, TaskPatch(requirements="current"))
    diff = "diff --git a/hiddensymbol.py b/hiddensymbol.py\n@@ -0,0 +1 @@\n+hiddendiff\n"
    change = Change(base="a", head="b", diff=diff)
    retried = Change(base="a", head="b", diff=diff.replace("hidden", "retried"))
    for id in STRINGS[:3]:
        own = retried if id == "reviewed" else change
        builder.task_submit(id, token := builder.task_claim(id).token, "beside hiddenoutput", own)
        builder.task_record_run(id, token, AgentRun(), [{"role": "user", "content": "beside hiddenmessage"}])
    checker.task_review(
        "reviewed", checker.task_claim("reviewed").token, Verdict(passed=False, feedback="Again")
    )
    admin.history_upload([CommitUpload(id="b", message="beside hiddencommit")], head="b")
    admin.task_create(NewTask(id="merged", title="beside", notes=["n"], subgraphs=["s"]))
    builder.task_submit("merged", builder.task_claim("merged").token, "Done", Change(base="a", head="merged"))
    checker.task_review(
        "merged", checker.task_claim("merged").token, Verdict(passed=True, feedback="beside hiddenpass")
    )
    checker.task_merge("merged", checker.task_claim("merged", stage="merge").token, commit="merged")
    checker.task_ask("asked", checker.task_claim("asked").token, "beside hiddenquestion")
    admin.task_retry("asked", "beside hiddenanswer")
    admin.task_update("reviewed", TaskPatch(verification_criteria="beside hiddencriteria, reworded"))
    admin.task_cancel("open", "hiddenremark")
    admin.task_retry("open")
    admin.task_update("open", TaskPatch(dependencies=["reviewed", "waiting"]))
    for agent in (builder, checker, admin):
        for kind in ("episodic", "procedural"):
            fields = {"key": "beside", "about": "n" if kind == "procedural" else None, "files": ["open.py"]}
            agent.memory_remember("beside hiddenmemory", kind=kind, task_id="open", **fields)
    builder.conversation_save("n", task_id="open", title="hiddenmessage")
    builder.conversation_append("n", [{"role": "user", "content": "beside hiddenmessage"}])
    builder.conversation_checkpoint("n", pending=["hiddencheckpoint"])
    builder.cut_save([{"reference": "n", "text": "hiddencut"}])
    hidden = [{"path": "a.py", "slices": [{"startLine": 1, "endLine": 1, "comment": "hiddenslice"}]}]
    admin.plan_import(
        {
            "presets": [{"name": "n", "description": "hiddenpreset", "files": hidden}],
            "viewPresets": [{"name": "hiddenpreset"}],
            "compositions": [{"owner": {"kind": "conversation", "id": "n"}, "files": hidden}],
        }
    )
    connect(project=f"{project}-other").task_create(NewTask(id="open", title="beside hiddenelsewhere"))


def samples(kind, depth=0):
    """Values of an input type, which between them use every id and every choice."""
    kind = get_nullable_type(kind)
    if isinstance(kind, GraphQLList):
        return [[value] for value in samples(kind.of_type, depth)]
    if isinstance(kind, GraphQLEnumType):
        return list(kind.values)
    if isinstance(kind, GraphQLInputObjectType):
        if kind.name in CHOICES:
            return CHOICES[kind.name]
        return combinations({name: it for name, it in kind.fields.items() if is_required(it)}, depth + 1)
    return {"String": STRINGS, "Boolean": [True, False], "JSON": [{}], "Float": [0]}.get(kind.name, [4000])


def combinations(arguments, depth=0):
    """The required arguments in step, then each optional one in turn on top of those."""
    required = {name: samples(it.type, depth) for name, it in arguments.items() if is_required(it)}
    longest = max(map(len, required.values()), default=1)
    bases = [{name: values[n % len(values)] for name, values in required.items()} for n in range(longest)]
    optional = {
        name: it for name, it in arguments.items() if not is_non_null_type(it.type) and name != "after"
    }
    extras = [{name: value} for name, it in optional.items() for value in samples(it.type, depth)]
    beside = [base for base in bases if "beside" in base.values() and "text" in base]
    return bases + [base | extra for base, extra in itertools.product(bases[:2] + beside, extras)]


@pytest.mark.slow
@pytest.mark.parametrize("role", DENIED)
def test_no_field_shows_what_access_denies(role, connect, project, server):
    fill(connect, project)
    key = connect().key_create("walker", role).secret
    replies = {}
    with httpx.Client(base_url=server.url, headers={"Authorization": f"Bearer {key}"}, timeout=60) as http:
        for _, name, field in root_fields():
            query = document(name)
            for variables in combinations(field.args):
                reply = http.post("/graphql", json={"query": query, "variables": variables})
                replies[name] = replies.get(name, "") + reply.text
                if f"key cannot use {name}" in reply.text:
                    break

    assert [(name, word) for name, text in replies.items() for word in DENIED[role] if word in text] == []
    assert [name for name, text in replies.items() if "INTERNAL" in text] == []
    assert "current" in replies["taskContext"] and "retrieddiff" in replies["taskBriefing"]
    seen = [("hiddenpass", "provenance"), ("hiddensymbol", "impact"), ("hiddencommit", "search")]
    assert [word in replies[name] for word, name in seen] == [role == "qc"] * 3
    assert ("hiddencriteria" in replies["task"]) == (role == "qc")
    assert ["hiddendiff" in replies[name] for name in ("taskBriefing", "read")] == [role == "qc"] * 2


@pytest.mark.slow
@pytest.mark.parametrize("role", DENIED)
def test_search_does_not_match_hidden_words(role, connect, project):
    fill(connect, project)
    client = connect(role)
    hidden = " ".join(DENIED[role])
    assert [kind for kind in (None, *NodeKind) if client.search(hidden, kind=kind).items] == []
    assert connect().search("hiddenresearch hiddencriteria").items


def test_sharing_opens_notes_and_criteria_but_not_the_context(pm, worker, qc, add):
    add("a", verification_criteria="checked", share_criteria=True)
    pm.note_create(NewNote(id="n", title="Shared", shared_with=["worker"]), ["a"])
    assert (worker.task("a").verification_criteria, worker.task("a").notes) == ("checked", ["n"])
    assert [hit.id for hit in worker.search("shared checked").items] in (["n", "a"], ["a", "n"])
    assert qc.notes().items == []
    assert "checked" not in worker.task_context("a").context.to_json()


def test_an_agent_looks_only_through_its_own_eyes(worker, qc, add):
    add("a")
    for client, view in [(worker, "pm"), (worker, "qc"), (qc, "pm"), (qc, "worker")]:
        with pytest.raises(Refused, match="cannot see the") as refusal:
            client.task_context("a", view)
        assert refusal.value.code == "FORBIDDEN"


def test_a_leases_key_acts_on_its_own_task_and_ends_with_the_lease(pm, server, add, bolt):
    add("mine", verification_criteria="Hidden.")
    add("other")
    lease = pm.task_claim("mine")
    with Client(server.url, lease.agent_key) as agent:
        assert (agent.me().role, agent.me().task_id) == ("worker", "mine")
        assert (agent.task("other").title, agent.task("mine").verification_criteria) == ("Task other", "")
        for forbidden in (
            agent.task_claim,
            lambda: agent.task_claim("mine"),
            lambda: agent.memory_remember("Skip it.", task_id="other"),
            lambda: agent.conversation_save("c", task_id="other"),
        ):
            with pytest.raises(Refused, match="only on the task 'mine'"):
                forbidden()
        with pytest.raises(Refused, match="The runner that started you"):
            agent.task_submit("mine", agent.task_heartbeat("mine", lease.agent_token).token, "Done.")
        agent.conversation_save("c", task_id="mine")
        agent.task_ask("mine", lease.agent_token, "Which port?")
        assert wait_until(lambda: "lease that has ended" in refusal_of(agent.me), 5)
    assert lease.agent_key not in str(
        bolt("MATCH (a:MimirAttempt {token: $t}) RETURN a", t=lease.token).records
    )


def refusal_of(call):
    try:
        call()
    except Refused as refusal:
        return str(refusal)
    return ""


def test_a_key_opens_one_project(admin, server):
    key = admin.key_create("planner", "pm").secret
    with pytest.raises(Refused, match="is for the project"):
        Client(server.url, key, "another").tasks()


def test_keys_expire_are_revoked_and_are_never_stored(admin, pm, server, bolt):
    key = admin.key_create("short", "pm", expires_in_seconds=1000)
    with Client(server.url, key.secret) as holder:
        assert holder.key_create("child", "worker").expires_at == key.expires_at
        admin.key_revoke("short")
        with pytest.raises(Refused, match="revoked"):
            holder.me()
    assert key.secret not in str(bolt("MATCH (k:MimirKey {id: $id}) RETURN properties(k)", id=key.id).records)

    old = admin.key_create("old", "worker", expires_in_seconds=1000)
    bolt("MATCH (k:MimirKey {id: $id}) SET k.expiresAt = datetime()", id=old.id)
    with pytest.raises(Refused, match="expired"):
        Client(server.url, old.secret).me()
    with pytest.raises(Refused, match="Only an admin"):
        pm.key_create("boss", "admin")
