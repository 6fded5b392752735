import json
import shlex
import sys

import pytest

AGENT = """
import json, os, pathlib, sys
prompts = pathlib.Path("prompts")
prompts.mkdir(exist_ok=True)
number = len(list(prompts.iterdir()))
(prompts / str(number)).write_text(sys.stdin.read() + json.dumps(dict(os.environ)))
print(sys.argv[1:][min(number, len(sys.argv) - 2)])
"""
DETAIL = {"requirements": "Do it.", "verificationCriteria": "It is done."}
PARSE = {"id": "parse", "title": "Parse", "files": ["menu.py"]} | DETAIL
PRINT = {"id": "print", "title": "Print", "dependencies": ["parse"]} | DETAIL


@pytest.fixture
def plan(cli, tmp_path):
    """Runs `mimir plan` with an agent that gives these replies in turn, and keeps what it was told."""
    (tmp_path / "SPEC.md").write_text("# Menu\nPrint it.\n")

    def run(*replies, options=("--yes",), **arguments):
        texts = [each if isinstance(each, str) else json.dumps({"tasks": each}) for each in replies]
        return cli("plan", "SPEC.md", *options, "--", sys.executable, "-c", AGENT, *texts, **arguments)

    return run


def test_an_invalid_reply_goes_back_and_the_valid_one_is_stored(plan, cli, admin, environment, tmp_path):
    (tmp_path / "menu.py").write_text("def read_prices(): ...\n")
    cli("index", ".")
    done = plan([PRINT], [PARSE, PRINT], options=(), input="y\n")

    assert "+ task parse: Parse\n    requirements: Do it." in done.stdout
    first, second = ((tmp_path / "prompts" / number).read_text() for number in "01")
    assert "# Menu\nPrint it." in first and "menu.py: read_prices" in first
    assert "task print names task parse, which does not exist" in second
    assert environment["MIMIR_KEY"] not in first
    assert admin.task("print").dependencies == ["parse"]
    research = admin.notes(task_id="parse").items
    assert [(note.kind, note.text) for note in research] == [("research", "# Menu\nPrint it.\n")]


def test_planning_again_keeps_finished_work(plan, cli, admin, tmp_path):
    plan([PARSE, PRINT])
    cli("task", "close", "parse")
    finished = admin.task("parse")
    (tmp_path / "SPEC.md").write_text("Print it twice.")
    again = [task | {"requirements": "Twice."} for task in (PARSE, PRINT | {"id": "renamed"})]

    assert plan(again, options=("--yes", "--json")) == {
        "applied": True,
        "changes": [
            {
                "kind": "note",
                "id": "spec:SPEC.md",
                "before": {"text": "# Menu\nPrint it.\n"},
                "after": {"text": "Print it twice."},
            },
            {
                "kind": "task",
                "id": "print",
                "before": {"requirements": "Do it."},
                "after": {"requirements": "Twice."},
            },
        ],
        "kept": ["parse"],
        "missingPaths": {},
    }
    assert '{"id":"parse","title":"Parse","status":"done"}' in (tmp_path / "prompts" / "1").read_text()
    assert (admin.task("parse"), admin.task("print").requirements) == (finished, "Twice.")


def test_the_agent_reads_the_rules_and_research_and_what_it_writes_is_kept(plan, cli, admin, tmp_path):
    cli("rule", "add", "Prices are never floats.")
    cli("research", "add", "--title", "Suppliers", "--text", "Two use semicolons.")
    reply = {
        "tasks": [PARSE | {"notes": ["why"]}, PRINT],
        "rules": [{"text": "Menus are UTF-8.", "tasks": ["parse"]}],
        "notes": [{"id": "why", "kind": "decision", "title": "No pandas", "text": "It is too large."}],
    }
    plan(json.dumps(reply))

    prompt = (tmp_path / "prompts" / "0").read_text()
    assert "Prices are never floats." in prompt and "Two use semicolons." in prompt
    assert [note.text for note in admin.notes(kind="decision", task_id="parse").items] == ["It is too large."]
    briefing = admin.task_briefing("print", "worker").text
    assert "- Prices are never floats.\n- Menus are UTF-8." in briefing and "too large" not in briefing


def test_a_path_that_does_not_exist_is_reported_with_the_nearest(plan, tmp_path):
    (tmp_path / "src").mkdir()
    (tmp_path / "src" / "menus.py").write_text("")
    said = plan([PARSE | {"files": ["menu.py", "src/menus.py", "src", "zebra.go"]}]).stdout
    assert [line for line in said.splitlines() if line.startswith("?")] == [
        "? menu.py does not exist. The nearest that do: src/menus.py",
        "? zebra.go does not exist yet",
    ]


def test_a_reply_that_nobody_approved_can_be_used_later(plan, cli, admin):
    done = plan([PARSE], options=(), input="", status=1)
    assert admin.tasks().items == []
    cli(*shlex.split(done.stdout.rpartition(": mimir")[2]), input="yes\n")
    assert admin.task("parse").files == ["menu.py"]


def test_the_tries_are_bounded(plan, admin, tmp_path):
    assert "no valid plan" in plan("No.", options=("--retries", "1"), status=2).stderr
    assert (len(list((tmp_path / "prompts").iterdir())), admin.notes().items) == (2, [])


@pytest.mark.parametrize(
    ("script", "cause"), [("echo Log in >&2; exit 3", "status 3.\nLog in"), ("sleep 60", "time limit")]
)
def test_an_agent_that_fails_is_not_asked_again(plan, cli, script, cause):
    assert cause in cli("plan", "SPEC.md", "--timeout", "2", "--", "sh", "-c", script, status=2).stderr
