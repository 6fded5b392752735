"""Checklists, Backlog.md, Ralph, GitHub and Jira, and what other tools would not offer as work."""

import json
import shutil
from pathlib import Path

import pytest

from mimir.core.base.errors import Refused
from mimir.core.plans.formats import FORMATS, find_plans, parse_plan, read_plan

SAMPLES = Path(__file__).parent / "samples"


def rows(plan, *fields):
    return [tuple(getattr(task, name) for name in ("id", *fields)) for task in plan.tasks]


def sample(name):
    return read_plan(SAMPLES / name).plan


def notes(plan):
    return {note.id: note.text for note in plan.notes if note.shared_with}


def test_a_kiro_spec_with_its_requirements_and_design(tmp_path):
    shutil.copy(SAMPLES / "kiro.md", tmp_path / "tasks.md")
    criteria = "### Requirement 1\n#### Acceptance Criteria\n1. It SHALL round up\n2. It SHALL read CSV\n"
    (tmp_path / "requirements.md").write_text(criteria)
    (tmp_path / "design.md").symlink_to(SAMPLES / "mimir.yaml")
    plan = read_plan(tmp_path).plan
    assert rows(plan, "title", "status", "parent", "dependencies") == [
        ("1", "Read the café's menu", "done", None, []),
        ("2", "Price it", "pending", None, ["1"]),
        ("2.1", "Round prices", "pending", "2", []),
        ("2.2", "Convert currencies", "pending", "2", []),
        ("2.3", "Test rounding", "pending", "2", ["2.1", "2.2"]),
        ("3", "Print it", "pending", None, ["2.1", "2"]),
    ]
    first = plan.tasks[0]
    assert first.requirements.endswith(
        "_Requirements: 1.2_\n\nFrom requirements.md:\n- 1.2: It SHALL read CSV"
    )
    assert (first.files, first.notes, notes(plan)) == (
        ["src/menu.py"],
        ["requirements"],
        {"requirements": criteria},
    )
    assert (plan.tasks[4].priority, plan.tasks[4].metadata) == ("low", {"optional": True})


def test_an_openspec_change():
    assert rows(sample("openspec.md"), "description", "status", "dependencies", "files") == [
        ("1.1", "1. Menu", "done", [], []),
        ("1.2", "1. Menu", "pending", ["1.1"], ["src/prices.py"]),
        ("2.1", "2. Output", "pending", ["1.2"], []),
    ]


def test_a_plain_checklist():
    assert rows(sample("checklist.md"), "title", "status", "priority", "parent", "dependencies") == [
        ("read-the-café-s-menu", "Read the café's menu", "done", "high", None, []),
        ("price-it-exactly", "Price it, exactly", "pending", "high", None, []),
        ("3-currencies-are-enough", "3 currencies are enough", "pending", "high", "price-it-exactly", []),
        ("print-it", "Print it", "pending", "low", None, []),
    ]
    staged = parse_plan("## Phase 1\n- [ ] One\n## Phase 2\n- [ ] Two").plan
    assert rows(staged, "dependencies") == [("one", []), ("two", ["one"])]


def test_a_folder_of_backlog_md(tmp_path):
    for folder, id, status in (("completed", 1, "Done"), ("drafts", 3, "Draft"), ("tasks", 10, "To Do")):
        (tmp_path / folder).mkdir()
        front = f"id: TASK-{id}\ntitle: T\nstatus: {status}\n{'parent_task_id: task-2' * (id == 10)}"
        (tmp_path / folder / f"task-{id} - T.md").write_text(f"---\n{front}\n---\n")
    shutil.copy(SAMPLES / "backlog.md", tmp_path / "tasks/task-2 - Price.md")
    (tmp_path / "tasks/readme.md").write_text("# Tasks\n")
    plan = read_plan(tmp_path / "tasks").plan
    assert read_plan(tmp_path)[:4] == read_plan(tmp_path / "tasks")[:4]
    assert rows(plan, "status", "parent", "dependencies") == [
        ("TASK-1", "done", None, []),
        ("TASK-2", "pending", None, ["TASK-1"]),
        ("TASK-10", "pending", "TASK-2", []),
    ]
    task = plan.tasks[1]
    assert (task.description, task.verification_criteria) == (
        "Prices stay exact.\n\n## Why\nCents matter.",
        "- No floats",
    )
    assert notes(plan) == {"TASK-2-notes": "Implementation notes:\nDecimal will do."}


def test_ralphs_stories_run_in_the_order_of_their_priorities():
    plan = sample("ralph.json")
    assert rows(plan, "status", "dependencies", "verification_criteria", "share_criteria") == [
        ("US-001", "done", [], "", True),
        ("US-002", "pending", ["US-001"], "- It fits A5", True),
    ]
    assert notes(plan) == {"US-002-notes": "Mind the margins."}


def test_githubs_issues():
    plan = sample("github.json")
    assert rows(plan, "status", "priority", "description") == [
        ("7", "pending", "high", "Exactly."),
        ("8", "done", "medium", ""),
        ("9", "cancelled", "medium", ""),
    ]
    assert notes(plan) == {"7-comments": "ada: In cents."}


@pytest.mark.parametrize(("above", "delimiter"), [("", ","), ("sep=;\n", ";"), ("Our backlog\t\n\n", "\t")])
def test_jiras_csv(above, delimiter):
    text = (SAMPLES / "jira.csv").read_text().replace("AM;5b10ac;", "AM@").replace(",", delimiter)
    plan = parse_plan(above + text.replace("AM@", "AM;5b10ac;" if delimiter != ";" else "AM ")).plan
    assert rows(plan, "status", "priority", "parent", "dependencies") == [
        ("MENU-1", "pending", "critical", None, []),
        ("MENU-2", "done", "medium", "MENU-1", []),
        ("MENU-3", "pending", "low", "MENU-1", ["MENU-2"]),
        ("MENU-4", "cancelled", "low", None, []),
        ("MENU-5", "deferred", "low", None, []),
    ]
    assert delimiter == ";" or notes(plan) == {"MENU-3-comments": "Use A5.\n\nNo: A4."}


def test_what_beads_would_not_offer_is_deferred_and_the_later_line_wins():
    held = [{"issue_type": "gate"}, {"is_template": True}, {"pinned": True}, {"status": "blocked"}]
    held += [{"status": "pinned"}, {"defer_until": "2999-01-01T00:00:00Z"}]
    lines = [{"id": f"h{n}", **it} for n, it in enumerate(held)] + [
        {
            "id": "due",
            "defer_until": "2001-01-01T00:00:00Z",
            "comments": [{"author": "ada", "text": "Keep it."}],
        },
        {"id": "twice", "status": "closed", "updated_at": "2026-05-01T09:30:00.123456789-01:00"},
        {"id": "twice", "updated_at": "2026-05-01T10:00:00Z"},
        {"id": "opened", "issue_type": "gate", "status": "closed"},
    ]
    usual = {"title": "T", "status": "open", "issue_type": "task"}
    plan = parse_plan("\n".join(json.dumps(usual | it) for it in lines)).plan
    assert [it.status for it in plan.tasks] == ["deferred"] * 6 + ["pending", "done", "done"]
    assert notes(plan) == {"due-comments": "ada: Keep it."}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "- [x] T1 Add it\n- [ ] T2 Use it\n### T1: Add the table\nIn a.py\n",
            [("T1", "done"), ("T2", "pending")],
        ),
        (
            "- [ ] 1. Add it\n- [ ] 2. Use it\n## Summary\n- [x] 1. Add it\n",
            [("1", "done"), ("2", "pending")],
        ),
        (
            '{"tasks": [{"id": 1, "details": "", "subtasks": [{"id": 1, "title": "A"}]}, '
            '{"id": "1.1", "title": "A", "status": "done"}]}',
            [("1", "pending"), ("1.1", "done")],
        ),
    ],
)
def test_one_task_in_two_notations_is_one_task(text, expected):
    assert rows(parse_plan(text).plan, "status") == expected


@pytest.mark.parametrize(
    "text",
    [
        "[]",
        "tasks: []",
        '{"project": "x", "features": [{"id": 1}]}',
        '{"userStories": []}',
        "# Plan\n\n- a: b: c\n",
        "a,b\n1,2\n",
    ],
)
def test_no_import_succeeds_with_no_tasks(text, tmp_path):
    (tmp_path / "plan").write_text(text)
    with pytest.raises(Refused, match=r"The formats are: Mimir, .*Kiro"):
        read_plan(tmp_path / "plan")


def test_each_is_found_and_kept_from_the_index_but_not_its_namesakes(tmp_path):
    places = {"prd.json": "ralph.json", "issues.json": "github.json", "Jira.csv": "jira.csv"}
    places |= {"backlog/tasks/task-2.md": "backlog.md", "openspec/changes/menu/tasks.md": "openspec.md"}
    places |= {".kiro/specs/menu/tasks.md": "kiro.md", ".ralph/fix_plan.md": "checklist.md"}
    for place, name in (places | {"openspec/changes/archive/old/tasks.md": "openspec.md"}).items():
        (tmp_path / place).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(SAMPLES / name, tmp_path / place)
    assert [read_plan(it.path).format for it in find_plans(tmp_path)] == [
        Path(it).stem for it in places.values()
    ]
    assert FORMATS["checklist"].is_plan("TODO.md", "- [ ] Do it")
    assert not FORMATS["checklist"].is_plan("TODO.md", "Some day.")
    (tmp_path / "prd.json").write_text('{"production": true}')
    assert len(find_plans(tmp_path)) == len(places) - 1


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("kiro.md", "- [x] 1.", "\x1b[32m- [x] 1.\x1b[0m"),
        ("backlog.md", "\n", "  \n"),
        ("ralph.json", '"priority": 2', '"priority": 2.0'),
        ("github.json", '"CLOSED"', '" closed "'),
        ("jira.csv", "Summary,", "# Exported today\nSummary,"),
        ("jira.csv", ",\n", ",\r"),
        ("jira.csv", "(Blocks)", "\uff08Blocks\uff09"),
    ],
)
def test_a_file_as_people_save_it_reads_as_a_clean_one(tmp_path, name, old, new):
    text = (SAMPLES / name).read_text()
    assert old in text
    (tmp_path / name).write_text(text.replace(old, new))
    fields = ("title", "status", "parent", "dependencies")
    assert rows(read_plan(tmp_path / name).plan, *fields) == rows(sample(name), *fields)
