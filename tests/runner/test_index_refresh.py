import asyncio

from mimir import Indexer, WhitelistPatch
from mimir.core.text.redaction import MASK
from mimir.local.repository.git import Git
from mimir.runner.git.target import Target
from mimir.runner.git.worktrees import Worktrees
from mimir.runner.index_refresh import BranchIndex
from tests.runner.watching import eventually
from tests.support.repositories import Repository


def test_a_briefing_is_read_again_if_a_scan_from_elsewhere_came_between(pm, tmp_path):
    repository = Repository(tmp_path / "shop")
    repository.commit("Start", {"a.py": "x = 'target'\n"})
    (repository.folder / "a.py").write_text("x = 'uncommitted'\n")
    elsewhere = Indexer(pm)
    elsewhere.index(repository.folder)
    git, warnings, seen = Git.around(repository.folder), [], []
    worktrees = Worktrees(git, tmp_path / "worktrees", warnings.append)
    index = BranchIndex(pm.settings, worktrees, Target(git, "main", warnings.append), warnings.append)

    async def brief():
        if not seen:
            elsewhere.index(repository.folder)
        seen.append(pm.file_views("a.py").text)
        return seen[-1]

    async def run():
        try:
            return await index.read(brief)
        finally:
            await index.aclose()

    assert asyncio.run(run()) == "x = 'target'\n"
    assert (seen, warnings) == (["x = 'uncommitted'\n", "x = 'target'\n"], [])


def test_a_run_shows_its_steps_and_answers_a_request_to_scan(pm, add, cli, start, unreviewed, tmp_path, out):
    cli("index", ".")
    add("a")
    script = 'echo "step one, with $MIMIR_KEY"; until [ -e "$OUT/go" ]; do sleep 0.1; done'
    run = start("--role", "worker", script=script)
    eventually(lambda: pm.task_steps("a"))
    assert pm.task_steps("a").endswith(f"step one, with {MASK}\n")

    (tmp_path / "new.py").write_text("x = 1\n")
    pm.whitelist_update(WhitelistPatch(rescan="requested"))
    eventually(lambda: pm.whitelist().rescan == "done")
    assert [it.path for it in pm.index_entries().items] == ["new.py"]
    (out / "go").touch()
    run.result()
    assert pm.task_steps("a") is None
