import csv
import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mimir.core.base.errors import Refused
from mimir.core.plans.formats import FORMATS, find_plans, parse_plan, read_plan
from mimir.core.plans.formats.base import Format
from mimir.core.plans.formats.draft import Draft
from mimir.core.plans.repair import repair
from mimir.core.plans.serialization import as_yaml
from mimir.core.work.cycles import Links, find_cycle

SAMPLES = Path(__file__).parent / "samples"
REAL = Path(__file__).parents[4] / "shared" / "plans"
FILES = [
    "mimir.yaml",
    "taskmaster.json",
    "beads.jsonl",
    "speckit.md",
    "kiro.md",
    "openspec.md",
    "checklist.md",
]
FILES += ["backlog.md", "ralph.json", "github.json", "jira.csv"]
tricky = st.text() | st.sampled_from(["1.5e3", "<<", "null", "007", " a\n\n b \n\n", "a\r\nb", "\x85"])
seeded = settings(derandomize=True, deadline=None, max_examples=60)


def tasks(text, **options):
    plan = parse_plan(text if isinstance(text, str) else json.dumps(text), **options).plan
    return plan.dump(exclude_unset=True)["tasks"]


def sample(name):
    return read_plan(SAMPLES / name).plan.dump(exclude_unset=True)


def needs(text, **options):
    return {task["id"]: task.get("dependencies", []) for task in tasks(text, **options)}


class TestMimir:
    def test_only_what_the_file_gives_is_set(self):
        assert sample("mimir.yaml")["tasks"] == [
            {
                "id": "31.10",
                "title": "Parse the café's menu",
                "requirements": "Read menu.csv.\nPrices stay exact.\n",
                "priority": "high",
                "files": ["src/menu.py"],
                "research": [{"title": "Formats", "text": "Two suppliers use semicolons."}],
            },
            {
                "id": "31.1",
                "title": "Print it",
                "status": "pending",
                "dependencies": ["31.10"],
                "metadata": {"due": "2031-01-02", "originalStatus": "in-progress"},
            },
        ]

    @pytest.mark.parametrize(
        "word", ["no", "007", "1:30", "2031-01-02", "1e3", "0x1F", "1_0", "1.50", "true"]
    )
    def test_text_keeps_its_spelling(self, word):
        assert tasks(f"- id: {word}\n  title: {word}") == [{"id": word, "title": word}]

    def test_a_plan_typed_loosely(self):
        text = """
        Tasks:
          - ID: a
            Title: A
            depends_on: b, c
            verification_criteria: [fast, exact]
            files: a.py
            notes: ask first
            version: v2
            priority: P0
            description:
            research: One line
            subtasks: [{id: b, title: B, status: Completed}]
        """
        assert tasks(text) == [
            {
                "id": "a",
                "title": "A",
                "dependencies": ["b", "c"],
                "verificationCriteria": "- fast\n- exact",
                "files": ["a.py"],
                "priority": "critical",
                "research": [{"title": "One line", "text": "One line"}],
                "metadata": {"notes": "ask first", "version": "v2"},
            },
            {"id": "b", "title": "B", "status": "done", "parent": "a"},
        ]

    @pytest.mark.parametrize("word", ["High.", "ｈｉｇｈ", "1", "1.0", "p1"])
    def test_a_plan_pasted_from_a_chat(self, word):
        text = f"```yaml\n- {{id: a, title: A, priority: {word}}}\n```\n"
        assert tasks(text) == [{"id": "a", "title": "A", "priority": "high"}]

    def test_an_exported_task_is_untouched(self):
        task = {
            "id": "a",
            "title": "A",
            "status": "in_review",
            "version": 3,
            "workerOutput": "x",
            "parent": None,
        }
        assert tasks({"tasks": [task]}) == [task]

    def test_unknown_keys_are_kept(self):
        reading = parse_plan("project: Menu\ntasks: [{id: a, title: A, owner: [b], metadata: {x: 1.5}}]")
        assert reading.plan.tasks[0].metadata == {"x": 1.5, "owner": ["b"]}
        assert [note.metadata for note in reading.plan.notes] == [{"project": "Menu"}]

    @pytest.mark.parametrize(
        ("typed", "meant"),
        [
            *(
                (f"{key}: [b]", "dependencies")
                for key in (
                    "dependancies",
                    "dependancy",
                    "dependecy",
                    "blocked_on",
                    "deps",
                    "blocked_by",
                    "depnds_on",
                )
            ),
            ("parnet: b", "parent"),
            ("requirments: R", "requirements"),
            ("status: defered", "deferred"),
        ],
    )
    def test_a_misspelling_is_refused_with_the_nearest_word(self, typed, meant):
        with pytest.raises(Refused, match=rf"did you mean {meant}\?"):
            parse_plan(f"tasks: [{{id: a, title: A, {typed}}}]")

    def test_anchors_and_merges(self):
        text = "- &a {id: a, title: A, metadata: {k: 1}, x: 2}\n- {<<: *a, id: b, x: 3}"
        assert [task["metadata"] for task in tasks(text)] == [{"k": 1, "x": 2}, {"k": 1, "x": 3}]

    def test_json_with_comments_and_trailing_commas(self):
        assert tasks('// c\n{"tasks": [{"id": 1, /* c */ "title": "a,] //b",},]}') == [
            {"id": "1", "title": "a,] //b"}
        ]

    def test_json_with_comments_keeps_spellings_and_refuses_a_key_given_twice(self):
        assert needs('// c\n[{"id": 1.10, "title": "A", "dependencies": [1.20]}]') == {"1.10": ["1.20"]}
        with pytest.raises(Refused, match="'title' is given twice"):
            parse_plan('// c\n[{"id": 1, "title": "A", "title": "B"}]')

    @pytest.mark.parametrize("form", ['[{"id": "a", "title": "%s"}]', '- id: a\n  title: "%s"'])
    def test_half_a_surrogate_pair_is_replaced_and_reported(self, form):
        reading = parse_plan(form % r"\ud83d\ude00 \ud83d")
        assert reading.plan.tasks[0].title == "😀 \ufffd"
        assert ["surrogate" in each.message for each in reading.repairs] == [True]

    @pytest.mark.parametrize("written", [r"\ud83d", r"'\ud83d'", r'"\\ud83d"', "|-\n    \\ud83d"])
    def test_what_only_looks_like_an_escape_stays(self, written):
        assert tasks(f"- id: a\n  title: {written}") == [{"id": "a", "title": r"\ud83d"}]

    def test_a_checklist_inside_a_plan_is_only_text(self):
        assert list(needs("tasks:\n- id: a\n  title: A\n  description: |\n    - [ ] T001 x\n")) == ["a"]

    @seeded
    @given(
        st.lists(
            st.fixed_dictionaries(
                {"id": st.from_regex(r"[\w.]{1,5}", fullmatch=True), "title": st.text().map("t{}".format)},
                optional={"requirements": st.text(), "metadata": st.dictionaries(tricky, tricky)},
            ),
            max_size=3,
        )
    )
    def test_any_text_survives_json_and_yaml(self, written):
        assert tasks({"tasks": written}) == tasks(as_yaml({"tasks": written})) == written


class TestTaskMaster:
    def test_sample(self):
        assert sample("taskmaster.json")["tasks"] == [
            {
                "id": "1",
                "title": "Parse the café's menu",
                "requirements": "Read menu.csv.",
                "verificationCriteria": "Run the tests.",
                "status": "pending",
                "priority": "high",
                "dependencies": [],
                "metadata": {"complexity": 7, "originalStatus": "in-progress"},
            },
            {
                "id": "1.1",
                "title": "Prices",
                "status": "done",
                "verificationCriteria": "They stay exact.",
                "parent": "1",
            },
            {"id": "1.3", "title": "Names", "parent": "1", "dependencies": ["1.1", "11"]},
            {"id": "11", "title": "Choose a library", "status": "done", "dependencies": ["1.1"]},
        ]

    def test_an_id_written_as_a_number_keeps_its_zero(self):
        subtasks = '[{"id": 31.1}, {"id": 31.10}, {"id": 2, "dependencies": [31.10]}]'
        text = f'{{"tasks": [{{"id": 31, "subtasks": {subtasks}}}]}}'
        assert needs(text) == {"31": [], "31.1": [], "31.10": [], "31.2": ["31.10"]}

    def test_a_duplicate_keeps_its_own_subtasks(self):
        task = {"id": 5, "title": "A", "subtasks": [{"id": 1}, {"id": 2, "dependencies": ["5.1"]}]}
        found = needs({"tasks": [task, task]})
        assert found == {
            "5": [],
            "5.1": [],
            "5.2": ["5.1"],
            "5-dup2": [],
            "5-dup2.1": [],
            "5-dup2.2": ["5-dup2.1"],
        }

    @pytest.mark.parametrize(("first", "second"), [("master", "ui"), ("ui", "api"), ("ui", "master")])
    def test_a_second_tag_renames_nothing(self, first, second):
        def tag(year):
            return {"tasks": [{"id": 1}, {"id": 2, "dependencies": [1]}], "metadata": {"created": year}}

        alone, added = {"1": [], "2": ["1"]}, {f"{second}:1": [], f"{second}:2": [f"{second}:1"]}
        assert needs({first: tag("2030")}) == alone
        assert needs({first: tag("2030"), second: tag("2031")}) == alone | added
        assert needs({first: tag("2030"), second: tag("2031")}, tag=second) == added


class TestBeads:
    def test_sample(self):
        plan = sample("beads.jsonl")
        links = [{"depends_on_id": "m-1", "type": "waits-for"}, {"depends_on_id": "m-2", "type": "related"}]
        assert plan["tasks"][1:] == [
            {
                "id": "m-2",
                "title": "Prices",
                "requirements": "Use Decimal.",
                "verificationCriteria": "They stay exact.",
                "status": "done",
                "priority": "high",
                "parent": "m-1",
                "dependencies": [],
                "metadata": {"issue_type": "task"},
            },
            {
                "id": "m-3",
                "title": "Print it",
                "status": "pending",
                "priority": "low",
                "dependencies": ["m-2"],
                "notes": ["m-3-notes"],
                "metadata": {"issue_type": "task", "links": links, "originalStatus": "hooked"},
            },
        ]
        assert [(note["id"], note["text"], note["sharedWith"]) for note in plan["notes"]] == [
            ("memory-tests", "Use pytest.", ["WORKER", "QC"]),
            ("m-3-notes", "The printer is A5.", ["WORKER", "QC"]),
        ]


class TestSpecKit:
    def test_sample(self):
        plan = sample("speckit.md")
        assert [(t["id"], t["status"], t["dependencies"], t.get("files")) for t in plan["tasks"]] == [
            ("T001", "done", [], ["src/menu.py"]),
            ("T002", "done", ["T001"], ["README.md"]),
            ("T003", "pending", ["T002"], ["tests/test_prices.py"]),
            ("T004", "pending", ["T002"], None),
            ("T005", "pending", ["T003", "T004"], ["src/prices.py"]),
            ("T005A", "pending", ["T002"], None),
            ("T006", "pending", ["T005", "T005A"], None),
        ]
        task = plan["tasks"][4]
        assert task["requirements"].endswith("tests)\n  - Use Decimal")
        assert task["description"] == (
            "Phase 2: User Story 1 - The café's prices (Priority: P1) / Implementation\nPrices stay exact."
        )
        assert (task["priority"], task["notes"]) == ("high", [plan["notes"][0]["id"]])

    def test_a_stated_dependency_outranks_the_layout(self):
        text = "- [ ] T1 a (depends on T3)\n- [ ] T2 b\n- [ ] T3 c\n- [ ] T4 d"
        assert needs(text) == {"T1": ["T3"], "T2": [], "T3": ["T2"], "T4": ["T1"]}

    def test_a_story_can_wait_for_another(self):
        stories = "".join(f"## User Story {n}\n- [ ] T{n} x\n" for n in (1, 2, 3))
        text = (
            stories + "## Polish\n- [ ] T4 x\n## Order\n- **User Story 2 (P2)**: Depends on US1 (its model)"
        )
        assert needs(text) == {"T1": [], "T2": ["T1"], "T3": [], "T4": ["T2", "T3"]}

    def test_code_and_comments_hold_no_tasks_but_headings_do(self):
        text = "```\n- [ ] T8 x\n```\n<!--\n- [ ] T9 x\n-->\n### T1: One\nEdit a/b.py\n### [x] T2 Two\n"
        assert [(t["id"], t["title"], t.get("files")) for t in tasks(text)] == [
            ("T1", "One", ["a/b.py"]),
            ("T2", "Two", None),
        ]

    @pytest.mark.parametrize(
        ("text", "files"),
        [
            (
                "Add (see docs/a.md) app/(shop)/[id]/page.tsx and `Makefile`.",
                ["app/(shop)/[id]/page.tsx", "Makefile"],
            ),
            (
                "Use Node.js, github.com/a/b.go, https://a.org/b.html, /etc/c.conf, Price.parse, CLI/REST",
                None,
            ),
            ("Mend main.py (src\\app\\main.py:12)", ["src/app/main.py"]),
        ],
    )
    def test_files(self, text, files):
        assert tasks(f"- [ ] T001 {text}")[0].get("files") == files

    @seeded
    @given(
        st.lists(st.sampled_from(["", "[P] ", "## Phase", "## User Story 1", "## User Story 2", "### Tests"]))
    )
    def test_a_last_phase_waits_for_everything_and_no_dependency_is_redundant(self, layout):
        lines = [kind if "#" in kind else f"- [ ] T{n} {kind}x" for n, kind in enumerate(layout)]
        found = needs("\n".join([*lines, "## Polish", "- [ ] T999 x"]))
        behind = {}
        for task, direct in found.items():
            indirect = set().union(*(behind[other] for other in direct))
            assert not indirect & set(direct)
            behind[task] = indirect | set(direct)
        assert behind["T999"] == set(found) - {"T999"}


@pytest.mark.parametrize("name", FILES)
def test_a_file_is_known_by_its_content_however_it_was_saved(name, tmp_path):
    (tmp_path / "plan").write_bytes(
        (SAMPLES / name).read_text("utf-8").replace("\n", "\r\n").encode("utf-16")
    )
    reading = read_plan(tmp_path / "plan")
    assert reading[:3] == read_plan(SAMPLES / name, format=Path(name).stem)[:3]


def test_plans_are_found_where_each_tool_keeps_them(tmp_path):
    found = {".taskmaster/tasks/tasks.json": "", ".beads/beads.jsonl": "", "specs/a/tasks.md": "a:"}
    for name in (*found, "tasks/tasks.json", "docs/tasks.md"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    assert find_plans(tmp_path) == [(tmp_path / name, prefix) for name, prefix in found.items()]


def test_a_format_may_read_a_folder(tmp_path, monkeypatch):
    (tmp_path / "a.task").write_text("Title")
    with pytest.raises(Refused, match="it is a folder, and not a plan in any known format"):
        read_plan(tmp_path)
    folder = Format(
        name="folder",
        title="Folder",
        recognises=lambda source: source.path.is_dir(),
        read=lambda source: Draft([{"id": it.stem, "title": it.read_text()} for it in source.path.iterdir()]),
    )
    monkeypatch.setitem(FORMATS, "folder", folder)
    assert [(task.id, task.title) for task in read_plan(tmp_path).plan.tasks] == [("a", "Title")]


def test_a_prefix_goes_before_every_id():
    plan = read_plan(SAMPLES / "beads.jsonl", prefix="x/").plan
    assert [(task.id, task.parent, task.dependencies, task.notes) for task in plan.tasks] == [
        ("x/m-1", None, [], []),
        ("x/m-2", "x/m-1", [], []),
        ("x/m-3", None, ["x/m-2"], ["x/m-3-notes"]),
    ]
    assert plan.notes[1].id == "x/m-3-notes"
    assert "dependencies" not in plan.tasks[0].model_fields_set


def test_a_prefix_reaches_the_rest_of_an_export():
    members = [{"id": "a"}, {"kind": "file", "id": "a.py"}]
    written = {
        "tasks": [{"id": "a", "title": "A", "subgraphs": ["s"]}],
        "subgraphs": [{"id": "s", "title": "S", "members": members}],
        "events": [
            {"id": 1, "kind": "task_created", "taskId": "a", "actor": "pm", "at": "2031-01-02T00:00:00Z"}
        ],
    }
    plan = parse_plan(json.dumps(written), prefix="x/").plan
    assert (plan.tasks[0].subgraphs, plan.subgraphs[0].id, plan.events[0].task_id) == (["x/s"], "x/s", "x/a")
    assert [member.id for member in plan.subgraphs[0].members] == ["x/a", "a.py"]


LAUGHS = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(20))
CHAIN = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}]\n" for n in range(1500))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" \n", "empty"),
        ("Just some prose.", "not a plan in any known format"),
        ('{"name": "package"}', "no list of tasks"),
        ('{"tasks": [{"id": 1', "not valid JSON: it ends too early at line 1"),
        ('{"tasks": [\n{"id": 1 "title": 2}]}', "not valid JSON: .* at line 2, column 10"),
        ("tasks:\n\t- id: a", "indented with a tab at line 2"),
        ("tasks:\n- id:\xa0a\n  title: A", "no-break space"),
        ("tasks: 3", "tasks must be a list"),
        ("tasks: [a]", r"tasks\[0\] must be a mapping"),
        ("tasks: [{title: A}]", r"tasks\[0\] needs an id"),
        ("tasks: [{id: a}]", r"tasks\[0\].title: field required"),
        ("tasks: []\ntasks: [{id: a, title: A}]", "'tasks' is given twice in the mapping at line 1"),
        ('[{"id": 7, "title": "A", "title": "B"}]', "'title' is given twice beside the id 7"),
        ("tasks:\n<<<<<<< HEAD\n=======\n>>>>>>> b", "merge conflict at line 2"),
        ("tasks: &a [*a]", "anchor at line 1 holds an alias of itself"),
        ('{"id": 1}\n{"id": 2}\n{"id": }', "not valid JSON: .* at line 3"),
        ("// c\n" + "[" * 100_000, "nests"),
        ("tasks: [*a]", "undefined alias at line 1"),
        ("- &a {id: a}\n- &a {id: b}", "anchor's name is used a second time at line 2"),
        ('/* a\nb */ {"tasks": [1,\n],\n"a" 1}', "not valid JSON: .* at line 4, column 5"),
        (LAUGHS, "aliases expand"),
        (CHAIN + "tasks: [{id: a, title: *a1500}]", "expand|nests"),
        ("[" * 100_000, "nest"),
        ("[" * 100 + "]" * 100, "nests"),
        ('{"a":' * 100_000, "nests"),
    ],
    ids=lambda value: repr(value[:20]),
)
def test_a_bad_plan_is_refused_with_the_cause(text, cause):
    with pytest.raises(Refused, match=cause):
        parse_plan(text)


def test_a_refusal_names_the_file():
    with pytest.raises(Refused, match=r"plan in .*taskmaster.json: it has no tag 'ui', only master\."):
        read_plan(SAMPLES / "taskmaster.json", tag="ui")


KEYS = "id title tasks subtasks dependencies depends_on_id type _type status metadata notes research"
data = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(0, 3)
    | st.floats()
    | st.sampled_from(["", "a", "memory", "\ud800"]),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS.split()), inner, max_size=4)
    ),
    max_leaves=8,
)


def read_or_refused(text, format):
    try:
        plan = parse_plan(text, format=format).plan
    except Refused:
        return
    assert plan.parse(json.loads(plan.model_dump_json(exclude_unset=True))) == plan


@pytest.mark.parametrize("format", [None, *FORMATS])
@seeded
@given(key=st.sampled_from(KEYS.split()), value=data)
def test_any_value_anywhere_is_read_or_refused(format, key, value):
    task = {"id": 1, "title": "A", key: value}
    for document in (value, [task], {"tasks": [task]}):
        read_or_refused(json.dumps(document), format)


@pytest.mark.parametrize("name", FILES)
@seeded
@given(
    start=st.integers(0, 700),
    length=st.integers(0, 30),
    noise=st.text("[]{}:,\"'#-*&!|>`\n\t T1\\\0", max_size=4),
)
def test_a_damaged_file_is_read_or_refused(name, start, length, noise):
    text = (SAMPLES / name).read_text("utf-8")
    read_or_refused(text[:start] + noise + text[start + length :], None)


@pytest.mark.skipif(not REAL.is_dir(), reason="The real plans are not beside this checkout.")
def test_real_plans_have_their_known_counts():
    for row in csv.DictReader((REAL / "SOURCES.tsv").read_text("utf-8").splitlines(), delimiter="\t"):
        reading = read_plan(REAL / row["file"])
        plan, repairs = repair(reading.plan, {})
        subtasks = sum(task.parent is not None for task in plan.tasks)
        edges = sum(len(task.dependencies) for task in plan.tasks)
        assert reading.format == Path(row["file"]).parent.name
        assert [it for it in repairs if it.kind != "dangling_link" or reading.format != "backlog"] == []
        assert reading.format == "kiro" or subtasks == int(row["subtasks"])
        assert len(plan.tasks) - subtasks * (reading.format == "taskmaster") == int(row["tasks"])
        if reading.format in ("beads", "taskmaster"):
            assert edges + subtasks * (reading.format == "beads") == int(row["dependency_edges"])
        assert not find_cycle({task.id: Links(task.parent, task.dependencies) for task in plan.tasks})
