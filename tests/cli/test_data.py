"""The commands that write and read a plan, run as a user runs them."""

import json
import subprocess
import sys

import pytest

from mimir.core.base.settings import Settings
from tests.support.trees import write


def test_from_a_task_to_a_valid_context(cli, tmp_path, admin):
    cli(
        "task",
        "add",
        "--id",
        "a",
        "--title",
        "Add [bold]login[/] \x1b[2J",
        "--requirements",
        "A form",
        "--file",
        "a.py",
    )
    assert "0 of 1 tasks meet the 90% target" in cli("validate", status=1).stdout

    (tmp_path / "oauth.md").write_bytes(
        ("```\r\n# code\r\n```\r\n# OAuth flows\r\n" + "Détail. " * 400).encode("utf-16")
    )
    said = cli("research", "add", "oauth.md", "--task", "a").stdout
    assert said.startswith("Added research oauth-flows to a.\nOnly the PM will see it.")
    assert "\r" not in admin.note("oauth-flows").text

    key = cli("key", "create", "builder", "--role", "worker").stdout.strip()
    shown = cli("context", "a", "--json", MIMIR_KEY=key)
    measured = json.dumps(shown["context"], ensure_ascii=False, separators=(",", ":")).encode()
    assert len(measured) == shown["metrics"]["filteredSize"]
    [task] = cli("validate", "--json")["tasks"]
    assert (task["taskId"], task["valid"], task["metrics"]) == ("a", True, shown["metrics"])
    assert cli("validate", "--target", "99.9", "--min-size", "99999", "--json")["skipped"] == ["a"]
    assert "Add [bold]login[/] \ufffd[2J" in cli("task", "list").stdout


def test_a_tasks_files_are_relative_to_the_project(cli, tmp_path):
    write(tmp_path, {"mimir.toml": "", "src/a.py": ""})
    files = ["--file", "a.py", "--file", tmp_path / "b.py", "--file", "src/new.py"]
    task = cli("task", "add", "--title", "T", *files, "--json", cwd=tmp_path / "src")
    assert task["files"] == ["src/a.py", "b.py", "src/new.py"]


def test_the_project_can_be_named_before_or_after_the_command(cli, project):
    other = f"{project}-other"
    assert f"There is no project '{other}'" in cli("task", "list", "-p", other).stderr
    cli("task", "add", "--id", "a", "--title", "--project", "--project", other)
    assert cli("--project", other, "task", "show", "a", "--json")["title"] == "--project"
    assert cli("task", "list", "--json")["items"] == []


def test_the_workflow_by_hand(cli, add, admin):
    add("a")
    add("b", dependencies=["a"])
    assert cli("why", "b").stdout == "It depends on a (pending).\n"
    token = cli("task", "claim", "--json")["token"]
    cli("task", "submit", "a", "--token", token, "--file", "-", input="Did it")
    reviewer = {"MIMIR_KEY": admin.key_create("checker", "qc").secret}
    token = cli("task", "claim", "--json", **reviewer)["token"]
    assert (
        cli("task", "review", "a", "--token", token, "--reject", "--fix", "Test it", **reviewer).stdout
        == "Task a is pending.\n"
    )
    assert "Test it" in cli("task", "attempts", "a").stdout
    cli("task", "close", "a")
    assert cli("progress").stdout == "Working: 1 ready, 1 done.\n"
    assert cli("events", "--task", "a").stdout.splitlines()[-1].endswith("admin  task_closed a -> done")


def test_links_subgraphs_batches_and_search(cli, admin, project):
    operations = [{"taskCreate": {"id": id, "title": "Zebra", "description": "D"}} for id in "ab"]
    assert cli("batch", "-", "--json", input=json.dumps(operations)) == ["a", "b"]
    cli("subgraph", "add", "--title", "S", "b", "file:x.py")
    cli("link", "add", "a", "informed-by", "subgraph:s")
    cli("task", "update", "a", "--description", "", "--depends-on", "b", "--expect-version", "2")
    assert (admin.task("a").description, admin.task("a").dependencies) == ("", ["b"])
    assert [node["id"] for node in cli("subgraph", "around", "a", "--json")["nodes"]] == [
        "a",
        "b",
        "s",
        "x.py",
    ]
    assert cli("search", "zebra", "--limit", "1", "--json")["cursor"] == "1"
    assert "add --yes" in cli("project", "delete", project, status=2, input="").stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["context", "nope"], "There is no task 'nope'"),
        (["context", "a", "--role", "boss"], "'boss' is not a role"),
        (["context", "a", "--max-files", "-1"], "maxFiles: input should be greater than or equal to 0"),
        (["validate"], "There is no project"),
        (["import", "missing.json"], "missing.json"),
        (["import", "broken.json"], "line 1"),
        (["task", "add", "--title", "T", "--metadata", "{"], "--metadata is not JSON"),
    ],
)
def test_bad_input_gets_one_sentence(arguments, cause, cli, tmp_path):
    (tmp_path / "broken.json").write_text('{"tasks": [{"id": 1,')
    [line] = cli(*arguments, status=2).stderr.splitlines()
    assert cause in line


def test_a_repositorys_settings_cannot_send_the_key_elsewhere(tmp_path, monkeypatch, caplog):
    (tmp_path / "mimir.toml").write_text('project = "shop"\nurl = "http://127.0.0.1:1"\n')
    monkeypatch.chdir(tmp_path)
    assert (Settings.load().project, Settings.load().url) == ("shop", None)
    assert "Ignoring url" in caplog.text
    monkeypatch.setenv("MIMIR_PROJECT", "variable")
    assert (Settings.load().project, Settings.load(project="flag").project) == ("variable", "flag")


@pytest.mark.slow
@pytest.mark.parametrize(
    "arguments", [["context", "a"], ["validate", "--target", "0"], ["export"], ["--help"]]
)
def test_talking_to_the_server_imports_nothing_heavy(arguments, add, environment):
    add("a")
    command = [sys.executable, "-X", "importtime", "-m", "mimir", *arguments]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "typer" in imported
    assert imported & {"neo4j", "neomodel", "strawberry", "tiktoken", "mcp"} == set()


def test_an_empty_file_makes_no_note(cli, pm, tmp_path):
    (tmp_path / "failed.md").write_text("\n")
    assert "failed.md is empty" in cli("research", "add", "failed.md", status=2).stderr
    assert pm.notes().items == []


def test_output_is_whole_in_an_ascii_locale(cli, add):
    add("a", title="Tidy the café")
    assert "Tidy the café" in cli("task", "list", LC_ALL="C", PYTHONUTF8="0", PYTHONCOERCECLOCALE="0").stdout
