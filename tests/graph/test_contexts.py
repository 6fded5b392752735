"""Each view against the scope table, and the metrics against a direct measurement."""

import json
from contextlib import suppress

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from mimir import (
    AgentType,
    ContextManager,
    ContextOptions,
    Link,
    NewNote,
    NewSubgraph,
    NewTask,
    NodeRef,
    NotePatch,
    Refused,
    TaskPatch,
    Verdict,
)
from mimir.core.code.index import Upload
from mimir.core.code.parsing import parse
from mimir.core.text.tokens import count_tokens
from mimir.graph.db.statements import statement

IDS = ["a", "b", "é", 'q"\\', "語"]
PATHS = ["a.py", "src/ü.py", 'odd "name".txt', "😀/b.py"]
TEXT = st.text(max_size=12) | st.sampled_from(['"\\\n\x00\x7f\u2028', "<|endoftext|>", "😀é語"])
TITLE = TEXT.map("T{}".format)
ID = st.sampled_from(IDS)
PATH = st.sampled_from(PATHS)
NOTE = st.sampled_from(["n", "ñ"])
KIND = st.sampled_from(["research", "planning", "decision"])
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | TEXT,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(TEXT, inner, max_size=2),
    max_leaves=4,
)
FIELDS = st.fixed_dictionaries(
    {},
    optional={
        "title": TITLE,
        "description": TEXT,
        "requirements": TEXT,
        "verificationCriteria": TEXT,
        "status": st.sampled_from(["pending", "done", "deferred"]),
        "parent": st.none() | ID,
        "dependencies": st.lists(ID, max_size=3),
        "files": st.lists(PATH, max_size=3),
        "notes": st.lists(NOTE, max_size=2),
        "workerRole": st.none() | ID,
        "qcRole": st.none() | ID,
        "metadata": st.dictionaries(TEXT, JSON, max_size=2),
    },
)
MEMBER = ID.map(lambda id: NodeRef(id=id)) | PATH.map(lambda path: NodeRef(kind="file", id=path))


def review(pm, worker, id, output, verdict):
    worker.task_submit(id, worker.task_claim(id).token, output)
    pm.task_review(id, pm.task_claim(id, stage="review").token, verdict)


def save_subgraph(pm, _, id, title, members):
    pm.subgraph_create(NewSubgraph(id="s", title=title, members=members))
    pm.link_create(Link(source=id, type="INFORMED_BY", target="s", target_kind="subgraph"))


def step(action, *strategies):
    return st.tuples(st.just(action), *strategies)


def index_file(pm, _, path, moved_from):
    parsed = parse(path, "x = 1\n").dump()
    pm.index_upload([Upload(path=path, text="x = 1\n", parsed=parsed, moved_from=moved_from)])
    pm.index_finish()


# Everything that can change a context. A capability that adds a way adds it here.
STEPS = [
    step(lambda pm, _, id, fields: pm.task_update(id, TaskPatch(**fields)), ID, FIELDS),
    step(lambda pm, _, id, fields: pm.task_create(NewTask(**{"id": id, "title": "T"} | fields)), ID, FIELDS),
    step(lambda pm, _, id: pm.task_delete(id, recursive=True), ID),
    step(lambda pm, _, id, other: pm.link_create(Link(source=id, type="DEPENDS_ON", target=other)), ID, ID),
    step(lambda pm, _, id, kind, text: pm.note_update(id, NotePatch(kind=kind, text=text)), NOTE, KIND, TEXT),
    step(lambda pm, _, id: pm.note_delete(id), NOTE),
    step(lambda pm, _, path: pm.file_create(path), PATH),
    step(lambda pm, _, path: pm.file_delete(path), PATH),
    step(lambda pm, _, path, to: pm.file_move(path, f"moved/{to}"), PATH, PATH),
    step(index_file, PATH, st.none() | PATH),
    step(lambda pm, _, path: pm.index_remove([path]), PATH),
    step(lambda pm, _: pm.subgraph_delete("s")),
    step(
        lambda pm, _, id, text: pm.plan_import({"tasks": [{"id": id, "title": "I", "requirements": text}]}),
        ID,
        TEXT,
    ),
    step(save_subgraph, ID, TITLE, st.lists(MEMBER, max_size=3)),
    step(
        review,
        ID,
        TEXT,
        st.builds(Verdict, passed=st.booleans(), feedback=TEXT, issues=st.lists(TEXT, max_size=2)),
    ),
]
OPTIONS = st.builds(
    ContextOptions,
    max_files=st.integers(0, 3),
    max_dependencies=st.integers(0, 3),
    include_error_context=st.booleans(),
)


def size(data):
    return len(json.dumps(data, ensure_ascii=False, separators=(",", ":")).encode())


def assert_views_are_exact(pm, id, options=None):
    whole = pm.task_context(id, "pm").context
    for role in AgentType:
        view = pm.task_context(id, role, options)
        expected = ContextManager().filter_for_agent(whole, role, options)
        assert view.context == expected
        original, filtered = size(whole.as_measured()), size(expected.as_measured())
        assert view.metrics.model_dump(by_alias=False, exclude={"original_tokens"}) == {
            "original_size": original,
            "filtered_size": filtered,
            "reduction_percent": pytest.approx((original - filtered) / original * 100),
            "filtered_tokens": count_tokens(expected.to_json()),
            "fields_retained": list(expected.as_measured()),
            "fields_removed": [field for field in whole.as_measured() if field not in expected.as_measured()],
        }


@pytest.mark.slow
def test_views_and_sizes_are_exact_after_any_changes(connect, project):
    numbers = iter(range(1000))

    @settings(max_examples=15, phases=[Phase.generate])
    @given(
        st.lists(FIELDS, min_size=5, max_size=5), st.lists(st.one_of(STEPS), min_size=6, max_size=14), OPTIONS
    )
    def check(tasks, steps, options):
        name = f"{project}-{next(numbers)}"
        pm, worker = connect(project=name), connect("worker", project=name)
        notes = [{"id": "n", "title": "N", "text": "é"}, {"id": "ñ", "title": "Ñ", "kind": "decision"}]
        pm.plan_import(
            {
                "notes": notes,
                "tasks": [{"id": id, "title": "T"} | it for id, it in zip(IDS, tasks, strict=True)],
            },
            repair=True,
        )
        for action, *arguments in steps:
            with suppress(Refused):
                action(pm, worker, *arguments)
        for task in pm.tasks().items:
            assert_views_are_exact(pm, task.id, options)

    check()


@pytest.mark.parametrize("role", list(AgentType))
def test_a_projection_holds_exactly_its_scope(role, pm, add, bolt, project):
    add("a")
    parameters = {"project": project, "taskIds": ["a"], "maxNodes": 200, **ContextOptions().dump()}
    [row] = bolt(statement(f"contexts/{role.lower()}"), **parameters).records
    assert sorted(row["context"]) == sorted(pm.scope(role).fields)


def test_the_scopes_are_as_documented(worker):
    own = "taskId title requirements description files dependencies status priority workerRole attemptNumber"
    own += " maxRetries errorContext"
    checking = f"{own} originalRequirements verificationCriteria workerOutput qcRole"
    planning = f"{checking} research planningNotes architectureDecisions allFiles fullSubgraph metadata"
    assert [worker.scope(role).fields for role in (None, "qc", "pm")] == [
        own.split(),
        checking.split(),
        planning.split(),
    ]


def test_the_pm_sees_two_hops_and_inherits_research(pm, add):
    add("far")
    add("two", dependencies=["far"])
    add("one", dependencies=["two"], requirements="R", verification_criteria="C", status="done")
    add("parent")
    add("t", parent="parent", dependencies=["one"], files=["a.py"], requirements="first")
    add("sibling", parent="parent", files=["b.py"])
    pm.note_create(NewNote(title="Why", text="Because"), ["parent"])
    pm.task_update("t", TaskPatch(requirements="second"))

    assert pm.task_context("t").context.as_measured() == {
        "taskId": "t",
        "title": "Task t",
        "requirements": "second",
        "files": ["a.py"],
        "dependencies": ["one"],
        "status": "pending",
        "priority": "medium",
        "attemptNumber": 1,
        "maxRetries": 2,
        "originalRequirements": "first",
        "research": [{"id": "why", "title": "Why", "text": "Because"}],
        "allFiles": ["a.py", "b.py"],
        "fullSubgraph": {
            "nodes": [
                {"id": "t", "kind": "task"},
                {"id": "one", "kind": "task", "title": "Task one", "status": "done"}
                | {"requirements": "R", "verificationCriteria": "C"},
                {"id": "parent", "kind": "task", "title": "Task parent", "status": "pending"},
                {"id": "a.py", "kind": "file"},
                {"id": "why", "kind": "note", "title": "Why"},
                {"id": "sibling", "kind": "task", "title": "Task sibling", "status": "pending"},
                {"id": "two", "kind": "task", "title": "Task two", "status": "pending"},
            ],
            "edges": [
                {"source": source, "type": type, "target": target}
                for source, type, target in [
                    ("one", "DEPENDS_ON", "two"),
                    ("sibling", "SUBTASK_OF", "parent"),
                    ("t", "DEPENDS_ON", "one"),
                    ("t", "INFORMED_BY", "why"),
                    ("t", "SUBTASK_OF", "parent"),
                    ("t", "TOUCHES", "a.py"),
                ]
            ],
        },
    }


def test_cut_lists_are_reported(pm, worker):
    others = [{"id": f"{n:03}", "title": "T", "parent": "hub"} for n in range(250)]
    task = {
        "id": "t",
        "title": "T",
        "files": [f"{n}.py" for n in range(12)],
        "dependencies": [it["id"] for it in others[:7]],
    }
    pm.plan_import({"tasks": [{"id": "hub", "title": "Hub"}, task, *others]})

    assert [cut.dump() for cut in worker.task_context("t").cuts] == [
        {"field": "files", "shown": 10, "total": 12},
        {"field": "dependencies", "shown": 5, "total": 7},
    ]
    view = pm.task_context("249")
    assert [node.id for node in view.context.full_subgraph.nodes] == [
        "249",
        "hub",
        *(it["id"] for it in others[:198]),
    ]
    assert [cut.field for cut in view.cuts] == ["fullSubgraph"]
    for id in ("hub", "249", "t"):
        assert_views_are_exact(pm, id)


def test_validation_reports_a_miss_with_what_weighs_most(pm, worker, add):
    add("a", description="word " * 100, files=["a.py"])
    miss = worker.validate_context_reduction("a")
    assert (miss.valid, miss.heaviest_fields[0].dump()) == (False, {"field": "description", "bytes": 502})

    pm.note_create(NewNote(title="Long", text="research " * 1000), ["a"])
    passed = worker.validate_context_reduction("a")
    assert passed.valid
    assert not worker.validate_context_reduction("a", target=99).valid
    direct = ContextManager().validate_context_reduction(pm.task_context("a").context)
    assert passed.reduction_without_all_files == direct.reduction_without_all_files
    assert passed.metrics.original_tokens == pytest.approx(direct.metrics.original_tokens, rel=0.05)


def test_misses_are_logged_without_flooding(worker, add, server, project):
    add("a", description="private words")
    for _ in range(5):
        worker.task_context("a")
    [line] = [line for line in server.log.read_text().splitlines() if project in line]
    assert json.loads(line).items() >= {"level": "warning", "task": "a"}.items()
    assert "private" not in line


@pytest.mark.slow
@pytest.mark.parametrize("text", ['EOS = "<|endoftext|>"', " " * 1_000_000], ids=["special", "spaces"])
def test_awkward_text_is_counted(text, pm, add):
    add("a", description=text)
    assert_views_are_exact(pm, "a")
