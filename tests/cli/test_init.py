import json
import shutil
import subprocess
import tomllib
from functools import partial
from pathlib import Path

import pytest

SAMPLES = Path(__file__).parents[1] / "core" / "plans" / "samples"
PLANS = {
    ".taskmaster/tasks/tasks.json": "taskmaster.json",
    ".beads/issues.jsonl": "beads.jsonl",
    "specs/001-menu/tasks.md": "speckit.md",
    "specs/002-bill/tasks.md": "speckit.md",
}
TOOLS = [".mcp.json", ".claude/settings.json", ".cursor/mcp.json", ".codex/config.toml", ".codex/hooks.json"]
TOOLS += [".gemini/settings.json", "opencode.json"]


@pytest.fixture
def root(tmp_path, project):
    root = tmp_path / project
    subprocess.run(["git", "init", "--quiet", root], check=True)
    for place, sample in PLANS.items():
        (root / place).parent.mkdir(parents=True)
        shutil.copy(SAMPLES / sample, root / place)
    (root / "src").mkdir()
    (root / "src/menu.py").write_text("def read_prices(): ...\n")
    return root


@pytest.fixture
def init(cli, root):
    return partial(cli, "init", cwd=root / "src", MIMIR_PROJECT="")


def outcomes(result):
    return {file["path"]: file["outcome"] for file in result["files"]}


def test_yes_sets_everything_up_and_can_be_repeated(init, root, admin, project, environment):
    (root / "mimir.toml").write_text("# Ours\n[compaction]\nthreshold = 0.5\n")
    result = init("--yes", "--json")

    assert outcomes(result) == dict.fromkeys(PLANS, "imported") | dict.fromkeys(TOOLS, "written")
    settings = (root / "mimir.toml").read_text()
    assert tomllib.loads(settings) == {"project": project, "compaction": {"threshold": 0.5}}
    assert "# Ours" in settings
    assert "src/menu.py" in [entry.path for entry in admin.index_entries().items]
    tasks = admin.tasks().items
    assert {"1.3", "m-2", "001-menu:T001", "002-bill:T001"} < {task.id for task in tasks}
    server = json.loads((root / ".mcp.json").read_text())["mcpServers"]["mimir"]
    assert server["args"][-5:] == ["--project", project, "mcp", "--role", "worker"]
    written = [(root / path).read_text() for path in TOOLS]
    assert environment["MIMIR_KEY"] not in "".join(written)

    assert "already connects Codex" in init("--yes").stdout
    assert (admin.tasks().items, [(root / path).read_text() for path in TOOLS]) == (tasks, written)


def test_each_offer_can_be_declined_and_a_broken_file_stops_nothing(init, root):
    (root / ".beads/issues.jsonl").write_text('{"id": ')
    result = init("--json", input="n\n\nwhat\nno\ny\n", status=1)
    assert list(outcomes(result).values()) == [
        *["declined", "failed", "imported", "declined"],
        *["written", *["declined"] * 5],
    ]
    assert [path for path in TOOLS if (root / path).exists()] == [".mcp.json"]


def test_uninstall_takes_out_what_was_connected(init, cli, root, tmp_path):
    own = {"MIMIR_HOME": str(tmp_path / "home"), "MIMIR_LOCAL_CACHE": str(tmp_path / "cache")}
    (root / ".mcp.json").write_text(mine := '{\n  "mcpServers": {\n    "mine": {} // keep\n  }\n}\n')
    before = sorted(root.iterdir())
    init("--yes", **own)
    assert len(cli("uninstall", "--yes", "--json", **own)["disconnected"]) == len(TOOLS)
    assert (sorted(root.iterdir()), (root / ".mcp.json").read_text()) == (
        sorted([*before, root / "mimir.toml"]),
        mine,
    )


def test_another_repository_of_the_same_name_keeps_its_project(init, add, admin, project):
    add("theirs")
    assert init("--no-mcp", "--json", input="")["project"] == f"{project}-2"
    assert admin.whitelist().root is None


def test_a_synced_plan_takes_the_place_of_the_others(init, root, admin):
    (root / "mimir-plan.yaml").write_text("tasks: [{id: a, title: A}]")
    assert outcomes(init("--yes", "--mcp", "cursor", "--json")) == {
        "mimir-plan.yaml": "synced",
        ".cursor/mcp.json": "written",
    }
    assert [task.id for task in admin.tasks().items] == ["a"]
