"""With no setting changed, nothing that a person wrote is lost and nothing private travels."""

import json
import resource
import subprocess
import sys
import tomllib

import pytest

from mimir import Client, MimirError, NewNote, Owner
from mimir.local.repository.git import Git
from mimir.local.repository.test_commands import find_test_command


def git(folder, *arguments):
    command = ["git", "-c", "user.name=Ada", "-c", "user.email=ada@example.com", *map(str, arguments)]
    return subprocess.check_output(command, cwd=folder, text=True, stderr=subprocess.DEVNULL)


def repository(folder, **files):
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (folder / name).write_text(text)
    git(folder, "init")
    git(folder, "add", ".")
    git(folder, "commit", "-m", f"Start {folder}")
    return folder


def indexed(client):
    return [entry.path for entry in client.index_entries().items]


def test_a_file_that_private_text_came_from_leaves_the_index_for_good(cli, pm, tmp_path):
    for name in ("prices.md", "guide.md", "pasted.md", "app.py"):
        (tmp_path / name).write_text(f"# About {name}\n")
    (tmp_path / "todo.yaml").write_text("tasks: [{id: a, title: A}]")
    (tmp_path / "unread.yaml").write_text("tasks: [{id: b, title: B, criteria: Secret}]")
    cli("index", ".")
    cli("import", "todo.yaml")
    cli("research", "add", "prices.md")
    cli("research", "add", "guide.md", "--share", "worker", "--share", "qc")
    pm.note_create(NewNote(title="Pasted", text="# About pasted.md"))
    assert indexed(pm) == ["app.py", "guide.md"]
    for name in ("prices.md", "pasted.md"):
        (tmp_path / name).write_text("Edited since.")
    skipped = {it["path"]: it["reason"] for it in cli("index", "--json")["skipped"]}
    assert skipped == dict.fromkeys(["pasted.md", "prices.md", "todo.yaml"], "private") | {
        "unread.yaml": "plan"
    }
    assert pm.plan_export().project.private_files == ["todo.yaml", "prices.md", "pasted.md"]


def test_a_project_knows_its_repository_and_its_clones(cli, project, tmp_path):
    def mimir(folder, *arguments, **options):
        return cli(*arguments, cwd=folder, MIMIR_PROJECT="", **options)

    named = {"mimir.toml": f'project = "{project}"\n'}
    mine = repository(tmp_path / "mine", **named)
    theirs = repository(
        tmp_path / "theirs", **named, **{"mimir-plan.yaml": "tasks: [{id: theirs, title: T}]"}
    )
    mimir(mine, "init", "--yes", "--no-mcp")
    mimir(mine, "task", "add", "--id", "private", "--title", "Private")
    git(tmp_path, "clone", mine, "clone")
    assert mimir(tmp_path / "clone", "task", "show", "private", "--json")["title"] == "Private"

    for command in (["sync"], ["task", "list"], ["work", "--", "true"]):
        assert "belongs to another repository" in mimir(theirs, *command, status=2).stderr
    assert mimir(theirs, "init", "--yes", "--no-mcp", "--json")["project"] == f"{project}-2"
    assert "private" not in (theirs / "mimir-plan.yaml").read_text()


def test_init_proposes_the_tests_as_the_check(cli, tmp_path):
    repository(tmp_path, **{"go.mod": "module shop\n", "mimir.toml": "[work]\njobs = 2  # at most\n"})
    cli("init", "--yes", "--no-mcp")
    text = (tmp_path / "mimir.toml").read_text()
    assert tomllib.loads(text)["work"] == {"jobs": 2, "check": "go test ./..."} and "# at most" in text


@pytest.mark.parametrize(
    ("files", "found"),
    [
        ({"package.json": '{"scripts": {"test": "jest"}}', "package-lock.json": ""}, ("npm test", "npm ci")),
        ({"package.json": '{"scripts": {"test": "echo \\"Error: no test\\""}}'}, None),
        ({"Makefile": "test: build\n", "Cargo.toml": ""}, ("make test", "")),
        ({"test_shop.py": "", "uv.lock": ""}, ("uv run pytest -q", "")),
        ({"README.md": ""}, None),
    ],
)
def test_the_test_command_follows_from_the_repositorys_files(tmp_path, files, found):
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    assert find_test_command(tmp_path) == found


def test_exporting_presets_keeps_the_files_own_and_its_comments(cli, pm, add, tmp_path):
    add("a")
    file = tmp_path / "project_context_presets.toml"
    file.write_text(
        '# Ours.\n[presets.theirs]\ndescription = "By hand"\n\n[presets.mine]  # shared\nfiles = []\n'
    )
    pm.preset_save("mine", Owner(id="a"), description="New")
    assert cli("preset", "export", "--json") == {"path": file.name, "changed": ["mine"], "kept": ["theirs"]}
    text = file.read_text()
    assert {name: it["description"] for name, it in tomllib.loads(text)["presets"].items()} == {
        "theirs": "By hand",
        "mine": "New",
    }
    assert "# Ours." in text and "# shared" in text


def test_an_empty_file_blanks_no_note(cli, pm, tmp_path):
    pm.note_create(NewNote(id="n", title="N", text="Findings"))
    (tmp_path / "empty.md").write_text("\n")
    assert "empty.md is empty" in cli("note", "update", "n", "empty.md", status=2).stderr
    assert pm.note("n").text == "Findings"


def test_a_full_disk_gives_one_line_and_leaves_the_old_file(cli, add, environment, tmp_path):
    def on_a_full_disk(*arguments, **options):
        command = [sys.executable, "-B", "-m", "mimir", *arguments]
        limit = lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (200, 200))  # noqa: E731
        done = subprocess.run(
            command, env=environment, cwd=tmp_path, stderr=subprocess.PIPE, preexec_fn=limit, **options
        )
        return done.returncode, done.stderr.decode()

    add("a")
    cli("sync")
    add("b", requirements="Long. " * 100)
    before = (tmp_path / "mimir-plan.yaml").read_text()
    assert on_a_full_disk("sync") == (2, f"Error: Cannot write {tmp_path}/mimir-plan.yaml: File too large.\n")
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {"mimir-plan.yaml": before}
    for command in (["export"], ["task", "list"], ["task", "show", "b"]):
        with (tmp_path / "out").open("w") as output:
            assert on_a_full_disk(*command, "--json", stdout=output) == (2, "Error: File too large.\n")


def test_a_title_is_stored_as_written_and_shown_without_its_escapes(cli, add, tmp_path):
    title = "Clear \x1b[2J\x9b2J"
    add("a\x9b", title=title)
    (tmp_path / "plan.json").write_text(
        json.dumps({"tasks": [{"id": "b", "title": "B", "parent": "a\x9b2J"}]})
    )
    shown = [cli("import", "plan.json", status=2).stderr, cli("task", "list").stdout]
    assert all("\ufffd" in text and not {"\x1b", "\x9b"} & set(text) for text in shown)
    assert cli("task", "show", "a\x9b", "--json")["title"] == title


def test_a_private_file_in_a_checkout_is_kept_out_of_git(tmp_path):
    repository(tmp_path, a="")
    (tmp_path / "sub").mkdir()
    Git(tmp_path / "sub").exclude("my [1].dump")
    (tmp_path / "sub/my [1].dump").touch()
    assert git(tmp_path, "status", "--short") == ""


def test_a_key_crosses_no_network_in_plain_http_unless_that_is_allowed(monkeypatch):
    with pytest.raises(MimirError, match="MIMIR_ALLOW_HTTP=1"):
        Client("http://mimir.example:8400", "key")
    assert Client("http://[::1]:8400", "key").url == "http://[::1]:8400"
    monkeypatch.setenv("MIMIR_ALLOW_HTTP", "1")
    assert Client("http://mimir.example:8400", "key").url == "http://mimir.example:8400"
